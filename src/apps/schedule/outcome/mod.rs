//! How a search or a check ended.

mod write;

use std::fmt;

use csp::{Limits, Stats, Status, Summary};

use super::booking::Booking;
use super::bounds::excessive_demand;
use super::check::Checker;
use super::conflict::Conflict;
use super::plan::Plan;
use super::present::Analysis;
use super::problem::{Placement, Schedule};
use super::solve::{Score, Solved, solve};
use crate::io::Error;
use crate::io::report::indented;

const MAX_FAULTS_SHOWN: usize = 50;

/// A valid schedule, or why there is none.
pub struct Outcome {
    plan: Plan,
    summary: Summary,
    /// Only a valid one.
    schedule: Option<(Schedule, Analysis)>,
    scores: Vec<Score>,
    finding: Finding,
}

enum Finding {
    Search { conflict: Option<String> },
    Check { faults: Vec<String> },
}

impl Plan {
    /// Searches until the goals are proved optimal or a limit is reached. A proof is out of reach
    /// for a large plan, so give that a limit.
    pub fn solve(&self, limits: &Limits) -> Result<Outcome, Error> {
        self.solve_with(limits, |_| {})
    }

    /// Like [`solve`](Self::solve). `report` hears whenever a value or a bound improves.
    pub fn solve_with(
        &self,
        limits: &Limits,
        report: impl FnMut(Score) + Send,
    ) -> Result<Outcome, Error> {
        let problem = &self.problem;
        let Solved { schedule, scores, summary } = solve(problem, &self.goals, limits, report)?;
        let mut conflict = None;
        if summary.status == Status::Infeasible {
            conflict = Some(match excessive_demand(problem) {
                Some(excess) => format!("There is no schedule: {excess}."),
                None => Conflict::of(problem, limits)?.words(problem),
            });
        }
        Ok(Outcome::new(self.clone(), summary, schedule, scores, Finding::Search { conflict }))
    }
}

impl Outcome {
    fn new(
        plan: Plan,
        summary: Summary,
        schedule: Option<Schedule>,
        scores: Vec<Score>,
        finding: Finding,
    ) -> Self {
        let schedule = schedule.map(|schedule| {
            let analysis = Analysis::of(&plan.problem, &schedule);
            (schedule, analysis)
        });
        Outcome { plan, summary, schedule, scores, finding }
    }

    /// `listed` is a saved schedule, or the ways in which its rows do not fit the tasks.
    pub(super) fn of_check(plan: Plan, listed: Result<Schedule, Vec<String>>) -> Self {
        let mut summary = Summary::of_search(false, None, Stats::default());
        let mut valid = None;
        let faults = match listed {
            Err(faults) => faults,
            Ok(schedule) => {
                let checker = Checker::judge(&plan.problem, &schedule);
                if checker.faults.is_empty() {
                    summary.status = Status::Feasible;
                    summary.objective = Some(checker.value(plan.goals.own));
                    valid = Some(schedule);
                    vec![]
                } else {
                    checker.faults
                }
            }
        };
        Outcome::new(plan, summary, valid, vec![], Finding::Check { faults })
    }

    fn placements(&self) -> impl Iterator<Item = (usize, &Placement)> {
        self.schedule.iter().flat_map(|(schedule, _)| schedule.iter().enumerate())
    }

    /// The plan that it is for.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// The status and the statistics. The objective is the first goal that was listed, or the
    /// default.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    /// Whether there is a schedule, which then keeps every rule.
    pub fn is_valid(&self) -> bool {
        self.schedule.is_some()
    }

    /// The goals that a search minimised, the most important first.
    pub fn scores(&self) -> &[Score] {
        &self.scores
    }

    /// The tasks that take place, in the order in which they were given.
    pub fn bookings(&self) -> Vec<Booking> {
        let problem = &self.plan.problem;
        let booking = |(task, placement): (usize, &Placement)| {
            let task = &problem.tasks[task];
            let mode = task.modes.get(placement.mode)?;
            Some(Booking {
                task: task.name.clone(),
                start: placement.start,
                end: problem.end_from(mode, placement.start),
                resources: problem.team(mode),
            })
        };
        self.placements().filter_map(booking).collect()
    }

    /// The optional tasks that do not take place.
    pub fn left_out(&self) -> Vec<&str> {
        let dropped = self.placements().filter(|(_, placement)| placement.is_dropped());
        dropped.map(|(task, _)| self.plan.problem.tasks[task].name.as_str()).collect()
    }

    /// All that a checked schedule breaks, in words.
    pub fn faults(&self) -> &[String] {
        match &self.finding {
            Finding::Search { .. } => &[],
            Finding::Check { faults } => faults,
        }
    }

    /// Rows that cannot all hold, if the search proved that there is no schedule.
    pub fn conflict(&self) -> Option<&str> {
        match &self.finding {
            Finding::Search { conflict } => conflict.as_deref(),
            Finding::Check { .. } => None,
        }
    }

    /// What text begins with: the result of a check, or the conflict.
    pub fn verdict(&self) -> Option<String> {
        let faults = match &self.finding {
            Finding::Search { conflict } => return conflict.clone(),
            Finding::Check { faults } => faults,
        };
        if let Some(value) = self.summary.objective {
            let goal = self.plan.goals.own;
            let clock = self.plan.problem.clock;
            let value = if goal.is_time() { clock.length(value) } else { value.to_string() };
            return Some(format!("The schedule is valid, with {} {value}.", goal.name()));
        }
        let faults = indented(faults.iter().cloned(), MAX_FAULTS_SHOWN);
        Some(format!("The schedule is not valid:{faults}"))
    }
}

impl fmt::Debug for Outcome {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Outcome")
            .field("summary", &self.summary)
            .field("verdict", &self.verdict())
            .finish_non_exhaustive()
    }
}
