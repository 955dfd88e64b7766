//! Chooses the fractional variable to branch on: the one whose two branches both raise the cost
//! most. That is tried with a few pivots, until past results are enough to predict it (reliability
//! branching: Achterberg, Koch and Martin, 2005).

use super::policy::branching::*;
use crate::engine::Store;
use crate::literal::{Lit, LowerBounds, Signed};
use crate::relaxation::Relaxation;

#[derive(Clone, Copy, Default)]
struct Mean {
    total: f64,
    count: f64,
}

impl Mean {
    fn add(&mut self, value: f64) {
        self.total += value;
        self.count += 1.0;
    }

    fn value(self) -> Option<f64> {
        (self.count > 0.0).then(|| self.total / self.count)
    }
}

/// One side of a split.
#[derive(Clone, Copy)]
pub struct Branch {
    pub lit: Lit,
    /// How far it moves the variable.
    distance: f64,
    /// The variable's range at the root.
    width: f64,
    /// The cost before it, and its expected rise.
    cost: f64,
    gain: f64,
}

impl Branch {
    pub fn estimate(&self) -> f64 {
        self.cost + self.gain
    }
}

/// The two sides. A product rewards balance.
fn score(branches: &[Branch; 2]) -> f64 {
    branches.iter().map(|branch| branch.gain.max(MIN_GAIN * branch.distance)).product()
}

pub struct PseudoCosts {
    /// By signed variable: the rise in cost for each unit that it was raised.
    gains: Vec<Mean>,
    /// The same over all variables, for the whole of a range.
    overall: Mean,
    /// The work that went into trying branches.
    probing_work: u64,
}

impl PseudoCosts {
    pub fn new(variables: usize) -> Self {
        let gains = vec![Mean::default(); 2 * variables];
        PseudoCosts { gains, overall: Mean::default(), probing_work: 0 }
    }

    /// Learns the cost that a branch led to.
    pub fn record(&mut self, branch: &Branch, cost: f64) {
        let gain = (cost - branch.cost).max(0.0) / branch.distance;
        self.gains[branch.lit.signed().index()].add(gain);
        self.overall.add(gain * branch.width);
    }

    fn branches(&self, relaxation: &Relaxation, store: &Store, var: usize) -> [Branch; 2] {
        let width = store.root().width(Signed::of(var)) as f64;
        [Signed::of(var), -Signed::of(var)].map(|signed| {
            let value = relaxation.value(var) * signed.orient(1) as f64;
            let distance = value.ceil() - value;
            let usual = self.overall.value().unwrap_or(1.0) / width;
            let gain = distance * self.gains[signed.index()].value().unwrap_or(usual);
            let lit = signed.at_least(value.ceil() as i64);
            Branch { lit, distance, width, cost: relaxation.estimate(), gain }
        })
    }

    fn is_reliable(&self, branch: &Branch) -> bool {
        self.gains[branch.lit.signed().index()].count >= RELIABLE_COUNT
    }

    /// Two branches, in the order to take them. `None` if every value is whole.
    pub fn choose(
        &mut self,
        relaxation: &mut Relaxation,
        store: &mut Store,
        may_probe: bool,
    ) -> Option<[Branch; 2]> {
        let splits = relaxation.fractional().map(|var| self.branches(relaxation, store, var));
        let mut splits = Vec::from_iter(splits.map(|branches| (score(&branches), branches)));
        splits.sort_by(|a, b| b.0.total_cmp(&a.0));
        store.work += 20 * splits.len() as u64;
        let mut best: Option<(f64, [Branch; 2])> = None;
        let mut since_best = 0;
        for (_, mut branches) in splits {
            let has_time = (self.probing_work as f64) < PROBING_SHARE * store.work as f64;
            if may_probe && has_time && !branches.iter().all(|branch| self.is_reliable(branch)) {
                for side in 0..2 {
                    let branch = &mut branches[side];
                    let before = store.work;
                    let cost = relaxation.probe(store, branch.lit, PROBING_PIVOTS);
                    self.probing_work += store.work - before;
                    if cost == f64::INFINITY {
                        // To take it is the way to an exact proof that it fails.
                        self.record(branch, store.max(relaxation.cost) as f64 + 1.0);
                        return Some([branches[side], branches[1 - side]]);
                    }
                    self.record(branch, cost);
                    branch.gain = cost - branch.cost;
                }
            }
            since_best += 1;
            if best.is_none_or(|(best, _)| score(&branches) > best) {
                best = Some((score(&branches), branches));
                since_best = 0;
            } else if since_best == LOOKAHEAD {
                break;
            }
        }
        let (_, [up, down]) = best?;
        Some(if down.gain + MIN_GAIN < up.gain { [down, up] } else { [up, down] })
    }
}
