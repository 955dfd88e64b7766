//! The linear program: rows in integers over the engine's variables, beside their scaled image in
//! the simplex. Everything that goes in or comes out is in the model's own units.

use super::row::{Point, Row, is_fractional};
use super::scaling::Scaling;
use super::simplex::{Simplex, Start, Status};
use crate::literal::{Lit, LowerBounds, Signed};
use crate::model::Sum;

const NO_COLUMN: u32 = u32::MAX;

/// A row that the simplex has.
pub struct Active {
    pub row: Row,
    /// What it is divided by there.
    unit: f64,
    /// When it was added, and when it was last part of a lemma.
    pub added: u64,
    pub last_used: u64,
}

pub struct Program {
    pub rows: Vec<Active>,
    /// By column: its variable. By variable: its column.
    pub variables: Vec<usize>,
    columns: Vec<u32>,
    scaling: Scaling,
    /// What to minimise, over variables that have columns.
    pub objective: Sum,
    pub simplex: Simplex,
}

impl Program {
    /// It has no columns until it is rebuilt.
    pub fn new(objective: Sum, scaling: Scaling) -> Self {
        let columns = vec![NO_COLUMN; scaling.units.len()];
        let simplex = Simplex::default();
        Program { rows: vec![], variables: vec![], columns, scaling, objective, simplex }
    }

    pub fn column(&self, var: usize) -> Option<usize> {
        let column = self.columns[var];
        (column != NO_COLUMN).then_some(column as usize)
    }

    /// Starts a new simplex near the present basis, with columns for these variables, which must
    /// include all that are open. Takes out the rows that `is_unwanted` picks, and returns them. It
    /// is told whether each is tight.
    pub fn rebuild(
        &mut self,
        variables: Vec<usize>,
        root: &impl LowerBounds,
        is_unwanted: impl Fn(&Active, bool) -> bool,
    ) -> Vec<Row> {
        let old = std::mem::take(&mut self.simplex);
        self.simplex.steps = old.steps + 20 * variables.len();
        for &var in &variables {
            let start = self.column(var).map_or(Start::AT_BOUND, |column| old.start(column));
            let (lower, upper) = self.scaled_bounds(var, root);
            self.simplex.add_column(self.scaling.costs[var], lower, upper, start);
        }
        let slacks = self.variables.len()..;
        self.variables.iter().for_each(|&var| self.columns[var] = NO_COLUMN);
        (0..).zip(&variables).for_each(|(column, &var)| self.columns[var] = column);
        self.variables = variables;

        let Sum { terms, constant } = &mut self.objective;
        let fixed = terms.iter().filter(|&&(_, x)| root.width(x) == 0);
        *constant += fixed.map(|&(a, x)| a * root.lower(x)).sum::<i64>();
        terms.retain(|&(_, x)| root.width(x) > 0);

        let mut removed = vec![];
        for (active, slack) in std::mem::take(&mut self.rows).into_iter().zip(slacks) {
            let is_removed = is_unwanted(&active, !old.is_basic(slack));
            match active.row.simplified(root) {
                Some(row) if is_removed => removed.push(row),
                Some(row) => self.add_from(Active { row, ..active }, root, old.start(slack)),
                None => {}
            }
        }
        removed
    }

    /// Each of its variables must have a column.
    pub fn add(&mut self, row: Row, root: &impl LowerBounds, now: u64) {
        self.add_from(Active { row, unit: 1.0, added: now, last_used: now }, root, Start::BASIC);
    }

    fn add_from(&mut self, active: Active, root: &impl LowerBounds, start: Start) {
        let Row { sum, is_equation, .. } = &active.row;
        let unit = self.scaling.row_unit(sum);
        let entry = |&(a, x): &(i64, Signed)| {
            (self.columns[x.var()], x.orient(a) as f64 * self.scaling.units[x.var()] / unit)
        };
        let max = -sum.constant as f64 / unit;
        // An inequality's other side lies out of reach, so that it is never part of a proof.
        let range = if *is_equation { 0.0 } else { 1.0 - sum.min(root).min(0) as f64 / unit };
        self.simplex.add_row(sum.terms.iter().map(entry).collect(), max - range, max, start);
        self.rows.push(Active { unit, ..active });
    }

    fn scaled_bounds(&self, var: usize, bounds: &impl LowerBounds) -> (f64, f64) {
        let (signed, per_unit) = (Signed::of(var), 1.0 / self.scaling.units[var]);
        (bounds.lower(signed) as f64 * per_unit, -bounds.lower(-signed) as f64 * per_unit)
    }

    pub fn set_bounds(&mut self, bounds: &impl LowerBounds) {
        for (column, &var) in self.variables.iter().enumerate() {
            let (lower, upper) = self.scaled_bounds(var, bounds);
            self.simplex.set_bounds(column, lower, upper);
        }
        self.simplex.steps += 4 * self.variables.len();
    }

    fn scaled_cost(&self, cost: f64) -> f64 {
        (cost - self.objective.constant as f64) / self.scaling.cost_unit
    }

    fn unscaled_cost(&self, scaled: f64) -> f64 {
        scaled * self.scaling.cost_unit + self.objective.constant as f64
    }

    pub fn solve(&mut self, cutoff: f64, steps: usize) -> Status {
        self.simplex.solve(self.scaled_cost(cutoff), steps)
    }

    pub fn cost(&self) -> f64 {
        self.unscaled_cost(self.simplex.objective())
    }

    /// About the cost if the literal were true, or infinity if that passes the cutoff.
    pub fn probe(&mut self, lit: Lit, cutoff: f64, pivots: u32) -> f64 {
        let bound = lit.bound() as f64 / self.scaling.units[lit.var()];
        let is_upper = lit.signed().is_negated();
        let bounds = if is_upper { (f64::NEG_INFINITY, -bound) } else { (bound, f64::INFINITY) };
        let column = self.columns[lit.var()] as usize;
        let scaled = self.simplex.probe(column, bounds, self.scaled_cost(cutoff), pivots);
        self.unscaled_cost(scaled)
    }

    pub fn read_solution(&self, point: &mut Point) {
        for (&var, value) in self.variables.iter().zip(self.simplex.values()) {
            point.0[var] = value * self.scaling.units[var];
        }
    }

    pub fn reduced_cost(&self, var: usize) -> f64 {
        let scaled = self.simplex.reduced_cost(self.columns[var] as usize);
        scaled * self.scaling.cost_unit / self.scaling.units[var]
    }

    /// The basic variables whose values are not whole, each after its row of the tableau.
    pub fn fractional(&self, point: &Point) -> impl Iterator<Item = (usize, usize)> {
        let basics = self.simplex.basis().iter().enumerate();
        let variables = basics.filter_map(|(row, &own)| Some((row, *self.variables.get(own)?)));
        variables.filter(|&(_, var)| is_fractional(point.0[var]))
    }

    /// These three give a multiple for each row. With the first, the objective becomes the sum
    /// with the reduced costs.
    pub fn duals(&self) -> Vec<f64> {
        self.unscaled_multiples(self.simplex.duals(), self.scaling.cost_unit)
    }

    /// The rows add up to something that the bounds rule out.
    pub fn ray(&self) -> Vec<f64> {
        self.unscaled_multiples(self.simplex.ray().iter().copied(), 1.0)
    }

    /// The rows add up to an equation in which this row's basic variable weighs 1, and no other
    /// basic variable occurs.
    pub fn tableau_multiples(&mut self, row: usize, var: usize) -> Vec<f64> {
        let mut multiples = vec![];
        self.simplex.inverse_row(row, &mut multiples);
        self.unscaled_multiples(multiples.into_iter(), self.scaling.units[var])
    }

    fn unscaled_multiples(&self, scaled: impl Iterator<Item = f64>, factor: f64) -> Vec<f64> {
        scaled.zip(&self.rows).map(|(multiple, active)| multiple * factor / active.unit).collect()
    }
}
