//! The words that a saved plan has in its column of notes, beside any of the user's own.

pub const LEFT_OUT: &str = "left out";
pub const MOVED: &str = "moved";
pub const CRITICAL: &str = "critical";
/// The end is what happened, whatever duration the table of tasks gives.
pub const ACTUAL_END: &str = "actual end";

const OURS: [&str; 4] = [LEFT_OUT, MOVED, CRITICAL, ACTUAL_END];

pub fn has(cell: &str, note: &str) -> bool {
    cell.split(';').any(|own| own.trim().eq_ignore_ascii_case(note))
}

/// What is left of a cell without our notes.
pub fn of_user(cell: &str) -> String {
    let own = cell.split(';').filter(|part| !OURS.iter().any(|note| has(part, note)));
    Vec::from_iter(own).join(";").trim().to_owned()
}
