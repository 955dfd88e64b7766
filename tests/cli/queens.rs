use std::io::Read;
use std::process::Stdio;

use serde_json::{Value, json};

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

#[test]
fn traces() {
    snapshot!(Sandbox::new().transcript(&[
        "queens 4 --trace --format matrix",
        "queens 4 --trace --format json",
        "queens 4 --trace --format json --method backtrack",
        "queens 4 --trace --method propagate",
        "queens 3 --trace --by columns --block 1,1",
        "queens 4 --trace --method learn",
    ]));
}

#[test]
fn a_trace_has_one_place_for_each_node() {
    for method in ["backtrack", "forward", "propagate"] {
        let result = Sandbox::new().json(&format!("queens 8 --all --trace --method {method}"));
        let count = |kind: &str| {
            result["events"]
                .as_array()
                .unwrap()
                .iter()
                .filter(|event| event["event"] == kind)
                .count()
        };
        assert_eq!(
            [count("place"), count("backtrack")].map(Value::from),
            [(); 2].map(|()| result["stats"]["nodes"].clone())
        );
        assert_eq!(count("solution"), 92);
    }
}

#[test]
fn a_long_trace_says_where_it_stops() {
    let sandbox = Sandbox::new();
    let text = sandbox.stdout("queens 16 --trace --format list");
    assert!(text.ends_with(
        "at 5000 steps. The search goes on unseen.\n\n1 3 5 2 13 9 14 12 15 6 16 7 4 11 8 10\n"
    ));
    assert_eq!(sandbox.json("queens 16 --trace")["events"].as_array().unwrap().len(), 5000);
}

#[test]
fn tables_and_classes() {
    snapshot!(Sandbox::new().transcript(&[
        "queens 8 --compare",
        "queens 8 --compare --count --threads 1",
        "queens 8..12 --count",
        "queens 4..5 --count --unique --format json",
        "queens 4..5",
        "queens 4..50 --count",
        "queens 5 --all --unique",
        "queens 4 --by columns",
    ]));
}

#[test]
fn pictures() {
    let sandbox = Sandbox::new();
    sandbox.stdout("queens 4 --place 1,2 --block 1,1 -o board.svg");
    sandbox.stdout("queens 4 --all --unique -o classes.svg");
    snapshot!(sandbox.read("board.svg") + &sandbox.read("classes.svg"));
}

#[test]
fn completions() {
    let sandbox = Sandbox::new();
    sandbox.write("ragged.txt", ". . .\n. .\n. . .\n");
    sandbox.write("wide.txt", "...\n...\n");
    sandbox.write("typo.txt", ". . .\n. K .\n. . .\n");
    sandbox.write("typed.txt", "My board\r\n\r\n.q..\r\nX...\r\n....\r\n....\r\n");
    snapshot!(sandbox.transcript(&[
        "queens --board board.txt",
        "queens --board typed.txt --format list",
        "queens 8 --place 1,1 --all --format list",
        "queens 8 --place 1,1 --block 2,5 --count",
        "queens 8 --place 1,1 --place 2,3 --place 8,7 --block 5,6",
        "queens 6 --block 1,2 --block 1,3 --block 1,4 --block 1,5 --block 6,6 --format json",
        "queens 8 --place 1,1 --place 3,3",
        "queens 8 --place 1,1 --block 1,1",
        "queens 3 --place 1,1",
        "queens 8 --place 9,1",
        "queens 8 --place 1,1 --method bitmask",
        "queens 5 --board board.txt",
        "queens --board board.txt -o board.txt",
        "queens --board ragged.txt",
        "queens --board wide.txt",
        "queens --board typo.txt",
    ]));
}

#[test]
fn completions_and_causes_match_brute_force() {
    let (sandbox, mut rng, mut causes) = (Sandbox::new(), fastrand::Rng::with_seed(1), 0);
    let all: Vec<Vec<u64>> =
        serde_json::from_value(sandbox.json("queens 8 --all")["solutions"].take()).unwrap();
    let completions = |givens: &[(bool, [u64; 2])]| {
        let fits = |solution: &&Vec<u64>| {
            givens.iter().all(|&(is_queen, [r, c])| (solution[r as usize - 1] == c) == is_queen)
        };
        Vec::from_iter(all.iter().filter(fits).cloned())
    };
    for case in 0..60 {
        let givens: Vec<_> = (0..rng.usize(1..25))
            .map(|i| (i < case % 3, [rng.u64(1..=8), rng.u64(1..=8)]))
            .collect();
        let options = givens.iter().map(|(is_queen, [r, c])| {
            format!(" --{} {r},{c}", if *is_queen { "place" } else { "block" })
        });
        let (job, expected) =
            (format!("queens 8{}", String::from_iter(options)), completions(&givens));
        assert_eq!(
            sandbox.json(&format!("{job} --all --method {}", LISTERS[case % 4]))["solutions"],
            json!(expected),
            "{job}"
        );
        assert_eq!(
            sandbox.json(&format!("{job} --count --by columns"))["count"],
            expected.len(),
            "{job}"
        );
        let first = sandbox.json(&job);
        assert_eq!(first["solutions"][0], json!(expected.first()), "{job}");
        if expected.is_empty() {
            let squares = |key| {
                serde_json::from_value::<Vec<[u64; 2]>>(first["conflict"][key].clone())
                    .unwrap()
                    .into_iter()
            };
            let cause: Vec<_> = squares("queens")
                .map(|s| (true, s))
                .chain(squares("blocks").map(|s| (false, s)))
                .collect();
            assert!(
                completions(&cause).is_empty() && cause.iter().all(|given| givens.contains(given)),
                "{job}"
            );
            let without =
                |spared| Vec::from_iter(cause.iter().copied().filter(|&given| given != spared));
            assert!(cause.iter().all(|&spared| !completions(&without(spared)).is_empty()), "{job}");
            causes += 1;
        }
    }
    assert!(causes > 10);
}

#[test]
fn checks() {
    let sandbox = Sandbox::new();
    sandbox.write("good.txt", "2 4 1 3\r[3, 1, 4, 2]\r\n");
    sandbox.write("diagonal.txt", "2 4 1 3\n1 2 4 4\n2 4 1\n2 4 1 5\n");
    sandbox.write("row.txt", "Q . Q .\n. . . .\n. . . .\n. Q . .\n");
    sandbox.write("zero.txt", "1 3 0 2\n");
    sandbox.write("empty.txt", "");
    snapshot!(sandbox.transcript(&[
        "queens --check good.txt",
        "queens 4 --check good.txt --place 1,2 --block 2,1",
        "queens 5 --check good.txt --format json",
        "queens --check diagonal.txt",
        "queens --check row.txt",
        "queens --check zero.txt",
        "queens --check empty.txt",
    ]));
}

#[test]
fn every_output_passes_the_check() {
    let sandbox = Sandbox::new();
    let small = (4..30).map(|n| format!("{n} --method repair --seed {n}"));
    let large = [
        "1 --method repair",
        "21",
        "100003",
        "100000 --seed 5",
        "3000 --place 5,7 --block 1,1",
        "150 --place 1,1 --method learn",
    ];
    let formats = [
        "8 --all --unique",
        "7 --all --format matrix",
        "11 --all --format list --by columns",
        "45 --limit 3 --seed 1",
    ];
    for job in small.chain(large.into_iter().chain(formats).map(String::from)) {
        sandbox.write("out.txt", sandbox.stdout(&format!("queens {job}")));
        assert_eq!(sandbox.json("queens --check out.txt")["status"], "feasible", "{job}");
    }
    assert_ne!(sandbox.stdout("queens 50 --seed 1"), sandbox.stdout("queens 50 --seed 2"));
}

#[test]
fn repair_claims_no_proof_and_auto_finds_one() {
    let blocks: String = (1..=110).map(|column| format!(" --block 7,{column}")).collect();
    let status = |method| {
        Sandbox::new().run(&format!("queens 110 --method {method} {blocks}")).status.code()
    };
    assert_eq!([status("repair"), status("auto")], [Some(3), Some(1)]);
}

#[test]
fn a_long_line_is_read_in_pieces() {
    let sandbox = Sandbox::new();
    let list = sandbox.stdout("queens 400000");
    sandbox.write("twice.txt", list.replace('\n', "\r\n").repeat(2));
    sandbox.write("spoilt.txt", list.replace('\n', " ?"));
    sandbox.write("endless.txt", vec![0; 3 << 20]);
    let checks = ["twice", "spoilt", "endless"].map(|name| format!("queens --check {name}.txt"));
    snapshot!(sandbox.transcript(&checks.each_ref().map(String::as_str)));
}

#[test]
fn threads_list_in_the_same_order() {
    let sandbox = Sandbox::new();
    let [one, three] =
        [1, 3].map(|threads| sandbox.json(&format!("queens 13 --all --threads {threads}")));
    assert_eq!(one["solutions"].as_array().unwrap().len(), 73_712);
    assert!(
        one["solutions"] == three["solutions"] && one["stats"]["nodes"] == three["stats"]["nodes"]
    );
}
