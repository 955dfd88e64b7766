//! The orders of variables that look at domains.

use super::Order;
use crate::engine::{Engine, Store};

/// An order that the user did not choose looks at no more, or a dive would take quadratic time.
const MAX_CANDIDATES: usize = 500;

pub struct Brancher {
    order: Order,
    user_variables: usize,
    /// For dom/wdeg: each variable's constraints, plus their failures so far.
    weights: Vec<u64>,
}

impl Brancher {
    pub fn new(order: Order, engine: &Engine, user_variables: usize) -> Self {
        let weighted = matches!(order, Order::Auto | Order::Declared | Order::DomWdeg);
        let weights =
            (0..=user_variables).filter(|_| weighted).map(|v| 1 + engine.degree(v) as u64);
        Brancher { order, user_variables, weights: weights.collect() }
    }

    pub fn weight(&self, var: usize) -> f64 {
        self.weights.get(var).map_or(1.0, |&weight| weight as f64)
    }

    pub fn note_failure(&mut self, engine: &Engine) {
        if !self.weights.is_empty() {
            engine
                .blame(|var| self.weights.get_mut(var).into_iter().for_each(|weight| *weight += 1));
        }
    }

    /// Chooses among the variables that `open_size` gives a size for. None below `from` is open.
    /// Returns the choice and the first open variable. Helper variables come last, in order.
    #[inline]
    pub fn choose(
        &self,
        store: &mut Store,
        from: usize,
        open_size: impl Fn(&Store, usize) -> Option<u64>,
    ) -> Option<(usize, usize)> {
        let first = (from..store.variables()).find(|&var| open_size(store, var).is_some())?;
        if self.order == Order::Given || first > self.user_variables {
            return Some((first, first));
        }
        let is_exact = matches!(self.order, Order::FirstFail | Order::DomWdeg);
        let last = if is_exact { usize::MAX } else { first + MAX_CANDIDATES };
        let candidates = first..self.user_variables.min(last) + 1;
        store.work += candidates.len() as u64;
        let best = if self.order == Order::FirstFail {
            // Size and variable in one word, so that the least is found without a branch.
            let key = |var| open_size(store, var).map_or(u64::MAX, |size| size << 24 | var as u64);
            candidates.map(key).min()? as usize & 0xFF_FFFF
        } else {
            let score = |var| Some((open_size(store, var)? as f64 / self.weights[var] as f64, var));
            candidates.filter_map(score).min_by(|a, b| a.0.total_cmp(&b.0))?.1
        };
        Some((best, first))
    }
}
