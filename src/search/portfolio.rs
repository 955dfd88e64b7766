//! Solving and optimising: engines and a plugged-in worker take turns on each thread.

use super::depth_first::DepthFirst;
use super::exchange::{Exchange, Progress};
use super::job::Job;
use super::learning::Learner;
use super::optimise::descend;
use super::policy::{MIN_ENGINE_SHARE, Role};
use super::team::Team;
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
        let mut team = (share < 1.0).then(|| self.team(job, thread, exchange)).transpose()?;
        let mut worker = match &self.plug_in {
            Some(plug_in) if share > 0.0 => Some((plug_in.make)(thread)),
            _ => None,
        };
        // The turns that the worker is owed. It starts, since it tends to find solutions sooner.
        let mut credit = 1.0;
        let mut take_turn = || -> Result<(), Limit> {
            exchange.budget.interrupt.check()?;
            if let Some(worker) = &mut worker
                && (credit > 0.0 || team.is_none())
            {
                let before = exchange.best_cost();
                worker.step(exchange);
                credit += if exchange.best_cost() < before { 1.0 } else { share - 1.0 };
            } else if let Some(team) = &mut team {
                team.step(job, exchange)?;
                credit += share;
            }
            Ok(())
        };
        while take_turn().map_err(|limit| exchange.stop(limit)).is_ok() {}
        Ok(team.map_or_else(Stats::default, |team| team.stats()))
    }

    fn team(&self, job: &Job<'a>, thread: usize, exchange: &Exchange) -> Result<Team<'a>, Error> {
        let mut learner = Learner::new(job, job.for_learning()?, thread);
        let has_engine = |&thread: &usize| self.worker_share(thread) < 1.0;
        let is_alone = (0..self.options.threads).filter(has_engine).count() == 1;
        learner.outbox = (!is_alone).then(Vec::new);
        if !self.hints.is_empty() {
            exchange.offer(self.hints.iter().copied());
            let hints =
                self.hints.iter().filter_map(|&(var, v)| Some((self.model.index_of(var).ok()?, v)));
            learner.follow(hints).unwrap_or_else(|limit| exchange.stop(limit));
        }
        let role = match thread % 2 {
            1 => Role::Finder,
            _ if is_alone && self.plug_in.is_none() => Role::Alone,
            _ => Role::Prover,
        };
        Ok(Team::new(job, learner, thread, role, self.plug_in.is_some()))
    }
}
