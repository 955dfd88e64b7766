//! Solving and optimising: engines and a plugged-in worker take turns on each thread.

use super::branch_and_cut::BranchAndCut;
use super::cores::Cores;
use super::depth_first::DepthFirst;
use super::exchange::{Exchange, NO_SOLUTION, Progress};
use super::job::Job;
use super::learning::Learner;
use super::optimise::{Optimiser, descend};
use super::policy::optimiser::TURN;
use super::policy::{MIN_ENGINE_SHARE, cores, neighbourhoods, relaxed};
use super::textbook::{Textbook, Translation};
use super::worker::{PlugIn, Worker};
use super::{Method, Outcome, Solver, Stats};
use crate::engine::{Cancel, Limit};
use crate::model::{Error, Purpose};
use crate::threads::on_threads;

/// Ends the search on the other threads, even if this one panics.
struct EndOnDrop<'a>(&'a Cancel);

impl Drop for EndOnDrop<'_> {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl<'a> Solver<'a> {
    /// Adds your own worker to a learning solve, with about `share` (0 to 1) of the time, and more
    /// while it improves. `make` is called with the number of each thread that runs one.
    pub fn worker<W: Worker + 'a>(self, share: f64, make: impl Fn(usize) -> W + Sync + 'a) -> Self {
        let make = Box::new(move |thread| Box::new(make(thread)) as Box<dyn Worker>);
        Solver { plug_in: Some(PlugIn { share: share.clamp(0.0, 1.0), make }), ..self }
    }

    /// Finds one solution, or the best one if the model has an objective.
    pub fn solve(&self) -> Result<Outcome, Error> {
        self.solve_with(|_| {})
    }

    /// Like [`solve`](Self::solve), and calls `report` with each better solution or bound.
    ///
    /// ```
    /// # use csp::*;
    /// # let mut model = Model::new();
    /// let x = model.int(0..=9);
    /// model.maximise(x);
    /// let mut seen = vec![];
    /// model.solver().solve_with(|progress| seen.extend(progress.solution.map(|found| found[x])))?;
    /// assert_eq!(seen.last(), Some(&9));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn solve_with(&self, mut report: impl FnMut(Progress) + Send) -> Result<Outcome, Error> {
        let job = self.prepare(Purpose::Optimise)?;
        let exchange = Exchange::new(self.model, job.budget.clone(), &mut report);
        exchange.raise_bound(job.least_cost());
        let stop = |limit| exchange.stop(limit);
        let mut stats = Stats::default();
        if matches!(self.options.method, Method::Auto | Method::Learn) {
            let run = |thread| self.run_thread(&job, thread, &exchange);
            for effort in on_threads(self.options.threads, run) {
                stats += effort?;
            }
        } else if let Some(translation) = Translation::of(&job)? {
            let mut search = Textbook::new(&job, &translation, ());
            search.optimise(&translation, &exchange).unwrap_or_else(stop);
            stats = search.effort();
        } else {
            let mut search = DepthFirst::new(&job, ())?;
            descend(&mut search, &exchange).unwrap_or_else(stop);
            stats = search.stats;
        }
        Ok(exchange.outcome(stats))
    }

    /// The plugged-in worker's share of one thread. It fills the last threads first.
    fn worker_share(&self, thread: usize) -> f64 {
        let Some(plug_in) = &self.plug_in else { return 0.0 };
        let threads = self.options.threads;
        let later_threads = threads - 1 - thread;
        let most = if thread == 0 { 1.0 - MIN_ENGINE_SHARE } else { 1.0 };
        (plug_in.share * threads as f64 - later_threads as f64).clamp(0.0, most)
    }

    fn run_thread(
        &self,
        job: &Job<'a>,
        thread: usize,
        exchange: &Exchange,
    ) -> Result<Stats, Error> {
        let _end = EndOnDrop(&exchange.budget.interrupt.finished);
        let share = self.worker_share(thread);
        let mut engines = (share < 1.0).then(|| self.engines(job, thread, exchange)).transpose()?;
        let mut worker = match &self.plug_in {
            Some(plug_in) if share > 0.0 => Some((plug_in.make)(thread)),
            _ => None,
        };
        // The turns that the worker is owed. It starts, since it tends to find solutions sooner.
        let mut credit = 1.0;
        let mut take_turn = || -> Result<(), Limit> {
            exchange.budget.interrupt.check()?;
            if let Some(worker) = &mut worker
                && (credit > 0.0 || engines.is_none())
            {
                let before = exchange.best_cost();
                worker.step(exchange);
                credit += if exchange.best_cost() < before { 1.0 } else { share - 1.0 };
            } else if let Some(engines) = &mut engines {
                engines.step(job, exchange)?;
                credit += share;
            }
            Ok(())
        };
        while take_turn().map_err(|limit| exchange.stop(limit)).is_ok() {}
        Ok(engines.map_or_else(Stats::default, |engines| engines.stats()))
    }

    fn engines(
        &self,
        job: &Job<'a>,
        thread: usize,
        exchange: &Exchange,
    ) -> Result<Engines<'a>, Error> {
        let loaded = job.for_learning()?;
        let is_sum = loaded.cost_terms.terms.len() > 1;
        let mut learner = Learner::new(job, loaded, thread);
        let has_engine = |&thread: &usize| self.worker_share(thread) < 1.0;
        let is_alone = (0..self.options.threads).filter(has_engine).count() == 1;
        learner.outbox = (!is_alone).then(Vec::new);
        if !self.hints.is_empty() {
            exchange.offer(self.hints.iter().copied());
            let hints =
                self.hints.iter().filter_map(|&(var, v)| Some((self.model.index_of(var).ok()?, v)));
            learner.follow(hints).unwrap_or_else(|limit| exchange.stop(limit));
        }
        let neighbourhood_share = if thread % 2 == 1 {
            neighbourhoods::SPECIALIST_SHARE
        } else if is_alone && self.plug_in.is_none() {
            neighbourhoods::LONE_SHARE
        } else {
            neighbourhoods::MINOR_SHARE
        };
        let loading_turns = learner.loading_turns();
        // They would not keep to a declared order.
        let has_cores = is_sum && thread == 0 && !learner.is_strict;
        Ok(Engines {
            optimiser: Optimiser::new(learner, thread, neighbourhood_share),
            thread,
            cores: None,
            core_credit: if has_cores { -loading_turns } else { NEVER },
            relaxed: None,
            // A front end's own search is a better use of the time.
            relaxed_credit: if self.plug_in.is_none() {
                relaxed::first_credit(loading_turns, self.options.head_start)
            } else {
                NEVER
            },
            linearity: job.linearity(),
        })
    }

    /// A tiny model is solved before the cores get a turn, so the harness runs them alone.
    #[cfg(test)]
    pub(crate) fn solve_by_cores(&self) -> Outcome {
        let mut report = |_: Progress| {};
        let job = self.prepare(Purpose::Optimise).unwrap();
        let exchange = Exchange::new(self.model, job.budget.clone(), &mut report);
        let mut cores = new_cores(&job, &exchange);
        while cores.step(&exchange, 100).is_ok() {}
        exchange.outcome(Stats::default())
    }
}

fn new_cores<'a>(job: &Job<'a>, exchange: &Exchange) -> Cores<'a> {
    let loaded = job.for_learning().expect("the optimiser has loaded the same model");
    let terms = loaded.cost_terms.clone();
    Cores::new(Learner::new(job, loaded, 0), &terms, exchange.cost_bound())
}

/// The engines of one thread.
struct Engines<'a> {
    optimiser: Optimiser<'a>,
    /// Built at its first turn.
    cores: Option<Cores<'a>>,
    /// The turns that it is owed.
    core_credit: f64,
    /// The same for the search with the relaxation.
    relaxed: Option<BranchAndCut<'a>>,
    relaxed_credit: f64,
    linearity: f64,
    thread: usize,
}

/// The credit of a search that gets no turn.
const NEVER: f64 = f64::NEG_INFINITY;

impl<'a> Engines<'a> {
    fn step(&mut self, job: &Job<'a>, exchange: &Exchange) -> Result<(), Limit> {
        if self.relaxed_credit <= 0.0 {
            let before = self.work_without_relaxation();
            self.step_without_relaxation(job, exchange)?;
            // One conflict in a very long sum can take several turns.
            let turns = ((self.work_without_relaxation() - before) as f64 / TURN as f64).max(1.0);
            let search = self.relaxed.as_ref();
            let closed = search.map_or(0.0, |own| own.share_closed(exchange.best_cost()));
            let has_had_trial = search.is_some_and(BranchAndCut::has_had_trial);
            self.relaxed_credit += turns * relaxed::turns(self.linearity, closed, has_had_trial);
            return Ok(());
        }
        let search = match &mut self.relaxed {
            Some(search) => search,
            none => none.insert(BranchAndCut::new(job, self.thread)?),
        };
        let before = search.work();
        let best = exchange.best_cost();
        search.step(exchange, TURN)?;
        // A turn that improves is free. One round of cuts can cost several.
        if exchange.best_cost() == best {
            self.relaxed_credit -= (search.work() - before) as f64 / TURN as f64;
        }
        Ok(())
    }

    fn work_without_relaxation(&self) -> u64 {
        let of_cores = self.cores.as_ref().map_or(0, |cores| cores.learner.engine.store.work);
        self.optimiser.learner.engine.store.work + of_cores
    }

    fn step_without_relaxation(&mut self, job: &Job<'a>, exchange: &Exchange) -> Result<(), Limit> {
        let best = exchange.best_cost();
        if best == NO_SOLUTION {
            return self.optimiser.step(exchange);
        }
        if self.core_credit > 0.0 {
            self.core_credit -= 1.0;
            return self.cores.get_or_insert_with(|| new_cores(job, exchange)).step(exchange, TURN);
        }
        let closed = self.cores.as_ref().map_or(0.0, |cores| cores.share_closed(best));
        self.core_credit += cores::BASE_TURNS + cores::EARNED_TURNS * closed * closed;
        self.optimiser.step(exchange)
    }

    fn stats(&self) -> Stats {
        let mut stats = self.optimiser.learner.stats;
        self.relaxed.iter().for_each(|own| stats += own.learner.stats);
        self.cores.iter().for_each(|cores| stats += cores.learner.stats);
        stats
    }
}
