//! Which literal to split a case on. Any choice is sound, and a good one keeps the cases few.

use super::Prober;
use crate::literal::{Lit, LowerBounds, MAX_VALUE, Signed, View};
use crate::model::{Bounds, Comparison, Constraint, Guard, Kind};

/// A variable up to this width may be taken value by value.
const MAX_SMALL_WIDTH: i64 = 256;

pub struct Split {
    /// The case to search first. Its negation is the other.
    pub first: Lit,
    /// Whether the other case may need more splits too.
    pub is_guess: bool,
}

impl Prober<'_> {
    /// The changes from `root` on are those of the present case.
    pub(super) fn choose_split(&mut self, target: Signed, root: usize) -> Option<Split> {
        let var = target.var();
        // Deny all that would bound the target. If that is possible, the search ends at once.
        if let Some(lit) = self.find_on(var, |own, bounds| bounding_literal(own, bounds, target)) {
            return Some(Split { first: !lit, is_guess: false });
        }
        // Then look for a contradiction, among the earliest consequences first.
        let near_changes = (root..self.bounds.trail().len()).find_map(|place| {
            let (changed, _) = self.bounds.trail()[place];
            self.find_on(changed.var(), |other, bounds| undecided_literal(other, bounds, var))
        });
        // A constraint on the target may bound it only once other variables have their cases.
        let first = near_changes
            .or_else(|| self.find_on(var, |own, bounds| splittable(own.guard.lit(), bounds)))
            .or_else(|| self.find_on(var, least_of_small_variable))?;
        Some(Split { first, is_guess: true })
    }

    /// The first literal that `pick` finds in a constraint on the variable.
    fn find_on(
        &mut self,
        var: usize,
        pick: impl Fn(&Constraint, &Bounds) -> Option<Lit>,
    ) -> Option<Lit> {
        let mut work = 0;
        let found = self.constraints_on(var).find_map(|constraint| {
            work += constraint.variables().count() as i64;
            pick(constraint, &self.bounds)
        });
        self.work -= work;
        found
    }
}

/// The literal, if it is open, and the bounds can hold both it and its negation.
fn splittable(lit: Lit, bounds: &Bounds) -> Option<Lit> {
    (bounds.is_open(lit) && lit.bound().abs() < MAX_VALUE).then_some(lit)
}

/// An open literal that gives the target a lower bound if it is true.
fn bounding_literal(constraint: &Constraint, bounds: &Bounds, target: Signed) -> Option<Lit> {
    let on_target = |lit: Lit| {
        let lit = if lit.signed() == -target { !lit } else { lit };
        if lit.signed() == target { splittable(lit, bounds) } else { None }
    };
    let in_kind = match &constraint.kind {
        Kind::Clause(lits) => lits.iter().copied().find_map(on_target),
        Kind::Linear(sum, comparison) => {
            let &(_, own) = sum.terms.iter().find(|(_, x)| x.var() == target.var())?;
            // The target's lower bound comes from the upper ones of the terms on its side.
            let is_positive = own == target;
            let bounding = if is_positive { Comparison::Above } else { Comparison::AtMost };
            let mut others = sum.terms.iter().filter(|&&(_, x)| x != own);
            let is_ready = others.all(|&(_, x)| bounds.has_lower(if is_positive { -x } else { x }));
            let mut sides = constraint.guard.sides(*comparison);
            let side = sides.find(|&(_, side)| side == bounding || side == Comparison::Equal);
            side.and_then(|(guard, _)| if is_ready { splittable(guard, bounds) } else { None })
        }
        Kind::Global(..) | Kind::NotGlobal(..) | Kind::Function { .. } => None,
    };
    in_kind.or_else(|| on_target(constraint.guard.lit()))
}

/// A literal of a clause that is not met yet, or a value of a small variable in another constraint.
fn undecided_literal(constraint: &Constraint, bounds: &Bounds, target: usize) -> Option<Lit> {
    match (&constraint.kind, constraint.guard) {
        (Kind::Clause(lits), _) if lits.iter().any(|&lit| bounds.is_true(lit)) => None,
        (Kind::Clause(lits), _) => lits.iter().find_map(|&lit| splittable(lit, bounds)),
        // y ≠ x says nothing of a wide y, whichever value x has.
        (kind, _) if kind.variables().any(|var| var == target) => None,
        (_, Guard::If(guard)) if !bounds.is_true(guard) => None,
        (_, Guard::Iff(guard)) if bounds.is_open(guard) => None,
        _ => least_of_small_variable(constraint, bounds),
    }
}

fn least_of_small_variable(constraint: &Constraint, bounds: &Bounds) -> Option<Lit> {
    let mut vars = constraint.kind.variables().map(Signed::of);
    let small = vars.find(|&x| (1..=MAX_SMALL_WIDTH).contains(&bounds.width(x)))?;
    splittable(View::from(small).at_most(bounds.lower(small)), bounds)
}
