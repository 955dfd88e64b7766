//! Minimises one goal after another, with the engine and a local search side by side.

use std::time::Instant;

use anyhow::Result;
use csp::{Limit, Stats, Status};

use super::bounds::{HeadsAndTails, excessive_demand, lower_bound};
use super::check::Checker;
use super::goal::{Goal, Goals, Stage};
use super::improver::Improver;
use super::local;
use super::model::ScheduleModel;
use super::problem::{Problem, Schedule};
use crate::apps::limits::Limits;
use crate::io::report::Summary;

/// Of the time or work that is left, what a goal may use if another of its rank follows, and what
/// the last may use if there are ties to break.
const SHARE_BEFORE_GOAL: f64 = 2.0 / 3.0;
const SHARE_BEFORE_TIES: f64 = 0.9;

/// The tasks up to which the engine is likely to prove an optimum, and so gets its full share.
const PROVABLE: f64 = 50.0;
const PROVABLE_IF_CLASSIC: f64 = 300.0;
const PROVABLE_WITH_HANDOVERS: f64 = 5.0;
const ENGINE_SHARE_OF_ONE_THREAD: f64 = 0.8;
const ENGINE_SHARE_OF_THREADS: f64 = 0.5;
/// That of the local search, while there is no valid schedule.
const SHARE_FOR_FIRST_SCHEDULE: f64 = 0.5;

/// A goal's value, and the least that it could be without harm to the goals before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Score {
    /// What is measured.
    pub goal: Goal,
    /// A count, or a length of time in the plan's units.
    pub value: i64,
    /// It is proved that the value cannot be less.
    pub bound: i64,
    /// Whether the goal only chooses among schedules that are equal in the others.
    pub is_tie_break: bool,
}

impl Score {
    /// How far the value may be above the optimum: a percentage of it, rounded up to a tenth.
    pub fn gap(self) -> f64 {
        ((self.value - self.bound) as f64 * 1000.0 / self.value.max(1) as f64).ceil() / 10.0
    }
}

pub struct Solved {
    pub schedule: Option<Schedule>,
    /// Most important first. Empty without a schedule.
    pub scores: Vec<Score>,
    /// Its objective is the plan's own goal.
    pub summary: Summary,
}

/// Calls `report` whenever a value or a bound improves.
pub fn solve(
    problem: &Problem,
    goals: &Goals,
    limits: &Limits,
    mut report: impl FnMut(Score) + Send,
) -> Result<Solved> {
    let unsolved = |stopped, stats| {
        let stats = Stats { time: limits.started.elapsed(), ..stats };
        Solved {
            schedule: None,
            scores: vec![],
            summary: Summary::of_search(false, stopped, stats),
        }
    };
    let heads_and_tails = HeadsAndTails::of(problem);
    if excessive_demand(problem).is_some() || heads_and_tails.rule_out(problem) {
        return Ok(unsolved(None, Stats::default()));
    }
    let schedule = local::first_schedule(problem, &heads_and_tails, &goals.ranked);
    let mut run =
        Run { problem, heads_and_tails, schedule, stats: Stats::default(), stopped: None };
    let is_valid = Checker::judge(problem, &run.schedule).faults.is_empty();
    if !is_valid && run.search(&Stage::default(), 0, limits, &mut report)?.is_none() {
        return Ok(unsolved(run.stopped, run.stats));
    }
    let mut scores = run.minimise(goals, limits, &mut report)?;
    let Run { mut schedule, stats, stopped, .. } = run;
    // Those searches leave no needless waiting.
    let is_classic = is_valid && problem.is_classic() && goals.all() == [Goal::Makespan];
    if !is_classic {
        schedule = local::tidied(problem, &goals.all(), schedule);
    }
    let checker = Checker::judge(problem, &schedule);
    let faults = &checker.faults;
    assert!(faults.is_empty(), "the checker rejects a schedule: please report this: {faults:?}");
    settle(&mut scores, &checker);
    let is_proved = scores.iter().all(|score| score.is_tie_break || score.value == score.bound);
    let own = scores.iter().find(|score| score.goal == goals.own);
    let summary = Summary {
        status: if is_proved { Status::Optimal } else { Status::Feasible },
        objective: own.map(|score| score.value),
        bound: own.map(|score| score.bound),
        stopped: if is_proved { None } else { stopped },
        stats: Stats { time: limits.started.elapsed(), ..stats },
    };
    Ok(Solved { schedule: Some(schedule), scores, summary })
}

/// A later search may have improved an earlier goal. Bounds still hold, as caps only got tighter.
fn settle(scores: &mut [Score], checker: &Checker) {
    for score in scores {
        let value = checker.value(score.goal);
        let is_as_found = (score.bound..=score.value).contains(&value);
        assert!(is_as_found, "the checker finds {value}: please report this: {score:?}");
        score.value = value;
    }
}

struct Run<'a> {
    problem: &'a Problem,
    heads_and_tails: HeadsAndTails,
    schedule: Schedule,
    stats: Stats,
    stopped: Option<Limit>,
}

impl Run<'_> {
    fn minimise(
        &mut self,
        goals: &Goals,
        limits: &Limits,
        report: &mut (impl FnMut(Score) + Send),
    ) -> Result<Vec<Score>> {
        let all = goals.all();
        let mut scores = vec![];
        for (place, &goal) in all.iter().enumerate() {
            let is_tie_break = place >= goals.ranked.len();
            let value = goal.measure(self.problem, &self.schedule);
            let bound = lower_bound(self.problem, &self.heads_and_tails, goal);
            let mut score = Score { goal, value, bound, is_tie_break };
            report(score);
            if bound < value {
                let share = match place + 1 {
                    next if next == all.len() => 1.0,
                    next if next == goals.ranked.len() => SHARE_BEFORE_TIES,
                    _ => SHARE_BEFORE_GOAL,
                };
                let stage =
                    Stage { goal: Some(goal), caps: self.caps(&scores, score), is_tie_break };
                let stopped = self.stopped;
                let proved = self.search(&stage, bound, &self.share_of(limits, share), report)?;
                score.bound = proved.expect("there was a schedule");
                score.value = goal.measure(self.problem, &self.schedule);
                if is_tie_break {
                    self.stopped = stopped;
                }
            }
            scores.push(score);
        }
        Ok(scores)
    }

    /// What the next goal must not harm. If all is due after the end, ending sooner cannot make
    /// anything late, and the searches for the makespan alone will serve.
    fn caps(&self, earlier: &[Score], next: Score) -> Vec<(Goal, i64)> {
        let mut dues = self.problem.tasks.iter().filter_map(|task| task.due);
        let is_in_time = next.goal == Goal::Makespan && dues.all(|due| due >= next.value);
        let is_safe = |goal: Goal| is_in_time && goal.is_about_due_dates();
        let goals = earlier.iter().map(|score| score.goal).filter(|&goal| !is_safe(goal));
        goals.map(|goal| (goal, goal.measure(self.problem, &self.schedule))).collect()
    }

    /// A share of the time and work that are left.
    fn share_of(&self, limits: &Limits, share: f64) -> Limits {
        let now = Instant::now();
        let time = limits.deadline.map(|end| end.saturating_duration_since(now));
        let work = limits.work.map(|work| work.saturating_sub(self.stats.nodes));
        Limits {
            deadline: time.map(|time| now + time.mul_f64(share)),
            work: work.map(|work| (work as f64 * share).ceil() as u64),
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
        let problem = self.problem;
        let start = &self.schedule;
        if let Some(limit) = limits.reached(0) {
            self.stopped = Some(limit);
            return Ok(stage.goal.map(|_| bound));
        }
        let first = stage.cost(problem, start);
        let seed = limits.seed.unwrap_or(0);
        let model = ScheduleModel::new(problem, &self.heads_and_tails, stage, bound..=first);
        let improver = |thread: usize| {
            let seed = seed.wrapping_mul(1 << 10) + thread as u64;
            let search = local::search(problem, stage, start, seed, limits.deadline);
            Improver::new(search, &model, stage)
        };
        let share = local_share(problem, stage, limits.threads);
        let solver = limits.solver(&model.model).hints(model.assignment(start));
        let mut shown = (first, bound);
        let outcome = solver.worker(share, improver).solve_with(|progress| {
            let value = progress.objective.map_or(first, |own| model.least_cost(own));
            let bound = progress.bound.map_or(bound, |own| model.least_cost(own));
            if let Some(goal) = stage.goal
                && std::mem::replace(&mut shown, (value, bound)) != (value, bound)
            {
                report(Score { goal, value, bound, is_tie_break: stage.is_tie_break });
            }
        })?;
        self.stats += outcome.stats;
        self.stopped = outcome.stopped.or(self.stopped);
        let is_found =
            outcome.solution.is_some() || stage.goal.is_some() && outcome.stopped.is_some();
        let found = outcome.solution.map(|solution| model.schedule(&solution));
        // Within one unit of a coarse objective, the start may still be the best.
        if let Some(schedule) = found.filter(|schedule| model.cost(schedule) <= first) {
            self.schedule = schedule;
        }
        Ok(is_found.then(|| outcome.bound.map_or(bound, |own| model.least_cost(own).max(bound))))
    }
}

/// Local search proves nothing, so it gets less of the time where a proof is within reach.
fn local_share(problem: &Problem, stage: &Stage, threads: usize) -> f64 {
    let Some(goal) = stage.goal else { return SHARE_FOR_FIRST_SCHEDULE };
    let provable_tasks = match goal {
        Goal::Handovers => PROVABLE_WITH_HANDOVERS,
        Goal::Makespan
        | Goal::Tardiness
        | Goal::FirmTardiness
        | Goal::Late
        | Goal::Flow
        | Goal::Setup
        | Goal::Dropped
        | Goal::Moves
        | Goal::Shift => {
            if problem.is_classic() {
                PROVABLE_IF_CLASSIC
            } else {
                PROVABLE
            }
        }
    };
    let engine_share =
        if threads == 1 { ENGINE_SHARE_OF_ONE_THREAD } else { ENGINE_SHARE_OF_THREADS };
    1.0 - engine_share * (provable_tasks / problem.tasks.len() as f64).min(1.0).powi(2)
}
