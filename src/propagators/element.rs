//! The item at a variable position, counted from 0.

use std::collections::BTreeMap;
use std::iter::zip;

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
    // An index into one column of a matrix skips most places.
    let store = &builder.engine.store;
    let places = (0..).zip(items.iter().copied());
    let places = Vec::from_iter(places.filter(|&(place, _)| store.contains(index, place)));
    let mut choices = None;
    if guard == Lit::TRUE && builder.has_literals(index) {
        let lits = Vec::from_iter(places.iter().map(|&(place, _)| builder.equals(index, place)));
        let items = Vec::from_iter(places.iter().map(|&(_, item)| item));
        let store = &builder.engine.store;
        if let Some(values) = items.iter().map(|&x| store.value(x)).collect::<Option<Vec<_>>>() {
            return post_constants(builder, &lits, &values, result);
        }
        tie_to_items(builder, &lits, &items, result);
        if builder.engine.store.value(result).is_some() {
            return;
        }
        choices = Some(Choices { lits, supports: [0; 2] });
    }
    let wakes = places.iter().map(|&(_, item)| item).chain([result]).map(Wake::Bounds);
    let wakes = Vec::from_iter(wakes.chain([Wake::Domain(index)]));
    let propagator = Element { index, places, result, choices };
    builder.engine.add_propagator(propagator, Cost::Medium, guard, wakes);
}

/// With learning, clauses say it all: each place gives its value, and each value needs a place.
fn post_constants(builder: &mut Builder, choices: &[Lit], items: &[i64], result: View) {
    let mut places = BTreeMap::<i64, Vec<Lit>>::new();
    for (&is_chosen, &item) in zip(choices, items) {
        places.entry(item).or_default().push(is_chosen);
    }
    post_supports(builder, result, places, Support::Decides);
}

/// Each place makes its item equal to the result: in bounds, and if they are few in values too.
fn tie_to_items(builder: &mut Builder, choices: &[Lit], items: &[View], result: View) {
    let widest = items.iter().chain([&result]).map(|&view| builder.width(view)).max().unwrap_or(0);
    let is_small = widest < MAX_TIED_VALUES && widest * items.len() as i64 <= MAX_TIES;
    for (&is_chosen, &item) in zip(choices, items) {
        if is_small
            && builder.has_room_for_clauses()
            && builder.post_same_values(item, result, is_chosen)
        {
            continue;
        }
        builder.at_most(item, result, is_chosen);
        builder.at_most(result, item, is_chosen);
    }
}

struct Element {
    index: View,
    /// Those that the index could take at the root, in order, each with its item.
    places: Vec<(i64, View)>,
    result: View,
    /// If the items are tied to the result.
    choices: Option<Choices>,
}

struct Choices {
    /// For each of the places: whether it is chosen.
    lits: Vec<Lit>,
    /// For each side: one of them that lately allowed the result's bound.
    supports: [usize; 2],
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
        self.places.iter().map(move |&(place, item)| (place, side.of(item)))
    }

    /// For tied items: whether one that can be chosen is as low as the result.
    #[inline]
    fn is_supported(&mut self, store: &Store, side: Side) -> bool {
        let Some(Choices { lits, supports }) = &mut self.choices else { return false };
        let support = &mut supports[side as usize];
        let least = store.min(side.of(self.result));
        let allows = |&choice: &usize| {
            !store.is_false(lits[choice]) && store.min(side.of(self.places[choice].1)) <= least
        };
        let found = (*support..lits.len()).chain(0..*support).find(allows);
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
        let find = |place| self.places.binary_search_by_key(&place, |own| own.0).ok();
        let Some(chosen) = store.value(index).and_then(find) else { return Ok(()) };
        let (_, item) = self.places[chosen];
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
