//! A board to complete: its size, the queens that are given, and the squares that are blocked.

use std::collections::{BTreeSet, HashSet};
use std::fmt;
use std::str::FromStr;

use anyhow::{Result, ensure};

use super::check::Checker;

/// Counted from 0, but read and shown from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Square {
    pub row: usize,
    pub column: usize,
}

impl Square {
    pub fn transposed(self) -> Self {
        Square { row: self.column, column: self.row }
    }

    /// The line that two different squares share, if any.
    pub fn shared_line(self, other: Square) -> Option<&'static str> {
        match (self.row.abs_diff(other.row), self.column.abs_diff(other.column)) {
            (0, 0) => None,
            (0, _) => Some("row"),
            (_, 0) => Some("column"),
            (down, across) => (down == across).then_some("diagonal"),
        }
    }
}

impl fmt::Display for Square {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "({},{})", self.row + 1, self.column + 1)
    }
}

impl FromStr for Square {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let line = |text: &str| text.trim().parse::<usize>().ok()?.checked_sub(1);
        let parts = text.trim_matches(['(', ')']).split_once(',');
        let square =
            parts.and_then(|(row, column)| Some(Square { row: line(row)?, column: line(column)? }));
        square.ok_or("expected a row and a column, both counted from 1, such as 2,5")
    }
}

/// The queens of a solution.
pub fn squares(
    columns: impl IntoIterator<Item = usize, IntoIter: Clone>,
) -> impl Iterator<Item = Square> + Clone {
    columns.into_iter().enumerate().map(|(row, column)| Square { row, column })
}

#[derive(Clone, Debug, Default)]
pub struct Board {
    pub n: usize,
    pub queens: BTreeSet<Square>,
    pub blocks: BTreeSet<Square>,
}

impl Board {
    pub fn empty(n: usize) -> Self {
        Board { n, ..Board::default() }
    }

    pub fn with(mut self, queens: &[Square], blocks: &[Square]) -> Result<Self> {
        let n = self.n;
        for square in queens.iter().chain(blocks) {
            ensure!(
                square.row.max(square.column) < n,
                "the square {square} is off the {n}×{n} board"
            );
        }
        self.queens.extend(queens);
        self.blocks.extend(blocks);
        Ok(self)
    }

    pub fn is_empty(&self) -> bool {
        self.queens.is_empty() && self.blocks.is_empty()
    }

    pub fn transposed(&self) -> Self {
        let turn =
            |squares: &BTreeSet<Square>| squares.iter().map(|square| square.transposed()).collect();
        Board { n: self.n, queens: turn(&self.queens), blocks: turn(&self.blocks) }
    }

    /// The number of queens still to place.
    pub fn missing(&self) -> usize {
        self.n.saturating_sub(self.queens.len())
    }

    /// Given squares that contradict each other outright, as a board of their own.
    pub fn contradiction(&self) -> Option<Board> {
        if let Some(&square) = self.queens.intersection(&self.blocks).next() {
            return Some(Board { n: self.n, queens: [square].into(), blocks: [square].into() });
        }
        self.queens.first()?;
        let pair = Checker::new(self.n).attacks(self.queens.iter().copied()).next()?;
        Some(Board { queens: pair.into(), ..Board::empty(self.n) })
    }

    /// Each row without a given queen, with the columns that are neither blocked nor attacked.
    pub fn open_rows(&self) -> Vec<(usize, Vec<i64>)> {
        let taken =
            |line: fn(&Square) -> usize| self.queens.iter().map(line).collect::<HashSet<usize>>();
        let (rows, columns) = (taken(|queen| queen.row), taken(|queen| queen.column));
        let rising = taken(|queen| queen.row + queen.column);
        let falling = taken(|queen| queen.row.wrapping_sub(queen.column));
        let open_columns: Vec<usize> =
            (0..self.n).filter(|column| !columns.contains(column)).collect();
        let free_in = |row: usize| {
            let is_free = |&&column: &&usize| {
                !rising.contains(&(row + column))
                    && !falling.contains(&row.wrapping_sub(column))
                    && !self.blocks.contains(&Square { row, column })
            };
            (row, open_columns.iter().filter(is_free).map(|&column| column as i64).collect())
        };
        (0..self.n).filter(|row| !rows.contains(row)).map(free_in).collect()
    }
}
