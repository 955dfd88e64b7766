//! Variables, domains, the trail, propagation and clause learning.
//!
//! Read `store` and `propagation` first. This file holds what constraints call to post themselves.

mod analysis;
mod clauses;
mod creep;
mod custom;
mod edges;
mod holes;
mod interrupt;
mod not_equal;
mod past;
mod probing;
mod propagation;
mod queue;
mod representation;
mod reversible;
mod store;
mod value_literals;
mod watches;

pub use analysis::{Analyser, Nogood};
pub use creep::Inequality;
pub use custom::{Domains, Fact, Propagator};
pub use holes::MAX_TRACKED_SPAN;
pub use interrupt::{Cancel, Interrupt, Limit};
pub use past::Past;
pub use propagation::Halt;
pub use queue::{Cost, Handle, Propagate, Wake};
pub use reversible::Reversible;
pub use store::{Failure, Fallible, Reason, Store};

use smallvec::SmallVec;

use crate::literal::{Lit, Signed, View};

/// A store with the constraints that narrow it.
pub struct Engine {
    pub store: Store,
    pub interrupt: Interrupt,
    clauses: clauses::Clauses,
    edges: edges::Edges,
    not_equal: not_equal::NotEqual,
    queue: queue::Queue,
    progress: propagation::Progress,
    /// A contradiction was found at the root. It is never forgotten.
    infeasible: bool,
}

impl Engine {
    pub fn new(learning: bool, interrupt: Interrupt) -> Self {
        let mut engine = Engine {
            store: Store::new(learning),
            interrupt,
            clauses: Default::default(),
            edges: Default::default(),
            not_equal: Default::default(),
            queue: Default::default(),
            progress: Default::default(),
            infeasible: false,
        };
        engine.new_variable(0, 0);
        engine
    }

    /// An empty range makes the problem infeasible.
    pub fn new_variable(&mut self, min: i64, max: i64) -> View {
        self.infeasible |= min > max;
        self.clauses.watches.add_variable();
        self.progress.add_variable();
        self.edges.add_variable();
        self.queue.add_variable();
        self.store.add_variable(min, max.max(min))
    }

    /// A variable over some values, which are sorted and distinct.
    pub fn new_listed_variable(&mut self, values: &[i64]) -> View {
        let (Some(&min), Some(&max)) = (values.first(), values.last()) else {
            return self.new_variable(1, 0);
        };
        let view = self.new_variable(min, max);
        self.store.make_sparse(view.var()).declared = Some(values.into());
        view
    }

    pub fn new_literal(&mut self) -> Lit {
        self.new_variable(0, 1).at_least(1)
    }

    /// Lets every inner value of a variable be removed. It must not track its values yet, nor be
    /// wider than `MAX_TRACKED_SPAN`.
    pub fn track_all_values(&mut self, var: usize) {
        // Clauses go on tying these to the bounds.
        let earlier = self.store.take_sparse_literals(var);
        if !self.store.is_learning() {
            return self.store.track_in_bits(var);
        }
        let view = View::of(var);
        let first = self.store.variables();
        for value in self.store.min(view)..=self.store.max(view) {
            self.new_variable(0, self.store.contains(view, value).into());
        }
        self.store.track_in_literals(var, first);
        for (value, old) in earlier {
            let new = self.store.value_literal(view, value).unwrap_or(Lit::FALSE);
            self.add_equivalence(old, new);
        }
    }

    /// Makes the literal for one value of a variable that does not track them all.
    pub fn new_value_literal(&mut self, var: usize, value: i64) -> Lit {
        let equal = self.new_literal();
        self.store.add_sparse_literal(var, value, equal);
        let (at_least, at_most) = (View::of(var).at_least(value), View::of(var).at_most(value));
        self.add_clause([!equal, at_least]);
        self.add_clause([!equal, at_most]);
        self.add_clause([!at_least, !at_most, equal]);
        equal
    }

    /// Makes a literal true for good. Only at the root.
    pub fn assert(&mut self, lit: Lit) {
        debug_assert_eq!(self.store.level(), 0);
        self.infeasible |= self.store.decide(lit).is_err();
    }

    /// Requires one of the literals. Only at the root.
    pub fn add_clause(&mut self, lits: impl IntoIterator<Item = Lit>) {
        self.add_clause_with_glue(lits, 0);
    }

    /// Like `add_clause`, but a clause with glue counts as learnt, and may be dropped.
    pub fn add_clause_with_glue(&mut self, lits: impl IntoIterator<Item = Lit>, glue: u16) {
        let mut lits: SmallVec<Lit, 8> =
            lits.into_iter().filter(|&lit| !self.store.is_false(lit)).collect();
        if lits.iter().any(|&lit| self.store.is_true(lit)) {
            return;
        }
        lits.sort_unstable_by_key(|lit| (lit.signed(), lit.bound()));
        lits.dedup_by_key(|lit| lit.signed());
        // The two sides of one variable are neighbours, and may cover all its values.
        if lits.array_windows().any(|&[a, b]| a.signed() == -b.signed() && b <= !a) {
            return;
        }
        match lits[..] {
            [] => self.infeasible = true,
            [only] => self.assert(only),
            _ => drop(self.clauses.add(&lits, glue)),
        }
    }

    pub fn add_equivalence(&mut self, left: Lit, right: Lit) {
        self.add_clause([!left, right]);
        self.add_clause([left, !right]);
    }

    /// Requires `guard → to ≥ from + weight`, for two different signed variables.
    pub fn add_edge(&mut self, from: Signed, to: Signed, weight: i64, guard: Lit) {
        for var in [from.var(), to.var(), guard.var()] {
            self.progress.note_edge(var);
        }
        self.edges.add(from, to, weight, guard);
    }

    /// Requires `left ≠ right`, for views of two different words with the same sign.
    pub fn add_word_not_equal(&mut self, left: View, right: View) {
        self.not_equal.add(&self.store, left, right);
    }

    /// Adds a propagator that narrows domains while `guard` is true, and makes an open guard false
    /// where it would fail. The guard joins its reasons.
    pub fn add_propagator(
        &mut self,
        propagator: impl Propagate,
        cost: Cost,
        guard: Lit,
        wakes: impl IntoIterator<Item = Wake>,
    ) {
        let id = self.queue.add(Box::new(propagator), cost, guard, wakes.into_iter());
        self.queue.scope(id).iter().for_each(|&var| self.progress.note_propagator(var as usize));
    }

    /// Adds a propagator that only `wake` makes run.
    pub fn add_sleeper<P: Propagate>(&mut self, propagator: P) -> Handle<P> {
        let id = self.queue.add(Box::new(propagator), Cost::Low, Lit::TRUE, std::iter::empty());
        Handle(id, std::marker::PhantomData)
    }

    /// Has it run in the next propagation, and lends it out first.
    pub fn wake<P: Propagate>(&mut self, handle: &Handle<P>) -> &mut P {
        self.queue.wake(handle)
    }

    pub fn clause_literals(&self) -> usize {
        self.clauses.size()
    }

    /// Roughly, the number of constraints on a variable.
    pub fn degree(&self, var: usize) -> usize {
        self.not_equal.degree(var) + self.listeners(var)
    }

    /// The constraints on a variable, apart from `≠` between words.
    fn listeners(&self, var: usize) -> usize {
        let on = |s| self.clauses.watches.degree(s) + self.edges.degree(s) + self.queue.degree(s);
        on(Signed::of(var)) + on(-Signed::of(var))
    }
}
