//! Counts the work of a specialised search, and tells it when a limit is reached.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use csp::Limit;

use super::limits::Limits;

/// The search must end. [`Meter::stopped`] says for which limit.
#[derive(Debug, PartialEq, Eq)]
pub struct Stopped;

/// Adds up the work of all threads of one search, and stops them all at the first limit.
///
/// Each call reads the clock, so an inner loop gathers its work in a [`Batch`].
pub struct Meter {
    limits: Limits,
    work: AtomicU64,
    stopped: OnceLock<Limit>,
}

impl Meter {
    pub fn new(limits: &Limits) -> Self {
        Meter { limits: limits.clone(), work: AtomicU64::new(0), stopped: OnceLock::new() }
    }

    /// The work so far.
    pub fn work(&self) -> u64 {
        self.work.load(Relaxed)
    }

    /// The limit that has made a check fail, if any has.
    pub fn stopped(&self) -> Option<Limit> {
        self.stopped.get().copied()
    }

    /// Records work without a check, as for the last of a search that is over anyway.
    pub fn record(&self, work: u64) {
        self.work.fetch_add(work, Relaxed);
    }

    /// Records work, and then checks the limits.
    pub fn spend(&self, work: u64) -> Result<(), Stopped> {
        self.record(work);
        self.check()
    }

    /// Fails once a limit is reached.
    pub fn check(&self) -> Result<(), Stopped> {
        match self.limits.reached(self.work()) {
            Some(limit) => {
                self.stopped.get_or_init(|| limit);
                Err(Stopped)
            }
            None => Ok(()),
        }
    }
}

/// Gathers one thread's work until there is enough to be worth a check.
pub struct Batch {
    size: u64,
    work: u64,
}

impl Batch {
    pub fn new(size: u64) -> Self {
        Batch { size, work: 0 }
    }

    /// Adds work. If that fills the batch, gives all that it held.
    #[inline]
    pub fn add(&mut self, work: u64) -> Option<u64> {
        self.work += work;
        (self.work >= self.size).then(|| self.take())
    }

    /// Empties the batch, and gives the work that it held.
    #[inline]
    pub fn take(&mut self) -> u64 {
        std::mem::take(&mut self.work)
    }
}
