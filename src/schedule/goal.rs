//! What can be minimised, and its plain measure.

use clap::ValueEnum;

use super::problem::{Placement, Problem, Task};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Goal {
    /// The time at which the last task ends
    Makespan,
    /// How late each task is, times its weight
    Tardiness,
    /// The number of late tasks
    Late,
    /// The time from the release of each job to its end
    Flow,
    /// The time spent on setups
    Setup,
    /// The priorities of the optional tasks left out. It comes first unless it is listed
    Dropped,
    /// With --from: the number of tasks that move. It comes next unless it is listed
    Moves,
    /// With --from: how far they move
    Shift,
}

impl Goal {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    pub fn is_time(self) -> bool {
        !matches!(self, Goal::Late | Goal::Dropped | Goal::Moves)
    }

    /// The goals of a search, most important first: those that the user listed, after those that
    /// optional tasks and an earlier plan bring.
    pub fn in_order(listed: &[Goal], problem: &Problem) -> Vec<Goal> {
        let mut goals = vec![];
        let is_open = |goal| !listed.contains(&goal);
        if problem.tasks.iter().any(Task::is_optional) && is_open(Goal::Dropped) {
            goals.push(Goal::Dropped);
        }
        let is_replan = problem.tasks.iter().any(|task| task.earlier.is_some());
        if is_replan && is_open(Goal::Moves) && is_open(Goal::Shift) {
            goals.extend([Goal::Moves, Goal::Shift]);
        }
        for goal in listed {
            goals.extend((!goals.contains(goal)).then_some(goal));
        }
        goals
    }

    pub fn measure(self, problem: &Problem, schedule: &[Placement]) -> i64 {
        let tasks = || problem.tasks.iter().zip(schedule).enumerate();
        let kept = || tasks().filter(|(_, (_, placement))| !placement.is_dropped());
        let lateness = |task| problem.lateness(schedule, task);
        match self {
            Goal::Makespan => problem.makespan(schedule),
            Goal::Tardiness => kept().map(|(index, (task, _))| task.weight * lateness(index)).sum(),
            Goal::Late => kept().filter(|&(index, _)| lateness(index) > 0).count() as i64,
            Goal::Flow => {
                let releases = problem.flow_starts();
                kept().filter_map(|(i, _)| Some(problem.end(schedule, i) - releases[i]?)).sum()
            }
            Goal::Setup => problem.changeovers(schedule).iter().map(|change| change.time).sum(),
            Goal::Dropped => {
                let dropped = tasks().filter(|(_, (_, placement))| placement.is_dropped());
                dropped.filter_map(|(_, (task, _))| task.priority).sum()
            }
            Goal::Moves => tasks().filter(|(_, (task, now))| task.is_moved(**now)).count() as i64,
            Goal::Shift => kept()
                .filter_map(|(_, (task, now))| Some((task.earlier?.start - now.start).abs()))
                .sum(),
        }
    }
}

/// One search: for the least value of a goal, or for any schedule at all.
#[derive(Default)]
pub struct Stage {
    pub goal: Option<Goal>,
    /// More important goals, each with the value that it has reached.
    pub caps: Vec<(Goal, i64)>,
}

impl Stage {
    pub fn is_makespan_alone(&self) -> bool {
        self.goal == Some(Goal::Makespan) && self.caps.is_empty()
    }

    pub fn goals(&self) -> impl Iterator<Item = Goal> {
        self.caps.iter().map(|cap| cap.0).chain(self.goal)
    }

    pub fn cost(&self, problem: &Problem, schedule: &[Placement]) -> i64 {
        self.goal.map_or(0, |goal| goal.measure(problem, schedule))
    }
}
