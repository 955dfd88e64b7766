//! Where `x = a·y + c` always holds, `x` becomes a view of `y`, and so does a Boolean that equals
//! another or its negation.

use super::Stop;
use crate::literal::{Lit, LowerBounds, Signed, View};
use crate::model::{
    Bounds, Comparison, Constraint, Error, Flat, Guard, Infeasible, Kind, Mistake, Origin, Reduced,
    Sum,
};

/// Returns whether it found any.
pub fn merge(flat: &mut Flat) -> Result<bool, Stop> {
    let mut aliases = Aliases {
        parents: (0..flat.bounds.variables()).map(View::of).collect(),
        projected: flat.projected,
    };
    let mut is_merged = Vec::with_capacity(flat.constraints.len());
    for constraint in &flat.constraints {
        is_merged.push(match pair_equation(constraint, &flat.bounds) {
            Some(equation) => aliases.merge(&equation, &mut flat.bounds)?,
            None => false,
        });
    }
    if !is_merged.contains(&true) {
        return Ok(false);
    }
    let mut is_merged = is_merged.into_iter();
    flat.constraints.retain(|_| is_merged.next() == Some(false));
    aliases.substitute(flat)?;
    Ok(true)
}

/// The sum of two terms that the constraint makes zero, if that is all it says.
fn pair_equation(constraint: &Constraint, bounds: &Bounds) -> Option<Sum> {
    match (&constraint.kind, constraint.guard) {
        (Kind::Linear(sum, Comparison::Equal), Guard::If(Lit::TRUE)) if sum.terms.len() == 2 => {
            Some(sum.clone())
        }
        (Kind::Clause(lits), Guard::Iff(guard)) if let [only] = lits[..] => {
            Sum::new([(1, bounds.indicator(guard)?), (-1, bounds.indicator(only)?)], 0).ok()
        }
        _ => None,
    }
}

/// A union-find forest, in which each variable is a view of its parent.
struct Aliases {
    parents: Vec<View>,
    projected: usize,
}

impl Aliases {
    /// The variable as a view of its root, unless that is too large for a view.
    fn find(&mut self, var: usize) -> Option<View> {
        let mut view = View::of(var);
        loop {
            let parent = self.parents[view.var()];
            if parent.var() == view.var() {
                return Some(view);
            }
            // Path halving.
            let grandparent = parent.through(self.parents[parent.var()])?;
            self.parents[view.var()] = grandparent;
            view = view.through(grandparent)?;
        }
    }

    /// Returns whether the aliases now say all that the equation does.
    fn merge(&mut self, equation: &Sum, bounds: &mut Bounds) -> Result<bool, Infeasible> {
        let roots: Option<Vec<(i64, View)>> =
            equation.terms.iter().map(|&(a, x)| Some((x.orient(a), self.find(x.var())?))).collect();
        let Some(Ok(equation)) = roots.map(|roots| Sum::new(roots, equation.constant)) else {
            return Ok(false);
        };
        let Reduced { sum, is_exact } = equation.divided();
        // The earlier variable stays if it can, and always if it is in the projection. So
        // solutions keep their order.
        let (replaced, (factor, kept)) = match sum.terms[..] {
            _ if !is_exact => return Err(Infeasible),
            [] => return Ok(sum.constant == 0),
            [earlier, (1, later)] => (later, earlier),
            [(1, earlier), later] if earlier.var() > self.projected => (earlier, later),
            _ => return Ok(false),
        };
        let sign = -replaced.orient(1);
        let view = View::from(kept).affine(sign * factor, sign * sum.constant);
        let Some(view) = view.filter(|view| view.is_small()) else { return Ok(false) };
        hand_over_domain(replaced, view, bounds)?;
        self.parents[replaced.var()] = view;
        Ok(true)
    }

    fn substitute(mut self, flat: &mut Flat) -> Result<(), Mistake> {
        let overflow = |origin| Mistake::new(Error::Overflow, origin);
        let roots: Option<Vec<View>> = (0..self.parents.len()).map(|var| self.find(var)).collect();
        let roots = roots.ok_or(overflow(Origin::Objective))?;
        for constraint in &mut flat.constraints {
            if constraint.variables().any(|var| roots[var].var() != var) {
                let origin = constraint.origin;
                constraint.substitute(|var| roots[var]).map_err(|_| overflow(origin))?;
            }
        }
        let items = flat.branchings.iter_mut().flat_map(|branching| &mut branching.items);
        for view in flat.originals.iter_mut().chain([&mut flat.cost]).chain(items) {
            *view = view.through(roots[view.var()]).ok_or(overflow(Origin::Objective))?;
        }
        Ok(())
    }
}

/// Keeps a view within the domain of the variable that it replaces.
fn hand_over_domain(replaced: Signed, view: View, bounds: &mut Bounds) -> Result<(), Infeasible> {
    let old = View::of(replaced.var());
    bounds.narrow(view, bounds.min(old), bounds.max(old))?;
    let Some(listed) = bounds.listed(old.var()) else { return Ok(()) };
    // Values this far out could overflow below, and a model that still has them is refused.
    if !bounds.is_in_range(old) {
        return bounds.narrow(view, listed[0].into(), listed[listed.len() - 1].into());
    }
    let possible = listed.iter().filter(|&&value| view.can_equal(value));
    let mut values = Vec::from_iter(possible.map(|&value| view.underlying(value)));
    values.sort_unstable();
    bounds.keep_values(view.var(), values)
}
