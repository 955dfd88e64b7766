//! `csp queens`.

mod args;
mod judge;
mod outputs;
mod tables;

use std::io;
use std::ops::ControlFlow;

use anyhow::{Result, ensure};
use csp::{Stats, Status};
use serde_json::{Map, Value, json};

use super::progress::Progress;
use super::{Exit, note, stop_on_signal};
pub use args::Queens;
use args::{By, MAX_WORD_N};
use csp::Limits;
use csp::io::report::Summary;
use csp::queens::board::Board;
use csp::queens::check::Checker;
use csp::queens::count::{Resumable, Shard};
use csp::queens::explain::Cause;
use csp::queens::print::Format;
use csp::queens::search::{MAX_STORED_N, Method, Search};
use csp::queens::trace::{MAX_STEPS, Trace};
use csp::queens::{construct, model, read};
use outputs::Outputs;

/// The first solution in lexicographic order takes hours on some larger boards.
const MAX_QUICK_LEXICOGRAPHIC_N: usize = 35;
/// Past this size the formula is only streamed, so that it needs no memory.
const MAX_CHECKED_FORMULA_N: usize = 10_000_000;
const FIRST_TRY_NODES: u64 = 3000;
/// Without `--explain`, the search for a cause gets this many nodes times squares, and at least
/// `FIRST_TRY_NODES`, on boards up to this size. That is a fraction of a second.
const CAUSE_EFFORT: u64 = 4_000_000;
const MAX_CAUSE_N: usize = 200;

impl Queens {
    pub(super) fn run(&self) -> Result<Exit> {
        let limits = self.common.limits();
        let board = self.read_board()?;
        if let Some(path) = &self.check {
            return judge::judge(path, board, self.format == Some(Format::Json));
        }
        let board = board.expect("the parser requires N or a board");
        if let Some(sizes) = self.n.clone().filter(|sizes| sizes.start() < sizes.end()) {
            return self.tabulate_sizes(sizes, &limits);
        }
        if self.compare {
            return self.compare_methods(&board, &limits);
        }
        let search = self.search(self.method(&board), &board, &limits)?;
        let outputs = Outputs::open(self, &board)?;
        stop_on_signal(&limits);
        if self.count { self.count(&search, outputs) } else { self.list(search, outputs) }
    }

    /// `None` only for `--check` without a size.
    fn read_board(&self) -> Result<Option<Board>> {
        let (first, last) = self.n.clone().map(|sizes| sizes.into_inner()).unzip();
        let has_givens = self.board.is_some() || !self.place.is_empty() || !self.block.is_empty();
        let is_plain_count = self.count && !has_givens && !self.compare && self.state.is_none();
        ensure!(
            first == last || is_plain_count,
            "a range of N needs --count, without given squares, --compare or --state"
        );
        let board = match (&self.board, first) {
            (Some(path), _) => read::board(path)?,
            (None, Some(n)) => Board::empty(n),
            (None, None) => {
                ensure!(!has_givens, "--place and --block need N");
                return Ok(None);
            }
        };
        ensure!(
            first.is_none_or(|n| n == board.n),
            "the board file is {0}×{0}, which is not the N given",
            board.n
        );
        ensure!(
            !has_givens || board.n <= MAX_STORED_N,
            "given squares need an N of at most {MAX_STORED_N}"
        );
        board.with(&self.place, &self.block).map(Some)
    }

    fn search<'a>(
        &self,
        method: Method,
        board: &'a Board,
        limits: &'a Limits,
    ) -> Result<Search<'a>> {
        let order = self.order(method, board)?;
        Ok(Search {
            board,
            method,
            order,
            by_columns: self.by == By::Columns,
            unique: self.unique,
            limits,
        })
    }

    /// Calls `visit` with the solutions that were asked for.
    fn find(
        &self,
        search: &Search,
        mut visit: impl FnMut(&[usize]) -> io::Result<()>,
    ) -> Result<Summary> {
        let (mut left, mut written) = (self.wanted(), Ok(()));
        let summary = search.list(|columns| {
            written = visit(columns);
            left -= 1;
            if left == 0 || written.is_err() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        })?;
        Ok(written.map(|()| summary)?)
    }

    /// Repair and learning finish an easy board at once. For a hard one, `auto` turns to a method
    /// that is better at proofs.
    fn find_with_fallback(&self, search: &mut Search, outputs: &mut Outputs) -> Result<Summary> {
        let (board, limits) = (search.board, search.limits);
        let (fallback, nodes) = match search.method {
            _ if self.method != Method::Auto || self.wanted() > 1 || board.is_empty() => {
                (None, None)
            }
            Method::Repair if board.missing() <= model::MAX_QUEENS => (Some(Method::Learn), None),
            Method::Learn
                if search.order == csp::Order::Auto
                    && board.n <= MAX_WORD_N
                    && self.order.is_none() =>
            {
                (Some(Method::Propagate), Some(FIRST_TRY_NODES))
            }
            _ => (None, None),
        };
        let first_limits =
            Limits { work: nodes.into_iter().chain(limits.work).min(), ..limits.clone() };
        let first = self.find(&Search { limits: &first_limits, ..*search }, |columns| {
            outputs.solution(columns)
        })?;
        match fallback.filter(|_| {
            first.status == Status::Unknown && limits.reached(first.stats.nodes + 1).is_none()
        }) {
            Some(method) => *search = self.search(method, board, limits)?,
            None => return Ok(first),
        }
        let mut second = self.find(search, |columns| outputs.solution(columns))?;
        second.stats += first.stats;
        Ok(second)
    }

    fn list(&self, mut search: Search, mut outputs: Outputs) -> Result<Exit> {
        let (board, limits, mut fields) = (search.board, search.limits, Map::new());
        if self.trace {
            let trace = Trace::record(&search, self.wanted())?;
            fields.insert("events".into(), trace.events().into());
            fields.extend(trace.is_cut.then(|| ("events_stop_at".into(), MAX_STEPS.into())));
            outputs.trace(&trace, &search, self.wanted())?;
        }
        let is_lexicographic = search.order == csp::Order::Given
            && limits.seed.is_none()
            && !search.method.finds_only_one();
        if is_lexicographic
            && board.missing() > MAX_QUICK_LEXICOGRAPHIC_N
            && self.method == Method::Auto
        {
            note(
                "On a board this large, lexicographic order can take hours. --seed 1 gives any order, at once.",
            );
        }
        let summary = match construct(board.n).filter(|_| search.method == Method::Construct) {
            Some(columns) => {
                if board.n <= MAX_CHECKED_FORMULA_N {
                    Checker::new(board.n).confirm(board, columns.clone());
                }
                let stopped = outputs.formula(columns, limits)?;
                let stats =
                    Stats { nodes: board.n as u64, failures: 0, time: limits.started.elapsed() };
                Summary::of_search(stopped.is_none(), stopped, stats)
            }
            None => self.find_with_fallback(&mut search, &mut outputs)?,
        };
        if summary.status == Status::Infeasible {
            fields.extend(self.explain(board, limits)?);
        }
        outputs.finish(summary.status, |printer| printer.finish(&summary, &fields))?;
        Ok(self.common.conclude(&search.method.name(), &summary))
    }

    /// Gives the verdict at once, and then looks for its cause. Returns that as a JSON field.
    fn explain(&self, board: &Board, limits: &Limits) -> Result<Option<(String, Value)>> {
        if board.is_empty() {
            note(format_args!("There is no solution for N = {}.", board.n));
            return Ok(None);
        }
        note("This board has no completion.");
        let cause = match board.contradiction().filter(|_| board.n > 3) {
            // On the smallest boards, one of two attacking queens may be enough.
            Some(board) => Cause { minimal: board.n > 6, board },
            None if self.explain && board.n <= model::MAX_QUEENS => Cause::of(board, limits)?,
            None if board.n <= MAX_CAUSE_N => Cause::of(
                board,
                &Limits {
                    work: Some(FIRST_TRY_NODES.max(CAUSE_EFFORT / board.n.pow(2) as u64)),
                    ..limits.clone()
                },
            )?,
            None => Cause { board: board.clone(), minimal: false },
        };
        note(cause.in_words());
        if !cause.minimal
            && !self.explain
            && board.n <= model::MAX_QUEENS
            && board.contradiction().is_none()
        {
            note("Add --explain to go on until the set is minimal.");
        }
        Ok(Some(("conflict".into(), cause.json())))
    }

    fn count(&self, search: &Search, outputs: Outputs) -> Result<Exit> {
        let state = self
            .state
            .as_ref()
            .map(|folder| Resumable::open(search.board.n, folder, self.shard))
            .transpose()?;
        if let Some(Resumable { ledger, parts, wanted, .. }) = &state {
            if ledger.damaged > 0 {
                note(format_args!("Damaged records are ignored: {}.", ledger.damaged));
            }
            note(format_args!(
                "Parts: {parts} in all, {} recorded, {} to count now.",
                ledger.known.len(),
                wanted.len()
            ));
        }
        let (total, summary) = Progress::bar(|progress| search.count(state.as_ref(), progress))?;
        let mut fields = Map::new();
        if total == Some(0) && !search.board.is_empty() {
            fields.extend(self.explain(search.board, search.limits)?);
        }
        if let Some(Shard { index, of }) = self.shard {
            fields.insert(
                "shard".into(),
                json!({ "index": index, "of": of, "done": summary.stopped.is_none() }),
            );
            if summary.stopped.is_none() {
                note(format_args!(
                    "Shard {index} of {of} is done. A run without --shard prints the total."
                ));
            }
        }
        outputs.finish(summary.status, |printer| printer.count(total, &summary, &fields))?;
        let exit = self.common.conclude(&search.method.name(), &summary);
        Ok(if summary.stopped.is_none() { Exit::Solved } else { exit })
    }
}
