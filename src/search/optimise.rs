//! The engine as an optimiser: each run looks for a solution below some cost, and either improves
//! the best solution or raises the bound.

use super::depth_first::DepthFirst;
use super::enumerate::Enumerate;
use super::exchange::{Exchange, NO_SOLUTION};
use super::learning::{Lead, Learner, Verdict};
use super::policy::learning::IMPORTED_GLUE;
use super::policy::optimiser::*;
use super::stride::Stride;
use crate::engine::Limit;

/// Optimises without learning, by starting again below each solution.
pub fn descend(search: &mut DepthFirst<()>, exchange: &Exchange) -> Result<(), Limit> {
    let mut stride = Stride::default();
    while exchange.cost_bound() < exchange.best_cost() {
        let target = stride.target(exchange);
        search.restart(search.cost.at_most(target), &[])?;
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
    /// Any better solution: the complete search.
    Improve,
    /// The same, in the order that the model declares.
    Declared,
    /// The same, with each term of the cost as low as it can be.
    Greedy,
    /// To refute costs just above the bound.
    Bound,
}

#[derive(Clone, Copy)]
struct Run {
    aim: Aim,
    /// The greatest cost that it allows.
    target: i64,
}

pub struct Optimiser<'a> {
    pub learner: Learner<'a>,
    thread: usize,
    clauses_read: usize,
    /// The cost of the solution that guides the search.
    known_cost: i64,
    /// A run that the last turn did not finish.
    paused: Option<Run>,
    stride: Stride,
    /// How far above the bound the next attempt to raise it aims, as a power of two.
    bound_step: u32,
    /// By aim: the work charged to it.
    spent: [f64; 4],
}

impl<'a> Optimiser<'a> {
    pub fn new(learner: Learner<'a>, thread: usize) -> Self {
        Optimiser {
            learner,
            thread,
            clauses_read: 0,
            known_cost: NO_SOLUTION,
            paused: None,
            stride: Stride::default(),
            bound_step: 0,
            spent: [0.0; 4],
        }
    }

    /// Takes one turn.
    pub fn step(&mut self, exchange: &Exchange) -> Result<(), Limit> {
        let end = self.learner.engine.store.work + TURN;
        while self.learner.engine.store.work < end {
            let before = self.learner.engine.store.work;
            exchange.budget.interrupt.check()?;
            let run = match self.paused {
                Some(run) if exchange.best_cost() == self.known_cost => run,
                _ => self.begin(exchange)?,
            };
            let verdict = self.learner.resume(end - before)?;
            self.paused = (verdict == Verdict::Paused).then_some(run);
            let succeeded = self.conclude(run, verdict, exchange);
            // What works is charged less, and so is done more.
            let work = (self.learner.engine.store.work - before + 1) as f64;
            let spent = &mut self.spent[run.aim as usize];
            *spent = if succeeded { *spent * CHARGE_AFTER_SUCCESS } else { *spent + work };
        }
        Ok(())
    }

    /// Takes in what the other workers found, and tells them the bound.
    fn catch_up(&mut self, exchange: &Exchange) -> Result<(), Limit> {
        let learner = &mut self.learner;
        learner.backtrack(0);
        learner.follow_best(exchange, &mut self.known_cost)?;
        if let Some(outbox) = &mut learner.outbox {
            let news = exchange.clauses().trade(self.thread, outbox, &mut self.clauses_read);
            for clause in news {
                learner.engine.add_clause_with_glue(clause.lits, clause.glue + IMPORTED_GLUE);
            }
        }
        learner.limit_cost(exchange, self.known_cost - 1)
    }

    /// The aim that is furthest behind its share of the work.
    fn next_aim(&self) -> Aim {
        if self.learner.is_strict {
            return Aim::Declared;
        }
        let has_solution = self.known_cost != NO_SOLUTION;
        let share = |aim| match aim {
            Aim::Declared if self.learner.declared.is_empty() => None,
            Aim::Declared => Some(if has_solution { DECLARED_SHARE } else { FIRST_DECLARED_SHARE }),
            Aim::Improve => Some(1.0),
            Aim::Greedy => {
                (has_solution && !self.learner.greedy.is_empty()).then_some(GREEDY_SHARE)
            }
            Aim::Bound => has_solution.then_some(BOUND_SHARE),
        };
        let aims = [Aim::Declared, Aim::Improve, Aim::Greedy, Aim::Bound].into_iter();
        let loads = aims.filter_map(|aim| Some((aim, self.spent[aim as usize] / share(aim)?)));
        loads.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(Aim::Improve, |(aim, _)| aim)
    }

    fn begin(&mut self, exchange: &Exchange) -> Result<Run, Limit> {
        self.catch_up(exchange)?;
        let aim = self.next_aim();
        let learner = &mut self.learner;
        learner.lead = match aim {
            Aim::Declared => Lead::Declared,
            Aim::Greedy => Lead::Greedy,
            Aim::Improve | Aim::Bound => Lead::Activity,
        };
        if aim == Aim::Declared && !learner.is_strict {
            // An order that has long failed would repeat its early mistakes in every run.
            let is_stuck =
                self.known_cost == NO_SOLUTION && learner.stats.failures > CALM_CONFLICTS;
            let noise = is_stuck.then(|| learner.rng.choice(NOISES)).flatten();
            learner.declared.noise = noise.unwrap_or(0.0);
        }
        let target;
        match aim {
            Aim::Improve | Aim::Declared | Aim::Greedy => {
                target = self.stride.target(exchange);
                // The root already holds that the cost is below the known one.
                let is_new = target < self.known_cost - 1;
                learner
                    .begin(Vec::from_iter(is_new.then(|| learner.cost.at_most(target))), None)?;
            }
            Aim::Bound => {
                let bound = exchange.cost_bound();
                target = (bound + (1 << self.bound_step) - 1).min(bound.midpoint(self.known_cost));
                learner.begin(vec![learner.cost.at_most(target)], Some(BOUND_CONFLICTS))?;
            }
        }
        Ok(Run { aim, target })
    }

    /// Publishes the result of a run, and returns whether it achieved something.
    fn conclude(
        &mut self,
        Run { aim, target }: Run,
        verdict: Verdict,
        exchange: &Exchange,
    ) -> bool {
        let is_found = verdict == Verdict::Solution;
        let is_proved = verdict == Verdict::Refuted;
        if is_found {
            self.known_cost = self.learner.publish(exchange);
        }
        if is_proved {
            exchange.raise_bound(target + 1);
        }
        match aim {
            _ if verdict == Verdict::Paused => {}
            Aim::Improve | Aim::Declared | Aim::Greedy => self.stride.record(is_found),
            Aim::Bound if is_proved => self.bound_step = (self.bound_step + 1).min(MAX_DOUBLINGS),
            Aim::Bound => self.bound_step = self.bound_step.saturating_sub(1),
        }
        is_found || is_proved && self.bound_step > 1
    }
}
