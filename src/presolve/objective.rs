//! Finds the sum behind the objective. Models often minimise one variable that an equation ties to
//! its parts, and the search for cores needs those.

use rustc_hash::FxHashMap;

use crate::literal::{Lit, LowerBounds, Signed, View};
use crate::model::{Comparison, Flat, Guard, Kind, Sum};

/// A total that weighs more is not taken apart, so that no weight can overflow.
const MAX_TOTAL_WEIGHT: i64 = 1 << 20;

/// A sum that equals the cost. It is the cost alone if its parts could overflow.
pub fn terms(flat: &Flat) -> Sum {
    let whole = Sum::new([(1, flat.cost)], 0).expect("the cost is in range");
    expanded(&whole, totals(flat)).filter(|sum| sum.fits(&flat.bounds)).unwrap_or(whole)
}

/// By variable: the equation of which it is the total, and its sign there. An equation's total is
/// taken to be the cost, or else the term with the widest range.
fn totals(flat: &Flat) -> FxHashMap<usize, (Signed, &Sum)> {
    let mut totals = FxHashMap::default();
    for constraint in &flat.constraints {
        if let Kind::Linear(equation, Comparison::Equal) = &constraint.kind
            && constraint.guard == Guard::If(Lit::TRUE)
            && equation.terms.len() > 2
        {
            let terms = || equation.terms.iter().copied();
            let cost = terms().find(|&(a, x)| a == 1 && x.var() == flat.cost.var());
            let widest = terms().max_by_key(|&(a, x)| a * flat.bounds.width(x));
            if let Some((1, total)) = cost.or(widest) {
                totals.entry(total.var()).or_insert((total, equation));
            }
        }
    }
    totals
}

fn expanded(cost: &Sum, mut totals: FxHashMap<usize, (Signed, &Sum)>) -> Option<Sum> {
    let mut open = cost.terms.to_vec();
    let mut terms = vec![];
    while let Some((weight, x)) = open.pop() {
        match totals.remove(&x.var()) {
            Some((total, equation)) if weight <= MAX_TOTAL_WEIGHT => {
                let rest = if total == x { equation.negated() } else { equation.clone() };
                terms.push((rest.constant, View::constant(weight)));
                for &(a, part) in rest.terms.iter().filter(|(_, part)| part.var() != x.var()) {
                    open.push((a.checked_mul(weight)?, part));
                }
            }
            _ => terms.push((weight, x.into())),
        }
    }
    Sum::new(terms, cost.constant).ok()
}
