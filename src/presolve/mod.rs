//! From a flat model to a simpler one, a step to a file. It runs once for a search, and each thread
//! then loads the result.

mod aliases;
mod cases;
mod coefficients;
mod definitions;
mod dual;
mod exclusions;
mod function_bounds;
mod inspect;
mod objective;
mod parallel;
mod range;
mod rows;
mod simplify;
#[cfg(test)]
mod tests;
mod tighten;

use crate::literal::{Lit, View};
use crate::model::{
    Bounds, Constraint, Flat, Infeasible, Kind, Mistake, Model, Origin, Purpose, Sum,
};

/// Each round is a few passes over the model, and few models gain from more.
const MAX_ROUNDS: usize = 4;

/// What presolve must leave as it is. Each allows more steps than the one before.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keep {
    /// The textbook's methods search the model as it was written, and take only bounds from here.
    Constraints,
    /// Every solution of the projection, under every choice of named rules.
    Solutions,
    /// One of the best solutions. If the model declares an order, this is the same as `Solutions`.
    Optimum,
}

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
    pub(crate) fn presolve(&self, purpose: Purpose, keep: Keep) -> Result<Presolved, Mistake> {
        let presolved = match self.run_steps(purpose, keep, Aliases::Merge) {
            // An alias moves its offset into sums, which may then overflow when they did not.
            Err(Stop::Mistake(_)) => self.run_steps(purpose, keep, Aliases::Keep),
            result => result,
        };
        match presolved {
            Ok(presolved) => Ok(presolved),
            Err(Stop::Infeasible) => Ok(self.refuted()),
            Err(Stop::Mistake(mistake)) => Err(mistake),
        }
    }

    /// A flat model with the same solutions, in which each helper still has its whole definition.
    /// `None` if it is refuted or refused.
    pub(crate) fn with_definitions(&self) -> Option<Flat> {
        self.simplified(Purpose::Optimise, Keep::Solutions, Aliases::Merge).ok()
    }

    fn simplified(&self, purpose: Purpose, keep: Keep, aliases: Aliases) -> Result<Flat, Stop> {
        let mut flat = self.narrowed(purpose, aliases)?;
        range::check(&flat)?;
        simplify::drop_fixed_literals(&mut flat);
        if keep != Keep::Constraints {
            // The guard of a named rule must stay a variable of its own.
            let aliases = if purpose == Purpose::Explain { Aliases::Keep } else { aliases };
            simplify_in_rounds(&mut flat, aliases)?;
        }
        Ok(flat)
    }

    fn run_steps(&self, purpose: Purpose, keep: Keep, aliases: Aliases) -> Result<Presolved, Stop> {
        let mut flat = self.simplified(purpose, keep, aliases)?;
        // The steps after this see which way each guard works. None of them may replace a variable,
        // since the dropped definitions would still mention it.
        let definitions::Outcome { is_defined, dropped } = definitions::keep_needed(&mut flat);
        if keep == Keep::Optimum && flat.branchings.is_empty() {
            narrow_dually_in_rounds(&mut flat)?;
        }
        if keep != Keep::Constraints {
            exclusions::add_clauses(&mut flat);
            coefficients::tighten(&mut flat);
        }
        let mut decisions = Vec::from_iter(flat.originals.iter().map(|view| view.var()));
        decisions.retain(|&var| var != 0 && !is_defined[var]);
        decisions.sort_unstable();
        decisions.dedup();
        let cost_terms = objective::terms(&flat);
        Ok(Presolved { flat, cost_terms, decisions, is_refuted: false, dropped })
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
    pub(crate) fn refuted(&self) -> Presolved {
        let mut bounds = Bounds::default();
        bounds.add(&(0..=0).into());
        let flat = Flat {
            bounds,
            constraints: vec![Constraint::implied(Lit::TRUE, Kind::clause([]), Origin::Objective)],
            originals: vec![View::constant(0); self.variables()],
            projected: 0,
            cost: View::constant(0),
            rule_guards: vec![],
            branchings: vec![],
        };
        let cost_terms = Sum::default();
        Presolved { flat, cost_terms, decisions: vec![], is_refuted: true, dropped: vec![] }
    }
}

/// Fixed variables leave shorter rows, which give aliases and parallel rows, which fix more.
fn simplify_in_rounds(flat: &mut Flat, aliases: Aliases) -> Result<(), Stop> {
    for _ in 0..MAX_ROUNDS {
        let changes = flat.bounds.changes;
        simplify::reduce_rows(flat)?;
        parallel::merge(flat)?;
        let has_merged = aliases == Aliases::Merge && aliases::merge(flat)?;
        if !has_merged && flat.bounds.changes == changes {
            break;
        }
        tighten::tighten(flat)?;
        if has_merged {
            range::check(flat)?;
        }
        simplify::drop_fixed_literals(flat);
    }
    Ok(())
}

/// A fixed variable settles constraints, which then hold no other variable back.
fn narrow_dually_in_rounds(flat: &mut Flat) -> Result<(), Infeasible> {
    for _ in 0..MAX_ROUNDS {
        if !dual::narrow(flat)? {
            break;
        }
        tighten::tighten(flat)?;
        simplify::drop_fixed_literals(flat);
        simplify::reduce_rows(flat)?;
    }
    Ok(())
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
