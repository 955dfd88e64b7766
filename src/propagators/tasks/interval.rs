//! A task as the propagators see it.

use crate::engine::Store;
use crate::literal::{Lit, View};

/// While `active` is true, its duration is positive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Interval {
    pub start: View,
    pub duration: View,
    pub end: View,
    pub active: Lit,
}

impl Interval {
    /// The same task with time running backwards, so that each rule is written for starts only.
    pub fn mirrored(self) -> Self {
        Interval { start: -self.end, end: -self.start, ..self }
    }

    /// The least time that it takes if it is active.
    pub fn least_duration(&self, store: &Store) -> i64 {
        store.min(self.duration).max(1)
    }

    /// Adds the reason for `least_duration`, which is `active` itself for a duration of 1.
    pub fn explain_duration(&self, duration: i64, why: &mut Vec<Lit>) {
        if duration > 1 && self.duration.var() != 0 {
            why.push(self.duration.at_least(duration));
        }
    }

    pub fn explain_active(&self, why: &mut Vec<Lit>) {
        if self.active != Lit::TRUE {
            why.push(self.active);
        }
    }
}

/// A task on a resource.
#[derive(Clone, Copy)]
pub struct User {
    pub task: Interval,
    pub demand: View,
}
