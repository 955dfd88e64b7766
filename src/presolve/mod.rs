//! From a flat model to a simpler one with the same solutions, a step to a file. It runs once for
//! a search, and each thread then loads the result.

mod aliases;
mod cases;
mod definitions;
mod function_bounds;
mod inspect;
mod objective;
mod range;
mod rows;
mod simplify;
mod tighten;

use crate::literal::{Lit, View};
use crate::model::{
    Bounds, Constraint, Flat, Infeasible, Kind, Mistake, Model, Origin, Purpose, Sum,
};

pub struct Presolved {
    pub flat: Flat,
    /// The cost as a sum, with each total replaced by its parts.
    pub cost_terms: Sum,
    /// The model's own variables that are left to choose, in order.
    pub decisions: Vec<usize>,
    /// Whether presolve alone showed that there is no solution.
    pub is_refuted: bool,
    /// The definitions that are no longer whole, each after those that it depends on.
    dropped: Vec<definitions::Definition>,
}

/// Why presolve ended early.
enum Stop {
    Infeasible,
    Mistake(Mistake),
}

impl From<Infeasible> for Stop {
    fn from(_: Infeasible) -> Self {
        Stop::Infeasible
    }
}

impl From<Mistake> for Stop {
    fn from(mistake: Mistake) -> Self {
        Stop::Mistake(mistake)
    }
}

impl Model {
    pub(crate) fn presolve(&self, purpose: Purpose) -> Result<Presolved, Mistake> {
        let within_range = |flat: Flat| range::check(&flat).map(|()| flat).map_err(Stop::from);
        let narrowed = match self.narrowed(purpose, Aliases::Merge).and_then(within_range) {
            // An alias moves its offset into sums, which may then overflow when they did not.
            Err(Stop::Mistake(_)) => self.narrowed(purpose, Aliases::Keep).and_then(within_range),
            result => result,
        };
        let is_refuted = matches!(narrowed, Err(Stop::Infeasible));
        let mut flat = match narrowed {
            Ok(flat) => flat,
            Err(Stop::Infeasible) => self.refuted(),
            Err(Stop::Mistake(mistake)) => return Err(mistake),
        };
        simplify::drop_fixed_literals(&mut flat);
        let definitions::Outcome { is_defined, dropped } = definitions::keep_needed(&mut flat);
        let mut decisions = Vec::from_iter(flat.originals.iter().map(|view| view.var()));
        decisions.retain(|&var| var != 0 && !is_defined[var]);
        decisions.sort_unstable();
        decisions.dedup();
        Ok(Presolved { cost_terms: objective::terms(&flat), flat, decisions, is_refuted, dropped })
    }

    /// The steps that keep every constraint's meaning, and find what bounds they can.
    fn narrowed(&self, purpose: Purpose, aliases: Aliases) -> Result<Flat, Stop> {
        let mut flat = self.flatten(purpose)?;
        if flat.bounds.has_empty_domain {
            return Err(Stop::Infeasible);
        }
        if aliases == Aliases::Merge {
            aliases::merge(&mut flat)?;
        }
        tighten::tighten(&mut flat)?;
        cases::narrow(&mut flat)?;
        Ok(flat)
    }

    /// The flat model as it was written, with bounds. `None` if it is refuted or refused.
    #[cfg(test)]
    pub(crate) fn with_bounds_only(&self, purpose: Purpose) -> Option<Flat> {
        self.narrowed(purpose, Aliases::Keep).ok().filter(|flat| range::check(flat).is_ok())
    }

    /// The simplest flat model with no solution.
    fn refuted(&self) -> Flat {
        let mut bounds = Bounds::default();
        bounds.add(&(0..=0).into());
        Flat {
            bounds,
            constraints: vec![Constraint::implied(Lit::TRUE, Kind::clause([]), Origin::Objective)],
            originals: vec![View::constant(0); self.variables()],
            projected: 0,
            cost: View::constant(0),
            rule_guards: vec![],
            branchings: vec![],
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Aliases {
    Merge,
    Keep,
}

impl Presolved {
    /// From the values of the flat model's variables in a solution, those of the model's own.
    pub fn postsolve(&self, mut values: Vec<i64>) -> Vec<i64> {
        self.dropped.iter().for_each(|definition| definition.restore(&mut values));
        self.flat.originals.iter().map(|view| view.value_at(values[view.var()])).collect()
    }

    /// A flat model as it is, in which every variable is to be chosen.
    #[cfg(test)]
    pub fn unchanged(flat: Flat) -> Self {
        let decisions = flat.originals.iter().map(|view| view.var()).collect();
        Presolved {
            flat,
            cost_terms: Sum::default(),
            decisions,
            is_refuted: false,
            dropped: vec![],
        }
    }
}
