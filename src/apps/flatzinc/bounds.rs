//! Finite domains for variables that are declared without. The solver proves what bounds it can,
//! and the rest are assumed.

use std::ops::RangeInclusive;

use super::program::{Goal, Program, Value};
use super::set::Set;
use super::translate::{Fault, Translation, translate};

/// An end beyond this counts as no bound. It leaves the engine room for offsets.
const LIMIT: i64 = csp::MAX_VALUE / 2;
/// How far an assumed range reaches from zero, or past the one bound that there is.
const ASSUMED: i64 = i32::MAX as i64;

fn is_wide(range: &RangeInclusive<i64>) -> bool {
    *range.start() < -LIMIT || *range.end() > LIMIT
}

/// By variable: the range that the search covers, if that was assumed.
pub struct Assumptions(Vec<Option<RangeInclusive<i64>>>);

/// Folds each `set_in` into its variable's domain.
pub fn fold_memberships(program: &mut Program) {
    let variables = &mut program.variables;
    program.constraints.retain(|constraint| match (&*constraint.name, &constraint.args[..]) {
        ("set_in", [Value::Var(var), Value::Set(set)]) => {
            variables[*var].domain = variables[*var].domain.intersection(set);
            false
        }
        _ => true,
    });
}

fn declared_domains(program: &Program) -> Vec<Set> {
    program.variables.iter().map(|variable| variable.domain.clone()).collect()
}

/// `None` if there is no solution, or the model has a mistake that solving will report.
fn proved_ranges(translation: &Translation) -> Option<Vec<RangeInclusive<i64>>> {
    translation.model.bounds(translation.vars.iter().copied()).ok()?
}

/// A model in which every variable is bounded.
pub fn translate_bounded(program: &Program) -> Result<(Translation, Assumptions), Fault> {
    let declared = translate(program, declared_domains(program))?;
    let mut ends = program.variables.iter().map(|variable| variable.domain.ends());
    let is_any_open = ends.any(|(low, high)| is_wide(&(low..=high)));
    let proved = if is_any_open { proved_ranges(&declared) } else { None };
    let Some(proved) = proved.filter(|ranges| ranges.iter().any(is_wide)) else {
        return Ok((declared, Assumptions(vec![])));
    };
    let narrow = |(domain, range): (Set, &RangeInclusive<i64>)| {
        let (min, max) = assume(range).into_inner();
        domain.within(min, max)
    };
    let domains = declared_domains(program).into_iter().zip(&proved).map(narrow).collect();
    let assumed = proved.iter().map(|range| is_wide(range).then(|| assume(range))).collect();
    Ok((translate(program, domains)?, Assumptions(assumed)))
}

fn assume(proved: &RangeInclusive<i64>) -> RangeInclusive<i64> {
    let (mut min, mut max) = proved.clone().into_inner();
    if min < -LIMIT {
        min = max.clamp(-LIMIT, 0) - ASSUMED;
    }
    if max > LIMIT {
        max = min.clamp(0, LIMIT) + ASSUMED;
    }
    min..=max
}

impl Assumptions {
    /// Whether the ranges hold every solution, or every one that beats the `best` objective.
    pub fn lose_nothing(&self, program: &Program, best: Option<i64>) -> bool {
        if self.0.is_empty() {
            return true;
        }
        let Ok(mut declared) = translate(program, declared_domains(program)) else { return false };
        if let Some((objective, best)) = declared.objective.as_ref().zip(best) {
            declared.model.require(match program.goal {
                Goal::Maximise(_) => objective.gt(best),
                Goal::Minimise(_) | Goal::Satisfy => objective.lt(best),
            });
        }
        let Ok(proved) = declared.model.bounds(declared.vars) else { return false };
        let covers = |(assumed, proved): (&Option<RangeInclusive<i64>>, RangeInclusive<i64>)| {
            assumed
                .as_ref()
                .is_none_or(|own| own.contains(proved.start()) && own.contains(proved.end()))
        };
        proved.is_none_or(|proved| self.0.iter().zip(proved).all(covers))
    }
}
