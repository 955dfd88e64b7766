//! Checks that each reason held before its inference, that nothing which meets its constraint
//! contradicts it, and that propagation ends only when nothing is left to infer.

use std::collections::BTreeSet;
use std::sync::Arc;

use fastrand::Rng;

use super::generate::Case;
use crate::engine::{Engine, Halt, Interrupt, Reason};
use crate::literal::{Lit, LowerBounds, View};
use crate::model::{Constraint, Flat, Guard, Helpers, Kind, Purpose};
use crate::presolve::{Keep, Presolved};
use crate::propagators::{Loaded, load};

const DIVES: usize = 12;
/// The most assignments against which one constraint's reasons are checked.
const MAX_WITNESSES: usize = 60;
/// These pass over some changes on purpose, where running would seldom pay.
const LAZY: [&str; 5] = ["Distinct", "Energy", "NotZero", "HallSets", "TimeTable"];

fn propagates(engine: &mut Engine) -> bool {
    Halt::survived(engine.propagate()).unwrap()
}

fn random_decision(engine: &Engine, rng: &mut Rng) -> Option<Lit> {
    let store = &engine.store;
    let open: Vec<View> =
        (0..store.variables()).map(View::of).filter(|&view| store.width(view.signed) > 0).collect();
    let view = rng.choice(open)?;
    let lit = view.at_most(rng.i64(store.min(view)..store.max(view)));
    Some(if rng.bool() { lit } else { !lit })
}

/// Values for the helper variables too.
fn complete(engine: &mut Engine, rng: &mut Rng) -> Option<Vec<i64>> {
    propagates(engine).then_some(())?;
    let (level, store) = (engine.store.level(), &engine.store);
    let Some(decision) = random_decision(engine, rng) else {
        return Some((0..store.variables()).map(|var| store.min(View::of(var))).collect());
    };
    [decision, !decision].into_iter().find_map(|lit| {
        engine.backtrack(level);
        engine.store.push_level();
        engine.store.decide(lit).ok().and_then(|()| complete(engine, rng))
    })
}

/// The whole model against its solutions. Returns the names of its propagators.
pub fn check_model(case: &Case, solutions: &[Vec<i64>]) -> Vec<&'static str> {
    check(case, case.model.presolve(Purpose::Enumerate, Keep::Solutions).unwrap(), solutions)
}

/// Each constraint alone, against the assignments that meet it. A model without solutions can
/// contradict no reason, but its constraints can.
pub fn check_each_constraint(case: &Case) {
    let Some(flat) = case.model.with_bounds_only(Purpose::Explain) else { return };
    let helpers = Helpers::of(&flat);
    let mut assignments = case.brute_force(|_| false);
    Rng::with_seed(case.seed).shuffle(&mut assignments);
    assignments.retain_mut(|values| {
        values.insert(0, 0);
        values.resize(flat.bounds.variables(), 0);
        let mut definitions = (0..values.len()).filter_map(|var| helpers.definition(var));
        definitions.all(|place| flat.constraints[place].define(values))
    });
    for constraint in flat.constraints.iter().filter(|c| !matches!(c.kind, Kind::Clause(_))) {
        // Without a guard, some constraints are encoded in another way.
        let unguarded = Constraint { guard: Guard::If(Lit::TRUE), ..constraint.clone() };
        for constraint in [constraint, &unguarded] {
            check_alone(case, &flat, constraint, &assignments);
        }
    }
}

fn check_alone(case: &Case, flat: &Flat, constraint: &Constraint, assignments: &[Vec<i64>]) {
    let mut scope = BTreeSet::from_iter(constraint.variables());
    scope.remove(&0);
    let mut witnesses = BTreeSet::new();
    for values in assignments {
        let guard = constraint.guard.lit();
        let mut values = values.clone();
        if flat.rule_guards.contains(&guard) {
            values[guard.var()] = constraint.kind.holds(&values).into();
        }
        let is_inside = |&var: &usize| {
            let view = View::of(var);
            (flat.bounds.min(view)..=flat.bounds.max(view)).contains(&values[var].into())
        };
        if witnesses.len() < MAX_WITNESSES
            && scope.iter().all(is_inside)
            && constraint.holds(&values)
        {
            witnesses.insert(Vec::from_iter(scope.iter().map(|&var| values[var])));
        }
    }
    let alone = Flat {
        bounds: flat.bounds.clone(),
        constraints: vec![constraint.clone()],
        originals: scope.into_iter().map(View::of).collect(),
        projected: 0,
        cost: View::constant(0),
        rule_guards: vec![],
        branchings: vec![],
    };
    check(case, Presolved::unchanged(alone), &Vec::from_iter(witnesses));
}

/// Each of `solutions` has a value for each of the flat model's originals.
fn check(case: &Case, presolved: Presolved, solutions: &[Vec<i64>]) -> Vec<&'static str> {
    let engine = Engine::new(true, Interrupt::default());
    let Loaded { mut engine, mapping, .. } =
        load(&Arc::new(presolved), engine, case.thresholds()).unwrap();
    let engine = &mut engine;
    let rng = &mut Rng::with_seed(case.seed);
    if !propagates(engine) {
        assert!(solutions.is_empty(), "the root fails: {case}");
        return vec![];
    }
    let mut assignments = vec![];
    for values in solutions {
        engine.store.push_level();
        let fixed = (1..).zip(values).try_for_each(|(index, &value)| {
            let Some(view) = mapping.view(index) else { return Ok(()) };
            engine.store.decide(view.at_least(value))?;
            engine.store.decide(view.at_most(value))
        });
        let assignment = fixed.ok().and_then(|()| complete(engine, rng));
        assignments.push(assignment.unwrap_or_else(|| panic!("{values:?} is lost: {case}")));
        engine.backtrack(0);
    }
    for _ in 0..DIVES {
        let mut consistent = true;
        while consistent && let Some(decision) = random_decision(engine, rng) {
            engine.store.push_level();
            consistent = engine.store.decide(decision).is_ok() && propagates(engine);
            let is_eager = |name: &str| consistent && !LAZY.iter().any(|lazy| name.ends_with(lazy));
            assert_eq!(engine.find_sleeper(is_eager), None, "a wake-up is lost: {case}");
        }
        let trail = engine.store.changes_above(0);
        let check_nogood = |why: &[Lit], conclusion: Lit, position: usize| {
            let held = |lit: &Lit| engine.store.before(position).is_true(*lit);
            assert!(why.iter().all(held), "{why:?} came after {conclusion:?}: {case}");
            for values in &assignments {
                let holds = |lit: &Lit| lit.holds_at(values[lit.var()]);
                let implied = holds(&conclusion) || !why.iter().all(holds);
                assert!(
                    implied,
                    "wrong reason: {why:?} does not give {conclusion:?} if the engine's variables, from x0, are {values:?}. Propagators: {:?}. {case}",
                    engine.propagator_names()
                );
            }
        };
        for (position, change) in trail.iter().enumerate() {
            // Analysis may ask for any bound that this change was the first to reach.
            let weaker =
                change.lit.signed().at_least(rng.i64(change.old_bound + 1..=change.lit.bound()));
            if change.reason == Reason::Decision {
                continue;
            }
            for lit in [change.lit, weaker] {
                let mut why = vec![];
                engine.explain(lit, change.reason, position, &mut why);
                check_nogood(&why, lit, position);
            }
        }
        if !consistent {
            let mut why = vec![];
            engine.explain_failure(&mut why);
            check_nogood(&why, Lit::FALSE, trail.len());
        }
        engine.backtrack(0);
    }
    engine.propagator_names()
}
