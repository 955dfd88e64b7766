//! A local search for any model. It takes a constraint that does not hold, tries a few moves that
//! would help it, and makes the best if that lowers the weighted violation. If none does, the
//! constraint gains weight (Morris, 1993; Luteberget and Sartor, 2023). A move that breaks another
//! constraint may go on to mend that (Davies, Didier and Perron, 2024). To cost less than the best
//! solution is one more constraint.

mod assignment;
mod network;
mod repair;

use fastrand::Rng;
use smallvec::SmallVec;

use super::exchange::{Exchange, NO_SOLUTION};
use super::job::Job;
use super::policy::local::*;
use crate::engine::Limit;
use crate::model::{Model, Solution};
use assignment::{Assignment, Move, nearest, unit};
use network::Network;
use repair::Repair;

/// Moves that are made together, and how much they raise the weighted violation.
#[derive(Clone, Default)]
struct Chain {
    moves: SmallVec<Move, 4>,
    growth: f32,
}

pub struct LocalSearch<'a> {
    model: &'a Model,
    network: Network,
    assignment: Assignment,
    /// The greatest cost that the last row allows.
    most: i64,
    /// The least cost that it has seen.
    known_cost: i64,
    /// By variable: the step from which it may change again.
    tabu: Vec<u64>,
    pub steps: u64,
    /// What a row's weight gains. It grows, so that old gains fade.
    increment: f32,
    /// The tactics that it has given up, and the turns since the last was taken up or succeeded.
    epoch: usize,
    idle_turns: usize,
    rng: Rng,
}

impl<'a> LocalSearch<'a> {
    /// `None` if presolve leaves it nothing to search.
    pub fn new(job: &Job<'a>, variant: usize) -> Option<Self> {
        let network = Network::new(job.model.with_definitions()?);
        let bounds = &network.flat.bounds;
        let values = (0..bounds.variables()).map(|var| nearest(&network, var, 0));
        let mut assignment = Assignment::new(&network, values.collect());
        let unit = unit(&job.presolved.cost_terms, &job.presolved.flat.bounds);
        assignment.set_unit(assignment.rows.len() - 1, unit);
        Some(LocalSearch {
            model: job.model,
            most: bounds.max(network.flat.cost) as i64,
            known_cost: NO_SOLUTION,
            tabu: vec![0; bounds.variables()],
            steps: 0,
            increment: 1.0,
            epoch: 0,
            idle_turns: 0,
            rng: Rng::with_seed(job.options.seed.unwrap_or(0) ^ (variant as u64) << 32),
            assignment,
            network,
        })
    }

    pub fn work(&self) -> u64 {
        self.assignment.work
    }

    /// Goes on for about this much work. Returns whether it published a better solution.
    pub fn step(&mut self, exchange: &Exchange, work: u64) -> Result<bool, Limit> {
        let end = self.work() + work;
        let is_stuck = self.idle_turns >= FIRST_PATIENCE + self.epoch;
        if is_stuck {
            self.change_tactic();
        }
        if (is_stuck || exchange.best_cost() < self.known_cost)
            && let Some(best) = exchange.best()
        {
            self.jump_to(&best);
        }
        let mut found = None;
        let mut allowed = Ok(());
        while self.work() < end && allowed.is_ok() && self.known_cost > exchange.cost_bound() {
            self.assignment.work += 1;
            if let Some(&row) = self.rng.choice(&self.assignment.violated) {
                allowed = exchange.budget.spend(1);
                self.mend(row as usize);
            } else {
                // To check a solution takes far longer than a move, so only a turn's last is.
                found = Some(self.assignment.values.clone());
                self.assignment.work += self.tabu.len() as u64 / 8;
                self.beat(self.assignment.value(self.network.flat.cost));
            }
        }
        let has_improved = found.is_some() && self.known_cost < exchange.best_cost();
        if let Some(values) = found.filter(|_| has_improved) {
            let originals = self.network.flat.originals.iter();
            let values = originals.map(|view| view.value_at(values[view.var()]));
            exchange.accept(self.model.confirm(values.collect()));
        }
        self.idle_turns = if has_improved { 0 } else { self.idle_turns + 1 };
        allowed.map(|()| has_improved)
    }

    fn tactic(&self) -> Tactic {
        TACTICS[self.epoch % TACTICS.len()]
    }

    fn change_tactic(&mut self) {
        (self.epoch, self.idle_turns, self.increment) = (self.epoch + 1, 0, 1.0);
        self.assignment.rows.iter_mut().for_each(|row| row.weight = 1.0);
    }

    /// From now on, only a lower cost will do.
    fn beat(&mut self, cost: i64) {
        let last_row = self.assignment.rows.len() - 1;
        self.assignment.shift(&self.network, last_row, self.most - (cost - 1));
        (self.known_cost, self.most) = (cost, cost - 1);
    }

    fn jump_to(&mut self, solution: &Solution) {
        let LocalSearch { network, assignment, .. } = self;
        let values = network.flat.originals.iter().zip(solution.as_slice());
        let free = values.filter(|(view, _)| network.definitions[view.var()].is_none());
        let moves = free.map(|(view, &value)| Move {
            var: view.var(),
            value: nearest(network, view.var(), view.underlying(value)),
        });
        assignment.change(network, moves);
        assignment.commit();
        assignment.work += network.flat.originals.len() as u64;
        self.beat(solution.cost);
    }

    fn mend(&mut self, row: usize) {
        self.steps += 1;
        let mut best = Chain { growth: f32::INFINITY, ..Chain::default() };
        let mut tried = SmallVec::<Move, 16>::new();
        for _ in 0..SAMPLES {
            if let Some(first) = self.propose(row, &[], None).filter(|first| !tried.contains(first))
            {
                tried.push(first);
                self.try_chain(first, &mut best);
            }
        }
        if best.growth >= 0.0 {
            self.add_weight(row);
        }
        if best.growth <= 0.0 || best.growth.is_finite() && self.rng.f64() < self.tactic().noise {
            self.assignment.change(&self.network, best.moves.iter().copied());
            self.assignment.commit();
            for Move { var, .. } in best.moves {
                self.tabu[var] = self.steps + self.rng.u64(1..=MAX_TABU_STEPS);
            }
        }
    }

    fn propose(&mut self, row: usize, made: &[Move], vacated: Option<i64>) -> Option<Move> {
        let LocalSearch { network, assignment, rng, .. } = self;
        let mut repair = Repair { network, assignment, rng, vacated, work: 0 };
        let is_allowed = |next: &Move| {
            self.tabu[next.var] <= self.steps && made.iter().all(|own| own.var != next.var)
        };
        let proposal = (0..PROPOSALS).filter_map(|_| repair.propose(row)).find(is_allowed);
        assignment.work += repair.work;
        proposal
    }

    /// Makes a move and some that mend what it breaks, and takes them back.
    fn try_chain(&mut self, first: Move, best: &mut Chain) {
        let mut chain = Chain::default();
        let mut next = Some(first);
        while let Some(own) = next.take() {
            let mark = self.assignment.mark();
            let vacated = self.assignment.values[own.var];
            chain.growth += self.assignment.change(&self.network, [own]);
            chain.moves.push(own);
            if chain.growth < best.growth {
                best.clone_from(&chain);
            }
            let rows = &self.assignment.rows;
            let burden = |row: u32| rows[row as usize].weight * rows[row as usize].violation;
            if chain.moves.len() < MAX_CHAIN
                && let Some(row) =
                    self.assignment.worsened(mark).max_by(|&a, &b| burden(a).total_cmp(&burden(b)))
            {
                next = self.propose(row as usize, &chain.moves, Some(vacated));
            }
        }
        self.assignment.undo(&self.network);
    }

    fn add_weight(&mut self, row: usize) {
        let Tactic { cost_gain, fading, .. } = self.tactic();
        let is_cost = row + 1 == self.assignment.rows.len();
        self.assignment.rows[row].weight += self.increment * if is_cost { cost_gain } else { 1.0 };
        self.increment *= 1.0 + fading;
        if self.increment > MAX_INCREMENT {
            for row in &mut self.assignment.rows {
                row.weight = (row.weight / MAX_INCREMENT).max(MIN_WEIGHT);
            }
            self.increment /= MAX_INCREMENT;
        }
    }

    /// Checks that what it keeps up to date agrees with the plain meaning of each constraint.
    #[cfg(test)]
    pub fn audit(&self) {
        let (_limit, constraints) = self.network.flat.constraints.split_last().unwrap();
        for (row, constraint) in (0..).zip(constraints) {
            let is_violated = self.assignment.violated.contains(&row);
            assert_eq!(is_violated, !constraint.holds(&self.assignment.values), "row {row}");
        }
    }
}
