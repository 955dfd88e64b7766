//! Variables, domains, the trail, propagation and clause learning.
//!
//! Read `literal`, `store` and `propagation` first. This file holds what constraints call to post
//! themselves.

mod analysis;
mod clauses;
mod edges;
mod holes;
mod interrupt;
mod literal;
mod not_equal;
mod propagation;
mod queue;
mod store;
mod value_literals;
mod watches;

pub use analysis::{Analyser, Nogood};
pub use holes::MAX_TRACKED_SPAN;
pub use interrupt::{Cancel, Interrupt, Limit};
pub use literal::{Lit, MAX_VALUE, MAX_VARIABLES, Signed, View};
pub use propagation::{Halt, Reach};
pub use queue::{Cost, Propagate, Wake};
pub use store::{Failure, Fallible, Reason, Store};

use smallvec::SmallVec;

/// Past this many variables, no more are made for single values.
const OPTIONAL_VARIABLES: usize = 1_200_000;

/// Up to this many values, a Boolean for each is cheap whatever the constraint.
const CHEAP_SPAN: i64 = 256;

/// A store with the constraints that narrow it.
pub struct Engine {
    pub store: Store,
    pub interrupt: Interrupt,
    /// Whether constraints must post nothing beyond their plain filtering.
    pub is_textbook: bool,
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
            is_textbook: false,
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
        self.store.list_values(view.var(), values);
        view
    }

    pub fn new_literal(&mut self) -> Lit {
        self.new_variable(0, 1).at_least(1)
    }

    /// Lets a constraint on `arity` variables remove inner values of `view`, if that is worth it.
    pub fn track_values(&mut self, view: View, arity: usize) {
        let (var, store) = (view.var(), &self.store);
        let (min, max) = (store.min(View::of(var)), store.max(View::of(var)));
        let span = max - min + 1;
        if var == 0 || store.tracks_values(view) || span > MAX_TRACKED_SPAN {
            return;
        }
        if !store.is_learning() {
            self.store.track_in_bits(var);
        } else if (3..=CHEAP_SPAN.max(2 * arity as i64)).contains(&span)
            && store.variables() + span as usize <= OPTIONAL_VARIABLES
        {
            let first = store.variables();
            for value in min..=max {
                self.new_variable(0, self.store.contains(View::of(var), value).into());
            }
            self.store.track_in_literals(var, first);
        }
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
        match lits[..] {
            [] => self.infeasible = true,
            [only] => self.assert(only),
            _ => drop(self.clauses.add(&lits, glue)),
        }
    }

    /// Requires `guard → left ≤ right`.
    pub fn add_at_most(&mut self, left: View, right: View, guard: Lit) {
        let store = &self.store;
        if store.is_false(guard) || store.max(left) <= store.min(right) {
            return;
        }
        let guard = if store.is_true(guard) { Lit::TRUE } else { guard };
        let weight = left.offset - right.offset;
        match (store.value(left), store.value(right)) {
            (Some(value), _) => self.add_clause([!guard, right.at_least(value)]),
            (_, Some(value)) => self.add_clause([!guard, left.at_most(value)]),
            // Clauses cost nothing until they are nearly false.
            _ if left.var() != right.var()
                && [left, right].iter().any(|&v| store.max(v) - store.min(v) == 1) =>
            {
                let (small, large) = if store.max(left) - store.min(left) == 1 {
                    (left, right)
                } else {
                    (-right, -left)
                };
                for bound in store.min(small)..=store.max(small) {
                    self.add_clause([!guard, small.at_most(bound - 1), large.at_least(bound)]);
                }
            }
            _ if left.signed != right.signed => {
                [left, right].iter().for_each(|view| self.progress.note_edge(view.var()));
                self.progress.note_edge(guard.var());
                self.edges.add(left.signed, right.signed, weight, guard);
            }
            _ if weight > 0 => self.assert(!guard),
            _ => {}
        }
    }

    /// Requires `left ≠ right`, for views of two different words with the same sign.
    pub fn add_word_not_equal(&mut self, left: View, right: View) {
        self.not_equal.add(&self.store, left, right);
    }

    /// Adds a propagator that runs while `guard` is true. The guard joins its stored reasons.
    pub fn add_propagator(
        &mut self,
        propagator: impl Propagate + 'static,
        cost: Cost,
        guard: Lit,
        wakes: impl IntoIterator<Item = Wake>,
    ) {
        let id = self.queue.add(Box::new(propagator), cost, guard, wakes.into_iter());
        self.queue.scope(id).iter().for_each(|&var| self.progress.note_propagator(var as usize));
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
