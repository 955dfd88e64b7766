//! The engine as an optimiser: each run looks for a solution below some cost, and either improves
//! the best solution or raises the bound.

use super::depth_first::DepthFirst;
use super::exchange::{Exchange, NO_SOLUTION};
use super::learning::{Learner, Verdict};
use super::neighbourhood::Neighbourhoods;
use crate::engine::{Limit, View};

/// Asks for ever larger improvements while they come easily, so that a wide objective is not walked
/// down one unit at a time.
#[derive(Default)]
struct Stride {
    streak: u32,
}

impl Stride {
    /// The greatest cost that the next solution may have.
    fn target(&self, exchange: &Exchange) -> i64 {
        let (best, bound) = (exchange.best_cost(), exchange.cost_bound());
        best - (1 << self.streak.saturating_sub(3).min(40)).min((best - bound) / 2).max(1)
    }

    fn record(&mut self, improved: bool) {
        self.streak = if improved { self.streak + 1 } else { self.streak / 2 };
    }
}

/// Optimises without learning, by starting again below each solution.
pub fn descend(search: &mut DepthFirst<()>, cost: View, exchange: &Exchange) -> Result<(), Limit> {
    let mut stride = Stride::default();
    while exchange.cost_bound() < exchange.best_cost() {
        let target = stride.target(exchange);
        search.restart(cost.at_most(target), &[])?;
        let improved = search.advance()?;
        stride.record(improved);
        if improved {
            exchange.accept(search.solution());
        } else {
            exchange.raise_bound(target + 1);
        }
    }
    Ok(())
}

/// What one run between restarts is for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Aim {
    /// Any solution up to this cost: the complete search.
    Improve(i64),
    /// The same, in the order that the model declares.
    Declared(i64),
    /// To refute costs up to this one, just above the bound.
    Bound(i64),
    /// A better solution near the best one.
    Neighbourhood,
}

/// The engine's work in one turn of the portfolio: a few milliseconds.
pub const TURN: u64 = 1 << 20;
const DECLARED_SHARE: f64 = 0.3;
const BOUND_SHARE: f64 = 0.03;
const BOUND_CONFLICTS: u64 = 100;

pub struct Optimiser<'a> {
    pub learner: Learner<'a>,
    thread: usize,
    clauses_read: usize,
    /// The cost of the solution that guides the search.
    known_cost: i64,
    running: Option<Aim>,
    stride: Stride,
    /// How far above the bound the next attempt to raise it aims, as a power of two.
    bound_step: u32,
    neighbourhoods: Neighbourhoods,
    /// The work charged to each aim, and the share that each should get.
    spent: [f64; 4],
    shares: [f64; 4],
}

impl<'a> Optimiser<'a> {
    pub fn new(learner: Learner<'a>, thread: usize, neighbourhood_share: f64) -> Self {
        Optimiser {
            neighbourhoods: Neighbourhoods::default(),
            learner,
            thread,
            clauses_read: 0,
            known_cost: NO_SOLUTION,
            running: None,
            stride: Stride::default(),
            bound_step: 0,
            spent: [0.0; 4],
            shares: [1.0 - neighbourhood_share, BOUND_SHARE, neighbourhood_share, DECLARED_SHARE],
        }
    }

    /// Takes one turn.
    pub fn step(&mut self, exchange: &Exchange) -> Result<(), Limit> {
        let end = self.learner.engine.store.work + TURN;
        while let before @ 0.. = self.learner.engine.store.work
            && before < end
        {
            exchange.budget.interrupt.check()?;
            let aim = match self.running.filter(|_| exchange.best_cost() == self.known_cost) {
                Some(aim) => aim,
                None => self.begin(exchange)?,
            };
            let verdict = self.learner.resume(end - before)?;
            self.running = (verdict == Verdict::Paused).then_some(aim);
            let succeeded = self.conclude(aim, &verdict, exchange);
            // A run that achieves something is nearly free, so what works is done more.
            let work = (self.learner.engine.store.work - before + 1) as f64;
            let spent = &mut self.spent[account(aim)];
            *spent = if succeeded { *spent * 0.9 } else { *spent + work };
        }
        Ok(())
    }

    /// Takes in what the other workers found, and tells them the bound.
    fn catch_up(&mut self, exchange: &Exchange) -> Result<(), Limit> {
        let learner = &mut self.learner;
        learner.backtrack(0);
        if exchange.best_cost() < self.known_cost
            && let Some(best) = exchange.best()
        {
            learner.follow((1..).zip(best.as_slice().iter().copied()))?;
            self.known_cost = best.cost;
        }
        if let Some(outbox) = &mut learner.outbox {
            for clause in exchange.trade_clauses(self.thread, outbox, &mut self.clauses_read) {
                learner.engine.add_clause_with_glue(clause, 3);
            }
        }
        learner.engine.assert(learner.cost.at_most(self.known_cost - 1));
        let feasible = learner.settle()?;
        exchange.raise_bound(if feasible {
            learner.engine.store.min(learner.cost)
        } else {
            NO_SOLUTION
        });
        Ok(())
    }

    fn begin(&mut self, exchange: &Exchange) -> Result<Aim, Limit> {
        self.catch_up(exchange)?;
        let (cost, bound) = (self.learner.cost, exchange.cost_bound());
        let due = |aim| self.spent[account(aim)] / self.shares[account(aim)];
        let probe = bound + (1 << self.bound_step) - 1;
        let others = [Aim::Bound(probe.min(bound.midpoint(self.known_cost))), Aim::Neighbourhood];
        let others = others.into_iter().filter(|_| self.known_cost != NO_SOLUTION);
        let complete = Aim::Improve(self.stride.target(exchange));
        let declared = (!self.learner.declared.is_empty())
            .then(|| Aim::Declared(self.stride.target(exchange)));
        let aims = declared.into_iter().chain([complete]).chain(others);
        let aims = aims.take(if self.learner.is_strict { 1 } else { usize::MAX });
        let aim = aims.min_by(|&a, &b| due(a).total_cmp(&due(b))).unwrap_or(complete);
        self.learner.follows_declared = matches!(aim, Aim::Declared(_));
        match aim {
            Aim::Improve(target) | Aim::Declared(target) if target >= self.known_cost - 1 => {
                self.learner.begin(vec![], None)?
            }
            Aim::Improve(target) | Aim::Declared(target) => {
                self.learner.begin(vec![cost.at_most(target)], None)?
            }
            Aim::Bound(target) => {
                self.learner.begin(vec![cost.at_most(target)], Some(BOUND_CONFLICTS))?
            }
            Aim::Neighbourhood => self.neighbourhoods.begin(&mut self.learner)?,
        }
        Ok(aim)
    }

    /// Publishes the result of a run, and returns whether it achieved something.
    fn conclude(&mut self, aim: Aim, verdict: &Verdict, exchange: &Exchange) -> bool {
        let (found, refuted) = (*verdict == Verdict::Solution, *verdict == Verdict::Refuted);
        if found {
            let solution = self.learner.solution();
            self.known_cost = solution.cost;
            self.learner.adopt_phases();
            exchange.accept(solution);
        }
        match aim {
            _ if *verdict == Verdict::Paused => {}
            Aim::Improve(_) | Aim::Declared(_) => self.stride.record(found),
            Aim::Bound(_) if refuted => self.bound_step = (self.bound_step + 1).min(40),
            Aim::Bound(_) => self.bound_step = self.bound_step.saturating_sub(1),
            Aim::Neighbourhood => self.neighbourhoods.record(verdict),
        }
        let (Aim::Improve(target) | Aim::Declared(target) | Aim::Bound(target)) = aim else {
            return found;
        };
        if refuted {
            exchange.raise_bound(target + 1);
        }
        found || refuted && self.bound_step > 1
    }
}

fn account(aim: Aim) -> usize {
    match aim {
        Aim::Improve(_) => 0,
        Aim::Bound(_) => 1,
        Aim::Neighbourhood => 2,
        Aim::Declared(_) => 3,
    }
}
