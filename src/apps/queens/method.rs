//! The ways to search, and what each can do.

use std::fmt;

use crate::apps::named::named_enum;

named_enum! {
    /// A way to search. `docs/queens.md` gives the largest board of each.
    #[derive(Default)]
    pub enum Method {
        /// The best method for the job.
        #[default]
        Auto = "auto",
        /// The textbook solver, only checking each queen.
        Backtrack = "backtrack",
        /// The textbook solver, with forward checking.
        Forward = "forward",
        /// The general engine, propagating to a fixpoint.
        Propagate = "propagate",
        /// The general engine, with clause learning.
        Learn = "learn",
        /// The classic search on three bit masks.
        Bitmask = "bitmask",
        /// Counts by joining half boards.
        Halves = "halves",
        /// One random solution, by local search.
        Repair = "repair",
        /// One solution, from a formula.
        Construct = "construct",
    }
}

/// Which row the general engine takes next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// From the top.
    Rows,
    /// The row with the fewest free squares.
    FirstFail,
    /// The row with the fewest free squares for the dead ends that it has caused.
    DomWdeg,
    /// With [`Method::Learn`]: the squares of recent conflicts.
    Activity,
}

impl Method {
    /// The engine's method, if this one runs on the engine.
    pub(super) fn on_engine(self) -> Option<csp::Method> {
        match self {
            Method::Backtrack => Some(csp::Method::Backtrack),
            Method::Forward => Some(csp::Method::Forward),
            Method::Propagate => Some(csp::Method::Propagate),
            Method::Learn => Some(csp::Method::Learn),
            Method::Auto
            | Method::Bitmask
            | Method::Halves
            | Method::Repair
            | Method::Construct => None,
        }
    }

    pub(super) fn finds_only_one(self) -> bool {
        matches!(self, Method::Repair | Method::Construct)
    }

    pub(super) fn takes_given_squares(self) -> bool {
        self.on_engine().is_some() || self == Method::Repair
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}
