//! What a schedule comes to under each goal.

use std::collections::{HashMap, HashSet};

use super::Checker;
use crate::schedule::goal::Goal;
use crate::schedule::problem::Mode;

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
            Goal::FirmTardiness => late
                .filter(|&task| tasks[task].priority.is_none())
                .map(|task| tasks[task].weight * lateness(task))
                .sum(),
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
            Goal::Handovers => self.handovers(),
        }
    }

    fn handovers(&self) -> i64 {
        let tasks = &self.problem.tasks;
        let resources = |modes: &[Mode]| -> HashSet<usize> {
            let lasting = modes.iter().filter(|mode| mode.duration > 0);
            lasting.flat_map(|mode| &mode.demands).map(|demand| demand.0).collect()
        };
        let is_handover = |pair: &[usize; 2]| {
            let could_have = pair.map(|task| resources(&tasks[task].modes));
            let has =
                pair.map(|task| resources(&tasks[task].modes[self.schedule[task].mode..][..1]));
            let mut shared = could_have[0].intersection(&could_have[1]);
            shared.any(|resource| has[0].contains(resource) != has[1].contains(resource))
        };
        let linked =
            self.problem.links.iter().map(|link| [link.before, link.after]).filter(|pair| {
                tasks[pair[0]].job == tasks[pair[1]].job
                    && pair.iter().all(|&task| self.is_kept(task))
            });
        linked.chain(self.in_a_row().map(|(_, pair)| pair)).filter(is_handover).count() as i64
    }

    fn flow(&self) -> i64 {
        let tasks = &self.problem.tasks;
        let mut first_releases = HashMap::new();
        for task in tasks {
            let first = first_releases.entry(task.job).or_insert(task.arrival);
            *first = task.arrival.min(*first);
        }
        let links = self.problem.links.iter();
        let within_jobs = links.filter(|link| tasks[link.before].job == tasks[link.after].job);
        let followed: HashSet<usize> = within_jobs.map(|link| link.before).collect();
        let last = (0..tasks.len()).filter(|&task| self.is_kept(task) && !followed.contains(&task));
        last.map(|task| self.ends[task] - first_releases[&tasks[task].job]).sum()
    }
}
