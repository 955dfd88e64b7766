//! For all-different: if some variables have only as many values between them as they are, no other
//! variable can have one of those. A matching of variables to values finds all such sets
//! (Régin, 1994; with the reasons of Downing, Feydy and Stuckey, 2012).

use crate::engine::{Cost, Engine, Fallible, Lit, Propagate, Store, View, Wake};

/// It sits out one more wake-up for each so many runs in a row that remove nothing, up to a most.
const IDLE_RUNS_PER_REST: u32 = 8;
const MAX_REST: u32 = 128;

/// Only with learning, and if a set of values fits in a word, with bit 0 for `first`.
pub fn post(engine: &mut Engine, views: &[View], (first, last): (i64, i64), guard: Lit) {
    if engine.store.is_learning() && views.len() > 2 && last - first < 64 {
        let matched = vec![0; views.len()];
        let propagator = HallSets {
            views: views.into(),
            first,
            matched,
            open: vec![],
            idle_runs: 0,
            resting: 0,
        };
        engine.add_propagator(
            propagator,
            Cost::High,
            guard,
            views.iter().map(|&view| Wake::Domain(view)),
        );
    }
}

struct HallSets {
    views: Vec<View>,
    first: i64,
    /// By variable: the bit that it was last matched with, which is tried first.
    matched: Vec<u64>,
    /// The variables that are not fixed, with their values.
    open: Vec<(usize, u64)>,
    idle_runs: u32,
    resting: u32,
}

fn bits(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}

/// The values that are matched, each with its variable and all the values of that.
struct Matching {
    taken: u64,
    holders: [(usize, u64); 64],
}

impl Matching {
    /// Finds a value for a variable by moving others on. `seen` gains the values tried in vain.
    fn augment(&mut self, variable: (usize, u64), seen: &mut u64) -> bool {
        let untried = variable.1 & !*seen;
        *seen |= untried;
        let free = bits(variable.1 & !self.taken).next();
        let value = free.or_else(|| bits(untried).find(|&v| self.augment(self.holders[v], seen)));
        value
            .inspect(|&value| {
                (self.taken, self.holders[value]) = (self.taken | 1 << value, variable)
            })
            .is_some()
    }
}

impl HallSets {
    /// Shows that the open variables whose values all lie in a set have no others.
    fn explain_confined(&self, store: &Store, set: u64, why: &mut Vec<Lit>) {
        let (low, high) = (set.trailing_zeros(), set.ilog2());
        let gaps = !set & u64::MAX << low & u64::MAX >> (63 - high);
        for &(variable, _) in self.open.iter().filter(|(_, values)| values & !set == 0) {
            let view = self.views[variable] - self.first;
            why.extend([view.at_least(low.into()), view.at_most(high.into())]);
            why.extend(bits(gaps).map(|gap| store.absence(view, gap as i64)));
        }
    }

    fn filter(&mut self, store: &mut Store) -> Fallible {
        self.open.clear();
        for (variable, &view) in
            self.views.iter().enumerate().filter(|v| store.value(*v.1).is_none())
        {
            self.open.push((variable, store.value_bits(view - self.first)));
        }
        store.work += self.open.len().pow(2) as u64;
        let (mut matching, mut unmatched) = (Matching { taken: 0, holders: [(0, 0); 64] }, vec![]);
        for &(variable, values) in &self.open {
            match bits(self.matched[variable] & values & !matching.taken).next() {
                Some(value) => {
                    (matching.taken, matching.holders[value]) =
                        (matching.taken | 1 << value, (variable, values))
                }
                None => unmatched.push((variable, values)),
            }
        }
        for variable in unmatched {
            let mut seen = 0;
            if !matching.augment(variable, &mut seen) {
                return store.fail_with(|store, why| self.explain_confined(store, seen, why));
            }
        }
        let Matching { taken, holders } = matching;
        bits(taken).for_each(|value| self.matched[holders[value].0] = 1 << value);
        // By value: those that its holder could move to, directly or by moving others on.
        let mut reach = holders.map(|holder| holder.1);
        for middle in bits(taken) {
            bits(taken).for_each(|from| reach[from] |= reach[middle] * (reach[from] >> middle & 1));
        }
        for (own, (variable, values)) in bits(taken).map(|value| (value, holders[value])) {
            for value in bits(values & taken).filter(|&v| reach[v] & (!taken | 1 << own) == 0) {
                let explain = |store: &Store, why: &mut Vec<Lit>| {
                    self.explain_confined(store, reach[value], why)
                };
                store.remove(self.views[variable] - self.first, value as i64, explain)?;
            }
        }
        Ok(())
    }
}

impl Propagate for HallSets {
    fn propagate(&mut self, store: &mut Store) -> Fallible {
        if self.resting > 0 {
            self.resting -= 1;
            return Ok(());
        }
        let before = store.changes();
        let result = self.filter(store);
        let was_useful = result.is_err() || store.changes() > before;
        self.idle_runs = if was_useful { 0 } else { self.idle_runs.saturating_add(1) };
        self.resting = (self.idle_runs / IDLE_RUNS_PER_REST).min(MAX_REST);
        result
    }
}
