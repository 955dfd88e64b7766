//! Sums of multiples of rows, in integers of 128 bits.

use crate::literal::{LowerBounds, Signed};
use crate::model::Sum;

/// Like a `Sum`, with room for large coefficients. They are positive.
#[derive(Clone, Default)]
pub struct WideSum {
    pub terms: Vec<(i128, Signed)>,
    pub constant: i128,
}

impl WideSum {
    pub fn min(&self, bounds: &impl LowerBounds) -> i128 {
        let least = self.terms.iter().map(|&(a, x)| a * i128::from(bounds.lower(x)));
        least.sum::<i128>() + self.constant
    }
}

/// A sum in the making.
pub struct Accumulator {
    /// By variable.
    coefficients: Vec<i128>,
    /// The variables that may have one. Some repeat.
    touched: Vec<u32>,
    pub constant: i128,
    /// The terms added so far.
    pub steps: usize,
}

impl Accumulator {
    pub fn new(variables: usize) -> Self {
        Accumulator { coefficients: vec![0; variables], touched: vec![], constant: 0, steps: 0 }
    }

    #[inline]
    fn add_to(&mut self, var: usize, coefficient: i128) {
        let own = &mut self.coefficients[var];
        if *own == 0 {
            self.touched.push(var as u32);
        }
        *own += coefficient;
    }

    pub fn add_term(&mut self, coefficient: i128, signed: Signed) {
        self.add_to(signed.var(), if signed.is_negated() { -coefficient } else { coefficient });
    }

    pub fn add(&mut self, multiple: i64, sum: &Sum) {
        let multiple = i128::from(multiple);
        for &(a, x) in &sum.terms {
            self.add_to(x.var(), multiple * i128::from(x.orient(a)));
        }
        self.constant += multiple * i128::from(sum.constant);
        self.steps += sum.terms.len();
    }

    /// Leaves it empty.
    pub fn take(&mut self) -> WideSum {
        let mut terms = Vec::with_capacity(self.touched.len());
        for var in self.touched.drain(..) {
            let signed = Signed::of(var as usize);
            match std::mem::take(&mut self.coefficients[var as usize]) {
                0 => {}
                coefficient @ 1.. => terms.push((coefficient, signed)),
                coefficient => terms.push((-coefficient, -signed)),
            }
        }
        WideSum { terms, constant: std::mem::take(&mut self.constant) }
    }
}
