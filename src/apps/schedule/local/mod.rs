//! Greedy starts and local searches. They find good schedules fast, and prove nothing.

mod greedy;
mod list;
mod pace;
mod population;
mod project;
mod shop;
#[cfg(test)]
mod tests;

pub use list::tidied;
pub use population::Member;

use std::time::Instant;

use super::bounds::HeadsAndTails;
use super::goal::{Goal, Stage};
use super::problem::{Placement, Problem, Schedule};

pub trait LocalSearch {
    /// Searches for about 4 ms, or for one move if that is longer. Work is counted, not timed, so
    /// a seed always gives the same result.
    ///
    /// About every millisecond, `go_on` is told of the moves since its last call. The turn ends
    /// at once if it answers false.
    fn turn(&mut self, go_on: &mut dyn FnMut(u64) -> bool);

    /// The best valid schedule, which a better one from elsewhere may replace. Its cost is
    /// `i64::MAX` while there is none.
    fn best(&mut self) -> &mut Member;
}

/// A first schedule, made in about linear time. It may miss a deadline, a pin or a longest wait.
pub fn first_schedule(
    problem: &Problem,
    heads_and_tails: &HeadsAndTails,
    goals: &[Goal],
) -> Schedule {
    if problem.is_classic() && goals == [Goal::Makespan] {
        greedy::greedy(problem, heads_and_tails)
    } else {
        list::first_schedule(problem, heads_and_tails, goals)
    }
}

/// The best search for a stage. If the stage has a goal, `start` is valid.
pub fn search<'a>(
    problem: &'a Problem,
    stage: &'a Stage,
    start: &[Placement],
    seed: u64,
    deadline: Option<Instant>,
) -> Box<dyn LocalSearch + 'a> {
    let is_classic = problem.is_classic() && stage.is_makespan_alone();
    if is_classic && shop::is_shop(problem) {
        return Box::new(shop::ShopSearch::new(problem, start, seed));
    }
    let for_projects = is_classic.then(|| project::search(problem, start, seed)).flatten();
    for_projects
        .unwrap_or_else(|| Box::new(list::Annealer::new(problem, stage, start, seed, deadline)))
}
