//! One description of a scheduling problem, whatever file it came from.

use smallvec::SmallVec;

/// Tasks to place in time, so that the last one ends as early as it can.
#[derive(Clone, Debug, Default)]
pub struct Problem {
    pub tasks: Vec<Task>,
    pub resources: Vec<Resource>,
    /// The first task ends no later than the second starts.
    pub precedences: Vec<(usize, usize)>,
}

/// A task runs without a break, in exactly one of its modes.
#[derive(Clone, Debug)]
pub struct Task {
    pub name: String,
    pub modes: SmallVec<[Mode; 1]>,
}

#[derive(Clone, Debug)]
pub struct Mode {
    /// A task that takes no time holds no resource.
    pub duration: i64,
    /// Resources, each with a positive amount.
    pub demands: SmallVec<[(usize, i64); 1]>,
}

#[derive(Clone, Debug)]
pub struct Resource {
    pub name: String,
    pub capacity: i64,
    /// A machine is chosen for a task, and so is named in a schedule. A pool is only drawn on.
    pub is_machine: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Placement {
    pub start: i64,
    pub mode: usize,
}

/// One placement for each task.
pub type Schedule = Vec<Placement>;

impl Mode {
    pub fn demand(&self, resource: usize) -> i64 {
        self.demands.iter().find(|demand| demand.0 == resource).map_or(0, |demand| demand.1)
    }
}

impl Task {
    pub fn least_duration(&self) -> i64 {
        self.modes.iter().map(|mode| mode.duration).min().unwrap_or(0)
    }
}

impl Problem {
    pub fn mode(&self, schedule: &[Placement], task: usize) -> &Mode {
        &self.tasks[task].modes[schedule[task].mode]
    }

    pub fn end(&self, schedule: &[Placement], task: usize) -> i64 {
        schedule[task].start + self.mode(schedule, task).duration
    }

    pub fn makespan(&self, schedule: &[Placement]) -> i64 {
        (0..self.tasks.len()).map(|task| self.end(schedule, task)).max().unwrap_or(0)
    }

    /// The machine that a mode runs on, if any.
    pub fn machine(&self, mode: &Mode) -> Option<usize> {
        mode.demands.iter().map(|&(resource, _)| resource).find(|&r| self.resources[r].is_machine)
    }

    pub fn successors(&self) -> Vec<SmallVec<[usize; 2]>> {
        let mut successors = vec![SmallVec::new(); self.tasks.len()];
        self.precedences.iter().for_each(|&(before, after)| successors[before].push(after));
        successors
    }

    /// The tasks, each after its predecessors; or else a cycle of precedences.
    pub fn topological_order(&self) -> Result<Vec<usize>, Vec<usize>> {
        let (successors, mut waiting) = (self.successors(), vec![0; self.tasks.len()]);
        self.precedences.iter().for_each(|&(_, after)| waiting[after] += 1);
        let mut order: Vec<usize> = (0..waiting.len()).filter(|&task| waiting[task] == 0).collect();
        let mut next = 0;
        while let Some(&task) = order.get(next) {
            next += 1;
            for &after in &successors[task] {
                waiting[after] -= 1;
                order.extend((waiting[after] == 0).then_some(after));
            }
        }
        let Some(stuck) = waiting.iter().position(|&count| count > 0) else { return Ok(order) };

        // Every stuck task has a stuck predecessor, so a long walk back ends on a cycle.
        let mut previous = vec![0; waiting.len()];
        for &(before, after) in self.precedences.iter().filter(|&&(before, _)| waiting[before] > 0)
        {
            previous[after] = before;
        }
        let first = (0..waiting.len()).fold(stuck, |task, _| previous[task]);
        let back = |&task: &usize| Some(previous[task]).filter(|&before| before != first);
        let mut cycle: Vec<usize> = std::iter::successors(Some(first), back).collect();
        cycle.reverse();
        let lowest = (0..cycle.len()).min_by_key(|&place| cycle[place]).unwrap_or(0);
        cycle.rotate_left(lowest);
        Err(cycle)
    }
}
