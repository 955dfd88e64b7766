//! Covers: Booleans that together weigh more than a row allows cannot all be true. The other terms
//! are lifted into the cut as Letchford and Souli (2019) do.

use crate::literal::{LowerBounds, Signed, View};
use crate::model::Sum;
use crate::relaxation::row::{INTEGRALITY_TOLERANCE, Point};

/// A cut from `sum ≤ 0`, which need not be violated.
pub fn find(sum: &Sum, point: &Point, root: &impl LowerBounds) -> Option<Sum> {
    let capacity = -sum.min(root);
    if sum.terms.iter().all(|&(a, _)| a == 1) {
        return None;
    }
    let height = |x: Signed| point.height(x, root);
    let is_chosen =
        |&&(_, x): &&(i64, Signed)| root.width(x) == 1 && height(x) > INTEGRALITY_TOLERANCE;
    let mut cover = Vec::from_iter(sum.terms.iter().filter(is_chosen).copied());
    // Those that lack least of being true for their weight come first.
    let lack = |&(a, x): &(i64, Signed)| (1.0 - height(x)) / a as f64;
    cover.sort_by(|a, b| lack(a).total_cmp(&lack(b)));
    let mut excess = -capacity;
    let last = cover.iter().position(|&(a, _)| {
        excess += a;
        excess > 0
    })?;
    cover.truncate(last + 1);
    // Then it is made minimal.
    cover.sort_by(|a, b| height(a.1).total_cmp(&height(b.1)));
    cover.retain(|&(a, _)| {
        let is_needed = a >= excess;
        excess -= if is_needed { 0 } else { a };
        is_needed
    });
    if cover.is_empty() {
        return None;
    }

    let lifting = Lifting::new(cover.iter().map(|&(a, _)| a).collect(), capacity);
    cover.sort_unstable();
    let lifted = sum.terms.iter().map(|&(a, x)| {
        let in_cover = cover.binary_search(&(a, x)).is_ok();
        (lifting.of(a).max(in_cover.into()), View::from(x) - root.lower(x))
    });
    Sum::new(lifted, 1 - cover.len() as i64).ok()
}

/// The cover's heaviest items are cut down to one weight, at which it just fills the capacity.
/// A term counts for as many of those items as it outweighs.
struct Lifting {
    /// The weights of the heaviest 1, 2, … items together, times `denominator`.
    totals: Vec<i128>,
    denominator: i128,
}

impl Lifting {
    fn new(mut weights: Vec<i64>, capacity: i64) -> Self {
        weights.sort_unstable_by(|a, b| b.cmp(a));
        // What the first `capped` items have between them.
        let mut shared = i128::from(capacity - weights[1..].iter().sum::<i64>());
        let mut capped = 1;
        while let Some(&next) = weights.get(capped)
            && shared < i128::from(next) * capped as i128
        {
            shared += i128::from(next);
            capped += 1;
        }
        let denominator = capped as i128;
        let totals = weights.iter().scan(0, |total, &weight| {
            *total += shared.min(i128::from(weight) * denominator);
            Some(*total)
        });
        Lifting { totals: totals.collect(), denominator }
    }

    fn of(&self, weight: i64) -> i64 {
        self.totals.partition_point(|&total| total < i128::from(weight) * self.denominator) as i64
    }
}
