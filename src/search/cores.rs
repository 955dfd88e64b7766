//! Core-guided search, for an objective that is a sum (Andres and others, 2012; Gange and others,
//! 2020). Assume that every term is at its least. If some cannot be so together, their sum becomes
//! a term of its own, which starts higher.

use super::learning::{Learner, Verdict};
use crate::constraints::linear;
use crate::engine::{Limit, Lit, View};

const CONFLICTS: u64 = 200;
/// For each attempt to do without a term of a core, in cores up to a size.
const TRIM_CONFLICTS: u64 = 10;
const MAX_TRIMMED: usize = 40;

struct Term {
    weight: i64,
    view: View,
    /// A new sum waits until the older terms have no core left, which keeps cores apart.
    is_waiting: bool,
}

pub struct Cores {
    /// The cost is at least their weighted sum, plus `constant`.
    terms: Vec<Term>,
    constant: i64,
    /// Terms that weigh less are not assumed yet.
    pub stratum: i64,
    /// A term whose own least value is being sought, and how far above its bound to try.
    pub climbing: Option<(View, i64)>,
    /// The conflicts for one such try. It grows whenever they are not enough.
    pub patience: u64,
}

impl Cores {
    pub fn new((terms, constant): (Vec<(i64, View)>, i64)) -> Option<Self> {
        let stratum = terms.iter().map(|term| term.0).max().filter(|_| terms.len() > 1)?;
        let terms =
            terms.into_iter().map(|(weight, view)| Term { weight, view, is_waiting: false });
        Some(Cores { terms: terms.collect(), constant, stratum, climbing: None, patience: crate::tune!("CC", 50) as u64 })
    }

    /// At the root: passes bounds between the cost and the terms.
    pub fn tighten(&mut self, learner: &mut Learner) {
        let engine = &mut learner.engine;
        let least = self.terms.iter().map(|term| term.weight * engine.store.min(term.view));
        let least = self.constant + least.sum::<i64>();
        engine.assert(learner.cost.at_least(least));
        let slack = (engine.store.max(learner.cost) - least).max(0);
        for term in &self.terms {
            engine.assert(term.view.at_most(engine.store.min(term.view) + slack / term.weight));
        }
        engine.store.work += self.terms.len() as u64;
    }

    pub fn begin(&mut self, learner: &mut Learner) -> Result<(), Limit> {
        let store = &learner.engine.store;
        let assumptions = match self.climbing {
            Some((view, step)) => vec![view.at_most(store.min(view) + step - 1)],
            None => {
                let due = self
                    .terms
                    .iter()
                    .filter(|term| term.weight >= self.stratum && !term.is_waiting);
                due.map(|term| term.view.at_most(store.min(term.view)))
                    .filter(|&lit| !store.is_true(lit))
                    .collect()
            }
        };
        let conflicts = self.climbing.map_or(CONFLICTS, |_| self.patience);
        learner.begin(assumptions, Some(conflicts))
    }

    pub fn conclude(&mut self, learner: &mut Learner, verdict: &Verdict) -> Result<(), Limit> {
        match (verdict, self.climbing) {
            (Verdict::Paused, _) => {}
            (Verdict::Refuted, _) => return self.use_core(learner),
            (_, Some((view, step))) => {
                self.climbing = (step > 1).then_some((view, (step / 4).max(crate::tune!("ONE", 1) as i64))).filter(|c| c.1 > 0);
                if *verdict == Verdict::Restart {
                    self.patience = (self.patience as f64 * crate::tune!("PG", 2)) as u64;
                }
            }
            (_, None) if self.terms.iter().any(|term| term.is_waiting) => {
                self.terms.iter_mut().for_each(|term| term.is_waiting = false);
            }
            (_, None) => {
                let lighter = self
                    .terms
                    .iter()
                    .map(|term| term.weight)
                    .filter(|&weight| weight < self.stratum);
                self.stratum =
                    lighter.max().map_or(1, |next| next.min(self.stratum * 2 / 3).max(1));
            }
        }
        Ok(())
    }

    fn use_core(&mut self, learner: &mut Learner) -> Result<(), Limit> {
        let core = trimmed(learner)?;
        learner.backtrack(0);
        learner.engine.add_clause(core.iter().map(|&lit| !lit));
        let store = &learner.engine.store;
        if let [only] = core[..] {
            let step = self.climbing.map_or(1, |(_, step)| 2 * step);
            self.climbing = Some(((!only).signed().into(), step));
            return Ok(());
        }
        // A bound that has risen since it was assumed has already paid for the core.
        let is_in = |term: &Term| core.contains(&term.view.at_most(store.min(term.view)));
        let members =
            Vec::from_iter((0..self.terms.len()).filter(|&term| is_in(&self.terms[term])));
        let Some(weight) = members
            .iter()
            .map(|&term| self.terms[term].weight)
            .min()
            .filter(|_| members.len() == core.len())
        else {
            return Ok(());
        };
        let views = Vec::from_iter(members.iter().map(|&term| self.terms[term].view));
        let least = 1 + views.iter().map(|&view| store.min(view)).sum::<i64>();
        if let Some(view) = linear::new_upper_sum(&mut learner.engine, &views, least) {
            learner.activity.add_variable(least);
            members.iter().for_each(|&term| self.terms[term].weight -= weight);
            self.terms.retain(|term| term.weight > 0);
            self.terms.push(Term { weight, view, is_waiting: true });
            self.climbing = Some((view, 1));
        }
        Ok(())
    }
}

/// The core of a refuted run, without the assumptions that short runs show to be needless.
fn trimmed(learner: &mut Learner) -> Result<Vec<Lit>, Limit> {
    let (mut core, mut needed) = (learner.core(), 0);
    while needed < core.len()
        && (2..=crate::tune!("MT", MAX_TRIMMED) as usize).contains(&core.len())
    {
        let others = [&core[..needed], &core[needed + 1..]].concat();
        learner.begin(others.clone(), Some(crate::tune!("TC", TRIM_CONFLICTS) as u64))?;
        if learner.resume(1 << 16)? == Verdict::Refuted {
            let smaller = learner.core();
            core = others.into_iter().filter(|lit| smaller.contains(lit)).collect();
        } else {
            needed += 1;
        }
    }
    Ok(core)
}
