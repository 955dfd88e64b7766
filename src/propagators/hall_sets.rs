//! For all-different: if some variables have only as many values between them as they are, no other
//! variable can have one of those. A matching of variables to values finds all such sets
//! (Régin, 1994; with the reasons of Downing, Feydy and Stuckey, 2012).

use std::ops::RangeInclusive;

use super::backoff::Backoff;
use crate::engine::{Cost, Engine, Fallible, Propagate, Store, Wake};
use crate::literal::{Lit, View};

/// Only with learning, and if all the values fit in a word.
pub fn post(engine: &mut Engine, views: &[View], values: RangeInclusive<i64>, guard: Lit) {
    let (first, last) = values.into_inner();
    if engine.store.is_learning() && last - first < 64 {
        let propagator = HallSets {
            views: views.iter().map(|&view| view - first).collect(),
            matched: vec![0; views.len()],
            open: vec![],
            backoff: Backoff::default(),
        };
        let wakes = views.iter().map(|&view| Wake::Domain(view));
        engine.add_propagator(propagator, Cost::High, guard, wakes);
    }
}

struct HallSets {
    /// Shifted, so that a set of values is a word.
    views: Vec<View>,
    /// By member: the value that it was last matched with, which is tried first, as a set.
    matched: Vec<u64>,
    /// The members that are not fixed.
    open: Vec<Member>,
    backoff: Backoff,
}

#[derive(Clone, Copy, Default)]
struct Member {
    place: usize,
    values: u64,
}

fn bits(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}

struct Matching {
    taken: u64,
    /// By value, for those that are taken.
    holders: [Member; 64],
}

impl Matching {
    fn assign(&mut self, member: Member, value: usize) {
        self.taken |= 1 << value;
        self.holders[value] = member;
    }

    /// Finds a value for a member by moving others on. `seen` gains the values tried in vain.
    fn augment(&mut self, member: Member, seen: &mut u64) -> bool {
        let untried = member.values & !*seen;
        *seen |= untried;
        let free = bits(member.values & !self.taken).next();
        let value = free.or_else(|| bits(untried).find(|&v| self.augment(self.holders[v], seen)));
        let Some(value) = value else { return false };
        self.assign(member, value);
        true
    }
}

impl HallSets {
    /// Shows that the open members whose values all lie in a set have no others.
    fn explain_confined(&self, store: &Store, set: u64, why: &mut Vec<Lit>) {
        let (low, high) = (set.trailing_zeros(), set.ilog2());
        let gaps = !set & u64::MAX << low & u64::MAX >> (63 - high);
        for member in self.open.iter().filter(|member| member.values & !set == 0) {
            let view = self.views[member.place];
            why.extend([view.at_least(low.into()), view.at_most(high.into())]);
            why.extend(bits(gaps).map(|gap| store.absence(view, gap as i64)));
        }
    }

    fn filter(&mut self, store: &mut Store) -> Fallible {
        self.open.clear();
        for (place, &view) in self.views.iter().enumerate() {
            if store.value(view).is_none() {
                self.open.push(Member { place, values: store.value_bits(view) });
            }
        }
        store.work += self.open.len().pow(2) as u64;
        let mut matching = Matching { taken: 0, holders: [Member::default(); 64] };
        let mut unmatched = vec![];
        for &member in &self.open {
            match bits(self.matched[member.place] & member.values & !matching.taken).next() {
                Some(value) => matching.assign(member, value),
                None => unmatched.push(member),
            }
        }
        for member in unmatched {
            let mut seen = 0;
            if !matching.augment(member, &mut seen) {
                return store.fail_with(|store, why| self.explain_confined(store, seen, why));
            }
        }
        let Matching { taken, holders } = matching;
        bits(taken).for_each(|value| self.matched[holders[value].place] = 1 << value);
        // By value: those that its holder could move to, directly or by moving others on.
        let mut reach = holders.map(|holder| holder.values);
        for middle in bits(taken) {
            bits(taken).for_each(|from| reach[from] |= reach[middle] * (reach[from] >> middle & 1));
        }
        // A member can take another's value only if that one can reach a free value, or its own.
        for own in bits(taken) {
            let Member { place, values } = holders[own];
            for value in bits(values & taken).filter(|&v| reach[v] & (!taken | 1 << own) == 0) {
                store.remove(self.views[place], value as i64, |store, why| {
                    self.explain_confined(store, reach[value], why);
                })?;
            }
        }
        Ok(())
    }
}

impl Propagate for HallSets {
    fn propagate(&mut self, store: &mut Store) -> Fallible {
        let mut backoff = self.backoff;
        let result = backoff.run(store, |store| self.filter(store));
        self.backoff = backoff;
        result
    }
}
