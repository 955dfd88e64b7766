//! Cuts a search into turns by counting its work.

/// A unit of work takes about a nanosecond.
const WORK_BETWEEN_CHECKS: usize = 1_000_000;
const CHECKS_PER_TURN: u32 = 4;

/// The caller asked for the turn to end.
pub struct Stopped;

pub struct Pace<'a> {
    go_on: &'a mut dyn FnMut(u64) -> bool,
    work: usize,
    moves: u64,
    checks: u32,
}

impl Pace<'_> {
    /// Makes moves until a turn's work is done.
    pub fn turn(
        go_on: &mut dyn FnMut(u64) -> bool,
        mut make_move: impl FnMut(&mut Pace) -> Result<(), Stopped>,
    ) {
        let mut pace = Pace { go_on, work: 0, moves: 0, checks: 0 };
        while pace.checks < CHECKS_PER_TURN {
            pace.moves += 1;
            if make_move(&mut pace).is_err() {
                return;
            }
        }
    }

    #[inline]
    pub fn spend(&mut self, work: usize) -> Result<(), Stopped> {
        self.work += work;
        if self.work < WORK_BETWEEN_CHECKS {
            return Ok(());
        }
        self.checks += (std::mem::take(&mut self.work) / WORK_BETWEEN_CHECKS) as u32;
        if (self.go_on)(std::mem::take(&mut self.moves)) { Ok(()) } else { Err(Stopped) }
    }
}
