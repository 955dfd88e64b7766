//! A schedule for people and for programs.

mod analysis;
mod axis;
mod formats;
mod gantt;
mod page;
mod sheets;
mod strip;
mod summary;

use std::cmp::Reverse;

use serde_json::{Map, Value};

use super::problem::{Placement, Problem};
use super::solve::Score;
pub use analysis::Analysis;
pub use formats::{FORMATS, writer};

/// The schedule is valid.
pub struct Presentation<'a> {
    pub problem: &'a Problem,
    pub schedule: &'a [Placement],
    pub scores: &'a [Score],
    pub analysis: &'a Analysis,
    /// What JSON says first, of how the search or the check ended.
    pub fields: Map<String, Value>,
}

impl Presentation<'_> {
    fn end(&self, task: usize) -> i64 {
        self.problem.end(self.schedule, task)
    }

    /// The tasks that take place, in order of start.
    fn kept(&self) -> Vec<usize> {
        let mut tasks =
            Vec::from_iter((0..self.schedule.len()).filter(|&t| !self.schedule[t].is_dropped()));
        tasks.sort_by_key(|&task| self.schedule[task].start);
        tasks
    }

    fn dropped(&self) -> Vec<usize> {
        (0..self.schedule.len()).filter(|&task| self.schedule[task].is_dropped()).collect()
    }

    /// With how late each is, the costliest first.
    fn late(&self) -> Vec<(usize, i64)> {
        let all =
            (0..self.schedule.len()).map(|task| (task, self.problem.lateness(self.schedule, task)));
        let mut late = Vec::from_iter(all.filter(|&(_, lateness)| lateness > 0));
        late.sort_by_key(|&(task, lateness)| Reverse(self.problem.tasks[task].weight * lateness));
        late
    }

    fn moved(&self) -> Vec<usize> {
        let has_moved = |&task: &usize| self.problem.tasks[task].is_moved(self.schedule[task]);
        (0..self.schedule.len()).filter(has_moved).collect()
    }

    /// The busiest resource.
    fn bottleneck(&self) -> Option<usize> {
        (0..self.analysis.busy.len())
            .filter(|&r| self.analysis.busy[r] > 0)
            .min_by_key(|&r| Reverse(self.analysis.busy[r]))
    }

    fn team(&self, task: usize) -> String {
        let mode = self.problem.tasks[task].modes.get(self.schedule[task].mode);
        mode.map_or(String::new(), |mode| self.problem.team(mode))
    }
}
