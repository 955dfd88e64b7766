//! Lets a costly propagator that only strengthens others run less often while it prunes nothing.

use crate::engine::{Fallible, Store};

/// It skips one wake-up for each so many idle runs in a row.
const IDLE_RUNS_PER_SKIP: u32 = 8;
const MAX_SKIPS: u32 = 128;

#[derive(Clone, Copy, Default)]
pub struct Backoff {
    idle_runs: u32,
    skips_left: u32,
}

impl Backoff {
    /// Runs `filter`, unless this wake-up is skipped.
    pub fn run(
        &mut self,
        store: &mut Store,
        filter: impl FnOnce(&mut Store) -> Fallible,
    ) -> Fallible {
        if self.skips_left > 0 {
            self.skips_left -= 1;
            return Ok(());
        }
        let before = store.changes();
        let result = filter(store);
        let was_useful = result.is_err() || store.changes() > before;
        self.idle_runs = if was_useful { 0 } else { self.idle_runs.saturating_add(1) };
        self.skips_left = (self.idle_runs / IDLE_RUNS_PER_SKIP).min(MAX_SKIPS);
        result
    }
}
