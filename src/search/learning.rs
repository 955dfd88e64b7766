//! Search with clause learning and restarts, over the same store and propagators as depth-first.

use fastrand::Rng;

use super::activity::{Activity, towards};
use super::branching::Brancher;
use super::budget::Budget;
use super::declared::Declared;
use super::exchange::{Exchange, NO_SOLUTION};
use super::guide::Guide;
use super::job::Job;
use super::options::Order;
use super::outcome::Stats;
use super::policy::learning::*;
use super::policy::optimiser::TURN;
use super::restarts::{Mode, Restarts};
use super::sharing::SharedClause;
use crate::engine::{Analyser, Engine, Halt, Limit, Nogood};
use crate::literal::{Lit, MAX_VALUE, View, saturate};
use crate::model::{Model, Solution};
use crate::propagators::{Loaded, Mapping, Record, Structure};
use crate::relaxation::Relaxation;

/// How a run between two restarts ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Every variable is fixed.
    Solution,
    /// No solution meets the assumptions.
    Refuted,
    /// The run used up its conflicts.
    Restart,
    /// The work clock ran out. The run can be resumed.
    Paused,
}

/// The order that a run follows, before it goes by activity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lead {
    Activity,
    Declared,
    Greedy,
}

pub struct Learner<'a> {
    model: &'a Model,
    pub engine: Engine,
    pub cost: View,
    pub mapping: Mapping,
    pub structure: Option<Box<dyn Structure>>,
    analyser: Analyser,
    pub activity: Activity,
    /// Replaces activity if the user chose an order.
    brancher: Option<Brancher>,
    pub declared: Declared,
    /// The linear relaxation, if this search has one. It prunes, and it chooses first.
    pub guide: Option<Box<Guide>>,
    /// The terms of the cost, each to be made as low as it can be.
    pub greedy: Declared,
    /// What the present run decides first, and whether every run must keep to the declared order.
    pub lead: Lead,
    pub is_strict: bool,
    /// They all live at level 1, so that they cost a learnt clause one level of glue.
    assumptions: Vec<Lit>,
    /// After this many assumptions, one that the earlier ones rule out is passed over.
    pub firm: usize,
    /// Whether it keeps few learnt clauses, and judges them by their length.
    is_forgetful: bool,
    restarts: Restarts,
    next_reduction: u64,
    reduction_interval: u64,
    reduction_growth: u64,
    /// Short learnt clauses that have not been shared yet, if there is anyone to share with.
    pub outbox: Option<Vec<SharedClause>>,
    pub rng: Rng,
    budget: Budget,
    pub stats: Stats,
}

impl<'a> Learner<'a> {
    /// Each `variant` searches differently, so that threads do not repeat each other.
    pub fn new(job: &Job<'a>, loaded: Loaded, variant: usize) -> Self {
        let Loaded { engine, mapping, cost, cost_terms, structure, branchings, .. } = loaded;
        let options = &job.options;
        let store = &engine.store;
        let derived = structure.iter().flat_map(|structure| structure.derived());
        let growth = ACTIVITY_GROWTHS[variant % ACTIVITY_GROWTHS.len()];
        let mut activity = Activity::new(store, derived.chain([cost.var()]), growth);
        activity.prefers_least.extend(structure.iter().flat_map(|structure| structure.best_low()));
        let mut rng = Rng::with_seed(options.seed.unwrap_or(0) ^ (variant as u64) << 32);
        if options.seed.is_some() || variant > 0 {
            activity.shuffle_phases(store, 1..=mapping.projected(), &mut rng);
        }
        activity.phases[cost.var()] = cost.underlying(store.min(cost));
        let has_order = !matches!(options.order, Order::Auto | Order::Declared);
        let is_strict = options.order == Order::Declared && !branchings.is_empty() && variant == 0;
        let brancher =
            || Brancher::new(options.order, mapping.projected() + 1, |var| engine.degree(var));
        activity.guided = has_order;
        Learner {
            model: job.model,
            brancher: has_order.then(brancher),
            declared: Declared::new(branchings, rng.u64(..)),
            guide: None,
            greedy: Declared::greedy(&cost_terms, rng.u64(..)),
            lead: if is_strict { Lead::Declared } else { Lead::Activity },
            is_strict,
            engine,
            cost,
            mapping,
            structure,
            analyser: Analyser::default(),
            activity,
            assumptions: vec![],
            firm: usize::MAX,
            is_forgetful: false,
            restarts: Restarts::new(variant),
            next_reduction: FIRST_REDUCTION,
            reduction_interval: FIRST_REDUCTION,
            reduction_growth: REDUCTION_GROWTH,
            outbox: None,
            rng,
            budget: job.budget.clone(),
            stats: Stats::default(),
        }
    }

    /// One with a relaxation. The same job must have been loaded before.
    pub fn guided(job: &Job<'a>, variant: usize) -> Result<Self, Limit> {
        let mut record = Record::default();
        let mut loaded = job.with_record(&mut record).expect("it was loaded before");
        let relaxation = Relaxation::new(&mut loaded, record)?;
        let guide = Guide::new(relaxation, &loaded.engine.store, variant);
        Ok(Learner {
            guide: Some(Box::new(guide)),
            ..Learner::new(job, loaded, variant).forgetful()
        })
    }

    /// For runs under many assumptions. Those share one level, which would make every clause look
    /// worth keeping.
    pub fn forgetful(self) -> Self {
        Learner {
            is_forgetful: true,
            next_reduction: FORGETFUL_FIRST_REDUCTION,
            reduction_interval: FORGETFUL_FIRST_REDUCTION,
            reduction_growth: FORGETFUL_REDUCTION_GROWTH,
            ..self
        }
    }

    pub fn work(&self) -> u64 {
        self.engine.store.work
    }

    /// About the turns that it would take to load another engine like this one.
    pub fn loading_turns(&self) -> f64 {
        let engine = &self.engine;
        let size = engine.store.variables() + engine.clause_literals() / LITERALS_PER_VARIABLE;
        LOADING_WORK * size as f64 / TURN as f64
    }

    pub fn backtrack(&mut self, level: usize) {
        self.guide.iter_mut().for_each(|guide| guide.forget());
        self.activity.unassign(&self.engine.store, level);
        self.engine.backtrack(level);
    }

    /// Returns to the root and propagates. Returns false if the whole problem is refuted.
    pub fn settle(&mut self) -> Result<bool, Limit> {
        self.backtrack(0);
        Halt::survived(self.engine.propagate())
    }

    /// Starts a run under some assumptions, which restarts after `conflicts`, or else when its mode says.
    pub fn begin(&mut self, assumptions: Vec<Lit>, conflicts: Option<u64>) -> Result<(), Limit> {
        if self.settle()? && self.stats.failures >= self.next_reduction {
            self.engine.reduce_clauses();
            self.reduction_interval += self.reduction_growth;
            let least_interval = self.engine.clause_literals() as u64 / LITERALS_PER_CONFLICT;
            self.next_reduction = self.stats.failures + self.reduction_interval.max(least_interval);
        }
        self.assumptions = assumptions;
        self.firm = usize::MAX;
        self.declared.forget_above(0);
        if self.lead == Lead::Greedy {
            self.greedy.shuffle();
        }
        // A fixed order gains nothing from a restart, but clauses are dropped only at the root.
        let until_reduction =
            self.is_strict.then(|| self.next_reduction.saturating_sub(self.stats.failures).max(1));
        let mode = self.restarts.mode(self.activity.guided);
        self.activity.is_targeted = mode == Mode::Targeted;
        match conflicts.or(until_reduction) {
            Some(conflicts) => self.restarts.begin_for(conflicts),
            None if self.lead != Lead::Activity => self.restarts.begin(Mode::Steady),
            None => self.restarts.begin(mode),
        }
        Ok(())
    }

    /// Goes on with the run, for at most about this much work.
    pub fn resume(&mut self, work: u64) -> Result<Verdict, Limit> {
        let pause = self.engine.store.work.saturating_add(work);
        let floor = usize::from(!self.assumptions.is_empty());
        loop {
            if !Halt::survived(self.engine.propagate())? {
                self.stats.failures += 1;
                if self.engine.store.level() <= floor || !self.learn(floor)? {
                    return Ok(Verdict::Refuted);
                }
            } else if self.engine.store.level() < floor {
                if !Halt::survived(self.assume())? {
                    return Ok(Verdict::Refuted);
                }
            } else if self.restarts.is_due() {
                if self.is_strict {
                    self.engine.keep_reasons();
                }
                return Ok(Verdict::Restart);
            } else if self.engine.store.work >= pause {
                return Ok(Verdict::Paused);
            } else if self.guide.as_mut().is_some_and(|guide| !guide.catch_up(&mut self.engine)) {
                continue;
            } else if let Some(decision) = self.choose() {
                self.budget.spend(1)?;
                self.stats.nodes += 1;
                self.engine.store.push_level();
                let result = self.engine.store.decide(decision);
                debug_assert!(result.is_ok(), "a decision is on an open literal");
            } else {
                return Ok(Verdict::Solution);
            }
        }
    }

    /// Restarts until the assumptions are met (true) or refuted (false).
    pub fn solve(&mut self, assumptions: &[Lit]) -> Result<bool, Limit> {
        loop {
            self.begin(assumptions.to_vec(), None)?;
            match self.resume(u64::MAX)? {
                Verdict::Solution => return Ok(true),
                Verdict::Refuted => return Ok(false),
                Verdict::Restart | Verdict::Paused => {}
            }
        }
    }

    fn assume(&mut self) -> Result<(), Halt> {
        self.engine.store.push_level();
        for (place, &lit) in self.assumptions.iter().enumerate() {
            match self.engine.store.decide(lit) {
                Err(_) if place >= self.firm => {}
                decided => decided.map_err(Halt::from).and_then(|()| self.engine.propagate())?,
            }
        }
        Ok(())
    }

    fn choose(&mut self) -> Option<Lit> {
        let store = &mut self.engine.store;
        store.work += WORK_PER_DECISION;
        if let Some(decision) = self.guide.as_mut().and_then(|guide| guide.decide(store)) {
            return Some(decision);
        }
        let weight = |var| self.activity.weight(var);
        let led = match self.lead {
            Lead::Activity => None,
            Lead::Declared => self.declared.literal(store, weight),
            Lead::Greedy => self.greedy.literal(store, weight),
        };
        if led.is_some() {
            return led;
        }
        let Some(brancher) = &self.brancher else { return self.activity.decide(store) };
        let open_size = |var| store.value(View::of(var)).is_none().then(|| store.size(var));
        let chosen = brancher.choose(1..store.variables(), open_size)?;
        store.work += chosen.work;
        Some(towards(store, View::of(chosen.var), self.activity.phases[chosen.var]))
    }

    /// Learns from the last failure. Returns false if the assumptions alone caused it.
    fn learn(&mut self, floor: usize) -> Result<bool, Limit> {
        if let Some(brancher) = &mut self.brancher
            && brancher.counts_failures()
        {
            self.engine.blame(|var| brancher.blame(var));
        }
        self.activity.note_conflict(&self.engine.store);
        if !self.analyser.analyse(&mut self.engine, floor, |lit| self.activity.bump(lit))? {
            return Ok(false);
        }
        self.activity.decay();
        let nogood = &mut self.analyser.nogood;
        self.restarts.note_conflict(nogood.glue);
        if self.is_forgetful {
            nogood.glue = nogood.lits.len().try_into().unwrap_or(u16::MAX);
        }
        if let Some(guide) = &mut self.guide {
            guide.forget();
            guide.path.learn(nogood.level, !nogood.lits[0]);
        }
        if let Some(outbox) = &mut self.outbox
            && nogood.glue <= SHARED_GLUE
            && nogood.lits.len() <= SHARED_LENGTH
        {
            let lits = nogood.lits.iter().map(|&lit| !lit).collect();
            outbox.push(SharedClause { lits, glue: nogood.glue });
        }
        self.activity.unassign(&self.engine.store, nogood.level);
        self.engine.learn(nogood);
        Ok(true)
    }

    /// After `Refuted`: assumptions that together rule out every solution.
    pub fn core(&mut self) -> Result<Vec<Lit>, Limit> {
        if self.engine.store.level() == 0 {
            return Ok(vec![]);
        }
        self.analyser.decisions_behind_failure(&self.engine)
    }

    /// After `Verdict::Solution`.
    pub fn solution(&self) -> Solution {
        self.model.confirm(self.mapping.values(&self.engine.store))
    }

    /// Steers later runs towards the present assignment.
    pub fn adopt_phases(&mut self) {
        let store = &self.engine.store;
        for (var, phase) in self.activity.phases.iter_mut().enumerate() {
            *phase = store.value(View::of(var)).unwrap_or(*phase);
        }
        self.activity.phases[self.cost.var()] = self.cost.underlying(-MAX_VALUE);
        self.activity.guided = true;
    }

    /// Steers later runs towards these values of the model's variables, by their indices, and
    /// towards what follows from them for the helper variables.
    pub fn follow(&mut self, values: impl Iterator<Item = (usize, i64)>) -> Result<(), Limit> {
        if !self.settle()? {
            return Ok(());
        }
        let in_engine = |(index, value): (usize, i64)| {
            let view = self.mapping.view(index).filter(|view| view.var() != 0)?;
            Some((view.var(), view.underlying(saturate(value))))
        };
        let values = Vec::from_iter(values.filter_map(in_engine));
        let store = &mut self.engine.store;
        store.push_level();
        for &(var, value) in &values {
            if store.contains(View::of(var), value) {
                let _ = store.decide_range(var, value, value);
            }
        }
        // Even if they fail, what was inferred until then is a guide.
        Halt::survived(self.engine.propagate())?;
        self.adopt_phases();
        values.into_iter().for_each(|(var, value)| self.activity.phases[var] = value);
        self.backtrack(0);
        Ok(())
    }

    /// Follows the best solution, if it costs less than `known_cost`, which then becomes its cost.
    pub fn follow_best(&mut self, exchange: &Exchange, known_cost: &mut i64) -> Result<(), Limit> {
        if exchange.best_cost() < *known_cost
            && let Some(best) = exchange.best()
        {
            self.follow((1..).zip(best.as_slice().iter().copied()))?;
            *known_cost = best.cost;
        }
        Ok(())
    }

    /// At the root: allows no greater cost from now on, and publishes the bound that follows.
    pub fn limit_cost(&mut self, exchange: &Exchange, most: i64) -> Result<(), Limit> {
        self.engine.assert(self.cost.at_most(most));
        let is_feasible = self.settle()?;
        exchange.raise_bound(if is_feasible {
            self.engine.store.min(self.cost)
        } else {
            NO_SOLUTION
        });
        Ok(())
    }

    /// After `Verdict::Solution`: publishes it, steers later runs towards it, and returns its cost.
    pub fn publish(&mut self, exchange: &Exchange) -> i64 {
        let solution = self.solution();
        let cost = solution.cost;
        self.adopt_phases();
        exchange.accept(solution);
        cost
    }

    /// Finds a solution that differs from all those found before in a projected variable.
    pub fn next_solution(&mut self) -> Result<Option<Solution>, Limit> {
        let found = match self.resume(u64::MAX)? {
            Verdict::Solution => true,
            Verdict::Refuted => false,
            Verdict::Restart | Verdict::Paused => self.solve(&[])?,
        };
        let solution = found.then(|| self.solution());
        if found {
            self.block_present_values();
        } else {
            self.backtrack(0);
            self.engine.assert(Lit::FALSE);
        }
        Ok(solution)
    }

    fn block_present_values(&mut self) {
        let store = &self.engine.store;
        let projected = 1..=self.mapping.projected();
        let mut lits = store.decisions();
        // Decisions make the shorter clause, but a helper variable must not tell solutions apart.
        if lits.iter().all(|lit| projected.contains(&store.owner(lit.var()))) {
            if let Some(nogood) = Nogood::of_decisions(&lits) {
                self.activity.unassign(store, nogood.level);
                return self.engine.learn(&nogood);
            }
        } else {
            lits.clear();
            projected.for_each(|var| store.explain_value(View::of(var), &mut lits));
        }
        self.backtrack(0);
        self.engine.add_clause(lits.into_iter().map(|lit| !lit));
    }
}
