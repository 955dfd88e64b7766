//! The domains of a flat model's variables. Until presolve has narrowed them, some have no end.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Domain;
use crate::literal::{Lit, LowerBounds, MAX_VALUE, Signed, View};

/// Stands for any lower bound below `-MAX_VALUE`. It makes no literal true, and no sum fit.
const UNBOUNDED: i64 = -(1 << 62) + 1;
/// What a view without a bound has for one. No division brings it within `MAX_VALUE`.
pub const INFINITY: i128 = 1 << 125;

/// A domain would have become empty.
#[derive(Debug)]
pub struct Infeasible;

#[derive(Clone, Default)]
pub struct Bounds {
    /// By signed variable.
    lower: Vec<i64>,
    /// The values, in order, of each variable that has holes. Some may lie outside its bounds.
    listed: FxHashMap<usize, Arc<[i64]>>,
    /// How often a bound has risen.
    pub changes: u64,
    /// Whether some domain was empty from the start.
    pub has_empty_domain: bool,
    /// While changes may be undone: each bound that rose, with its old value.
    trail: Option<Vec<(Signed, i64)>>,
}

impl Bounds {
    /// The number of variables.
    pub fn variables(&self) -> usize {
        self.lower.len() / 2
    }

    pub fn add_unbounded(&mut self) -> View {
        self.lower.extend([UNBOUNDED; 2]);
        View::of(self.variables() - 1)
    }

    pub fn add_boolean(&mut self) -> Lit {
        self.lower.extend([0, -1]);
        View::of(self.variables() - 1).at_least(1)
    }

    pub fn add(&mut self, domain: &Domain) {
        let view = self.add_unbounded();
        let (min, max) = (*domain.range.start(), *domain.range.end());
        self.has_empty_domain |= min > max || self.narrow(view, min.into(), max.into()).is_err();
        if let Some(values) = &domain.values {
            self.listed.insert(view.var(), values.clone());
        }
    }

    /// If the variable has holes: the values that it has left.
    pub fn listed(&self, var: usize) -> Option<&[i64]> {
        let values = self.listed.get(&var)?;
        let from = values.partition_point(|&value| i128::from(value) < self.min(View::of(var)));
        let to = values.partition_point(|&value| i128::from(value) <= self.max(View::of(var)));
        Some(&values[from..to])
    }

    pub fn has_lower(&self, signed: Signed) -> bool {
        self.lower(signed) != UNBOUNDED
    }

    pub fn min(&self, view: View) -> i128 {
        if !self.has_lower(view.signed) {
            return -INFINITY;
        }
        i128::from(self.lower(view.signed)) * i128::from(view.scale) + i128::from(view.offset)
    }

    pub fn max(&self, view: View) -> i128 {
        -self.min(-view)
    }

    /// Whether all its values lie within `±MAX_VALUE`.
    pub fn is_in_range(&self, view: View) -> bool {
        self.min(view) >= (-MAX_VALUE).into() && self.max(view) <= MAX_VALUE.into()
    }

    pub fn is_true(&self, lit: Lit) -> bool {
        self.lower(lit.signed()) >= lit.bound()
    }

    pub fn is_false(&self, lit: Lit) -> bool {
        self.is_true(!lit)
    }

    pub fn is_open(&self, lit: Lit) -> bool {
        !self.is_true(lit) && !self.is_false(lit)
    }

    /// The least value of `signed` that is at least `bound`, or else its greatest.
    pub fn round_up(&self, signed: Signed, bound: i64) -> i64 {
        let bound = bound.clamp(self.lower(signed), -self.lower(-signed));
        let Some(values) = self.listed(signed.var()) else { return bound };
        first_from(values, signed, bound.into()).map_or(bound, |value| value as i64)
    }

    pub fn assert(&mut self, lit: Lit) -> Result<(), Infeasible> {
        self.raise(lit.signed().into(), lit.bound().into())
    }

    pub fn narrow(&mut self, view: View, min: i128, max: i128) -> Result<(), Infeasible> {
        self.raise(view, min)?;
        self.raise(-view, max.saturating_neg())
    }

    /// Requires `view ≥ bound`.
    pub fn raise(&mut self, view: View, bound: i128) -> Result<(), Infeasible> {
        if bound <= self.min(view) {
            return Ok(());
        }
        let shifted = bound.saturating_sub(view.offset.into());
        let signed = view.signed;
        let mut bound = match view.scale {
            1 => shifted,
            scale => num_integer::div_ceil(shifted, scale.into()),
        };
        if let Some(values) = self.listed(signed.var()) {
            bound = first_from(values, signed, bound).ok_or(Infeasible)?;
        }
        if bound > self.max(signed.into()) && self.has_lower(-signed) {
            return Err(Infeasible);
        }
        let bound = bound.min((MAX_VALUE + 1).into());
        if bound >= (-MAX_VALUE).into() && bound > self.lower(signed).into() {
            let old = std::mem::replace(&mut self.lower[signed.index()], bound as i64);
            self.changes += 1;
            if let Some(trail) = &mut self.trail {
                trail.push((signed, old));
            }
        }
        Ok(())
    }

    /// A copy on which raised bounds can be undone.
    pub fn with_trail(&self) -> Bounds {
        Bounds { trail: Some(vec![]), ..self.clone() }
    }

    /// Each bound that has risen since `with_trail`, with its old value.
    pub fn trail(&self) -> &[(Signed, i64)] {
        self.trail.as_deref().unwrap_or_default()
    }

    /// Undoes the changes after the first `length` of the trail.
    pub fn undo(&mut self, length: usize) {
        let Some(trail) = &mut self.trail else { return };
        for (signed, old) in trail.drain(length..).rev() {
            self.lower[signed.index()] = old;
        }
    }

    /// Leaves a variable only those of its values that are among these, which are in order.
    pub fn keep_values(&mut self, var: usize, mut values: Vec<i64>) -> Result<(), Infeasible> {
        let view = View::of(var);
        let own = self.listed(var);
        values.retain(|&value| {
            (self.min(view)..=self.max(view)).contains(&value.into())
                && own.is_none_or(|own| own.binary_search(&value).is_ok())
        });
        let (&min, &max) = values.first().zip(values.last()).ok_or(Infeasible)?;
        self.listed.insert(var, values.into());
        self.narrow(view, min.into(), max.into())
    }
}

/// The least value of `signed` that is at least `bound`, given those of its variable in order.
fn first_from(values: &[i64], signed: Signed, bound: i128) -> Option<i128> {
    let oriented = |&value: &i64| i128::from(signed.orient(1)) * i128::from(value);
    let first = if signed.is_negated() {
        values[..values.partition_point(|value| oriented(value) >= bound)].last()
    } else {
        values.get(values.partition_point(|value| oriented(value) < bound))
    };
    first.map(oriented)
}

impl LowerBounds for Bounds {
    #[inline]
    fn lower(&self, signed: Signed) -> i64 {
        self.lower[signed.index()]
    }
}
