//! As few periods as can be found, for a session that does not say how many it has.

use std::time::Instant;

use anyhow::Result;

use super::clique::large_clique;
use super::home::Home;
use super::problem::{MAX_PERIODS, Placement, Problem, Timetable};
use super::search::{Clashes, Graph, Starter};
use super::solve::{Job, Start, first_effort};
use crate::apps::limits::Limits;

/// The rounds of the search for a start, for each number of periods.
const ROUNDS: u32 = 3;
/// Until a timetable is found, each try has an eighth more periods, and a tenth of the usual effort.
const GROWTH_DIVISOR: usize = 8;
const EFFORT_DIVISOR: u64 = 10;

pub struct Fewest {
    pub timetable: Option<Timetable>,
    /// No timetable has fewer periods than this.
    pub bound: usize,
}

/// Gives the problem its numbered periods. Once it has any timetable, it takes at most half the
/// time that is left. It keeps any periods that it has, which are those of the `earlier` timetable.
pub fn choose_periods(
    problem: &mut Problem,
    earlier: &[Option<Home>],
    limits: &Limits,
) -> Result<Fewest> {
    let shared = problem.shared_students();
    let mut bound = large_clique(&shared).len().clamp(1, MAX_PERIODS);
    let least = bound.max(problem.named_periods()).max(problem.periods.len());
    let most = (problem.exams.len() + least).min(MAX_PERIODS);
    let mut count = least;
    let mut timetable = loop {
        problem.set_numbered_periods(count);
        let graph = Graph::new(problem, &shared, Clashes::Forbidden, &[])?;
        let mut starter = Starter::new(&graph, earlier, 0);
        if starter.run(first_effort(problem) / EFFORT_DIVISOR, limits) {
            break starter.state.timetable();
        } else if count == most || limits.reached(0).is_some() {
            return Ok(Fewest { timetable: None, bound });
        }
        count = (count + 1 + count / GROWTH_DIVISOR).min(most);
    };
    let now = Instant::now();
    let deadline = limits.deadline.map(|end| now + end.saturating_duration_since(now) / 2);
    let limits = Limits { deadline, ..limits.clone() };
    while count > least {
        problem.set_numbered_periods(count - 1);
        let graph = Graph::new(problem, &shared, Clashes::Forbidden, &[])?;
        let if_kept = |placement: &Placement| {
            (placement.period < count - 1).then(|| placement.clone().into())
        };
        let earlier: Vec<Option<Home>> = timetable.iter().map(if_kept).collect();
        let job = Job { problem, earlier: &earlier, limits: &limits, report: &|_| {} };
        match job.find_start(&graph, &shared, ROUNDS)? {
            Start::Found(state) => {
                count -= 1;
                timetable = state.timetable();
            }
            Start::Impossible(_) => {
                bound = count;
                break;
            }
            Start::NotFound => break,
        }
    }
    problem.set_numbered_periods(count);
    Ok(Fewest { timetable: Some(timetable), bound })
}
