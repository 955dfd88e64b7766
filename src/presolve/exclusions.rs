//! Where two parallel rows contradict each other, adds the clause that one of their guards is
//! false.
//!
//! Propagation would find that too, but only by moving bounds a step at a time: 2·x − 3·y ≤ −1 and
//! 2·x − 3·y ≥ 1 take turns until a domain is empty, however wide it is.

use super::rows::{self, Claim, Group, Interval};
use crate::literal::{Lit, LowerBounds};
use crate::model::{Bounds, Constraint, Flat, Kind};

/// How many of the next rows each is compared with, since all pairs could be too many.
const NEIGHBOURS: usize = 8;
/// The same where a pair that is missed costs far more than a clause.
const WIDE_NEIGHBOURS: usize = 256;
/// Propagation crosses a domain of this width soon enough.
const MAX_NARROW_WIDTH: i64 = 1 << 20;

/// `guard → claim`, from the constraint at `place`.
struct Implication {
    claim: Claim,
    guard: Lit,
    place: usize,
}

pub fn add_clauses(Flat { bounds, constraints, .. }: &mut Flat) {
    for group in rows::groups(constraints) {
        let neighbours = if is_wide(&group, bounds) { WIDE_NEIGHBOURS } else { NEIGHBOURS };
        let known = Interval::of(&group.total, bounds);
        let implications = implications(&group);
        for (rank, one) in implications.iter().enumerate() {
            for other in implications[rank + 1..].iter().take(neighbours) {
                if contradict(one.claim, other.claim, known) && !exclude(one.guard, other.guard) {
                    let mut lits = vec![!one.guard, !other.guard];
                    lits.dedup();
                    let clause = Kind::clause(lits.into_iter().filter(|&lit| lit != Lit::FALSE));
                    let origin = constraints[other.place].origin;
                    constraints.push(Constraint::implied(Lit::TRUE, clause, origin));
                }
            }
        }
    }
}

fn is_wide(group: &Group, bounds: &Bounds) -> bool {
    group.total.terms.iter().any(|&(_, x)| bounds.width(x) > MAX_NARROW_WIDTH)
}

/// In order of value, since the closer two claims are, the smaller the steps between them.
fn implications(group: &Group) -> Vec<Implication> {
    let mut implications = vec![];
    for row in &group.rows {
        for (guard, comparison) in row.guard.sides(row.claim.comparison) {
            let claim = Claim { comparison, ..row.claim };
            implications.push(Implication { claim, guard, place: row.place });
        }
    }
    implications.sort_by_key(|implication| implication.claim);
    implications
}

fn contradict(one: Claim, other: Claim, known: Interval) -> bool {
    let rules_out = |claim: Claim, other: Claim| {
        let allowed = known.intersection(claim.interval());
        !allowed.is_empty() && other.truth(allowed) == Some(false)
    };
    rules_out(one, other) || rules_out(other, one)
}

/// Whether two literals cannot both be true in any case, like x ≥ 3 and x ≤ 2.
fn exclude(one: Lit, other: Lit) -> bool {
    one.signed() == -other.signed() && one >= !other
}
