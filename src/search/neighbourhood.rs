//! Large-neighbourhood search: keep most of the best solution, and search the rest. What is kept
//! is only assumed, so every learnt clause stays valid.

use super::learning::{Learner, Verdict};
use super::policy::neighbourhoods::*;
use crate::engine::Limit;
use crate::literal::View;

/// How the part to set free is picked.
#[derive(Clone, Copy)]
enum Kind {
    Scattered,
    /// Variables made one after another, which in most models belong together.
    Adjacent,
    /// Neighbours in the sequence that the model's structure gives, if it has one.
    Sequence,
}

/// The share of the variables to set free. It tends to where half the runs finish.
#[derive(Clone, Copy)]
pub struct Fraction(pub f64);

impl Fraction {
    pub fn of(self, variables: usize) -> usize {
        (variables as f64 * self.0).ceil() as usize
    }

    pub fn adapt(&mut self, verdict: Verdict, growth: f64) {
        let factor = match verdict {
            Verdict::Refuted => growth,
            Verdict::Restart => 1.0 / growth,
            Verdict::Solution | Verdict::Paused => 1.0,
        };
        self.0 = (self.0 * factor).clamp(MIN_FRACTION, MAX_FRACTION);
    }
}

pub struct Neighbourhoods {
    /// By kind.
    fractions: [Fraction; 3],
    kind: Kind,
}

impl Default for Neighbourhoods {
    fn default() -> Self {
        Neighbourhoods { fractions: [Fraction(FIRST_FRACTION); 3], kind: Kind::Scattered }
    }
}

impl Neighbourhoods {
    pub fn begin(&mut self, learner: &mut Learner) -> Result<(), Limit> {
        let kinds: &[Kind] = match learner.structure {
            Some(_) => &[Kind::Scattered, Kind::Adjacent, Kind::Sequence],
            None => &[Kind::Scattered, Kind::Adjacent],
        };
        self.kind = kinds[learner.rng.usize(..kinds.len())];
        let free = self.pick(learner);
        let store = &learner.engine.store;
        let values = &learner.activity.phases;
        let is_fixed = |&var: &usize| !free[var] && var != learner.cost.var();
        let mut fixed = Vec::from_iter((1..=learner.mapping.decisions()).filter(is_fixed));
        let mut assumptions = match &learner.structure {
            Some(structure) => structure.keep(store, values, &free, &mut fixed),
            None => vec![],
        };
        for &var in &fixed {
            let view = View::of(var);
            assumptions.extend([view.at_least(values[var]), view.at_most(values[var])]);
        }
        assumptions.retain(|&lit| !store.is_true(lit));
        learner.engine.store.work += (fixed.len() + free.len()) as u64;
        learner.rng.shuffle(&mut assumptions);
        learner.begin(assumptions, Some(CONFLICTS))?;
        learner.lenient = true;
        Ok(())
    }

    /// By variable: whether it is set free.
    fn pick(&self, learner: &mut Learner) -> Vec<bool> {
        let values = &learner.activity.phases;
        let mut candidates = Vec::from_iter(1..=learner.mapping.decisions());
        match (self.kind, &learner.structure) {
            (Kind::Scattered, _) => learner.rng.shuffle(&mut candidates),
            (Kind::Sequence, Some(structure)) => candidates = structure.sequence(values),
            (Kind::Adjacent, _) | (Kind::Sequence, None) => {}
        }
        let size = self.fractions[self.kind as usize].of(candidates.len());
        let first = learner.rng.usize(..=candidates.len());
        let mut free = vec![false; values.len()];
        candidates.iter().cycle().skip(first).take(size).for_each(|&var| free[var] = true);
        free
    }

    pub fn record(&mut self, verdict: Verdict) {
        self.fractions[self.kind as usize].adapt(verdict, GROWTH);
    }
}
