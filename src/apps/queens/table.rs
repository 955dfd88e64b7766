//! Methods side by side, and counts over a range of sizes.

use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::slice;
use std::time::{Duration, Instant};

use anyhow::Result;
use csp::{Limit, Stats, Status};
use serde_json::Value;

use super::board::Board;
use super::method::Method;
use super::outcome::Outcome;
use super::request::{Goal, Request};
use super::search::{Progress, Search};
use crate::apps::limits::Limits;
use crate::io::report::Summary;
use crate::io::{Error, Format, require};

/// For each method of a comparison, unless a limit is given.
const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(5);

/// One search for each row, run as the rows are asked for.
///
/// ```
/// use csp::Limits;
/// use csp::queens::{Request, Table};
///
/// let mut table = Table::of_sizes(4..=8, &Request::default(), &Limits::default())?;
/// while let Some(line) = table.next_line(&|_| {})? {
///     println!("{line}");
/// }
/// let mut json = vec![];
/// table.write(csp::io::Format::Json, &mut json)?;
/// assert!(String::from_utf8(json)?.contains(r#""count":92"#));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Table<'a> {
    plan: Plan<'a>,
    request: Request,
    limits: Limits,
    rows: Vec<Row>,
    summary: Summary,
}

/// The rows that are still to come.
enum Plan<'a> {
    Sizes(RangeInclusive<usize>),
    Methods(&'a Board, slice::Iter<'static, Method>),
}

struct Row {
    line: String,
    n: usize,
    method: Method,
    total: Option<u128>,
    summary: Summary,
}

impl Row {
    fn new(line: String, outcome: &Outcome) -> Self {
        let &Outcome { method, total, summary, .. } = outcome;
        Row { line, n: outcome.board.n, method, total, summary }
    }

    fn json(&self) -> Value {
        let mut row = self.summary.json();
        row.insert("n".into(), self.n.into());
        row.insert("method".into(), self.method.name().into());
        if let Some(total) = self.total {
            // No board with 2⁶⁴ solutions can be counted in one run.
            row.insert("count".into(), u64::try_from(total).ok().into());
        }
        row.into()
    }
}

impl<'a> Table<'a> {
    /// The formats that [`write`](Self::write) takes.
    pub const FORMATS: [Format; 2] = [Format::Text, Format::Json];

    /// A count for each size, whatever the request's goal, until a limit is reached.
    pub fn of_sizes(
        sizes: RangeInclusive<usize>,
        request: &Request,
        limits: &Limits,
    ) -> Result<Self, Error> {
        require!(*sizes.start() >= 1 && !sizes.is_empty(), "the sizes must rise from at least 1");
        let request = Request { goal: Goal::Count, ..request.clone() };
        let table = Table::new(Plan::Sizes(sizes.clone()), request, limits)?;
        // A run that stops at once finds out whether the method takes the largest board.
        let no_time = Limits { deadline: Some(Instant::now()), ..limits.clone() };
        Search::new(&Board::new(*sizes.end())?, &table.request, &no_time)?.count(&|_| {})?;
        Ok(table)
    }

    /// A row for each method that suits the request. Each gets the whole of the limits, or five
    /// seconds if there are none.
    pub fn of_methods(board: &'a Board, request: &Request, limits: &Limits) -> Result<Self, Error> {
        request.check(board)?;
        Table::new(Plan::Methods(board, Method::ALL.iter()), request.clone(), limits)
    }

    fn new(plan: Plan<'a>, request: Request, limits: &Limits) -> Result<Self, Error> {
        require!(request.state.is_none(), "a table cannot be resumed");
        let summary = Summary {
            status: Status::Unknown,
            ..Summary::of_search(false, None, Stats::default())
        };
        Ok(Table { plan, request, limits: limits.clone(), rows: vec![], summary })
    }

    /// The line above the rows.
    pub fn header(&self) -> String {
        match self.plan {
            Plan::Sizes(_) => format!(
                "{:>3}  {:>16}  {:9}  {:>14}  {:>6}  {:>10}",
                "N", "solutions", "method", "nodes", "growth", "time"
            ),
            Plan::Methods(..) => format!(
                "{:9}  {:>12}  {:>14}  {:>14}  {:>10}",
                "method", "solutions", "nodes", "failures", "time"
            ),
        }
    }

    /// Runs the next search, and gives its row as text. `report` hears of each size's count.
    pub fn next_line(
        &mut self,
        report: &(dyn Fn(Progress) + Sync),
    ) -> Result<Option<String>, Error> {
        while self.summary.stopped.is_none() {
            let row = match &mut self.plan {
                Plan::Sizes(sizes) => {
                    let Some(n) = sizes.next() else { break };
                    self.count_size(n, report)?
                }
                Plan::Methods(board, methods) => {
                    let Some(&method) = methods.find(|&&method| method != Method::Auto) else {
                        break;
                    };
                    let board = *board;
                    self.try_method(board, method)
                }
            };
            if let Some(row) = row {
                self.summary.stats += row.summary.stats;
                return Ok(Some(self.rows.push_mut(row).line.clone()));
            }
        }
        Ok(None)
    }

    /// A count that is stopped has no row.
    fn count_size(&mut self, n: usize, report: &(dyn Fn(Progress) + Sync)) -> Result<Option<Row>> {
        let board = Board::empty(n);
        let outcome = Search::new(&board, &self.request, &self.limits)?.count(report)?;
        self.summary.stopped = outcome.summary.stopped;
        let Some(total) = outcome.total else {
            self.summary.status = Status::Unknown;
            return Ok(None);
        };
        self.summary.status = Status::Feasible;
        let method = outcome.method;
        let Stats { nodes, time, .. } = outcome.summary.stats;
        let growth = match self.rows.last() {
            Some(last) if last.method == method && last.summary.stats.nodes > 0 => {
                format!("×{:.1}", nodes as f64 / last.summary.stats.nodes as f64)
            }
            _ => String::new(),
        };
        let seconds = time.as_secs_f64();
        let line =
            format!("{n:3}  {total:16}  {method:9}  {nodes:14}  {growth:>6}  {seconds:8.4} s");
        Ok(Some(Row::new(line, &outcome)))
    }

    /// A method that does not suit the request has no row.
    fn try_method(&mut self, board: &Board, method: Method) -> Option<Row> {
        let request = Request { method, ..self.request.clone() };
        let search = Search::new(board, &request, &self.limits_of_one_method()).ok()?;
        let outcome = match request.goal {
            Goal::All | Goal::Count => search.count(&|_| {}).ok()?,
            Goal::One | Goal::First(_) => search.list(&mut |_| Ok(())).ok()?,
        };
        if outcome.total.is_some() {
            self.summary.status = outcome.summary.status;
        }
        if outcome.summary.stopped == Some(Limit::Cancelled) {
            self.summary.stopped = Some(Limit::Cancelled);
        }
        let Stats { nodes, failures, time } = outcome.summary.stats;
        let total = outcome.total.map_or("stopped".to_owned(), |total| total.to_string());
        let failures =
            if method.on_engine().is_some() { failures.to_string() } else { "-".to_owned() };
        let seconds = time.as_secs_f64();
        let line = format!("{method:9}  {total:>12}  {nodes:14}  {failures:>14}  {seconds:8.4} s");
        Some(Row::new(line, &outcome))
    }

    fn limits_of_one_method(&self) -> Limits {
        let allowed = match self.limits.deadline {
            Some(deadline) => Some(deadline.saturating_duration_since(self.limits.started)),
            None if self.limits.work.is_some() => None,
            None => Some(DEFAULT_TIME_LIMIT),
        };
        let deadline = allowed.and_then(|time| Instant::now().checked_add(time));
        Limits { deadline, ..self.limits.clone() }
    }

    /// That of all the rows so far.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    /// Writes the rows so far, in one of the [`FORMATS`](Self::FORMATS).
    pub fn write(&self, format: Format, mut out: impl Write) -> io::Result<()> {
        match format {
            Format::Text => {
                writeln!(out, "{}", self.header())?;
                for row in &self.rows {
                    writeln!(out, "{}", row.line)?;
                }
            }
            Format::Json => {
                let key = match self.plan {
                    Plan::Sizes(_) => "counts",
                    Plan::Methods(..) => "methods",
                };
                let mut object = self.summary.json();
                object.insert(key.into(), self.rows.iter().map(Row::json).collect());
                writeln!(out, "{}", Value::from(object))?;
            }
            other => return Err(io::Error::other(other.refusal(&Self::FORMATS))),
        }
        Ok(())
    }
}
