//! A row of a schedule, as programs see it.

/// When a task takes place, and on what.
///
/// Times count from the start of the plan. They are minutes, unless the plan has only plain
/// numbers. [`Plan::date`](super::Plan::date) makes dates of them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Booking {
    /// Its name, as `job/task` if names repeat in different jobs.
    pub task: String,
    /// When it starts.
    pub start: i64,
    /// When it ends, after any breaks that it waits through.
    pub end: i64,
    /// What it holds, as in `Drill A; Fitters*2`.
    pub resources: String,
}
