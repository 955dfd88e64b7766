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
            "var set of 1..3: x;\nsolve satisfy;",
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
