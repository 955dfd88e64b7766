//! Takes out the literals that the bounds have settled, and the constraints that they switch off.

use crate::literal::Lit;
use crate::model::{Constraint, Flat, Guard, Kind};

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
