//! The property tests that every constraint passes: tiny random models against brute force, in
//! every mode. `CSP_CASES` sets the number of models per constraint.

mod explanations;
mod generate;

use generate::{Case, Kind};

use crate::{Error, Method, Order, Pick, Select, Solution, Status};

const METHODS: [Method; 4] = [Method::Backtrack, Method::Forward, Method::Propagate, Method::Learn];
const ORDERS: [Order; 4] = [Order::Given, Order::FirstFail, Order::DomWdeg, Order::Auto];

fn check(kind: Kind) {
    let cases = std::env::var("CSP_CASES").map_or(300, |cases| cases.parse().unwrap());
    let mut satisfiable = 0;
    for seed in 0..cases {
        let mut case = Case::random(kind, seed);
        if case.model.solver().node_limit(0).count().is_err_and(|error| error == Error::Overflow) {
            continue;
        }
        let expected = case.brute_force(|_| true);
        satisfiable += u64::from(!expected.is_empty());
        check_enumeration(&case, &expected);
        explanations::check(&case, &expected);
        check_conflict(&case, &expected);
        check_optimum(&mut case, &expected);
        check_declared_order(&mut case, &expected);
    }
    assert!(satisfiable > cases / 5, "too few {kind:?} models have solutions to prove much");
}

fn check_enumeration(case: &Case, expected: &[Vec<i64>]) {
    for (turn, method) in METHODS.into_iter().enumerate() {
        let solver = || case.model.solver().method(method);
        let values = |solution: Solution| solution.values(&case.vars);
        let in_order: Vec<_> =
            solver().order(Order::Given).solutions().unwrap().map(values).collect();
        assert_eq!(in_order, expected, "{method:?} in the given order: {case}");

        let order = ORDERS[(case.seed as usize + turn) % 4];
        let solver = solver().order(order).seed(case.seed);
        let mut shuffled: Vec<_> = solver.solutions().unwrap().map(values).collect();
        shuffled.sort();
        assert_eq!(shuffled, expected, "{method:?}, {order:?}: {case}");

        let threads = [1, 2, 8][case.seed as usize % 3];
        let total = solver.threads(threads).count().unwrap().total;
        assert_eq!(total, Some(expected.len() as u64), "{method:?}, {threads} threads: {case}");
    }
}

fn check_optimum(case: &mut Case, solutions: &[Vec<i64>]) {
    let (objective, meaning) = case.objective();
    let values = solutions.iter().filter_map(|values| meaning(values));
    let best = if case.seed.is_multiple_of(2) {
        case.model.minimise(objective);
        values.min()
    } else {
        case.model.maximise(objective);
        values.max()
    };
    let status = if best.is_some() { Status::Optimal } else { Status::Infeasible };
    let portfolios = [2, 8].map(|threads| (Method::Auto, threads));
    for (method, threads) in METHODS.map(|method| (method, 1)).into_iter().chain(portfolios) {
        match case.model.solver().method(method).threads(threads).solve() {
            Ok(outcome) => assert_eq!(
                (outcome.status, outcome.objective, outcome.bound),
                (status, best, best),
                "{method:?}, {threads} threads: {case}"
            ),
            Err(error) => assert_eq!(error, Error::Overflow, "{case}"),
        }
    }
}

fn check_declared_order(case: &mut Case, expected: &[Vec<i64>]) {
    use Pick::{Max, Median, Min, ReverseSplit, Split};
    use Select::*;
    let rng = &mut fastrand::Rng::with_seed(case.seed);
    let selects =
        [InOrder, FirstFail, AntiFirstFail, Smallest, Largest, MaxRegret, DomWdeg, Random];
    for _ in 0..2 {
        let items = case
            .vars
            .iter()
            .filter_map(|&var| [Some(var + 1), Some(-var), None][rng.usize(..3)].clone());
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
        let solver = case.model.solver().method(method).order(order);
        let mut listed = Vec::from_iter(solver.solutions().unwrap().map(|s| s.values(&case.vars)));
        listed.sort();
        assert_eq!(listed, expected, "{method:?}, {order:?}: {case}");
        assert_eq!(solver.solve().unwrap().objective, best, "{method:?}, {order:?}: {case}");
    }
    let by_cores = case.model.solver().solve_by_cores();
    assert_eq!((by_cores.objective, by_cores.bound), (best, best), "by cores: {case}");
}

fn check_conflict(case: &Case, solutions: &[Vec<i64>]) {
    let conflict = match case.model.solver().conflict() {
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

macro_rules! properties {
    ($($name:ident: $kind:ident),*) => {
        const KINDS: &[Kind] = &[$(Kind::$kind),*];
        $(#[test] fn $name() { check(Kind::$kind) })*
    };
}

properties! {
    comparison: Comparison, linear: Linear, all_different: AllDifferent, table: Table,
    predicate: Predicate, custom: Custom, logic: Logic, extremum: Extremum, element: Element,
    product: Product, division: Division, precedence: Precedence, disjunctive: Disjunctive,
    cumulative: Cumulative, circuit: Circuit
}
