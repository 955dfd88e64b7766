//! The setups that the tasks of a schedule need.

use super::{Placement, Problem};

/// Two tasks in a row on a resource, with a setup between them.
pub struct Changeover {
    pub resource: usize,
    pub before: usize,
    pub after: usize,
    pub time: i64,
}

impl Problem {
    /// Between two tasks.
    #[inline]
    pub fn setup(&self, resource: usize, before: usize, after: usize) -> i64 {
        match &self.resources[resource].setups {
            Some(setups) => setups.between(self.tasks[before].family, self.tasks[after].family),
            None => 0,
        }
    }

    /// When a resource that is free from a time on has worked through a setup.
    #[inline(always)]
    pub fn setup_end(&self, resource: usize, from: i64, setup: i64) -> i64 {
        if setup == 0 {
            return from;
        }
        self.calendars[self.resources[resource].calendar].run(from, setup, true).1
    }

    pub fn changeovers(&self, schedule: &[Placement]) -> Vec<Changeover> {
        let mut found = vec![];
        for (resource, users) in self.users(schedule).iter().enumerate() {
            for &[(before, _), (after, _)] in users.array_windows() {
                let time = self.setup(resource, before, after);
                found.extend((time > 0).then_some(Changeover { resource, before, after, time }));
            }
        }
        found
    }
}
