//! Branching for the learning search: the variable that was in the most recent conflicts (VSIDS),
//! towards its value in the best solution.

use fastrand::Rng;
use fixedbitset::FixedBitSet;

use super::targets::Targets;
use crate::engine::Store;
use crate::literal::{Lit, View};

const ABSENT: u32 = u32::MAX;
const NO_SPLIT: i64 = i64::MIN;
/// First scores lie below this, which is far below any bump.
const MAX_FIRST_SCORE: f64 = 1e-6;
/// Scores are scaled down when a bump is this large, before they could overflow.
const MAX_INCREMENT: f64 = 1e100;
/// The weight of a variable that was in no conflict, for each bump.
const LEAST_WEIGHT: f64 = 1e-3;

pub struct Activity {
    scores: Vec<f64>,
    increment: f64,
    growth: f64,
    /// A max-heap of variables by score, and the place of each in it.
    heap: Vec<u32>,
    places: Vec<u32>,
    /// By variable: `x ≥ split` or its negation was in the variable's last conflict.
    splits: Vec<i64>,
    /// By variable: the value to move towards.
    pub phases: Vec<i64>,
    /// Variables that move towards their least value instead.
    pub prefers_least: FixedBitSet,
    /// Whether the phases are those of a solution, which the search then does not overwrite.
    pub guided: bool,
    /// While they are not, whether the targets come before them.
    pub is_targeted: bool,
    targets: Targets,
}

impl Activity {
    /// `passive` variables never gain a score, and so are fixed last.
    pub fn new(store: &Store, passive: impl Iterator<Item = usize>, growth: f64) -> Self {
        let variables = store.variables();
        let mut activity = Activity {
            // They fall, so that ties go to the first variable.
            scores: (0..variables).map(|var| MAX_FIRST_SCORE / (var + 1) as f64).collect(),
            increment: 1.0,
            growth,
            heap: Vec::with_capacity(variables),
            places: vec![ABSENT; variables],
            splits: vec![NO_SPLIT; variables],
            phases: (0..variables).map(|var| store.min(View::of(var))).collect(),
            prefers_least: FixedBitSet::with_capacity(variables),
            guided: false,
            is_targeted: false,
            targets: Targets::default(),
        };
        passive.for_each(|var| activity.scores[var] = -1.0 - var as f64);
        (1..variables).for_each(|var| activity.insert(var));
        activity
    }

    pub fn add_variable(&mut self, phase: i64) {
        self.scores.push(self.increment);
        self.places.push(ABSENT);
        self.splits.push(NO_SPLIT);
        self.phases.push(phase);
        self.prefers_least.grow_and_insert(self.scores.len() - 1);
        self.insert(self.scores.len() - 1);
    }

    pub fn shuffle_phases(
        &mut self,
        store: &Store,
        variables: impl Iterator<Item = usize>,
        rng: &mut Rng,
    ) {
        for var in variables.filter(|&var| self.scores[var] >= 0.0) {
            self.phases[var] = rng.i64(store.min(View::of(var))..=store.max(View::of(var)));
        }
    }

    #[inline]
    pub fn bump(&mut self, lit: Lit) {
        let var = lit.var();
        if self.scores[var] < 0.0 {
            return;
        }
        self.splits[var] = if lit.signed().is_negated() { !lit } else { lit }.bound();
        self.scores[var] += self.increment;
        if self.places[var] != ABSENT {
            self.sift_up(self.places[var] as usize);
        }
    }

    /// Positive, and greater for a variable of recent conflicts.
    pub fn weight(&self, var: usize) -> f64 {
        self.scores[var].max(0.0) + self.increment * LEAST_WEIGHT
    }

    /// Makes later conflicts count for more than earlier ones.
    pub fn decay(&mut self) {
        self.increment *= self.growth;
        if self.increment > MAX_INCREMENT {
            self.scores
                .iter_mut()
                .filter(|score| **score > 0.0)
                .for_each(|score| *score /= MAX_INCREMENT);
            self.increment /= MAX_INCREMENT;
        }
    }

    /// To be called before the store returns to `level`.
    pub fn unassign(&mut self, store: &Store, level: usize) {
        for change in store.changes_above(level) {
            let var = change.lit.var();
            if !self.guided {
                self.phases[var] = store.value(View::of(var)).unwrap_or(self.phases[var]);
            }
            self.insert(var);
        }
    }

    /// The next decision, or `None` if every variable is fixed.
    pub fn decide(&mut self, store: &Store) -> Option<Lit> {
        loop {
            let var = *self.heap.first()? as usize;
            if store.value(View::of(var)).is_none() {
                return Some(self.branch(store, var));
            }
            self.pop();
        }
    }

    /// To be called above the root, before the store goes back.
    pub fn note_conflict(&mut self, store: &Store) {
        if self.is_targeted && !self.guided {
            self.targets.note_conflict(store);
        }
    }

    fn phase(&self, var: usize) -> i64 {
        let target = self.targets.of(var).filter(|_| self.is_targeted && !self.guided);
        target.unwrap_or(self.phases[var])
    }

    /// For the Boolean of one value. To take a value says far more than to rule one out.
    fn take_a_value(&self, store: &Store, boolean: usize) -> Lit {
        let owner = store.owner(boolean);
        let is_open = |&equal: &Lit| !store.is_false(equal) && !store.is_true(equal);
        let aimed = store.value_literal(View::of(owner), self.phase(owner)).filter(is_open);
        aimed.filter(|_| self.is_targeted).unwrap_or(View::of(boolean).at_least(1))
    }

    fn branch(&self, store: &Store, var: usize) -> Lit {
        if !self.guided && store.owner(var) != var {
            return self.take_a_value(store, var);
        }
        let view = View::of(var);
        let split = self.splits[var];
        let (min, max) = (store.min(view), store.max(view));
        let phase = if self.guided && self.prefers_least[var] { min } else { self.phase(var) };
        let split = if min < split && split <= max {
            split
        } else if split != NO_SPLIT && max - min > 2 {
            // One value at a time would take a conflict for each.
            min + (max - min + 1) / 2
        } else {
            return towards(store, view, phase);
        };
        if phase >= split { view.at_least(split) } else { view.at_most(split - 1) }
    }

    #[inline]
    fn insert(&mut self, var: usize) {
        if self.places[var] == ABSENT {
            self.heap.push(var as u32);
            self.sift_up(self.heap.len() - 1);
        }
    }

    fn put(&mut self, place: usize, var: u32) {
        self.heap[place] = var;
        self.places[var as usize] = place as u32;
    }

    fn score_at(&self, place: usize) -> f64 {
        self.scores[self.heap[place] as usize]
    }

    fn sift_up(&mut self, mut place: usize) {
        let var = self.heap[place];
        let score = self.score_at(place);
        while place > 0 && self.score_at((place - 1) / 2) < score {
            self.put(place, self.heap[(place - 1) / 2]);
            place = (place - 1) / 2;
        }
        self.put(place, var);
    }

    fn pop(&mut self) {
        self.places[self.heap.swap_remove(0) as usize] = ABSENT;
        let Some(&var) = self.heap.first() else { return };
        let score = self.score_at(0);
        let mut place = 0;
        while 2 * place + 1 < self.heap.len() {
            let left = 2 * place + 1;
            let right = (left + 1).min(self.heap.len() - 1);
            let child = if self.score_at(right) > self.score_at(left) { right } else { left };
            if self.score_at(child) <= score {
                break;
            }
            self.put(place, self.heap[child]);
            place = child;
        }
        self.put(place, var);
    }
}

/// A decision on an open variable that keeps the value nearest to `target`.
pub fn towards(store: &Store, view: View, target: i64) -> Lit {
    let (min, max) = (store.min(view), store.max(view));
    if target >= max {
        return view.at_least(max);
    }
    let equal = store.value_literal(view, target).filter(|&equal| !store.is_false(equal));
    equal.unwrap_or(view.at_most(target.max(min)))
}
