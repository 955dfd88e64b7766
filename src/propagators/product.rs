//! The product of two arguments.

use super::Builder;
use crate::engine::{Cost, Fallible, Propagate, Store, Wake};
use crate::literal::{Lit, View, saturate};

pub fn post(builder: &mut Builder, factors: [View; 2], result: View, guard: Lit) {
    let store = &builder.engine.store;
    let is_switch = |view: View| store.min(view) == 0 && store.max(view) == 1;
    for [switch, amount] in [factors, [factors[1], factors[0]]] {
        if guard == Lit::TRUE && is_switch(switch) && store.min(amount) >= 0 {
            return post_switched(builder, switch.at_least(1), amount, result);
        }
    }
    let wakes = [factors[0], factors[1], result].map(Wake::Bounds);
    builder.engine.add_propagator(Multiply { factors, result }, Cost::Low, guard, wakes);
}

/// The result is an amount that is never negative, or else zero. Edges give shorter reasons.
fn post_switched(builder: &mut Builder, is_on: Lit, amount: View, result: View) {
    builder.engine.assert(result.at_least(0));
    builder.engine.add_clause([is_on, result.at_most(0)]);
    builder.at_most(result, amount, Lit::TRUE);
    builder.at_most(amount, result, is_on);
}

/// The least and greatest product within the bounds.
fn corners(store: &Store, x: View, y: View) -> (i128, i128) {
    let ends = |view| [store.min(view), store.max(view)].map(i128::from);
    let products = ends(x).map(|x| ends(y).map(|y| x * y));
    let products = products.as_flattened().iter();
    products.fold((i128::MAX, i128::MIN), |(min, max), &value| (min.min(value), max.max(value)))
}

struct Multiply {
    factors: [View; 2],
    result: View,
}

impl Propagate for Multiply {
    fn propagate(&mut self, store: &mut Store) -> Fallible {
        let Multiply { factors: [x, y], result } = *self;
        let (min, max) = corners(store, x, y);
        let lows = [x, y].map(|view| store.min_lit(view));
        let highs = [x, y].map(|view| store.max_lit(view));
        let positive = store.min(x) >= 0 && store.min(y) >= 0;
        store.infer_with(result.at_least(saturate(min)), |_, why| {
            why.extend(lows);
            if !positive {
                why.extend(highs);
            }
        })?;
        store.infer_with(result.at_most(saturate(max)), |_, why| {
            why.extend(if positive { [x.at_least(0), y.at_least(0)] } else { lows });
            why.extend(highs);
        })?;
        // Each sign change of `x · y = result` that leaves `y ≥ 0` bounds `x` from below.
        for (x, y) in [(x, y), (y, x)] {
            for (x, y, result) in
                [(x, y, result), (-x, y, -result), (-x, -y, result), (x, -y, -result)]
            {
                divide(store, x, y, result)?;
            }
        }
        Ok(())
    }
}

/// Raises the lower bound of `x`, given `x · y = result`, if `y` cannot be negative.
fn divide(store: &mut Store, x: View, y: View, result: View) -> Fallible {
    let least = store.min(result);
    let (y_min, y_max) = (store.min(y), store.max(y));
    if y_min >= 0 && least > 0 && y_max > 0 {
        let reason = [result.at_least(least), y.at_least(0), y.at_most(y_max)];
        store.infer(x.at_least((least + y_max - 1) / y_max), reason)
    } else if y_min > 0 && least <= 0 {
        store.infer(x.at_least(least / y_min), [result.at_least(least), y.at_least(y_min)])
    } else {
        Ok(())
    }
}

#[test]
fn one_with_a_switch_agrees_with_brute_force() {
    let build = |items: Vec<crate::Expr>| match &items[..] {
        [switch, amount, rest @ ..] => {
            (crate::Expr::from(switch.gt(0)) * amount.clone().abs()).eq(crate::sum(rest))
        }
        _ => true.into(),
    };
    crate::harness::check_constraint(build, |values| match values {
        [switch, amount, rest @ ..] => {
            i64::from(*switch > 0) * amount.abs() == rest.iter().sum::<i64>()
        }
        _ => true,
    });
}
