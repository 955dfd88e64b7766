//! Asks for ever larger improvements while they come easily, so that a wide objective is not walked
//! down one unit at a time.

use super::exchange::Exchange;
use super::policy::optimiser::{MAX_DOUBLINGS, STREAK_BEFORE_DOUBLING};

#[derive(Default)]
pub struct Stride {
    streak: u32,
}

impl Stride {
    /// The greatest cost that the next solution may have.
    pub fn target(&self, exchange: &Exchange) -> i64 {
        let best = exchange.best_cost();
        let step = 1 << self.streak.saturating_sub(STREAK_BEFORE_DOUBLING).min(MAX_DOUBLINGS);
        let half_gap = (best - exchange.cost_bound()) / 2;
        best - half_gap.min(step).max(1)
    }

    pub fn record(&mut self, improved: bool) {
        self.streak = if improved { self.streak + 1 } else { self.streak / 2 };
    }
}
