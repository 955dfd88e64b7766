//! A local search as a worker beside the engine.

use csp::{Exchange, Worker};

use super::goal::Stage;
use super::local::{LocalSearch, Member};
use super::model::ScheduleModel;

/// The moves that a tie is worth at least: some, and some more for each task.
const PATIENCE: u64 = 40_000;
const PATIENCE_PER_TASK: u64 = 2_500;
/// After a gain, it is worth this many times the moves that led to it. That lets the annealer
/// finish its next cycle.
const PATIENCE_AFTER_GAIN: u64 = 5;

pub struct Improver<'a> {
    search: Box<dyn LocalSearch + 'a>,
    model: &'a ScheduleModel<'a>,
    stage: &'a Stage,
    moves: u64,
    /// The best objective that it has seen.
    objective: i64,
    /// When it gives up on a tie.
    last_move: u64,
}

impl<'a> Improver<'a> {
    pub fn new(
        mut search: Box<dyn LocalSearch + 'a>,
        model: &'a ScheduleModel<'a>,
        stage: &'a Stage,
    ) -> Self {
        let last_move = PATIENCE + PATIENCE_PER_TASK * search.best().schedule.len() as u64;
        Improver { search, model, stage, moves: 0, objective: i64::MAX, last_move }
    }

    fn is_out_of_patience(&mut self, objective: i64) -> bool {
        if objective < self.objective {
            self.objective = objective;
            self.last_move = self.last_move.max(PATIENCE_AFTER_GAIN * self.moves);
        }
        self.stage.is_tie_break && self.moves > self.last_move
    }
}

impl Worker for Improver<'_> {
    fn step(&mut self, exchange: &Exchange) {
        let model = self.model;
        let objective = || exchange.objective().unwrap_or(i64::MAX);
        if objective() < model.objective_for(self.search.best().cost)
            && let Some(solution) = exchange.best()
        {
            let schedule = model.schedule(&solution);
            *self.search.best() = Member { cost: model.cost(&schedule), schedule };
        }
        self.search.turn(&mut |moves| {
            self.moves += moves;
            exchange.spend(moves)
        });
        if model.objective_for(self.search.best().cost) < objective() {
            let accepted = exchange.offer(model.assignment(&self.search.best().schedule));
            debug_assert!(accepted, "the local search and the model disagree");
        }
        if self.is_out_of_patience(objective()) {
            exchange.give_up();
        }
    }
}
