//! No two arguments are equal.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{Builder, Relation, hall_sets};
use crate::engine::{Cost, Engine, Fallible, Lit, MAX_TRACKED_SPAN, Propagate, Store, View, Wake};

pub struct AllDifferent;

impl Relation for AllDifferent {
    fn holds(&self, values: &[i64]) -> bool {
        let mut sorted = SmallVec::<i64, 32>::from(values);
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

/// Fewer values than variables is impossible. With just enough, every value is taken.
fn post_pigeonhole(engine: &mut Engine, views: &[View], guard: Lit) {
    let store = &engine.store;
    let min = views.iter().fold(i64::MAX, |min, &view| min.min(store.min(view)));
    let max = views.iter().fold(i64::MIN, |max, &view| max.max(store.max(view)));
    if max - min + 1 < views.len() as i64 {
        return engine.assert(!guard);
    }
    if engine.is_textbook || views.len() == 2 || max - min >= MAX_TRACKED_SPAN {
        return;
    }
    hall_sets::post(engine, views, (min, max), guard);
    let store = &engine.store;
    let is_taken = |value: &i64| views.iter().any(|&view| store.contains(view, *value));
    let values: Vec<i64> = (min..=max).filter(is_taken).take(views.len() + 1).collect();
    // While any variable can take any value, no value runs out of takers until late in a search.
    let is_sparse = views.iter().any(|view| store.size(view.var()) < values.len() as u64);
    let are_words = views.iter().all(|&view| store.is_word(view) && !view.signed.is_negated());
    if values.len() < views.len() {
        engine.assert(!guard);
    } else if values.len() == views.len() && store.is_learning() {
        for value in values {
            let store = &engine.store;
            let takers = views.iter().filter(|&&view| store.contains(view, value));
            let lits: Option<Vec<Lit>> = takers.map(|&v| store.equality(v, value)).collect();
            if let Some(lits) = lits {
                engine.add_clause(lits.into_iter().chain([!guard]));
            }
        }
    } else if values.len() == views.len() && is_sparse && are_words && max - min < 64 {
        let wakes = views.iter().map(|&view| Wake::Domain(view));
        engine.add_propagator(EveryValue { views: views.into(), min }, Cost::Medium, guard, wakes);
    }
}

/// Gives a value to the only member that can still take it. Only without learning, on words.
struct EveryValue {
    views: Box<[View]>,
    min: i64,
}

impl Propagate for EveryValue {
    fn propagate(&mut self, store: &mut Store) -> Fallible {
        let (mut once, mut settled) = (0_u64, 0);
        for &view in &self.views {
            let values = store.word_from(view, self.min);
            settled |= values & once | if values.is_power_of_two() { values } else { 0 };
            once |= values;
        }
        if (once.count_ones() as usize) < self.views.len() {
            return store.fail_with(|_, _| {});
        }
        for &view in self.views.iter().take_while(|_| once != settled) {
            let forced = store.word_from(view, self.min) & !settled;
            if forced != 0 {
                let value = view.underlying(self.min + i64::from(forced.trailing_zeros()));
                store.decide_range(view.var(), value, value)?;
            }
        }
        Ok(())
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
