//! How much of a model its relaxation would capture, judged without building it.

use super::linearise::{MAX_TABLE_ROWS, has_rows};
use crate::literal::{Lit, LowerBounds};
use crate::model::{Comparison, Constraint, Flat, Function, Global, Guard, Kind};

/// A fair constraint counts against a model less than a poor one, by this factor.
const FAIR_DISCOUNT: usize = 4;

enum Fit {
    Good,
    /// Its rows are strong, but many.
    Fair,
    Poor,
    /// It is common both where the relaxation pays and where it does not.
    Neutral,
}

/// From 0 to 1: the share of the constraints that have strong rows, weighed by their sizes.
pub fn linearity(flat: &Flat) -> f64 {
    let (mut good, mut poor) = (0, 0);
    for constraint in &flat.constraints {
        let size = || constraint.kind.variables().count();
        match fit(constraint, flat) {
            Fit::Good => good += size(),
            Fit::Fair => poor += size().div_ceil(FAIR_DISCOUNT),
            Fit::Poor => poor += size(),
            Fit::Neutral => {}
        }
    }
    good as f64 / (good + poor).max(1) as f64
}

fn fit(Constraint { kind, guard, .. }: &Constraint, flat: &Flat) -> Fit {
    let bounds = &flat.bounds;
    let is_required = |lit| lit == Lit::TRUE || flat.rule_guards.binary_search(&lit).is_ok();
    // Without a cost, the rows of these say no more than their propagators do.
    let has_cost = bounds.width(flat.cost.signed) > 0;
    let with_cost = if has_cost { Fit::Good } else { Fit::Poor };
    match kind {
        _ if kind.is_unary(bounds) => Fit::Neutral,
        Kind::Clause(_) => Fit::Neutral,
        _ if !matches!(*guard, Guard::If(lit) if is_required(lit)) => Fit::Poor,
        Kind::Linear(sum, _) if sum.terms.len() <= 2 => Fit::Neutral,
        Kind::Linear(_, Comparison::NotEqual) | Kind::NotGlobal(..) => Fit::Poor,
        Kind::Linear(..) => Fit::Good,
        Kind::Global(Global::AllDifferent | Global::Circuit { .. }, _) => with_cost,
        Kind::Global(Global::Table(rows), _) if has_cost && rows.len() <= MAX_TABLE_ROWS => {
            Fit::Fair
        }
        Kind::Global(Global::Regular(automaton), _) if has_cost && has_rows(automaton) => Fit::Fair,
        Kind::Global(..) => Fit::Poor,
        Kind::Function { function, args, result } => match function {
            Function::Element if args[1..].iter().all(|item| bounds.width(item.signed) == 0) => {
                with_cost
            }
            Function::Element if bounds.width(result.signed) == 0 => with_cost,
            Function::Maximum | Function::Minimum | Function::Absolute => Fit::Neutral,
            Function::Element | Function::Product | Function::Quotient | Function::Remainder => {
                Fit::Poor
            }
        },
    }
}
