//! The reasons to stop early that can arise in the middle of a propagation.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

/// Stops a search from another thread or a signal handler. Clones share one flag.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// A flag that is not yet raised.
    pub fn new() -> Self {
        Self::default()
    }

    /// Asks every search that holds this flag to stop.
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) was called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Relaxed)
    }
}

/// What stopped a search before it was complete.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// The time limit.
    Time,
    /// The node limit.
    Nodes,
    /// A [`Cancel`] flag.
    Cancelled,
    /// Bounds crept through very wide domains in more steps than the trail holds.
    Memory,
}

#[derive(Clone, Debug, Default)]
pub struct Interrupt {
    pub deadline: Option<Instant>,
    pub cancel: Cancel,
    /// Raised by the search itself, to stop its other threads.
    pub finished: Cancel,
}

impl Interrupt {
    pub fn check(&self) -> Result<(), Limit> {
        if self.cancel.is_cancelled() || self.finished.is_cancelled() {
            Err(Limit::Cancelled)
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Limit::Time)
        } else {
            Ok(())
        }
    }
}
