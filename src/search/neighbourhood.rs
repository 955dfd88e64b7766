//! Large-neighbourhood search: keep most of the best solution, and search the rest. What is kept
//! is only assumed, so every learnt clause stays valid.

use super::learning::{Learner, Verdict};
use crate::engine::{Limit, Lit, View};

const CONFLICTS: u64 = 100;

/// How the part to set free is picked.
#[derive(Clone, Copy)]
enum Kind {
    Scattered,
    /// Variables made one after another, which in most models belong together.
    Adjacent,
    /// Tasks that start at about the same time.
    TimeWindow,
}

const KINDS: [Kind; 3] = [Kind::Scattered, Kind::Adjacent, Kind::TimeWindow];

pub struct Neighbourhoods {
    /// For each kind, the fraction to set free. It tends to where half the runs finish.
    fractions: [f64; 3],
    kind: usize,
}

impl Default for Neighbourhoods {
    fn default() -> Self {
        Neighbourhoods { fractions: [0.15; 3], kind: 0 }
    }
}

impl Neighbourhoods {
    pub fn begin(&mut self, learner: &mut Learner) -> Result<(), Limit> {
        self.kind = learner.rng.usize(..if learner.starts.is_empty() { 2 } else { 3 });
        let free = self.pick(learner);
        let (store, phases) = (&learner.engine.store, &learner.activity.phases);
        let keep =
            |var: usize| [View::of(var).at_least(phases[var]), View::of(var).at_most(phases[var])];

        // A task keeps its place among the others, not its time, or nothing could move up.
        let kept =
            learner.orderings.iter().filter(|pair| pair.starts.iter().all(|s| !free[s.var()]));
        let mut assumptions: Vec<Lit> = kept.flat_map(|pair| keep(pair.var)).collect();
        let mut is_start = vec![false; store.variables()];
        for &(start, settled) in &learner.starts {
            is_start[start.var()] = true;
            if !settled && !free[start.var()] {
                assumptions
                    .push(start.at_most(start.signed.orient(phases[start.var()]) + start.offset));
            }
        }
        // Beside tasks, wide variables are times that follow from them.
        let is_choice = |var: usize| learner.starts.is_empty() || store.size(var) <= 2;
        let others = (1..=learner.user_variables()).filter(|&var| !free[var] && !is_start[var]);
        let others = others.filter(|&var| var != learner.cost.var() && is_choice(var));
        assumptions.extend(others.flat_map(keep));
        assumptions.retain(|&lit| !store.is_true(lit));
        learner.engine.store.work += (learner.orderings.len() + free.len()) as u64;
        learner.rng.shuffle(&mut assumptions);
        learner.begin(assumptions, Some(CONFLICTS))?;
        learner.lenient = true;
        Ok(())
    }

    /// By variable: whether it is set free.
    fn pick(&self, learner: &mut Learner) -> Vec<bool> {
        let phases = &learner.activity.phases;
        let mut candidates: Vec<usize> = (1..=learner.user_variables()).collect();
        match KINDS[self.kind] {
            Kind::Scattered => learner.rng.shuffle(&mut candidates),
            Kind::Adjacent => {}
            Kind::TimeWindow => {
                candidates = learner.starts.iter().map(|(start, _)| start.var()).collect();
                candidates.sort_unstable_by_key(|&var| (phases[var], var));
            }
        }
        let size = (candidates.len() as f64 * self.fractions[self.kind]).ceil() as usize;
        let first = learner.rng.usize(..=candidates.len());
        let mut free = vec![false; phases.len()];
        candidates.iter().cycle().skip(first).take(size).for_each(|&var| free[var] = true);
        free
    }

    pub fn record(&mut self, verdict: &Verdict) {
        let factor = match verdict {
            Verdict::Refuted => 1.05,
            Verdict::Restart => 1.0 / 1.05,
            Verdict::Solution | Verdict::Paused => 1.0,
        };
        self.fractions[self.kind] = (self.fractions[self.kind] * factor).clamp(0.001, 0.95);
    }
}
