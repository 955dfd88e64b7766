//! A weighted sum compared with zero.

use num_integer::gcd;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Builder, MAX_OPTIONAL_LITERALS, Overflow, all_different, narrow};
use crate::engine::{Cost, Engine, Fallible, Lit, Propagate, Signed, Store, View, Wake};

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

/// Up to this many, `x = y` and `x ≠ y` get a clause for each value.
const MAX_PAIRED_VALUES: i64 = 16;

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

fn post_at_most(engine: &mut Engine, sum: Sum, guard: Lit) {
    let (sum, _) = sum.reduced(&engine.store);
    match sum.terms[..] {
        _ if sum.negated().min(&engine.store) >= 0 => {}
        _ if sum.min(&engine.store) > 0 => engine.assert(!guard),
        [(_, x)] => engine.add_clause([!guard, View::from(x).at_most(-sum.constant)]),
        [(1, x), (1, y)] => engine.add_at_most(View::from(x) + sum.constant, (-y).into(), guard),
        _ => {
            let (mut sum, store) = (sum, &engine.store);
            let reach = |&(a, x): &(i64, Signed)| a * (store.max(x.into()) - store.lower(x));
            sum.terms.sort_by_key(|term| -reach(term));
            let reaches: Vec<i64> = sum.terms.iter().map(reach).collect();
            let excess = -sum.negated().min(store);
            if sum.terms.iter().all(|&(a, _)| a >= excess) {
                // Any one term below its greatest value is enough.
                let below = sum.terms.iter().map(|&(_, x)| !x.at_least(store.max(x.into())));
                return engine.add_clause(Vec::from_iter(below.chain([!guard])));
            }
            let wakes: Vec<Signed> = sum.terms.iter().map(|&(_, x)| x).collect();
            let wakes = wakes.into_iter().chain([guard.signed()]).map(|x| Wake::Min(x.into()));
            let floors = sum.terms.iter().map(|&(_, x)| engine.store.lower(x)).collect();
            let cost = if sum.terms.len() <= 8 { Cost::Low } else { Cost::Medium };
            engine.add_propagator(AtMost { sum, floors, reaches, guard }, cost, Lit::TRUE, wakes);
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

/// `guard → sum ≤ 0`. It also falsifies its guard.
struct AtMost {
    sum: Sum,
    /// Each term's lower bound at the root, which needs no literal.
    floors: Vec<i64>,
    /// The most that each term can add to that. The terms are in falling order of it.
    reaches: Vec<i64>,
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
        let terms = self.sum.terms.iter().zip(&self.reaches);
        for (&(a, x), _) in terms.take_while(|&(_, &reach)| active && reach > slack) {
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
        let (mut excess, mut raised) = (self.sum.constant - 1, SmallVec::<[_; 64]>::new());
        for (&(a, x), &floor) in self.sum.terms.iter().zip(&self.floors) {
            let bound = match store.lower(x) {
                _ if x == supposed.signed() => supposed.bound(),
                now if now == floor => floor,
                _ => store.lower_before(x, position),
            };
            excess += a * bound;
            if bound > floor && x != supposed.signed() {
                raised.push((a, x.at_least(bound), a * (bound - floor)));
            }
        }
        let mut last = None;
        for &(a, bound, gain) in raised.iter().rev() {
            if gain <= excess {
                excess -= gain;
            } else {
                why.extend(last.replace((a, bound)).map(|(_, bound)| bound));
            }
        }
        why.extend(last.map(|(a, bound)| bound.signed().at_least(bound.bound() - excess / a)));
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
