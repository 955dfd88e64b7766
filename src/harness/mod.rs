//! The property tests that every constraint passes: tiny random models against brute force, in
//! every mode. `CSP_CASES` sets the number of models per constraint.

mod explanations;
mod generate;
mod relaxed;

use std::collections::BTreeSet;

use generate::{Case, Given, Kind};

use crate::{Condition, Error, Expr, Method, Order, Pick, Select, Solution, Solver, Status};

const METHODS: [Method; 4] = [Method::Backtrack, Method::Forward, Method::Propagate, Method::Learn];
const ORDERS: [Order; 4] = [Order::Given, Order::FirstFail, Order::DomWdeg, Order::Auto];

/// These reach what the first few hundred do not: a guard that is a bound on a hole of one of its
/// constraint's own arguments.
const RARE_SEEDS: [u64; 1] = [1691];

const MAX_AUDITED_SOLUTIONS: usize = 30;

/// Puts a constraint on lists of up to four items through every check. `meaning` says when it
/// should hold, and must share no code with it.
pub fn check_constraint(build: fn(Vec<Expr>) -> Condition, meaning: fn(&[i64]) -> bool) {
    check_cases(Kind::Given, Some(Given { build, meaning }));
}

/// Returns the propagators that the models of this kind came to.
fn check_cases(kind: Kind, given: Option<Given>) -> BTreeSet<&'static str> {
    let cases = crate::seeds(300);
    let mut satisfiable = 0;
    let mut propagators = BTreeSet::new();
    for seed in cases.clone().chain(RARE_SEEDS) {
        let mut case = Case::random(kind, given, seed);
        case.check_bounds_are_found();
        if case.solver().node_limit(0).count().is_err_and(|error| error == Error::Overflow) {
            continue;
        }
        let expected = case.brute_force(|_| true);
        satisfiable += u64::from(!expected.is_empty());
        check_enumeration(&case, &expected);
        propagators.extend(explanations::check_model(&case, &expected));
        explanations::check_each_constraint(&case);
        check_conflict(&case, case.solver(), &expected);
        check_conflict(&case, case.solver().relaxed(), &expected);
        check_optimum(&mut case, expected.clone());
        check_declared_order(&mut case, &expected);
    }
    assert!(satisfiable > cases.end / 5, "too few {kind:?} models have solutions to prove much");
    propagators
}

/// What tells these solutions apart, which are in lexicographic order.
fn projections(case: &Case, solutions: &[Vec<i64>]) -> Vec<Vec<i64>> {
    let mut projections = Vec::from_iter(solutions.iter().map(|s| s[..case.projected].to_vec()));
    projections.dedup();
    projections
}

fn list(case: &Case, solver: &Solver) -> Vec<Vec<i64>> {
    let projection = |solution: Solution| solution.values(&case.vars[..case.projected]);
    solver.solutions().unwrap().map(projection).collect()
}

fn check_enumeration(case: &Case, solutions: &[Vec<i64>]) {
    let expected = projections(case, solutions);
    for (turn, method) in METHODS.into_iter().enumerate() {
        let solver = || case.solver().method(method);
        let in_order = list(case, &solver().order(Order::Given));
        assert_eq!(in_order, expected, "{method:?} in the given order: {case}");

        let order = ORDERS[(case.seed as usize + turn) % 4];
        let solver = solver().order(order).seed(case.seed);
        let mut shuffled = list(case, &solver);
        shuffled.sort();
        assert_eq!(shuffled, expected, "{method:?}, {order:?}: {case}");

        let threads = [1, 2, 8][case.seed as usize % 3];
        let total = solver.threads(threads).count().unwrap().total;
        assert_eq!(total, Some(expected.len() as u64), "{method:?}, {threads} threads: {case}");
    }
}

/// Gives the model an objective, and returns its best value.
fn set_objective(case: &mut Case, solutions: &mut Vec<Vec<i64>>) -> Option<i64> {
    let (objective, meaning) = case.objective();
    solutions.retain(|values| meaning(values).is_some());
    let values = solutions.iter().filter_map(|values| meaning(values));
    if case.seed.is_multiple_of(2) {
        case.model.minimise(objective);
        values.min()
    } else {
        case.model.maximise(objective);
        values.max()
    }
}

fn check_solver(solver: &Solver, best: Option<i64>, name: std::fmt::Arguments) {
    let status = if best.is_some() { Status::Optimal } else { Status::Infeasible };
    match solver.solve() {
        Ok(outcome) => {
            let found = (outcome.status, outcome.objective, outcome.bound);
            assert_eq!(found, (status, best, best), "{name}");
        }
        Err(error) => assert_eq!(error, Error::Overflow, "{name}"),
    }
}

fn check_optimum(case: &mut Case, mut solutions: Vec<Vec<i64>>) {
    let best = set_objective(case, &mut solutions);
    let portfolios = [2, 8].map(|threads| (Method::Auto, threads));
    for (method, threads) in METHODS.map(|method| (method, 1)).into_iter().chain(portfolios) {
        let solver = case.solver().method(method).threads(threads);
        check_solver(&solver, best, format_args!("{method:?}, {threads} threads: {case}"));
    }
    check_relaxed(case, &solutions, best);
}

/// With the relaxation alone.
fn check_relaxed(case: &Case, solutions: &[Vec<i64>], best: Option<i64>) {
    check_solver(&case.solver().relaxed(), best, format_args!("relaxed: {case}"));
    let step = solutions.len() / MAX_AUDITED_SOLUTIONS + 1;
    case.solver().audit_relaxation(solutions.iter().step_by(step), case);
}

fn check_declared_order(case: &mut Case, expected: &[Vec<i64>]) {
    use Pick::{Max, Median, Min, ReverseSplit, Split};
    use Select::*;
    let rng = &mut fastrand::Rng::with_seed(case.seed);
    let selects =
        [InOrder, FirstFail, AntiFirstFail, Smallest, Largest, MaxRegret, DomWdeg, Random];
    for _ in 0..2 {
        let items = case.vars.iter().filter_map(|&var| {
            [Some(var + 1), Some(-var), Some(3 * var), None][rng.usize(..4)].clone()
        });
        let items = Vec::from_iter(items);
        let pick = rng.choice([Min, Max, Median, Pick::Random, Split, ReverseSplit]).unwrap();
        case.model.branch(items, rng.choice(selects).unwrap(), pick);
    }
    let terms =
        Vec::from_iter(case.vars.iter().map(|&var| (var, rng.i64(-3..=3), rng.i64(-2..=2))));
    case.model
        .minimise(crate::sum(terms.iter().map(|&(var, weight, aim)| weight * (var - aim).abs())));
    let cost = |values: &Vec<i64>| {
        terms.iter().zip(values).map(|(t, v)| t.1 * (v - t.2).abs()).sum::<i64>()
    };
    let best = expected.iter().map(cost).min();
    for (method, order) in [
        (Method::Propagate, Order::Declared),
        (Method::Learn, Order::Declared),
        (Method::Learn, Order::Auto),
    ] {
        let solver = case.solver().method(method).order(order);
        let mut listed = list(case, &solver);
        listed.sort();
        assert_eq!(listed, projections(case, expected), "{method:?}, {order:?}: {case}");
        assert_eq!(solver.solve().unwrap().objective, best, "{method:?}, {order:?}: {case}");
    }
    let relaxed = case.solver().order(Order::Declared).relaxed().solve().unwrap();
    assert_eq!((relaxed.objective, relaxed.bound), (best, best), "relaxed, as declared: {case}");
    let by_cores = case.solver().solve_by_cores();
    assert_eq!((by_cores.objective, by_cores.bound), (best, best), "by cores: {case}");
}

fn check_conflict(case: &Case, solver: Solver, solutions: &[Vec<i64>]) {
    let conflict = match solver.conflict() {
        // Without the rules, domains are wider.
        Err(Error::Overflow) => return,
        result => result.unwrap(),
    };
    assert_eq!(conflict.is_some(), solutions.is_empty(), "{case}");
    let Some(conflict) = conflict else { return };
    let blamed = |index: usize| conflict.rules.iter().any(|rule| rule.index == index);
    assert!(conflict.minimal && case.brute_force(blamed).is_empty(), "{conflict:?}: {case}");
    for spared in &conflict.rules {
        let rest = case.brute_force(|index| blamed(index) && index != spared.index);
        assert!(!rest.is_empty(), "{spared:?} is not needed: {case}");
    }
}

/// A test for each kind, with the propagators that its models must reach.
macro_rules! properties {
    ($($name:ident: $kind:ident $reached:expr),*) => {$(
        #[test]
        fn $name() {
            let propagators = check_cases(Kind::$kind, None);
            let reached: &[&str] = &$reached;
            for wanted in reached {
                assert!(propagators.iter().any(|name| name.ends_with(wanted)), "no {wanted}");
            }
        }
    )*};
}

properties! {
    comparison: Comparison [], linear: Linear ["AtMost", "NotZero"],
    all_different: AllDifferent ["::Distinct", "LiteralDistinct", "HallSets"], table: Table ["Table"],
    predicate: Predicate ["Custom"], custom: Custom ["Custom"], logic: Logic [],
    extremum: Extremum ["Maximum"], element: Element ["Element"], product: Product ["Multiply"],
    division: Division ["Multiply"], precedence: Precedence [],
    disjunctive: Disjunctive ["EdgeFinding", "TimeTable"], cumulative: Cumulative ["TimeTable", "Energy"],
    circuit: Circuit ["Paths"], definition: Definition [], program: Program ["AtMost"],
    cases: Cases []
}

/// Only presolve and the relaxation, which is quick enough for a million models.
#[test]
fn relaxed_optima() {
    for seed in crate::seeds(100) {
        // Integer programs are half of them, since they alone have huge coefficients.
        let other = generate::KINDS[seed as usize / 2 % generate::KINDS.len()];
        let kind = if seed.is_multiple_of(2) { Kind::Program } else { other };
        let mut case = Case::random(kind, None, seed / 2 + (1 << 20));
        let mut solutions = case.brute_force(|_| true);
        let best = set_objective(&mut case, &mut solutions);
        check_relaxed(&case, &solutions, best);
    }
}

/// These prove nothing, so it is enough that they are never wrong and mostly find the best.
#[test]
fn searches_for_solutions_mostly_find_the_best() {
    let (mut feasible, mut by_moves, mut by_neighbourhoods) = (0, 0, 0);
    for seed in crate::seeds(640) {
        let kind = generate::KINDS[seed as usize % generate::KINDS.len()];
        let mut case = Case::random(kind, None, seed + (1 << 21));
        let mut solutions = case.brute_force(|_| true);
        let best = set_objective(&mut case, &mut solutions);
        if case.model.validate().is_err() {
            continue;
        }
        let found = case.solver().solve_by_local_search(20).objective;
        assert!(best.is_some() || found.is_none(), "{case}");
        let Some(start) = solutions.get(solutions.len() / 2) else { continue };
        feasible += 1;
        by_moves += u32::from(found == best);
        let improved = case.solver().improve_by_neighbourhoods(start, 20).objective;
        by_neighbourhoods += u32::from(improved == best);
    }
    let worst = by_moves.min(by_neighbourhoods);
    assert!(10 * worst > 9 * feasible, "{by_moves} and {by_neighbourhoods} of {feasible}");
}

/// The example in `docs/architecture.md`.
#[test]
fn the_documented_conflict_gives_its_nogood() {
    use crate::engine::{Analyser, Engine, Halt, Interrupt};
    use crate::model::Purpose;
    use crate::presolve::Keep;
    use crate::propagators::{Thresholds, load};

    let mut model = crate::Model::new();
    let [x, z] = [(); 2].map(|()| model.int(0..=10));
    let [a, b] = [(); 2].map(|()| model.bool());
    model.require(a.implies(z.le(4)) & (x + 2).le(z) & (x + z + 5 * b).ge(7));
    let presolved = model.presolve(Purpose::Enumerate, Keep::Solutions).unwrap().into();
    let engine = Engine::new(true, Interrupt::default());
    let mut loaded = load(&presolved, engine, Thresholds::DEFAULT).unwrap();
    let [x, z, a, b] = [1, 2, 3, 4].map(|index| loaded.mapping.view(index).unwrap());
    let engine = &mut loaded.engine;
    let mut decide = |lit| {
        engine.propagate().unwrap();
        engine.store.push_level();
        engine.store.decide(lit).unwrap();
    };
    decide(b.at_most(0));
    decide(a.at_least(1));
    assert_eq!(engine.propagate(), Err(Halt::Failed));
    let trail = Vec::from_iter(engine.store.changes_above(0).iter().map(|change| change.lit));
    assert_eq!(trail, [b.at_most(0), a.at_least(1), z.at_most(4), x.at_most(2)]);
    let mut analyser = Analyser::default();
    assert_eq!(analyser.analyse(engine, 0, |_| {}), Ok(true));
    assert_eq!(analyser.nogood.lits, [z.at_most(4), b.at_most(0)]);
}
