//! The threads, limits and seed of one run, for the engine and for specialised methods alike.

use std::time::Instant;

use csp::{Cancel, Limit, Model, Solver};

#[derive(Clone, Debug)]
pub struct Limits {
    pub threads: usize,
    pub started: Instant,
    pub deadline: Option<Instant>,
    /// Nodes or moves.
    pub work: Option<u64>,
    pub seed: Option<u64>,
    pub cancel: Cancel,
}

impl Default for Limits {
    /// One thread and no limits.
    fn default() -> Self {
        let (started, cancel) = (Instant::now(), Cancel::new());
        Limits { threads: 1, started, deadline: None, work: None, seed: None, cancel }
    }
}

impl Limits {
    /// A solver under these limits, with whatever time is left.
    pub fn solver<'a>(&self, model: &'a Model) -> Solver<'a> {
        let mut solver = model.solver().threads(self.threads).cancel_with(&self.cancel);
        if let Some(deadline) = self.deadline {
            solver = solver.time_limit(deadline.saturating_duration_since(Instant::now()));
        }
        if let Some(work) = self.work {
            solver = solver.node_limit(work);
        }
        match self.seed {
            Some(seed) => solver.seed(seed),
            None => solver,
        }
    }

    /// The limit that a method must stop for, after this much work.
    pub fn reached(&self, work: u64) -> Option<Limit> {
        if self.cancel.is_cancelled() {
            Some(Limit::Cancelled)
        } else if self.work.is_some_and(|limit| work > limit) {
            Some(Limit::Nodes)
        } else {
            self.deadline.filter(|&deadline| Instant::now() >= deadline).map(|_| Limit::Time)
        }
    }
}
