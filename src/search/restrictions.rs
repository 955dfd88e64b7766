//! Neighbourhoods for a search with a relaxation: bounds to assume, so that what is left is soon
//! searched.

use super::fraction::Fraction;
use super::learning::{Learner, Verdict};
use super::policy::restrictions::*;
use crate::literal::{Lit, LowerBounds, Signed, View};
use crate::relaxation::Estimate;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Keeps the relaxation's solution, apart from what it would cost least to move (Berthold,
    /// 2014). It alone needs no solution.
    Rounded,
    /// The same, where the best solution agrees with it (Danna, Rothberg and Le Pape, 2005).
    Agreed,
    /// Keeps some of what the best solution has chosen, and lets anything be added.
    Scattered,
    /// Keeps the best solution, apart from variables that were made one after another.
    Adjacent,
}

pub struct Restrictions {
    /// By kind: how much to set free.
    fractions: [Fraction; 4],
}

impl Restrictions {
    pub fn new(variables: usize) -> Self {
        let shrinking = (USUAL_VARIABLES / variables as f64).min(1.0);
        Restrictions { fractions: FIRST_FRACTIONS.map(|first| Fraction(first * shrinking)) }
    }

    /// At the root.
    pub fn pick(&self, kind: Kind, at_root: &[Estimate], learner: &mut Learner) -> Vec<Lit> {
        let Learner { engine, activity, rng, .. } = learner;
        let store = &mut engine.store;
        store.work += WORK_PER_VARIABLE * at_root.len() as u64;
        let best = |estimate: &Estimate| activity.phases[estimate.var];

        // Where Booleans make the choices, the amounts that follow from them stay free.
        let width = |estimate: &Estimate| store.width(Signed::of(estimate.var));
        let booleans = at_root.iter().filter(|estimate| width(estimate) == 1).count();
        let is_mixed = booleans as f64 >= MIN_BOOLEAN_SHARE * at_root.len() as f64;
        let widths = if is_mixed { 1..=1 } else { 1..=i64::MAX };
        let mut kept = Vec::from_iter(at_root.iter().filter(|own| widths.contains(&width(own))));

        // Those to set free come first.
        match kind {
            Kind::Rounded | Kind::Agreed => kept.sort_by_cached_key(|estimate| {
                let is_sure = kind == Kind::Rounded
                    || (estimate.value - best(estimate) as f64).abs() < MAX_DISAGREEMENT;
                let certainty = if is_sure {
                    estimate.reduced_cost.abs() + LEAST_CERTAINTY
                } else {
                    DISPUTED_CERTAINTY
                };
                // Floats that are not negative are in the order of their bits.
                (certainty * rng.f64()).to_bits()
            }),
            Kind::Scattered => {
                kept.retain(|estimate| best(estimate) > store.min(View::of(estimate.var)));
                rng.shuffle(&mut kept);
            }
            Kind::Adjacent => {
                let first = rng.usize(..=kept.len());
                kept.rotate_left(first);
            }
        }
        let bounds = |estimate: &&Estimate| {
            let view = View::of(estimate.var);
            let (min, max) = match kind {
                Kind::Rounded => estimate.nearest(),
                Kind::Agreed | Kind::Adjacent => (best(estimate), best(estimate)),
                Kind::Scattered => (best(estimate), store.max(view)),
            };
            [view.at_least(min), view.at_most(max)]
        };
        let free = self.fractions[kind as usize].of(kept.len());
        // The most certain are assumed first, since the rest may be passed over.
        kept[free..].iter().rev().flat_map(bounds).filter(|&lit| !store.is_true(lit)).collect()
    }

    pub fn record(&mut self, kind: Kind, verdict: Verdict) {
        self.fractions[kind as usize].adapt(verdict, GROWTH);
    }
}
