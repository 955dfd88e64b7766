//! The solver: its options, and the searches that they select.

mod activity;
mod branching;
mod budget;
mod conflict;
mod cores;
mod count;
mod declared;
mod depth_first;
mod exchange;
mod learning;
mod neighbourhood;
mod observer;
mod optimise;
mod outcome;
mod portfolio;
mod solutions;

use std::time::{Duration, Instant};

pub use conflict::Conflict;
pub use exchange::{Exchange, Progress};
pub use observer::{Event, Observer, State};
pub use outcome::{Count, Outcome, Stats, Status};
pub use portfolio::Worker;
pub use solutions::Solutions;

use crate::engine::{Cancel, Engine};
use crate::model::{Error, Lowered, Model, Purpose, Var};
use budget::Budget;

/// How the solver searches. The first three are one depth-first search at three strengths.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// `Learn` for [`Solver::solve`], and `Propagate` to list or count solutions.
    #[default]
    Auto,
    /// Plain backtracking: each assignment is checked, and nothing is filtered.
    Backtrack,
    /// Forward checking: each assignment filters the variables that share a constraint with it.
    Forward,
    /// Each assignment is propagated to a fixpoint.
    Propagate,
    /// Propagation with clause learning and restarts.
    Learn,
}

/// Which variable the search takes next. Ties go to the variable that was made first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    /// With learning, the variables of recent conflicts, in turns with any that the model
    /// [declares](Model::branch). Without, those first, and then `DomWdeg` among the next few hundred.
    #[default]
    Auto,
    /// What the model [declares](Model::branch), and then as `Auto`.
    Declared,
    /// The order in which they were made. Solutions then come in lexicographic order.
    Given,
    /// The fewest values left.
    FirstFail,
    /// The fewest values left for each failure of the variable's constraints.
    DomWdeg,
}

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
    method: Method,
    order: Order,
    threads: usize,
    seed: Option<u64>,
    time_limit: Option<Duration>,
    node_limit: Option<u64>,
    cancel: Cancel,
    hints: Vec<(Var, i64)>,
    plug_in: Option<portfolio::PlugIn<'a>>,
}

impl Model {
    /// A solver with the default options: one thread and no limits.
    pub fn solver(&self) -> Solver<'_> {
        Solver {
            model: self,
            method: Method::Auto,
            order: Order::Auto,
            threads: 1,
            seed: None,
            time_limit: None,
            node_limit: None,
            cancel: Cancel::new(),
            hints: vec![],
            plug_in: None,
        }
    }
}

impl Solver<'_> {
    /// Chooses how to search.
    pub fn method(self, method: Method) -> Self {
        Solver { method, ..self }
    }

    /// Chooses the order of variables.
    pub fn order(self, order: Order) -> Self {
        Solver { order, ..self }
    }

    /// Sets the threads for a depth-first count or a learning solve. Other searches use one.
    /// With one thread and no time limit, every run gives the same result.
    pub fn threads(self, threads: usize) -> Self {
        Solver { threads: threads.max(1), ..self }
    }

    /// Tries values in a random order that depends on `seed`, instead of the least first.
    pub fn seed(self, seed: u64) -> Self {
        Solver { seed: Some(seed), ..self }
    }

    /// Stops each search this long after it begins.
    pub fn time_limit(self, limit: Duration) -> Self {
        Solver { time_limit: Some(limit), ..self }
    }

    /// Stops each search after this many nodes, over all threads.
    pub fn node_limit(self, limit: u64) -> Self {
        Solver { node_limit: Some(limit), ..self }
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
    pub fn cancel_with(self, cancel: &Cancel) -> Self {
        Solver { cancel: cancel.clone(), ..self }
    }

    /// Values for a learning search to try first. They need not be complete, or a solution.
    pub fn hints(mut self, hints: impl IntoIterator<Item = (Var, i64)>) -> Self {
        self.hints.extend(hints);
        self
    }

    fn budget(&self) -> Budget {
        let deadline = self.time_limit.and_then(|limit| Instant::now().checked_add(limit));
        Budget::new(deadline, self.node_limit, self.cancel.clone())
    }

    fn lower(&self, learning: bool, purpose: Purpose, budget: &Budget) -> Result<Lowered, Error> {
        self.hints.iter().try_for_each(|&(var, _)| self.model.index_of(var).map(drop))?;
        let mut engine = Engine::new(learning, budget.interrupt.clone());
        engine.is_textbook =
            !learning && matches!(self.method, Method::Backtrack | Method::Forward);
        self.model.lower(engine, purpose)
    }
}
