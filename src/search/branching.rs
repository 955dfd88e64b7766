//! The orders of variables that look at domains.

use std::ops::Range;

use super::options::Order;
use super::policy::MAX_CANDIDATES;

/// Enough for any variable's number.
const VARIABLE_BITS: u32 = 24;

pub struct Brancher {
    order: Order,
    /// Variables from this one on are helpers, which come last, in order.
    first_helper: usize,
    /// For dom/wdeg: each variable's constraints, plus their failures so far.
    weights: Vec<u64>,
}

pub struct Chosen {
    pub var: usize,
    pub first_open: usize,
    /// How many variables were compared.
    pub work: u64,
}

impl Brancher {
    /// `degree` counts the constraints on a variable.
    pub fn new(order: Order, first_helper: usize, degree: impl Fn(usize) -> usize) -> Self {
        let weights = match order {
            Order::Auto | Order::Declared | Order::DomWdeg => {
                (0..first_helper).map(|var| 1 + degree(var) as u64).collect()
            }
            Order::Given | Order::FirstFail => vec![],
        };
        Brancher { order, first_helper, weights }
    }

    pub fn weight(&self, var: usize) -> f64 {
        self.weights.get(var).map_or(1.0, |&weight| weight as f64)
    }

    #[inline]
    pub fn counts_failures(&self) -> bool {
        !self.weights.is_empty()
    }

    /// Notes that a constraint on this variable failed.
    #[inline]
    pub fn blame(&mut self, var: usize) {
        if let Some(weight) = self.weights.get_mut(var) {
            *weight += 1;
        }
    }

    /// Chooses among the variables that `open_size` gives a size for.
    #[inline]
    pub fn choose(
        &self,
        mut variables: Range<usize>,
        open_size: impl Fn(usize) -> Option<u64>,
    ) -> Option<Chosen> {
        let first_open = variables.find(|&var| open_size(var).is_some())?;
        let end = match self.order {
            _ if first_open >= self.first_helper => first_open,
            Order::Given => first_open,
            Order::FirstFail | Order::DomWdeg => self.first_helper,
            Order::Auto | Order::Declared => self.first_helper.min(first_open + MAX_CANDIDATES + 1),
        };
        let candidates = first_open..end;
        let work = candidates.len() as u64;
        let best = if self.order == Order::FirstFail {
            // Size and variable in one word, so that the least is found without a branch.
            let key =
                |var| open_size(var).map_or(u64::MAX, |size| size << VARIABLE_BITS | var as u64);
            candidates.map(key).min().map(|key| key as usize % (1 << VARIABLE_BITS))
        } else {
            let score = |var| Some((open_size(var)? as f64 / self.weights[var] as f64, var));
            candidates.filter_map(score).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, var)| var)
        };
        Some(Chosen { var: best.unwrap_or(first_open), first_open, work })
    }
}
