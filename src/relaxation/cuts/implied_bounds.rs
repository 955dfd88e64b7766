//! Implied bounds: if a Boolean in a row lowers the upper bound of another term, that bound moves
//! in proportion to it. From `x + y ≤ 20·open` with x ≤ 10 comes `x ≤ 10·open`.

use crate::literal::{LowerBounds, Signed, View};
use crate::model::Sum;
use crate::relaxation::row::{INTEGRALITY_TOLERANCE, Point, is_fractional};

/// The violated cuts from `sum ≤ 0` and its heaviest Boolean that is not whole.
pub fn find(sum: &Sum, point: &Point, root: &impl LowerBounds) -> Vec<Sum> {
    let is_switch = |&&(_, x): &&(i64, Signed)| root.width(x) == 1 && is_fractional(point.of(x));
    let Some(&(weight, switch)) = sum.terms.iter().filter(is_switch).max() else { return vec![] };
    // What is left for the other terms if the switch is on.
    let room @ 0.. = -sum.min(root) - weight else { return vec![] };
    let height = |x: Signed| View::from(x) - root.lower(x);
    let cut = |&(a, x): &(i64, Signed)| {
        let width = root.width(x);
        let loss = width - room / a;
        let violation =
            point.height(x, root) + loss as f64 * point.height(switch, root) - width as f64;
        (x != switch && violation > INTEGRALITY_TOLERANCE)
            .then(|| Sum::new([(1, height(x)), (loss, height(switch))], -width).ok())?
    };
    sum.terms.iter().filter(|&&(a, x)| a * root.width(x) > room).filter_map(cut).collect()
}
