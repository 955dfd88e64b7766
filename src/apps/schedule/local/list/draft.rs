//! A schedule as a list of tasks with a choice for each, and what that comes to.

use std::ops::Range;

use crate::schedule::goal::Goal;
use crate::schedule::problem::{Placement, Problem, Schedule};

/// The value of each goal, and then of `BROKEN` and `ENDS`.
pub type Totals = [i64; ENDS + 1];
/// The time by which deadlines, pins and longest waits are missed.
pub const BROKEN: usize = Goal::ALL.len();
/// The sum of all ends. It tells which of two equal schedules leaves more room.
pub const ENDS: usize = BROKEN + 1;
pub const MAKESPAN: usize = Goal::Makespan as usize;

#[derive(Clone, Copy, Default)]
pub struct Entry {
    // What the search chooses.
    pub mode: usize,
    pub is_skipped: bool,
    /// Whether it waits for its start in the earlier plan.
    pub stays: bool,
    // What follows.
    pub place: usize,
    pub is_dropped: bool,
    pub start: i64,
    pub end: i64,
}

#[derive(Clone)]
pub struct Draft {
    /// Each task after its predecessors.
    pub list: Vec<usize>,
    /// By task.
    pub entries: Vec<Entry>,
    /// Before each place in the list, and after the last.
    pub totals: Vec<Totals>,
}

impl Draft {
    /// The choices of a schedule, with the tasks in order of start. It is yet to be decoded.
    pub fn of(problem: &Problem, schedule: &[Placement]) -> Self {
        let mut list = problem.topological_order().expect("readers refuse cycles");
        let successors = problem.successors();
        let tasks = problem.tasks.iter().zip(schedule);
        let mut keys = Vec::from_iter(tasks.clone().map(|(task, p)| p.start.max(task.release)));
        // What is left out goes as late as it could, where taking it in does the least harm.
        for &task in list.iter().rev().filter(|&&task| schedule[task].is_dropped()) {
            let details = &problem.tasks[task];
            let ends = successors[task].iter().map(|&after| keys[after]).chain(details.deadline);
            let latest = ends.min().unwrap_or(i64::MAX) - details.least_duration();
            keys[task] = details.pin.unwrap_or(latest).min(latest);
        }
        for &task in &list {
            successors[task].iter().for_each(|&after| keys[after] = keys[after].max(keys[task]));
        }
        list.sort_by_key(|&task| keys[task]);
        let entries = tasks.map(|(task, placement)| Entry {
            mode: if placement.mode < task.modes.len() { placement.mode } else { 0 },
            is_skipped: placement.is_dropped() && task.is_optional(),
            stays: task.earlier.is_some_and(|earlier| earlier.start <= placement.start),
            ..Entry::default()
        });
        Draft { totals: vec![[0; _]; list.len() + 1], list, entries: entries.collect() }
    }

    pub fn total(&self) -> &Totals {
        &self.totals[self.list.len()]
    }

    pub fn schedule(&self) -> Schedule {
        self.entries.iter().map(Entry::placement).collect()
    }

    /// Takes over the places in which another draft differs.
    pub fn copy(&mut self, other: &Draft, places: Range<usize>) {
        let totals = places.start + 1..places.end + 1;
        self.totals[totals.clone()].copy_from_slice(&other.totals[totals]);
        self.list[places.clone()].copy_from_slice(&other.list[places.clone()]);
        other.list[places].iter().for_each(|&task| self.entries[task] = other.entries[task]);
    }
}

impl Entry {
    pub fn placement(&self) -> Placement {
        let placed = Placement { start: self.start, mode: self.mode };
        if self.is_dropped { Placement::DROPPED } else { placed }
    }
}
