//! Dual fixing and dual bounds (Achterberg, Bixby, Gu, Rothberg and Weninger, 2020). If neither the
//! cost nor any constraint gains from a variable going above some value, then every solution can be
//! lowered to that value, and is no worse for it. So the value becomes a bound. A variable that
//! nothing wants higher at all, such as an unused helper, is fixed.
//!
//! This loses solutions, but never all of the best ones.

use crate::literal::{Lit, LowerBounds, Signed, View};
use crate::model::{Bounds, Comparison, Constraint, Flat, Guard, Infeasible, Kind, Sum};

/// Each pass over the equations reaches at least one more level of totals within totals.
const MAX_PASSES: usize = 4;

/// Returns whether it narrowed a variable.
pub fn narrow(flat: &mut Flat) -> Result<bool, Infeasible> {
    let needs = Needs::of(flat);
    let mut is_live = vec![false; flat.bounds.variables()];
    flat.originals.iter().for_each(|view| is_live[view.var()] = true);
    let mut has_narrowed = false;
    // A variable comes before its negation, so one that is free both ways gets its least value.
    for signed in (0..needs.enough.len()).map(Signed::from_index) {
        // Aliases and dropped definitions leave variables behind that are no longer in the model.
        let is_live = is_live[signed.var()] || needs.mentions(signed.var());
        if !is_live || needs.equations[signed.index()] > 0 {
            continue;
        }
        let enough = flat.bounds.round_up(signed, needs.enough[signed.index()]);
        let at_most = View::from(signed).at_most(enough);
        has_narrowed |= !flat.bounds.is_true(at_most);
        flat.bounds.assert(at_most)?;
    }
    Ok(has_narrowed)
}

/// What may keep each signed variable from being lowered.
struct Needs {
    /// At this value it meets every constraint that wants it high, whatever the other variables
    /// are.
    enough: Vec<i64>,
    /// The equations that want it high. They are counted apart, since some turn out not to.
    equations: Vec<u32>,
}

impl Needs {
    fn of(flat: &Flat) -> Self {
        let signed_variables = 2 * flat.bounds.variables();
        let mut needs = Needs {
            enough: vec![i64::MIN; signed_variables],
            equations: vec![0; signed_variables],
        };
        needs.want(-flat.cost.signed, i64::MAX);
        let mut equations = vec![];
        for constraint in &flat.constraints {
            match (&constraint.kind, constraint.guard) {
                (Kind::Linear(sum, Comparison::Equal), Guard::If(Lit::TRUE)) => equations.push(sum),
                _ => needs.add(constraint, &flat.bounds),
            }
        }
        for &(_, x) in equations.iter().flat_map(|equation| &equation.terms) {
            needs.equations[x.index()] += 1;
            needs.equations[(-x).index()] += 1;
        }
        for _ in 0..MAX_PASSES {
            let before = equations.len();
            equations.reverse();
            equations.retain(|equation| {
                let mut relax = |side: &Sum| needs.relax(side, &flat.bounds);
                !relax(equation) && !relax(&equation.negated())
            });
            if equations.len() == before {
                break;
            }
        }
        needs
    }

    fn mentions(&self, var: usize) -> bool {
        let is_wanted = |signed: Signed| {
            self.enough[signed.index()] > i64::MIN || self.equations[signed.index()] > 0
        };
        is_wanted(Signed::of(var)) || is_wanted(-Signed::of(var))
    }

    fn want(&mut self, signed: Signed, enough: i64) {
        let own = &mut self.enough[signed.index()];
        *own = enough.max(*own);
    }

    fn want_true(&mut self, lit: Lit) {
        self.want(lit.signed(), lit.bound());
    }

    fn want_both_ways(&mut self, var: usize) {
        self.want(Signed::of(var), i64::MAX);
        self.want(-Signed::of(var), i64::MAX);
    }

    fn add(&mut self, constraint: &Constraint, bounds: &Bounds) {
        let Guard::If(guard) = constraint.guard else {
            return constraint.variables().for_each(|var| self.want_both_ways(var));
        };
        self.want_true(!guard);
        match &constraint.kind {
            Kind::Clause(lits) => lits.iter().for_each(|&lit| self.want_true(lit)),
            Kind::Linear(sum, Comparison::AtMost) => {
                let terms = sum.terms.iter().map(|&(a, x)| (a, -x));
                self.want_enough_for(terms, sum.max(bounds), bounds);
            }
            Kind::Linear(sum, Comparison::Above) => {
                self.want_enough_for(sum.terms.iter().copied(), 1 - sum.min(bounds), bounds);
            }
            kind => kind.variables().for_each(|var| self.want_both_ways(var)),
        }
    }

    /// An inequality falls short by this much when each of these terms is at its least.
    fn want_enough_for(
        &mut self,
        terms: impl Iterator<Item = (i64, Signed)>,
        shortfall: i64,
        bounds: &Bounds,
    ) {
        for (a, x) in terms {
            self.want(x, bounds.lower(x) + num_integer::div_ceil(shortfall, a));
        }
    }

    /// If one term of the equation can always rise to make up for the others, they are free to
    /// fall. That is how the cost, which is glad to fall, passes this on to its parts. Returns
    /// whether there is such a term.
    fn relax(&mut self, equation: &Sum, bounds: &Bounds) -> bool {
        let least = equation.min(bounds);
        let is_slack = |&(a, x): &(i64, Signed)| {
            let is_free_to_rise =
                self.equations[(-x).index()] == 1 && self.enough[(-x).index()] <= bounds.lower(-x);
            let has_room = least + bounds.width(x) >= 0;
            a == 1 && is_free_to_rise && has_room && bounds.listed(x.var()).is_none()
        };
        let Some((_, slack)) = equation.terms.iter().copied().find(is_slack) else { return false };
        for &(_, x) in equation.terms.iter().filter(|&&(_, x)| x != slack) {
            self.equations[x.index()] -= 1;
        }
        true
    }
}
