//! Minimises one goal after another, with the engine and a local search side by side.

use std::time::Instant;

use anyhow::{Result, ensure};
use csp::{Exchange, Limit, MAX_VALUE, Stats, Status, Worker};

use super::bounds::{Margins, lower_bound};
use super::check::Checker;
use super::goal::{Goal, Stage};
use super::local::{self, LocalSearch, Member};
use super::model::ScheduleModel;
use super::obstacle::excessive_demand;
use super::problem::{Problem, Schedule};
use crate::limits::Limits;
use crate::report::Summary;

/// A goal's value, and the least that it could be without harm to the goals before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Score {
    pub goal: Goal,
    pub value: i64,
    pub bound: i64,
}

pub struct Solved {
    pub schedule: Option<Schedule>,
    /// Most important first. Empty without a schedule.
    pub scores: Vec<Score>,
    /// Its objective is the first of the goals that were listed.
    pub summary: Summary,
}

/// Calls `report` whenever a value or a bound improves. With no goal, any schedule will do.
pub fn solve(
    problem: &Problem,
    listed: &[Goal],
    limits: &Limits,
    mut report: impl FnMut(Score) + Send,
) -> Result<Solved> {
    if excessive_demand(problem).is_some() {
        let summary = Summary::of_search(false, None, Stats::default());
        return Ok(Solved { schedule: None, scores: vec![], summary });
    }
    let goals = if listed.is_empty() { vec![] } else { Goal::in_order(listed, problem) };
    let margins = Margins::of(problem);
    let schedule = local::first_schedule(problem, &margins, &goals);
    let mut run = Run { problem, margins, schedule, stats: Stats::default(), stopped: None };
    let is_valid = Checker::judge(problem, &run.schedule).faults.is_empty();
    if !is_valid && run.search(&Stage::default(), 0, limits, &mut report)?.is_none() {
        let stats = Stats { time: limits.started.elapsed(), ..run.stats };
        let summary = Summary::of_search(false, run.stopped, stats);
        return Ok(Solved { schedule: None, scores: vec![], summary });
    }
    let (mut stage, mut bounds) = (Stage::default(), vec![]);
    for (place, &goal) in goals.iter().enumerate() {
        stage.goal = Some(goal);
        let value = goal.measure(problem, &run.schedule);
        ensure!(value <= MAX_VALUE, "the {} passes {MAX_VALUE}: use smaller numbers", goal.name());
        let mut bound = lower_bound(problem, &run.margins, goal);
        report(Score { goal, value, bound });
        if bound < value {
            let share = run.share_of(limits, place + 1 == goals.len());
            bound = run.search(&stage, bound, &share, &mut report)?.expect("there was a schedule");
        }
        stage.caps.push((goal, goal.measure(problem, &run.schedule)));
        bounds.push(bound);
    }
    let Run { schedule, stats, stopped, .. } = run;
    let is_searched_for = is_valid && problem.is_classic() && goals == [Goal::Makespan];
    let schedule =
        if is_searched_for { schedule } else { local::tidied(problem, &goals, schedule) };
    let checker = Checker::judge(problem, &schedule);
    let faults = &checker.faults;
    assert!(faults.is_empty(), "the checker rejects a schedule: please report this: {faults:?}");
    let score = |(&goal, bound): (&Goal, i64)| Score { goal, value: checker.value(goal), bound };
    let scores = Vec::from_iter(goals.iter().zip(bounds).map(score));
    let is_proved = scores.iter().all(|score| score.value == score.bound);
    let main = scores.iter().find(|score| score.goal == listed[0]);
    let summary = Summary {
        status: if is_proved { Status::Optimal } else { Status::Feasible },
        objective: main.map(|score| score.value),
        bound: main.map(|score| score.bound),
        stopped: stopped.filter(|_| !is_proved),
        stats: Stats { time: limits.started.elapsed(), ..stats },
    };
    Ok(Solved { schedule: Some(schedule), scores, summary })
}

struct Run<'a> {
    problem: &'a Problem,
    margins: Margins,
    schedule: Schedule,
    stats: Stats,
    stopped: Option<Limit>,
}

impl Run<'_> {
    /// A goal gets two thirds of what is left, unless it is the last.
    fn share_of(&self, limits: &Limits, is_last: bool) -> Limits {
        let (now, thirds) = (Instant::now(), if is_last { 3 } else { 2 });
        let work = limits.work.map(|work| work.saturating_sub(self.stats.nodes));
        Limits {
            deadline: limits
                .deadline
                .map(|end| now + end.saturating_duration_since(now) / 3 * thirds),
            work: work.map(|work| work - work / 3 * u64::from(3 - thirds)),
            ..limits.clone()
        }
    }

    /// Improves the schedule. Returns the proven bound, or `None` without a valid schedule.
    fn search(
        &mut self,
        stage: &Stage,
        bound: i64,
        limits: &Limits,
        report: &mut (impl FnMut(Score) + Send),
    ) -> Result<Option<i64>> {
        let (problem, start) = (self.problem, &self.schedule);
        if let Some(limit) = limits.reached(0) {
            self.stopped = Some(limit);
            return Ok(stage.goal.map(|_| bound));
        }
        let (first, seed) = (stage.cost(problem, start), limits.seed.unwrap_or(0));
        let model = ScheduleModel::new(problem, &self.margins, stage, bound..=first);
        let improver = |thread: usize| {
            let seed = seed.wrapping_mul(1 << 10) + thread as u64;
            let search = local::search(problem, stage, start, seed, limits.deadline);
            Improver { search, model: &model }
        };
        let share = if stage.goal.is_some() { local_share(problem, limits.threads) } else { 0.5 };
        let solver = limits.solver(&model.model).hints(model.assignment(start));
        let mut shown = (first, bound);
        let outcome = solver.worker(share, improver).solve_with(|progress| {
            let (value, bound) =
                (progress.objective.unwrap_or(first), progress.bound.unwrap_or(bound));
            if let Some(goal) = stage.goal
                && std::mem::replace(&mut shown, (value, bound)) != (value, bound)
            {
                report(Score { goal, value, bound });
            }
        })?;
        self.stats += outcome.stats;
        self.stopped = outcome.stopped.or(self.stopped);
        let is_found =
            outcome.solution.is_some() || stage.goal.is_some() && outcome.stopped.is_some();
        if let Some(solution) = &outcome.solution {
            self.schedule = model.schedule(solution);
        }
        Ok(is_found.then_some(outcome.bound.unwrap_or(bound)))
    }
}

/// Local search proves nothing, so it gets less of the time where a proof is within reach.
fn local_share(problem: &Problem, threads: usize) -> f64 {
    let provable_tasks = if problem.is_classic() { 300.0 } else { 50.0 };
    let engine_share = if threads == 1 { 0.8 } else { 0.5 };
    1.0 - engine_share * (provable_tasks / problem.tasks.len() as f64).min(1.0).powi(2)
}

struct Improver<'a> {
    search: Box<dyn LocalSearch + 'a>,
    model: &'a ScheduleModel<'a>,
}

impl Worker for Improver<'_> {
    fn step(&mut self, exchange: &Exchange) {
        let best = || exchange.objective().unwrap_or(i64::MAX);
        let cost = best();
        if cost < self.search.best().cost
            && let Some(solution) = exchange.best()
        {
            *self.search.best() = Member { schedule: self.model.schedule(&solution), cost };
        }
        self.search.turn(&mut |moves| exchange.spend(moves));
        if self.search.best().cost < best() {
            let accepted = exchange.offer(self.model.assignment(&self.search.best().schedule));
            debug_assert!(accepted, "the local search and the model disagree");
        }
    }
}
