//! What a conflict teaches.

use std::collections::HashSet;

use crate::engine::{Reason, Store};
use crate::literal::Lit;

/// Literals that cannot all be true. The first is the only one from the latest level, and the
/// second is from the next latest.
#[derive(Default)]
pub struct Nogood {
    pub lits: Vec<Lit>,
    /// The level at which all but the first are true.
    pub level: usize,
    /// The number of levels that the literals come from.
    pub glue: u16,
}

impl Nogood {
    /// Forbids the decisions of all levels together, for good. `None` if there are none.
    pub fn of_decisions(decisions: &[Lit]) -> Option<Self> {
        decisions.last()?;
        let mut levels: Vec<usize> = (0..decisions.len()).rev().collect();
        // A later decision on the same bound implies the earlier one.
        let mut seen = HashSet::new();
        levels.retain(|&level| seen.insert(decisions[level].signed()));
        let lits = levels.iter().map(|&level| decisions[level]).collect();
        Some(Nogood { lits, level: levels.get(1).map_or(0, |level| level + 1), glue: 0 })
    }

    /// The plainest nogood for a failure on this level: its decision, and all that was decided or
    /// assumed before.
    pub(super) fn of_decisions_up_to(store: &Store, level: u32) -> Self {
        let own = store.changes_above(level as usize - 1)[0];
        let earlier = store.changes_above(0).iter().take_while(|change| change.level < level);
        let mut changes =
            Vec::from_iter(earlier.filter(|change| change.reason == Reason::Decision));
        changes.push(&own);
        changes.reverse();
        let mut seen = HashSet::new();
        changes.retain(|change| seen.insert(change.lit.signed()));
        Nogood {
            lits: changes.iter().map(|change| change.lit).collect(),
            level: changes.get(1).map_or(0, |second| second.level as usize),
            glue: level.try_into().unwrap_or(u16::MAX),
        }
    }
}
