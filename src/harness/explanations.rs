//! Checks that each reason held before its inference, that no solution contradicts it, and that
//! propagation ends only when nothing is left to infer.

use super::Case;
use crate::engine::{Engine, Halt, Interrupt, Lit, Reach, Reason, View};
use crate::model::Purpose;

const DIVES: usize = 12;
/// These pass over some changes on purpose, where running would seldom pay.
const LAZY: [&str; 4] = ["Distinct", "NotZero", "HallSets", "TimeTable"];

fn propagates(engine: &mut Engine) -> bool {
    Halt::survived(engine.propagate(Reach::FIXPOINT)).unwrap()
}

fn random_decision(engine: &Engine, rng: &mut fastrand::Rng) -> Option<Lit> {
    let store = &engine.store;
    let open: Vec<View> =
        (0..store.variables()).map(View::of).filter(|&view| store.value(view).is_none()).collect();
    let view = rng.choice(open)?;
    let lit = view.at_most(rng.i64(store.min(view)..store.max(view)));
    Some(if rng.bool() { lit } else { !lit })
}

/// Values for the helper variables too.
fn complete(engine: &mut Engine, rng: &mut fastrand::Rng) -> Option<Vec<i64>> {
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

pub fn check(case: &Case, solutions: &[Vec<i64>]) {
    let engine = Engine::new(true, Interrupt::default());
    let engine = &mut case.model.lower(engine, Purpose::Enumerate).unwrap().engine;
    let rng = &mut fastrand::Rng::with_seed(case.seed);
    if !propagates(engine) {
        return assert!(solutions.is_empty(), "the root fails: {case}");
    }
    let mut assignments = vec![];
    for values in solutions {
        engine.store.push_level();
        let fixed =
            (1..).zip(values).try_for_each(|(var, &v)| engine.store.decide_range(var, v, v));
        let assignment = fixed.ok().and_then(|()| complete(engine, rng));
        assignments.push(assignment.unwrap_or_else(|| panic!("{values:?} is lost: {case}")));
        engine.backtrack(0);
    }
    for _ in 0..DIVES {
        let mut consistent = true;
        while let Some(decision) = random_decision(engine, rng).filter(|_| consistent) {
            engine.store.push_level();
            consistent = engine.store.decide(decision).is_ok() && propagates(engine);
            let is_eager = |name: &str| consistent && !LAZY.iter().any(|lazy| name.ends_with(lazy));
            assert_eq!(engine.find_sleeper(is_eager), None, "a wake-up is lost: {case}");
        }
        let trail = engine.store.changes_above(0);
        let check_nogood = |why: &[Lit], conclusion: Lit, position: usize| {
            let held = |lit: &Lit| engine.store.lower_before(lit.signed(), position) >= lit.bound();
            assert!(why.iter().all(held), "{why:?} came after {conclusion:?}: {case}");
            for values in &assignments {
                let holds = |lit: &Lit| lit.signed().orient(values[lit.var()]) >= lit.bound();
                let implied = holds(&conclusion) || !why.iter().all(holds);
                assert!(implied, "{why:?} does not give {conclusion:?} in {values:?}: {case}");
            }
        };
        for (position, change) in trail.iter().enumerate() {
            // Analysis may ask for any bound that this change was the first to reach.
            let weaker =
                change.lit.signed().at_least(rng.i64(change.old_bound + 1..=change.lit.bound()));
            for lit in
                [change.lit, weaker].into_iter().filter(|_| change.reason != Reason::Decision)
            {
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
}
