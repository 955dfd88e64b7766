//! The product of two arguments.

use super::{Builder, Function, Overflow, saturate};
use crate::engine::{Cost, Fallible, Lit, Propagate, Store, View, Wake};

pub struct Product;

impl Function for Product {
    fn value(&self, args: &[i64]) -> Option<i64> {
        args[0].checked_mul(args[1])
    }

    fn post(
        &self,
        builder: &mut Builder,
        args: &[View],
        named: Option<View>,
    ) -> Result<(View, Lit), Overflow> {
        let (min, max) = corners(&builder.engine.store, args[0], args[1]);
        let result =
            builder.result(named, (if args[0] == args[1] { min.max(0) } else { min }, max))?;
        post(builder, [args[0], args[1]], result);
        Ok((result, Lit::TRUE))
    }
}

pub fn post(builder: &mut Builder, factors: [View; 2], result: View) {
    let wakes = [factors[0], factors[1], result].map(Wake::Bounds);
    builder.engine.add_propagator(Multiply { factors, result }, Cost::Low, Lit::TRUE, wakes);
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
        let (lows, highs) = ([x, y].map(|v| store.min_lit(v)), [x, y].map(|v| store.max_lit(v)));
        let positive = store.min(x) >= 0 && store.min(y) >= 0;
        store.infer_with(result.at_least(saturate(min)), |_, why| {
            why.extend(lows);
            why.extend(highs.iter().filter(|_| !positive));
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
    let (least, y_min, y_max) = (store.min(result), store.min(y), store.max(y));
    if y_min >= 0 && least > 0 && y_max > 0 {
        let reason = [result.at_least(least), y.at_least(0), y.at_most(y_max)];
        store.infer(x.at_least((least + y_max - 1) / y_max), reason)
    } else if y_min > 0 && least <= 0 {
        store.infer(x.at_least(least / y_min), [result.at_least(least), y.at_least(y_min)])
    } else {
        Ok(())
    }
}
