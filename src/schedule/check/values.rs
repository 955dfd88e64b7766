//! What a schedule comes to under each goal.

use std::collections::{HashMap, HashSet};

use super::Checker;
use crate::schedule::goal::Goal;

impl Checker<'_> {
    pub fn value(&self, goal: Goal) -> i64 {
        let tasks = &self.problem.tasks;
        let kept = (0..tasks.len()).filter(|&task| self.is_kept(task));
        let lateness = |task: usize| tasks[task].due.map_or(0, |due| self.ends[task] - due);
        let late = kept.clone().filter(|&task| lateness(task) > 0);
        let earlier = tasks.iter().zip(self.schedule);
        let earlier = earlier.filter_map(|(task, &placement)| Some((task.earlier?, placement)));
        match goal {
            Goal::Makespan => kept.map(|task| self.ends[task]).max().unwrap_or(0),
            Goal::Tardiness => late.map(|task| tasks[task].weight * lateness(task)).sum(),
            Goal::Late => late.count() as i64,
            Goal::Flow => self.flow(),
            Goal::Setup => {
                self.in_a_row().map(|(resource, pair)| self.setup_time(resource, pair)).sum()
            }
            Goal::Dropped => {
                let dropped = (0..tasks.len()).filter(|&task| !self.is_kept(task));
                dropped.filter_map(|task| tasks[task].priority).sum()
            }
            Goal::Moves => earlier.filter(|(was, is)| was != is).count() as i64,
            Goal::Shift => earlier
                .filter(|(_, is)| !is.is_dropped())
                .map(|(was, is)| (is.start - was.start).abs())
                .sum(),
        }
    }

    fn flow(&self) -> i64 {
        let tasks = &self.problem.tasks;
        let mut first_releases = HashMap::new();
        for task in tasks {
            let first = first_releases.entry(task.job).or_insert(task.release);
            *first = task.release.min(*first);
        }
        let links = self.problem.links.iter();
        let within_jobs = links.filter(|link| tasks[link.before].job == tasks[link.after].job);
        let followed: HashSet<usize> = within_jobs.map(|link| link.before).collect();
        let last = (0..tasks.len()).filter(|&task| self.is_kept(task) && !followed.contains(&task));
        last.map(|task| self.ends[task] - first_releases[&tasks[task].job]).sum()
    }
}
