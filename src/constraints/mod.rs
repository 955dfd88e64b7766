//! Each constraint: what it means, then how it propagates.

pub mod all_different;
pub mod circuit;
pub mod cumulative;
pub mod custom;
mod disjunctive;
pub mod division;
mod edge_finding;
pub mod element;
mod equals;
mod hall_sets;
pub mod linear;
pub mod maximum;
pub mod predicate;
pub mod product;
pub mod table;
mod time_table;

use std::sync::Arc;

use rustc_hash::{FxHashMap as HashMap, FxHashSet as HashSet};

use crate::engine::{Engine, Lit, MAX_VALUE, View};
pub use disjunctive::Ordering;

/// Past this many literals in clauses, none are added that only make propagation stronger.
const MAX_OPTIONAL_LITERALS: usize = 2_000_000;

/// A constraint over a list of arguments.
pub trait Relation: Send + Sync {
    /// The plain meaning, by which solutions are checked.
    fn holds(&self, values: &[i64]) -> bool;

    /// Makes the engine enforce the constraint whenever `guard` is true.
    fn post(self: Arc<Self>, builder: &mut Builder, args: &[View], guard: Lit);
}

/// An integer computed from a list of arguments.
pub trait Function: Send + Sync {
    /// The plain meaning. `None` where the function is undefined or overflows.
    fn value(&self, args: &[i64]) -> Option<i64>;

    /// Returns a view of the result, and a literal that is true where the function is defined.
    /// The result must equal `named`, which may therefore serve as that view.
    fn post(
        &self,
        builder: &mut Builder,
        args: &[View],
        named: Option<View>,
    ) -> Result<(View, Lit), Overflow>;
}

/// A value could leave the range that the engine handles.
#[derive(Clone, Copy, Debug)]
pub struct Overflow;

/// An engine under construction, with the helper variables that constraints share.
pub struct Builder {
    pub engine: Engine,
    equalities: HashMap<(usize, i64), Lit>,
    indicators: HashMap<Lit, View>,
    /// The sums that are always zero.
    equations: Vec<linear::Sum>,
    pairs: HashSet<[cumulative::Interval; 2]>,
    /// The Booleans that order two tasks, which neighbourhood search keeps or frees.
    pub orderings: Vec<Ordering>,
    /// The start of every task that needs a resource, and whether orderings alone settle it.
    pub starts: Vec<(View, bool)>,
}

impl Builder {
    pub fn new(engine: Engine) -> Self {
        let (equalities, indicators, equations, pairs) = Default::default();
        Builder {
            engine,
            equalities,
            indicators,
            equations,
            pairs,
            orderings: vec![],
            starts: vec![],
        }
    }

    pub fn range(&self, view: View) -> (i128, i128) {
        (self.engine.store.min(view).into(), self.engine.store.max(view).into())
    }

    pub fn new_variable(&mut self, (min, max): (i128, i128)) -> Result<View, Overflow> {
        Ok(self.engine.new_variable(narrow(min)?, narrow(max)?))
    }

    /// The view for a function's result, which lies in this range.
    pub fn result(
        &mut self,
        named: Option<View>,
        (min, max): (i128, i128),
    ) -> Result<View, Overflow> {
        let Some(view) = named else { return self.new_variable((min, max)) };
        self.engine.assert(view.at_least(saturate(min)));
        self.engine.assert(view.at_most(saturate(max)));
        Ok(view)
    }

    /// A literal that is true exactly when all of `lits` are.
    pub fn conjunction(&mut self, lits: &[Lit]) -> Lit {
        let open: Vec<Lit> =
            lits.iter().copied().filter(|&l| !self.engine.store.is_true(l)).collect();
        match open[..] {
            [] => Lit::TRUE,
            [only] => only,
            _ => {
                let all = self.engine.new_literal();
                open.iter().for_each(|&lit| self.engine.add_clause([!all, lit]));
                self.engine.add_clause(open.iter().map(|&lit| !lit).chain([all]));
                all
            }
        }
    }

    /// A view that is 1 when `lit` is true, and 0 otherwise.
    pub fn indicator(&mut self, lit: Lit) -> View {
        let store = &self.engine.store;
        if store.is_true(lit) || store.is_false(lit) {
            return View::constant(store.is_true(lit).into());
        }
        let view = View::from(lit.signed()) - (lit.bound() - 1);
        if self.range(view) == (0, 1) {
            return view;
        }
        if let Some(&opposite) = self.indicators.get(&!lit) {
            return -opposite + 1;
        }
        *self.indicators.entry(lit).or_insert_with(|| {
            let boolean = self.engine.new_literal();
            self.engine.add_clause([!boolean, lit]);
            self.engine.add_clause([boolean, !lit]);
            boolean.signed().into()
        })
    }
}

/// Values beyond every domain all say the same, and this one cannot overflow.
pub fn saturate(value: impl Into<i128>) -> i64 {
    value.into().clamp((-MAX_VALUE - 1).into(), (MAX_VALUE + 1).into()) as i64
}

/// The value, if a variable can take it.
pub fn narrow(value: i128) -> Result<i64, Overflow> {
    if value.unsigned_abs() <= MAX_VALUE as u128 { Ok(value as i64) } else { Err(Overflow) }
}
