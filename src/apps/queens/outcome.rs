//! How a search ended.

use csp::Status;

use super::board::Board;
use super::conflict::{Conflict, Effort};
use super::method::Method;
use crate::apps::limits::Limits;
use crate::io::Error;
use crate::io::report::Summary;

/// How a [`Search`](super::Search) ended.
#[derive(Clone, Debug)]
pub struct Outcome<'a> {
    /// The status, any limit that was reached, and statistics.
    pub summary: Summary,
    /// The method that ran last. It is never `Auto`.
    pub method: Method,
    /// How many solutions were counted or listed. There is no number if a limit came first, or if
    /// only a shard was counted.
    pub total: Option<u128>,
    /// The one that [`solve`](super::solve) found. A [`Search`](super::Search) keeps none.
    pub solution: Option<Vec<usize>>,
    pub(super) board: &'a Board,
    pub(super) conflict: Option<Conflict>,
}

impl<'a> Outcome<'a> {
    pub(super) fn new(
        board: &'a Board,
        method: Method,
        total: Option<u128>,
        summary: Summary,
    ) -> Self {
        Outcome { summary, method, total, solution: None, board, conflict: None }
    }

    /// If the search proved that the board has no completion, finds given squares that are to
    /// blame. A [`Writer`](super::Writer) then adds them to JSON.
    ///
    /// ```
    /// use csp::Limits;
    /// use csp::queens::{self, Board, Effort};
    ///
    /// let board = Board::new(8)?.with(&["1,1".parse()?, "2,3".parse()?, "8,7".parse()?], &[])?;
    /// let limits = Limits::default();
    /// let mut outcome = queens::solve(&board, &limits)?;
    /// let conflict = outcome.explain(Effort::UntilMinimal, &limits)?.expect("it has no completion");
    /// assert!(conflict.is_minimal && conflict.board.queens().len() == 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn explain(&mut self, effort: Effort, limits: &Limits) -> Result<Option<&Conflict>, Error> {
        if self.summary.status == Status::Infeasible && !self.board.is_empty() {
            self.conflict = Some(Conflict::find(self.board, effort, limits)?);
        }
        Ok(self.conflict.as_ref())
    }
}
