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

/// For each attempt to do without some rows.
const NODES: u64 = 200_000;

/// Facts that cannot all hold.
pub struct Conflict {
    pub facts: Vec<Fact>,
    /// Whether each of them is proved to be needed.
    pub is_minimal: bool,
}

/// `Infeasible` only if that is proved for every reading of the facts.
fn status(plan: &Facts, facts: &[Fact], limits: &Limits) -> Result<Status> {
    for part in plan.readings(facts)? {
        let status = solve(&part, &Goals::default(), limits, |_| {})?.summary.status;
        if status != Status::Infeasible {
            return Ok(status);
        }
    }
    Ok(Status::Infeasible)
}

impl Conflict {
    /// The problem is proved to have no schedule.
    pub fn of(problem: &Problem, limits: &Limits) -> Result<Self> {
        let plan = Facts::of(problem);
        let mut facts = plan.all();
        let limits = Limits { threads: 1, work: Some(NODES), ..limits.clone() };
        // Halving the share to leave out takes few attempts when few facts are needed.
        let mut share = facts.len().div_ceil(2).max(1);
        loop {
            let count_before = facts.len();
            let mut end = facts.len();
            let mut is_minimal = true;
            while end > 0 {
                if limits.reached(0).is_some() {
                    return Ok(Conflict { facts, is_minimal: false });
                }
                let start = end.saturating_sub(share);
                let rest = plan.relevant([&facts[..start], &facts[end..]].concat());
                let status = status(&plan, &rest, &limits)?;
                is_minimal &= status != Status::Unknown;
                end = start;
                if status == Status::Infeasible {
                    end = rest.partition_point(|&fact| fact < facts[start]);
                    facts = rest;
                }
            }
            if share == 1 && facts.len() == count_before {
                return Ok(Conflict { facts, is_minimal });
            }
            share = share.min(facts.len()).div_ceil(2).max(1);
        }
    }
}
