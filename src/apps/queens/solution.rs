//! One solution, which may be too large to hold in memory.

use std::cell::Cell;

use csp::Limit;

use super::construct::construct;
use crate::apps::limits::Limits;

const ROWS_BETWEEN_CHECKS: usize = 1 << 16;

/// A solution, as a [`Search`](super::Search) hands it on.
#[derive(Clone, Copy)]
pub struct Solution<'a>(pub(super) Columns<'a>);

#[derive(Clone, Copy)]
pub enum Columns<'a> {
    Stored(&'a [usize]),
    Formula(&'a Formula<'a>),
}

impl Solution<'_> {
    /// The column of each row's queen, from 0.
    pub fn to_vec(self) -> Vec<usize> {
        match self.0 {
            Columns::Stored(columns) => columns.to_vec(),
            Columns::Formula(formula) => formula.columns().collect(),
        }
    }
}

/// The solution of `construct`. All its time goes on writing it, so that must heed the limits.
pub struct Formula<'a> {
    n: usize,
    limits: &'a Limits,
    stopped: Cell<Option<Limit>>,
}

impl<'a> Formula<'a> {
    /// `None` if the board has no solution.
    pub fn new(n: usize, limits: &'a Limits) -> Option<Self> {
        construct(n).map(|_| Formula { n, limits, stopped: Cell::new(None) })
    }

    pub fn columns(&self) -> impl Iterator<Item = usize> + Clone {
        construct(self.n).expect("`new` found that there is a solution")
    }

    /// The columns, until a limit is reached.
    pub fn columns_within_limits(&self) -> impl Iterator<Item = usize> {
        let mut stopped = self.stopped.get();
        self.columns().enumerate().map_while(move |(row, column)| {
            if (row + 1).is_multiple_of(ROWS_BETWEEN_CHECKS) {
                stopped = self.limits.reached(row as u64);
                self.stopped.set(stopped);
            }
            stopped.is_none().then_some(column)
        })
    }

    /// The limit that cut the columns short, if any.
    pub fn stopped(&self) -> Option<Limit> {
        self.stopped.get()
    }
}
