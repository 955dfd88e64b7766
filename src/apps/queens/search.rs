//! A request from start to end: choose a method, run it, and fall back on another if need be.

use std::io::{self, Write};
use std::ops::ControlFlow;

use anyhow::Result;
use csp::{Stats, Status};

use super::board::Board;
use super::check::Checker;
use super::choice::Choice;
use super::count::{Parts, Resumable};
use super::method::Method;
use super::outcome::Outcome;
use super::request::{Goal, Request};
use super::run::Run;
use super::solution::{Columns, Formula, Solution};
use super::trace::{self, Trace};
use crate::apps::limits::Limits;
use crate::io::report::Summary;
use crate::io::{Error, Format};

/// The first solution in lexicographic order takes hours on some larger boards.
const MAX_QUICK_LEXICOGRAPHIC_N: usize = 35;
/// Past this size the formula is only streamed, so that it needs no memory.
const MAX_CHECKED_FORMULA_N: usize = 10_000_000;

/// Finds one solution, by the best method. It is in [`Outcome::solution`].
pub fn solve<'a>(board: &'a Board, limits: &Limits) -> Result<Outcome<'a>, Error> {
    let request = Request::default();
    let search = Search::new(board, &request, limits)?;
    search.first_run().check_size()?;
    let mut solution = None;
    let outcome = search.run(|found| {
        solution = Some(found.to_vec());
        Ok(())
    })?;
    Ok(Outcome { solution, ..outcome })
}

/// Counts the solutions, by the best method. Their number is in [`Outcome::total`].
pub fn count<'a>(board: &'a Board, limits: &Limits) -> Result<Outcome<'a>, Error> {
    let request = Request { goal: Goal::Count, ..Request::default() };
    Search::new(board, &request, limits)?.run(|_| Ok(()))
}

/// News of a count.
#[derive(Clone, Copy, Debug)]
pub enum Progress {
    /// Its [`State`](super::State) has been read.
    Resumed(Parts),
    /// This fraction is done. It grows about evenly with time.
    Done(f64),
}

/// A request, with the method chosen for it.
///
/// ```
/// use csp::Limits;
/// use csp::queens::{Board, Goal, Request, Search};
///
/// let board = Board::new(6)?;
/// let request = Request { goal: Goal::First(2), ..Request::default() };
/// let mut solutions = vec![];
/// Search::new(&board, &request, &Limits::default())?.run(|solution| {
///     solutions.push(solution.to_vec());
///     Ok(())
/// })?;
/// assert_eq!(solutions, [[1, 3, 5, 0, 2, 4], [2, 5, 1, 4, 0, 3]]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Search<'a> {
    pub(super) board: &'a Board,
    pub(super) request: Request,
    limits: Limits,
    choice: Choice,
}

impl<'a> Search<'a> {
    /// Fails if the request's method or order does not suit the board or the goal.
    pub fn new(board: &'a Board, request: &Request, limits: &Limits) -> Result<Self, Error> {
        let choice = Choice::new(board, request, limits)?;
        Ok(Search { board, request: request.clone(), limits: limits.clone(), choice })
    }

    /// Whether `Auto` must keep lexicographic order on a board so large that this can take hours.
    /// A seed lifts that need.
    pub fn may_take_hours(&self) -> bool {
        let is_lexicographic = self.choice.order == csp::Order::Given
            && self.limits.seed.is_none()
            && !self.choice.method.finds_only_one()
            && !self.request.is_count();
        is_lexicographic
            && self.request.method == Method::Auto
            && self.board.missing() > MAX_QUICK_LEXICOGRAPHIC_N
    }

    /// The formats of its results. [`write_page`](Self::write_page) writes HTML, and a
    /// [`Writer`](super::Writer) the others.
    pub fn formats(&self) -> &'static [Format] {
        if self.request.is_count() {
            &[Format::Text, Format::Json]
        } else if self.request.trace {
            &[Format::Text, Format::Json, Format::Svg, Format::Html]
        } else {
            &[Format::Text, Format::Json, Format::Svg]
        }
    }

    /// Records the steps that [`run`](Self::run) will take.
    pub fn trace(&self) -> Result<Trace, Error> {
        Ok(Trace::record(&self.first_run(), self.request.goal.wanted())?)
    }

    /// Writes a page that plays the search: by backtracking, forward checking and propagation.
    pub fn write_page(&self, out: impl Write) -> Result<(), Error> {
        Ok(trace::write_page(&self.first_run(), self.request.goal.wanted(), out)?)
    }

    /// Calls `visit` with each solution that the goal asks for, so never for a count. An error from
    /// `visit` ends the search.
    pub fn run(&self, visit: impl FnMut(Solution) -> io::Result<()>) -> Result<Outcome<'a>, Error> {
        self.run_with(visit, &|_| {})
    }

    /// As [`run`](Self::run). Any thread of a count may call `report`.
    pub fn run_with(
        &self,
        mut visit: impl FnMut(Solution) -> io::Result<()>,
        report: &(dyn Fn(Progress) + Sync),
    ) -> Result<Outcome<'a>, Error> {
        let outcome = if self.request.is_count() {
            self.count(report)
        } else if self.choice.method == Method::Construct
            && let Some(formula) = Formula::new(self.board.n, &self.limits)
        {
            self.stream(&formula, visit)
        } else {
            self.list_with_fallback(&mut visit)
        };
        Ok(outcome?)
    }

    fn first_run(&self) -> Run<'_> {
        self.run_of(self.choice, &self.limits)
    }

    fn run_of<'r>(&'r self, choice: Choice, limits: &'r Limits) -> Run<'r> {
        let Choice { method, order } = choice;
        let Request { by_columns, unique, .. } = self.request;
        Run { board: self.board, method, order, by_columns, unique, limits }
    }

    pub(super) fn count(&self, report: &(dyn Fn(Progress) + Sync)) -> Result<Outcome<'a>> {
        let mut resumable = None;
        if let Some(state) = &self.request.state {
            let opened = Resumable::open(self.board.n, &state.folder, state.shard)?;
            report(Progress::Resumed(opened.parts()));
            resumable = Some(opened);
        }
        let progress = |fraction| report(Progress::Done(fraction));
        let (total, summary) = self.first_run().count(resumable.as_ref(), &progress)?;
        Ok(Outcome::new(self.board, self.choice.method, total, summary))
    }

    fn stream(
        &self,
        formula: &Formula,
        mut visit: impl FnMut(Solution) -> io::Result<()>,
    ) -> Result<Outcome<'a>> {
        let n = self.board.n;
        if n <= MAX_CHECKED_FORMULA_N {
            Checker::new(n).confirm(self.board, formula.columns());
        }
        visit(Solution(Columns::Formula(formula)))?;
        let is_whole = formula.stopped().is_none();
        let stats = Stats { nodes: n as u64, failures: 0, time: self.limits.started.elapsed() };
        let summary = Summary::of_search(is_whole, formula.stopped(), stats);
        Ok(Outcome::new(self.board, Method::Construct, is_whole.then_some(1), summary))
    }

    fn list_with_fallback(
        &self,
        visit: &mut impl FnMut(Solution) -> io::Result<()>,
    ) -> Result<Outcome<'a>> {
        let Some(fallback) = self.choice.fallback(self.board, &self.request) else {
            return self.list(visit);
        };
        let work = fallback.after_nodes.into_iter().chain(self.limits.work).min();
        let first = self.list_by(self.choice, &Limits { work, ..self.limits.clone() }, visit)?;
        let has_nodes_left = self.limits.reached(first.summary.stats.nodes + 1).is_none();
        if first.summary.status != Status::Unknown || !has_nodes_left {
            return Ok(first);
        }
        let choice = Choice::with_method(fallback.method, self.board, &self.request, &self.limits)?;
        let mut second = self.list_by(choice, &self.limits, visit)?;
        second.summary.stats += first.summary.stats;
        Ok(second)
    }

    /// By the chosen method alone, with each solution in memory.
    pub(super) fn list(
        &self,
        visit: &mut impl FnMut(Solution) -> io::Result<()>,
    ) -> Result<Outcome<'a>> {
        self.list_by(self.choice, &self.limits, visit)
    }

    fn list_by(
        &self,
        choice: Choice,
        limits: &Limits,
        visit: &mut impl FnMut(Solution) -> io::Result<()>,
    ) -> Result<Outcome<'a>> {
        let wanted = self.request.goal.wanted();
        let mut found = 0;
        let mut visited = Ok(());
        let summary = self.run_of(choice, limits).list(|columns| {
            visited = visit(Solution(Columns::Stored(columns)));
            found += 1;
            if found == wanted || visited.is_err() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        })?;
        visited?;
        let total = summary.stopped.is_none().then_some(found.into());
        Ok(Outcome::new(self.board, choice.method, total, summary))
    }
}
