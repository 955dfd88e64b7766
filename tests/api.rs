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

#[test]
fn a_mistake_names_its_requirement() {
    let mut model = Model::new();
    let x = model.int(0..=MAX_VALUE);
    model.require(x.ge(1));
    assert_eq!(model.validate(), Ok(()));
    let line = line!() + 1;
    model.require(max([x + x, x.into()]).ge(3));
    let mistake = model.validate().unwrap_err();
    assert_eq!(model.solver().solve().unwrap_err(), mistake.error);
    let expected = format!("requirement 1 at {}:{line}:11: {}", file!(), Error::Overflow);
    assert_eq!(mistake.to_string(), expected);

    let mut model = Model::new();
    model.bool();
    model.int(0..=i64::MAX);
    assert_eq!(model.validate().unwrap_err().origin, Origin::Variable(1));
}

#[test]
fn constraints_bound_a_variable_that_has_no_bounds() {
    let mut model = Model::new();
    let [x, y, area] = [(); 3].map(|()| model.int(i64::MIN..=i64::MAX));
    model.require(x.ge(1) & y.gt(x) & (x + y).le(9) & area.eq(x * y));
    model.maximise(area);
    for method in [Method::Forward, Method::Propagate, Method::Learn] {
        assert_eq!(model.solver().method(method).solve().unwrap().objective, Some(20));
    }
}

#[test]
fn an_alias_far_from_its_variable_causes_no_overflow() {
    let mut model = Model::new();
    let far = model.int(MAX_VALUE - 5..=MAX_VALUE);
    let [near, other] = [(); 2].map(|()| model.int(0..=5));
    model
        .require(far.eq(near + (MAX_VALUE - 5)) & (1_000_000_000 * near + other).eq(2_000_000_001));
    assert_eq!(model.solver().solve().unwrap().solution.unwrap()[far], MAX_VALUE - 3);
}

#[test]
fn the_search_is_the_same_whoever_holds_a_condition() {
    let nodes = |is_held: bool| {
        let mut model = Model::new();
        let starts = model.ints(6, 0..11);
        let mut held = vec![];
        for (place, a) in starts.iter().enumerate() {
            for b in &starts[..place] {
                let orders = [(a + 2).le(b), (b + 2).le(a)];
                held.extend(is_held.then(|| orders.clone()));
                model.require(any_of(orders));
            }
        }
        model.solver().method(Method::Learn).count().unwrap().stats.nodes
    };
    assert_eq!(nodes(true), nodes(false));
}

/// The values left to the variable that `build` returns, once the one that it gets has taken 0.
fn left_after_first_choice(build: impl Fn(&mut Model, Var) -> Var) -> Vec<i64> {
    let mut model = Model::new();
    let first = model.int(0..=1);
    let watched = build(&mut model, first);
    let mut left = None;
    let observer =
        |_, state: &State| _ = left.get_or_insert_with(|| state.values(watched).collect());
    model.solver().order(Order::Given).observe(observer).unwrap().next();
    left.unwrap()
}

#[test]
fn negated_global_constraints_propagate() {
    let repeated = left_after_first_choice(|model, first| {
        let [x, y] = [0..=9, 7..=20].map(|range| model.int(range));
        model.require(!all_different([first + 30, x.into(), y.into()]));
        x
    });
    assert_eq!(repeated, [7, 8, 9]);
    let overlapping = left_after_first_choice(|model, first| {
        let [x, y] = [1..=50, 60..=70].map(|range| model.int(range));
        model.require(!disjunctive([Task::new(first, 3), Task::new(x, 2), Task::new(y, 1)]));
        x
    });
    assert_eq!(overlapping, [1, 2]);
}

#[test]
fn reified_global_constraints_settle_their_booleans() {
    let truth = |global: fn([Var; 3]) -> Condition| {
        left_after_first_choice(|model, first| {
            let [x, y] = [0..=1, 5..=9].map(|range| model.int(range));
            let holds = model.bool();
            model.require(holds.iff(global([first, x, y])));
            holds.into()
        })
    };
    assert_eq!(truth(|[first, x, y]| table([first, x, y], [[1, 0, 5], [1, 1, 6]])), [0]);
    assert_eq!(truth(|[first, x, y]| disjunctive([first, x, y].map(|s| Task::new(s, 2)))), [0]);
    assert_eq!(truth(|[first, x, y]| all_different([first.into(), x + 1, y.into()])), [1]);
}

#[test]
fn single_values_of_a_wide_domain_are_removed() {
    let left = left_after_first_choice(|model, first| {
        let wide = model.int(0..=10_000);
        model.require(first.eq(0).implies(wide.ne(5000)));
        wide
    });
    assert_eq!((left.len(), left[5000]), (10_000, 5001));
}

#[test]
fn a_scaled_argument_keeps_the_holes_of_its_variable() {
    let left = left_after_first_choice(|model, first| {
        let x = model.int(-2..=2);
        model.require(all_different([first.into(), 10_000 * x]));
        x
    });
    assert_eq!(left, [-2, -1, 1, 2]);
}

#[test]
fn contradictory_rows_over_wide_domains_are_settled_at_once() {
    type Guarded = fn(Bool, Bool, Condition, Condition) -> Condition;
    // Each with the most Booleans that can be true.
    let variants: [(Guarded, i64); 4] = [
        (|a, b, below, above| a.iff(below) & a.iff(above) & b.iff(a), 0),
        (|a, b, below, above| a.iff(below) & b.iff(above), 1),
        (|a, b, below, above| a.implies(below) & b.implies(above), 1),
        (|a, b, below, above| below & a.implies(above) & b.implies(a), 0),
    ];
    for (guarded, most) in variants {
        for (factor, threads) in [(1, 1), (7, 8)] {
            let mut model = Model::new();
            let [x, y] = [(); 2].map(|()| model.int(0..=1_000_000_000));
            let [a, b] = [(); 2].map(|()| model.bool());
            let below = (2 * x - 3 * y).le(-1);
            let above = (2 * factor * x - 3 * factor * y).ge(1);
            model.require(guarded(a, b, below, above));
            model.maximise(a + b);
            let solver = model.solver().threads(threads);
            let outcome = solver.time_limit(std::time::Duration::from_secs(5)).solve().unwrap();
            assert_eq!((outcome.status, outcome.objective), (Status::Optimal, Some(most)));
        }
    }
}

#[test]
fn a_condition_on_two_far_values_may_weigh_much() {
    let (far, weight) = (9_000_000_000, 1_000_000_000);
    for condition in [|x: Var, value| x.eq(value), |x: Var, value| x.ge(value)] {
        let mut model = Model::new();
        let x = model.int(far..=far + 1);
        let y = model.int(0..=2);
        model.require((weight * Expr::from(condition(x, far + 1)) + y).le(weight + 1));
        assert_eq!(model.solver().count().unwrap().total, Some(5));
    }
}

/// Five nurses with four shifts each, and 21 shifts to cover.
#[test]
fn a_shortage_is_proved_and_explained_in_few_nodes() {
    let mut model = Model::new();
    let works = Vec::from_iter((0..5).map(|_| model.ints(21, 0..=1)));
    for (nurse, shifts) in works.iter().enumerate() {
        model.rule(format!("nurse {nurse}"), sum(shifts).le(4));
        model.rule("a shift a day", all_of(shifts.chunks(3).map(|day| sum(day).le(1))));
    }
    for shift in 0..21 {
        model.rule("cover", sum(works.iter().map(|own| own[shift])).ge(1));
    }
    let solver = model.solver().node_limit(50_000);
    assert_eq!(solver.solve().unwrap().status, Status::Infeasible);
    assert_eq!(solver.count().unwrap().total, Some(0));
    let conflict = solver.conflict().unwrap().unwrap();
    assert!(conflict.minimal && conflict.rules.iter().all(|rule| rule.name != "a shift a day"));
    assert_eq!(conflict.rules.len(), 5 + 21);
}

/// Job `j` costs worker `w` the product of their numbers, so the reverse order is best.
#[test]
fn an_assignment_is_proved_in_few_nodes_however_it_is_written() {
    const N: usize = 30;
    let costs = |worker: usize| (0..N).map(move |job| (worker * job) as i64);
    let best = (0..N).map(|worker| (worker * (N - 1 - worker)) as i64).sum();
    for form in ["matrix", "all_different", "pairs"] {
        let mut model = Model::new();
        if form == "matrix" {
            let x = Vec::from_iter((0..N).map(|_| model.ints(N, 0..=1)));
            for line in 0..N {
                model.require(sum(&x[line]).eq(1) & sum(x.iter().map(|row| row[line])).eq(1));
            }
            let terms = (0..N).flat_map(|worker| costs(worker).zip(&x[worker]));
            model.minimise(sum(terms.map(|(cost, var)| cost * var)));
        } else {
            let jobs = model.ints(N, 0..N as i64);
            let pairs = (0..N).flat_map(|a| (0..a).map(move |b| (a, b)));
            let differ = all_of(pairs.map(|(a, b)| jobs[a].ne(jobs[b])));
            model.require(if form == "pairs" { differ } else { all_different(&jobs) });
            model.minimise(sum((0..N).map(|worker| element(costs(worker), jobs[worker]))));
        }
        let outcome = model.solver().node_limit(20_000).solve().unwrap();
        assert_eq!((outcome.status, outcome.objective), (Status::Optimal, Some(best)), "{form}");
    }
}

/// Each variable is about the next, times a factor. The factors make 1 in all, so the bounds would
/// creep round the circle, and no two rows are parallel.
#[test]
fn a_circle_of_inequalities_does_not_creep() {
    for seed in 0..60 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let mut model = Model::new();
        let vars = model.ints(rng.usize(3..6), 0..=1_000_000_000);
        let weights = Vec::from_iter(vars.iter().map(|_| rng.i64(1..8)));
        let term = |place: usize| weights[place % vars.len()] * vars[place % vars.len()];
        let gap = model.int(-1..=5);
        let is_on = model.bool();
        model.require(all_of((1..vars.len()).map(|place| term(place).le(term(place + 1)))));
        model.require(is_on.implies((term(0) + gap).le(term(1))));
        model.maximise(gap + 10 * is_on);
        let outcome = model.solver().node_limit(10_000).solve().unwrap();
        assert_eq!((outcome.status, outcome.objective), (Status::Optimal, Some(10)), "seed {seed}");
    }
}

#[test]
fn a_declared_order_is_kept_while_the_relaxation_prunes() {
    let rng = &mut fastrand::Rng::with_seed(1);
    let items = Vec::from_iter((0..60).map(|_| (rng.i64(10..100), 5 * rng.i64(10..100))));
    let capacity = 1500;
    // By dynamic programming: the best value of the items from each one on, in each capacity.
    let mut best = vec![vec![0; capacity + 1]; items.len() + 1];
    for (item, &(weight, value)) in items.iter().enumerate().rev() {
        for room in 0..=capacity {
            let taken = room.checked_sub(weight as usize).map(|left| best[item + 1][left] + value);
            best[item][room] = best[item + 1][room].max(taken.unwrap_or(0));
        }
    }
    let mut room = capacity;
    let first_optimum = Vec::from_iter(items.iter().enumerate().map(|(item, &(weight, _))| {
        let is_needed = best[item][room] > best[item + 1][room];
        room -= if is_needed { weight as usize } else { 0 };
        i64::from(is_needed)
    }));

    let mut model = Model::new();
    let taken = model.ints(items.len(), 0..=1);
    model.require(sum(items.iter().zip(&taken).map(|(item, x)| item.0 * x)).le(capacity as i64));
    model.maximise(sum(items.iter().zip(&taken).map(|(item, x)| item.1 * x)));
    model.branch(&taken, Select::InOrder, Pick::Min);
    let outcome = model.solver().order(Order::Declared).node_limit(200_000).solve().unwrap();
    assert_eq!(outcome.status, Status::Optimal);
    assert_eq!(outcome.solution.unwrap().values(&taken), first_optimum);
}

#[test]
fn a_cost_that_the_equations_settle_is_proved() {
    let mut model = Model::new();
    let groups = [(); 4].map(|()| model.ints(60, 0..=1));
    groups.iter().for_each(|group| model.require(sum(group).eq(20)));
    model.minimise(sum(groups.iter().flatten()));
    let outcome = model.solver().node_limit(20_000).solve().unwrap();
    assert_eq!((outcome.status, outcome.objective), (Status::Optimal, Some(80)));
}

/// Each item's bound has the whole sum as its reason, so a full analysis would be quadratic.
#[test]
fn a_conflict_in_a_very_long_sum_is_still_right() {
    let mut model = Model::new();
    let [left, right] = [(); 2].map(|()| model.ints(2000, 0..=1));
    let weighted = |items: &[Var]| sum(items.iter().zip(0..).map(|(x, place)| (2 + place % 2) * x));
    let switch = model.int(0..=1);
    model.require((weighted(&left) + weighted(&right) + 10_000 * switch).ge(5000));
    model.require((weighted(&left) + weighted(&right) - 10_000 * switch).le(4999));
    model.minimise(switch);
    let outcome = model.solver().node_limit(50_000).solve().unwrap();
    assert_eq!((outcome.status, outcome.objective), (Status::Optimal, Some(1)));
}
