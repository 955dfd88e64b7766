//! In a flat model as `flatten` leaves it, every helper follows from the variables before it.

use super::Comparison;
use super::flat::{Constraint, Flat, Guard, Kind, values_of};
use crate::literal::{Lit, MAX_VALUE};

/// Which constraint defines which helper.
pub struct Helpers {
    /// By variable.
    definitions: Vec<Option<usize>>,
    /// By constraint.
    is_definition: Vec<bool>,
}

impl Helpers {
    pub fn of(flat: &Flat) -> Self {
        let mut definitions = vec![None; flat.bounds.variables()];
        let mut is_definition = vec![false; flat.constraints.len()];
        for (place, constraint) in flat.constraints.iter().enumerate() {
            if let Some(var) = constraint.output()
                && var > flat.originals.len()
                && definitions[var].is_none()
            {
                definitions[var] = Some(place);
                is_definition[place] = true;
            }
        }
        Helpers { definitions, is_definition }
    }

    /// The place of a helper's definition.
    pub fn definition(&self, var: usize) -> Option<usize> {
        self.definitions[var]
    }

    pub fn is_definition(&self, place: usize) -> bool {
        self.is_definition[place]
    }
}

impl Constraint {
    /// The variable that it would define, if nothing had before.
    fn output(&self) -> Option<usize> {
        match (&self.kind, self.guard) {
            (_, Guard::Iff(lit)) => Some(lit.var()),
            (Kind::Function { result, .. }, _) => Some(result.var()),
            (Kind::Linear(sum, Comparison::Equal), Guard::If(Lit::TRUE)) => {
                sum.terms.last().map(|(_, total)| total.var())
            }
            _ => None,
        }
    }

    /// For a definition: sets its helper, which must still be 0. Returns false if the value is
    /// out of range, as it is in no solution.
    pub fn define(&self, values: &mut [i64]) -> bool {
        let guard = self.guard.lit();
        let value = match (&self.kind, self.guard) {
            (kind, Guard::Iff(_)) => Some(kind.holds(values).into()),
            (Kind::Function { .. }, _) if !guard.holds_at(values[guard.var()]) => Some(0),
            (Kind::Function { function, args, .. }, _) => function.value(&values_of(args, values)),
            (Kind::Linear(sum, _), _) => sum.value(values).try_into().ok(),
            _ => None,
        };
        let in_range = value.filter(|value| (-MAX_VALUE..=MAX_VALUE).contains(value));
        in_range.zip(self.output()).map(|(value, helper)| values[helper] = value).is_some()
    }
}
