//! The engine's own search, recorded step by step through its observer.

mod page;

use std::io::{self, Write};
use std::iter::zip;

use anyhow::{Context, Result, ensure};
use csp::{Event, Method, State};
use serde_json::{Value, json};

use super::board::{Board, Square};
use super::check::contradiction;
use super::model::Queens;
use super::run::Run;
use super::symmetry::is_first_of_class;
pub use page::write_page;

const MAX_N: usize = 32;
const LEGEND: &str = "Q queen   x attacked   . free";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Place(Square),
    /// With the row that has no square left, or the column if the search goes by columns.
    DeadEnd(Option<usize>),
    Backtrack(Square),
    Solution,
}

struct Step {
    kind: Kind,
    /// The board afterwards, row after row, in the marks of `Trace::legend`.
    marks: Vec<u8>,
}

/// Every step of a search, for a [`Writer`](super::Writer) to show.
pub struct Trace {
    n: usize,
    /// "row" or "column".
    line: &'static str,
    start: Vec<u8>,
    steps: Vec<Step>,
    is_cut: bool,
}

/// Works on the board as the search sees it, which may be transposed.
struct Recorder<'a> {
    run: &'a Run<'a>,
    board: &'a Board,
    queens: &'a Queens,
    method: Method,
    placed: Vec<Square>,
    steps: Vec<Step>,
}

impl Recorder<'_> {
    fn shown(&self, square: Square) -> Square {
        if self.run.by_columns { square.transposed() } else { square }
    }

    /// The marks that queens and blocks alone account for.
    fn plain_marks(&self) -> Vec<u8> {
        let n = self.board.n;
        let queens = || self.board.queens.iter().chain(&self.placed);
        let mark = |square: Square| match square {
            _ if queens().any(|&queen| queen == square) => b'Q',
            _ if self.board.blocks.contains(&square) => b'#',
            _ if queens().any(|queen| queen.shared_line(square).is_some()) => b'x',
            _ => b'.',
        };
        (0..n * n)
            .map(|cell| mark(self.shown(Square { row: cell / n, column: cell % n })))
            .collect()
    }

    fn push(&mut self, kind: Kind, state: &State) {
        let mut marks = self.plain_marks();
        if self.method == Method::Propagate {
            self.mark_inferences(kind, state, &mut marks);
        }
        self.steps.push(Step { kind, marks });
    }

    /// Marks the queens that propagation forces, and the squares that they rule out.
    fn mark_inferences(&self, kind: Kind, state: &State, marks: &mut [u8]) {
        for (&row, &var) in zip(&self.queens.rows, &self.queens.columns) {
            // The engine fails instead of emptying a domain.
            let is_lost = kind == Kind::DeadEnd(Some(row));
            let left: Vec<i64> = if is_lost { vec![] } else { state.values(var).collect() };
            for column in 0..self.board.n {
                let square = self.shown(Square { row, column });
                let mark = &mut marks[square.row * self.board.n + square.column];
                match (*mark, left.contains(&(column as i64))) {
                    (b'.', false) => *mark = b'-',
                    (b'.', true) if left.len() == 1 => *mark = b'q',
                    _ => {}
                }
            }
        }
    }

    fn observe(&mut self, event: Event, state: &State) {
        let queens = self.queens;
        let row_of = |var| {
            zip(&queens.rows, &queens.columns).find(|pair| *pair.1 == var).map(|pair| *pair.0)
        };
        let square = |var, value| Square {
            row: row_of(var).expect("it is a row's"),
            column: value as usize,
        };
        match event {
            _ if self.steps.len() > Trace::MAX_STEPS => {}
            Event::Assign(var, value) => {
                self.placed.push(square(var, value));
                self.push(Kind::Place(self.shown(square(var, value))), state);
            }
            // Plain backtracking learns that a row is lost only by trying its last square.
            Event::Reject(var, value) => {
                let is_first_visit =
                    matches!(self.steps.last(), Some(Step { kind: Kind::Place(_), .. }));
                let marks = self.plain_marks();
                let at = |column| self.shown(Square { column, ..square(var, value) });
                if is_first_visit
                    && (0..self.board.n)
                        .map(at)
                        .all(|s| marks[s.row * self.board.n + s.column] != b'.')
                {
                    self.push(Kind::DeadEnd(row_of(var)), state);
                }
            }
            Event::DeadEnd(var) => self.push(Kind::DeadEnd(var.and_then(row_of)), state),
            Event::Backtrack(var, value) => {
                self.placed.pop();
                self.push(Kind::Backtrack(self.shown(square(var, value))), state);
            }
            Event::Solution => self.push(Kind::Solution, state),
        }
    }
}

impl Trace {
    /// The most steps that are recorded. It is enough for every solution of N = 8.
    pub const MAX_STEPS: usize = 5000;

    /// Whether the search takes more steps than that.
    pub fn is_cut(&self) -> bool {
        self.is_cut
    }

    /// Follows a search until it has found `wanted` solutions.
    pub(super) fn record(run: &Run, wanted: u64) -> Result<Self> {
        let method = run.method.on_engine().filter(|&method| method != Method::Learn);
        let method =
            method.context("--trace shows the methods backtrack, forward and propagate")?;
        ensure!(run.board.n <= MAX_N, "--trace takes N up to {MAX_N}");
        let board = run.oriented_board();
        let queens = Queens::new(&board)?;
        let mut recorder =
            Recorder { run, board: &board, queens: &queens, method, placed: vec![], steps: vec![] };
        let start = recorder.plain_marks();
        if contradiction(&board).is_none() {
            let nodes = run.limits.work.unwrap_or(u64::MAX).min(Trace::MAX_STEPS as u64 + 1);
            let solver = run.solver(&queens).node_limit(nodes);
            let solutions =
                solver.observe(|event, state: &State| recorder.observe(event, state))?;
            let listed = solutions.filter(|found| {
                !run.unique || is_first_of_class(&run.columns(&board, &queens, found))
            });
            listed.take(wanted.try_into().unwrap_or(usize::MAX)).for_each(drop);
        }
        let mut steps = recorder.steps;
        let line = if run.by_columns { "column" } else { "row" };
        let is_cut = steps.len() > Trace::MAX_STEPS;
        steps.truncate(Trace::MAX_STEPS);
        Ok(Trace { n: board.n, line, start, steps, is_cut })
    }

    fn words(&self, step: &Step) -> String {
        match step.kind {
            Kind::Place(square) => format!("Place a queen at {square}."),
            Kind::DeadEnd(Some(lost)) => {
                format!("Dead end: {} {} has no square left.", self.line, lost + 1)
            }
            Kind::DeadEnd(None) => "Dead end.".to_owned(),
            Kind::Backtrack(square) => format!("Backtrack: take back the queen at {square}."),
            Kind::Solution => format!("Solution: every {} has a queen.", self.line),
        }
    }

    fn legend(&self) -> String {
        let extras =
            [(b'#', "blocked"), (b'q', "forced queen"), (b'-', "ruled out by a forced queen")];
        let used = extras
            .into_iter()
            .filter(|(mark, _)| self.steps.iter().any(|step| step.marks.contains(mark)));
        used.fold(LEGEND.to_owned(), |legend, (mark, meaning)| {
            format!("{legend}   {} {meaning}", mark as char)
        })
    }

    pub(super) fn write_text(&self, out: impl Write) -> io::Result<()> {
        let mut out = io::BufWriter::new(out);
        writeln!(out, "{}\n", self.legend())?;
        for (step, number) in self.steps.iter().zip(1..) {
            writeln!(out, "{number}. {}", self.words(step))?;
            for (line, marks) in step.marks.chunks(self.n).enumerate() {
                let is_lost = self.line == "row" && step.kind == Kind::DeadEnd(Some(line));
                let marks: String = marks.iter().flat_map(|&mark| [' ', mark as char]).collect();
                writeln!(out, "   {marks}{}", if is_lost { "  ←" } else { "" })?;
            }
            if let ("column", Kind::DeadEnd(Some(lost))) = (self.line, step.kind) {
                writeln!(out, "    {:1$}↑", "", 2 * lost)?;
            }
            writeln!(out)?;
        }
        if self.is_cut {
            writeln!(
                out,
                "The trace stops here, at {} steps. The search goes on unseen.\n",
                Trace::MAX_STEPS
            )?;
        }
        out.flush()
    }

    pub(super) fn events(&self) -> Vec<Value> {
        let at = |event, square: Square| json!({ "event": event, "row": square.row + 1, "column": square.column + 1 });
        let event = |step: &Step| match step.kind {
            Kind::Place(square) => at("place", square),
            Kind::Backtrack(square) => at("backtrack", square),
            Kind::DeadEnd(Some(lost)) => json!({ "event": "dead-end", self.line: lost + 1 }),
            Kind::DeadEnd(None) => json!({ "event": "dead-end" }),
            Kind::Solution => json!({ "event": "solution" }),
        };
        self.steps.iter().map(event).collect()
    }
}
