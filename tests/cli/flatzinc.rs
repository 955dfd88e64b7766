use std::collections::BTreeSet;

use crate::{Sandbox, snapshot};

/// The transcript of each model, with these flags.
fn solve_each(flags: &str, models: &[&str]) -> String {
    let sandbox = Sandbox::new();
    let solve = |model: &&str| {
        sandbox.write("m.fzn", model);
        format!("{model}\n{}", sandbox.transcript(&[format!("solve m.fzn {flags}").trim()]))
    };
    models.iter().map(solve).collect()
}

#[test]
fn flags_and_formats() {
    let sandbox = Sandbox::new();
    sandbox.write("builtins.fzn", include_str!("builtins.fzn"));
    sandbox.write("model.json", include_str!("model.json"));
    snapshot!(sandbox.transcript(&[
        "solve magic.fzn -s",
        "solve magic.fzn -n 2",
        "solve magic.fzn -a --format json",
        "solve magic.fzn -a --work-limit 1",
        "solve builtins.fzn",
        "solve builtins.fzn -f -p 2 -r 7 -t 60000",
        "solve model.json -i",
        "minizinc install --dir solvers",
    ]));
    sandbox.write("returns.fzn", sandbox.read("magic.fzn").replace('\n', "\r"));
    assert_eq!(sandbox.stdout("solve returns.fzn"), sandbox.stdout("solve magic.fzn"));
    assert!(sandbox.read("solvers/csp/fzn_table_int.mzn").contains("csp_table"));
}

#[test]
fn bad_models_name_their_place() {
    let deep = format!("solve :: {} satisfy;", "a(".repeat(70));
    snapshot!(solve_each(
        "",
        &[
            "var 1..3: x;\nconstraint my_rule(x);\nsolve satisfy;",
            "{\"variables\": {},\n \"constraints\": [{\"id\": \"my_rule\", \"args\": []}],\n \"solve\": {\"method\": \"satisfy\"}}",
            "var 0.0..1.0: x;\nsolve satisfy;",
            "var set of 1..3: x :: output_var;\nsolve satisfy;",
            "var set of 1..3: x;\nconstraint set_card(x, 2);\nsolve satisfy;",
            "{\"variables\": {\"x\": {\"type\": \"set of int\"}}, \"output\": [\"x\"]}",
            "array [1..1] of int: xs = [4];\nconstraint int_lt(xs[2], 3);\nsolve satisfy;",
            "var 1..2: x;\nconstraint csp_regular([x], 1..2, [1, 1, 1], 1, {1});\nsolve satisfy;",
            "var 0..1000000000000: x;\nconstraint int_lin_eq([2], [x], 1800000000000);\nsolve satisfy;",
            "var 1..3: speed;\nconstraint int_le(sped, 2);\nsolve satisfy;",
            "array [1..999999999999] of var int: x;\nsolve satisfy;",
            "var 1..3: x\nsolve satisfy;",
            "var 1..3: x;",
            &deep,
        ]
    ));
}

#[test]
fn an_assumed_range_proves_nothing() {
    snapshot!(solve_each(
        "",
        &[
            "var int: x :: output_var;\nsolve maximize x;",
            "var int: x :: output_var;\nconstraint int_le(x, 7);\nsolve maximize x;",
            "var int: x;\nconstraint int_mod(x, 3000000000, 0);\nconstraint int_ne(x, 0);\nsolve satisfy;",
            "var 1..3: x;\nvar int: y :: output_var;\nconstraint int_pow(x, x, y);\nsolve maximize y;",
            "var int: x :: output_var;\nconstraint csp_table([x], [4, -2]);\nsolve maximize x;",
            "var int: x;\nconstraint int_le(x, 1);\nconstraint int_le(2, x);\nsolve satisfy;",
        ]
    ));
}

#[test]
fn helpers_repeat_no_solution() {
    let model = "var 1..2: x :: output_var;\nvar 1..5: y;\nconstraint int_lt(x, y);\n\
                 solve :: int_search([y], input_order, indomain_max, complete) satisfy;";
    snapshot!(solve_each("-a", &[model]));
}

/// Over the integers a, b and c, and the Booleans p and q.
type Meaning = fn([i64; 3], [bool; 2]) -> bool;

/// Over that truth, and the control variable r.
type Form = fn(bool, bool) -> bool;

const BUILTINS: &[(&str, Meaning)] = &[
    ("int_eq(a, b", |[a, b, _], _| a == b),
    ("int_ne(a, b", |[a, b, _], _| a != b),
    ("int_le(a, b", |[a, b, _], _| a <= b),
    ("int_lt(a, a", |_, _| false),
    ("int_lt(a, b", |[a, b, _], _| a < b),
    ("int_lin_eq([2, -1], [a, b], 1", |[a, b, _], _| 2 * a - b == 1),
    ("int_lin_ne([2, -1, 1], [a, b, c], 1", |[a, b, c], _| 2 * a - b + c != 1),
    ("int_lin_le([2, -1, 0], [a, b, c], 1", |[a, b, _], _| 2 * a - b <= 1),
    ("int_plus(a, b, c", |[a, b, c], _| a + b == c),
    ("int_times(a, b, c", |[a, b, c], _| a * b == c),
    ("int_div(a, b, c", |[a, b, c], _| a.checked_div(b) == Some(c)),
    ("int_mod(a, b, c", |[a, b, c], _| a.checked_rem(b) == Some(c)),
    ("int_abs(a, b", |[a, b, _], _| a.abs() == b),
    ("int_max(a, b, c", |[a, b, c], _| a.max(b) == c),
    ("int_min(a, b, c", |[a, b, c], _| a.min(b) == c),
    ("int_pow(a, b, c", |[a, b, c], _| {
        let power = a.pow(b.unsigned_abs() as u32);
        (if b < 0 { 1_i64.checked_div(power) } else { Some(power) }) == Some(c)
    }),
    ("array_int_minimum(a, [b, c, 1]", |[a, b, c], _| a == b.min(c).min(1)),
    ("array_int_element(a, [2, -1], b", |[a, b, _], _| [(1, 2), (2, -1)].contains(&(a, b))),
    ("array_var_int_element(a, [c, a], b", |[a, b, c], _| [(1, c), (2, 2)].contains(&(a, b))),
    ("array_var_bool_element(a, [p, true], q", |[a, ..], [p, q]| a == 1 && p == q || a == 2 && q),
    ("set_in(a, {-2, 0, 1}", |[a, ..], _| [-2, 0, 1].contains(&a)),
    ("bool2int(p, a", |[a, ..], [p, _]| a == i64::from(p)),
    ("bool_eq(p, q", |_, [p, q]| p == q),
    ("bool_not(p, q", |_, [p, q]| p != q),
    ("bool_le(p, q", |_, [p, q]| p <= q),
    ("bool_lt(p, q", |_, [p, q]| !p & q),
    ("bool_clause([p], [q]", |_, [p, q]| p | !q),
    ("bool_lin_eq([2, 1], [p, q], a", |[a, ..], [p, q]| a == 2 * i64::from(p) + i64::from(q)),
    ("bool_lin_le([2, 1], [p, q], 1", |_, [p, _]| !p),
    ("array_bool_xor([p, q, true]", |_, [p, q]| p == q),
    ("fzn_all_different_int([a, b, c]", |[a, b, c], _| a != b && b != c && a != c),
];

#[test]
fn builtins_match_brute_force() {
    let sandbox = Sandbox::new();
    let declare = |kind, names: &str| {
        String::from_iter(names.chars().map(|name| format!("var {kind}: {name} :: output_var;\n")))
    };
    let variables = declare("-2..3", "abc") + &declare("bool", "pqr");
    let forms: [(_, _, Form); 3] = [
        ("(", "", |holds, _| holds),
        ("_reif(", ", r", |holds, r| holds == r),
        ("_imp(", ", r", |holds, r| holds | !r),
    ];
    for ((call, meaning), (suffix, control, form)) in
        BUILTINS.iter().flat_map(|b| forms.map(|f| (b, f)))
    {
        let constraint = format!("constraint {}{control});", call.replacen('(', suffix, 1));
        sandbox.write("m.fzn", format!("{variables}{constraint}\nsolve satisfy;"));
        let expected = (0..216 * 8).filter_map(|n| {
            let ([a, b, c], [p, q, r]) =
                ([8, 48, 288].map(|d| n / d % 6 - 2), [1, 2, 4].map(|bit| n & bit > 0));
            let text = || format!("a = {a};\nb = {b};\nc = {c};\np = {p};\nq = {q};\nr = {r};\n");
            form(meaning([a, b, c], [p, q]), r).then(text)
        });
        let listed = sandbox.json("solve m.fzn -a");
        let mut found =
            Vec::from_iter(listed["solutions"].as_array().unwrap().iter().flat_map(|s| s.as_str()));
        found.sort_unstable();
        assert!(found.into_iter().eq(&BTreeSet::from_iter(expected)), "{constraint}");
        assert_eq!(listed["complete"], true);
    }
}

#[test]
fn a_change_of_method_repeats_no_solution() {
    // With x = 1, ten pigeons have nine holes, which takes depth-first search too long to see.
    let mut model = "var 0..2: x :: output_var;\nvar bool: b;\n".to_owned();
    model.extend((0..10).map(|p| format!("var 1..9: p{p};\n")));
    model += "constraint int_eq_reif(x, 1, b);\n";
    let pairs = (0..10).flat_map(|p| (0..p).map(move |q| (p, q)));
    model.extend(pairs.map(|(p, q)| format!("constraint int_ne_imp(p{p}, p{q}, b);\n")));
    let sandbox = Sandbox::new();
    sandbox.write("m.fzn", model + "solve satisfy;");
    let listed = sandbox.json("solve m.fzn -a -f");
    assert!(listed["stats"]["nodes"].as_u64() > Some(100_000));
    assert_eq!(listed["solutions"], serde_json::json!(["x = 0;\n", "x = 2;\n"]));
}

#[test]
fn an_overflow_names_its_constraint() {
    let sandbox = Sandbox::new();
    let model = "var 0..40000000000: x :: output_var;\nvar 0..40000000000: y;\n\
        constraint int_ne(x, y);\n\
        constraint int_lin_ne([900000000, 7], [x, y], 5);\nsolve satisfy;";
    sandbox.write("m.fzn", model);
    sandbox.assert_refused("solve m.fzn", "m.fzn:4:12: int_lin_ne: a value could pass");
}

#[test]
fn a_power_gets_bounds_from_those_proved_for_its_base() {
    let sandbox = Sandbox::new();
    let model = "var int: base;\nvar int: cube :: output_var;\nconstraint int_abs(base, 7);\n\
        constraint int_pow(base, 3, cube);\nsolve satisfy;";
    sandbox.write("m.fzn", model);
    let listed = sandbox.json("solve m.fzn -a");
    assert_eq!(listed["solutions"], serde_json::json!(["cube = -343;\n", "cube = 343;\n"]));
    assert_eq!(listed["complete"], true);
}

/// What `csp solve` prints with these flags.
fn answer(flags: &str, model: &str) -> String {
    let sandbox = Sandbox::new();
    sandbox.write("m.fzn", model);
    sandbox.stdout(format!("solve m.fzn {flags}").trim())
}

#[test]
fn takes_the_flags_that_minizinc_passes_on() {
    let model = "var 1..3: x :: output_var;\nconstraint int_ne(x, 2);\nconstraint int_lt(1, x);\nsolve satisfy;";
    for flags in ["-p 0", "-n -1", "-f -f", "-t 9000 -t 8000"] {
        assert_eq!(answer(flags, model), "x = 3;\n----------\n", "{flags}");
    }
}

#[test]
fn reads_an_item_of_an_array_and_passes_over_an_unused_set() {
    let text = "var 1..2: a;\nvar 1..2: b;\nvar set of 1..0: unused;
        array [1..2] of var int: xs :: output_array([1..2]) = [a, b];
        constraint int_lt(xs[2], xs[1]);\nsolve satisfy;";
    assert_eq!(answer("", text), "xs = array1d(1..2, [2, 1]);\n----------\n");
    let json =
        r#"{"variables": {"unused": {"type": "set of int"}}, "solve": {"method": "satisfy"}}"#;
    assert_eq!(answer("", json), "----------\n");
}

#[test]
fn a_value_in_the_middle_of_a_wide_domain_is_kept() {
    let pick = |choice: &str, seed: u32| {
        let model = format!(
            "var 1..999: x :: output_var;\nsolve :: int_search([x], input_order, {choice}) satisfy;"
        );
        let answer = answer(&format!("-r {seed}"), &model);
        answer["x = ".len()..answer.find(';').unwrap()].parse::<u32>().unwrap()
    };
    assert_eq!(pick("indomain_median", 0), 500);
    let draws = Vec::from_iter((0..8).map(|seed| pick("indomain_random", seed)));
    assert!(draws.iter().filter(|&&value| value > 250).count() >= 4, "{draws:?}");
}

#[test]
fn a_warm_start_is_tried_first() {
    let model = "var 1..99: x :: output_var;\nvar bool: b :: output_var;
        solve :: warm_start_array([warm_start([x, 3], [42, 3]), warm_start([b], [true])]) satisfy;";
    assert_eq!(answer("", model), "x = 42;\nb = true;\n----------\n");
}

#[test]
fn very_wide_bounds_are_searched_as_far_as_they_can_be() {
    let model = "var 0..1000000000000: x :: output_var;\nvar 0..1000000000000: y;
        constraint int_lin_eq([31, 71], [x, y], 1020000000000);
        constraint int_lin_eq([68, 23], [x, y], 910000000000);
        var 0..1000000000000: unused;\nsolve satisfy;";
    assert_eq!(answer("", model), "x = 10000000000;\n----------\n");
}

#[test]
fn a_shared_table_counts_once() {
    let rows = Vec::from_iter((0..10_000).map(|row| row.to_string())).join(",");
    let uses = "constraint csp_table([x], rows);\n".repeat(5_001);
    let model = format!(
        "array [1..10000] of int: rows = [{rows}];\nvar 1..2: x;\n{uses}constraint bool_clause([], []);\nsolve satisfy;"
    );
    assert_eq!(answer("", &model), "=====UNSATISFIABLE=====\n");
}
