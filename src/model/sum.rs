//! A weighted sum of variables, and its comparison with zero.

use num_integer::gcd;
use smallvec::SmallVec;

use super::Error;
use crate::literal::{LowerBounds, Signed, View};

/// No partial sum is larger than this, which leaves room to subtract two of them.
const MAX_SUM: i128 = 1 << 61;

/// `Σ coefficient · variable + constant`, with each variable once and positive coefficients.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sum {
    pub terms: SmallVec<(i64, Signed), 2>,
    pub constant: i64,
}

/// A sum without its fixed variables and the common factor of its coefficients.
pub struct Reduced {
    /// Its constant is rounded up, so it is at most zero just when the whole sum is.
    pub sum: Sum,
    /// Whether nothing was rounded. If something was, the whole sum is never zero.
    pub is_exact: bool,
}

impl Sum {
    /// Merges repeated variables, and puts them in order.
    pub fn new(terms: impl IntoIterator<Item = (i64, View)>, constant: i64) -> Result<Self, Error> {
        let mut constant = i128::from(constant);
        let mut merged: SmallVec<(i128, usize), 4> = SmallVec::new();
        for (coefficient, view) in terms {
            let coefficient = i128::from(coefficient);
            constant = constant.saturating_add(coefficient * i128::from(view.offset));
            let factor = view.signed.orient(view.scale.into());
            merged.push((coefficient * i128::from(factor), view.var()));
        }
        merged.sort_unstable_by_key(|&(_, var)| var);
        let narrow = |value: i128| match value.unsigned_abs() <= MAX_SUM as u128 {
            true => Ok(value as i64),
            false => Err(Error::Overflow),
        };
        let mut sum = Sum { terms: SmallVec::new(), constant: narrow(constant)? };
        for repeats in merged.chunk_by(|a, b| a.1 == b.1) {
            let coefficient: i128 = repeats.iter().map(|&(coefficient, _)| coefficient).sum();
            let variable = Signed::of(repeats[0].1);
            if coefficient != 0 && variable.var() != 0 {
                let signed = if coefficient < 0 { -variable } else { variable };
                sum.terms.push((narrow(coefficient)?.abs(), signed));
            }
        }
        Ok(sum)
    }

    /// The same sum, with each variable replaced by a view.
    pub fn through(&self, mut view_of: impl FnMut(usize) -> View) -> Result<Self, Error> {
        let terms = self.terms.iter().map(|&(a, x)| (x.orient(a), view_of(x.var())));
        Sum::new(terms, self.constant)
    }

    /// Whether no part of it can overflow within these bounds. `min` and `max` need that.
    pub fn fits(&self, bounds: &impl LowerBounds) -> bool {
        let worst = self.terms.iter().map(|&(a, x)| {
            let magnitude = bounds.lower(x).abs().max(bounds.lower(-x).abs());
            i128::from(a) * i128::from(magnitude.max(1))
        });
        worst.fold(i128::from(self.constant.abs()), i128::saturating_add) <= MAX_SUM
    }

    pub fn negated(&self) -> Sum {
        Sum { terms: self.terms.iter().map(|&(a, x)| (a, -x)).collect(), constant: -self.constant }
    }

    #[inline]
    pub fn min(&self, bounds: &impl LowerBounds) -> i64 {
        self.terms.iter().map(|&(a, x)| a * bounds.lower(x)).sum::<i64>() + self.constant
    }

    pub fn max(&self, bounds: &impl LowerBounds) -> i64 {
        self.terms.iter().map(|&(a, x)| -a * bounds.lower(-x)).sum::<i64>() + self.constant
    }

    /// Its value, given that of each variable.
    pub fn value(&self, values: &[i64]) -> i128 {
        let term = |&(a, x): &(i64, Signed)| i128::from(a) * i128::from(x.orient(values[x.var()]));
        self.terms.iter().map(term).sum::<i128>() + i128::from(self.constant)
    }

    pub fn reduced(mut self, bounds: &impl LowerBounds) -> Reduced {
        self.terms.retain(|&(a, x)| {
            let is_open = bounds.width(x) > 0;
            if !is_open {
                self.constant += a * bounds.lower(x);
            }
            is_open
        });
        self.divided()
    }

    /// A sum that is at most zero at the same integer points within the bounds, and at fewer
    /// fractional ones. No term needs to weigh more than the sum can exceed zero (Savelsbergh,
    /// 1994): with x ≤ 10, x ≤ 1000·y becomes x ≤ 10·y.
    pub fn with_tight_coefficients(mut self, bounds: &impl LowerBounds) -> Sum {
        let excess = self.max(bounds);
        for (a, x) in self.terms.iter_mut().filter(|(a, _)| 0 < excess && excess < *a) {
            self.constant += (*a - excess) * -bounds.lower(-*x);
            *a = excess;
        }
        self
    }

    /// Like `reduced`, whatever the bounds.
    pub fn divided(mut self) -> Reduced {
        let factor = self.terms.iter().fold(0, |factor, &(a, _)| gcd(factor, a));
        if factor <= 1 {
            return Reduced { sum: self, is_exact: true };
        }
        let is_exact = self.constant % factor == 0;
        self.terms.iter_mut().for_each(|(a, _)| *a /= factor);
        self.constant = num_integer::div_ceil(self.constant, factor);
        Reduced { sum: self, is_exact }
    }
}

/// How a sum relates to zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Comparison {
    AtMost,
    Above,
    Equal,
    NotEqual,
}

impl Comparison {
    pub fn holds(self, sum: i128) -> bool {
        match self {
            Comparison::AtMost => sum <= 0,
            Comparison::Above => sum > 0,
            Comparison::Equal => sum == 0,
            Comparison::NotEqual => sum != 0,
        }
    }

    /// Whether it holds, if that is the same for every sum from `min` to `max`.
    pub fn truth(self, min: i64, max: i64) -> Option<bool> {
        let is_settled = match self {
            Comparison::AtMost | Comparison::Above => max <= 0 || min > 0,
            Comparison::Equal | Comparison::NotEqual => max < 0 || min > 0 || min == max,
        };
        is_settled.then(|| self.holds(min.into()))
    }

    pub fn opposite(self) -> Self {
        match self {
            Comparison::AtMost => Comparison::Above,
            Comparison::Above => Comparison::AtMost,
            Comparison::Equal => Comparison::NotEqual,
            Comparison::NotEqual => Comparison::Equal,
        }
    }
}
