//! The results of a search, in any of its formats.

use std::io::{self, Write};

use serde_json::{Map, Value, json};

use super::count::Shard;
use super::outcome::Outcome;
use super::picture::{self, Sheet};
use super::print::{Printer, Style};
use super::search::Search;
use super::solution::{Columns, Solution};
use super::trace::Trace;
use crate::io::{Error, Format, require};

/// Above this size, the usual style is a list.
const MAX_BOARD_STYLE_N: usize = 40;
const MAX_GRID_N: usize = 20_000;

/// Writes the results of a [`Search`] as they come: as text, JSON or SVG.
///
/// ```
/// use csp::Limits;
/// use csp::io::Format;
/// use csp::queens::{Board, Goal, Request, Search, Style, Writer};
///
/// let board = Board::new(4)?;
/// let request = Request { goal: Goal::All, ..Request::default() };
/// let search = Search::new(&board, &request, &Limits::default())?;
/// let mut writer = Writer::new(&search, Format::Text, Some(Style::List), vec![])?;
/// let outcome = search.run(|solution| writer.solution(solution))?;
/// writer.finish(&outcome)?;
/// assert_eq!(writer.into_inner(), b"2 4 1 3\n3 1 4 2\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Writer<'a, W> {
    out: W,
    search: &'a Search<'a>,
    kind: Kind<'a>,
}

enum Kind<'a> {
    Text(Printer),
    /// With the fields of a trace, which follow the summary.
    Json(Printer, Map<String, Value>),
    Picture(Sheet<'a>),
}

impl<'a, W: Write> Writer<'a, W> {
    /// The style is that of text. `None` gives boards up to N = 40, and lists above that. Fails if
    /// the format does not suit the search, or the board is too large for it.
    pub fn new(
        search: &'a Search<'a>,
        format: Format,
        style: Option<Style>,
        out: W,
    ) -> Result<Self, Error> {
        let n = search.board.n;
        let request = &search.request;
        let kind = match format {
            Format::Text => {
                let usual = if n <= MAX_BOARD_STYLE_N { Style::Board } else { Style::List };
                let style = style.unwrap_or(usual);
                let is_grid = style != Style::List && !request.is_count();
                require!(
                    !is_grid || n <= MAX_GRID_N,
                    "a grid is printed for N up to {MAX_GRID_N}: use --format list"
                );
                Kind::Text(Printer::text(n, style, request.unique))
            }
            Format::Json => Kind::Json(Printer::json(n), Map::new()),
            Format::Svg if !request.is_count() => {
                require!(n <= picture::MAX_N, "a picture is drawn for N up to {}", picture::MAX_N);
                Kind::Picture(Sheet::new(search.board, request.unique))
            }
            other => {
                let mut streamed = search.formats().to_vec();
                streamed.retain(|&format| format != Format::Html);
                return Err(other.refusal(&streamed).into());
            }
        };
        Ok(Writer { out, search, kind })
    }

    /// The format that it writes.
    pub fn format(&self) -> Format {
        match self.kind {
            Kind::Text(_) => Format::Text,
            Kind::Json(..) => Format::Json,
            Kind::Picture(_) => Format::Svg,
        }
    }

    /// Before the solutions: narrates the trace in text, or adds its `events` to JSON.
    pub fn trace(&mut self, trace: &Trace) -> io::Result<()> {
        match &mut self.kind {
            Kind::Text(_) => trace.write_text(&mut self.out)?,
            Kind::Json(_, fields) => {
                fields.insert("events".into(), trace.events().into());
                if trace.is_cut() {
                    fields.insert("events_stop_at".into(), Trace::MAX_STEPS.into());
                }
            }
            Kind::Picture(_) => {}
        }
        Ok(())
    }

    /// Adds a solution of its search. It may stay in a buffer until [`flush`](Self::flush).
    pub fn solution(&mut self, solution: Solution) -> io::Result<()> {
        match solution.0 {
            Columns::Stored(columns) => self.columns(columns.iter().copied()),
            Columns::Formula(formula) => self.columns(formula.columns_within_limits()),
        }
    }

    fn columns(&mut self, columns: impl Iterator<Item = usize>) -> io::Result<()> {
        match &mut self.kind {
            Kind::Text(printer) | Kind::Json(printer, _) => {
                printer.solution(columns, &mut self.out)
            }
            Kind::Picture(sheet) => {
                sheet.add(columns);
                Ok(())
            }
        }
    }

    /// Hands on the text so far. A picture is written only at the end.
    pub fn flush(&mut self) -> io::Result<()> {
        match &mut self.kind {
            Kind::Text(printer) | Kind::Json(printer, _) => printer.flush(&mut self.out),
            Kind::Picture(_) => Ok(()),
        }
    }

    /// Writes what follows the last solution, or a count, and flushes. Call it once.
    pub fn finish(&mut self, outcome: &Outcome) -> io::Result<()> {
        let request = &self.search.request;
        match &mut self.kind {
            Kind::Text(printer) => {
                if request.is_count()
                    && let Some(total) = outcome.total
                {
                    printer.line(total)?;
                }
            }
            Kind::Json(printer, trace) => {
                let mut fields = outcome.summary.json();
                fields.append(trace);
                if let Some(conflict) = &outcome.conflict {
                    fields.insert("conflict".into(), conflict.json());
                }
                if let Some(Shard { index, of }) = request.shard() {
                    let is_done = outcome.summary.stopped.is_none();
                    fields.insert(
                        "shard".into(),
                        json!({ "index": index, "of": of, "done": is_done }),
                    );
                }
                if request.is_count() {
                    printer.json_count(outcome.total, &fields)?;
                } else {
                    printer.end_json_solutions(&fields)?;
                }
            }
            Kind::Picture(sheet) => {
                return sheet.write(&mut self.out).and_then(|()| self.out.flush());
            }
        }
        self.flush()
    }

    /// Whether it is a picture, and got more than [`MAX_PICTURED`](super::MAX_PICTURED) solutions.
    pub fn omits_solutions(&self) -> bool {
        matches!(&self.kind, Kind::Picture(sheet) if sheet.total > picture::MAX_SOLUTIONS as u64)
    }

    /// Gives back what it wrote to.
    pub fn into_inner(self) -> W {
        self.out
    }
}
