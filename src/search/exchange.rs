//! What the workers of one search share: the best solution, the bound, short clauses and a tree.
//!
//! Everything here is about a cost to minimise. A model without an objective has cost 0, so its
//! first solution meets the bound and ends the search.

use std::sync::atomic::{AtomicI64, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard};

use super::budget::Budget;
use super::outcome::{Outcome, Stats, Status};
use super::sharing::SharedClauses;
use super::tree::Tree;
use crate::engine::Limit;
use crate::literal::MAX_VALUE;
use crate::model::{Model, Solution, Var};

/// A better solution or a better bound, for [`Solver::solve_with`](crate::Solver::solve_with).
#[derive(Clone, Copy, Debug)]
pub struct Progress<'a> {
    /// The new best solution, or `None` if only the bound improved.
    pub solution: Option<&'a Solution>,
    /// The best objective so far.
    pub objective: Option<i64>,
    /// No solution has a better objective than this.
    pub bound: Option<i64>,
}

/// Where a [`Worker`](crate::Worker) trades solutions with the rest of the search.
pub struct Exchange<'a> {
    model: &'a Model,
    pub(super) budget: Budget,
    /// Copies of what `best` holds, to be read without its lock.
    best_cost: AtomicI64,
    bound: AtomicI64,
    moves: AtomicU64,
    best: Mutex<Best<'a>>,
    clauses: Mutex<SharedClauses>,
    tree: Mutex<Tree>,
}

struct Best<'a> {
    solution: Option<Arc<Solution>>,
    stopped: Option<Limit>,
    report: &'a mut (dyn FnMut(Progress) + Send),
}

pub(super) const NO_SOLUTION: i64 = MAX_VALUE + 1;
const NO_BOUND: i64 = -MAX_VALUE - 1;

impl<'a> Exchange<'a> {
    pub(super) fn new(
        model: &'a Model,
        budget: Budget,
        report: &'a mut (dyn FnMut(Progress) + Send),
    ) -> Self {
        Exchange {
            model,
            budget,
            best_cost: NO_SOLUTION.into(),
            bound: if model.objective_at(0).is_some() { NO_BOUND } else { 0 }.into(),
            moves: 0.into(),
            best: Mutex::new(Best { solution: None, stopped: None, report }),
            clauses: Mutex::default(),
            tree: Mutex::default(),
        }
    }

    /// The best solution so far.
    pub fn best(&self) -> Option<Arc<Solution>> {
        self.lock().solution.clone()
    }

    /// Its objective.
    pub fn objective(&self) -> Option<i64> {
        self.model.objective_at(Some(self.best_cost()).filter(|&cost| cost != NO_SOLUTION)?)
    }

    /// No solution has a better objective than this.
    pub fn bound(&self) -> Option<i64> {
        self.model.objective_at(Some(self.cost_bound()).filter(|bound| bound.abs() <= MAX_VALUE)?)
    }

    /// Offers a value for every variable of the model. Returns whether they are a solution, which
    /// is kept if it is the best so far.
    pub fn offer(&self, assignment: impl IntoIterator<Item = (Var, i64)>) -> bool {
        let mut values = vec![i64::MIN; self.model.variables()];
        for (var, value) in assignment {
            let Ok(index) = self.model.index_of(var) else { return false };
            values[index - 1] = value;
        }
        self.model.check(values).map(|solution| self.accept(solution)).is_some()
    }

    /// Counts a worker's moves against the node limit, and returns whether it may go on. Call it
    /// every millisecond or so.
    pub fn spend(&self, moves: u64) -> bool {
        let allowed = self.budget.interrupt.check().and_then(|()| self.budget.spend(moves));
        self.moves.fetch_add(moves, Relaxed);
        allowed.map_err(|limit| self.stop(limit)).is_ok()
    }

    /// Ends the search as the node limit would, for a worker that sees no more to gain.
    pub fn give_up(&self) {
        self.stop(Limit::Nodes);
    }

    fn lock(&self) -> MutexGuard<'_, Best<'a>> {
        self.best.lock().expect("no worker panicked")
    }

    pub(super) fn clauses(&self) -> MutexGuard<'_, SharedClauses> {
        self.clauses.lock().expect("no worker panicked")
    }

    pub(super) fn tree(&self) -> MutexGuard<'_, Tree> {
        self.tree.lock().expect("no worker panicked")
    }

    pub(super) fn best_cost(&self) -> i64 {
        self.best_cost.load(Relaxed)
    }

    pub(super) fn cost_bound(&self) -> i64 {
        self.bound.load(Relaxed)
    }

    pub(super) fn accept(&self, solution: Solution) {
        let mut best = self.lock();
        if solution.cost < self.best_cost() {
            self.best_cost.store(solution.cost, Relaxed);
            let solution = Arc::new(solution);
            best.solution = Some(solution.clone());
            self.announce(&mut best, Some(&solution));
        }
    }

    /// Takes a bound that holds for all solutions better than the best one.
    pub(super) fn raise_bound(&self, bound: i64) {
        if bound > self.cost_bound() {
            let mut best = self.lock();
            let bound = bound.min(self.best_cost());
            if self.bound.fetch_max(bound, Relaxed) < bound {
                self.announce(&mut best, None);
            }
        }
    }

    fn announce(&self, best: &mut Best, solution: Option<&Solution>) {
        if self.cost_bound() >= self.best_cost() {
            self.budget.interrupt.finished.cancel();
        }
        if solution.is_some() || self.bound().is_some() {
            (best.report)(Progress { solution, objective: self.objective(), bound: self.bound() });
        }
    }

    /// Ends the search on every thread.
    pub(super) fn stop(&self, limit: Limit) {
        self.lock().stopped.get_or_insert(limit);
        self.budget.interrupt.finished.cancel();
    }

    pub(super) fn outcome(&self, mut stats: Stats) -> Outcome {
        stats.nodes += self.moves.load(Relaxed);
        stats.time = self.budget.started.elapsed();
        let solution = self.best().map(Arc::unwrap_or_clone);
        let objective = self.objective();
        let proved = self.cost_bound() >= self.best_cost();
        let status = match (&solution, proved) {
            (Some(_), true) if objective.is_some() => Status::Optimal,
            (Some(_), _) => Status::Feasible,
            (None, true) => Status::Infeasible,
            (None, false) => Status::Unknown,
        };
        let stopped = if proved { None } else { self.lock().stopped };
        Outcome { status, solution, objective, bound: self.bound(), stopped, stats }
    }
}
