//! What a search reports.

use std::ops::AddAssign;
use std::time::Duration;

use crate::engine::Limit;
use crate::model::Solution;

/// What is known when a search ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// No solution is better than this one.
    Optimal,
    /// There is a solution. If the model has an objective, a better one may exist.
    Feasible,
    /// There is no solution.
    Infeasible,
    /// A limit stopped the search before it found a solution.
    Unknown,
}

/// The effort of a search, over all threads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    /// Choices made, and the moves of any [`Worker`](crate::Worker). Plain backtracking counts
    /// only the choices that pass its check.
    pub nodes: u64,
    /// Dead ends.
    pub failures: u64,
    /// Wall-clock time.
    pub time: Duration,
}

impl AddAssign for Stats {
    fn add_assign(&mut self, other: Stats) {
        self.nodes += other.nodes;
        self.failures += other.failures;
        self.time += other.time;
    }
}

/// The result of [`Solver::solve`](crate::Solver::solve).
#[derive(Clone, Debug)]
pub struct Outcome {
    /// What was proved.
    pub status: Status,
    /// The best solution found.
    pub solution: Option<Solution>,
    /// Its objective, if the model has one.
    pub objective: Option<i64>,
    /// No solution has a better objective than this.
    pub bound: Option<i64>,
    /// The limit that ended the search early, if any.
    pub stopped: Option<Limit>,
    /// The effort.
    pub stats: Stats,
}

/// The result of [`Solver::count`](crate::Solver::count).
#[derive(Clone, Copy, Debug)]
pub struct Count {
    /// The number of solutions, unless a limit stopped the count.
    pub total: Option<u64>,
    /// That limit.
    pub stopped: Option<Limit>,
    /// The effort.
    pub stats: Stats,
}
