//! How far an assignment is from meeting a constraint, for a local search to follow.

use std::iter::zip;

use smallvec::SmallVec;

use super::{Automaton, Comparison, Global, Usage};

impl Comparison {
    /// By how much a sum must change for the comparison to hold.
    #[inline]
    pub(crate) fn shortfall(self, sum: i64) -> i64 {
        match self {
            Comparison::AtMost => -sum.max(0),
            Comparison::Above => (1 - sum).max(0),
            Comparison::Equal => -sum,
            Comparison::NotEqual => (sum == 0).into(),
        }
    }
}

impl Global {
    /// Zero just if it holds. Otherwise, roughly the number of arguments that must change.
    pub(crate) fn violation(&self, values: &[i64]) -> usize {
        match self {
            _ if self.holds(values) => 0,
            Global::AllDifferent => repeats(values),
            Global::Table(rows) => {
                let differences = |row: &Vec<i64>| zip(row, values).filter(|(a, b)| a != b).count();
                rows.iter().map(differences).min().unwrap_or(1)
            }
            Global::Cumulative { .. } => crowded_starts(values).max(1),
            Global::Regular(automaton) => refused_letters(automaton, values).max(1),
            _ => 1,
        }
    }

    /// Roughly the items that `violation` visits.
    pub(crate) fn checking_work(&self, args: usize) -> u64 {
        let for_each_arg = if let Global::Table(rows) = self { 1 + rows.len() / 2 } else { 4 };
        (args * for_each_arg) as u64
    }
}

fn repeats(values: &[i64]) -> usize {
    let mut sorted = SmallVec::<i64, 32>::from(values);
    sorted.sort_unstable();
    sorted.windows(2).filter(|pair| pair[0] == pair[1]).count()
}

/// After each, the automaton goes on by the first step that it has.
fn refused_letters(automaton: &Automaton, word: &[i64]) -> usize {
    let mut state = automaton.start;
    let mut refused = 0;
    for &letter in word {
        state = automaton.next(state, letter).unwrap_or_else(|| {
            refused += 1;
            automaton.steps_from(state).first().map_or(automaton.start, |&(_, next)| next)
        });
    }
    refused + usize::from(!automaton.is_final(state))
}

/// The tasks that start when there is no room for them.
fn crowded_starts(values: &[i64]) -> usize {
    Usage::loads(values).filter(|&(change, load)| change > 0 && load > values[0]).count()
}
