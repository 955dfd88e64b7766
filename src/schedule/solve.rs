//! Minimises the makespan, with the engine and a local search side by side.

use anyhow::Result;
use csp::{Exchange, Stats, Status, Worker};

use super::bounds::{Margins, lower_bound};
use super::check;
use super::local::{self, LocalSearch};
use super::model::ScheduleModel;
use super::problem::{Problem, Schedule};
use crate::limits::Limits;
use crate::report::Summary;

pub struct Solved {
    pub schedule: Option<Schedule>,
    pub summary: Summary,
}

/// Why there is no schedule at all, if so. Without deadlines, only a demand can be too much.
pub fn impossibility(problem: &Problem) -> Option<String> {
    problem.tasks.iter().find_map(|task| {
        let excesses = task.modes.iter().map(|mode| {
            let mut demands = mode.demands.iter().filter(|_| mode.duration > 0);
            demands.find(|&&(resource, amount)| amount > problem.resources[resource].capacity)
        });
        let &(resource, amount) = *excesses.collect::<Option<Vec<_>>>()?.first()?;
        let (name, capacity) =
            (&problem.resources[resource].name, problem.resources[resource].capacity);
        Some(format!("task {} needs {amount} of {name}, whose capacity is {capacity}", task.name))
    })
}

/// Calls `report` with the makespan and the bound whenever either improves.
pub fn solve(
    problem: &Problem,
    limits: &Limits,
    mut report: impl FnMut(i64, i64) + Send,
) -> Result<Solved> {
    if impossibility(problem).is_some() {
        return Ok(Solved {
            schedule: None,
            summary: Summary::of_search(false, None, Stats::default()),
        });
    }
    let margins = Margins::of(problem);
    let mut schedule = local::greedy(problem, &margins);
    let (first, mut bound) = (problem.makespan(&schedule), lower_bound(problem, &margins));
    let (mut stopped, mut stats) = (None, Stats::default());
    report(first, bound);
    if bound < first {
        let model = ScheduleModel::new(problem, &margins, bound..=first);
        let seed = limits.seed.unwrap_or(0);
        let improver = |thread: usize| Improver {
            search: local::search(problem, &schedule, seed.wrapping_mul(1 << 10) + thread as u64),
            model: &model,
        };
        let solver = limits.solver(&model.model).hints(model.assignment(&schedule));
        let solver = solver.worker(local_share(problem, limits.threads), improver);
        let mut shown = (first, bound);
        let outcome = solver.solve_with(|progress| {
            let now = (progress.objective.unwrap_or(first), progress.bound.unwrap_or(bound));
            if std::mem::replace(&mut shown, now) != now {
                report(now.0, now.1);
            }
        })?;
        drop(solver);
        assert_ne!(outcome.status, Status::Infeasible, "the model has lost the first schedule");
        schedule = outcome.solution.map_or(schedule, |solution| model.schedule(&solution));
        (bound, stopped, stats) = (outcome.bound.unwrap_or(bound), outcome.stopped, outcome.stats);
    }
    let faults = check::faults(problem, &schedule);
    assert!(faults.is_empty(), "the checker rejects a schedule: please report this: {faults:?}");
    let makespan = problem.makespan(&schedule);
    let status = if makespan == bound { Status::Optimal } else { Status::Feasible };
    let (stopped, time) = (stopped.filter(|_| makespan > bound), limits.started.elapsed());
    let summary = Summary {
        status,
        objective: Some(makespan),
        bound: Some(bound),
        stopped,
        stats: Stats { time, ..stats },
    };
    Ok(Solved { schedule: Some(schedule), summary })
}

/// Local search proves nothing, so it gets less of the time where a proof is within reach.
fn local_share(problem: &Problem, threads: usize) -> f64 {
    const PROVABLE_TASKS: f64 = 300.0;
    let engine_share = if threads == 1 { 0.8 } else { 0.5 };
    1.0 - engine_share * (PROVABLE_TASKS / problem.tasks.len() as f64).min(1.0).powi(2)
}

struct Improver<'a> {
    search: Option<Box<dyn LocalSearch + 'a>>,
    model: &'a ScheduleModel<'a>,
}

impl Worker for Improver<'_> {
    fn step(&mut self, exchange: &Exchange) {
        let Some(search) = &mut self.search else { return };
        let best = || exchange.objective().unwrap_or(i64::MAX);
        if best() < search.best_makespan()
            && let Some(solution) = exchange.best()
        {
            search.adopt(&self.model.schedule(&solution));
        }
        search.turn(&mut |moves| exchange.spend(moves));
        if search.best_makespan() < best() {
            let accepted = exchange.offer(self.model.assignment(search.best()));
            debug_assert!(accepted, "the local search and the model disagree");
        }
    }
}
