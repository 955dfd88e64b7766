//! When a run ends. A search alternates between modes, since long runs find solutions and quick
//! restarts find proofs (Oh, 2015).

use super::policy::restarts::*;
use Mode::{Focused, Steady, Targeted};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// Runs follow the Luby sequence.
    Steady,
    /// The same, and until there is a solution, they aim at the longest trail without a conflict.
    Targeted,
    /// A run ends once its clauses grow worse than usual (Audemard and Simon, 2012).
    Focused,
}

/// A search takes these in turn.
const MODES_WITHOUT_SOLUTION: [Mode; 5] = [Targeted, Steady, Targeted, Targeted, Focused];
const MODES_WITH_SOLUTION: [Mode; 3] = [Focused, Steady, Focused];

pub struct Restarts {
    variant: usize,
    /// The modes that it has been through, and the conflicts that the present one has left.
    epoch: usize,
    epoch_conflicts: u64,
    luby_index: u64,
    /// Both for the present run.
    conflicts_left: u64,
    may_end_early: bool,
    run_conflicts: u64,
    /// Averages of the glue, over the last few conflicts and over many.
    recent_glue: f64,
    usual_glue: f64,
    conflicts: u64,
}

impl Restarts {
    /// Each `variant` begins in another mode.
    pub fn new(variant: usize) -> Self {
        Restarts {
            variant,
            epoch: 0,
            epoch_conflicts: EPOCH_CONFLICTS,
            luby_index: 0,
            conflicts_left: 0,
            may_end_early: false,
            run_conflicts: 0,
            recent_glue: 0.0,
            usual_glue: 0.0,
            conflicts: 0,
        }
    }

    /// The mode for the next run.
    pub fn mode(&mut self, has_solution: bool) -> Mode {
        if self.epoch_conflicts == 0 {
            self.epoch += 1;
            self.epoch_conflicts = EPOCH_CONFLICTS * (1 + self.epoch as u64 / EPOCHS_PER_GROWTH);
        }
        let modes = if has_solution { &MODES_WITH_SOLUTION[..] } else { &MODES_WITHOUT_SOLUTION };
        modes[(self.epoch + self.variant) % modes.len()]
    }

    pub fn begin(&mut self, mode: Mode) {
        if mode == Focused {
            self.begin_for(EPOCH_CONFLICTS);
            self.may_end_early = true;
        } else {
            self.luby_index += 1;
            self.begin_for(LUBY_UNITS[self.variant % LUBY_UNITS.len()] * luby(self.luby_index));
        }
    }

    pub fn begin_for(&mut self, conflicts: u64) {
        (self.conflicts_left, self.run_conflicts, self.may_end_early) = (conflicts, 0, false);
    }

    pub fn note_conflict(&mut self, glue: u16) {
        self.conflicts += 1;
        self.run_conflicts += 1;
        self.conflicts_left = self.conflicts_left.saturating_sub(1);
        self.epoch_conflicts = self.epoch_conflicts.saturating_sub(1);
        let averages = [(&mut self.recent_glue, RECENT_SPAN), (&mut self.usual_glue, USUAL_SPAN)];
        for (average, span) in averages {
            *average += (f64::from(glue) - *average) / self.conflicts.min(span) as f64;
        }
    }

    pub fn is_due(&self) -> bool {
        let has_worsened = self.recent_glue > GLUE_MARGIN * self.usual_glue;
        self.conflicts_left == 0
            || self.may_end_early && self.run_conflicts >= MIN_CONFLICTS && has_worsened
    }
}

/// Term `index` (from 1) of 1, 1, 2, 1, 1, 2, 4, …
fn luby(index: u64) -> u64 {
    let power = 1 << index.ilog2();
    if index == 2 * power - 1 { power } else { luby(index - power + 1) }
}
