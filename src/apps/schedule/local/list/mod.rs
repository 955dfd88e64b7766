//! Any problem and any goal: simulated annealing over a list of the tasks. It cools in cycles that
//! grow, so that it suits any time limit.

mod board;
mod decode;
mod dispatch;
mod draft;
mod energy;
mod moves;

use std::time::Instant;

use self::decode::Decoder;
use self::dispatch::{Dispatcher, Rule};
use self::draft::{BROKEN, Draft, MAKESPAN, Totals};
use self::energy::{Energy, Gauge};
use self::moves::Mover;
use super::pace::Pace;
use super::{LocalSearch, Member};
use crate::schedule::bounds::Margins;
use crate::schedule::goal::{Goal, Stage};
use crate::schedule::problem::{Placement, Problem, Schedule};

/// Rules are varied until this many in a row are no better.
const RULE_PATIENCE: u32 = 40;
const MAX_HALVINGS: u32 = 6;
const FIRST_MOVES_PER_TASK: u64 = 100;
const CYCLE_GROWTH: u64 = 4;
/// A change that has done harm this many places after itself is not decoded to the end.
const LOOKAHEAD: usize = 128;
/// Changes come from a window that sweeps the list, so that little of it is booked again.
const WINDOW: usize = 48;

fn minds_due_dates(mut goals: impl Iterator<Item = Goal>) -> bool {
    goals.any(Goal::is_about_due_dates)
}

pub fn first_schedule(problem: &Problem, margins: &Margins, goals: &[Goal]) -> Schedule {
    let mut decoder = Decoder::new(problem, goals);
    let dispatcher = Dispatcher::new(problem, margins, minds_due_dates(goals.iter().copied()));
    let ranked = |draft: &Draft| {
        let places = [BROKEN].into_iter().chain(goals.iter().map(|&goal| goal as usize));
        Vec::from_iter(places.map(|place| draft.total()[place]))
    };
    let mut rule = Rule::USUAL;
    let mut fresh = dispatcher.dispatch(&mut decoder, rule);
    // Where not all fits, it may pay to try less.
    for _ in 0..MAX_HALVINGS {
        if fresh.total()[Goal::Dropped as usize] == 0 {
            break;
        }
        rule.admitted /= 2.0;
        let fewer = dispatcher.dispatch(&mut decoder, rule);
        if ranked(&fewer) >= ranked(&fresh) {
            break;
        }
        fresh = fewer;
    }
    let fresh = fresh.schedule();
    if !problem.is_replan() {
        return fresh;
    }
    // New tasks go last, where they move nothing, or else where a fresh plan would have them.
    let last = problem.tasks.iter().filter_map(|task| task.earlier).map(|e| e.start).max();
    let drafts = [last.unwrap_or(0), 0].map(|delay| {
        let merged = problem.tasks.iter().zip(&fresh).map(|(task, &fresh)| {
            let start = task.pin.unwrap_or(fresh.start + delay);
            task.earlier.unwrap_or(Placement { start, ..fresh })
        });
        let mut draft = Draft::of(problem, &Vec::from_iter(merged));
        decoder.decode_all(&mut draft);
        draft
    });
    drafts.iter().min_by_key(|draft| ranked(draft)).map_or(fresh, Draft::schedule)
}

/// The same order of tasks without needless waiting, unless that harms a goal.
pub fn tidied(problem: &Problem, goals: &[Goal], schedule: Schedule) -> Schedule {
    let mut draft = Draft::of(problem, &schedule);
    Decoder::new(problem, goals).decode_all(&mut draft);
    let is_kept = |&goal: &Goal| draft.total()[goal as usize] <= goal.measure(problem, &schedule);
    if draft.total()[BROKEN] == 0 && goals.iter().all(is_kept) {
        draft.schedule()
    } else {
        schedule
    }
}

struct Cycle {
    length: u64,
    moves: u64,
    started: Instant,
    temperature: f64,
    /// The share of worsening moves to accept. The temperature follows it, whatever the units.
    acceptance: f64,
}

pub struct Annealer<'a> {
    problem: &'a Problem,
    stage: &'a Stage,
    deadline: Option<Instant>,
    decoder: Decoder<'a>,
    mover: Mover<'a>,
    dispatcher: Dispatcher,
    /// The best rule so far, with its result.
    rule: Option<(Rule, Energy)>,
    rules_to_try: u32,
    current: Draft,
    /// Equal to `current` between moves.
    trial: Draft,
    cycle: Cycle,
    gauge: Gauge<'a>,
    best: Member,
}

impl<'a> Annealer<'a> {
    pub fn new(
        problem: &'a Problem,
        stage: &'a Stage,
        start: &[Placement],
        seed: u64,
        deadline: Option<Instant>,
    ) -> Self {
        let (tasks, draft) = (problem.tasks.len(), Draft::of(problem, start));
        let cost = if stage.goal.is_some() { stage.cost(problem, start) } else { i64::MAX };
        let length = FIRST_MOVES_PER_TASK * tasks as u64;
        let mut this = Annealer {
            problem,
            stage,
            deadline,
            decoder: Decoder::new(problem, &Vec::from_iter(stage.goals())),
            mover: Mover::new(problem, seed),
            dispatcher: Dispatcher::new(
                problem,
                &Margins::of(problem),
                minds_due_dates(stage.goals()),
            ),
            rule: None,
            // A rule moves every task, so a replan first tries a cycle without.
            rules_to_try: if problem.is_replan() { 0 } else { RULE_PATIENCE },
            current: draft.clone(),
            trial: draft,
            cycle: Cycle {
                length,
                moves: 0,
                started: Instant::now(),
                temperature: 1.0,
                acceptance: 0.0,
            },
            gauge: Gauge::new(problem, stage, start),
            best: Member { schedule: start.to_vec(), cost },
        };
        this.load(start);
        this
    }

    fn load(&mut self, schedule: &[Placement]) {
        self.current = Draft::of(self.problem, schedule);
        self.decoder.decode_all(&mut self.current);
        self.trial.clone_from(&self.current);
        self.decoder.steps += 4 * schedule.len();
        self.keep_if_best();
    }

    fn keep_if_best(&mut self) {
        let total = self.current.total();
        let cost = self.stage.goal.map_or(0, |goal| total[goal as usize]);
        if cost < self.best.cost && !self.gauge.energy(total).is_invalid {
            self.best = Member { schedule: self.current.schedule(), cost };
        }
    }

    /// On a large plan, a better rule is worth more than many moves.
    fn try_rule(&mut self) {
        let rule = self.rule.map_or(Rule::USUAL, |best| best.0).varied(&mut self.mover.rng);
        let draft = self.dispatcher.dispatch(&mut self.decoder, rule);
        let [tried, held] = [&draft, &self.current].map(|d| self.gauge.energy(d.total()));
        if self.rule.is_none_or(|best| tried < best.1) {
            self.rule = Some((rule, tried));
            self.rules_to_try = RULE_PATIENCE;
        }
        if tried < held {
            self.load(&draft.schedule());
        }
        self.decoder.board.truncate(0);
        self.rules_to_try -= 1;
        self.cycle.started = Instant::now();
    }

    /// Sets the share of moves to accept, and starts the next cycle when one ends.
    fn cool(&mut self) {
        let (cycle, tasks) = (&mut self.cycle, self.problem.tasks.len() as u64);
        let mut progress = cycle.moves as f64 / cycle.length as f64;
        if let Some(left) = self.deadline.map(|end| end.saturating_duration_since(cycle.started)) {
            // The clock takes over only in a cycle that would not end in time.
            progress = progress.max(cycle.started.elapsed().div_duration_f64(left) - 0.02);
        }
        let expected = (cycle.moves as f64 / progress.max(1e-9)).max(cycle.length as f64 / 100.0);
        // A longer cycle has time to recover from a hotter start.
        let first = (0.012 * (expected / tasks as f64).sqrt()).min(0.25);
        cycle.acceptance = first * 0.02_f64.powf(progress);
        if progress >= 1.0 {
            (cycle.length, cycle.moves, cycle.started) =
                (cycle.length.saturating_mul(CYCLE_GROWTH), 0, Instant::now());
            self.gauge.next_cycle();
            if self.rule.is_none() {
                self.rules_to_try = RULE_PATIENCE;
            }
            if self.best.cost < i64::MAX {
                self.load(&self.best.schedule.clone());
            }
        }
    }

    fn step(&mut self) {
        let tasks = self.problem.tasks.len();
        if self.rules_to_try > 0 {
            return self.try_rule();
        }
        if self.cycle.moves.is_multiple_of(64) {
            self.cool();
        }
        self.cycle.moves += 1;
        if self.cycle.moves.is_multiple_of(2 * tasks.max(100) as u64) {
            // In order of start again, neighbours in the list are neighbours in time.
            self.load(&self.current.schedule());
        }
        let place = (self.cycle.moves as usize + self.mover.rng.usize(..WINDOW)) % tasks;
        let Some(changed) = self.mover.change(&mut self.trial, place) else { return };
        let gauge = self.gauge;
        let current = &self.current;
        let old = gauge.energy(current.total());
        let slack = -self.cycle.temperature * self.mover.rng.f64().ln();
        let (threshold, mut new) = (Energy { value: old.value + slack, ..old }, None);
        let written = self.decoder.decode(&mut self.trial, changed.start, |place, totals| {
            if place >= changed.end + LOOKAHEAD && place.is_multiple_of(16) {
                let projected = gauge.energy(&projection(current, place, totals));
                new = Some(projected).filter(|&projected| projected > threshold);
            }
            new.is_none()
        });
        let new = new.unwrap_or_else(|| gauge.energy(self.trial.total()));
        let is_accepted = new <= threshold;
        if new.is_invalid == old.is_invalid && new.value > old.value {
            let miss = self.cycle.acceptance - f64::from(is_accepted);
            let rate = 0.01 / self.cycle.acceptance.max(0.004).sqrt();
            self.cycle.temperature =
                (self.cycle.temperature * (1.0 + rate * miss)).clamp(1e-9, 1e15);
        }
        if is_accepted {
            self.current.copy(&self.trial, written);
            self.keep_if_best();
        } else {
            self.decoder.board.truncate(written.start);
            self.trial.copy(&self.current, written.start..written.end.max(changed.end));
        }
    }
}

/// The final totals of a changed draft, if the rest of its list went as in the current one.
fn projection(current: &Draft, place: usize, totals: &Totals) -> Totals {
    let (last, before) = (current.total(), &current.totals[place]);
    let mut projected: Totals = std::array::from_fn(|i| last[i] + totals[i] - before[i]);
    projected[MAKESPAN] = last[MAKESPAN].max(totals[MAKESPAN]);
    projected
}

impl LocalSearch for Annealer<'_> {
    fn turn(&mut self, go_on: &mut dyn FnMut(u64) -> bool) {
        // Offering a schedule takes time in proportion to its size, so turns grow with it.
        let mut may_go_on = true;
        for _ in 0..=self.problem.tasks.len() / 100 {
            if may_go_on {
                let mut go_on = |moves| {
                    may_go_on = go_on(moves);
                    may_go_on
                };
                Pace::turn(&mut go_on, |pace| {
                    self.decoder.steps = 0;
                    self.step();
                    pace.spend(100 + 20 * self.decoder.steps)
                });
            }
        }
    }

    fn best(&mut self) -> &mut Member {
        &mut self.best
    }
}
