//! Takes out what the bounds have settled: literals, terms and whole constraints.

use crate::literal::Lit;
use crate::model::{Bounds, Comparison, Constraint, Flat, Guard, Infeasible, Kind, Reduced, Sum};

pub fn drop_fixed_literals(Flat { bounds, constraints, .. }: &mut Flat) {
    let mut negations = vec![];
    constraints.retain_mut(|Constraint { kind, guard, origin }| {
        if bounds.is_true(guard.lit()) {
            *guard = Guard::If(Lit::TRUE);
        } else if bounds.is_false(guard.lit()) {
            if let Guard::Iff(_) = guard {
                let add = |part| negations.push(Constraint::implied(Lit::TRUE, part, *origin));
                kind.clone().with_truth(false, add);
            }
            return false;
        }
        true
    });
    constraints.append(&mut negations);
    constraints.retain_mut(|Constraint { kind, guard, .. }| {
        let Kind::Clause(lits) = kind else { return true };
        lits.retain(|&lit| !bounds.is_false(lit));
        matches!(guard, Guard::Iff(_)) || !lits.iter().any(|&lit| bounds.is_true(lit))
    });
}

/// Takes the fixed terms and the common factor out of each row, and drops it if the bounds decide
/// it.
pub fn reduce_rows(Flat { bounds, constraints, .. }: &mut Flat) -> Result<(), Infeasible> {
    let mut settled_guards = vec![];
    constraints.retain_mut(|Constraint { kind, guard, .. }| {
        let Kind::Linear(sum, comparison) = kind else { return true };
        let Some(truth) = reduce(sum, *comparison, bounds) else { return true };
        settled_guards.push(guard.given(truth));
        false
    });
    settled_guards.into_iter().try_for_each(|lit| bounds.assert(lit))
}

/// Returns the truth of the comparison, if the bounds decide it.
fn reduce(sum: &mut Sum, comparison: Comparison, bounds: &Bounds) -> Option<bool> {
    let Reduced { sum: reduced, is_exact } = std::mem::take(sum).reduced(bounds);
    *sum = reduced;
    match comparison {
        Comparison::Equal if !is_exact => Some(false),
        Comparison::NotEqual if !is_exact => Some(true),
        _ => comparison.truth(sum.min(bounds), sum.max(bounds)),
    }
}
