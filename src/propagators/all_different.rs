//! No two arguments are equal.

use std::sync::Arc;

use super::{Builder, hall_sets};
use crate::engine::{Cost, Engine, Fallible, MAX_TRACKED_SPAN, Propagate, Store, Wake};
use crate::literal::{Lit, View};

/// Up to this many variables in words, each pair gets a `≠` of its own.
const MAX_PAIRED_WORDS: usize = 128;

pub fn post(builder: &mut Builder, views: &[View], guard: Lit) {
    if views.len() < 2 {
        return;
    }
    views.iter().for_each(|&view| builder.track_values(view, views.len()));
    let engine = &mut *builder.engine;
    if views.len() > 2 {
        post_pigeonhole(engine, views, guard);
    }
    if guard == Lit::TRUE && are_separate_words(&engine.store, views) {
        for (place, &left) in views.iter().enumerate() {
            views[..place].iter().for_each(|&right| engine.add_word_not_equal(left, right));
        }
        return;
    }
    if let Some(takers) = Takers::of(&engine.store, views).map(Arc::new) {
        for (member, &view) in (0..).zip(views) {
            let distinct = LiteralDistinct { takers: takers.clone(), view, member };
            engine.add_propagator(distinct, Cost::Low, guard, [Wake::Fixed(view)]);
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
    if max - min >= MAX_TRACKED_SPAN {
        return;
    }
    hall_sets::post(engine, views, min..=max, guard);
    let store = &engine.store;
    let is_taken = |value: &i64| views.iter().any(|&view| store.contains(view, *value));
    let values: Vec<i64> = (min..=max).filter(is_taken).take(views.len() + 1).collect();
    if values.len() < views.len() {
        return engine.assert(!guard);
    }
    if values.len() > views.len() {
        return;
    }
    if store.is_learning() {
        for value in values {
            let store = &engine.store;
            let takers = views.iter().filter(|&&view| store.contains(view, value));
            let lits: Option<Vec<Lit>> = takers.map(|&v| store.equality(v, value)).collect();
            if let Some(lits) = lits {
                engine.add_clause(lits.into_iter().chain([!guard]));
            }
        }
        return;
    }
    // While any variable can take any value, no value runs out of takers until late in a search.
    let is_sparse = views.iter().any(|view| store.size(view.var()) < values.len() as u64);
    let are_words = views.iter().all(|&view| store.is_word(view) && view.is_shift());
    if is_sparse && are_words && max - min < 64 {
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
        // The values that some member has, and those that are taken or that several members have.
        let mut once = 0_u64;
        let mut settled = 0;
        for &view in &self.views {
            let values = store.word_from(view, self.min);
            settled |= values & once | if values.is_power_of_two() { values } else { 0 };
            once |= values;
        }
        if (once.count_ones() as usize) < self.views.len() {
            return store.fail_with(|_, _| {});
        }
        if once == settled {
            return Ok(());
        }
        for &view in &self.views {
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
    views.len() <= MAX_PAIRED_WORDS
        && views.iter().enumerate().all(|(place, view)| {
            store.is_word(*view)
                && view.scale == 1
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

/// For each value from `least` on: the members that can take it, each with its literal for that.
struct Takers {
    least: i64,
    by_value: Vec<Vec<(u32, Lit)>>,
}

impl Takers {
    /// Only with learning, and if each value has a literal.
    fn of(store: &Store, views: &[View]) -> Option<Self> {
        let least = views.iter().map(|&view| store.min(view)).min()?;
        let span = views.iter().map(|&view| store.max(view)).max()? - least + 1;
        if !store.is_learning() || views.len() < 3 || span > MAX_TRACKED_SPAN {
            return None;
        }
        let mut by_value = vec![vec![]; span as usize];
        for (member, &view) in (0..).zip(views) {
            for value in store.values(view) {
                by_value[(value - least) as usize].push((member, store.equality(view, value)?));
            }
        }
        Some(Takers { least, by_value })
    }
}

/// Like `Distinct`, but it need not look up the others' domains.
struct LiteralDistinct {
    takers: Arc<Takers>,
    view: View,
    member: u32,
}

impl Propagate for LiteralDistinct {
    fn propagate(&mut self, store: &mut Store) -> Fallible {
        let Some(value) = store.value(self.view) else { return Ok(()) };
        let takers = &self.takers.by_value[(value - self.takers.least) as usize];
        store.work += takers.len() as u64;
        for &(_, takes) in takers.iter().filter(|&&(member, _)| member != self.member) {
            store.infer_with(!takes, |store, why| store.explain_value(self.view, why))?;
        }
        Ok(())
    }
}

#[test]
fn agrees_with_brute_force() {
    crate::harness::check_constraint(crate::all_different, |values| {
        values.iter().all(|value| values.iter().filter(|&other| other == value).count() == 1)
    });
}
