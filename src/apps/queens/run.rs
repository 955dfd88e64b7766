//! Runs one method to list or count solutions.

use std::borrow::Cow;
use std::ops::ControlFlow;
use std::time::Instant;

use anyhow::{Result, bail, ensure};
use csp::{Limit, Order, Solution, Solver, Stats};

use super::board::{Board, MAX_STORED_N};
use super::check::{Checker, contradiction};
use super::construct::construct;
use super::count::{self, Resumable};
use super::list::list;
use super::method::Method;
use super::model::Queens;
use super::{repair, symmetry};
use crate::apps::limits::Limits;
use crate::apps::meter::Meter;
use crate::io::report::Summary;

/// One job for one method, which is not `Auto` and suits the job.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub board: &'a Board,
    pub method: Method,
    pub order: Order,
    /// Places one queen in each column, by searching the transposed board.
    pub by_columns: bool,
    /// Only one solution of each class under rotation and reflection.
    pub unique: bool,
    pub limits: &'a Limits,
}

impl Run<'_> {
    /// Fails unless a solution fits in memory.
    pub fn check_size(&self) -> Result<()> {
        ensure!(self.board.n <= MAX_STORED_N, "{} takes N up to {MAX_STORED_N}", self.method);
        Ok(())
    }

    /// Calls `visit` with each solution, once it has passed the checker, until `visit` breaks.
    pub fn list(&self, mut visit: impl FnMut(&[usize]) -> ControlFlow<()>) -> Result<Summary> {
        self.check_size()?;
        let started = Instant::now();
        let n = self.board.n;
        let mut found = false;
        let mut checker = Checker::new(n);
        let mut visit = |columns: &[usize]| {
            if self.unique && !symmetry::is_first_of_class(columns) {
                return ControlFlow::Continue(());
            }
            checker.confirm(self.board, columns.iter().copied());
            found = true;
            visit(columns)
        };
        let (stopped, stats) = match self.method {
            _ if contradiction(self.board).is_some() => (None, Stats::default()),
            Method::Auto => unreachable!("a method has been chosen"),
            Method::Backtrack | Method::Forward | Method::Propagate | Method::Learn => {
                let board = self.oriented_board();
                let queens = Queens::new(&board)?;
                let mut solutions = self.solver(&queens).solutions()?;
                let _ =
                    solutions.try_for_each(|found| visit(&self.columns(&board, &queens, &found)));
                (solutions.stopped(), solutions.stats())
            }
            Method::Halves => bail!("halves only counts: add --count, or choose another method"),
            Method::Construct if let Some(columns) = construct(n) => {
                let _ = visit(&Vec::from_iter(columns));
                (None, Stats { nodes: n as u64, ..Stats::default() })
            }
            Method::Repair if n != 2 && n != 3 => {
                let (result, nodes) = repair::repair(self.board, self.limits);
                (result.map(|columns| visit(&columns)).err(), Stats { nodes, ..Stats::default() })
            }
            // Neither a formula nor local search can prove that N = 2 and 3 have no solution.
            Method::Bitmask | Method::Construct | Method::Repair => {
                let meter = Meter::new(self.limits);
                list(n, self.limits, &meter, |columns| visit(&self.upright(columns.into())))?;
                (meter.stopped(), Stats { nodes: meter.work(), ..Stats::default() })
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
            _ if contradiction(self.board).is_some() => (Some(0), None, Stats::default()),
            None => self.count_without_engine(state, progress)?,
            Some(_) if self.unique => {
                let mut total = 0;
                let Summary { stopped, stats, .. } = self.list(|_| {
                    total += 1;
                    ControlFlow::Continue(())
                })?;
                (stopped.is_none().then_some(total), stopped, stats)
            }
            Some(_) => {
                let count = self.solver(&Queens::new(&self.oriented_board())?).count()?;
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

    /// For a method that runs on the engine.
    pub fn solver<'m>(&self, queens: &'m Queens) -> Solver<'m> {
        let method = self.method.on_engine().expect("the caller has checked");
        self.limits.solver(&queens.model).method(method).order(self.order)
    }
}
