//! Runs a method to list or count solutions.

use std::borrow::Cow;
use std::ops::ControlFlow;
use std::time::Instant;

use anyhow::{Result, bail, ensure};
use clap::ValueEnum;
use csp::{Limit, Order, Solution, Solver, Stats};

use super::board::Board;
use super::check::Checker;
use super::count::{self, Resumable};
use super::list::list;
use super::model::Queens;
use super::{construct, repair, symmetry};
use crate::apps::limits::Limits;
use crate::apps::meter::Meter;
use crate::io::report::Summary;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Method {
    /// The best method for the job
    Auto,
    /// The general engine, only checking each queen
    Backtrack,
    /// The general engine, with forward checking
    Forward,
    /// The general engine, propagating to a fixpoint
    Propagate,
    /// The general engine, with clause learning
    Learn,
    /// The classic search on three bit masks
    Bitmask,
    /// Counts by joining half boards
    Halves,
    /// One random solution, by local search
    Repair,
    /// One solution, from a formula
    Construct,
}

/// The largest board that is held in memory. `construct` goes beyond it.
pub const MAX_STORED_N: usize = repair::MAX_N;

impl Method {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// The engine's method, if this one runs on the engine.
    pub fn on_engine(self) -> Option<csp::Method> {
        match self {
            Method::Backtrack => Some(csp::Method::Backtrack),
            Method::Forward => Some(csp::Method::Forward),
            Method::Propagate => Some(csp::Method::Propagate),
            Method::Learn => Some(csp::Method::Learn),
            _ => None,
        }
    }

    pub fn finds_only_one(self) -> bool {
        matches!(self, Method::Repair | Method::Construct)
    }

    pub fn takes_given_squares(self) -> bool {
        self.on_engine().is_some() || self == Method::Repair
    }
}

/// One job for one method, which is not `Auto` and suits the job.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub board: &'a Board,
    pub method: Method,
    pub order: Order,
    /// Places one queen in each column, by searching the transposed board.
    pub by_columns: bool,
    /// Only one solution of each class under rotation and reflection.
    pub unique: bool,
    pub limits: &'a Limits,
}

impl Search<'_> {
    /// Calls `visit` with each solution, once it has passed the checker, until `visit` breaks.
    pub fn list(&self, mut visit: impl FnMut(&[usize]) -> ControlFlow<()>) -> Result<Summary> {
        let (started, n, mut found) = (Instant::now(), self.board.n, false);
        ensure!(n <= MAX_STORED_N, "{} takes N up to {MAX_STORED_N}", self.method.name());
        let mut checker = Checker::new(n);
        let mut visit = |columns: &[usize]| {
            if self.unique && !symmetry::is_first_of_class(columns) {
                return ControlFlow::Continue(());
            }
            checker.confirm(self.board, columns.iter().copied());
            found = true;
            visit(columns)
        };
        let (stopped, stats) = match (self.method.on_engine(), self.method) {
            _ if self.board.contradiction().is_some() => (None, Stats::default()),
            (Some(method), _) => {
                let board = self.oriented_board();
                let queens = Queens::new(&board)?;
                let mut solutions = self.solver(&queens, method).solutions()?;
                let _ =
                    solutions.try_for_each(|found| visit(&self.columns(&board, &queens, &found)));
                (solutions.stopped(), solutions.stats())
            }
            (None, Method::Halves) => {
                bail!("halves only counts: add --count, or choose another method")
            }
            // Neither a formula nor local search can prove that there is no solution.
            (None, method) if method == Method::Bitmask || n == 2 || n == 3 => {
                let (stopped, nodes) =
                    list(n, self.limits, |columns| visit(&self.upright(columns.into())))?;
                (stopped, Stats { nodes, ..Stats::default() })
            }
            (None, Method::Construct) => {
                let _ = construct(n).map(|columns| visit(&Vec::from_iter(columns)));
                (None, Stats { nodes: n as u64, ..Stats::default() })
            }
            (None, _) => {
                let (result, nodes) = repair::repair(self.board, self.limits);
                (result.map(|columns| visit(&columns)).err(), Stats { nodes, ..Stats::default() })
            }
        };
        Ok(Summary::of_search(found, stopped, Stats { time: started.elapsed(), ..stats }))
    }

    /// The number of solutions, unless a limit comes first, or `state` holds only a shard of the
    /// count. `progress` gets the fraction done.
    pub fn count(
        &self,
        state: Option<&Resumable>,
        progress: &(dyn Fn(f64) + Sync),
    ) -> Result<(Option<u128>, Summary)> {
        let started = Instant::now();
        let (total, stopped, stats) = match self.method.on_engine() {
            _ if self.board.contradiction().is_some() => (Some(0), None, Stats::default()),
            None => self.count_without_engine(state, progress)?,
            Some(_) if self.unique => {
                let mut total = 0;
                let Summary { stopped, stats, .. } = self.list(|_| {
                    total += 1;
                    ControlFlow::Continue(())
                })?;
                (stopped.is_none().then_some(total), stopped, stats)
            }
            Some(method) => {
                let count = self.solver(&Queens::new(&self.oriented_board())?, method).count()?;
                (count.total.map(u128::from), count.stopped, count.stats)
            }
        };
        let mut summary = Summary::of_search(
            total > Some(0),
            stopped,
            Stats { time: started.elapsed(), ..stats },
        );
        if total.is_none() {
            summary.status = csp::Status::Unknown;
        }
        Ok((total, summary))
    }

    fn count_without_engine(
        &self,
        state: Option<&Resumable>,
        progress: &(dyn Fn(f64) + Sync),
    ) -> Result<(Option<u128>, Option<Limit>, Stats)> {
        let method = if self.method == Method::Halves {
            count::Method::Halves
        } else {
            count::Method::Bitmask
        };
        let meter = Meter::new(self.limits);
        let threads = self.limits.threads;
        let count = match state {
            Some(state) => state.count(self.unique, threads, &meter, progress)?,
            None => count::count(self.board.n, method, self.unique, threads, &meter, progress)?,
        };
        let is_whole = state.is_none_or(|state| state.shard.is_none());
        let total =
            if is_whole { count.map(|count| count.unique.unwrap_or(count.total)) } else { None };
        Ok((total, meter.stopped(), Stats { nodes: meter.work(), ..Stats::default() }))
    }

    /// The board as the search sees it.
    pub fn oriented_board(&self) -> Cow<'_, Board> {
        if self.by_columns {
            Cow::Owned(self.board.transposed())
        } else {
            Cow::Borrowed(self.board)
        }
    }

    /// A solution of the oriented board, as one of the user's board.
    fn upright<'c>(&self, mut columns: Cow<'c, [usize]>) -> Cow<'c, [usize]> {
        if self.by_columns {
            symmetry::TRANSPOSE.apply(&Vec::from(&*columns), columns.to_mut());
        }
        columns
    }

    pub fn columns(&self, oriented: &Board, queens: &Queens, solution: &Solution) -> Vec<usize> {
        let mut columns = vec![0; oriented.n];
        oriented.queens.iter().for_each(|given| columns[given.row] = given.column);
        queens.fill(solution, &mut columns);
        self.upright(columns.into()).into_owned()
    }

    pub fn solver<'m>(&self, queens: &'m Queens, method: csp::Method) -> Solver<'m> {
        self.limits.solver(&queens.model).method(method).order(self.order)
    }
}
