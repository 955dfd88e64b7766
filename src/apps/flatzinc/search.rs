//! Runs the search that a problem and a request ask for, and says only what was proved.

use std::collections::HashSet;

use anyhow::anyhow;
use csp::{Limit, Method, Order, Solver, Stats, Status};

use super::bounds::out_of_range;
use super::problem::Problem;
use crate::apps::limits::Limits;
use crate::io::report::Summary;
use crate::io::{Error, require};

/// Depth-first search lists solutions far faster than learning, unless they are hard to find. It
/// gives way if `TRIAL_NODES` bring fewer than `TRIAL_SOLUTIONS`.
const TRIAL_NODES: u64 = 100_000;
const TRIAL_SOLUTIONS: u64 = 100;

/// What to find. The default is one solution, or the best, by the search annotations.
#[derive(Clone, Copy, Debug)]
pub struct Request {
    /// Without an objective, how many solutions are wanted. Those that print alike count once.
    pub solutions: u64,
    /// Whether the search annotations are only advice.
    pub is_free: bool,
}

impl Default for Request {
    fn default() -> Self {
        Request { solutions: 1, is_free: false }
    }
}

/// A solution, as a search hands it on.
#[derive(Clone, Copy, Debug)]
pub struct Solution<'a> {
    /// A line such as `x = 3;` for each output.
    pub text: &'a str,
    /// Its value, if the problem has an objective.
    pub objective: Option<i64>,
}

/// How a search ended.
#[derive(Clone, Copy, Debug)]
pub struct Outcome {
    /// The status, objective, bound and statistics.
    pub summary: Summary,
    /// How many solutions were handed on.
    pub solutions: u64,
    /// Whether there is no further solution, or no better one.
    pub is_complete: bool,
    /// Whether the search ended without that proof, only because it had to assume a range for
    /// variables without bounds.
    pub is_assumed: bool,
}

impl Problem {
    /// Calls `visit` with each solution, or with an objective each better one. To stop early, use
    /// the limits' `cancel`.
    pub fn solve(
        &self,
        request: &Request,
        limits: &Limits,
        mut visit: impl FnMut(Solution) + Send,
    ) -> Result<Outcome, Error> {
        require!(request.solutions > 0, "at least one solution must be asked for");
        let is_list = self.program.goal.objective().is_none() && request.solutions > 1;
        let outcome = if is_list {
            self.list(request, limits, &mut visit)
        } else {
            self.best(request, limits, &mut visit)
        };
        let mut outcome = outcome.map_err(|error| self.explain(error))?;
        if let Some(assumptions) = &self.assumptions
            && !assumptions.lose_nothing(&self.program, outcome.summary.objective)
        {
            if outcome.summary.status == Status::Infeasible
                && let Some(cause) = out_of_range(&self.program)
            {
                return Err(anyhow!("{}: {cause}", self.source.name).into());
            }
            outcome.withdraw_proof();
        }
        Ok(outcome)
    }

    fn solver(&self, request: &Request, limits: &Limits) -> Solver<'_> {
        let advice = &self.translation.advice;
        let is_fixed = advice.has_search && !request.is_free;
        let order = if is_fixed { Order::Declared } else { Order::Auto };
        limits.solver(&self.translation.model).order(order).hints(advice.hints.iter().copied())
    }

    fn best(
        &self,
        request: &Request,
        limits: &Limits,
        visit: &mut (dyn FnMut(Solution) + Send),
    ) -> Result<Outcome, csp::Error> {
        let template = &self.template;
        let mut text = String::new();
        let mut solutions = 0;
        let csp::Outcome { status, objective, bound, stopped, stats, .. } =
            self.solver(request, limits).solve_with(|progress| {
                if let Some(solution) = progress.solution {
                    text.clear();
                    template.write(solution, &mut text);
                    visit(Solution { text: &text, objective: progress.objective });
                    solutions += 1;
                }
            })?;
        let summary = Summary { status, objective, bound, stopped, stats };
        let is_complete = matches!(status, Status::Optimal | Status::Infeasible);
        Ok(Outcome { summary, solutions, is_complete, is_assumed: false })
    }

    fn list(
        &self,
        request: &Request,
        limits: &Limits,
        visit: &mut dyn FnMut(Solution),
    ) -> Result<Outcome, csp::Error> {
        let wanted = request.solutions;
        let work = Some(limits.work.unwrap_or(u64::MAX).min(TRIAL_NODES));
        let mut solutions = self.solver(request, &Limits { work, ..limits.clone() }).solutions()?;
        let mut from_trial = HashSet::new();
        for solution in solutions.by_ref().take(TRIAL_SOLUTIONS.min(wanted) as usize) {
            let mut text = String::new();
            self.template.write(&solution, &mut text);
            visit(Solution { text: &text, objective: None });
            from_trial.insert(text);
        }
        let mut found = from_trial.len() as u64;
        let mut stats = Stats::default();
        let is_easy = found == TRIAL_SOLUTIONS;
        if found < wanted && (is_easy || solutions.stopped() == Some(Limit::Nodes)) {
            stats = solutions.stats();
            let method = if is_easy { Method::Propagate } else { Method::Learn };
            solutions = self.solver(request, limits).method(method).solutions()?;
            let mut text = String::new();
            while found < wanted
                && let Some(solution) = solutions.next()
            {
                text.clear();
                self.template.write(&solution, &mut text);
                if from_trial.is_empty() || !from_trial.remove(&text) {
                    visit(Solution { text: &text, objective: None });
                    found += 1;
                }
            }
        }
        stats += solutions.stats();
        let summary = Summary::of_search(found > 0, solutions.stopped(), stats);
        let is_complete = found < wanted && summary.stopped.is_none();
        Ok(Outcome { summary, solutions: found, is_complete, is_assumed: false })
    }
}

impl Outcome {
    /// What was proved holds only within the ranges that were assumed.
    fn withdraw_proof(&mut self) {
        self.is_assumed = self.is_complete;
        self.is_complete = false;
        self.summary.bound = None;
        self.summary.status = match self.summary.status {
            Status::Optimal | Status::Feasible => Status::Feasible,
            Status::Infeasible | Status::Unknown => Status::Unknown,
        };
    }
}
