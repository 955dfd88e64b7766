//! The item at a variable position, counted from 0.

use std::collections::BTreeMap;

use super::Builder;
use super::supports::{Support, post_supports};
use crate::engine::{Cost, Fallible, Past, Propagate, Store, Wake};
use crate::literal::{Lit, View};

/// Items are tied to the result value by value, up to this many for each and for all.
const MAX_TIED_VALUES: i64 = 32;
const MAX_TIES: i64 = 2000;

pub fn post(builder: &mut Builder, index: View, items: &[View], result: View, guard: Lit) {
    builder.engine.add_clause([!guard, index.at_least(0)]);
    builder.engine.add_clause([!guard, index.at_most(items.len() as i64 - 1)]);
    builder.track_values(index, items.len());
    let is_tied = guard == Lit::TRUE && builder.has_literals(index);
    if is_tied {
        let store = &builder.engine.store;
        if let Some(constants) =
            items.iter().map(|&item| store.value(item)).collect::<Option<Vec<_>>>()
        {
            return post_constants(builder, index, &constants, result);
        }
        tie_to_items(builder, index, items, result);
        if builder.engine.store.value(result).is_some() {
            return;
        }
    }
    let wakes = items.iter().chain([&result]).map(|&view| Wake::Bounds(view));
    let wakes = wakes.chain([Wake::Domain(index)]);
    let supports = is_tied.then_some([0; 2]);
    let propagator = Element { index, items: items.into(), result, supports };
    builder.engine.add_propagator(propagator, Cost::Medium, guard, wakes);
}

/// With learning, clauses say it all: each place gives its value, and each value needs a place.
fn post_constants(builder: &mut Builder, index: View, items: &[i64], result: View) {
    let mut places = BTreeMap::<i64, Vec<Lit>>::new();
    for (place, &item) in (0..).zip(items) {
        let is_chosen = builder.equals(index, place);
        if !builder.engine.store.is_false(is_chosen) {
            places.entry(item).or_default().push(is_chosen);
        }
    }
    post_supports(builder, result, places, Support::Decides);
}

/// Each place makes its item equal to the result: in bounds, and if they are few in values too.
fn tie_to_items(builder: &mut Builder, index: View, items: &[View], result: View) {
    let widest = items.iter().chain([&result]).map(|&view| builder.width(view)).max().unwrap_or(0);
    let is_small = widest < MAX_TIED_VALUES && widest * items.len() as i64 <= MAX_TIES;
    for (place, &item) in (0..).zip(items) {
        let is_chosen = builder.equals(index, place);
        if is_small && builder.has_room_for_clauses() && !builder.engine.store.is_false(is_chosen) {
            builder.post_same_values(item, result, is_chosen);
        }
        builder.at_most(item, result, is_chosen);
        builder.at_most(result, item, is_chosen);
    }
}

struct Element {
    index: View,
    items: Vec<View>,
    result: View,
    /// If the items are tied to the result: for each side, a place that lately allowed its bound.
    supports: Option<[usize; 2]>,
}

/// Each rule is written for lower bounds. Those of negated views are upper bounds.
#[derive(Clone, Copy)]
enum Side {
    Lower,
    Upper,
}

const SIDES: [Side; 2] = [Side::Lower, Side::Upper];

impl Side {
    #[inline]
    fn of(self, view: View) -> View {
        match self {
            Side::Lower => view,
            Side::Upper => -view,
        }
    }
}

impl Element {
    fn items(&self, side: Side) -> impl Iterator<Item = (i64, View)> {
        (0..).zip(self.items.iter().map(move |&item| side.of(item)))
    }

    /// For tied items: whether one that can be chosen is as low as the result.
    #[inline]
    fn is_supported(&mut self, store: &Store, side: Side) -> bool {
        let Some(supports) = &mut self.supports else { return false };
        let support = &mut supports[side as usize];
        let least = store.min(side.of(self.result));
        let allows = |&place: &usize| {
            store.min(side.of(self.items[place])) <= least
                && store.contains(self.index, place as i64)
        };
        let found = (*support..self.items.len()).chain(0..*support).find(allows);
        *support = found.unwrap_or(*support);
        found.is_some()
    }

    #[inline(always)]
    fn propagate_side(&mut self, store: &mut Store, side: Side) -> Fallible {
        if self.is_supported(store, side) {
            return Ok(());
        }
        let index = self.index;
        let result = side.of(self.result);
        let mut least = i64::MAX;
        for (place, item) in self.items(side) {
            if !store.contains(index, place) {
                continue;
            }
            let min = store.min(item);
            if min > store.max(result) {
                store.remove(index, place, |_, why| {
                    why.extend([item.at_least(min), result.at_most(min - 1)]);
                })?;
            }
            if store.contains(index, place) {
                least = least.min(min);
            }
        }
        store.infer_lazily(result.at_least(least.min(store.max(result) + 1)), side as u32)?;
        let chosen = store.value(index).and_then(|place| self.items.get(place as usize));
        let Some(&item) = chosen else { return Ok(()) };
        let min = store.min(result);
        store.infer_with(side.of(item).at_least(min), |store, why| {
            store.explain_value(index, why);
            why.push(result.at_least(min));
        })
    }
}

impl Propagate for Element {
    fn propagate(&mut self, store: &mut Store) -> Fallible {
        self.propagate_side(store, Side::Lower)?;
        self.propagate_side(store, Side::Upper)
    }

    /// The result is this high because each item is, or cannot be chosen.
    fn explain(&self, past: Past, lit: Lit, side: u32, why: &mut Vec<Lit>) {
        let side = SIDES[side as usize];
        let least = side.of(self.result).bound_of(lit);
        why.extend(self.items(side).map(|(place, item)| match item.at_least(least) {
            high_enough if past.is_true(high_enough) => high_enough,
            _ => past.absence(self.index, place),
        }));
    }
}
