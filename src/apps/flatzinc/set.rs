//! Sets of integers.

use std::sync::Arc;

/// Ranges that include both ends, in order, with gaps between them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Set(Arc<[(i64, i64)]>);

impl Set {
    pub fn new(mut ranges: Vec<(i64, i64)>) -> Self {
        ranges.retain(|(low, high)| low <= high);
        ranges.sort_unstable();
        ranges.dedup_by(|next, kept| {
            let touches = next.0.saturating_sub(1) <= kept.1;
            kept.1 = if touches { kept.1.max(next.1) } else { kept.1 };
            touches
        });
        Set(ranges.into())
    }

    pub fn range(low: i64, high: i64) -> Self {
        Set::new(vec![(low, high)])
    }

    pub fn ranges(&self) -> &[(i64, i64)] {
        &self.0
    }

    /// The least and greatest member. Those of an empty set are the wrong way round.
    pub fn ends(&self) -> (i64, i64) {
        self.0.first().zip(self.0.last()).map_or((1, 0), |(first, last)| (first.0, last.1))
    }

    pub fn size(&self) -> u128 {
        self.0.iter().map(|&(low, high)| u128::from(high.abs_diff(low)) + 1).sum()
    }

    pub fn values(&self) -> impl Iterator<Item = i64> {
        self.0.iter().flat_map(|&(low, high)| low..=high)
    }

    pub fn within(&self, min: i64, max: i64) -> Set {
        match self.ends() {
            (low, high) if min <= low && high <= max => self.clone(),
            _ => {
                Set::new(self.0.iter().map(|&(low, high)| (low.max(min), high.min(max))).collect())
            }
        }
    }

    pub fn intersection(&self, other: &Set) -> Set {
        let parts = other.0.iter().flat_map(|&(min, max)| {
            let rest = &self.0[self.0.partition_point(|own| own.1 < min)..];
            rest.iter()
                .take_while(move |own| own.0 <= max)
                .map(move |own| (own.0.max(min), own.1.min(max)))
        });
        Set::new(parts.collect())
    }
}
