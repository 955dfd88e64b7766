//! Checks a file of solutions.

use std::io::{self, Write};
use std::path::Path;

use serde_json::json;

use super::board::{Board, squares};
use super::check::{Checker, MAX_FAULTS, wrong_size};
use super::read::{Layout, Reader};
use crate::io::{Error, Format};

/// What a check found in a file of solutions.
#[derive(Clone, Debug)]
pub struct Verdict {
    /// The size of the board.
    pub n: usize,
    /// How many solutions the file has.
    pub checked: u64,
    /// How many of them do not complete the board.
    pub invalid: u64,
    /// Up to ten reasons why.
    pub faults: Vec<String>,
}

impl Verdict {
    /// The formats that [`write`](Self::write) takes.
    pub const FORMATS: [Format; 2] = [Format::Text, Format::Json];

    /// Checks each solution, in any [`Style`](super::Style), against `board`, or else against the
    /// empty board of the first one's size. The path `-` stands for standard input.
    pub fn of_file(path: impl AsRef<Path>, board: Option<&Board>) -> Result<Self, Error> {
        let mut reader = Reader::open(path.as_ref())?;
        let mut next = reader.next_layout()?;
        let Some(first) = &next else {
            return Err(reader.error(1, "there is no solution in the file").into());
        };
        let empty = Board::empty(first.size());
        let board = board.unwrap_or(&empty);
        let mut verdict = Verdict { n: board.n, checked: 0, invalid: 0, faults: vec![] };
        // Made only once a solution has the board's size, which may be far too large for one.
        let mut checker = None;
        while let Some(layout) = next {
            let size = layout.size();
            let faults = if size == board.n {
                let checker = checker.get_or_insert_with(|| Checker::new(size));
                match layout {
                    Layout::List(columns) => {
                        checker.faults(board, squares(columns.iter().map(|&c| c as usize)))
                    }
                    Layout::Grid(grid) => checker.faults(board, grid.queens.iter().copied()),
                }
            } else {
                vec![wrong_size(size, board)]
            };
            verdict.add(&faults);
            next = reader.next_layout()?;
        }
        Ok(verdict)
    }

    fn add(&mut self, faults: &[String]) {
        self.checked += 1;
        self.invalid += u64::from(!faults.is_empty());
        for fault in faults.iter().take(MAX_FAULTS - self.faults.len()) {
            self.faults.push(format!("solution {}: {fault}", self.checked));
        }
    }

    /// Whether every solution completes the board.
    pub fn is_valid(&self) -> bool {
        self.invalid == 0
    }

    /// Writes it in one of the [`FORMATS`](Self::FORMATS).
    pub fn write(&self, format: Format, mut out: impl Write) -> io::Result<()> {
        let Verdict { n, checked, invalid, faults } = self;
        let report = match format {
            Format::Text if !self.is_valid() => {
                format!("Not valid: {invalid} of {checked}.\n  {}", faults.join("\n  "))
            }
            Format::Text if *checked == 1 => format!("The solution is valid, for N = {n}."),
            Format::Text => format!("All {checked} solutions are valid, for N = {n}."),
            Format::Json => {
                let status = if self.is_valid() { "feasible" } else { "infeasible" };
                json!({ "status": status, "checked": checked, "invalid": invalid, "faults": faults })
                    .to_string()
            }
            other => return Err(io::Error::other(other.refusal(&Self::FORMATS))),
        };
        writeln!(out, "{report}")
    }
}
