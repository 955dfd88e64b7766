//! When to add cuts at the root. They slow every later solve, so they must close a fair share of
//! the gap between the relaxation and the best solution. That gets easier as the gap shrinks.

use super::policy::cutting::*;
use crate::engine::Store;
use crate::literal::{LowerBounds, Signed};
use crate::relaxation::Relaxation;

pub enum Progress {
    /// The relaxation has changed, and must be solved again.
    Unfinished,
    /// The same. So many variables are fixed that it is a new and smaller problem.
    Shrunk,
    Finished,
}

/// Some rounds of cuts in a row.
struct Series {
    /// The relaxation's clock before the first round.
    started: u64,
    /// The cost before the first round, and before the last.
    first_cost: f64,
    cost: f64,
    rounds: u32,
    /// The rounds in a row that raised the cost by little.
    idle_rounds: u32,
}

pub struct Cutting {
    series: Option<Series>,
    /// The gap after the last series.
    gap: f64,
    /// The open variables when the problem last shrank.
    variables: usize,
}

impl Cutting {
    pub fn new(relaxation: &Relaxation) -> Self {
        Cutting { series: None, gap: f64::INFINITY, variables: relaxation.variables().len() }
    }

    /// The next step, once the relaxation has caught up with the root.
    pub fn step(
        &mut self,
        relaxation: &mut Relaxation,
        store: &mut Store,
        may_cut: bool,
    ) -> Progress {
        let open = relaxation.variables().filter(|&var| store.width(Signed::of(var)) > 0).count();
        if (open as f64) < SHRUNK_SHARE * self.variables as f64 {
            self.variables = open;
            relaxation.tidy(store, CUT_PATIENCE);
            return Progress::Shrunk;
        }
        let cost = relaxation.estimate();
        let gap = 1.0 + (store.max(relaxation.cost) as f64 - cost).max(0.0);
        let series = match &mut self.series {
            Some(series) => series,
            none if may_cut && gap < GAP_SHARE * self.gap => {
                let started = relaxation.clock();
                none.insert(Series { started, first_cost: cost, cost, rounds: 0, idle_rounds: 0 })
            }
            None => return Progress::Finished,
        };
        let gained = cost - series.first_cost;
        // Without a good solution, the gap says nothing of what there is to gain.
        let at_stake = gap.min(MAX_STAKE * cost.abs().max(1.0));
        let is_idle = cost - series.cost < MIN_PROGRESS * at_stake;
        series.idle_rounds = if is_idle { series.idle_rounds + 1 } else { 0 };
        series.cost = cost;
        series.rounds += 1;
        let goes_on = series.rounds <= MAX_ROUNDS && series.idle_rounds <= MAX_IDLE_ROUNDS;
        if goes_on && relaxation.add_cuts(store) {
            relaxation.tidy(store, CUT_PATIENCE);
            return Progress::Unfinished;
        }
        if gained < MIN_GAIN * at_stake {
            relaxation.drop_cuts_since(store, series.started);
        } else {
            relaxation.tidy(store, 0);
        }
        self.series = None;
        self.gap = gap;
        Progress::Unfinished
    }
}
