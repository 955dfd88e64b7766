//! What every front end's output has in common.

mod earlier;
mod file;

pub use file::OutputFile;

use csp::{Limit, Stats, Status};
use serde_json::{Map, Value, json};

/// How a run ended.
#[derive(Clone, Copy, Debug)]
pub struct Summary {
    pub status: Status,
    pub objective: Option<i64>,
    pub bound: Option<i64>,
    pub stopped: Option<Limit>,
    pub stats: Stats,
}

impl Summary {
    /// For a search without an objective, which did or did not find something.
    pub fn of_search(found: bool, stopped: Option<Limit>, stats: Stats) -> Self {
        let status = match (found, stopped) {
            (true, _) => Status::Feasible,
            (false, None) => Status::Infeasible,
            (false, Some(_)) => Status::Unknown,
        };
        Summary { status, objective: None, bound: None, stopped, stats }
    }

    /// The fields that every JSON result has.
    pub fn json(&self) -> Map<String, Value> {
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
            ("stopped", json!(self.stopped.map(limit_name))),
            ("stats", json!({ "nodes": nodes, "failures": failures, "seconds": seconds })),
        ];
        let present = fields.into_iter().filter(|(_, value)| !value.is_null());
        present.map(|(name, value)| (name.to_owned(), value)).collect()
    }
}

/// "1 exam", or "12 exams".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// "a, b, c and 9 more".
pub fn listed(items: &[String], most: usize) -> String {
    match items.len().saturating_sub(most) {
        0 => items.join(", "),
        more => format!("{} and {more} more", items[..most].join(", ")),
    }
}

/// Completes "stopped by the …".
pub fn limit_name(limit: Limit) -> &'static str {
    match limit {
        Limit::Time => "time limit",
        Limit::Nodes => "work limit",
        Limit::Cancelled => "interrupt",
        Limit::Memory => "memory limit",
    }
}
