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
use crate::apps::annealing::{Adaptive, Annealing};
use crate::schedule::bounds::HeadsAndTails;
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
const SWEEPS_BETWEEN_SORTS: usize = 2;
const MIN_SWEEP: usize = 100;
const MOVES_BETWEEN_COOLINGS: u64 = 64;
const PLACES_BETWEEN_PROJECTIONS: usize = 16;

fn minds_due_dates(mut goals: impl Iterator<Item = Goal>) -> bool {
    goals.any(Goal::is_about_due_dates)
}

pub fn first_schedule(
    problem: &Problem,
    heads_and_tails: &HeadsAndTails,
    goals: &[Goal],
) -> Schedule {
    let mut decoder = Decoder::new(problem, goals);
    let dispatcher =
        Dispatcher::new(problem, heads_and_tails, minds_due_dates(goals.iter().copied()));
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

pub struct Annealer<'a> {
    problem: &'a Problem,
    stage: &'a Stage,
    decoder: Decoder<'a>,
    mover: Mover<'a>,
    dispatcher: Dispatcher,
    /// The best rule so far, with its result.
    rule: Option<(Rule, Energy)>,
    rules_to_try: u32,
    current: Draft,
    /// Equal to `current` between moves.
    trial: Draft,
    annealing: Annealing<Adaptive>,
    /// In this cycle.
    moves: u64,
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
        let tasks = problem.tasks.len();
        let draft = Draft::of(problem, start);
        let cost = if stage.goal.is_some() { stage.cost(problem, start) } else { i64::MAX };
        let length = FIRST_MOVES_PER_TASK * tasks as u64;
        let mut this = Annealer {
            problem,
            stage,
            decoder: Decoder::new(problem, &Vec::from_iter(stage.goals())),
            mover: Mover::new(problem, seed),
            dispatcher: Dispatcher::new(
                problem,
                &HeadsAndTails::of(problem),
                minds_due_dates(stage.goals()),
            ),
            rule: None,
            // A rule moves every task, so a replan first tries a cycle without.
            rules_to_try: if problem.is_replan() { 0 } else { RULE_PATIENCE },
            current: draft.clone(),
            trial: draft,
            annealing: Annealing::new(Adaptive::new(tasks), length, deadline),
            moves: 0,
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
        self.annealing.restart(self.annealing.length());
    }

    /// Starts the next cycle when one ends.
    fn cool(&mut self) {
        if self.annealing.cool(self.moves).is_some() {
            return;
        }
        self.annealing.restart(self.annealing.length().saturating_mul(CYCLE_GROWTH));
        self.moves = 0;
        self.gauge.next_cycle();
        if self.rule.is_none() {
            self.rules_to_try = RULE_PATIENCE;
        }
        if self.best.cost < i64::MAX {
            self.load(&self.best.schedule.clone());
        }
    }

    fn step(&mut self) {
        let tasks = self.problem.tasks.len();
        if self.rules_to_try > 0 {
            return self.try_rule();
        }
        if self.moves.is_multiple_of(MOVES_BETWEEN_COOLINGS) {
            self.cool();
        }
        self.moves += 1;
        if self.moves.is_multiple_of((SWEEPS_BETWEEN_SORTS * tasks.max(MIN_SWEEP)) as u64) {
            // In order of start again, neighbours in the list are neighbours in time.
            self.load(&self.current.schedule());
        }
        let place = (self.moves as usize + self.mover.rng.usize(..WINDOW)) % tasks;
        let Some(changed) = self.mover.change(&mut self.trial, place) else { return };
        let gauge = self.gauge;
        let current = &self.current;
        let old = gauge.energy(current.total());
        let slack = self.annealing.allowance(-self.mover.rng.f64().ln());
        let threshold = Energy { value: old.value + slack, ..old };
        let mut new = None;
        let written = self.decoder.decode(&mut self.trial, changed.start, |place, totals| {
            if place >= changed.end + LOOKAHEAD && place.is_multiple_of(PLACES_BETWEEN_PROJECTIONS)
            {
                let projected = gauge.energy(&projection(current, place, totals));
                new = Some(projected).filter(|&projected| projected > threshold);
            }
            new.is_none()
        });
        let new = new.unwrap_or_else(|| gauge.energy(self.trial.total()));
        let is_accepted = new <= threshold;
        if new.is_invalid == old.is_invalid && new.value > old.value {
            self.annealing.cooling.observe(is_accepted);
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
    let last = current.total();
    let before = &current.totals[place];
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
