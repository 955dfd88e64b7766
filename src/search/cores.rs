//! Core-guided search, for an objective that is a sum (Andres and others, 2012; Gange and others,
//! 2020). Assume that every term is at its least. If some cannot be so together, their sum becomes
//! a term of its own, which starts higher.

use super::exchange::{Exchange, NO_SOLUTION};
use super::job::Job;
use super::learning::{Learner, Verdict};
use super::policy::cores::{CLIMBING_PATIENCE, FIRST_PATIENCE, STEP_DIVISOR};
use crate::engine::Limit;
use crate::literal::{Lit, View};
use crate::propagators::{Builder, Thresholds};

/// A term whose own least value is being sought.
#[derive(Clone, Copy)]
struct Climb {
    view: View,
    /// How far above its bound to try.
    step: i64,
}

struct Term {
    weight: i64,
    view: View,
    /// A new sum waits until the older terms have no core left, which keeps cores apart.
    is_waiting: bool,
}

/// It has an engine of its own, which is never told to beat the best solution. Under that bound,
/// every question about a few terms would be as hard as the whole problem.
pub struct Cores<'a> {
    pub learner: Learner<'a>,
    /// The cost is at least their weighted sum, plus `constant`.
    terms: Vec<Term>,
    constant: i64,
    /// Terms that weigh less are not assumed yet.
    stratum: i64,
    climbing: Option<Climb>,
    /// The conflicts for one run. It grows whenever they are not enough.
    patience: u64,
    is_paused: bool,
    /// The bound that was known when it began.
    first_bound: i64,
    pub bound: i64,
}

impl<'a> Cores<'a> {
    /// The same job must have been loaded before.
    pub fn new(job: &Job<'a>, bound: i64) -> Self {
        let loaded = job.for_learning().expect("it was loaded before");
        let cost = loaded.cost_terms.clone();
        let stratum = cost.terms.iter().map(|&(weight, _)| weight).max().unwrap_or(1);
        let terms = cost.terms.iter().map(|&(weight, x)| Term {
            weight,
            view: x.into(),
            is_waiting: false,
        });
        Cores {
            learner: Learner::new(job, loaded, 0),
            terms: terms.collect(),
            constant: cost.constant,
            stratum,
            climbing: None,
            patience: FIRST_PATIENCE,
            is_paused: false,
            first_bound: bound,
            bound,
        }
    }

    /// How much of the gap below this cost it has closed, from 0 to 1.
    pub fn share_closed(&self, cost: i64) -> f64 {
        let gap = (cost - self.first_bound).max(1);
        ((self.bound - self.first_bound) as f64 / gap as f64).clamp(0.0, 1.0)
    }

    /// Goes on for about this much work, and publishes what it finds.
    pub fn step(&mut self, exchange: &Exchange, work: u64) -> Result<(), Limit> {
        let end = self.learner.engine.store.work + work;
        while self.learner.engine.store.work < end {
            let left = end - self.learner.engine.store.work;
            if !self.is_paused {
                self.tighten(exchange)?;
                exchange.budget.interrupt.check()?;
                self.learner.begin(self.assumptions(), Some(self.patience))?;
            }
            let verdict = self.learner.resume(left)?;
            self.is_paused = verdict == Verdict::Paused;
            match verdict {
                Verdict::Paused => break,
                Verdict::Refuted => {
                    let core = self.learner.core()?;
                    self.use_core(&core);
                }
                Verdict::Solution => {
                    exchange.accept(self.learner.solution());
                    self.move_on();
                }
                Verdict::Restart => {
                    self.patience += self.patience / 2;
                    if self.climbing.is_none_or(|climb| climb.step > 1)
                        || self.patience > CLIMBING_PATIENCE
                    {
                        self.move_on();
                    }
                }
            }
        }
        Ok(())
    }

    /// Publishes the bound, and keeps each term below what would alone reach the best cost.
    fn tighten(&mut self, exchange: &Exchange) -> Result<(), Limit> {
        if !self.learner.settle()? {
            exchange.raise_bound(NO_SOLUTION);
            return Ok(());
        }
        let engine = &mut self.learner.engine;
        let least = self.terms.iter().map(|term| term.weight * engine.store.min(term.view));
        let least = self.constant + least.sum::<i64>();
        exchange.raise_bound(least);
        self.bound = least;
        let slack = (exchange.best_cost() - 1 - least).max(0);
        for term in &self.terms {
            engine.assert(term.view.at_most(engine.store.min(term.view) + slack / term.weight));
        }
        engine.store.work += 1 + self.terms.len() as u64;
        Ok(())
    }

    fn assumptions(&self) -> Vec<Lit> {
        let store = &self.learner.engine.store;
        if let Some(Climb { view, step }) = self.climbing {
            return vec![view.at_most(store.min(view) + step - 1)];
        }
        let due = self.terms.iter().filter(|term| term.weight >= self.stratum && !term.is_waiting);
        due.map(|term| term.view.at_most(store.min(term.view)))
            .filter(|&lit| !store.is_true(lit))
            .collect()
    }

    /// After a run that found no core: to a smaller step, the waiting terms, or lighter ones.
    fn move_on(&mut self) {
        if let Some(Climb { view, step }) = self.climbing {
            self.climbing =
                (step > 1).then_some(Climb { view, step: (step / STEP_DIVISOR).max(1) });
        } else if self.terms.iter().any(|term| term.is_waiting) {
            self.terms.iter_mut().for_each(|term| term.is_waiting = false);
        } else {
            let lighter = self.terms.iter().map(|term| term.weight).filter(|&w| w < self.stratum);
            // Each stratum is at most two thirds of the last, so that there are few.
            self.stratum = lighter.max().map_or(1, |next| next.min(self.stratum * 2 / 3).max(1));
        }
    }

    fn use_core(&mut self, core: &[Lit]) {
        let learner = &mut self.learner;
        learner.backtrack(0);
        learner.engine.add_clause(core.iter().map(|&lit| !lit));
        let store = &learner.engine.store;
        if let [only] = core[..] {
            let step = self.climbing.map_or(1, |climb| 2 * climb.step);
            self.climbing = Some(Climb { view: (!only).signed().into(), step });
            return;
        }
        // A bound that has risen since it was assumed has already paid for the core.
        let is_in = |term: &Term| core.contains(&term.view.at_most(store.min(term.view)));
        let members =
            Vec::from_iter((0..self.terms.len()).filter(|&term| is_in(&self.terms[term])));
        if members.len() != core.len() {
            return;
        }
        let Some(weight) = members.iter().map(|&term| self.terms[term].weight).min() else {
            return;
        };
        let views = Vec::from_iter(members.iter().map(|&term| self.terms[term].view));
        let least = 1 + views.iter().map(|&view| store.min(view)).sum::<i64>();
        let mut builder = Builder::new(&mut learner.engine, Thresholds::DEFAULT);
        if let Some(view) = builder.new_upper_sum(&views, least) {
            learner.activity.add_variable(least);
            members.iter().for_each(|&term| self.terms[term].weight -= weight);
            self.terms.retain(|term| term.weight > 0);
            self.terms.push(Term { weight, view, is_waiting: true });
            self.climbing = Some(Climb { view, step: 1 });
        }
    }
}
