//! A row of the relaxation, in integers, over the engine's variables.

use crate::literal::{LowerBounds, Signed};
use crate::model::{Reduced, Sum};

/// `sum ≤ 0`, or `sum = 0`. The sum fits the bounds at the root.
#[derive(Clone)]
pub struct Row {
    pub sum: Sum,
    pub is_equation: bool,
    pub source: Source,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Model,
    /// An equation that only gives this variable its value, and so sets no limit on the others.
    Definition(usize),
    Cut,
}

impl Row {
    pub fn at_most_zero(sum: Sum, source: Source) -> Self {
        Row { sum, is_equation: false, source }
    }

    /// The same within these bounds, but simpler and tighter. `None` if they imply it.
    pub fn simplified(self, root: &impl LowerBounds) -> Option<Row> {
        let Reduced { sum, is_exact } = self.sum.reduced(root);
        if self.is_equation {
            // The engine refutes one that is not exact.
            return (is_exact && !sum.terms.is_empty()).then_some(Row { sum, ..self });
        }
        if sum.max(root) <= 0 {
            return None;
        }
        let tight = sum.with_tight_coefficients(root).divided().sum;
        tight.fits(root).then_some(Row { sum: tight, ..self })
    }

    /// Its sums that are at most zero.
    pub fn sides(&self) -> impl Iterator<Item = Sum> {
        [self.sum.clone()].into_iter().chain(self.is_equation.then(|| self.sum.negated()))
    }
}

/// A value for each of the engine's variables, which need not be whole.
pub struct Point(pub Vec<f64>);

/// Values this near to a whole number count as whole.
pub const INTEGRALITY_TOLERANCE: f64 = 1e-6;

pub fn is_fractional(value: f64) -> bool {
    // The conversion is one instruction on every processor, and rounding is not.
    let fraction = (value - value as i64 as f64).abs();
    INTEGRALITY_TOLERANCE < fraction && fraction < 1.0 - INTEGRALITY_TOLERANCE
}

impl Point {
    #[inline]
    pub fn of(&self, signed: Signed) -> f64 {
        self.0[signed.var()] * signed.orient(1) as f64
    }

    /// How far it is above its lower bound.
    pub fn height(&self, signed: Signed, bounds: &impl LowerBounds) -> f64 {
        self.of(signed) - bounds.lower(signed) as f64
    }

    pub fn value(&self, sum: &Sum) -> f64 {
        let terms = sum.terms.iter().map(|&(a, x)| x.orient(a) as f64 * self.0[x.var()]);
        terms.sum::<f64>() + sum.constant as f64
    }

    /// Its distance from the points at which the sum is at most zero. It is negative among them.
    pub fn distance(&self, sum: &Sum) -> f64 {
        self.value(sum) / length(sum)
    }
}

/// That of its vector of coefficients.
pub fn length(sum: &Sum) -> f64 {
    sum.terms.iter().map(|&(a, _)| a as f64 * a as f64).sum::<f64>().sqrt()
}
