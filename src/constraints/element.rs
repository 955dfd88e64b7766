//! The item at a variable position. The first argument is the index, from 0; the rest are the items.

use super::{Builder, Function, Overflow};
use crate::engine::{Cost, Fallible, Lit, Propagate, Store, View, Wake};

pub struct Element;

impl Function for Element {
    fn value(&self, args: &[i64]) -> Option<i64> {
        args[1..].get(usize::try_from(args[0]).ok()?).copied()
    }

    fn post(&self, builder: &mut Builder, args: &[View]) -> Result<(View, Lit), Overflow> {
        let (index, items) = (args[0], &args[1..]);
        let ranges = items.iter().map(|&view| builder.range(view));
        let Some(range) = ranges.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))) else {
            return Ok((View::constant(0), Lit::FALSE));
        };
        let result = builder.new_variable(range)?;
        let defined =
            builder.conjunction(&[index.at_least(0), index.at_most(items.len() as i64 - 1)]);
        builder.engine.track_values(index, items.len());
        let wakes = items.iter().chain([&result]).map(|&view| Wake::Bounds(view));
        let propagator = Lookup { index, items: items.into(), result };
        let wakes = wakes.chain([Wake::Domain(index)]);
        builder.engine.add_propagator(propagator, Cost::Medium, defined, wakes);
        Ok((result, defined))
    }
}

struct Lookup {
    index: View,
    items: Vec<View>,
    result: View,
}

impl Lookup {
    /// Reasons about the lower bounds of `side(item)` and `side(result)`.
    fn propagate_side(&self, store: &mut Store, side: impl Fn(View) -> View) -> Fallible {
        let (index, result) = (self.index, side(self.result));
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
        self.propagate_side(store, |view| view)?;
        self.propagate_side(store, |view| -view)
    }
}
