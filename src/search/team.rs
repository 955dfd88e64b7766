//! The searches of one thread, and whose turn it is. Each but the optimiser is built at its first
//! turn. It earns its turns as the others work: more while it pays, and fewer when it has not.

use super::allowance::Allowance;
use super::branch_and_cut::BranchAndCut;
use super::cores::Cores;
use super::exchange::{Exchange, NO_SOLUTION};
use super::job::Job;
use super::learning::Learner;
use super::local::LocalSearch;
use super::neighbourhoods::Neighbourhoods;
use super::optimise::Optimiser;
use super::options::Order;
use super::outcome::Stats;
use super::policy::optimiser::TURN;
use super::policy::{Role, cores, local, neighbourhoods, relaxed};
use crate::engine::Limit;

struct Member<S> {
    search: Option<S>,
    turns: Allowance,
}

impl<S> Member<S> {
    fn new(is_wanted: bool, credit: f64, patience: f64) -> Self {
        let turns = if is_wanted { Allowance::new(credit, patience) } else { Allowance::none() };
        Member { search: None, turns }
    }
}

pub struct Team<'a> {
    thread: usize,
    role: Role,
    linearity: f64,
    optimiser: Optimiser<'a>,
    cores: Member<Cores<'a>>,
    relaxed: Member<BranchAndCut<'a>>,
    neighbourhoods: Member<Neighbourhoods<'a>>,
    local: Member<LocalSearch<'a>>,
}

fn turns(work: u64) -> f64 {
    work as f64 / TURN as f64
}

impl<'a> Team<'a> {
    /// A front end's own search, or plug-in, is a better use of the time than the general ones.
    pub fn new(
        job: &Job<'a>,
        learner: Learner<'a>,
        thread: usize,
        role: Role,
        has_plug_in: bool,
    ) -> Self {
        let loading = learner.loading_turns();
        // The relaxation can keep to an order, but the others cannot.
        let is_free = !learner.is_strict;
        let has_order = !matches!(job.options.order, Order::Auto | Order::Declared);
        let is_sum = job.presolved.cost_terms.terms.len() > 1;
        let first_credit = relaxed::first_credit(loading, job.options.head_start);
        Team {
            thread,
            role,
            linearity: job.linearity(),
            optimiser: Optimiser::new(learner, thread),
            cores: Member::new(is_free && is_sum && thread == 0, -loading, cores::PATIENCE),
            relaxed: Member::new(!has_plug_in, first_credit, relaxed::PATIENCE),
            neighbourhoods: Member::new(is_free, -loading - 1.0, neighbourhoods::PATIENCE),
            local: Member::new(
                is_free && !has_order && !has_plug_in,
                -loading - 1.0,
                local::PATIENCE,
            ),
        }
    }

    /// Gives one search a turn.
    pub fn step(&mut self, job: &Job<'a>, exchange: &Exchange) -> Result<(), Limit> {
        if self.relaxed.turns.is_due() {
            return self.step_relaxed(job, exchange);
        }
        let has_solution = exchange.best_cost() != NO_SOLUTION;
        let spent = if self.local.turns.is_due() {
            self.step_local(job, exchange)?
        } else if self.neighbourhoods.turns.is_due() {
            self.step_neighbourhoods(job, exchange)?
        } else {
            let spent = match self.cores.turns.is_due() && has_solution {
                true => self.step_cores(job, exchange)?,
                false => self.step_optimiser(exchange)?,
            };
            let Team { local, neighbourhoods, role, .. } = self;
            local.turns.earn(spent * local::turns(*role, local.turns.freshness()));
            if has_solution {
                let share = neighbourhoods::turns(*role, neighbourhoods.turns.freshness());
                neighbourhoods.turns.earn(spent * share);
            }
            spent
        };
        let Member { search, turns } = &mut self.relaxed;
        let closed = search.as_ref().map_or(0.0, |own| own.share_closed(exchange.best_cost()));
        let has_had_trial = search.as_ref().is_some_and(BranchAndCut::has_had_trial);
        let share = relaxed::turns(self.linearity, closed, has_had_trial, turns.freshness());
        turns.earn(spent.max(1.0) * share);
        Ok(())
    }

    /// This and the next three return the turns spent. One conflict in a long sum can take several.
    fn step_optimiser(&mut self, exchange: &Exchange) -> Result<f64, Limit> {
        let best = exchange.best_cost();
        if best != NO_SOLUTION {
            let Member { search, turns } = &mut self.cores;
            let closed = search.as_ref().map_or(0.0, |own| own.share_closed(best));
            turns.earn(cores::turns(closed, turns.freshness()));
        }
        let before = self.optimiser.learner.work();
        self.optimiser.step(exchange)?;
        Ok(turns(self.optimiser.learner.work() - before))
    }

    fn step_cores(&mut self, job: &Job<'a>, exchange: &Exchange) -> Result<f64, Limit> {
        let search =
            self.cores.search.get_or_insert_with(|| Cores::new(job, exchange.cost_bound()));
        let before = search.learner.work();
        search.step(exchange, TURN)?;
        self.cores.turns.note_bound(search.bound, exchange.best_cost());
        self.cores.turns.spend(1.0, false);
        Ok(turns(search.learner.work() - before))
    }

    fn step_neighbourhoods(&mut self, job: &Job<'a>, exchange: &Exchange) -> Result<f64, Limit> {
        let search = match &mut self.neighbourhoods.search {
            Some(search) => search,
            none => none.insert(Neighbourhoods::new(job, self.thread, exchange)?),
        };
        let before = search.learner.work();
        let has_improved = search.step(exchange, TURN)?;
        let spent = turns(search.learner.work() - before);
        self.neighbourhoods.turns.spend(spent, has_improved);
        Ok(spent)
    }

    fn step_local(&mut self, job: &Job<'a>, exchange: &Exchange) -> Result<f64, Limit> {
        let Member { search, turns: allowance } = &mut self.local;
        *search = search.take().or_else(|| LocalSearch::new(job, self.thread));
        let Some(search) = search else {
            *allowance = Allowance::none();
            return Ok(0.0);
        };
        let before = search.work();
        let has_improved = search.step(exchange, TURN)?;
        let spent = turns(search.work() - before);
        allowance.spend(spent, has_improved);
        Ok(spent)
    }

    fn step_relaxed(&mut self, job: &Job<'a>, exchange: &Exchange) -> Result<(), Limit> {
        let search = match &mut self.relaxed.search {
            Some(search) => search,
            none => none.insert(BranchAndCut::new(job, self.thread)?),
        };
        let before = search.learner.work();
        let best = exchange.best_cost();
        search.step(exchange, TURN)?;
        // A turn that improves is free. One round of cuts can cost several.
        let has_improved = exchange.best_cost() < best;
        let spent = if has_improved { 0.0 } else { turns(search.learner.work() - before) };
        self.relaxed.turns.spend(spent, has_improved);
        self.relaxed.turns.note_bound(exchange.cost_bound(), best);
        Ok(())
    }

    pub fn stats(&self) -> Stats {
        let mut stats = self.optimiser.learner.stats;
        self.relaxed.search.iter().for_each(|own| stats += own.learner.stats);
        self.cores.search.iter().for_each(|own| stats += own.learner.stats);
        self.neighbourhoods.search.iter().for_each(|own| stats += own.learner.stats);
        stats.nodes += self.local.search.as_ref().map_or(0, |own| own.steps);
        stats
    }
}
