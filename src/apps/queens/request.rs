//! What a search is asked to do.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::board::Board;
use super::count::Shard;
use super::method::{Method, Order};

/// What to find.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Goal {
    /// Any one solution.
    #[default]
    One,
    /// At most this many, in lexicographic order unless there is a seed or another order.
    First(u64),
    /// Every solution, in the same order.
    All,
    /// The number of solutions.
    Count,
}

/// What to find, and how. The default is one solution, by the best method.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// What to find.
    pub goal: Goal,
    /// Only one solution of each class under rotation and reflection. The board must be empty.
    pub unique: bool,
    /// How to search.
    pub method: Method,
    /// `None` leaves it to the method.
    pub order: Option<Order>,
    /// Places one queen in each column, instead of in each row.
    pub by_columns: bool,
    /// Whether a [`Trace`](super::Trace) is wanted, so that `Auto` takes a method that has one.
    pub trace: bool,
    /// For a count that can be resumed, or shared between machines.
    pub state: Option<State>,
}

/// Where a long count records its finished parts. Those already there are skipped.
#[derive(Clone, Debug)]
pub struct State {
    /// It is made if it is not there.
    pub folder: PathBuf,
    /// Counts only this share. A later run without one gives the total.
    pub shard: Option<Shard>,
}

impl Goal {
    /// How many solutions to find.
    pub(super) fn wanted(self) -> u64 {
        match self {
            Goal::One => 1,
            Goal::First(wanted) => wanted,
            Goal::All | Goal::Count => u64::MAX,
        }
    }
}

impl Request {
    pub(super) fn is_count(&self) -> bool {
        self.goal == Goal::Count
    }

    /// Whether any single solution will do.
    pub(super) fn wants_one(&self) -> bool {
        self.goal.wanted() == 1 && !self.unique
    }

    pub(super) fn shard(&self) -> Option<Shard> {
        self.state.as_ref()?.shard
    }

    /// Refuses what no method could do.
    pub(super) fn check(&self, board: &Board) -> Result<()> {
        ensure!(self.goal.wanted() > 0, "at least one solution must be asked for");
        ensure!(!self.unique || board.is_empty(), "unique solutions need an empty board");
        ensure!(!self.trace || !self.is_count(), "a count has no trace");
        ensure!(
            self.shard().is_none_or(Shard::is_valid),
            "a shard's index must be from 1 to the number of shards"
        );
        Ok(())
    }
}
