//! Stops bounds from creeping. With 2x < 3y and 3y < 2x, each inequality raises the other's bound
//! by a little, a billion times over. Their sum, 0 < 0, fails at once. So when one bound keeps
//! rising, the inequalities behind the last changes are added up, each so that it cancels the
//! variable that it raised (Fourier and Motzkin's elimination, along the trail).

use std::borrow::Cow;
use std::collections::BTreeMap;

use num_integer::{Integer, gcd};

use super::store::{Change, Deferral};
use super::{Engine, Fallible, Reason, Store};
use crate::literal::{Lit, Signed, View, saturate};

/// A bound creeps once it has risen this often on one level.
const MIN_RISES: usize = 64;
/// How far back the trail is read, and the most inequalities that are added up.
const MAX_CHANGES: usize = 500;
const MAX_SUMMANDS: usize = 24;
/// A longer inequality, or a total with more open variables, would take longer than it saves.
const MAX_LENGTH: usize = 500;
const MAX_TERMS: usize = 50;
/// Within this, a sum can be worked out and cannot overflow.
const MAX_COEFFICIENT: i128 = 1 << 61;
const MAX_CONSTANT: i128 = 1 << 120;

/// `guard → Σ coefficient · variable + constant ≤ 0`, with positive coefficients.
pub struct Inequality<'a> {
    pub terms: Cow<'a, [(i64, Signed)]>,
    pub constant: i64,
    pub guard: Lit,
}

/// A sum of inequalities, which is at most zero wherever the premises are true.
#[derive(Default)]
struct Total {
    /// By variable. None is zero.
    coefficients: BTreeMap<usize, i128>,
    constant: i128,
    premises: Vec<Lit>,
}

impl Total {
    fn terms(&self) -> impl Iterator<Item = (i128, Signed)> {
        let term = |(&var, &a): (&usize, &i128)| {
            if a > 0 { (a, Signed::of(var)) } else { (-a, -Signed::of(var)) }
        };
        self.coefficients.iter().map(term)
    }

    fn coefficient(&self, signed: Signed) -> i128 {
        self.coefficients.get(&signed.var()).map_or(0, |a| a * i128::from(signed.orient(1)))
    }

    /// Becomes `own · self + theirs · other`, without the fixed variables and the common factor.
    /// `None` if that is too large.
    fn add(&mut self, own: i128, theirs: i128, other: &Inequality, store: &Store) -> Option<()> {
        self.coefficients.values_mut().for_each(|a| *a *= own);
        self.constant = self.constant.checked_mul(own)?;
        let mut constant = i128::from(other.constant);
        self.premises.push(other.guard);
        for &(a, x) in other.terms.iter() {
            if let Some(value) = store.value(x.into()) {
                constant += i128::from(a * value);
                self.premises.push(x.at_least(value));
            } else {
                *self.coefficients.entry(x.var()).or_default() += theirs * i128::from(x.orient(a));
            }
            if self.coefficients.len() > MAX_TERMS {
                return None;
            }
        }
        self.coefficients.retain(|_, a| *a != 0);
        let factor = self.coefficients.values().fold(0, |factor, &a| gcd(factor, a)).max(1);
        self.coefficients.values_mut().for_each(|a| *a /= factor);
        self.constant = Integer::div_ceil(&self.constant.checked_add(theirs * constant)?, &factor);
        let is_small = self.coefficients.values().all(|a| a.abs() <= MAX_COEFFICIENT);
        (is_small && self.constant.abs() <= MAX_CONSTANT).then_some(())
    }

    fn propagate(&self, store: &mut Store) -> Fallible {
        let least = self.terms().map(|(a, x)| a * i128::from(store.lower(x))).sum::<i128>();
        let slack = -least - self.constant;
        let explain = |store: &Store, why: &mut Vec<Lit>, except: Option<Signed>| {
            let others = self.terms().filter(|&(_, x)| Some(x) != except);
            why.extend(others.map(|(_, x)| store.min_lit(x.into())));
            why.extend(&self.premises);
        };
        if slack < 0 {
            return store.fail_with(|store, why| explain(store, why, None));
        }
        for (a, x) in self.terms() {
            let most = saturate(i128::from(store.lower(x)) + slack / a);
            store.infer_with(View::from(x).at_most(most), |store, why| {
                explain(store, why, Some(x))
            })?;
        }
        Ok(())
    }
}

impl Engine {
    /// Does nothing unless the last change is part of a creep. It needs reasons, and so learning.
    pub(super) fn cut_creep_short(&mut self) -> Fallible {
        let Some(last) = self.store.changes().checked_sub(1) else { return Ok(()) };
        if !self.store.is_learning() || !self.has_risen(last, MIN_RISES) {
            return Ok(());
        }
        let mut total = Total::default();
        let mut summands = 0;
        for position in (0..=last).rev().take(MAX_CHANGES) {
            let change = self.store.trail[position];
            let raised = change.lit.signed();
            let weight = if summands == 0 { 1 } else { total.coefficient(raised) };
            if weight <= 0 || !self.has_risen(position, 2) {
                continue;
            }
            let Some(cause) = self.inequality_behind(&change) else { continue };
            let Some(&(opposite, _)) = cause.terms.iter().find(|term| term.1 == -raised) else {
                continue;
            };
            if total.add(opposite.into(), weight, &cause, &self.store).is_none() {
                break;
            }
            self.store.work += 10 * (cause.terms.len() + total.coefficients.len()) as u64;
            total.propagate(&mut self.store)?;
            summands += 1;
            if summands == MAX_SUMMANDS {
                break;
            }
        }
        Ok(())
    }

    /// Whether the change at this position ends a run of so many on its bound and its level.
    fn has_risen(&self, position: usize, times: usize) -> bool {
        let trail = &self.store.trail;
        let earlier = |change: &&Change| trail.get(change.previous as usize);
        let oldest = std::iter::successors(trail.get(position), earlier).nth(times - 1);
        oldest.is_some_and(|oldest| oldest.level == trail[position].level)
    }

    /// Its guard is true.
    fn inequality_behind(&self, change: &Change) -> Option<Inequality<'_>> {
        let inequality = match change.reason {
            Reason::Edge(edge) => self.edges.inequality(edge),
            Reason::Deferred(place) => self
                .queue
                .inequality(Deferral::read(self.store.reasons[place as usize]).propagator)?,
            Reason::Decision | Reason::Clause(_) | Reason::BlockedEdge(_) | Reason::Stored(_) => {
                return None;
            }
        };
        (inequality.terms.len() <= MAX_LENGTH && self.store.is_true(inequality.guard))
            .then_some(inequality)
    }
}
