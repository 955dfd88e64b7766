//! Cuts a search into turns by counting its work.

use crate::apps::meter::{Batch, Stopped};

/// A unit of work takes about a nanosecond.
const WORK_BETWEEN_CHECKS: u64 = 1_000_000;
const CHECKS_PER_TURN: u64 = 4;

pub struct Pace<'a> {
    go_on: &'a mut dyn FnMut(u64) -> bool,
    work: Batch,
    moves: u64,
    checks: u64,
}

impl Pace<'_> {
    /// Makes moves until a turn's work is done.
    pub fn turn(
        go_on: &mut dyn FnMut(u64) -> bool,
        mut make_move: impl FnMut(&mut Pace) -> Result<(), Stopped>,
    ) {
        let mut pace = Pace { go_on, work: Batch::new(WORK_BETWEEN_CHECKS), moves: 0, checks: 0 };
        while pace.checks < CHECKS_PER_TURN {
            pace.moves += 1;
            if make_move(&mut pace).is_err() {
                return;
            }
        }
    }

    #[inline]
    pub fn spend(&mut self, work: usize) -> Result<(), Stopped> {
        let Some(work) = self.work.add(work as u64) else { return Ok(()) };
        self.checks += work / WORK_BETWEEN_CHECKS;
        if (self.go_on)(std::mem::take(&mut self.moves)) { Ok(()) } else { Err(Stopped) }
    }
}
