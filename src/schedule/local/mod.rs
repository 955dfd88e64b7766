//! Greedy starts and local searches. They find good schedules fast, and prove nothing.

mod greedy;
mod pace;
mod population;
mod project;
mod shop;
#[cfg(test)]
mod tests;

pub use greedy::greedy;

use super::problem::{Placement, Problem};

pub trait LocalSearch {
    /// Searches for about 4 ms, or for one move if that is longer. Work is counted, not timed, so
    /// a seed always gives the same result.
    ///
    /// About every millisecond, `go_on` is told of the moves since its last call. The turn ends
    /// at once if it answers false.
    fn turn(&mut self, go_on: &mut dyn FnMut(u64) -> bool);

    fn best(&self) -> &[Placement];

    fn best_makespan(&self) -> i64;

    /// Takes in a valid schedule that was found elsewhere and beats the best.
    fn adopt(&mut self, schedule: &[Placement]);
}

/// A search from a valid schedule, if some method fits the problem.
pub fn search<'a>(
    problem: &'a Problem,
    start: &[Placement],
    seed: u64,
) -> Option<Box<dyn LocalSearch + 'a>> {
    if shop::is_shop(problem) {
        Some(Box::new(shop::ShopSearch::new(problem, start, seed)))
    } else {
        project::search(problem, start, seed)
    }
}
