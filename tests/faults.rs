//! Kinds of fault that users of other solvers have reported, each ruled out here.

use std::time::Duration;

use csp::*;

const METHODS: [Method; 4] = [Method::Backtrack, Method::Forward, Method::Propagate, Method::Learn];
const BILLION: i64 = 1_000_000_000;

/// The number of solutions, on which every method, order and thread count must agree.
fn count(model: &Model) -> u64 {
    let expected = model.solver().count().unwrap().total.unwrap();
    for method in METHODS {
        for (order, threads) in [(Order::Given, 1), (Order::FirstFail, 2), (Order::DomWdeg, 8)] {
            let solver = model.solver().method(method).order(order).threads(threads);
            assert_eq!(solver.count().unwrap().total, Some(expected), "{method:?}, {order:?}");
            assert_eq!(solver.solutions().unwrap().count() as u64, expected);
            assert_eq!(solver.solve().unwrap().solution.is_some(), expected > 0);
        }
    }
    expected
}

fn count_of<const N: usize>(
    domain: impl Into<Domain>,
    rule: impl Fn([Var; N]) -> Condition,
) -> u64 {
    let mut model = Model::new();
    let vars = model.ints(N, domain).try_into().unwrap();
    model.require(rule(vars));
    count(&model)
}

fn queens(n: i64) -> Model {
    let mut model = Model::new();
    let columns = model.ints(n as usize, 0..n);
    for slope in [0, 1, -1] {
        model.require(all_different(
            columns.iter().zip(0..).map(|(column, row)| column + slope * row),
        ));
    }
    model
}

#[test]
fn one_variable_used_twice() {
    assert_eq!(count_of(-4..=4, |[x, y]| (x % y).eq(y)), 0);
    assert_eq!(count_of(0..=3, |[x]| table([x, x], [[1, 2]])), 0);
    assert_eq!(count_of(0..=3, |[x]| all_different([x, x])), 0);
}

#[test]
fn a_task_of_no_length_holds_nothing() {
    assert_eq!(count_of(0..=2, |[x]| cumulative([(Task::new(x, 0), 9)], 1)), 3);
    assert_eq!(count_of(0..=4, |[x]| disjunctive([Task::new(0, 4), Task::new(x, 0)])), 5);
}

#[test]
fn variable_durations_and_demands() {
    let starts = [0, 1, 1];
    let fits = |code: &i64| {
        let digit = |place: usize| code / 3_i64.pow(place as u32) % 3;
        let load = |time| {
            (0..3)
                .filter(|&t| (starts[t]..starts[t] + digit(t)).contains(&time))
                .map(|t| digit(t + 3))
                .sum::<i64>()
        };
        (0..3).all(|time| load(time) <= 2)
    };
    let found = count_of::<6>(0..=2, |v| {
        cumulative((0..3).map(|t| (Task::new(starts[t], v[t]), v[t + 3])), 2)
    });
    assert_eq!(found as usize, (0..729).filter(fits).count());
}

#[test]
fn learning_cuts_no_optimum() {
    for instance in 0..4 {
        let shop = |horizon: i64| {
            let (mut rng, mut model) = (fastrand::Rng::with_seed(instance), Model::new());
            let (mut machines, mut ends) = (vec![vec![]; 4], vec![]);
            for _ in 0..6 {
                let job: Vec<Task> =
                    (0..4).map(|_| Task::new(model.int(0..horizon), rng.i64(1..10))).collect();
                job.windows(2).for_each(|pair| model.require(pair[0].before(&pair[1])));
                ends.push(job[3].end());
                rng.shuffle(&mut machines);
                machines.iter_mut().zip(job).for_each(|(machine, task)| machine.push(task));
            }
            machines.iter().for_each(|tasks| model.require(disjunctive(tasks)));
            model.minimise(max(ends));
            model
        };
        let optimum = shop(240).solver().solve().unwrap().objective.unwrap();
        for (seed, horizon) in (0..12).zip([optimum, optimum + 7, BILLION].into_iter().cycle()) {
            let outcome = shop(horizon)
                .solver()
                .seed(seed)
                .threads([1, 2, 8, 1][seed as usize % 4])
                .solve()
                .unwrap();
            assert_eq!((outcome.status, outcome.objective), (Status::Optimal, Some(optimum)));
        }
    }
}

#[test]
fn overflow_is_refused_or_right() {
    let solve = |rule: &dyn Fn(Var, Var) -> Condition| {
        let mut model = Model::new();
        let [x, y] = [(); 2].map(|()| model.int(-MAX_VALUE..=MAX_VALUE));
        model.require(rule(x, y));
        model.solver().solve().map(|outcome| outcome.solution.map(|found| found.values([x, y])))
    };
    assert_eq!(solve(&|x, y| (x + y).eq(2 * MAX_VALUE)), Ok(Some(vec![MAX_VALUE; 2])));
    assert_eq!(solve(&|x, y| (x + y).gt(2 * MAX_VALUE)), Ok(None));
    assert_eq!(solve(&|x, y| (x * y).eq(6)), Err(Error::Overflow));
    assert_eq!(solve(&|x, y| (i64::MAX * x + y).le(0)), Err(Error::Overflow));
    assert_eq!(solve(&|x, _| (x + i64::MAX + 1).le(0)), Err(Error::Overflow));
}

#[test]
fn a_range_beyond_ours_is_refused_and_not_cut() {
    let mut model = Model::new();
    let x = model.int(0..=i64::MAX);
    model.require(x.gt(MAX_VALUE));
    assert_eq!(model.solver().solve().err(), Some(Error::Overflow));
}

#[test]
fn division_truncates_towards_zero() {
    let mut model = Model::new();
    let [a, b, quotient, rest] = [(); 4].map(|()| model.int(-4..=4));
    model.require((a / b).eq(quotient) & (a % b).eq(rest));
    assert_eq!(count(&model), 9 * 8);
    for found in model.solver().solutions().unwrap() {
        assert_eq!([found[quotient], found[rest]], [found[a] / found[b], found[a] % found[b]]);
    }
}

#[test]
fn zero_coefficients() {
    assert_eq!(count_of(0..=2, |[x, y]| (0 * x + y).le(1)), 6);
    assert_eq!(count_of(0..=2, |[x]| (x - x).le(-1)), 0);
}

#[test]
fn empty_and_one_element_arrays() {
    for arity in [0, 1] {
        let of = |rule: &dyn Fn(&[Var]) -> Condition| count_of(1..=3, |[x]| rule(&[x][..arity]));
        assert_eq!(of(&|xs| all_different(xs)), 3);
        assert_eq!(of(&|xs| disjunctive(xs.iter().map(|x| Task::new(x, 2)))), 3);
        assert_eq!(of(&|xs| sum(xs).le(1)), [3, 1][arity]);
        assert_eq!(of(&|xs| table(xs, [&[2][..arity]])), [3, 1][arity]);
        assert_eq!(of(&|xs| any_of(xs.iter().map(|x| x.ge(2)))), [0, 2][arity]);
        assert_eq!(of(&|xs| max(xs).ge(2)), [0, 2][arity]);
        assert_eq!(of(&|xs| element(xs, 0).ge(2)), [0, 2][arity]);
    }
}

#[test]
fn values_are_removed_from_huge_domains() {
    for method in [Method::Propagate, Method::Learn] {
        let mut model = Model::new();
        let xs = model.ints(3, 0..BILLION);
        model.require(
            all_different(&xs) & xs[0].eq(BILLION / 2) & xs[1].ge(xs[0]) & xs[2].ge(xs[0]),
        );
        model.minimise(xs[1] + xs[2]);
        assert_eq!(model.solver().method(method).solve().unwrap().objective, Some(BILLION + 3));
    }
}

#[test]
fn declared_holes_last() {
    assert_eq!(count_of([0, 70, 100_000], |[x]| x.ge(71)), 1);
    assert_eq!(count_of([0, 70, 100_000], |[x]| x.ge(71) & x.lt(100_000)), 0);
}

#[test]
fn variables_fixed_around_posting() {
    assert_eq!(count_of(1..=6, |[x, y]| x.eq(5) & y.eq(5) & all_different([x, y])), 0);
    assert_eq!(count_of(1..=6, |[x, y]| all_different([x, y]) & x.eq(5) & y.eq(5)), 0);
    assert_eq!(count_of(1..=6, |[x, y, z]| all_different([x, y]) & x.eq(z) & z.eq(y) & z.eq(5)), 0);
}

#[test]
fn helper_variables_repeat_no_solution() {
    assert_eq!(count_of(0..=3, |[b, x, y]| b.le(1) & b.eq(1).implies((x + y).eq(3))), 16 + 4);
    assert_eq!(count_of(0..=3, |[x, y]| (x + y).le(3) | (x + 2 * y).le(4)), 10);
}

#[test]
fn strong_propagation_loses_no_solution() {
    let rule = |[x, y, z]: [Var; 3]| all_different([Expr::from(x), y.into(), z.into(), 4.into()]);
    assert_eq!(count_of([1, 4, 9, 200, 5000], rule), 4 * 3 * 2);
}

#[test]
fn a_model_solved_at_the_root() {
    assert_eq!(count_of(1..=9, |[x]| x.eq(4)), 1);
    assert_eq!(count(&Model::new()), 1);
}

#[test]
fn creeping_bounds_end() {
    for method in [Method::Propagate, Method::Learn] {
        let status = |rule: &dyn Fn(Var, Var) -> Condition| {
            let mut model = Model::new();
            let [x, y] = [(); 2].map(|()| model.int(0..MAX_VALUE / 4));
            model.require(rule(x, y));
            model
                .solver()
                .method(method)
                .time_limit(Duration::from_millis(100))
                .solve()
                .unwrap()
                .status
        };
        assert_ne!(status(&|x, y| x.lt(y) & y.lt(x)), Status::Feasible);
        assert_ne!(status(&|x, y| max([x, y]).lt(x)), Status::Feasible);
        assert_ne!(status(&|x, y| (2 * x).lt(2 * y + 1) & (3 * y + x).lt(4 * x)), Status::Feasible);
    }
}

/// Without cycle detection, the bounds creep until the trail is full, and nothing is proved.
#[test]
fn a_positive_cycle_is_refuted_at_once() {
    let mut model = Model::new();
    let [x, y, z] = [(); 3].map(|()| model.int(0..MAX_VALUE));
    model.require(x.lt(y) & y.le(z) & z.le(x));
    for method in [Method::Propagate, Method::Learn] {
        let outcome = model.solver().method(method).node_limit(0).solve().unwrap();
        assert_eq!(outcome.status, Status::Infeasible);
    }
}

#[test]
fn a_stopped_search_claims_nothing() {
    let model = queens(10);
    for method in METHODS {
        let solver = |nodes| model.solver().method(method).node_limit(nodes);
        assert_eq!(solver(1).solve().unwrap().status, Status::Unknown);
        assert_eq!(solver(500).count().unwrap().total, None);
        let mut solutions = solver(500).solutions().unwrap();
        assert!((1..724).contains(&solutions.by_ref().count()));
        assert_eq!(solutions.stopped(), Some(Limit::Nodes));

        let cancel = Cancel::new();
        cancel.cancel();
        let outcome = model.solver().method(method).cancel_with(&cancel).solve().unwrap();
        assert_eq!((outcome.status, outcome.stopped), (Status::Unknown, Some(Limit::Cancelled)));
    }
}

#[test]
fn a_root_failure_is_remembered() {
    let mut model = Model::new();
    let x = model.int(0..=3);
    model.require(x.gt(5));
    let y = model.int(0..=3);
    model.require(all_different([x, y]) & (x + y).eq(2));
    assert_eq!([(); 3].map(|()| count(&model)), [0; 3]);
    assert_eq!(count_of(0..0, |[x, y]| x.le(y)), 0);
}

#[test]
fn a_conflict_holds_only_the_rules_that_clash() {
    let mut model = Model::new();
    let xs = model.ints(10, 0..=20);
    for (index, x) in xs.iter().enumerate() {
        model.rule(
            format!("rule {index}"),
            if index == 7 { x.lt(xs[2]) & x.gt(xs[3]) } else { x.le(xs[(index + 1) % 10]) },
        );
    }
    for threads in [1, 2, 8] {
        let conflict = model.solver().threads(threads).conflict().unwrap().unwrap();
        assert!(conflict.minimal);
        assert_eq!(
            Vec::from_iter(conflict.rules.iter().map(|rule| &rule.name)),
            ["rule 2", "rule 7"]
        );
    }
}
