//! A board to complete: its size, the queens that are given, and the squares that are blocked.

use std::collections::{BTreeSet, HashSet};
use std::fmt;
use std::str::FromStr;

use crate::io::{Error, require};

/// A square. It is parsed and displayed counting from 1, as in `(2,5)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Square {
    /// From 0, at the top.
    pub row: usize,
    /// From 0, at the left.
    pub column: usize,
}

impl Square {
    pub(super) fn transposed(self) -> Self {
        Square { row: self.column, column: self.row }
    }

    /// The line that two different squares share, if any.
    pub(super) fn shared_line(self, other: Square) -> Option<&'static str> {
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
        write!(out, "({},{})", self.row as u128 + 1, self.column as u128 + 1)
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

/// The largest board that is held in memory. `construct` goes beyond it.
pub const MAX_STORED_N: usize = 200_000_000;

/// A board to complete, with any queens that are given and squares that are blocked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    pub(super) n: usize,
    pub(super) queens: BTreeSet<Square>,
    pub(super) blocks: BTreeSet<Square>,
}

impl Board {
    /// The largest size. Most methods stop far below it.
    pub const MAX_N: usize = 1_000_000_000_000;

    /// An empty board of side `n`.
    pub fn new(n: usize) -> Result<Self, Error> {
        require!((1..=Board::MAX_N).contains(&n), "N must be from 1 to {}", Board::MAX_N);
        Ok(Board::empty(n))
    }

    pub(super) fn empty(n: usize) -> Self {
        Board { n, queens: BTreeSet::new(), blocks: BTreeSet::new() }
    }

    /// Adds queens that are given, and squares that no queen may take. All must be on the board.
    pub fn with(mut self, queens: &[Square], blocks: &[Square]) -> Result<Self, Error> {
        require!(
            queens.is_empty() && blocks.is_empty() || self.n <= MAX_STORED_N,
            "given squares need an N of at most {MAX_STORED_N}"
        );
        let n = self.n;
        for square in queens.iter().chain(blocks) {
            require!(
                square.row.max(square.column) < n,
                "the square {square} is off the {n}×{n} board"
            );
        }
        self.queens.extend(queens);
        self.blocks.extend(blocks);
        Ok(self)
    }

    /// The number of rows, and of columns.
    pub fn n(&self) -> usize {
        self.n
    }

    /// The queens that are given.
    pub fn queens(&self) -> &BTreeSet<Square> {
        &self.queens
    }

    /// The squares that are blocked.
    pub fn blocks(&self) -> &BTreeSet<Square> {
        &self.blocks
    }

    /// Whether it has neither queens nor blocks.
    pub fn is_empty(&self) -> bool {
        self.queens.is_empty() && self.blocks.is_empty()
    }

    pub(super) fn transposed(&self) -> Self {
        let turn =
            |squares: &BTreeSet<Square>| squares.iter().map(|square| square.transposed()).collect();
        Board { n: self.n, queens: turn(&self.queens), blocks: turn(&self.blocks) }
    }

    /// The number of queens still to place.
    pub(super) fn missing(&self) -> usize {
        self.n.saturating_sub(self.queens.len())
    }

    /// Each row without a given queen, with the columns that are neither blocked nor attacked.
    pub(super) fn open_rows(&self) -> Vec<(usize, Vec<i64>)> {
        let taken =
            |line: fn(&Square) -> usize| self.queens.iter().map(line).collect::<HashSet<usize>>();
        let rows = taken(|queen| queen.row);
        let columns = taken(|queen| queen.column);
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
