//! What can be minimised, and its plain measure.

use super::handovers::Handovers;
use super::problem::{Placement, Problem, Task};
use crate::apps::named::named_enum;

named_enum! {
    /// Something to minimise.
    pub enum Goal {
        /// The time at which the last task ends.
        Makespan = "makespan",
        /// How late each task is, times its weight and priority.
        Tardiness = "tardiness",
        /// The tardiness of the tasks that are not optional.
        FirmTardiness = "firm tardiness",
        /// The number of late tasks.
        Late = "late",
        /// The time from the release of each job to its end.
        Flow = "flow",
        /// The time spent on setups.
        Setup = "setup",
        /// The priorities of the optional tasks left out.
        Dropped = "dropped",
        /// The number of tasks that move from an earlier schedule.
        Moves = "moves",
        /// How far they move.
        Shift = "shift",
        /// The changes of operator or machine, within a job or on a resource, that could be avoided.
        Handovers = "handovers",
    }
}

impl Goal {
    /// Those that an option or a setting can name. [`Goal::FirmTardiness`] is only a default.
    pub fn offered() -> impl Iterator<Item = Goal> {
        Goal::ALL.iter().copied().filter(|&goal| goal != Goal::FirmTardiness)
    }

    /// A line of help.
    pub fn meaning(self) -> &'static str {
        match self {
            Goal::Makespan => "The time at which the last task ends",
            Goal::Tardiness => "How late each task is, times its weight and priority",
            Goal::FirmTardiness => "The tardiness of the tasks that are not optional",
            Goal::Late => "The number of late tasks",
            Goal::Flow => "The time from the release of each job to its end",
            Goal::Setup => "The time spent on setups",
            Goal::Dropped => {
                "The priorities of the optional tasks left out. It precedes a list that lacks it"
            }
            Goal::Moves => {
                "With --from: the number of tasks that move. It follows those that are listed"
            }
            Goal::Shift => "With --from: how far they move",
            Goal::Handovers => {
                "The changes of operator or machine, within a job or on a resource, that could be avoided"
            }
        }
    }

    pub(crate) fn is_about_due_dates(self) -> bool {
        match self {
            Goal::Tardiness | Goal::FirmTardiness | Goal::Late => true,
            Goal::Makespan
            | Goal::Flow
            | Goal::Setup
            | Goal::Dropped
            | Goal::Moves
            | Goal::Shift
            | Goal::Handovers => false,
        }
    }

    pub(crate) fn is_time(self) -> bool {
        match self {
            Goal::Makespan
            | Goal::Tardiness
            | Goal::FirmTardiness
            | Goal::Flow
            | Goal::Setup
            | Goal::Shift => true,
            Goal::Late | Goal::Dropped | Goal::Moves | Goal::Handovers => false,
        }
    }

    pub(crate) fn measure(self, problem: &Problem, schedule: &[Placement]) -> i64 {
        let tasks = || problem.tasks.iter().zip(schedule).enumerate();
        let kept = || tasks().filter(|(_, (_, placement))| !placement.is_dropped());
        let lateness = |task| problem.lateness(schedule, task);
        match self {
            Goal::Makespan => problem.makespan(schedule),
            Goal::Tardiness => kept().map(|(index, (task, _))| task.weight * lateness(index)).sum(),
            Goal::FirmTardiness => kept()
                .filter(|(_, (task, _))| !task.is_optional())
                .map(|(index, (task, _))| task.weight * lateness(index))
                .sum(),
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
            Goal::Handovers => Handovers::new(problem).count(problem, schedule),
        }
    }
}

/// What a search minimises, the most important first. With none, any schedule will do.
#[derive(Clone)]
pub struct Goals {
    /// The first that the user listed, or else the default.
    pub own: Goal,
    /// A schedule is optimal once these are proved.
    pub ranked: Vec<Goal>,
    /// These choose among schedules that are equal so far, with a little effort.
    pub tie_breaks: Vec<Goal>,
}

impl Default for Goals {
    fn default() -> Self {
        Goals { own: Goal::Makespan, ranked: vec![], tie_breaks: vec![] }
    }
}

impl Goals {
    pub fn new(listed: &[Goal], problem: &Problem) -> Self {
        let has = |feature: fn(&Task) -> bool| problem.tasks.iter().any(feature);
        let applies = |goal: &Goal| match goal {
            Goal::Makespan | Goal::Flow => true,
            Goal::Tardiness | Goal::Late => has(|task| task.due.is_some()),
            Goal::FirmTardiness => has(|task| task.due.is_some() && !task.is_optional()),
            Goal::Setup => problem.resources.iter().any(|resource| resource.setups.is_some()),
            Goal::Dropped => has(Task::is_optional),
            Goal::Moves | Goal::Shift => problem.is_replan(),
            Goal::Handovers => !problem.is_benchmark && has(|task| task.modes.len() > 1),
        };
        let usual = [Goal::Tardiness, Goal::Makespan, Goal::Setup, Goal::Handovers];
        let usual = Vec::from_iter(usual.into_iter().filter(applies));
        let mut ranked = vec![];
        // By default, optional work makes no firm order late, and is not left out for being late.
        if listed.is_empty() && applies(&Goal::Dropped) && applies(&Goal::FirmTardiness) {
            let are_all_firm = !has(|task| task.due.is_some() && task.is_optional());
            ranked.push(if are_all_firm { Goal::Tardiness } else { Goal::FirmTardiness });
        }
        let listed = if listed.is_empty() { &usual[..1] } else { listed };
        if applies(&Goal::Dropped) && !listed.contains(&Goal::Dropped) {
            ranked.push(Goal::Dropped);
        }
        let changes = [Goal::Moves, Goal::Shift].into_iter().filter(applies);
        for goal in listed.iter().copied().chain(changes) {
            if !ranked.contains(&goal) {
                ranked.push(goal);
            }
        }
        let tie_breaks = usual.iter().copied().filter(|goal| !ranked.contains(goal)).collect();
        Goals { own: listed[0], ranked, tie_breaks }
    }

    pub fn all(&self) -> Vec<Goal> {
        [&self.ranked[..], &self.tie_breaks].concat()
    }
}

/// One search: for the least value of a goal, or for any schedule at all.
#[derive(Default)]
pub struct Stage {
    pub goal: Option<Goal>,
    /// More important goals, each with the value that it has reached.
    pub caps: Vec<(Goal, i64)>,
    pub is_tie_break: bool,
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
