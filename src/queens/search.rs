//! Runs a method to list or count solutions.

use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::time::Instant;

use anyhow::{Result, bail, ensure};
use clap::ValueEnum;
use csp::{Limit, Order, Solver, Stats};

use super::check::Checker;
use super::model::{self, Queens};
use super::{count, symmetry};
use crate::limits::Limits;
use crate::report::Summary;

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
}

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
}

/// One job for one method, which is not `Auto`.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub n: usize,
    pub method: Method,
    pub order: Order,
    /// Only one solution of each class under rotation and reflection.
    pub unique: bool,
    pub limits: &'a Limits,
}

impl Search<'_> {
    /// Calls `visit` with each solution, once it has passed the checker, until `visit` breaks.
    pub fn list(&self, mut visit: impl FnMut(&[usize]) -> ControlFlow<()>) -> Result<Summary> {
        let (started, mut found, mut checker) = (Instant::now(), false, None);
        let mut visit = |columns: &[usize]| {
            if self.unique && !symmetry::is_first_of_class(columns) {
                return ControlFlow::Continue(());
            }
            let checker = checker.get_or_insert_with(|| Checker::new(self.n));
            assert!(
                checker.is_solution(columns),
                "the checker rejects a board: please report this"
            );
            found = true;
            visit(columns)
        };
        let (stopped, stats) = match (self.method.on_engine(), self.method) {
            (Some(method), _) => {
                let queens = self.model()?;
                let mut solutions = self.solver(&queens, method).solutions()?;
                let _ = solutions.try_for_each(|solution| visit(&queens.board(&solution)));
                (solutions.stopped(), solutions.stats())
            }
            (None, Method::Bitmask) => self.list_by_bitmask(visit)?,
            (None, method) => {
                bail!("{} only counts: add --count, or choose another method", method.name())
            }
        };
        Ok(Summary::of_search(found, stopped, Stats { time: started.elapsed(), ..stats }))
    }

    fn list_by_bitmask(
        &self,
        mut visit: impl FnMut(&[usize]) -> ControlFlow<()>,
    ) -> Result<(Option<Limit>, Stats)> {
        let (mut solutions, mut stopped) = (count::bitmask::solutions(self.n)?, None);
        while let Some(columns) = solutions.next_unless(|work| {
            stopped = self.limits.reached(work);
            stopped.is_some()
        }) {
            if visit(columns).is_break() {
                break;
            }
        }
        Ok((stopped, Stats { nodes: solutions.work(), ..Stats::default() }))
    }

    /// The number of solutions, unless a limit comes first. `progress` gets the fraction done.
    pub fn count(&self, progress: &(dyn Fn(f64) + Sync)) -> Result<(Option<u128>, Summary)> {
        let started = Instant::now();
        let (total, stopped, stats) = match self.method.on_engine() {
            None => self.count_without_engine(progress)?,
            Some(_) if self.unique => {
                let mut total = 0;
                let Summary { stopped, stats, .. } = self.list(|_| {
                    total += 1;
                    ControlFlow::Continue(())
                })?;
                (stopped.is_none().then_some(total), stopped, stats)
            }
            Some(method) => {
                let count = self.solver(&self.model()?, method).count()?;
                (count.total.map(u128::from), count.stopped, count.stats)
            }
        };
        let stats = Stats { time: started.elapsed(), ..stats };
        Ok((total, Summary::of_search(total.is_some_and(|total| total > 0), stopped, stats)))
    }

    fn count_without_engine(
        &self,
        progress: &(dyn Fn(f64) + Sync),
    ) -> Result<(Option<u128>, Option<Limit>, Stats)> {
        let method = if self.method == Method::Halves {
            count::Method::Halves
        } else {
            count::Method::Bitmask
        };
        let stopped = OnceLock::new();
        let stop =
            |work| self.limits.reached(work).map(|limit| stopped.set((limit, work))).is_some();
        let (total, stopped, nodes) = match count::count(
            self.n,
            method,
            self.unique,
            self.limits.threads,
            &stop,
            progress,
        )? {
            Some(count) => (Some(count.unique.unwrap_or(count.total)), None, count.work),
            None => {
                (None, stopped.get().map(|stop| stop.0), stopped.get().map_or(0, |stop| stop.1))
            }
        };
        Ok((total, stopped, Stats { nodes, ..Stats::default() }))
    }

    fn model(&self) -> Result<Queens> {
        ensure!(self.n <= model::MAX_N, "the general engine takes N up to {}", model::MAX_N);
        Ok(Queens::new(self.n))
    }

    fn solver<'m>(&self, queens: &'m Queens, method: csp::Method) -> Solver<'m> {
        self.limits.solver(&queens.model).method(method).order(self.order)
    }
}
