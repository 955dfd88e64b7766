//! One step of the dual simplex method: a basic variable that is out of its bounds leaves the
//! basis, another enters, and the objective rises.

use std::mem::take;

use super::etas::{Entry, NEGLIGIBLE, add_multiple};
use super::ratio_test::{Breakpoint, RatioTest};
use super::{PRIMAL_TOLERANCE, Place, Simplex, Status};

/// Smaller entries are never pivots.
const MIN_PIVOT: f64 = 1e-9;
/// The pivot is worked out from its row and from its column. They may differ by this share.
const MAX_DISAGREEMENT: f64 = 1e-6;
/// A large value is known only to this share of itself.
const RELATIVE_TOLERANCE: f64 = 1e-13;
const MIN_WEIGHT: f64 = 1e-4;

/// Vectors that are kept between pivots for their memory.
#[derive(Default)]
pub struct Scratch {
    /// The leaving row of the inverse basis.
    inverse_row: Vec<f64>,
    /// The leaving row of the tableau, outside the basis. `dense_row` is zero between pivots.
    tableau_row: Vec<Entry>,
    dense_row: Vec<f64>,
    /// The entering column of the tableau.
    column: Vec<f64>,
    ratio_test: RatioTest,
}

struct Leaving {
    row: usize,
    /// How far the variable is below its lower bound, or if negative above its upper one.
    shortfall: f64,
}

impl Simplex {
    /// After `Status::Infeasible`: multiples of the rows whose sum no values can meet (Farkas).
    pub fn ray(&self) -> &[f64] {
        &self.scratch.inverse_row
    }

    /// Returns a status if it makes no step.
    pub(super) fn pivot(&mut self, cutoff: f64) -> Option<Status> {
        if self.vertex.objective > cutoff {
            return Some(Status::CutOff);
        }
        if !self.is_factorised {
            return Some(Status::Unfinished);
        }
        self.steps += 2 * self.rows.len() + 10;
        let Some(leaving) = self.choose_leaving() else { return Some(Status::Optimal) };
        let mut scratch = take(&mut self.scratch);
        let status = self.replace(&leaving, &mut scratch);
        self.scratch = scratch;
        status
    }

    /// The row whose violation is largest for its weight: dual steepest edge (Forrest and
    /// Goldfarb, 1992).
    fn choose_leaving(&self) -> Option<Leaving> {
        let mut best = None;
        let mut best_score = 0.0;
        for (row, &variable) in self.vertex.basis.iter().enumerate() {
            let value = self.vertex.values[variable];
            let (below, above) = (self.lower[variable] - value, value - self.upper[variable]);
            let shortfall = if below > above { below } else { -above };
            if (below > PRIMAL_TOLERANCE || above > PRIMAL_TOLERANCE)
                && shortfall.abs() > RELATIVE_TOLERANCE * value.abs()
                && shortfall * shortfall > best_score * self.vertex.weights[variable]
            {
                best_score = shortfall * shortfall / self.vertex.weights[variable];
                best = Some(Leaving { row, shortfall });
            }
        }
        best
    }

    fn replace(&mut self, leaving: &Leaving, scratch: &mut Scratch) -> Option<Status> {
        let Leaving { row, shortfall } = *leaving;
        // With this sign, the row is violated from below.
        let sign = shortfall.signum();
        self.inverse_row(row, &mut scratch.inverse_row);
        scratch.inverse_row.iter_mut().for_each(|entry| *entry *= sign);
        self.find_tableau_row(scratch);
        let breakpoints = scratch.tableau_row.iter().filter_map(|&entry| self.breakpoint(entry));
        let range = |variable: usize| self.upper[variable] - self.lower[variable];
        let Some(entering) = scratch.ratio_test.choose(breakpoints, shortfall.abs(), range) else {
            return Some(Status::Infeasible);
        };

        scratch.column.clear();
        scratch.column.resize(self.rows.len(), 0.0);
        add_multiple(&mut scratch.column, 1.0, &self.columns[entering.variable]);
        self.factors.solve(&mut scratch.column);
        let disagreement = (scratch.column[row].abs() / entering.pivot - 1.0).abs();
        if disagreement > MAX_DISAGREEMENT && self.factors.updates() > 0 {
            self.distrust();
            return None;
        }

        for &Breakpoint { variable, .. } in &scratch.ratio_test.passed {
            let is_low = self.vertex.places[variable] == Place::Lower;
            self.move_to(variable, if is_low { Place::Upper } else { Place::Lower });
        }
        self.follow_drift();
        self.update_weights(row, entering.variable, sign, scratch);
        self.exchange(leaving, &entering, scratch);
        self.factors.update(row, &scratch.column);
        self.steps += 2 * self.factors.size() + 6 * self.rows.len() + 8 * scratch.tableau_row.len();
        None
    }

    /// Adds up the rows as `inverse_row` says.
    fn find_tableau_row(&mut self, scratch: &mut Scratch) {
        let Scratch { inverse_row, tableau_row, dense_row, .. } = scratch;
        dense_row.resize(self.columns.len(), 0.0);
        let used = || self.rows.iter().zip(&*inverse_row).filter(|(_, a)| a.abs() > NEGLIGIBLE);
        let mut entries = 0;
        for (row, &multiple) in used() {
            add_multiple(dense_row, multiple, row);
            entries += row.len();
        }
        tableau_row.clear();
        let mut collect = |variable: u32| {
            let value = take(&mut dense_row[variable as usize]);
            if value.abs() > NEGLIGIBLE && self.vertex.places[variable as usize] != Place::Basic {
                tableau_row.push((variable, value));
            }
        };
        if entries < self.columns.len() {
            used().flat_map(|(row, _)| row).for_each(|entry| collect(entry.0));
        } else {
            (0..self.columns.len() as u32).for_each(collect);
        }
        self.steps += entries + entries.min(self.columns.len());
    }

    /// If moving this variable off its bound would mend the leaving row.
    fn breakpoint(&self, (variable, entry): Entry) -> Option<Breakpoint> {
        let variable = variable as usize;
        let direction = match self.vertex.places[variable] {
            Place::Lower => 1.0,
            Place::Upper => -1.0,
            Place::Basic | Place::Fixed => 0.0,
        };
        let pivot = -direction * entry;
        (pivot > MIN_PIVOT).then(|| {
            let price = direction * self.vertex.reduced_costs[variable];
            Breakpoint { variable, step: if price > 0.0 { price / pivot } else { 0.0 }, pivot }
        })
    }

    /// It uses up `inverse_row`.
    fn update_weights(&mut self, row: usize, entering: usize, sign: f64, scratch: &mut Scratch) {
        let Scratch { inverse_row: overlaps, column, .. } = scratch;
        let weight: f64 = overlaps.iter().map(|entry| entry * entry).sum();
        self.factors.solve(overlaps);
        let weights = &mut self.vertex.weights;
        let inverse = 1.0 / column[row];
        for ((&variable, &entry), overlap) in self.vertex.basis.iter().zip(&*column).zip(overlaps) {
            if entry != 0.0 {
                let ratio = entry * inverse;
                let change = ratio * (ratio * weight - 2.0 * sign * *overlap);
                weights[variable] = (weights[variable] + change).max(MIN_WEIGHT);
            }
        }
        weights[entering] = (weight * inverse * inverse).max(MIN_WEIGHT);
    }

    /// Takes the primal and the dual step, and swaps the two variables.
    fn exchange(&mut self, leaving: &Leaving, entering: &Breakpoint, scratch: &Scratch) {
        let vertex = &mut self.vertex;
        let (old, new) = (vertex.basis[leaving.row], entering.variable);
        let (place, bound) = match leaving.shortfall > 0.0 {
            _ if self.lower[old] == self.upper[old] => (Place::Fixed, self.lower[old]),
            true => (Place::Lower, self.lower[old]),
            false => (Place::Upper, self.upper[old]),
        };
        let distance = (vertex.values[old] - bound) / scratch.column[leaving.row];
        for (&variable, entry) in vertex.basis.iter().zip(&scratch.column) {
            vertex.values[variable] -= distance * entry;
        }
        vertex.values[old] = bound;
        vertex.values[new] += distance;
        vertex.objective += distance * vertex.reduced_costs[new];

        add_multiple(&mut vertex.reduced_costs, entering.step, &scratch.tableau_row);
        vertex.reduced_costs[old] = entering.step.copysign(leaving.shortfall);
        vertex.reduced_costs[new] = 0.0;

        vertex.basis[leaving.row] = new;
        vertex.places[old] = place;
        vertex.places[new] = Place::Basic;
    }
}
