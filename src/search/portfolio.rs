//! Solving and optimising: engines and a plugged-in worker take turns on each thread.

use super::cores::Cores;
use super::depth_first::DepthFirst;
use super::exchange::{Exchange, NO_SOLUTION, Progress};
use super::learning::Learner;
use super::optimise::{Optimiser, TURN, descend};
use super::{Method, Outcome, Solver, Stats};
use crate::engine::{Cancel, Limit};
use crate::model::{Error, Purpose};
use crate::threads::on_threads;

/// A search of your own, such as a local search, that runs beside the engine.
/// See [`Solver::worker`].
///
/// ```
/// # use csp::*;
/// # let mut model = Model::new();
/// struct Guess(Var);
///
/// impl Worker for Guess {
///     fn step(&mut self, exchange: &Exchange) {
///         exchange.offer([(self.0, 31_337)]);
///         exchange.spend(1);
///     }
/// }
///
/// let x = model.int(0..1_000_000);
/// model.require(predicate([x], |values| values[0] == 31_337));
/// let outcome = model.solver().worker(0.5, |_| Guess(x)).solve()?;
/// assert_eq!(outcome.solution.unwrap()[x], 31_337);
/// # Ok::<(), Error>(())
/// ```
pub trait Worker {
    /// Takes one turn of a few milliseconds. To keep runs repeatable, measure it by counting moves,
    /// not by the clock.
    fn step(&mut self, exchange: &Exchange);
}

type MakeWorker<'a> = dyn Fn(usize) -> Box<dyn Worker + 'a> + Sync + 'a;

pub(super) struct PlugIn<'a> {
    share: f64,
    make: Box<MakeWorker<'a>>,
}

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
        let exchange = Exchange::new(self.model, self.budget(), &mut report);
        let mut stats = Stats::default();
        if matches!(self.method, Method::Auto | Method::Learn) {
            for effort in on_threads(self.threads, |thread| self.run_thread(thread, &exchange)) {
                stats += effort?;
            }
        } else {
            let lowered = self.lower(false, Purpose::Optimise, &exchange.budget)?;
            let cost = lowered.cost;
            exchange.raise_bound(lowered.engine.store.min(cost));
            let mut search = DepthFirst::new(self, lowered, &exchange.budget, ());
            descend(&mut search, cost, &exchange).unwrap_or_else(|limit| exchange.stop(limit));
            stats = search.stats;
        }
        Ok(exchange.outcome(stats))
    }

    /// The plugged-in worker's share of one thread. It fills the last threads first.
    fn worker_share(&self, thread: usize) -> f64 {
        let wanted =
            self.plug_in.as_ref().map_or(0.0, |plug_in| plug_in.share) * self.threads as f64;
        (wanted - (self.threads - 1 - thread) as f64)
            .clamp(0.0, if thread == 0 { 0.99 } else { 1.0 })
    }

    fn run_thread(&self, thread: usize, exchange: &Exchange) -> Result<Stats, Error> {
        let _end = EndOnDrop(&exchange.budget.interrupt.finished);
        let share = self.worker_share(thread);
        let plug_in = self.plug_in.as_ref().filter(|_| share > 0.0);
        // Thread 0 always lowers the model, and does so first, since that finds its mistakes.
        let mut engines = (share < 1.0).then(|| self.engines(thread, exchange)).transpose()?;
        let mut worker = plug_in.map(|plug_in| (plug_in.make)(thread));
        // The turns that the worker is owed. It starts, since it tends to find solutions sooner.
        let mut credit = 1.0;
        let mut take_turn = || -> Result<(), Limit> {
            exchange.budget.interrupt.check()?;
            match (&mut worker, &mut engines) {
                (Some(worker), engines) if credit > 0.0 || engines.is_none() => {
                    let before = exchange.best_cost();
                    worker.step(exchange);
                    credit += if exchange.best_cost() < before { 1.0 } else { share - 1.0 };
                }
                (_, engines) => {
                    engines.iter_mut().try_for_each(|engines| engines.step(self, exchange))?;
                    credit += share;
                }
            }
            Ok(())
        };
        while take_turn().map_err(|limit| exchange.stop(limit)).is_ok() {}
        Ok(engines.map_or_else(Stats::default, |engines| engines.stats()))
    }

    fn engines(&self, thread: usize, exchange: &Exchange) -> Result<Engines<'a>, Error> {
        let lowered = self.lower(true, Purpose::Optimise, &exchange.budget)?;
        let is_sum = lowered.cost_parts.0.len() > 1;
        exchange.raise_bound(lowered.engine.store.min(lowered.cost));
        let mut learner = Learner::new(self, lowered, &exchange.budget, thread);
        let engines = (0..self.threads).filter(|&thread| self.worker_share(thread) < 1.0).count();
        learner.outbox = (engines > 1).then(Vec::new);
        if !self.hints.is_empty() {
            exchange.offer(self.hints.iter().copied());
            let hints =
                self.hints.iter().filter_map(|&(var, v)| Some((self.model.index_of(var).ok()?, v)));
            learner.follow(hints).unwrap_or_else(|limit| exchange.stop(limit));
        }
        // Every other engine concentrates on neighbourhoods, unless a worker improves solutions.
        let neighbourhood_share = match (&self.plug_in, engines, thread % 2) {
            (_, 2.., 1) => 0.8,
            (None, 1, _) => 0.15,
            _ => 0.03,
        };
        // The first turn comes once the search has taken about as long as a second engine would.
        let size = learner.engine.store.variables() + learner.engine.clause_literals() / 4;
        let is_wanted = is_sum && thread == 0 && !learner.is_strict;
        let core_credit =
            if is_wanted { -200.0 * size as f64 / TURN as f64 } else { f64::NEG_INFINITY };
        let optimiser = Optimiser::new(learner, thread, neighbourhood_share);
        Ok(Engines { optimiser, cores: None, core_credit })
    }

    fn cores(&self, exchange: &Exchange) -> Cores<'a> {
        let lowered = self.lower(true, Purpose::Optimise, &exchange.budget);
        let mut lowered = lowered.expect("the optimiser has the same model");
        let parts = std::mem::take(&mut lowered.cost_parts);
        Cores::new(Learner::new(self, lowered, &exchange.budget, 0), parts, exchange.cost_bound())
    }
}

#[cfg(test)]
impl Solver<'_> {
    /// A tiny model is solved before the cores get a turn, so the harness runs them alone.
    pub(crate) fn solve_by_cores(&self) -> Outcome {
        let mut report = |_: Progress| {};
        let exchange = Exchange::new(self.model, self.budget(), &mut report);
        let mut cores = self.cores(&exchange);
        while cores.step(&exchange, 100).is_ok() {}
        exchange.outcome(Stats::default())
    }
}

/// The engines of one thread.
struct Engines<'a> {
    optimiser: Optimiser<'a>,
    /// Built at its first turn.
    cores: Option<Cores<'a>>,
    /// The turns that it is owed.
    core_credit: f64,
}

impl<'a> Engines<'a> {
    fn step(&mut self, solver: &Solver<'a>, exchange: &Exchange) -> Result<(), Limit> {
        let best = exchange.best_cost();
        if self.core_credit <= 0.0 || best == NO_SOLUTION {
            // Cores get more turns the more of the gap they have closed.
            let closed = self.cores.as_ref().map_or(0.0, |cores| cores.share_closed(best));
            let turns = 0.2 + 3.0 * closed * closed;
            self.core_credit += if best == NO_SOLUTION { 0.0 } else { turns };
            return self.optimiser.step(exchange);
        }
        self.core_credit -= 1.0;
        self.cores.get_or_insert_with(|| solver.cores(exchange)).step(exchange, TURN)
    }

    fn stats(&self) -> Stats {
        let mut stats = self.optimiser.learner.stats;
        self.cores.iter().for_each(|cores| stats += cores.learner.stats);
        stats
    }
}
