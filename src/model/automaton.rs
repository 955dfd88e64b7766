//! Sequences that a finite automaton accepts.

use std::sync::Arc;

use super::expr::exprs;
use super::{Condition, Expr, Global};

/// A machine that reads values one by one, and moves between states that are counted from 0.
/// A clone shares its transitions.
#[derive(Clone, Debug)]
pub struct Automaton {
    /// By state: each value that it takes, in order, with the next state.
    steps: Arc<[Vec<(i64, usize)>]>,
    pub(crate) start: usize,
    /// By state.
    is_final: Arc<[bool]>,
}

impl Automaton {
    /// `next` gives the state after a state and a value. If that is `None` or not below `states`,
    /// the value is refused. The automaton starts in state 0, and may end in any.
    pub fn new(
        states: usize,
        values: impl IntoIterator<Item = i64>,
        mut next: impl FnMut(usize, i64) -> Option<usize>,
    ) -> Self {
        let mut values = Vec::from_iter(values);
        values.sort_unstable();
        values.dedup();
        let steps = (0..states).map(|state| {
            let taken = values.iter().filter_map(|&value| Some((value, next(state, value)?)));
            taken.filter(|&(_, next)| next < states).collect()
        });
        Automaton { steps: steps.collect(), start: 0, is_final: vec![true; states].into() }
    }

    /// The same automaton, starting in this state.
    pub fn starting_in(self, state: usize) -> Self {
        Automaton { start: state, ..self }
    }

    /// The same automaton, which must end in one of these states.
    pub fn ending_in(self, states: impl IntoIterator<Item = usize>) -> Self {
        let mut is_final = vec![false; self.states()];
        for state in states.into_iter().filter(|&state| state < self.states()) {
            is_final[state] = true;
        }
        Automaton { is_final: is_final.into(), ..self }
    }

    pub(crate) fn states(&self) -> usize {
        self.steps.len()
    }

    pub(crate) fn is_final(&self, state: usize) -> bool {
        self.is_final.get(state) == Some(&true)
    }

    /// Each value that a state takes, in order, with the next state.
    pub(crate) fn steps_from(&self, state: usize) -> &[(i64, usize)] {
        self.steps.get(state).map_or(&[], Vec::as_slice)
    }

    /// Each state, value and next state.
    pub(crate) fn transitions(&self) -> impl Iterator<Item = (usize, i64, usize)> {
        let states = self.steps.iter().enumerate();
        states.flat_map(|(from, steps)| steps.iter().map(move |&(value, to)| (from, value, to)))
    }

    pub(crate) fn next(&self, state: usize, value: i64) -> Option<usize> {
        let steps = self.steps_from(state);
        Some(steps[steps.binary_search_by_key(&value, |step| step.0).ok()?].1)
    }

    pub(crate) fn accepts(&self, word: &[i64]) -> bool {
        let end = word.iter().try_fold(self.start, |state, &value| self.next(state, value));
        end.is_some_and(|state| self.is_final(state))
    }
}

/// The automaton accepts the items, read in order.
///
/// ```
/// # use csp::*;
/// # let mut model = Model::new();
/// // The state counts the nights in a row, and a third is refused.
/// let (day, night) = (0, 1);
/// let rota = Automaton::new(3, [day, night], |nights, shift| {
///     Some(if shift == night { nights + 1 } else { 0 })
/// });
/// let shifts = model.ints(4, day..=night);
/// model.require(regular(&shifts, &rota));
/// assert_eq!(model.solver().count()?.total, Some(13));
/// # Ok::<(), Error>(())
/// ```
pub fn regular(
    items: impl IntoIterator<Item = impl Into<Expr>>,
    automaton: &Automaton,
) -> Condition {
    Condition::global(Global::Regular(automaton.clone()), exprs(items))
}
