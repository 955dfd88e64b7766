//! What follows from a case: the rules of `tighten`, and two more that show when the conditions of
//! a list of cases cannot all be false.

use rustc_hash::FxHashMap;

use super::Prober;
use crate::literal::{Lit, LowerBounds, Signed};
use crate::model::{Bounds, Comparison, Constraint, Infeasible, Kind, Sum};
use crate::presolve::rows::{Claim, Interval, are_parallel};
use crate::presolve::tighten::{Narrowed, apply};

/// How often one variable wakes its constraints in one propagation. Bounds can creep without end.
const MAX_WAKES: u32 = 4;

impl Prober<'_> {
    /// Follows the changes from this place of the trail on. It may stop short of a fixpoint.
    pub(super) fn propagate(&mut self, mut next: usize) -> Narrowed {
        let mut wakes: FxHashMap<Signed, u32> = FxHashMap::default();
        while self.work > 0
            && let Some(&(signed, _)) = self.bounds.trail().get(next)
        {
            next += 1;
            let wakes = wakes.entry(signed).or_default();
            *wakes += 1;
            if *wakes > MAX_WAKES {
                continue;
            }
            for rank in 0..self.occurrences[signed.var()].len() {
                let place = self.occurrences[signed.var()][rank];
                let constraint = &self.constraints[place as usize];
                self.visit(constraint)?;
                if constraint.guard.lit().var() == signed.var() {
                    self.check_parallel_rows(constraint)?;
                }
            }
        }
        Ok(())
    }

    /// A case follows only its own changes, so none may be left over from before it.
    pub(super) fn propagate_root(&mut self) -> Narrowed {
        let work = self.work;
        self.constraints.iter().try_for_each(|constraint| self.visit(constraint))?;
        self.propagate(0)?;
        self.work = work;
        Ok(())
    }

    fn visit(&mut self, constraint: &Constraint) -> Narrowed {
        self.work -= constraint.variables().count() as i64;
        apply(&mut self.bounds, constraint)?;
        if let Kind::Linear(sum, comparison) = &constraint.kind {
            for (guard, comparison) in constraint.guard.sides(*comparison) {
                if comparison == Comparison::NotEqual {
                    not_zero(&mut self.bounds, sum, guard)?;
                }
            }
        }
        Ok(())
    }

    /// Bounds cannot show that x < y, x = y and x > y leave no other case.
    fn check_parallel_rows(&mut self, constraint: &Constraint) -> Narrowed {
        let row = active_row(constraint, &self.bounds);
        let Some((sum, _)) = row.filter(|(sum, _)| sum.terms.len() > 1) else { return Ok(()) };
        let vars = sum.terms.iter().map(|(_, x)| x.var());
        let rarest = vars.min_by_key(|&var| self.occurrences[var].len()).expect("it has terms");
        self.work -= self.occurrences[rarest].len() as i64;
        let rows = self.constraints_on(rarest).filter_map(|other| active_row(other, &self.bounds));
        let parallel = rows.filter(|(other, _)| are_parallel(sum, other));
        let claims = Vec::from_iter(parallel.map(|(sum, comparison)| Claim::of(sum, comparison)));
        let intervals = claims.iter().map(|claim| claim.interval());
        let allowed = intervals.fold(Interval::ALL, Interval::intersection);
        if allowed.is_empty() || claims.iter().any(|claim| claim.truth(allowed) == Some(false)) {
            return Err(Infeasible);
        }
        Ok(())
    }
}

/// The comparison that a linear constraint requires, now that its guard is settled.
fn active_row<'a>(constraint: &'a Constraint, bounds: &Bounds) -> Option<(&'a Sum, Comparison)> {
    let Kind::Linear(sum, comparison) = &constraint.kind else { return None };
    let mut sides = constraint.guard.sides(*comparison);
    sides.find(|&(guard, _)| bounds.is_true(guard)).map(|(_, comparison)| (sum, comparison))
}

/// `guard → sum ≠ 0`. With one open term left, that can take a value off the end of its domain.
fn not_zero(bounds: &mut Bounds, sum: &Sum, guard: Lit) -> Narrowed {
    let mut rest = i128::from(sum.constant);
    let mut open = None;
    for &(a, x) in &sum.terms {
        if bounds.width(x) == 0 {
            rest += i128::from(a) * i128::from(bounds.lower(x));
        } else if open.replace((i128::from(a), x)).is_some() {
            return Ok(());
        }
    }
    let Some((a, x)) = open else { return if rest == 0 { bounds.assert(!guard) } else { Ok(()) } };
    if !bounds.is_true(guard) {
        return Ok(());
    }
    for (a, end) in [(a, x), (-a, -x)] {
        let least = i128::from(bounds.lower(end));
        if bounds.has_lower(end) && a * least + rest == 0 {
            bounds.raise(end.into(), least + 1)?;
        }
    }
    Ok(())
}
