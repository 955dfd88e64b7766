//! Large-neighbourhood search (Shaw, 1998): keep most of a solution, and search the rest. What is
//! kept is only assumed, so every learnt clause stays valid.
//!
//! It has an engine of its own, which is never told to beat the best solution. So where it finds
//! nothing better, it can move to a solution that is as good or a little worse, and go on from there.

mod basis;
mod graph;
mod holds;
mod shapes;

use rustc_hash::FxHashMap;

use super::bandit::Bandit;
use super::exchange::{Exchange, NO_SOLUTION};
use super::fraction::Fraction;
use super::job::Job;
use super::learning::{Lead, Learner, Verdict};
use super::policy::neighbourhoods::*;
use crate::engine::Limit;
use crate::literal::{Lit, View};
use crate::propagators::Record;
use basis::Candidates;
use holds::{Hold, Holds};
use shapes::{Shape, Shapes};

/// How one neighbourhood is searched.
#[derive(Clone, Copy)]
struct Run {
    shape: Shape,
    hold: Hold,
    lead: Lead,
    /// Whether it looks for another solution, and not for a better one.
    is_sideways: bool,
    first_work: u64,
    /// How much it has lowered the cost, and whether that is the best of all.
    gain: i64,
    has_best: bool,
}

pub struct Neighbourhoods<'a> {
    /// Its phases hold the present solution.
    pub learner: Learner<'a>,
    cost: i64,
    /// The least cost that it has had.
    known_cost: i64,
    candidates: Candidates,
    /// `None` after a move.
    basis: Option<Vec<usize>>,
    shapes: Shapes,
    holds: Holds,
    shape_bandit: Bandit<Shape>,
    hold_bandit: Bandit<Hold>,
    lead_bandit: Bandit<Lead>,
    /// Each with the runs that have adapted it.
    fractions: FxHashMap<(Shape, Hold), (Fraction, f64)>,
    /// The one that was adapted last, which a new kind starts from.
    latest_fraction: Fraction,
    /// The run that is under way, and what it keeps.
    run: Option<Run>,
    kept: Vec<Lit>,
    /// The runs since the last move, and since the last best solution.
    idle_runs: u64,
    stale_runs: u64,
    /// By how much a neighbourhood has lately lowered the cost.
    usual_gain: f64,
}

impl<'a> Neighbourhoods<'a> {
    /// The same job must have been loaded before, and the exchange must have a solution.
    pub fn new(job: &Job<'a>, variant: usize, exchange: &Exchange) -> Result<Self, Limit> {
        let mut record = Record::default();
        let loaded = job.with_record(&mut record).expect("it was loaded before");
        let cost_terms = loaded.cost_terms.clone();
        let mut learner = Learner::new(job, loaded, variant).forgetful();
        let mut known_cost = NO_SOLUTION;
        learner.follow_best(exchange, &mut known_cost)?;
        let candidates = Candidates::new(&learner);
        let basis = candidates.basis(&mut learner)?;
        let shapes = Shapes::new(&learner, &record, cost_terms);
        let holds = Holds::new(&learner.engine.store, record);
        let mut leads = vec![Lead::Activity];
        leads.extend((!learner.declared.is_empty()).then_some(Lead::Declared));
        leads.extend((!learner.greedy.is_empty()).then_some(Lead::Greedy));
        Ok(Neighbourhoods {
            cost: known_cost,
            known_cost,
            shape_bandit: Bandit::new(shapes.available(&learner)),
            hold_bandit: Bandit::new(holds.available(&basis, &learner)),
            lead_bandit: Bandit::new(leads),
            fractions: FxHashMap::default(),
            latest_fraction: Fraction(FIRST_FRACTION),
            candidates,
            basis: Some(basis),
            shapes,
            holds,
            run: None,
            kept: vec![],
            idle_runs: 0,
            stale_runs: 0,
            usual_gain: 1.0,
            learner,
        })
    }

    /// Goes on for about this much work. Returns whether it published a better solution.
    pub fn step(&mut self, exchange: &Exchange, work: u64) -> Result<bool, Limit> {
        let mut has_improved = false;
        let end = self.learner.work() + work;
        while self.learner.work() < end {
            exchange.budget.interrupt.check()?;
            let left = end - self.learner.work();
            let mut run = match self.run.take() {
                Some(run) => run,
                None => self.begin(exchange)?,
            };
            match self.learner.resume(left)? {
                Verdict::Paused => self.run = Some(run),
                Verdict::Solution => {
                    self.adopt(&mut run, exchange);
                    has_improved |= run.has_best;
                    // Where there was one better solution, there may be a far better one.
                    let wanted = if run.gain > 0 { self.cost - run.gain } else { self.cost - 1 };
                    if run.gain > 0 || self.cost > self.known_cost {
                        self.search_below(wanted.max(exchange.cost_bound()), run)?;
                        self.run = Some(run);
                    } else {
                        self.conclude(run, Verdict::Solution);
                    }
                }
                verdict => self.conclude(run, verdict),
            }
        }
        Ok(has_improved)
    }

    fn begin(&mut self, exchange: &Exchange) -> Result<Run, Limit> {
        let first_work = self.learner.work();
        let learner = &mut self.learner;
        learner.settle()?;
        if exchange.best_cost() < self.known_cost {
            learner.follow_best(exchange, &mut self.known_cost)?;
            (self.cost, self.basis, self.stale_runs) = (self.known_cost, None, 0);
        }
        let basis = match &mut self.basis {
            Some(basis) => basis,
            none => none.insert(self.candidates.basis(learner)?),
        };
        let shape = self.shape_bandit.choose(&mut learner.rng);
        let hold = self.hold_bandit.choose(&mut learner.rng);
        let lead = self.lead_bandit.choose(&mut learner.rng);
        let (fraction, _) =
            *self.fractions.entry((shape, hold)).or_insert((self.latest_fraction, 0.0));
        let free = self.shapes.pick(shape, fraction, basis, learner);
        self.kept = self.holds.keep(hold, basis, &free, learner);
        learner.rng.shuffle(&mut self.kept);
        learner.engine.store.work += WORK_PER_VARIABLE * (basis.len() + self.kept.len()) as u64;

        let mut most = self.cost - 1;
        let mut is_sideways = false;
        if self.idle_runs > 0
            && self.idle_runs.is_multiple_of(RUNS_PER_SIDEWAYS_RUN)
            && let Some(change) = change_one(&free, learner)
        {
            self.kept.insert(0, change);
            most = self.cost.max(self.known_cost + self.allowance());
            is_sideways = true;
        }
        let run = Run { shape, hold, lead, is_sideways, first_work, gain: 0, has_best: false };
        self.search_below(most, run)?;
        Ok(run)
    }

    /// How far above the best cost it may move. That grows while it finds nothing better.
    fn allowance(&mut self) -> i64 {
        let staleness = (self.stale_runs as f64 / STALE_RUNS).ln_1p();
        (self.usual_gain * staleness * HEAT * self.learner.rng.f64()) as i64
    }

    fn search_below(&mut self, most: i64, run: Run) -> Result<(), Limit> {
        let learner = &mut self.learner;
        let assumptions = [learner.cost.at_most(most)].into_iter().chain(self.kept.iter().copied());
        learner.lead = run.lead;
        learner.begin(assumptions.collect(), Some(CONFLICTS))?;
        learner.firm = 1 + usize::from(run.is_sideways);
        Ok(())
    }

    /// Moves to the solution that the engine holds.
    fn adopt(&mut self, run: &mut Run, exchange: &Exchange) {
        let cost = self.learner.engine.store.min(self.learner.cost);
        run.gain += self.cost - cost;
        if cost < exchange.best_cost() {
            self.learner.publish(exchange);
            (run.has_best, self.stale_runs) = (true, 0);
        } else {
            self.learner.adopt_phases();
        }
        self.known_cost = self.known_cost.min(cost);
        (self.cost, self.basis, self.idle_runs) = (cost, None, 0);
    }

    fn conclude(&mut self, run: Run, verdict: Verdict) {
        let has_moved = self.basis.is_none();
        if !has_moved {
            self.idle_runs += 1;
            if let Some((fraction, runs)) = self.fractions.get_mut(&(run.shape, run.hold))
                && !run.is_sideways
            {
                *runs += 1.0;
                fraction.adapt(verdict, GROWTH + FIRST_GROWTH / *runs);
                self.latest_fraction = *fraction;
            }
        }
        self.stale_runs += 1;
        if run.has_best {
            self.usual_gain += (run.gain as f64 - self.usual_gain) * GAIN_WEIGHT;
        }
        let success = match run {
            Run { has_best: true, .. } => 1.0,
            Run { gain: 1.., .. } => MINOR_SUCCESS,
            _ => 0.0,
        };
        let work = self.learner.work() - run.first_work;
        self.shape_bandit.record(success, work);
        self.hold_bandit.record(success, work);
        self.lead_bandit.record(success, work);
    }
}

/// A literal that takes one of these variables away from its present value.
fn change_one(free: &[usize], learner: &mut Learner) -> Option<Lit> {
    let var = *learner.rng.choice(free)?;
    let (store, value) = (&learner.engine.store, learner.activity.phases[var]);
    let view = View::of(var);
    let either_side = if learner.rng.bool() { view.at_least(value) } else { view.at_most(value) };
    Some(!store.equality(view, value).unwrap_or(either_side))
}
