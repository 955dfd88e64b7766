//! Tiny integer programs. Their rows pass close to one point, so that most have solutions and each
//! row matters, however large its coefficients are.

use std::rc::Rc;

use super::{Case, Meaning, Number, Truth, constant, function, relation};

/// Coefficients reach a small multiple of one of these. The last leaves little room in a sum.
const SCALES: [i64; 8] = [1, 1, 1, 1, 10, 1_000, 1_000_000_007, 1 << 52];
/// A cost must be a value that a variable can have.
const COST_SCALES: [i64; 4] = [1, 1, 20, 100_000];
/// What a parallel row is multiplied by.
const FACTORS: [i64; 6] = [1, 1, -1, -1, 2, -3];

impl Case {
    pub(super) fn add_program(&mut self) {
        let variables = self.rng.usize(2..=6);
        self.projected = if self.rng.bool() { variables } else { self.rng.usize(..variables) };
        for index in 0..variables {
            let domain = match self.rng.u8(..4) {
                _ if index >= 4 => vec![0, 1],
                0 => vec![0, 1],
                1 => (0..=self.rng.i64(2..=6)).collect(),
                _ => self.domain(),
            };
            self.add_variable(domain);
        }
        let point = Vec::from_iter(self.domains.iter().map(|d| *self.rng.choice(d).unwrap()));
        let mut directions: Vec<Vec<i64>> = vec![];
        for _ in 0..self.rng.usize(1..=6) {
            let row = self.row(&mut directions, &point);
            let rule = self.guarded(row, &mut directions, &point);
            // Some models should have no solution, but not most.
            if rule.1(&point) || self.rng.u8(..4) == 0 {
                self.add_rule(rule);
            }
        }
        if variables <= 4 && self.rng.bool() {
            self.add_total();
        }
    }

    /// A variable that only an equation and the cost mention, as a compiled model has them. Its
    /// domain and its coefficient may rule out some values of its parts.
    fn add_total(&mut self) {
        let mut weights = vec![];
        let mut range = 0..=0;
        for domain in &self.domains {
            let is_small = domain.iter().all(|value| value.abs() < 10);
            let weight = if is_small { self.rng.i64(-1..=1) } else { 0 };
            let ends = [weight * domain[0], weight * domain[domain.len() - 1]];
            range = range.start() + ends[0].min(ends[1])..=range.end() + ends[0].max(ends[1]);
            weights.push(weight);
        }
        let mut domain = Vec::from_iter(range);
        if domain.len() > 1 && self.rng.bool() {
            domain.remove(self.rng.usize(..domain.len()));
        }
        self.add_variable(domain);
        weights.push(self.rng.choice([-1, -1, -2]).unwrap());
        let sign = self.rng.choice([-1, 1]).unwrap();
        let balance = self.weighted_sum(weights.iter().map(|weight| sign * weight).collect());
        self.add_rule(relation(balance.0.clone().eq(0), vec![balance], |a| a[0] == 0));
    }

    pub(super) fn linear_cost(&mut self) -> Number {
        let weights = self.weights(&COST_SCALES);
        self.weighted_sum(weights)
    }

    /// One for each variable. In some rows each has a scale of its own.
    fn weights(&mut self, scales: &[i64]) -> Vec<i64> {
        let rng = &mut self.rng;
        let is_mixed = rng.u8(..3) == 0;
        let shared = *rng.choice(scales).unwrap();
        let is_unit = rng.u8(..3) == 0;
        let weight = |_| {
            let scale = if is_mixed { *rng.choice(scales).unwrap() } else { shared };
            match rng.u8(..3) {
                0 => 0,
                _ if is_unit => rng.choice([-1, 1]).unwrap(),
                _ => rng.i64(-4 * scale..=4 * scale),
            }
        };
        self.vars.iter().map(weight).collect()
    }

    /// Its value saturates, which still compares rightly with any limit that a model may have.
    fn weighted_sum(&mut self, weights: Vec<i64>) -> Number {
        let args = Vec::from_iter((0..weights.len()).map(|index| self.variable(index)));
        let total = crate::sum(self.vars.iter().zip(&weights).map(|(var, &weight)| weight * var));
        function(total, args, move |values| {
            let terms = values.iter().zip(&weights);
            let total: i128 = terms.map(|(&x, &a)| i128::from(x) * i128::from(a)).sum();
            Some(total.clamp(i64::MIN.into(), i64::MAX.into()) as i64)
        })
    }

    /// A comparison of a sum that is new, or parallel to an earlier one.
    fn row(&mut self, directions: &mut Vec<Vec<i64>>, point: &[i64]) -> Truth {
        let direction = match self.rng.choice(directions.iter()) {
            Some(earlier) if self.rng.bool() => earlier.clone(),
            _ => self.weights(&SCALES),
        };
        let factor = self.rng.choice(FACTORS).unwrap();
        let weights = Vec::from_iter(direction.iter().map(|weight| factor * weight));
        directions.push(direction);
        let step = if self.rng.bool() { 1 } else { *self.rng.choice(&weights).unwrap() };
        let offset = step * self.rng.choice([-2, -1, 0, 0, 0, 1, 2]).unwrap();
        let total = self.weighted_sum(weights);
        let limit = total.1(point).unwrap_or(0).saturating_add(offset);
        self.compare_with(total, constant(limit))
    }

    /// The row alone, or tied to a bound on a variable or to another row.
    fn guarded(&mut self, row: Truth, directions: &mut Vec<Vec<i64>>, point: &[i64]) -> Truth {
        let (guard, is_on) = if self.rng.u8(..3) == 0 {
            self.row(directions, point)
        } else {
            // The last variables are the likeliest to be Booleans, and rows should share guards.
            let index = self.vars.len() - self.rng.usize(1..=2);
            let bound = self.rng.choice(&self.domains[index]).unwrap() + 1;
            let is_on: Meaning<bool> = Rc::new(move |values| values[index] >= bound);
            (self.vars[index].ge(bound), is_on)
        };
        let (row, holds) = row;
        match self.rng.u8(..8) {
            0 | 1 => (guard.implies(row), Rc::new(move |v| !is_on(v) || holds(v))),
            2 => (guard | row, Rc::new(move |v| is_on(v) || holds(v))),
            3 | 4 => (guard.iff(row), Rc::new(move |v| is_on(v) == holds(v))),
            _ => (row, holds),
        }
    }
}
