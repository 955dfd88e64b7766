//! Finite domains for variables that are declared without: proved where the constraints allow,
//! and otherwise assumed.

use super::program::{Constraint, Program, Value};
use super::set::Set;

/// An end beyond this counts as no bound. It leaves the engine room for offsets.
const LIMIT: i64 = csp::MAX_VALUE / 2;
/// How far an assumed range reaches from zero, or past the one bound that there is.
const ASSUMED: i64 = i32::MAX as i64;
const MAX_ROUNDS: usize = 200;

/// Either end may be infinite. Finite ones are small enough to be exact.
type Range = (f64, f64);

const ALL: Range = (f64::NEG_INFINITY, f64::INFINITY);

/// Gives up an end that may have been rounded.
fn exact((low, high): Range) -> Range {
    const EXACT: f64 = (1_u64 << 50) as f64;
    (
        if low > -EXACT { low.min(EXACT) } else { ALL.0 },
        if high < EXACT { high.max(-EXACT) } else { ALL.1 },
    )
}

fn hull(ranges: impl Iterator<Item = Range>) -> Range {
    ranges.fold((ALL.1, ALL.0), |a, b| (a.0.min(b.0), a.1.max(b.1)))
}

fn times(a: Range, b: Range) -> Range {
    let product = |x: f64, y: f64| if x == 0.0 || y == 0.0 { 0.0 } else { x * y };
    exact(hull(
        [a.0, a.1].into_iter().flat_map(|x| [b.0, b.1].map(|y| (product(x, y), product(x, y)))),
    ))
}

fn is_wide((low, high): Range) -> bool {
    low < -LIMIT as f64 || high > LIMIT as f64
}

/// What is proved of each variable.
#[derive(Clone)]
pub struct Bounds {
    ranges: Vec<Range>,
    has_changed: bool,
}

impl Bounds {
    /// Also folds each `set_in` into its variable's domain.
    pub fn of(program: &mut Program) -> Self {
        let variables = &mut program.variables;
        program.constraints.retain(|constraint| match (&*constraint.name, &constraint.args[..]) {
            ("set_in", [Value::Var(var), Value::Set(set)]) => {
                variables[*var].domain = variables[*var].domain.intersection(set);
                false
            }
            _ => true,
        });
        let ends = variables.iter().map(|variable| variable.domain.ends());
        let mut this = Bounds {
            ranges: ends.map(|(low, high)| exact((low as f64, high as f64))).collect(),
            has_changed: false,
        };
        this.settle(program);
        this
    }

    fn settle(&mut self, program: &Program) {
        let mut open = Vec::from_iter(&program.constraints);
        for _ in 0..MAX_ROUNDS {
            open.retain(|constraint| {
                constraint
                    .args
                    .iter()
                    .flat_map(Value::variables)
                    .any(|var| is_wide(self.ranges[var]))
            });
            self.has_changed = false;
            open.iter().for_each(|constraint| self.apply(constraint));
            if !self.has_changed {
                return;
            }
            open.reverse();
        }
    }

    fn range(&self, value: &Value) -> Range {
        let constant = || value.constant().map_or(ALL, |value| exact((value as f64, value as f64)));
        value.variable().map_or_else(constant, |var| self.ranges[var])
    }

    fn narrow(&mut self, value: &Value, range: Range) {
        if let Some(old) =
            value.variable().map(|var| &mut self.ranges[var]).filter(|old| is_wide(**old))
        {
            let (low, high) = exact(range);
            let new = (old.0.max(low.ceil()), old.1.min(high.floor()));
            self.has_changed |= std::mem::replace(old, new) != new;
        }
    }

    /// `Σ terms ≤ limit`.
    fn at_most(&mut self, terms: &[(f64, &Value)], limit: f64) {
        let least =
            Vec::from_iter(terms.iter().map(|&(a, value)| times((a, a), self.range(value)).0));
        let unbounded = least.iter().filter(|least| least.is_infinite()).count();
        let finite = least.iter().filter(|least| least.is_finite());
        let is_exact =
            exact((0.0, finite.clone().map(|least| least.abs()).sum::<f64>() + limit.abs()))
                .1
                .is_finite();
        let total: f64 = finite.sum();
        for (&(a, value), own) in
            terms.iter().zip(least).filter(|(term, _)| is_exact && term.0 != 0.0)
        {
            if unbounded == usize::from(own.is_infinite()) {
                let bound = (limit - total + if own.is_finite() { own } else { 0.0 }) / a;
                self.narrow(value, if a > 0.0 { (ALL.0, bound) } else { (bound, ALL.1) });
            }
        }
    }

    fn equal(&mut self, terms: &[(f64, &Value)], total: f64) {
        self.at_most(terms, total);
        self.at_most(&Vec::from_iter(terms.iter().map(|&(a, value)| (-a, value))), -total);
    }

    fn extremum(&mut self, result: &Value, items: &[Value], sign: f64) {
        items.iter().for_each(|item| self.at_most(&[(sign, item), (-sign, result)], 0.0));
        self.narrow(result, hull(items.iter().map(|item| self.range(item))));
    }

    fn apply(&mut self, constraint: &Constraint) {
        let size = |(low, high): Range| low.abs().max(high.abs());
        match (&*constraint.name, &constraint.args[..]) {
            (
                name @ ("int_lin_eq" | "int_lin_le" | "bool_lin_eq" | "bool_lin_le"),
                [factors, items, total],
            ) => {
                let factors = factors.items().iter().map(|a| a.constant().unwrap_or(0) as f64);
                let terms = Vec::from_iter(factors.zip(items.items()).chain([(-1.0, total)]));
                if name.ends_with("eq") {
                    self.equal(&terms, 0.0)
                } else {
                    self.at_most(&terms, 0.0)
                }
            }
            ("int_le", [a, b]) => self.at_most(&[(1.0, a), (-1.0, b)], 0.0),
            ("int_lt", [a, b]) => self.at_most(&[(1.0, a), (-1.0, b)], -1.0),
            ("int_eq" | "bool2int", [a, b]) => self.equal(&[(1.0, a), (-1.0, b)], 0.0),
            ("int_plus", [a, b, c]) => self.equal(&[(1.0, a), (1.0, b), (-1.0, c)], 0.0),
            ("int_times", [a, b, c]) => {
                self.narrow(c, times(self.range(a), self.range(b)));
                for (factor, other) in [(a, b), (b, a)] {
                    let (most, (low, high)) = (size(self.range(c)), self.range(other));
                    let is_square = a.variable().is_some() && a.variable() == b.variable();
                    self.narrow(
                        factor,
                        if low > 0.0 || high < 0.0 || is_square { (-most, most) } else { ALL },
                    );
                }
            }
            ("int_div" | "int_mod", [a, b, c]) => {
                let most = size(self.range(a)).min(if &*constraint.name == "int_mod" {
                    size(self.range(b))
                } else {
                    ALL.1
                });
                self.narrow(c, (-most, most));
            }
            ("int_pow" | "int_pow_fixed", [a, b, c]) => {
                // Twice the power allows for its rounding.
                let most = 2.0 * size(self.range(a)).max(1.0).powf(self.range(b).1.max(0.0));
                self.narrow(c, (-most, most));
            }
            ("csp_table", [items, cells]) => {
                for (column, item) in items.items().iter().enumerate() {
                    let own = cells.items().iter().skip(column).step_by(items.items().len());
                    self.narrow(item, hull(own.map(|cell| self.range(cell))));
                }
            }
            ("int_abs", [a, b]) => {
                self.narrow(b, (0.0, size(self.range(a))));
                self.narrow(a, (-self.range(b).1, self.range(b).1));
            }
            ("int_max", [a, b, c]) => self.extremum(c, &[a.clone(), b.clone()], 1.0),
            ("int_min", [a, b, c]) => self.extremum(c, &[a.clone(), b.clone()], -1.0),
            ("array_int_maximum", [result, items]) => self.extremum(result, items.items(), 1.0),
            ("array_int_minimum", [result, items]) => self.extremum(result, items.items(), -1.0),
            (
                "array_int_element"
                | "array_var_int_element"
                | "array_bool_element"
                | "array_var_bool_element",
                [index, items, result],
            ) => {
                self.narrow(index, (1.0, items.items().len() as f64));
                self.narrow(result, hull(items.items().iter().map(|item| self.range(item))));
            }
            _ => {}
        }
    }

    /// The domain that the search gives a variable.
    pub fn domain(&self, program: &Program, var: usize) -> Set {
        let (low, high) = self.ranges[var];
        let (mut min, mut max) = (low as i64, high as i64);
        if min < -LIMIT {
            min = max.clamp(-LIMIT, 0) - ASSUMED;
        }
        if max > LIMIT {
            max = min.clamp(0, LIMIT) + ASSUMED;
        }
        program.variables[var].domain.within(min.min(max + 1), max)
    }

    /// Whether the domains hold every solution, or every one whose objective lies in a range.
    pub fn are_proved(&self, program: &Program, better: Option<(i64, i64)>) -> bool {
        let mut known = self.clone();
        if let Some((objective, (low, high))) = program.goal.objective().zip(better) {
            if let Some(var) = objective.variable() {
                let (range, own) = (exact((low as f64, high as f64)), &mut known.ranges[var]);
                *own = (own.0.max(range.0), own.1.min(range.1));
            }
            known.settle(program);
        }
        let is_inside = |var: usize| {
            let ((min, max), (low, high)) = (self.domain(program, var).ends(), known.ranges[var]);
            !is_wide(self.ranges[var]) || min as f64 <= low && high <= max as f64
        };
        known.ranges.iter().any(|(low, high)| low > high) || (0..self.ranges.len()).all(is_inside)
    }
}
