use std::io::Read;
use std::process::Stdio;

use crate::{Sandbox, snapshot};

/// OEIS A000170 and A002562, from N = 1.
const ALL: [u32; 10] = [1, 0, 0, 2, 10, 4, 40, 92, 352, 724];
const UNIQUE: [u32; 10] = [1, 0, 0, 1, 2, 1, 6, 12, 46, 92];
const LISTERS: [&str; 5] = ["backtrack", "forward", "propagate", "learn", "bitmask"];

#[test]
fn formats() {
    snapshot!(Sandbox::new().transcript(&[
        "queens 8 --stats",
        "queens 1",
        "queens 4 --all",
        "queens 4 --all --format list",
        "queens 4 --format matrix",
        "queens 4 --all --format json",
        "queens 8 --limit 3 --format list",
        "queens 8 --all --unique --format list",
        "queens 8 --count --format json --threads 1",
        "queens 8 --method learn --format list --stats",
        "queens 8 --seed 1 --format list",
        "queens 20 --format list",
    ]));
}

#[test]
fn no_solution_and_bad_usage() {
    snapshot!(Sandbox::new().transcript(&[
        "queens 2",
        "queens 3 --all --format json",
        "queens 3 --count",
        "queens 0",
        "queens -4",
        "queens eight",
        "queens 99 --count",
        "queens 8 --method halves",
        "queens 8 --method bitmask --order first-fail",
        "queens 8 --unique",
        "queens 8 -o missing/board.txt",
        "queens 8 -o board.doc",
    ]));
}

#[test]
fn limits_give_no_false_answer() {
    snapshot!(Sandbox::new().transcript(&[
        "queens 20 --work-limit 10",
        "queens 8 --all --format list --method forward --work-limit 200",
        "queens 12 --count --method propagate --work-limit 100 --threads 1",
        "queens 24 --count --time-limit 0.05",
    ]));
}

#[test]
fn every_method_counts_right() {
    let sandbox = Sandbox::new();
    for method in LISTERS.into_iter().chain(["halves", "auto"]) {
        for (n, (all, unique)) in (1..).zip(ALL.into_iter().zip(UNIQUE)) {
            let count =
                |more| sandbox.stdout(&format!("queens {n} --count --method {method} {more}"));
            assert_eq!(count("--threads 3"), format!("{all}\n"), "{method}, N = {n}");
            assert_eq!(count("--unique"), format!("{unique}\n"), "{method}, N = {n}");
        }
    }
}

#[test]
fn every_method_lists_in_the_same_order() {
    let sandbox = Sandbox::new();
    let lists =
        LISTERS.map(|m| sandbox.stdout(&format!("queens 8 --all --format list --method {m}")));
    assert!(lists[0].lines().is_sorted() && lists[0].lines().count() == 92);
    assert!(lists.iter().all(|list| *list == lists[0]));
}

#[test]
fn node_counts_are_the_textbook_ones() {
    let nodes = |method| {
        Sandbox::new().json(&format!("queens 8 --all --method {method}"))["stats"]["nodes"].clone()
    };
    assert_eq!([nodes("backtrack"), nodes("forward"), nodes("bitmask")], [2056, 1724, 2056]);
}

#[test]
fn a_run_without_an_answer_keeps_the_old_file() {
    let sandbox = Sandbox::new();
    sandbox.stdout("queens 4 --all --format list -o out.txt");
    assert_eq!(sandbox.run("queens 20 --work-limit 1 -o out.txt").status.code(), Some(3));
    assert_eq!(sandbox.read("out.txt"), "2 4 1 3\n3 1 4 2\n");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let sandbox = Sandbox::new();
    let mut child = sandbox
        .command("queens 18 --all")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}

#[cfg(unix)]
#[test]
fn an_interrupt_leaves_whole_json() {
    let sandbox = Sandbox::new();
    let output = crate::interrupt(sandbox.command("queens 18 --all --format json"), "INT", false);
    let result: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((&result["status"], &result["stopped"]), (&"feasible".into(), &"interrupt".into()));
}
