//! Runs the search that a program and the flags ask for, and says only what was proved.

use std::collections::HashSet;

use anyhow::{Context, Result};
use csp::{Limit, Method, Order, Solver, Stats, Status};

use super::bounds::Bounds;
use super::output::Template;
use super::program::{Goal, Program};
use super::translate::translate;
use crate::apps::limits::Limits;
use crate::io::input::Source;
use crate::io::report::Summary;

/// Depth-first search lists solutions far faster than learning, unless they are hard to find. It
/// gives way if this many nodes bring fewer solutions than this.
const TRIAL_NODES: u64 = 100_000;
const TRIAL_SOLUTIONS: u64 = 100;

pub struct Request {
    /// Without an objective, how many solutions are wanted.
    pub solutions: u64,
    /// Whether the search annotations are only advice.
    pub is_free: bool,
}

pub enum Event<'a> {
    /// The model is built.
    Loaded,
    /// In the output format, with its objective.
    Solution(&'a str, Option<i64>),
}

pub struct Ending {
    pub summary: Summary,
    /// Whether there is no further solution, or no better one.
    pub is_complete: bool,
    /// Whether that holds only within the ranges that were assumed.
    pub is_assumed: bool,
}

pub fn search(
    source: &Source,
    mut program: Program,
    request: &Request,
    limits: &Limits,
    report: &mut (dyn FnMut(Event) + Send),
) -> Result<Ending> {
    let bounds = Bounds::of(&mut program);
    let translation = translate(source, &program, &bounds)?;
    let template = Template::new(&program, &translation.printed);
    report(Event::Loaded);
    let is_fixed = translation.has_search && !request.is_free;
    let solver = |limits: &Limits| {
        limits.solver(&translation.model).order(if is_fixed {
            Order::Declared
        } else {
            Order::Auto
        })
    };
    let (mut summary, is_exhausted) =
        if program.goal.objective().is_none() && request.solutions > 1 {
            list(solver, &template, request.solutions, limits, report)
        } else {
            best(&solver(limits), &template, report)
        }
        .with_context(|| source.name.clone())?;
    let better = summary.objective.map(|best| match program.goal {
        Goal::Maximise(_) => (best + 1, i64::MAX),
        _ => (i64::MIN, best - 1),
    });
    let is_proved = bounds.are_proved(&program, better);
    if !is_proved {
        summary.bound = None;
        summary.status = match summary.status {
            Status::Optimal | Status::Feasible => Status::Feasible,
            Status::Infeasible | Status::Unknown => Status::Unknown,
        };
    }
    // Taking a large model apart would only delay the answer.
    std::mem::forget((translation, program));
    Ok(Ending {
        summary,
        is_complete: is_exhausted && is_proved,
        is_assumed: is_exhausted && !is_proved,
    })
}

fn best(
    solver: &Solver,
    template: &Template,
    report: &mut (dyn FnMut(Event) + Send),
) -> Result<(Summary, bool), csp::Error> {
    let mut text = String::new();
    let csp::Outcome { status, objective, bound, stopped, stats, .. } =
        solver.solve_with(|progress| {
            if let Some(solution) = progress.solution {
                text.clear();
                template.write(solution, &mut text);
                report(Event::Solution(&text, progress.objective));
            }
        })?;
    Ok((
        Summary { status, objective, bound, stopped, stats },
        matches!(status, Status::Optimal | Status::Infeasible),
    ))
}

fn list<'a>(
    solver: impl Fn(&Limits) -> Solver<'a>,
    template: &Template,
    wanted: u64,
    limits: &Limits,
    report: &mut dyn FnMut(Event),
) -> Result<(Summary, bool), csp::Error> {
    let work = Some(limits.work.unwrap_or(u64::MAX).min(TRIAL_NODES));
    let mut solutions = solver(&Limits { work, ..limits.clone() }).solutions()?;
    let mut early = HashSet::new();
    for solution in solutions.by_ref().take(TRIAL_SOLUTIONS.min(wanted) as usize) {
        let mut text = String::new();
        template.write(&solution, &mut text);
        report(Event::Solution(&text, None));
        early.insert(text);
    }
    let (mut found, mut stats) = (early.len() as u64, Stats::default());
    let is_easy = found == TRIAL_SOLUTIONS;
    if found < wanted && (is_easy || solutions.stopped() == Some(Limit::Nodes)) {
        stats = solutions.stats();
        let method = if is_easy { Method::Propagate } else { Method::Learn };
        solutions = solver(limits).method(method).solutions()?;
        let mut text = String::new();
        while found < wanted
            && let Some(solution) = solutions.next()
        {
            text.clear();
            template.write(&solution, &mut text);
            if early.is_empty() || !early.remove(&text) {
                report(Event::Solution(&text, None));
                found += 1;
            }
        }
    }
    stats += solutions.stats();
    let summary = Summary::of_search(found > 0, solutions.stopped(), stats);
    Ok((summary, found < wanted && summary.stopped.is_none()))
}
