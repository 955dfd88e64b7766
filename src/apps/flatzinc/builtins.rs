//! What each of FlatZinc's own constraints means, as a condition of the engine.

use anyhow::{Result, bail, ensure};
use csp::{Condition, Expr, all_of, any_of, element, max, min, predicate, sum, table};

use super::globals::Globals;
use super::program::{Constraint, Value};
use super::set::Set;
use super::terms::{Terms, constants};

/// A function of small domains is listed as a table.
const MAX_ROWS: u128 = 10_000;

/// How a constraint's last argument is tied to the rest.
#[derive(Clone, Copy)]
pub enum Control<'a> {
    None,
    Equivalent(&'a Value),
    Implies(&'a Value),
}

impl Constraint {
    /// The name and arguments without the reification, and that.
    pub fn parts(&self) -> (&str, &[Value], Control<'_>) {
        let Some((last, rest)) = self.args.split_last() else {
            return (&self.name, &[], Control::None);
        };
        match (&*self.name, rest.len()) {
            (name @ ("bool_and" | "bool_or" | "bool_xor"), 2)
            | (name @ ("array_bool_and" | "array_bool_or"), 1) => {
                (name, rest, Control::Equivalent(last))
            }
            (name, _) => match name.rsplit_once('_') {
                Some((name, "reif")) => (name, rest, Control::Equivalent(last)),
                Some((name, "imp")) => (name, rest, Control::Implies(last)),
                _ => (name, &self.args, Control::None),
            },
        }
    }
}

pub fn member(item: &Expr, set: &Set) -> Condition {
    let ((low, high), ranges) = (set.ends(), set.ranges());
    if set.size() <= 2 * ranges.len() as u128 && ranges.len() != 1 || set.size() == 1 {
        return any_of(set.values().map(|value| item.eq(value)));
    }
    let gaps = ranges.windows(2).map(|pair| match (pair[0].1, pair[1].0) {
        (below, above) if above.abs_diff(below) <= 4 => {
            all_of((below + 1..above).map(|value| item.ne(value)))
        }
        (below, above) => item.le(below) | item.ge(above),
    });
    let reach = |value: i64| value.clamp(-2 * csp::MAX_VALUE, 2 * csp::MAX_VALUE);
    all_of([item.ge(reach(low)), item.le(reach(high))].into_iter().chain(gaps))
}

fn power(base: i64, exponent: i64) -> Option<i64> {
    match (base, exponent) {
        (0, ..0) => None,
        (-1 | 1, _) => Some(if exponent % 2 == 0 { 1 } else { base }),
        (_, ..0) => Some(0),
        (0, _) => Some(i64::from(exponent == 0)),
        _ => base.checked_pow(exponent.try_into().ok()?),
    }
}

impl Terms {
    fn linear(&self, factors: &Value, items: &Value) -> Result<Expr> {
        ensure!(factors.items().len() == items.items().len(), "the arrays differ in length");
        Ok(sum(constants(factors)?
            .into_iter()
            .zip(self.ints(items)?)
            .map(|(factor, item)| item * factor)))
    }

    /// The rows of a function of all but the last item, if they are few.
    fn listed(
        &self,
        items: &[Value],
        function: impl Fn(&[i64]) -> Option<i64>,
    ) -> Option<Vec<Vec<i64>>> {
        let (domains, mut rows) =
            (Vec::from_iter(items.iter().map(|item| self.domain(item))), vec![vec![]]);
        let (result, args) = domains.split_last()?;
        args.iter().try_fold(1, |size: u128, domain| {
            Some(size * domain.size()).filter(|&size| size <= MAX_ROWS)
        })?;
        for domain in args {
            rows = rows
                .iter()
                .flat_map(|row| domain.values().map(move |value| [row, &[value][..]].concat()))
                .collect();
        }
        let (low, high) = result.ends();
        rows.retain_mut(|row| {
            function(row)
                .filter(|value| (low..=high).contains(value))
                .map(|value| row.push(value))
                .is_some()
        });
        Some(rows)
    }

    /// The solver can draw no bounds from a predicate, and the result may need them.
    fn power_bounds(&self, base: &Value, exponent: &Value, result: &Value) -> Result<Condition> {
        let (low, high) = self.domain(base).ends();
        let size = low.saturating_abs().max(high).max(1);
        let most = power(size, self.domain(exponent).ends().1.max(0)).unwrap_or(i64::MAX);
        let result = self.int(result)?;
        Ok(if most <= csp::MAX_VALUE { result.ge(-most) & result.le(most) } else { true.into() })
    }

    pub fn meaning(&self, name: &str, args: &[Value], globals: &mut Globals) -> Result<Condition> {
        let (int, ints, bool, bools) =
            (|v| self.int(v), |v| self.ints(v), |v| self.bool(v), |v| self.bools(v));
        Ok(match (name, args) {
            ("int_eq" | "bool2int", [a, b]) => int(a)?.eq(int(b)?),
            ("int_ne", [a, b]) => int(a)?.ne(int(b)?),
            ("int_le", [a, b]) | ("int_ge", [b, a]) => int(a)?.le(int(b)?),
            ("int_lt", [a, b]) | ("int_gt", [b, a]) => int(a)?.lt(int(b)?),
            ("int_lin_eq" | "bool_lin_eq", [factors, items, total]) => {
                self.linear(factors, items)?.eq(int(total)?)
            }
            ("int_lin_ne" | "bool_lin_ne", [factors, items, total]) => {
                self.linear(factors, items)?.ne(int(total)?)
            }
            ("int_lin_le" | "bool_lin_le", [factors, items, total]) => {
                self.linear(factors, items)?.le(int(total)?)
            }
            ("int_plus", [a, b, c]) => int(c)?.eq(int(a)? + int(b)?),
            ("int_times", [a, b, c]) => int(c)?.eq(int(a)? * int(b)?),
            ("int_div", [a, b, c]) => int(c)?.eq(int(a)? / int(b)?),
            ("int_mod", [a, b, c]) => int(c)?.eq(int(a)? % int(b)?),
            ("int_abs", [a, b]) => int(b)?.eq(int(a)?.abs()),
            ("int_max", [a, b, c]) => int(c)?.eq(max([int(a)?, int(b)?])),
            ("int_min", [a, b, c]) => int(c)?.eq(min([int(a)?, int(b)?])),
            ("int_pow" | "int_pow_fixed", [a, Value::Int(2), c]) => int(c)?.eq(int(a)? * int(a)?),
            ("int_pow" | "int_pow_fixed", [a, b, c]) => {
                match self.listed(args, |row| power(row[0], row[1])) {
                    Some(rows) => table([int(a)?, int(b)?, int(c)?], rows),
                    None => {
                        let is_power = |row: &[i64]| power(row[0], row[1]) == Some(row[2]);
                        predicate([int(a)?, int(b)?, int(c)?], is_power)
                            & self.power_bounds(a, b, c)?
                    }
                }
            }
            ("array_int_maximum", [result, items]) => int(result)?.eq(max(ints(items)?)),
            ("array_int_minimum", [result, items]) => int(result)?.eq(min(ints(items)?)),
            (
                "array_int_element"
                | "array_var_int_element"
                | "array_bool_element"
                | "array_var_bool_element",
                [index, items, result],
            ) => int(result)?.eq(element(ints(items)?, int(index)? - 1)),
            ("set_in", [item, Value::Set(set)]) => {
                let (low, high) = self.domain(item).ends();
                member(&int(item)?, &set.within(low, high))
            }
            ("bool_eq", [a, b]) => bool(a)?.iff(bool(b)?),
            ("bool_not" | "bool_xor" | "bool_ne", [a, b]) => bool(a)?.iff(!bool(b)?),
            ("bool_le", [a, b]) => bool(a)?.implies(bool(b)?),
            ("bool_lt", [a, b]) => all_of([!bool(a)?, bool(b)?]),
            ("bool_and", [a, b]) => all_of([bool(a)?, bool(b)?]),
            ("bool_or", [a, b]) => any_of([bool(a)?, bool(b)?]),
            ("array_bool_and", [items]) => all_of(bools(items)?),
            ("array_bool_or", [items]) => any_of(bools(items)?),
            ("array_bool_xor", [items]) => parity(&bools(items)?),
            ("bool_clause", [true_ones, false_ones]) => any_of(
                bools(true_ones)?.into_iter().chain(bools(false_ones)?.into_iter().map(|b| !b)),
            ),
            _ if name.contains("float") => bail!("{}", super::program::NO_FLOATS),
            _ => globals.meaning(self, name, args)?,
        })
    }
}

/// Halves keep the nesting shallow.
fn parity(items: &[Condition]) -> Condition {
    match items {
        [] => false.into(),
        [only] => only.clone(),
        _ => parity(&items[..items.len() / 2]).iff(!parity(&items[items.len() / 2..])),
    }
}
