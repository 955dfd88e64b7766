//! The threads, limits and seed of one run, for the engine and for specialised methods alike.

use std::time::Instant;

use csp::{Cancel, Limit, Model, Solver};

/// The threads, limits and seed of a front end's search.
///
/// ```
/// use std::time::{Duration, Instant};
///
/// let deadline = Some(Instant::now() + Duration::from_secs(10));
/// let limits = csp::Limits { threads: 2, deadline, ..Default::default() };
/// assert_eq!(limits.reached(0), None);
/// limits.cancel.cancel();
/// assert_eq!(limits.reached(0), Some(csp::Limit::Cancelled));
/// ```
#[derive(Clone, Debug)]
pub struct Limits {
    /// The most threads to use.
    pub threads: usize,
    /// When the run began. Times in its reports count from here.
    pub started: Instant,
    /// When the search must end.
    pub deadline: Option<Instant>,
    /// The most nodes or moves. Unlike a deadline, it stops one thread at the same place each time.
    pub work: Option<u64>,
    /// For random choices.
    pub seed: Option<u64>,
    /// Stops the search from another thread. Clones share it.
    pub cancel: Cancel,
}

impl Default for Limits {
    /// One thread and no limits, starting now.
    fn default() -> Self {
        Limits {
            threads: 1,
            started: Instant::now(),
            deadline: None,
            work: None,
            seed: None,
            cancel: Cancel::new(),
        }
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
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Some(Limit::Time)
        } else {
            None
        }
    }
}
