//! Chooses the variable that enters the basis. The dual step passes each variable that can flip to
//! its other bound instead, for as long as the leaving row stays violated (Maros, 2003). Among near
//! ties it takes the largest pivot (Harris, 1973).

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use super::{DUAL_TOLERANCE, PRIMAL_TOLERANCE};

/// The step ends early, rather than on a pivot below this share of one that it has passed.
const STABLE_SHARE: f64 = 0.01;

/// A variable whose reduced cost reaches zero as the dual step grows.
#[derive(Clone, Copy)]
pub struct Breakpoint {
    pub variable: usize,
    /// The step at which it does. It is not negative.
    pub step: f64,
    /// The magnitude of its entry in the leaving row.
    pub pivot: f64,
}

/// The earliest is the greatest, so that a heap gives it first.
impl Ord for Breakpoint {
    fn cmp(&self, other: &Self) -> Ordering {
        // Floats that are not negative are in the order of their bits.
        other.step.to_bits().cmp(&self.step.to_bits())
    }
}

impl PartialOrd for Breakpoint {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Breakpoint {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Breakpoint {}

#[derive(Default)]
pub struct RatioTest {
    ahead: BinaryHeap<Breakpoint>,
    /// After `choose`: the variables to flip.
    pub passed: Vec<Breakpoint>,
}

impl RatioTest {
    /// `None` if the row would stay violated with every variable at its other bound.
    pub fn choose(
        &mut self,
        breakpoints: impl Iterator<Item = Breakpoint>,
        mut violation: f64,
        range: impl Fn(usize) -> f64,
    ) -> Option<Breakpoint> {
        self.ahead.clear();
        self.ahead.extend(breakpoints);
        self.passed.clear();
        let mut chosen = loop {
            let next = self.ahead.pop()?;
            violation -= next.pivot * range(next.variable);
            if violation <= PRIMAL_TOLERANCE {
                break next;
            }
            self.passed.push(next);
        };

        let mut limit = chosen.step + DUAL_TOLERANCE / chosen.pivot;
        while let Some(tied) = self.ahead.pop().filter(|next| next.step <= limit) {
            limit = limit.min(tied.step + DUAL_TOLERANCE / tied.pivot);
            if tied.pivot > chosen.pivot {
                chosen = tied;
            }
        }
        let largest = self.passed.iter().map(|passed| passed.pivot).fold(0.0, f64::max);
        while chosen.pivot < STABLE_SHARE * largest {
            chosen = self.passed.pop()?;
        }
        Some(chosen)
    }
}
