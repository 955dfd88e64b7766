//! Watching a depth-first search.

use crate::model::{Model, Var};

/// One step of a depth-first search, on the model's own variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// The variable took the value, and the other domains were filtered.
    Assign(Var, i64),
    /// Plain backtracking tried the value, and it failed the check.
    Reject(Var, i64),
    /// The last assignment leads nowhere. If that is because a variable has no value left, this is it.
    DeadEnd(Option<Var>),
    /// The assignment was taken back.
    Backtrack(Var, i64),
    /// Every variable has a value, and every condition holds.
    Solution,
}

/// Receives the events of [`Solver::observe`](crate::Solver::observe). Closures are observers.
pub trait Observer {
    /// Called after each event, with the domains as they then are.
    fn observe(&mut self, event: Event, state: &State);
}

/// No observer. Its calls compile to nothing.
impl Observer for () {
    #[inline]
    fn observe(&mut self, _: Event, _: &State) {}
}

impl<F: FnMut(Event, &State)> Observer for F {
    fn observe(&mut self, event: Event, state: &State) {
        self(event, state);
    }
}

/// The domains at one moment of a search.
pub struct State<'a> {
    pub(super) model: &'a Model,
    /// By the model's index of a variable.
    pub(super) remaining: &'a dyn Fn(usize) -> Box<dyn Iterator<Item = i64> + 'a>,
}

impl State<'_> {
    /// The values that a variable has left, in order. One of another model has none.
    pub fn values(&self, var: Var) -> impl Iterator<Item = i64> {
        let index = self.model.index_of(var).into_iter();
        index.flat_map(self.remaining)
    }
}
