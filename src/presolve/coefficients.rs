//! Lowers the coefficients of inequalities as far as the bounds allow (Savelsbergh, 1994). The
//! solutions stay the same, and a linear relaxation gets closer to them.

use crate::literal::Lit;
use crate::model::{Comparison, Constraint, Flat, Guard, Kind, Sum};

pub fn tighten(Flat { bounds, constraints, .. }: &mut Flat) {
    for Constraint { kind, guard, .. } in constraints {
        let (Kind::Linear(sum, comparison), Guard::If(Lit::TRUE)) = (kind, *guard) else {
            continue;
        };
        let at_most_zero = match comparison {
            Comparison::AtMost => std::mem::take(sum),
            Comparison::Above => Sum { constant: 1 - sum.constant, ..sum.negated() },
            Comparison::Equal | Comparison::NotEqual => continue,
        };
        *sum = at_most_zero.with_tight_coefficients(bounds);
        *comparison = Comparison::AtMost;
    }
}
