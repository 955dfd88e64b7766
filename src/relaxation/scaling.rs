//! The units in which the simplex sees variables and costs, so that its numbers are near 1.

use super::row::Row;
use crate::literal::{LowerBounds, Signed};
use crate::model::Sum;

const PASSES: usize = 2;
/// Ties between costs make the simplex stall, so each is moved by about this share of itself.
const PERTURBATION: f64 = 1e-6;
/// Over its whole range, no variable changes the cost by more than this through that.
const MAX_PERTURBED_COST: f64 = 1e-4;

pub struct Scaling {
    /// By variable: how much of it is one unit of its column.
    pub units: Vec<f64>,
    /// By variable: the cost of that unit, as a multiple of `cost_unit`.
    pub costs: Vec<f64>,
    pub cost_unit: f64,
}

impl Scaling {
    pub fn new(rows: &[Row], objective: &Sum, variables: usize, root: &impl LowerBounds) -> Self {
        let units = geometric_units(rows, variables);
        let mut costs = vec![0.0; variables];
        objective.terms.iter().for_each(|&(a, x)| costs[x.var()] = x.orient(a) as f64);
        let mut rng = fastrand::Rng::with_seed(0);
        for (var, cost) in costs.iter_mut().enumerate() {
            let width = root.width(Signed::of(var)) as f64;
            let most = (PERTURBATION * (1.0 + cost.abs())).min(MAX_PERTURBED_COST / width);
            *cost += (most * (1.0 + rng.f64()) / 2.0).copysign(*cost);
            *cost *= units[var];
        }
        // The geometric mean, since a few large costs must not drown the others.
        let logs = objective.terms.iter().map(|(_, x)| costs[x.var()].abs().log2());
        let cost_unit = (logs.sum::<f64>() / objective.terms.len().max(1) as f64).exp2();
        costs.iter_mut().for_each(|cost| *cost /= cost_unit);
        Scaling { units, costs, cost_unit }
    }

    /// What a row is divided by: its largest entry.
    pub fn row_unit(&self, sum: &Sum) -> f64 {
        let entries = sum.terms.iter().map(|&(a, x)| a as f64 * self.units[x.var()]);
        entries.reduce(f64::max).unwrap_or(1.0)
    }
}

/// Powers of two that bring the geometric mean of each row and column near to 1.
fn geometric_units(rows: &[Row], variables: usize) -> Vec<f64> {
    let mut exponents = vec![0.0; variables];
    for _ in 0..PASSES {
        // By variable: the sum of its entries' exponents within their rows, and their number.
        let mut totals = vec![(0.0, 0.0); variables];
        for Row { sum, .. } in rows {
            let entries = || sum.terms.iter().map(|&(a, x)| (f64::from(a.ilog2()), x.var()));
            let total: f64 = entries().map(|(exponent, var)| exponent + exponents[var]).sum();
            let mean = total / sum.terms.len() as f64;
            for (exponent, var) in entries() {
                totals[var].0 += exponent - mean;
                totals[var].1 += 1.0;
            }
        }
        exponents = totals.iter().map(|&(total, count)| -total / f64::max(count, 1.0)).collect();
    }
    exponents.iter().map(|exponent| exponent.round().exp2()).collect()
}
