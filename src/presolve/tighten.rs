//! Narrows each variable's bounds by those of the others. That gives helpers their ranges, and
//! finite ones to variables that were declared without. The engine's own propagation is stronger,
//! but needs finite ranges first.

use super::function_bounds::tighten_function;
use crate::literal::{Lit, LowerBounds, View};
use crate::model::{Bounds, Comparison, Constraint, Flat, Global, Guard, Infeasible, Kind, Sum};

/// One sweep forwards and one back visit every constraint. Later ones visit only those with a
/// variable that is still out of range.
const WHOLE_SWEEPS: usize = 2;
const MAX_SWEEPS: usize = 200;

pub type Narrowed = Result<(), Infeasible>;

pub fn tighten(Flat { bounds, constraints, .. }: &mut Flat) -> Narrowed {
    let mut visited = Vec::from_iter(constraints.iter());
    for sweep in 1..=MAX_SWEEPS {
        let changes = bounds.changes;
        visited.iter().try_for_each(|constraint| apply(bounds, constraint))?;
        if bounds.changes == changes {
            break;
        }
        if sweep >= WHOLE_SWEEPS {
            let is_wide = |var| !bounds.is_in_range(View::of(var));
            visited.retain(|constraint| constraint.variables().any(is_wide));
        }
        visited.reverse();
    }
    Ok(())
}

pub fn apply(bounds: &mut Bounds, Constraint { kind, guard, .. }: &Constraint) -> Narrowed {
    let is_reified = matches!(guard, Guard::Iff(_));
    let guard = guard.lit();
    match kind {
        Kind::Clause(lits) => {
            clause(bounds, lits.iter().copied().chain([!guard]))?;
            if is_reified {
                lits.iter().try_for_each(|&lit| clause(bounds, [guard, !lit]))?;
            }
        }
        Kind::Linear(sum, comparison) => {
            compare(bounds, sum, *comparison, guard)?;
            if is_reified {
                compare(bounds, sum, comparison.opposite(), !guard)?;
            }
        }
        Kind::Global(Global::AllDifferent, args) => pigeonhole(bounds, args, guard)?,
        Kind::Global(Global::Table(rows), args) if bounds.is_true(guard) => {
            for (column, &view) in args.iter().enumerate() {
                if !bounds.is_in_range(view) {
                    narrow_to(bounds, view, || rows.iter().map(|row| row[column]))?;
                }
            }
        }
        Kind::Global(Global::Regular(automaton), args) if bounds.is_true(guard) => {
            for &view in args {
                if !bounds.is_in_range(view) {
                    narrow_to(bounds, view, || automaton.transitions().map(|(_, value, _)| value))?;
                }
            }
        }
        // A global constraint needs no rule here: its propagator does the rest.
        Kind::Global(..) | Kind::NotGlobal(..) => {}
        Kind::Function { function, args, result } => {
            tighten_function(bounds, *function, args, *result, bounds.is_true(guard))?;
        }
    }
    Ok(())
}

fn narrow_to<I: Iterator<Item = i64>>(
    bounds: &mut Bounds,
    view: View,
    values: impl Fn() -> I,
) -> Narrowed {
    let (min, max) = values().min().zip(values().max()).ok_or(Infeasible)?;
    bounds.narrow(view, min.into(), max.into())
}

fn clause(bounds: &mut Bounds, lits: impl IntoIterator<Item = Lit>) -> Narrowed {
    let mut possible = lits.into_iter().filter(|&lit| !bounds.is_false(lit));
    match (possible.next(), possible.next()) {
        (None, _) => Err(Infeasible),
        (Some(only), None) => bounds.assert(only),
        (Some(_), Some(_)) => Ok(()),
    }
}

/// Fewer values than variables cannot all differ.
fn pigeonhole(bounds: &mut Bounds, args: &[View], guard: Lit) -> Narrowed {
    let min = args.iter().map(|&view| bounds.min(view)).min().unwrap_or(0);
    let max = args.iter().map(|&view| bounds.max(view)).max().unwrap_or(0);
    if max - min + 1 < args.len() as i128 { bounds.assert(!guard) } else { Ok(()) }
}

fn compare(bounds: &mut Bounds, sum: &Sum, comparison: Comparison, guard: Lit) -> Narrowed {
    match comparison {
        _ if bounds.is_false(guard) => Ok(()),
        Comparison::AtMost => at_most(bounds, sum, 1, 0, guard),
        Comparison::Above => at_most(bounds, sum, -1, -1, guard),
        Comparison::Equal => {
            at_most(bounds, sum, 1, 0, guard)?;
            at_most(bounds, sum, -1, 0, guard)
        }
        Comparison::NotEqual => Ok(()),
    }
}

/// `guard → sign · sum ≤ limit`.
fn at_most(bounds: &mut Bounds, sum: &Sum, sign: i64, limit: i64, guard: Lit) -> Narrowed {
    let terms = sum.terms.iter().map(|&(a, x)| (i128::from(a), if sign < 0 { -x } else { x }));
    // What is left when every term that has a least value takes it.
    let mut slack = i128::from(limit - sign * sum.constant);
    let mut unbounded = 0;
    for (a, x) in terms.clone() {
        if bounds.has_lower(x) {
            slack -= a * i128::from(bounds.lower(x));
        } else {
            unbounded += 1;
        }
    }
    if unbounded == 0 && slack < 0 {
        return bounds.assert(!guard);
    }
    if unbounded > 1 || !bounds.is_true(guard) {
        return Ok(());
    }
    for (a, x) in terms {
        if !bounds.has_lower(x) {
            bounds.raise((-x).into(), -slack.div_euclid(a))?;
        } else if unbounded == 0 && a * i128::from(bounds.width(x)) > slack {
            bounds.raise((-x).into(), -(i128::from(bounds.lower(x)) + slack / a))?;
        }
    }
    Ok(())
}
