//! Finds parallel rows: linear constraints with the same terms, up to sign. Each is a claim about
//! one total, so they can be compared as if that were a variable. Rows are matched by a hash of
//! their terms (Achterberg, Bixby, Gu, Rothberg and Weninger, 2020).

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use crate::literal::Signed;
use crate::model::{Bounds, Comparison, Constraint, Guard, Kind, Sum};

/// Beyond every total that fits, yet a claim's value can be taken from it.
const NO_END: i64 = 1 << 62;

/// The values of a total from `min` to `max`.
#[derive(Clone, Copy)]
pub struct Interval {
    pub min: i64,
    pub max: i64,
}

impl Interval {
    pub const ALL: Interval = Interval { min: -NO_END, max: NO_END };

    /// What the bounds leave to a total that fits.
    pub fn of(total: &Sum, bounds: &Bounds) -> Self {
        Interval { min: total.min(bounds), max: total.max(bounds) }
    }

    pub fn intersection(self, other: Interval) -> Self {
        Interval { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    pub fn is_empty(self) -> bool {
        self.min > self.max
    }
}

/// `total ⋚ value`. A row's total is its terms, with the sign that makes the first positive.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Claim {
    pub value: i64,
    pub comparison: Comparison,
}

impl Claim {
    pub fn of(sum: &Sum, comparison: Comparison) -> Self {
        if !is_flipped(sum) {
            return Claim { value: -sum.constant, comparison };
        }
        match comparison {
            // c − total ≤ 0 says that total > c − 1.
            Comparison::AtMost | Comparison::Above => {
                Claim { value: sum.constant - 1, comparison: comparison.opposite() }
            }
            Comparison::Equal | Comparison::NotEqual => Claim { value: sum.constant, comparison },
        }
    }

    /// The least interval that holds every total which meets it.
    pub fn interval(self) -> Interval {
        match self.comparison {
            Comparison::AtMost => Interval { max: self.value, ..Interval::ALL },
            Comparison::Above => Interval { min: self.value + 1, ..Interval::ALL },
            Comparison::Equal => Interval { min: self.value, max: self.value },
            Comparison::NotEqual => Interval::ALL,
        }
    }

    /// Whether it holds, if that is the same throughout the interval.
    pub fn truth(self, interval: Interval) -> Option<bool> {
        self.comparison.truth(interval.min - self.value, interval.max - self.value)
    }
}

#[derive(Clone, Copy)]
pub struct Row {
    /// Among the constraints.
    pub place: usize,
    pub guard: Guard,
    pub claim: Claim,
}

/// Two or more rows with the same total.
pub struct Group {
    pub total: Sum,
    pub rows: Vec<Row>,
}

fn is_flipped(sum: &Sum) -> bool {
    sum.terms.first().is_some_and(|(_, first)| first.is_negated())
}

fn total_terms(sum: &Sum) -> impl Iterator<Item = (i64, Signed)> {
    let is_flipped = is_flipped(sum);
    sum.terms.iter().map(move |&(a, x)| (a, if is_flipped { -x } else { x }))
}

pub fn are_parallel(one: &Sum, other: &Sum) -> bool {
    total_terms(one).eq(total_terms(other))
}

/// Rows that differ by a factor are found only once they are reduced. Those on one variable are
/// left out, since an engine has literals for them.
pub fn groups(constraints: &[Constraint]) -> Vec<Group> {
    let mut hashed = vec![];
    for (place, constraint) in constraints.iter().enumerate() {
        if let Kind::Linear(sum, _) = &constraint.kind
            && sum.terms.len() > 1
        {
            let mut hasher = FxHasher::default();
            total_terms(sum).for_each(|term| term.hash(&mut hasher));
            hashed.push((hasher.finish(), place));
        }
    }
    hashed.sort_unstable();
    let alike = hashed.chunk_by(|one, other| one.0 == other.0).filter(|alike| alike.len() > 1);
    let mut groups = Vec::from_iter(alike.map(|alike| group(constraints, alike)));
    // The order of hashes differs between platforms, and the search must not.
    groups.sort_unstable_by_key(|group| group.rows[0].place);
    groups
}

/// The rows with one hash that are parallel to the first of them.
fn group(constraints: &[Constraint], alike: &[(u64, usize)]) -> Group {
    let mut group = Group { total: Sum::default(), rows: Vec::with_capacity(alike.len()) };
    for &(_, place) in alike {
        let Constraint { kind: Kind::Linear(sum, comparison), guard, .. } = &constraints[place]
        else {
            unreachable!("only rows are hashed")
        };
        if group.rows.is_empty() {
            group.total.terms.extend(total_terms(sum));
        }
        if are_parallel(sum, &group.total) {
            group.rows.push(Row { place, guard: *guard, claim: Claim::of(sum, *comparison) });
        }
    }
    group
}
