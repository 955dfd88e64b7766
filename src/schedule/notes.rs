//! The words that a saved plan has in its column of notes, beside any of the user's own.

pub const LEFT_OUT: &str = "left out";
pub const MOVED: &str = "moved";
pub const CRITICAL: &str = "critical";
/// The end is what happened, whatever duration the table of tasks gives.
pub const ACTUAL_END: &str = "actual end";

pub const ALL: [&str; 4] = [LEFT_OUT, MOVED, CRITICAL, ACTUAL_END];
