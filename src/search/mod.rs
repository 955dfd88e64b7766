//! The solver, and the searches that its options select.

mod activity;
mod allowance;
#[cfg(test)]
mod alone;
#[cfg(test)]
mod audit;
mod bandit;
mod branch_and_cut;
mod branching;
mod budget;
mod conflict;
mod cores;
mod count;
mod cutting;
mod declared;
mod depth_first;
mod enumerate;
mod exchange;
mod forward_checking;
mod fraction;
mod guide;
mod job;
mod learning;
mod lists;
mod local;
mod neighbourhoods;
mod observer;
mod optimise;
mod options;
mod outcome;
mod path;
mod policy;
mod portfolio;
mod prover;
mod pseudo_costs;
mod restarts;
mod restrictions;
mod sharing;
mod shortage;
mod solutions;
mod stride;
mod targets;
mod team;
mod textbook;
mod tree;
mod worker;

use std::time::Duration;

pub use conflict::Conflict;
pub use exchange::{Exchange, Progress};
pub use observer::{Event, Observer, State};
pub use options::{Method, Order};
pub use outcome::{Count, Outcome, Stats, Status};
pub use solutions::Solutions;
pub use worker::Worker;

use crate::engine::Cancel;
use crate::model::{Error, Model, Purpose, Var};
use crate::presolve::Keep;
use job::Job;
use options::Options;

/// The options of a search, from [`Model::solver`].
///
/// ```
/// # use csp::*;
/// # let mut model = Model::new();
/// let digits = model.ints(4, 0..=9);
/// model.require(sum(&digits).eq(3));
/// let solver = model.solver().threads(2).time_limit(std::time::Duration::from_secs(60));
/// assert_eq!(solver.count()?.total, Some(20));
/// # Ok::<(), Error>(())
/// ```
#[must_use = "a solver does nothing until it is asked to solve, count or list"]
pub struct Solver<'a> {
    model: &'a Model,
    options: Options,
    hints: Vec<(Var, i64)>,
    plug_in: Option<worker::PlugIn<'a>>,
}

impl Model {
    /// A solver with the default options: one thread and no limits.
    pub fn solver(&self) -> Solver<'_> {
        Solver { model: self, options: Options::default(), hints: vec![], plug_in: None }
    }
}

impl<'a> Solver<'a> {
    /// Chooses how to search.
    pub fn method(mut self, method: Method) -> Self {
        self.options.method = method;
        self
    }

    /// Chooses the order of variables.
    pub fn order(mut self, order: Order) -> Self {
        self.options.order = order;
        self
    }

    /// Sets the threads for a depth-first count or a learning solve. Other searches use one.
    /// With one thread and no time limit, every run gives the same result.
    pub fn threads(mut self, threads: usize) -> Self {
        self.options.threads = threads.max(1);
        self
    }

    /// Tries values in a random order that depends on `seed`, instead of the least first.
    pub fn seed(mut self, seed: u64) -> Self {
        self.options.seed = Some(seed);
        self
    }

    /// Stops each search this long after it begins.
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.options.time_limit = Some(limit);
        self
    }

    /// Stops each search after this many nodes, over all threads.
    pub fn node_limit(mut self, limit: u64) -> Self {
        self.options.node_limit = Some(limit);
        self
    }

    /// Stops the search when `cancel` is raised.
    ///
    /// ```
    /// # use csp::*;
    /// # let mut model = Model::new();
    /// model.ints(30, 0..=9);
    /// let cancel = Cancel::new();
    /// cancel.cancel();
    /// let count = model.solver().cancel_with(&cancel).count()?;
    /// assert_eq!((count.total, count.stopped), (None, Some(Limit::Cancelled)));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn cancel_with(mut self, cancel: &Cancel) -> Self {
        self.options.cancel = cancel.clone();
        self
    }

    /// Values for a learning search to try first. They need not be complete, or a solution.
    pub fn hints(mut self, hints: impl IntoIterator<Item = (Var, i64)>) -> Self {
        self.hints.extend(hints);
        self
    }

    #[cfg(test)]
    pub(crate) fn thresholds(mut self, thresholds: crate::propagators::Thresholds) -> Self {
        self.options.thresholds = thresholds;
        self
    }

    /// A tiny model is solved before the relaxation gets a turn, so this gives it all of them.
    #[cfg(test)]
    pub(crate) fn relaxed(mut self) -> Self {
        self.options.head_start = f64::MAX;
        self
    }

    /// Starts the clock, and presolves the model.
    fn prepare(&self, purpose: Purpose) -> Result<Job<'a>, Error> {
        self.hints.iter().try_for_each(|&(var, _)| self.model.index_of(var).map(drop))?;
        let mut job = Job::new(self.model, &self.options, purpose, self.keep(purpose))?;
        // The other methods are there to show what they do by themselves.
        let may_relax = matches!(self.options.method, Method::Auto | Method::Learn);
        if purpose == Purpose::Enumerate && may_relax && job.has_shortage() {
            job.presolved = self.model.refuted().into();
        }
        Ok(job)
    }

    /// What presolve must keep for this search.
    fn keep(&self, purpose: Purpose) -> Keep {
        let Options { method, order, seed, .. } = self.options;
        if matches!(method, Method::Backtrack | Method::Forward) {
            return Keep::Constraints;
        }
        // Each of these steers towards particular solutions, which must then still be there. So
        // does the lack of an objective: the least values are expected first.
        let is_steered = !self.hints.is_empty()
            || seed.is_some()
            || order != Order::Auto
            || self.plug_in.is_some()
            || self.model.objective_at(0).is_none();
        if purpose == Purpose::Optimise && !is_steered { Keep::Optimum } else { Keep::Solutions }
    }
}
