//! No two arguments are equal.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{Builder, Relation};
use crate::engine::{Cost, Engine, Fallible, Lit, Propagate, Store, View, Wake};

pub struct AllDifferent;

impl Relation for AllDifferent {
    fn holds(&self, values: &[i64]) -> bool {
        let mut sorted = SmallVec::<[i64; 32]>::from_slice(values);
        sorted.sort_unstable();
        sorted.windows(2).all(|pair| pair[0] != pair[1])
    }

    fn post(self: Arc<Self>, builder: &mut Builder, args: &[View], guard: Lit) {
        post(&mut builder.engine, args, guard);
    }
}

pub fn post(engine: &mut Engine, views: &[View], guard: Lit) {
    if views.len() < 2 {
        return;
    }
    views.iter().for_each(|&view| engine.track_values(view, views.len()));
    post_pigeonhole(engine, views, guard);
    if guard == Lit::TRUE && are_separate_words(&engine.store, views) {
        for (place, &left) in views.iter().enumerate() {
            views[..place].iter().for_each(|&right| engine.add_word_not_equal(left, right));
        }
        return;
    }
    let views: Arc<[View]> = views.into();
    for (member, &view) in views.iter().enumerate() {
        let distinct = Distinct { views: views.clone(), member };
        engine.add_propagator(distinct, Cost::Low, guard, [Wake::Fixed(view)]);
    }
}

/// Fewer values than variables is impossible. With just enough, every value is taken, which
/// learning would find out only slowly.
fn post_pigeonhole(engine: &mut Engine, views: &[View], guard: Lit) {
    let store = &engine.store;
    let min = views.iter().fold(i64::MAX, |min, &view| min.min(store.min(view)));
    let max = views.iter().fold(i64::MIN, |max, &view| max.max(store.max(view)));
    let spare_values = max - min + 1 - views.len() as i64;
    if spare_values < 0 {
        engine.assert(!guard);
    } else if spare_values == 0 && store.is_learning() {
        for value in min..=max {
            let store = &engine.store;
            let takers = views.iter().filter(|&&view| store.contains(view, value));
            let lits: Option<Vec<Lit>> = takers.map(|&v| store.equality(v, value)).collect();
            if let Some(lits) = lits {
                engine.add_clause(lits.into_iter().chain([!guard]));
            }
        }
    }
}

fn are_separate_words(store: &Store, views: &[View]) -> bool {
    views.len() <= 128
        && views.iter().enumerate().all(|(place, view)| {
            store.is_word(*view)
                && view.signed.is_negated() == views[0].signed.is_negated()
                && views[..place].iter().all(|other| other.var() != view.var())
        })
}

/// Takes one member's value away from all the others.
struct Distinct {
    views: Arc<[View]>,
    member: usize,
}

impl Propagate for Distinct {
    fn propagate(&mut self, store: &mut Store) -> Fallible {
        let member = self.views[self.member];
        let Some(value) = store.value(member) else { return Ok(()) };
        store.work += 2 * self.views.len() as u64;
        let others = self.views[..self.member].iter().chain(&self.views[self.member + 1..]);
        for &other in others {
            store.remove(other, value, |store, why| store.explain_value(member, why))?;
        }
        Ok(())
    }
}
