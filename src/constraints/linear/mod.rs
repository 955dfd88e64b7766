//! A weighted sum compared with zero.

mod at_most;
mod sum;

use rustc_hash::FxHashMap;

use super::{Builder, MAX_OPTIONAL_LITERALS, Overflow, all_different, narrow};
use crate::engine::{Cost, Engine, Fallible, Lit, Propagate, Signed, Store, View, Wake};
use at_most::post_at_most;
pub use sum::Sum;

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

/// Up to this many, `x = y` and `x ≠ y` get a clause for each value.
const MAX_PAIRED_VALUES: i64 = 16;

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
            Comparison::AtMost => post_at_most(&mut self.engine, sum, guard),
            Comparison::Above => {
                post_at_most(
                    &mut self.engine,
                    Sum { constant: 1 - sum.constant, ..sum.negated() },
                    guard,
                );
            }
            Comparison::Equal => self.post_equal(sum, guard),
            Comparison::NotEqual => self.post_not_equal(sum, guard),
        }
    }

    fn post_equal(&mut self, sum: Sum, guard: Lit) {
        if !sum.clone().reduced(&self.engine.store).1 {
            return self.engine.assert(!guard);
        }
        if guard == Lit::TRUE && sum.terms.len() > 2 {
            self.equations.push(sum.clone());
        }
        if let Some([left, right]) = self.small_pair(&sum) {
            self.post_same_values(left, right, guard);
        }
        post_at_most(&mut self.engine, sum.negated(), guard);
        post_at_most(&mut self.engine, sum, guard);
    }

    /// With learning: the sides of `x − y`, if they have so few values that a clause for each pays.
    fn small_pair(&mut self, sum: &Sum) -> Option<[View; 2]> {
        let [(1, x), (1, y)] = sum.terms[..] else { return None };
        let (sides, store) = ([View::from(x) + sum.constant, (-y).into()], &self.engine.store);
        let is_small = |&view: &View| store.max(view) - store.min(view) < MAX_PAIRED_VALUES;
        (store.is_learning()
            && sides.iter().all(is_small)
            && self.engine.clause_literals() < MAX_OPTIONAL_LITERALS)
            .then_some(sides)
    }

    /// What a view comes to: weighted views and a constant. Totals are replaced by their parts.
    pub fn parts_of(&self, view: View) -> (Vec<(i64, View)>, i64) {
        let store = &self.engine.store;
        let reach = |&&(a, x): &&(i64, Signed)| a * (store.max(x.into()) - store.lower(x));
        let mut totals = FxHashMap::default();
        for equation in &self.equations {
            let own = equation.terms.iter().find(|&&(a, x)| a == 1 && x.var() == view.var());
            if let Some(&(1, total)) = own.or(equation.terms.iter().max_by_key(reach)) {
                totals.entry(total.var()).or_insert((total, equation));
            }
        }
        let (mut open, mut terms, mut constant) =
            (vec![(1, view.signed)], vec![], i128::from(view.offset));
        while let Some((weight, x)) = open.pop() {
            let Some((total, equation)) = totals.remove(&x.var()).filter(|_| weight <= 1 << 20)
            else {
                terms.push((weight, x.into()));
                continue;
            };
            let rest = if total == x { equation.negated() } else { equation.clone() };
            constant += i128::from(weight) * i128::from(rest.constant);
            open.extend(
                rest.terms
                    .iter()
                    .filter(|term| term.1.var() != x.var())
                    .map(|&(a, y)| (a.saturating_mul(weight), y)),
            );
        }
        let merged =
            constant.try_into().ok().and_then(|constant| Sum::new(store, &terms, constant).ok());
        merged.map_or((vec![], 0), |sum| {
            (sum.terms.iter().map(|&(a, x)| (a, x.into())).collect(), sum.constant)
        })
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
            _ if let Some([left, right]) = self.small_pair(&sum) => {
                for value in Vec::from_iter(self.engine.store.values(left)) {
                    let lits = [!guard, !self.equals(left, value), !self.equals(right, value)];
                    self.engine.add_clause(lits);
                }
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

/// A new variable that is at least `least`, and at least the sum. `None` if it could overflow.
pub fn new_upper_sum(engine: &mut Engine, views: &[View], least: i64) -> Option<View> {
    let mut sum =
        Sum::new(&engine.store, &Vec::from_iter(views.iter().map(|&view| (1, view))), 0).ok()?;
    let most = narrow((-sum.negated().min(&engine.store)).into()).ok()?;
    let total = engine.new_variable(narrow(least.into()).ok()?, most);
    sum.terms.push((1, -total.signed));
    post_at_most(engine, sum, Lit::TRUE);
    Some(total)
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
