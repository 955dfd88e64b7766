//! The bounded dual simplex method (Lemke, 1954; Koberstein, 2005), in floating point.
//!
//! It minimises c·x subject to A·x + s = 0, with a slack variable s for each row. Every variable
//! has two finite bounds. Any basis is then dual feasible, once each other variable is at the
//! bound that its reduced cost prefers. So there is no first phase, and after new bounds or rows
//! the method goes on from where it was.
//!
//! This file keeps the basis in step with the problem. `pivot.rs` improves it.

mod etas;
mod factors;
mod markowitz;
mod pivot;
mod ratio_test;
#[cfg(test)]
mod tests;

pub use etas::Entry;
use etas::add_multiple;
use factors::Factors;

const PRIMAL_TOLERANCE: f64 = 1e-7;
const DUAL_TOLERANCE: f64 = 1e-10;
/// A reduced cost with the wrong sign is rounding error up to this size, and its cost is shifted.
const MAX_SHIFT: f64 = 1e-8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Optimal,
    /// `Simplex::ray` shows why.
    Infeasible,
    /// The objective has passed the cutoff.
    CutOff,
    Unfinished,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Basic,
    Lower,
    Upper,
    /// Not basic, and its bounds are equal.
    Fixed,
}

/// What a warm start needs to know of a variable.
#[derive(Clone, Copy)]
pub struct Start {
    place: Place,
    /// If it is basic: about the squared length of its row of the inverse basis.
    weight: f64,
}

impl Start {
    pub const BASIC: Start = Start { place: Place::Basic, weight: 1.0 };
    pub const AT_BOUND: Start = Start { place: Place::Lower, weight: 1.0 };
}

/// A basis, and the solution that belongs to it.
#[derive(Clone, Default)]
struct Vertex {
    /// By row: a basic variable.
    basis: Vec<usize>,
    /// These four are by variable.
    places: Vec<Place>,
    weights: Vec<f64>,
    values: Vec<f64>,
    reduced_costs: Vec<f64>,
    objective: f64,
}

/// The variables are the columns, and then the slack of each row.
#[derive(Default)]
pub struct Simplex {
    /// The matrix both ways, slacks included.
    columns: Vec<Vec<Entry>>,
    rows: Vec<Vec<Entry>>,
    costs: Vec<f64>,
    lower: Vec<f64>,
    upper: Vec<f64>,
    vertex: Vertex,
    factors: Factors,
    /// Whether the factors and the vertex belong to the present rows and places.
    is_factorised: bool,
    /// By row: how far variables outside the basis have moved it, unknown to the basic ones.
    drift: Vec<f64>,
    has_drifted: bool,
    scratch: pivot::Scratch,
    /// Roughly, the arithmetic operations so far.
    pub steps: usize,
}

impl Simplex {
    /// Every column comes before the first row.
    pub fn add_column(&mut self, cost: f64, lower: f64, upper: f64, start: Start) {
        self.columns.push(vec![]);
        self.costs.push(cost);
        self.lower.push(lower);
        self.upper.push(upper);
        self.vertex.places.push(start.place);
        self.vertex.weights.push(start.weight);
        self.vertex.values.push(0.0);
        self.vertex.reduced_costs.push(0.0);
        self.is_factorised = false;
    }

    /// Requires `min ≤ entries · x ≤ max`.
    pub fn add_row(&mut self, mut entries: Vec<Entry>, min: f64, max: f64, start: Start) {
        entries.push((self.columns.len() as u32, 1.0));
        self.add_column(0.0, -max, -min, start);
        for &(column, value) in &entries {
            self.columns[column as usize].push((self.rows.len() as u32, value));
        }
        self.steps += 4 * entries.len();
        self.rows.push(entries);
        self.drift.push(0.0);
    }

    pub fn set_bounds(&mut self, variable: usize, lower: f64, upper: f64) {
        if (lower, upper) == (self.lower[variable], self.upper[variable]) {
            return;
        }
        (self.lower[variable], self.upper[variable]) = (lower, upper);
        if self.is_factorised && !self.is_basic(variable) {
            self.move_to(variable, self.preferred_place(variable));
        }
    }

    pub fn start(&self, variable: usize) -> Start {
        Start { place: self.vertex.places[variable], weight: self.vertex.weights[variable] }
    }

    pub fn starts(&self) -> Vec<Start> {
        (0..self.columns.len()).map(|variable| self.start(variable)).collect()
    }

    /// Returns to an earlier basis. Rows that came later get their slacks.
    pub fn restart(&mut self, starts: &[Start]) {
        for variable in 0..self.columns.len() {
            let start = starts.get(variable).unwrap_or(&Start::BASIC);
            self.vertex.places[variable] = start.place;
            self.vertex.weights[variable] = start.weight;
        }
        self.distrust();
    }

    /// Makes the next solve work everything out afresh from the basis.
    pub fn distrust(&mut self) {
        self.is_factorised = false;
    }

    pub fn is_basic(&self, variable: usize) -> bool {
        self.vertex.places[variable] == Place::Basic
    }

    /// The basic variable of each row.
    pub fn basis(&self) -> &[usize] {
        &self.vertex.basis
    }

    pub fn values(&self) -> &[f64] {
        &self.vertex.values
    }

    pub fn reduced_cost(&self, variable: usize) -> f64 {
        self.vertex.reduced_costs[variable]
    }

    /// No solution costs less.
    pub fn objective(&self) -> f64 {
        self.vertex.objective
    }

    /// The multiples of the rows that turn the costs into the reduced costs.
    pub fn duals(&self) -> impl Iterator<Item = f64> {
        let slacks = self.columns.len() - self.rows.len()..self.columns.len();
        slacks.map(|slack| self.vertex.reduced_costs[slack] - self.costs[slack])
    }

    /// The multiples of the rows that add up to this row of the tableau.
    pub fn inverse_row(&mut self, row: usize, multiples: &mut Vec<f64>) {
        multiples.clear();
        multiples.resize(self.rows.len(), 0.0);
        multiples[row] = 1.0;
        self.factors.solve_transposed(multiples);
        self.steps += self.factors.size() + self.rows.len();
    }

    /// Goes on for about this many steps.
    pub fn solve(&mut self, cutoff: f64, steps: usize) -> Status {
        let end = self.steps + steps;
        loop {
            if !self.is_factorised || self.factors.is_worn() {
                self.refactorise();
            }
            self.follow_drift();
            if let Some(status) = self.pivot(cutoff) {
                return status;
            }
            if self.steps >= end {
                return Status::Unfinished;
            }
        }
    }

    /// The objective after a few pivots, if a basic variable had other bounds. It is infinite if
    /// that passes the cutoff. Nothing is changed.
    pub fn probe(&mut self, variable: usize, bounds: (f64, f64), cutoff: f64, pivots: u32) -> f64 {
        if self.factors.is_worn() {
            self.refactorise();
        }
        let (vertex, updates) = (self.vertex.clone(), self.factors.updates());
        let (lower, upper) = (self.lower[variable], self.upper[variable]);
        self.set_bounds(variable, bounds.0.max(lower), bounds.1.min(upper));
        self.follow_drift();
        let objective = match (0..pivots).find_map(|_| self.pivot(cutoff)) {
            Some(Status::Infeasible | Status::CutOff) => f64::INFINITY,
            Some(Status::Optimal | Status::Unfinished) | None => self.vertex.objective,
        };
        (self.lower[variable], self.upper[variable]) = (lower, upper);
        self.vertex = vertex;
        self.factors.undo_updates(updates);
        self.is_factorised = true;
        self.steps += self.columns.len();
        objective
    }

    fn preferred_place(&self, variable: usize) -> Place {
        let reduced_cost = self.vertex.reduced_costs[variable];
        match self.vertex.places[variable] {
            _ if self.lower[variable] == self.upper[variable] => Place::Fixed,
            Place::Lower if reduced_cost > -MAX_SHIFT => Place::Lower,
            Place::Upper if reduced_cost < MAX_SHIFT => Place::Upper,
            _ if reduced_cost < 0.0 => Place::Upper,
            _ => Place::Lower,
        }
    }

    /// Puts a variable outside the basis at one of its bounds.
    fn move_to(&mut self, variable: usize, place: Place) {
        let value = if place == Place::Upper { self.upper[variable] } else { self.lower[variable] };
        let distance = value - std::mem::replace(&mut self.vertex.values[variable], value);
        self.vertex.places[variable] = place;
        if distance != 0.0 {
            add_multiple(&mut self.drift, distance, &self.columns[variable]);
            self.vertex.objective += distance * self.vertex.reduced_costs[variable];
            self.has_drifted = true;
            self.steps += self.columns[variable].len();
        }
    }

    /// Moves the basic variables so that every row holds again.
    fn follow_drift(&mut self) {
        if std::mem::take(&mut self.has_drifted) {
            self.factors.solve(&mut self.drift);
            for (&variable, drift) in self.vertex.basis.iter().zip(&mut self.drift) {
                self.vertex.values[variable] -= std::mem::take(drift);
            }
            self.steps += self.factors.size() + self.rows.len();
        }
    }

    /// Works out the factors and the vertex from the places alone, which clears rounding errors.
    fn refactorise(&mut self) {
        self.choose_basis();
        let mut duals = Vec::from_iter(self.vertex.basis.iter().map(|&basic| self.costs[basic]));
        self.factors.solve_transposed(&mut duals);
        self.vertex.values.fill(0.0);
        self.vertex.objective = 0.0;
        self.drift.fill(0.0);
        self.vertex.reduced_costs.clone_from(&self.costs);
        for (row, &dual) in self.rows.iter().zip(&duals).filter(|(_, dual)| **dual != 0.0) {
            add_multiple(&mut self.vertex.reduced_costs, -dual, row);
            self.steps += row.len();
        }
        for variable in 0..self.columns.len() {
            if self.is_basic(variable) {
                self.vertex.reduced_costs[variable] = 0.0;
                continue;
            }
            let place = self.preferred_place(variable);
            let reduced_cost = &mut self.vertex.reduced_costs[variable];
            if place == Place::Lower && *reduced_cost < 0.0
                || place == Place::Upper && *reduced_cost > 0.0
            {
                self.costs[variable] -= std::mem::take(reduced_cost);
            }
            self.move_to(variable, place);
        }
        self.follow_drift();
        self.is_factorised = true;
        self.steps += self.factors.effort() + 8 * self.columns.len();
    }

    /// Keeps as many of the basic variables as are independent, and makes up the rest with slacks.
    fn choose_basis(&mut self) {
        let basics = Vec::from_iter((0..self.columns.len()).filter(|&own| self.is_basic(own)));
        let columns = Vec::from_iter(basics.iter().map(|&basic| &self.columns[basic][..]));
        let chosen = self.factors.factorise(self.rows.len(), &columns);
        let slacks = self.columns.len() - self.rows.len()..;
        let variable =
            |(chosen, slack): (Option<usize>, _)| chosen.map_or(slack, |own| basics[own]);
        self.vertex.basis = chosen.into_iter().zip(slacks).map(variable).collect();
        basics.iter().for_each(|&basic| self.vertex.places[basic] = Place::Lower);
        self.vertex.basis.iter().for_each(|&basic| self.vertex.places[basic] = Place::Basic);
    }
}
