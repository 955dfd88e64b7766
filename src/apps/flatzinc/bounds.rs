//! Finite domains for variables that are declared without. The solver proves what bounds it can,
//! and the rest are assumed.

use std::ops::RangeInclusive;

use super::program::{Goal, Program, Value};
use super::set::Set;
use super::translate::{Fault, Translation, translate};

/// An end beyond this counts as no bound. It leaves the engine room for offsets.
const LIMIT: i64 = csp::MAX_VALUE / 2;
/// How far an assumed range reaches from zero, or past the one bound that there is. It is Gecode's
/// range, so that a model which takes the least value there is gets the same one.
const ASSUMED: i64 = i32::MAX as i64 - 1;
const MAX_ROUNDS: usize = 4;

fn is_wide(range: &RangeInclusive<i64>) -> bool {
    *range.start() < -LIMIT || *range.end() > LIMIT
}

/// Some domains are too wide, so the search covers only a part of each.
pub struct Assumptions {
    /// By variable: a domain that holds every solution.
    proved: Vec<Set>,
    /// By variable: the part of that which is searched.
    searched: Vec<Set>,
}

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

fn count_wide(domains: &[Set]) -> usize {
    domains.iter().map(Set::ends).filter(|&(low, high)| is_wide(&(low..=high))).count()
}

/// `None` if there is no solution, or the model has a mistake that solving will report.
fn proved_ranges(translation: &Translation) -> Option<Vec<RangeInclusive<i64>>> {
    translation.model.bounds(translation.vars.iter().copied()).ok()?
}

/// A model in which every variable is bounded.
pub fn translate_bounded(program: &Program) -> Result<(Translation, Option<Assumptions>), Fault> {
    let mut domains = Vec::from_iter(program.variables.iter().map(|own| own.domain.clone()));
    // A power is translated by the domains of its arguments, so new bounds can lead to more.
    for _ in 0..MAX_ROUNDS {
        let translation = translate(program, domains.clone())?;
        let wide = count_wide(&domains);
        let proved = if wide > 0 { proved_ranges(&translation) } else { None };
        let Some(proved) = proved.filter(|ranges| ranges.iter().any(is_wide)) else {
            return Ok((translation, None));
        };
        for (domain, range) in domains.iter_mut().zip(proved) {
            *domain = domain.within(*range.start(), *range.end());
        }
        if count_wide(&domains) == wide {
            break;
        }
    }
    let mut searched = Vec::from_iter(domains.iter().map(|domain| domain.within(-LIMIT, LIMIT)));
    // Bounds that the user gave are followed as far as they can be, unless a sum could overflow.
    let widest = has_only_given_bounds(program).then(|| translate(program, searched.clone()).ok());
    let translation = match widest.flatten().filter(|own| own.model.validate().is_ok()) {
        Some(translation) => translation,
        None => {
            searched = domains.iter().map(assumed).collect();
            translate(program, searched.clone())?
        }
    };
    Ok((translation, Some(Assumptions { proved: domains, searched })))
}

fn has_only_given_bounds(program: &Program) -> bool {
    let mut ends = program.variables.iter().map(|own| own.domain.ends());
    ends.all(|(min, max)| min > i64::MIN && max < i64::MAX)
}

/// Why a search that had to assume ranges found nothing, if no bounds could have helped it.
pub fn out_of_range(program: &Program) -> Option<String> {
    has_only_given_bounds(program).then(|| {
        format!(
            "there is no solution in the range that can be searched: values within ±{LIMIT}, \
             and sums within ±2^61. Scale the numbers down"
        )
    })
}

/// The part of a domain that the search covers.
fn assumed(domain: &Set) -> Set {
    let (mut min, mut max) = domain.ends();
    if min < -LIMIT {
        min = max.clamp(-LIMIT, 0) - ASSUMED;
    }
    if max > LIMIT {
        max = min.clamp(0, LIMIT) + ASSUMED;
    }
    domain.within(min, max)
}

impl Assumptions {
    /// Whether the ranges hold every solution, or every one that beats the `best` objective.
    pub fn lose_nothing(&self, program: &Program, best: Option<i64>) -> bool {
        let Ok(mut open) = translate(program, self.proved.clone()) else { return false };
        if let Some((objective, best)) = open.objective.as_ref().zip(best) {
            open.model.require(match program.goal {
                Goal::Maximise(_) => objective.gt(best),
                Goal::Minimise(_) | Goal::Satisfy => objective.lt(best),
            });
        }
        let Ok(needed) = open.model.bounds(open.vars) else { return false };
        let is_covered = |(var, needed): (usize, RangeInclusive<i64>)| {
            let size = |domain: &Set| domain.within(*needed.start(), *needed.end()).size();
            size(&self.proved[var]) == size(&self.searched[var])
        };
        needed.is_none_or(|needed| needed.into_iter().enumerate().all(is_covered))
    }
}
