//! The classic search: fill the rows in turn, with the attacked squares kept in three bit masks.

use std::ops::Range;

use super::driver::Pieces;
use super::{SizeError, full_set};
use crate::apps::meter::{Meter, Stopped};

/// The largest board that [`solutions`] accepts: a row is one word.
pub const MAX_N: usize = 64;

/// The largest board whose prefixes can be numbered in one word with room to spare.
pub(super) const MAX_COUNTED_N: usize = 32;

/// The next row to fill, as the queens above it leave it. Bit `c` stands for column `c`.
#[derive(Clone, Copy, Debug)]
struct Row {
    free_columns: u64,
    /// Squares attacked along a diagonal that runs down to the left.
    leftward: u64,
    /// Squares attacked along a diagonal that runs down to the right.
    rightward: u64,
}

impl Row {
    fn first(n: usize) -> Row {
        Row { free_columns: full_set(n), leftward: 0, rightward: 0 }
    }

    fn safe_squares(self) -> u64 {
        self.free_columns & !(self.leftward | self.rightward)
    }

    /// The row below, once `queen` stands on this one. Each diagonal moves one column along.
    fn below(self, queen: u64) -> Row {
        Row {
            free_columns: self.free_columns ^ queen,
            leftward: (self.leftward | queen) >> 1,
            rightward: (self.rightward | queen) << 1,
        }
    }

    fn is_past_the_end(self) -> bool {
        self.free_columns == 0
    }
}

/// Removes the leftmost of `squares` and returns it.
fn take_first(squares: &mut u64) -> Option<u64> {
    let first = *squares & squares.wrapping_neg();
    *squares ^= first;
    (first != 0).then_some(first)
}

/// The number of ways to fill the board from `row` down. Adds the queens it places to `placed`.
fn completions(row: Row, placed: &mut u64) -> u64 {
    let mut found = u64::from(row.is_past_the_end());
    let mut untried = row.safe_squares();
    while let Some(queen) = take_first(&mut untried) {
        *placed += 1;
        let below = row.below(queen);
        // Many queens leave the next row no square. Seeing that here saves a call.
        if below.safe_squares() != 0 {
            found += completions(below, placed);
        } else {
            found += u64::from(below.is_past_the_end());
        }
    }
    found
}

/// [`completions`], in steps short enough to heed a request to stop.
fn metered_completions(row: Row, meter: &Meter) -> Result<u128, Stopped> {
    const ROWS_IN_A_STEP: u32 = 13;
    let mut found = 0;
    let mut placed = 0;
    if row.free_columns.count_ones() <= ROWS_IN_A_STEP {
        found = completions(row, &mut placed).into();
    } else {
        let mut untried = row.safe_squares();
        while let Some(queen) = take_first(&mut untried) {
            placed += 1;
            found += metered_completions(row.below(queen), meter)?;
        }
    }
    meter.spend(placed)?;
    Ok(found)
}

/// The count, cut up by the columns of the first few queens, read as a number in base `n`.
///
/// Mirroring the board turns the k-th prefix into the k-th from the end, so the first half of
/// them is enough.
pub(super) struct Prefixes {
    n: u64,
    rows: u32,
}

impl Prefixes {
    pub(super) fn new(n: usize) -> Self {
        // Enough for many short pieces, and few enough that handing them out costs nothing.
        let rows = (n.saturating_sub(4) / 3).max(2).min(n);
        Prefixes { n: n as u64, rows: rows as u32 }
    }
}

impl Pieces for Prefixes {
    type Scratch = ();

    fn len(&self) -> u64 {
        self.n.pow(self.rows).div_ceil(2)
    }

    fn subtotal(&self, prefix: u64, _: &mut (), meter: &Meter) -> Result<u128, Stopped> {
        let mut row = Row::first(self.n as usize);
        let mut placed = 0;
        for place_value in (0..self.rows).rev().map(|digit| self.n.pow(digit)) {
            let queen = 1 << (prefix / place_value % self.n);
            if row.safe_squares() & queen == 0 {
                meter.spend(placed)?;
                return Ok(0);
            }
            // Prefixes share their first queens, and the first prefix to have one counts it.
            placed += u64::from(prefix.is_multiple_of(place_value));
            row = row.below(queen);
        }
        meter.spend(placed)?;
        let mirrored = self.n.pow(self.rows) - 1 - prefix;
        Ok(metered_completions(row, meter)? * if mirrored == prefix { 1 } else { 2 })
    }
}

/// Every solution on a board of side `n`, in lexicographic order, found as it is asked for.
///
/// A solution gives the column of each row's queen, from 0.
pub fn solutions(n: usize) -> Result<Solutions, SizeError> {
    SizeError::check(n, MAX_N)?;
    let first = Row::first(n);
    Ok(Solutions {
        stack: vec![(first, first.safe_squares()); n],
        columns: vec![0; n],
        rows: 0..n,
        depth: 0,
        placed: 0,
    })
}

/// The iterator that [`solutions`] returns.
#[derive(Clone, Debug)]
pub struct Solutions {
    /// Each row down to `depth`, with the safe squares not yet tried on it.
    stack: Vec<(Row, u64)>,
    columns: Vec<usize>,
    /// Those that it fills.
    rows: Range<usize>,
    depth: usize,
    placed: u64,
}

impl Solutions {
    /// The number of queens placed so far.
    pub fn work(&self) -> u64 {
        self.placed
    }

    /// Lists only the ways to fill the first few rows.
    pub fn prefixes(self, rows: usize) -> Self {
        Solutions { rows: 0..rows, ..self }
    }

    /// The solutions that begin with the prefix that was found last.
    pub fn completions(&self) -> Self {
        let mut rest = self.clone();
        let depth = self.rows.end;
        let row = self.stack[depth - 1].0.below(1 << self.columns[depth - 1]);
        rest.stack[depth] = (row, row.safe_squares());
        Solutions { rows: depth..self.columns.len(), depth, placed: 0, ..rest }
    }

    /// The next solution, without allocating, or `None` if there is no more or `stop` says so.
    ///
    /// On a large board the next solution can be hours away, so `stop` is called with the
    /// [work](Self::work) about once a millisecond. A stopped search can be taken up again.
    pub fn next_unless(&mut self, mut stop: impl FnMut(u64) -> bool) -> Option<&[usize]> {
        const QUEENS_IN_A_STEP: u64 = 1 << 16;
        let (mut row, mut untried) = self.stack[self.depth];
        loop {
            let Some(queen) = take_first(&mut untried) else {
                self.stack[self.depth].1 = 0;
                self.depth = self.depth.checked_sub(1).filter(|&above| above >= self.rows.start)?;
                (row, untried) = self.stack[self.depth];
                continue;
            };
            self.placed += 1;
            self.columns[self.depth] = queen.trailing_zeros() as usize;
            self.stack[self.depth] = (row, untried);
            let below = row.below(queen);
            if self.depth + 1 == self.rows.end {
                return Some(&self.columns[..self.rows.end]);
            }
            if below.safe_squares() != 0 {
                self.depth += 1;
                (row, untried) = (below, below.safe_squares());
            }
            if self.placed.is_multiple_of(QUEENS_IN_A_STEP) && stop(self.placed) {
                self.stack[self.depth] = (row, untried);
                return None;
            }
        }
    }
}

impl Iterator for Solutions {
    type Item = Vec<usize>;

    fn next(&mut self) -> Option<Vec<usize>> {
        self.next_unless(|_| false).map(<[usize]>::to_vec)
    }
}
