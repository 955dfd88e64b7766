//! A weighted sum compared with zero.

mod at_most;

use super::{Builder, all_different};
use crate::engine::{Cost, Fallible, Propagate, Store, Wake};
use crate::literal::{Lit, View};
use crate::model::{Comparison, Reduced, Sum};

/// Up to this many, `x = y` and `x ≠ y` get a clause for each value.
const MAX_PAIRED_VALUES: i64 = 16;

impl Builder<'_> {
    /// The literal that says the same as the comparison, if it has at most one open variable.
    pub(super) fn comparison_literal(&mut self, sum: Sum, comparison: Comparison) -> Option<Lit> {
        let Reduced { sum, is_exact } = sum.reduced(&self.engine.store);
        let view = match sum.terms[..] {
            [] => View::constant(0),
            [(_, only)] => only.into(),
            _ => return None,
        };
        let mut equal = || if is_exact { self.equals(view, -sum.constant) } else { Lit::FALSE };
        Some(match comparison {
            Comparison::AtMost => view.at_most(-sum.constant),
            Comparison::Above => !view.at_most(-sum.constant),
            Comparison::Equal => equal(),
            Comparison::NotEqual => !equal(),
        })
    }

    /// Requires `guard → sum ⋚ 0`.
    pub(super) fn compare(&mut self, sum: Sum, comparison: Comparison, guard: Lit) {
        match comparison {
            Comparison::AtMost => self.post_at_most(sum, guard),
            Comparison::Above => {
                self.post_at_most(Sum { constant: 1 - sum.constant, ..sum.negated() }, guard);
            }
            Comparison::Equal => self.post_equal(sum, guard),
            Comparison::NotEqual => self.post_not_equal(sum, guard),
        }
    }

    fn post_equal(&mut self, sum: Sum, guard: Lit) {
        let Reduced { sum, is_exact } = sum.reduced(&self.engine.store);
        if !is_exact {
            return self.engine.assert(!guard);
        }
        if let Some([left, right]) = self.small_pair(&sum)
            && self.post_same_values(left, right, guard)
        {
            return;
        }
        self.post_at_most(sum.negated(), guard);
        self.post_at_most(sum, guard);
    }

    /// With learning: the sides of `x − y`, if they have so few values that a clause for each pays.
    fn small_pair(&self, sum: &Sum) -> Option<[View; 2]> {
        let [(1, x), (1, y)] = sum.terms[..] else { return None };
        let sides = [View::from(x) + sum.constant, (-y).into()];
        let is_small = sides.iter().all(|&view| self.width(view) < MAX_PAIRED_VALUES);
        let pays = is_small && self.engine.store.is_learning() && self.has_room_for_clauses();
        pays.then_some(sides)
    }

    fn post_not_equal(&mut self, sum: Sum, guard: Lit) {
        let store = &self.engine.store;
        let Reduced { sum, is_exact } = sum.reduced(store);
        if !is_exact || sum.min(store) > 0 || sum.max(store) < 0 {
            return;
        }
        match sum.terms[..] {
            [] => self.engine.assert(!guard),
            [(_, x)] => self.exclude(x.into(), -sum.constant, guard),
            [(1, x), (1, y)] if guard == Lit::TRUE => {
                all_different::post(self, &[View::from(x) + sum.constant, (-y).into()], guard);
            }
            _ if let Some([left, right]) = self.small_pair(&sum) => {
                for value in Vec::from_iter(self.engine.store.values(left)) {
                    let lits = [!guard, !self.equals(left, value), !self.equals(right, value)];
                    self.engine.add_clause(lits);
                }
            }
            _ => {
                let views: Vec<View> = sum.terms.iter().map(|&(_, x)| x.into()).collect();
                views.iter().for_each(|&view| self.track_values(view, 1));
                let wakes = views.into_iter().map(Wake::Fixed);
                let wakes = wakes.chain([Wake::Min(guard.signed().into())]);
                self.engine.add_propagator(NotZero { sum, guard }, Cost::Low, Lit::TRUE, wakes);
            }
        }
    }
}

/// `guard → sum ≠ 0`, which acts once a single variable is open.
struct NotZero {
    sum: Sum,
    guard: Lit,
}

impl Propagate for NotZero {
    fn propagate(&mut self, store: &mut Store) -> Fallible {
        let mut rest = self.sum.constant;
        let mut open = None;
        for &(a, x) in &self.sum.terms {
            match store.value(x.into()) {
                Some(value) => rest += a * value,
                None if open.is_none() => open = Some((a, x)),
                None => return Ok(()),
            }
        }
        let explain = |store: &Store, why: &mut Vec<Lit>| {
            let fixed = self.sum.terms.iter().filter(|&&term| Some(term) != open);
            fixed.for_each(|&(_, x)| store.explain_value(x.into(), why));
        };
        match open {
            None if rest == 0 => store.infer_with(!self.guard, explain),
            Some((a, x)) if rest % a == 0 && store.is_true(self.guard) => {
                store.remove(x.into(), -rest / a, |store, why| {
                    why.push(self.guard);
                    explain(store, why);
                })
            }
            _ => Ok(()),
        }
    }
}
