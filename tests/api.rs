//! The parts of the public API that the property harness does not reach.

use csp::*;

#[test]
fn mistakes_are_error_values() {
    let error = |rule: &dyn Fn(Var) -> Condition| {
        let mut model = Model::new();
        let x = model.int(0..=3);
        model.require(rule(x));
        model.solver().solve().unwrap_err().to_string()
    };
    let foreign = Model::new().int(0..=3);
    let messages = [
        error(&|x| x.le(foreign)),
        error(&|x| table([x, x], [vec![1, 1], vec![2]])),
        error(&|x| (0..100_000).fold(Expr::from(x), |deep, _| max([deep])).le(1)),
        error(&|x| (x * i64::MAX).le(1)),
    ];
    insta::assert_snapshot!(messages.join("\n"));
}

fn knapsack() -> (Model, Vec<Bool>) {
    let (mut rng, mut model) = (fastrand::Rng::with_seed(3), Model::new());
    let taken = model.bools(14);
    model.require(sum(taken.iter().map(|item| rng.i64(5..30) * item)).le(100));
    model.maximise(sum(taken.iter().map(|item| rng.i64(5..30) * item)));
    (model, taken)
}

#[test]
fn solutions_improve_and_bounds_close_in() {
    let (mut objectives, mut bounds) = (vec![], vec![]);
    let report = |progress: Progress| {
        objectives.extend(progress.solution.and(progress.objective));
        bounds.extend(progress.bound);
    };
    let outcome = knapsack().0.solver().solve_with(report).unwrap();
    assert!(
        objectives.len() > 1
            && objectives.is_sorted_by(|a, b| a < b)
            && bounds.is_sorted_by(|a, b| a >= b)
    );
    assert_eq!(
        (objectives.last(), bounds.last()),
        (outcome.objective.as_ref(), outcome.objective.as_ref())
    );
}

#[test]
fn a_hint_is_the_first_solution() {
    let (model, taken) = knapsack();
    let best = model.solver().solve().unwrap();
    let hints =
        taken.iter().map(|&item| (item.into(), best.solution.as_ref().unwrap().value(item)));
    assert_eq!(
        model.solver().hints(hints).node_limit(0).solve().unwrap().objective,
        best.objective
    );
}

#[test]
fn a_worker_trades_checked_solutions() {
    struct Guesser(Var);
    impl Worker for Guesser {
        fn step(&mut self, exchange: &Exchange) {
            assert!(!exchange.offer([(self.0, 5)]));
            assert!(exchange.offer([(self.0, 987_654_321)]));
        }
    }
    let mut model = Model::new();
    let x = model.int(0..1_000_000_000);
    model.require(predicate([x], |values| values[0] == 987_654_321));
    let outcome = model.solver().worker(0.5, |_| Guesser(x)).solve().unwrap();
    assert_eq!(outcome.solution.unwrap()[x], 987_654_321);
}

#[test]
fn solutions_are_found_as_they_are_asked_for() {
    let mut model = Model::new();
    let digits = model.ints(50, 0..=9);
    let third = model.solver().order(Order::Given).solutions().unwrap().nth(2).unwrap();
    assert_eq!(third.value(sum(&digits)), 2);
}

#[test]
fn a_conflict_cut_short_is_not_called_minimal() {
    let mut model = Model::new();
    let xs = model.ints(30, 0..=1);
    for pair in xs.windows(2) {
        model.rule("same", pair[0].eq(pair[1]));
    }
    model.rule("differ", xs[0].ne(xs[29]));
    let conflict = |nodes| model.solver().node_limit(nodes).conflict().unwrap().unwrap();
    assert!(!conflict(5).minimal);
    assert!(conflict(10_000).minimal && conflict(10_000).rules.len() == 30);
}

#[test]
fn a_task_holds_its_machine_until_its_end() {
    let mut model = Model::new();
    let [first, end, second] = [0..=3, 0..=5, 0..=5].map(|range| model.int(range));
    model.require(disjunctive([Task::new(first, 2).until(end), Task::new(second, 1)]));
    let all = (0..4).flat_map(|a| (0..6).flat_map(move |end| (0..6).map(move |b| (a, end, b))));
    let fitting = all.filter(|&(a, end, b)| end >= a + 2 && !(a..end).contains(&b)).count();
    for method in [Method::Propagate, Method::Learn] {
        assert_eq!(model.solver().method(method).count().unwrap().total, Some(fitting as u64));
    }
}
