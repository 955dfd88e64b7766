//! A weighted sum compared with zero.

use smallvec::SmallVec;

use super::{Builder, Overflow, all_different, narrow};
use crate::engine::{Cost, Fallible, Lit, Propagate, Signed, Store, View, Wake};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

    pub fn opposite(self) -> Self {
        match self {
            Comparison::AtMost => Comparison::Above,
            Comparison::Above => Comparison::AtMost,
            Comparison::Equal => Comparison::NotEqual,
            Comparison::NotEqual => Comparison::Equal,
        }
    }
}

/// No partial sum is larger than this, which leaves room to subtract two of them.
const MAX_SUM: i128 = 1 << 61;

/// `Σ coefficient · variable + constant`, with each variable once and positive coefficients.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Sum {
    terms: SmallVec<[(i64, Signed); 2]>,
    constant: i64,
}

impl Sum {
    /// Merges repeated variables, and refuses a sum that could overflow.
    pub fn new(store: &Store, terms: &[(i64, View)], constant: i64) -> Result<Self, Overflow> {
        let mut constant = i128::from(constant);
        let mut merged: SmallVec<[(i128, usize); 4]> = SmallVec::new();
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
        merged.retain(|&mut (coefficient, var)| coefficient != 0 && var != 0);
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

    fn negated(&self) -> Sum {
        Sum { terms: self.terms.iter().map(|&(a, x)| (a, -x)).collect(), constant: -self.constant }
    }

    fn min(&self, store: &Store) -> i64 {
        self.terms.iter().map(|&(a, x)| a * store.lower(x)).sum::<i64>() + self.constant
    }

    /// Folds in the fixed variables and divides by the coefficients' common factor, rounding the
    /// constant up. Also tells whether the division was exact.
    fn reduced(mut self, store: &Store) -> (Sum, bool) {
        self.terms.retain(|&mut (a, x)| {
            store.value(x.into()).inspect(|value| self.constant += a * value).is_none()
        });
        let factor = self.terms.iter().fold(0, |factor, &(a, _)| gcd(factor, a)).max(1);
        let exact = self.constant % factor == 0;
        self.terms.iter_mut().for_each(|(a, _)| *a /= factor);
        self.constant = -(-self.constant).div_euclid(factor);
        (self, exact)
    }
}

fn gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

impl Builder {
    /// A view equal to the sum, through a new variable if need be.
    pub fn view_of_sum(&mut self, sum: &Sum) -> Result<View, Overflow> {
        let store = &self.engine.store;
        let (min, max) =
            (narrow(sum.min(store).into())?, narrow((-sum.negated().min(store)).into())?);
        match sum.terms[..] {
            [(1, only)] => Ok(View::from(only) + sum.constant),
            _ if min == max => Ok(View::constant(min)),
            _ => {
                let total = self.engine.new_variable(min, max);
                let mut difference = sum.clone();
                difference.terms.push((1, -total.signed));
                self.compare(difference, Comparison::Equal, Lit::TRUE);
                Ok(total)
            }
        }
    }

    /// The literal that says the same as the comparison, if it has at most one open variable.
    pub fn comparison_literal(&mut self, sum: &Sum, comparison: Comparison) -> Option<Lit> {
        let (sum, exact) = sum.clone().reduced(&self.engine.store);
        let view = match sum.terms[..] {
            [] => View::constant(0),
            [(_, only)] => only.into(),
            _ => return None,
        };
        let lit = match comparison {
            Comparison::AtMost | Comparison::Above => view.at_most(-sum.constant),
            _ if exact => self.equals(view, -sum.constant),
            _ => Lit::FALSE,
        };
        Some(if matches!(comparison, Comparison::AtMost | Comparison::Equal) { lit } else { !lit })
    }

    /// Requires `guard → sum ⋚ 0`.
    pub fn compare(&mut self, sum: Sum, comparison: Comparison, guard: Lit) {
        match comparison {
            Comparison::AtMost => self.post_at_most(sum, guard),
            Comparison::Above => {
                self.post_at_most(Sum { constant: 1 - sum.constant, ..sum.negated() }, guard);
            }
            Comparison::Equal => self.post_equal(sum, guard),
            Comparison::NotEqual => self.post_not_equal(sum, guard),
        }
    }

    fn post_at_most(&mut self, sum: Sum, guard: Lit) {
        let engine = &mut self.engine;
        let (sum, _) = sum.reduced(&engine.store);
        match sum.terms[..] {
            _ if sum.negated().min(&engine.store) >= 0 => {}
            _ if sum.min(&engine.store) > 0 => engine.assert(!guard),
            [(_, x)] => engine.add_clause([!guard, View::from(x).at_most(-sum.constant)]),
            [(1, x), (1, y)] => {
                engine.add_at_most(View::from(x) + sum.constant, (-y).into(), guard)
            }
            _ => {
                let wakes: Vec<Signed> = sum.terms.iter().map(|&(_, x)| x).collect();
                let wakes = wakes.into_iter().chain([guard.signed()]).map(|x| Wake::Min(x.into()));
                let floors = sum.terms.iter().map(|&(_, x)| engine.store.lower(x)).collect();
                let cost = if sum.terms.len() <= 8 { Cost::Low } else { Cost::Medium };
                engine.add_propagator(AtMost { sum, floors, guard }, cost, Lit::TRUE, wakes);
            }
        }
    }

    fn post_equal(&mut self, sum: Sum, guard: Lit) {
        if !sum.clone().reduced(&self.engine.store).1 {
            return self.engine.assert(!guard);
        }
        self.post_at_most(sum.negated(), guard);
        self.post_at_most(sum, guard);
    }

    fn post_not_equal(&mut self, sum: Sum, guard: Lit) {
        let (sum, exact) = sum.reduced(&self.engine.store);
        let store = &self.engine.store;
        if !exact || sum.min(store) > 0 || sum.negated().min(store) > 0 {
            return;
        }
        match sum.terms[..] {
            [] => self.engine.assert(!guard),
            [(_, x)] => self.exclude(x.into(), -sum.constant, guard),
            [(1, x), (1, y)] if guard == Lit::TRUE => {
                let views = [View::from(x) + sum.constant, (-y).into()];
                all_different::post(&mut self.engine, &views, guard);
            }
            _ => {
                let views: Vec<View> = sum.terms.iter().map(|&(_, x)| x.into()).collect();
                views.iter().for_each(|&view| self.engine.track_values(view, 1));
                let wakes = views.into_iter().map(Wake::Fixed);
                let wakes = wakes.chain([Wake::Min(guard.signed().into())]);
                self.engine.add_propagator(NotZero { sum, guard }, Cost::Low, Lit::TRUE, wakes);
            }
        }
    }
}

/// `guard → sum ≤ 0`. It also falsifies its guard.
struct AtMost {
    sum: Sum,
    /// Each term's lower bound at the root, which needs no literal.
    floors: Vec<i64>,
    guard: Lit,
}

impl Propagate for AtMost {
    fn propagate(&mut self, store: &mut Store) -> Fallible {
        if store.is_false(self.guard) {
            return Ok(());
        }
        let (slack, active) = (-self.sum.min(store), store.is_true(self.guard));
        if slack < 0 {
            return store.infer_lazily(if active { Lit::FALSE } else { !self.guard });
        }
        for &(a, x) in self.sum.terms.iter().filter(|_| active) {
            let (view, min) = (View::from(x), store.lower(x));
            if a * (store.max(view) - min) > slack {
                store.infer_lazily(view.at_most(min + slack / a))?;
            }
        }
        Ok(())
    }

    /// Shows that the negation of `lit` would break the sum, with bounds as weak as will do.
    fn explain(&self, store: &Store, lit: Lit, position: usize, why: &mut Vec<Lit>) {
        let supposed = !lit;
        let bound = |x: Signed| {
            if x == supposed.signed() { supposed.bound() } else { store.lower_before(x, position) }
        };
        let least: i64 = self.sum.terms.iter().map(|&(a, x)| a * bound(x)).sum();
        let mut excess = least + self.sum.constant - 1;
        let mut last = None;
        for (&(a, x), &floor) in self.sum.terms.iter().zip(&self.floors) {
            let gain = a * (bound(x) - floor);
            if x == supposed.signed() {
                continue;
            } else if gain <= excess {
                excess -= gain;
            } else {
                why.extend(last.replace((a, x)).map(|(_, x)| x.at_least(bound(x))));
            }
        }
        why.extend(last.map(|(a, x)| x.at_least(bound(x) - excess / a)));
        if supposed.signed() != self.guard.signed() || supposed < self.guard {
            why.push(self.guard);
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
        let (mut rest, mut open) = (self.sum.constant, None);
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
