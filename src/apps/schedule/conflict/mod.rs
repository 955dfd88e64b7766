//! Why there is no schedule: rows are left out for as long as the rest is still proved to be
//! impossible, whatever else the plan has.

mod facts;
mod words;

use anyhow::Result;
use csp::Status;

pub use self::facts::{Fact, Facts};
use super::goal::Goals;
use super::problem::Problem;
use super::solve::solve;
use crate::apps::limits::Limits;
use crate::minimise::{Deletion, Trial, minimise};

/// For each attempt to do without some rows.
const NODES: u64 = 200_000;

/// Facts that cannot all hold.
pub struct Conflict {
    pub facts: Vec<Fact>,
    /// Whether each of them is proved to be needed.
    pub is_minimal: bool,
}

/// They are infeasible only if that is proved for every reading of them.
fn test(plan: &Facts, facts: Vec<Fact>, limits: &Limits) -> Result<Trial<Fact>> {
    if limits.reached(0).is_some() {
        return Ok(Trial::Stopped);
    }
    for part in plan.readings(&facts)? {
        match solve(&part, &Goals::default(), limits, |_| {})?.summary.status {
            Status::Infeasible => {}
            Status::Unknown => return Ok(Trial::Unknown),
            Status::Optimal | Status::Feasible => return Ok(Trial::Feasible),
        }
    }
    Ok(Trial::Infeasible(facts))
}

impl Conflict {
    /// The problem is proved to have no schedule.
    pub fn of(problem: &Problem, limits: &Limits) -> Result<Self> {
        let plan = Facts::of(problem);
        let facts = plan.all();
        let limits = Limits { threads: 1, work: Some(NODES), ..limits.clone() };
        // A task can shorten a setup, so leaving one fact out can make another needless.
        let deletion = Deletion { first_chunk: facts.len().div_ceil(2), is_monotone: false };
        let found = minimise(facts, deletion, |rest| test(&plan, plan.relevant(rest), &limits))?;
        Ok(Conflict { facts: found.items, is_minimal: found.is_minimal })
    }
}
