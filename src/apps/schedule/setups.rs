//! The working time that a resource needs between two tasks in a row, by their families.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// With more, it takes too long to rule a shortcut out.
const MAX_FAMILIES_COMPARED: usize = 200;

/// Rows of the table: a time from one family to another. `None` is any other family, or none.
pub type SetupRows = BTreeMap<(Option<usize>, Option<usize>), i64>;

#[derive(Debug)]
pub struct Setups {
    /// The rows that name the resource, and those that name none.
    pub own: SetupRows,
    pub common: Arc<SetupRows>,
    families: usize,
    /// Derived from the rows, for every pair of families.
    times: Vec<i64>,
    longest: i64,
}

impl Setups {
    /// A row that names the resource counts first, then one that names both families, then the
    /// longer.
    pub fn new(own: SetupRows, common: Arc<SetupRows>, families: usize) -> Self {
        let mut times = vec![0; families * families];
        let meant = |family: Option<usize>| family.map_or(0..families, |family| family..family + 1);
        for rows in [&common, &own] {
            let mut rows = Vec::from_iter(rows);
            rows.sort_by_key(|&(&(from, to), &time)| (from.and(to).is_some(), time));
            for (&(from, to), &time) in rows {
                let names_both = from.and(to).is_some();
                for before in meant(from) {
                    for after in meant(to).filter(|&after| after != before || names_both) {
                        times[before * families + after] = time;
                    }
                }
            }
        }
        let longest = times.iter().copied().max().unwrap_or(0);
        Setups { own, common, families, times, longest }
    }

    #[inline]
    pub fn between(&self, before: usize, after: usize) -> i64 {
        self.times[before * self.families + after]
    }

    pub fn longest(&self) -> i64 {
        self.longest
    }

    /// Whether a task in between may make the setups of two others shorter.
    pub fn has_shortcut(&self, families: &BTreeSet<usize>) -> bool {
        let is_beaten = |first: usize, last: usize| {
            let by_way_of = |&middle| self.between(first, middle) + self.between(middle, last);
            families.iter().any(|middle| by_way_of(middle) < self.between(first, last))
        };
        families.len() > MAX_FAMILIES_COMPARED
            || families.iter().any(|&first| families.iter().any(|&last| is_beaten(first, last)))
    }
}
