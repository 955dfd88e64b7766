//! A weighted sum of variables, in a form that is safe to compute with.

use num_integer::gcd;
use smallvec::SmallVec;

use crate::constraints::Overflow;
use crate::engine::{Signed, Store, View};

/// No partial sum is larger than this, which leaves room to subtract two of them.
const MAX_SUM: i128 = 1 << 61;

/// `Σ coefficient · variable + constant`, with each variable once and positive coefficients.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Sum {
    pub(super) terms: SmallVec<(i64, Signed), 2>,
    pub(super) constant: i64,
}

impl Sum {
    /// Merges repeated variables, and refuses a sum that could overflow.
    pub fn new(store: &Store, terms: &[(i64, View)], constant: i64) -> Result<Self, Overflow> {
        let mut constant = i128::from(constant);
        let mut merged: SmallVec<(i128, usize), 4> = SmallVec::new();
        for &(coefficient, view) in terms {
            let coefficient = i128::from(coefficient);
            constant += coefficient * i128::from(view.offset);
            merged.push((coefficient * i128::from(view.signed.orient(1)), view.var()));
        }
        merged.sort_unstable_by_key(|&(_, var)| var);
        merged.dedup_by(|next, kept| {
            kept.0 += if next.1 == kept.1 { next.0 } else { 0 };
            next.1 == kept.1
        });
        merged.retain(|&(coefficient, var)| coefficient != 0 && var != 0);
        let worst = merged.iter().fold(constant.abs(), |worst, &(coefficient, var)| {
            let magnitude = store.min(View::of(var)).abs().max(store.max(View::of(var)).abs());
            worst.saturating_add(coefficient.abs().saturating_mul(magnitude.max(1).into()))
        });
        if worst > MAX_SUM {
            return Err(Overflow);
        }
        let positive = |&(coefficient, var): &(i128, usize)| {
            let signed = if coefficient < 0 { -Signed::of(var) } else { Signed::of(var) };
            (coefficient.abs() as i64, signed)
        };
        Ok(Sum { terms: merged.iter().map(positive).collect(), constant: constant as i64 })
    }

    pub(super) fn negated(&self) -> Sum {
        Sum { terms: self.terms.iter().map(|&(a, x)| (a, -x)).collect(), constant: -self.constant }
    }

    pub(super) fn min(&self, store: &Store) -> i64 {
        self.terms.iter().map(|&(a, x)| a * store.lower(x)).sum::<i64>() + self.constant
    }

    /// Folds in the fixed variables and divides by the coefficients' common factor, rounding the
    /// constant up. Also tells whether the division was exact.
    pub(super) fn reduced(mut self, store: &Store) -> (Sum, bool) {
        self.terms.retain(|&(a, x)| {
            store.value(x.into()).inspect(|value| self.constant += a * value).is_none()
        });
        let factor = self.terms.iter().fold(0, |factor, &(a, _)| gcd(factor, a)).max(1);
        let exact = self.constant % factor == 0;
        self.terms.iter_mut().for_each(|(a, _)| *a /= factor);
        self.constant = -(-self.constant).div_euclid(factor);
        (self, exact)
    }
}
