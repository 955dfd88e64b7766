//! The item at a variable position. The first argument is the index, from 0; the rest are the items.

use std::collections::BTreeMap;

use super::{Builder, Function, MAX_OPTIONAL_LITERALS, Overflow};
use crate::engine::{Cost, Fallible, Lit, Propagate, Store, View, Wake};

/// Items are tied to the result value by value, up to this many for each and for all.
const MAX_TIED_VALUES: i128 = 32;
const MAX_TIES: i128 = 2000;

pub struct Element;

impl Function for Element {
    fn value(&self, args: &[i64]) -> Option<i64> {
        args[1..].get(usize::try_from(args[0]).ok()?).copied()
    }

    fn post(
        &self,
        builder: &mut Builder,
        args: &[View],
        named: Option<View>,
    ) -> Result<(View, Lit), Overflow> {
        let (index, items) = (args[0], &args[1..]);
        let ranges = items.iter().map(|&view| builder.range(view));
        let Some(range) = ranges.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))) else {
            return Ok((View::constant(0), Lit::FALSE));
        };
        let result = builder.result(named, range)?;
        let defined =
            builder.conjunction(&[index.at_least(0), index.at_most(items.len() as i64 - 1)]);
        builder.engine.track_values(index, items.len());
        if named.is_some() {
            builder.engine.assert(defined);
        }
        let store = &builder.engine.store;
        let is_tied = store.is_true(defined) && builder.has_literals(index);
        let constants: Option<Vec<i64>> = items.iter().map(|&item| store.value(item)).collect();
        if let Some(constants) = constants.filter(|_| is_tied) {
            post_constants(builder, index, &constants, result);
            return Ok((result, defined));
        }
        if is_tied {
            tie_to_items(builder, index, items, result);
            if builder.engine.store.value(result).is_some() {
                return Ok((result, defined));
            }
        }
        let wakes = items.iter().chain([&result]).map(|&view| Wake::Bounds(view));
        let propagator =
            Lookup { index, items: items.into(), result, supports: is_tied.then_some([0; 2]) };
        let wakes = wakes.chain([Wake::Domain(index)]);
        builder.engine.add_propagator(propagator, Cost::Medium, defined, wakes);
        Ok((result, defined))
    }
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
    builder.post_supports(result, places, true);
}

/// Each place makes its item equal to the result: in bounds, and if they are few in values too.
fn tie_to_items(builder: &mut Builder, index: View, items: &[View], result: View) {
    let span = |view: View| builder.range(view).1 - builder.range(view).0;
    let widest = items.iter().chain([&result]).map(|&view| span(view)).max().unwrap_or(0);
    let is_small = widest < MAX_TIED_VALUES && widest * items.len() as i128 <= MAX_TIES;
    for (place, &item) in (0..).zip(items) {
        let is_chosen = builder.equals(index, place);
        if is_small
            && builder.engine.clause_literals() < MAX_OPTIONAL_LITERALS
            && !builder.engine.store.is_false(is_chosen)
        {
            builder.post_same_values(item, result, is_chosen);
        }
        builder.engine.add_at_most(item, result, is_chosen);
        builder.engine.add_at_most(result, item, is_chosen);
    }
}

struct Lookup {
    index: View,
    items: Vec<View>,
    result: View,
    /// If the items are tied to the result: for each side, a place that lately allowed its bound.
    supports: Option<[usize; 2]>,
}

impl Lookup {
    /// Reasons about the lower bounds of `side(item)` and `side(result)`.
    fn propagate_side(
        &mut self,
        store: &mut Store,
        which: usize,
        side: impl Fn(View) -> View,
    ) -> Fallible {
        let (index, result) = (self.index, side(self.result));
        if let Some(supports) = &mut self.supports {
            let allows = |&place: &usize| {
                store.min(side(self.items[place])) <= store.min(result)
                    && store.contains(index, place as i64)
            };
            if let Some(place) =
                (supports[which]..self.items.len()).chain(0..supports[which]).find(allows)
            {
                supports[which] = place;
                return Ok(());
            }
        }
        let items = || (0..).zip(self.items.iter().map(|&item| side(item)));
        let mut least = i64::MAX;
        for (place, item) in items() {
            if !store.contains(index, place) {
                continue;
            }
            let (min, max) = (store.min(item), store.max(result));
            if min > max {
                store.remove(index, place, |_, why| {
                    why.extend([item.at_least(min), result.at_most(min - 1)]);
                })?;
            }
            if store.contains(index, place) {
                least = least.min(min);
            }
        }
        let least = least.min(store.max(result) + 1);
        store.infer_with(result.at_least(least), |store, why| {
            for (place, item) in items() {
                let high_enough = store.min(item) >= least;
                why.push(if high_enough {
                    item.at_least(least)
                } else {
                    store.absence(index, place)
                });
            }
        })?;
        let chosen = store.value(index).and_then(|place| items().nth(place as usize));
        let Some((_, item)) = chosen else { return Ok(()) };
        let min = store.min(result);
        store.infer_with(item.at_least(min), |store, why| {
            store.explain_value(index, why);
            why.push(result.at_least(min));
        })
    }
}

impl Propagate for Lookup {
    fn propagate(&mut self, store: &mut Store) -> Fallible {
        self.propagate_side(store, 0, |view| view)?;
        self.propagate_side(store, 1, |view| -view)
    }
}
