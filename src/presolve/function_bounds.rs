//! The range of each function's result, and what that range says of its arguments.

use crate::literal::View;
use crate::model::{Bounds, Function, Infeasible};

/// The result gets its range even where the function is not defined, since any value then serves.
pub fn tighten_function(
    bounds: &mut Bounds,
    function: Function,
    args: &[View],
    result: View,
    is_defined: bool,
) -> Result<(), Infeasible> {
    match function {
        Function::Maximum => maximum(bounds, args.iter().copied(), result),
        Function::Minimum => maximum(bounds, args.iter().map(|&view| -view), -result),
        Function::Absolute => {
            maximum(bounds, [args[0], -args[0], View::constant(0)].into_iter(), result)
        }
        Function::Product => product(bounds, args[0], args[1], result),
        Function::Quotient => {
            let (min, max) = range_with_zero(bounds, args[0]);
            let divisor = bounds.min(args[1]).max(bounds.min(-args[1])).max(1);
            if bounds.min(args[1]) >= 0 {
                return bounds.narrow(result, min / divisor, max / divisor);
            }
            let size = magnitude(bounds, args[0]) / divisor;
            bounds.narrow(result, -size, size)
        }
        Function::Remainder => {
            let (min, max) = range_with_zero(bounds, args[0]);
            let size = (magnitude(bounds, args[1]) - 1).max(0);
            bounds.narrow(result, min.max(-size), max.min(size))
        }
        Function::Element => {
            let (index, mut items) = (args[0], &args[1..]);
            if is_defined {
                bounds.narrow(index, 0, items.len() as i128 - 1)?;
                if bounds.is_in_range(index) {
                    items = &items[bounds.min(index) as usize..=bounds.max(index) as usize];
                }
            }
            let min = items.iter().map(|&item| bounds.min(item)).min().ok_or(Infeasible)?;
            let max = items.iter().map(|&item| bounds.max(item)).max().ok_or(Infeasible)?;
            bounds.narrow(result, min, max)
        }
    }
}

pub fn magnitude(bounds: &Bounds, view: View) -> i128 {
    bounds.max(view).max(bounds.max(-view))
}

fn range_with_zero(bounds: &Bounds, view: View) -> (i128, i128) {
    (bounds.min(view).min(0), bounds.max(view).max(0))
}

fn maximum(
    bounds: &mut Bounds,
    mut args: impl Iterator<Item = View> + Clone,
    result: View,
) -> Result<(), Infeasible> {
    let min = args.clone().map(|view| bounds.min(view)).max().ok_or(Infeasible)?;
    let max = args.clone().map(|view| bounds.max(view)).max().ok_or(Infeasible)?;
    bounds.narrow(result, min, max)?;
    args.try_for_each(|view| bounds.raise(-view, bounds.min(-result)))
}

fn product(bounds: &mut Bounds, x: View, y: View, result: View) -> Result<(), Infeasible> {
    let ends = |view| [bounds.min(view), bounds.max(view)];
    let corners = ends(x).map(|x| ends(y).map(|y| x.saturating_mul(y)));
    let corners = corners.as_flattened().iter().copied();
    let min = corners.clone().fold(i128::MAX, i128::min);
    let max = corners.fold(i128::MIN, i128::max);
    bounds.narrow(result, if x == y { min.max(0) } else { min }, max)?;
    let most = magnitude(bounds, result);
    for (factor, other) in [(x, y), (y, x)] {
        let least_other = bounds.min(other).max(bounds.min(-other));
        if x == y {
            bounds.narrow(factor, -most.isqrt(), most.isqrt())?;
        } else if least_other > 0 {
            bounds.narrow(factor, -most / least_other, most / least_other)?;
        }
    }
    Ok(())
}
