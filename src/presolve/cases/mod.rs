//! Bounds through cases: a variable that is bounded in each case gets the hull of those bounds.
//! From `if b then y = 4 else y = 5`, that gives 4 ≤ y ≤ 5. It is probing (Savelsbergh, 1994),
//! taken as deep as the cases are nested.
//!
//! For each missing bound, a small depth-first search splits on literals until every case has such
//! a bound, or has failed. One case with neither ends the search, so a hopeless one is a single
//! dive.

mod propagation;
mod splitting;

use std::collections::{BTreeSet, VecDeque};

use smallvec::SmallVec;

use super::tighten::{Narrowed, tighten};
use crate::literal::{Lit, LowerBounds, MAX_VALUE, Signed};
use crate::model::{Bounds, Constraint, Flat, Guard, Infeasible, Kind};

/// A range wider than this is likely to stand in for no bounds at all.
const MAX_NARROW_WIDTH: i64 = 1 << 24;
/// Cases must cut a quarter off such a range. Less could be had a step at a time for ever.
const CUT_DIVISOR: i64 = 4;
/// If no bound is missing then none is needed, so only small models get a search, and a short one.
const MAX_CONSTRAINTS_IF_BOUNDED: usize = 10_000;
/// A unit of work is a variable of a constraint that is visited.
const WORK_IF_BOUNDED: i64 = 200_000;
/// The work allowed if a bound is missing: this, and more for a larger model and for each success.
const BASE_WORK: i64 = 5_000_000;
const WORK_PER_OCCURRENCE: i64 = 4;
const WORK_PER_BOUND_FOUND: i64 = 1_000;
/// The most splits above one case that do not bound the target on either side.
const MAX_GUESSES: usize = 24;

pub fn narrow(flat: &mut Flat) -> Narrowed {
    let targets = targets(flat);
    if targets.is_empty() {
        return Ok(());
    }
    let mut prober = Prober::new(flat, &targets);
    prober.propagate_root()?;
    prober.narrow_all(targets)?;
    let found = prober.bounds;
    for &(signed, _) in found.trail() {
        flat.bounds.raise(signed.into(), found.lower(signed).into())?;
    }
    if found.trail().is_empty() { Ok(()) } else { tighten(flat) }
}

/// The signed variables whose lower bounds are worth a search.
fn targets(Flat { bounds, constraints, .. }: &Flat) -> Vec<Signed> {
    let in_constraints = |is_target: &dyn Fn(&Constraint, Signed) -> bool| {
        let mut targets = BTreeSet::new();
        for constraint in constraints {
            let sides = constraint.variables().map(Signed::of).flat_map(|x| [x, -x]);
            targets.extend(sides.filter(|&signed| is_target(constraint, signed)));
        }
        Vec::from_iter(targets)
    };
    let mut all = (0..2 * bounds.variables()).map(Signed::from_index);
    // A model is refused for a missing bound, so those get all the work if there are any.
    if !all.all(|signed| bounds.has_lower(signed)) {
        let missing = in_constraints(&|_, signed| !bounds.has_lower(signed));
        if !missing.is_empty() {
            return missing;
        }
    }
    if constraints.len() > MAX_CONSTRAINTS_IF_BOUNDED {
        return vec![];
    }
    in_constraints(&|constraint, signed| {
        let has_cases =
            constraint.guard != Guard::If(Lit::TRUE) || matches!(constraint.kind, Kind::Clause(_));
        has_cases && bounds.width(signed) > MAX_NARROW_WIDTH
    })
}

struct Prober<'a> {
    constraints: &'a [Constraint],
    /// By variable: the places of its constraints.
    occurrences: Vec<SmallVec<u32, 4>>,
    /// Those of the present case.
    bounds: Bounds,
    /// By signed variable: the lower bound that is sought. Only targets fall short of theirs.
    goals: Vec<i64>,
    /// What is left to spend.
    work: i64,
}

/// The other side of a split, which is still to be searched.
struct Pending {
    lit: Lit,
    /// The length of the trail at the split.
    trail: usize,
    guesses: usize,
}

/// The bounds that rose in every case so far, each to at least this.
type Hull = Vec<(Signed, i64)>;

impl<'a> Prober<'a> {
    fn new(flat: &'a Flat, targets: &[Signed]) -> Self {
        let mut occurrences = vec![SmallVec::new(); flat.bounds.variables()];
        let mut work = BASE_WORK;
        for (place, constraint) in (0..).zip(&flat.constraints) {
            for var in constraint.variables().filter(|&var| var != 0) {
                occurrences[var].push(place);
                work += WORK_PER_OCCURRENCE;
            }
        }
        let bounds = flat.bounds.with_trail();
        let mut goals = vec![i64::MIN; 2 * bounds.variables()];
        for &target in targets {
            goals[target.index()] = -MAX_VALUE;
            if bounds.has_lower(target) {
                goals[target.index()] = bounds.lower(target) + bounds.width(target) / CUT_DIVISOR;
                work = WORK_IF_BOUNDED;
            }
        }
        Prober { constraints: &flat.constraints, occurrences, bounds, goals, work }
    }

    fn falls_short(&self, signed: Signed) -> bool {
        self.bounds.lower(signed) < self.goals[signed.index()]
    }

    fn constraints_on(&self, var: usize) -> impl Iterator<Item = &'a Constraint> {
        let constraints = self.constraints;
        self.occurrences[var].iter().map(move |&place| &constraints[place as usize])
    }

    fn narrow_all(&mut self, targets: Vec<Signed>) -> Narrowed {
        let mut is_queued = vec![false; self.goals.len()];
        targets.iter().for_each(|target| is_queued[target.index()] = true);
        let mut queue = VecDeque::from(targets);
        while self.work > 0
            && let Some(target) = queue.pop_front()
        {
            is_queued[target.index()] = false;
            if !self.falls_short(target) {
                continue;
            }
            // In a chain of cases, each bound that is found lets the next one be found.
            for var in self.narrow_one(target)? {
                for next in self.targets_beside(var) {
                    if !std::mem::replace(&mut is_queued[next.index()], true) {
                        queue.push_back(next);
                    }
                }
            }
        }
        Ok(())
    }

    /// Returns the variables that met a goal.
    fn narrow_one(&mut self, target: Signed) -> Result<Vec<usize>, Infeasible> {
        let root = self.bounds.trail().len();
        let hull = self.search(target);
        self.bounds.undo(root);
        for (signed, bound) in hull? {
            self.bounds.raise(signed.into(), bound.into())?;
        }
        self.propagate(root)?;
        let changes = self.bounds.trail()[root..].iter();
        let met = changes.filter(|&&(x, old)| old < self.goals[x.index()] && !self.falls_short(x));
        let vars = Vec::from_iter(met.map(|(signed, _)| signed.var()));
        self.work += WORK_PER_BOUND_FOUND * vars.len() as i64;
        Ok(vars)
    }

    fn targets_beside(&mut self, var: usize) -> Vec<Signed> {
        let neighbours = self.constraints_on(var).flat_map(Constraint::variables).map(Signed::of);
        let mut targets = Vec::from_iter(neighbours.flat_map(|signed| [signed, -signed]));
        self.work -= targets.len() as i64;
        targets.retain(|&signed| self.falls_short(signed));
        targets
    }

    /// The hull of cases that each meet the target's goal. It is empty if none are found.
    fn search(&mut self, target: Signed) -> Result<Hull, Infeasible> {
        let root = self.bounds.trail().len();
        // One target must not use up what the others need.
        let reserve = self.work / 2;
        let mut hull: Option<Hull> = None;
        let mut pending = vec![];
        let mut guesses = 0;
        let mut is_possible = true;
        while self.work > reserve {
            if is_possible && self.falls_short(target) {
                let Some(split) = self.choose_split(target, root) else { break };
                let trail = self.bounds.trail().len();
                pending.push(Pending { lit: !split.first, trail, guesses });
                guesses += usize::from(split.is_guess);
                if guesses > MAX_GUESSES {
                    break;
                }
                is_possible = self.assume(split.first).is_ok();
                continue;
            }
            if is_possible {
                self.widen(&mut hull, root);
            }
            let Some(next) = pending.pop() else { return hull.ok_or(Infeasible) };
            self.bounds.undo(next.trail);
            guesses = next.guesses;
            is_possible = self.assume(next.lit).is_ok();
        }
        Ok(vec![])
    }

    fn assume(&mut self, lit: Lit) -> Narrowed {
        let from = self.bounds.trail().len();
        self.bounds.assert(lit)?;
        self.propagate(from)
    }

    /// Makes the hull cover the present case.
    fn widen(&mut self, hull: &mut Option<Hull>, root: usize) {
        let changes = self.bounds.trail()[root..].iter();
        let hull = hull.get_or_insert_with(|| changes.map(|&(x, _)| (x, i64::MAX)).collect());
        for (signed, bound) in hull.iter_mut() {
            *bound = self.bounds.lower(*signed).min(*bound);
        }
        self.work -= hull.len() as i64;
    }
}
