//! Variables, and the values that they may take.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

/// An integer variable of a [`Model`](crate::Model).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Var {
    pub(super) model: u32,
    pub(super) index: u32,
}

/// A Boolean variable. It is a [`Condition`](crate::Condition), and counts as 0 or 1 in sums.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bool(pub(super) Var);

impl From<Bool> for Var {
    fn from(boolean: Bool) -> Self {
        boolean.0
    }
}

/// The values of a variable: a range, or a collection of values. An empty one has no solution.
#[derive(Clone, Debug)]
pub struct Domain {
    pub(super) range: RangeInclusive<i64>,
    /// The values in order, if the range has holes.
    pub(super) values: Option<Arc<[i64]>>,
}

impl Domain {
    pub(super) fn contains(&self, value: i64) -> bool {
        self.range.contains(&value)
            && self.values.as_ref().is_none_or(|values| values.binary_search(&value).is_ok())
    }
}

impl From<RangeInclusive<i64>> for Domain {
    fn from(range: RangeInclusive<i64>) -> Self {
        Domain { range, values: None }
    }
}

impl From<Range<i64>> for Domain {
    fn from(range: Range<i64>) -> Self {
        if range.is_empty() { RangeInclusive::new(1, 0) } else { range.start..=range.end - 1 }
            .into()
    }
}

impl From<Vec<i64>> for Domain {
    fn from(mut values: Vec<i64>) -> Self {
        values.sort_unstable();
        values.dedup();
        let (&min, &max) = values.first().zip(values.last()).unwrap_or((&1, &0));
        let has_holes = max.abs_diff(min) >= values.len() as u64 && min < max;
        Domain { range: min..=max, values: has_holes.then(|| values.into()) }
    }
}

impl From<&[i64]> for Domain {
    fn from(values: &[i64]) -> Self {
        values.to_vec().into()
    }
}

impl<const N: usize> From<[i64; N]> for Domain {
    fn from(values: [i64; N]) -> Self {
        values.to_vec().into()
    }
}

impl FromIterator<i64> for Domain {
    fn from_iter<I: IntoIterator<Item = i64>>(values: I) -> Self {
        Vec::from_iter(values).into()
    }
}
