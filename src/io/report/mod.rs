//! What every front end's output has in common.

mod earlier;
mod file;

pub use file::OutputFile;

use csp::{Limit, Stats, Status};
use serde_json::{Map, Value, json};

/// How a front end's search ended.
#[derive(Clone, Copy, Debug)]
pub struct Summary {
    /// What was found, and what was proved.
    pub status: Status,
    /// That of the best solution, if the problem has one.
    pub objective: Option<i64>,
    /// No solution is better than this.
    pub bound: Option<i64>,
    /// The limit that ended the search early, if any.
    pub stopped: Option<Limit>,
    /// The work and the time that it took.
    pub stats: Stats,
}

impl Summary {
    /// For a search without an objective, which did or did not find something.
    pub(crate) fn of_search(found: bool, stopped: Option<Limit>, stats: Stats) -> Self {
        let status = match (found, stopped) {
            (true, _) => Status::Feasible,
            (false, None) => Status::Infeasible,
            (false, Some(_)) => Status::Unknown,
        };
        Summary { status, objective: None, bound: None, stopped, stats }
    }

    /// The limit that ended the search, in words that complete "stopped by the …".
    pub fn stopped_by(&self) -> Option<&'static str> {
        self.stopped.map(|limit| match limit {
            Limit::Time => "time limit",
            Limit::Nodes => "work limit",
            Limit::Cancelled => "interrupt",
            Limit::Memory => "memory limit",
        })
    }

    /// The fields that every JSON result has.
    pub(crate) fn json(&self) -> Map<String, Value> {
        let status = match self.status {
            Status::Optimal => "optimal",
            Status::Feasible => "feasible",
            Status::Infeasible => "infeasible",
            Status::Unknown => "unknown",
        };
        let Stats { nodes, failures, time } = self.stats;
        let seconds = time.as_micros() as f64 / 1e6;
        let fields = [
            ("status", json!(status)),
            ("objective", json!(self.objective)),
            ("bound", json!(self.bound)),
            ("stopped", json!(self.stopped_by())),
            ("stats", json!({ "nodes": nodes, "failures": failures, "seconds": seconds })),
        ];
        let present = fields.into_iter().filter(|(_, value)| !value.is_null());
        present.map(|(name, value)| (name.to_owned(), value)).collect()
    }
}

/// Follows the [`indented`] lines of a conflict.
pub const NOT_MINIMAL: &str = "\n  (Some of these may play no part: the search was cut short.)";

/// "1 exam", or "12 exams".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// "a, b, c and 9 more".
pub fn listed(items: &[String], most: usize) -> String {
    abridged(items.iter().cloned(), most, ", ", " ")
}

/// The first items with `separator` between them. If there are more, `gap` and "and 9 more" follow.
pub fn abridged(
    items: impl ExactSizeIterator<Item = String>,
    most: usize,
    separator: &str,
    gap: &str,
) -> String {
    let more = items.len().saturating_sub(most);
    let first = Vec::from_iter(items.take(most)).join(separator);
    if more == 0 { first } else { format!("{first}{gap}and {more} more") }
}

/// Indented lines, which go under a headline.
pub fn indented(lines: impl ExactSizeIterator<Item = String>, most: usize) -> String {
    abridged(lines.map(|line| format!("\n  {line}")), most, "", "\n  … ")
}
