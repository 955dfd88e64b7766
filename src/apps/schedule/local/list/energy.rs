//! How bad a draft is, to the annealer.

use super::draft::{BROKEN, ENDS, Totals};
use crate::schedule::goal::{Goal, Stage};
use crate::schedule::problem::{Placement, Problem};

/// How much a guide that opposes the goal weakens with each cycle.
const FADING: f64 = 0.25;

/// Any draft that keeps the rules and caps beats any that does not.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub struct Energy {
    pub is_invalid: bool,
    pub value: f64,
}

/// Adds a little of a second total to the goal, which guides the search where the goal is flat.
#[derive(Clone, Copy)]
pub struct Gauge<'a> {
    stage: &'a Stage,
    /// Its place in the totals, and what a unit of it weighs.
    guide: usize,
    pressure: f64,
}

impl<'a> Gauge<'a> {
    /// Early ends leave room for more. In a replan, staying near the earlier plan matters more.
    pub fn new(problem: &Problem, stage: &'a Stage, start: &[Placement]) -> Self {
        let tasks = problem.tasks.len() as f64;
        let pressure = match stage.goal {
            Some(Goal::Makespan) => 0.5 / tasks,
            Some(Goal::Tardiness | Goal::FirmTardiness) => 0.1,
            Some(Goal::Flow | Goal::Setup | Goal::Shift) | None => 0.001,
            Some(Goal::Late | Goal::Dropped | Goal::Moves | Goal::Handovers) => {
                1.0 / (tasks * problem.makespan(start).max(1) as f64).sqrt() / tasks
            }
        };
        let is_shift_open = stage.goals().all(|goal| goal != Goal::Shift);
        let guide = if problem.is_replan() && is_shift_open { Goal::Shift as usize } else { ENDS };
        Gauge { stage, guide, pressure }
    }

    /// The goal comes before the least change, so in the end nothing may hold it back.
    pub fn next_cycle(&mut self) {
        if self.guide != ENDS {
            self.pressure *= FADING;
        }
    }

    #[inline]
    pub fn energy(&self, totals: &Totals) -> Energy {
        let caps = self.stage.caps.iter();
        let excess: i64 = caps.map(|&(goal, cap)| (totals[goal as usize] - cap).max(0)).sum();
        let shortfall = totals[BROKEN] + excess;
        let is_invalid = shortfall > 0;
        let value = match self.stage.goal {
            Some(goal) if !is_invalid => totals[goal as usize],
            Some(_) | None => shortfall,
        };
        Energy { is_invalid, value: value as f64 + self.pressure * totals[self.guide] as f64 }
    }
}
