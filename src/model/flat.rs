//! The flat model: plain data between what users write and everything that solves. Nothing in it is
//! nested. Each part of an expression or a condition has a helper variable instead.

use smallvec::SmallVec;

use super::bounds::Bounds;
use super::global::Global;
use super::{Branching, Comparison, Error, Function, Origin, Sum};
use crate::literal::{Lit, LowerBounds, View};

#[derive(Clone)]
pub struct Flat {
    /// Variable 0 is zero. The model's own variables follow, and then helpers.
    pub bounds: Bounds,
    pub constraints: Vec<Constraint>,
    /// What each of the model's own variables comes to. Presolve may replace one by another.
    pub originals: Vec<View>,
    /// The variables from 1 to this one are the projection: they tell solutions apart.
    pub projected: usize,
    /// What to minimise. It is constant without an objective.
    pub cost: View,
    /// If named rules can be switched off: the guard of each.
    pub rule_guards: Vec<Lit>,
    pub branchings: Vec<Branching<View>>,
}

#[derive(Clone)]
pub struct Constraint {
    pub kind: Kind,
    pub guard: Guard,
    pub origin: Origin,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Guard {
    /// The constraint holds if the literal is true.
    If(Lit),
    /// It holds if and only if the literal is true. It is never a `Kind::Function`.
    Iff(Lit),
}

#[derive(Clone)]
pub enum Kind {
    /// One of the literals is true.
    Clause(SmallVec<Lit, 4>),
    Linear(Sum, Comparison),
    Global(Global, Box<[View]>),
    NotGlobal(Global, Box<[View]>),
    /// The function is defined at `args`, and has the value `result`. Where the guard is false,
    /// nothing depends on `result`.
    Function {
        function: Function,
        args: Box<[View]>,
        result: View,
    },
}

impl Guard {
    pub fn lit(self) -> Lit {
        let (Guard::If(lit) | Guard::Iff(lit)) = self;
        lit
    }

    /// What is left of a constraint under this guard, once its truth is known.
    pub fn given(self, truth: bool) -> Lit {
        match (self, truth) {
            (_, false) => !self.lit(),
            (Guard::If(_), true) => Lit::TRUE,
            (Guard::Iff(lit), true) => lit,
        }
    }

    /// The implications that a comparison under this guard comes to.
    pub fn sides(self, comparison: Comparison) -> impl Iterator<Item = (Lit, Comparison)> {
        let converse = match self {
            Guard::If(_) => None,
            Guard::Iff(lit) => Some((!lit, comparison.opposite())),
        };
        [(self.lit(), comparison)].into_iter().chain(converse)
    }
}

impl Constraint {
    /// `guard → kind`. A clause takes its guard in.
    pub fn implied(guard: Lit, kind: Kind, origin: Origin) -> Self {
        match kind {
            Kind::Clause(mut lits) if guard != Lit::TRUE => {
                lits.push(!guard);
                Constraint::implied(Lit::TRUE, Kind::Clause(lits), origin)
            }
            kind => Constraint { kind, guard: Guard::If(guard), origin },
        }
    }

    /// Whether it is met, given a value for each variable.
    pub fn holds(&self, values: &[i64]) -> bool {
        let guard = self.guard.lit();
        let is_on = guard.holds_at(values[guard.var()]);
        match self.guard {
            Guard::If(_) => !is_on || self.kind.holds(values),
            Guard::Iff(_) => is_on == self.kind.holds(values),
        }
    }

    /// Some may repeat.
    pub fn variables(&self) -> impl Iterator<Item = usize> {
        self.kind.variables().chain([self.guard.lit().var()])
    }

    /// Replaces each variable by a view.
    pub fn substitute(&mut self, view_of: impl Fn(usize) -> View) -> Result<(), Error> {
        let replace_lit = |lit: &mut Lit| *lit = lit.through(view_of(lit.var()));
        let replace_view = |view: &mut View| -> Result<(), Error> {
            *view = view.through(view_of(view.var())).ok_or(Error::Overflow)?;
            Ok(())
        };
        let (Guard::If(guard) | Guard::Iff(guard)) = &mut self.guard;
        replace_lit(guard);
        match &mut self.kind {
            Kind::Clause(lits) => lits.iter_mut().for_each(replace_lit),
            Kind::Linear(sum, _) => *sum = sum.through(&view_of)?,
            Kind::Global(_, args) | Kind::NotGlobal(_, args) => {
                args.iter_mut().try_for_each(replace_view)?;
            }
            Kind::Function { args, result, .. } => {
                args.iter_mut().chain([result]).try_for_each(replace_view)?;
            }
        }
        Ok(())
    }
}

/// The values of some views, given that of each variable.
pub fn values_of(views: &[View], values: &[i64]) -> SmallVec<i64, 16> {
    views.iter().map(|view| view.value_at(values[view.var()])).collect()
}

impl Kind {
    pub fn clause(lits: impl IntoIterator<Item = Lit>) -> Self {
        Kind::Clause(lits.into_iter().collect())
    }

    pub fn holds(&self, values: &[i64]) -> bool {
        match self {
            Kind::Clause(lits) => lits.iter().any(|lit| lit.holds_at(values[lit.var()])),
            Kind::Linear(sum, comparison) => comparison.holds(sum.value(values)),
            Kind::Global(global, args) => global.holds(&values_of(args, values)),
            Kind::NotGlobal(global, args) => !global.holds(&values_of(args, values)),
            Kind::Function { function, args, result } => {
                let expected = result.value_at(values[result.var()]);
                function.value(&values_of(args, values)) == Some(expected)
            }
        }
    }

    /// Calls `add` with constraints that together hold just when this one has this truth.
    pub fn with_truth(self, truth: bool, mut add: impl FnMut(Kind)) {
        match self {
            kind if truth => add(kind),
            Kind::Clause(lits) => lits.into_iter().for_each(|lit| add(Kind::clause([!lit]))),
            Kind::Linear(sum, comparison) => add(Kind::Linear(sum, comparison.opposite())),
            Kind::Global(global, args) => add(Kind::NotGlobal(global, args)),
            Kind::NotGlobal(global, args) => add(Kind::Global(global, args)),
            Kind::Function { .. } => unreachable!("a function's constraint is never negated"),
        }
    }

    /// Whether it is a comparison on one open variable at most, for which an engine has a literal.
    pub fn is_unary(&self, bounds: &Bounds) -> bool {
        match self {
            Kind::Clause(lits) => lits.len() <= 1,
            Kind::Linear(sum, _) => {
                sum.terms.iter().filter(|&&(_, x)| bounds.width(x) > 0).nth(1).is_none()
            }
            Kind::Global(..) | Kind::NotGlobal(..) | Kind::Function { .. } => false,
        }
    }

    /// The arguments and the result of a global constraint or a function.
    pub fn views(&self) -> impl Iterator<Item = View> {
        let (args, result) = match self {
            Kind::Clause(_) | Kind::Linear(..) => (&[][..], None),
            Kind::Global(_, args) | Kind::NotGlobal(_, args) => (&args[..], None),
            Kind::Function { args, result, .. } => (&args[..], Some(*result)),
        };
        args.iter().copied().chain(result)
    }

    /// Some may repeat.
    pub fn variables(&self) -> impl Iterator<Item = usize> {
        let lits = if let Kind::Clause(lits) = self { &lits[..] } else { &[] };
        let terms = if let Kind::Linear(sum, _) = self { &sum.terms[..] } else { &[] };
        let in_lits = lits.iter().map(|lit| lit.var());
        let in_terms = terms.iter().map(|(_, signed)| signed.var());
        in_lits.chain(in_terms).chain(self.views().map(View::var))
    }
}
