//! The greatest argument. The least one and the absolute value are its mirror images.

use super::Builder;
use crate::engine::{Cost, Fallible, Past, Propagate, Store, Wake};
use crate::literal::{Lit, View};

pub fn post(builder: &mut Builder, args: Vec<View>, result: View, guard: Lit) {
    args.iter().for_each(|&view| builder.at_most(view, result, guard));
    let wakes = args.iter().map(|&view| Wake::Min(-view)).chain([Wake::Min(result)]);
    let wakes = Vec::from_iter(wakes);
    builder.engine.add_propagator(Maximum { args, result }, Cost::Low, guard, wakes);
}

/// The absolute value of a view whose sign is known.
pub fn known_absolute(store: &Store, view: View) -> Option<View> {
    [view, -view].into_iter().find(|&side| store.min(side) >= 0)
}

pub fn post_absolute(builder: &mut Builder, view: View, result: View, guard: Lit) {
    match known_absolute(&builder.engine.store, view) {
        Some(size) => {
            builder.at_most(size, result, guard);
            builder.at_most(result, size, guard);
        }
        None => post(builder, vec![view, -view, View::constant(0)], result, guard),
    }
}

/// Some argument reaches the result. Edges keep the result at or above them all.
struct Maximum {
    args: Vec<View>,
    result: View,
}

impl Propagate for Maximum {
    fn propagate(&mut self, store: &mut Store) -> Fallible {
        let Maximum { ref args, result } = *self;
        let max = args.iter().fold(i64::MIN, |max, &view| max.max(store.max(view)));
        store.infer_lazily(result.at_most(max), 0)?;
        let min = store.min(result);
        let mut able = args.iter().filter(|&&view| store.max(view) >= min);
        let (Some(&only), None) = (able.next(), able.next()) else { return Ok(()) };
        store.infer_with(only.at_least(min), |_, why| {
            why.extend(args.iter().filter(|&&view| view != only).map(|view| view.at_most(min - 1)));
            why.push(result.at_least(min));
        })
    }

    /// The result is at most some value because every argument is.
    fn explain(&self, _: Past, lit: Lit, _: u32, why: &mut Vec<Lit>) {
        let max = -(-self.result).bound_of(lit);
        why.extend(self.args.iter().map(|view| view.at_most(max)));
    }
}
