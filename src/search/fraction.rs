//! The share of the variables that a neighbourhood sets free. It tends to where half the runs finish.

use super::learning::Verdict;
use super::policy::neighbourhoods::{MAX_FRACTION, MIN_FRACTION};

#[derive(Clone, Copy)]
pub struct Fraction(pub f64);

impl Fraction {
    pub fn of(self, variables: usize) -> usize {
        (variables as f64 * self.0).ceil() as usize
    }

    pub fn adapt(&mut self, verdict: Verdict, growth: f64) {
        let factor = match verdict {
            Verdict::Refuted => growth,
            Verdict::Restart => 1.0 / growth,
            Verdict::Solution | Verdict::Paused => 1.0,
        };
        self.0 = (self.0 * factor).clamp(MIN_FRACTION, MAX_FRACTION);
    }
}
