use std::fs;
use std::path::PathBuf;

use crate::{Sandbox, snapshot};

fn files(sandbox: &Sandbox) -> Vec<PathBuf> {
    fs::read_dir(sandbox.0.path().join("state"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect()
}

#[test]
fn shards_print_no_total() {
    snapshot!(Sandbox::new().transcript(&[
        "queens 13 --count --state state --shard 1/3",
        "queens 13 --count --state state --shard 1/2 --format json --threads 1",
        "queens 13 --count --state state --shard 900/1000",
        "queens 12 --count --state state",
        "queens 13 --count --state state --shard 0/3",
        "queens 13 --count --state state --method bitmask",
        "queens 13 --count --state shop.txt",
        "queens 13 --count --state state",
        "queens 13 --count --state state --unique",
    ]));
}

#[test]
fn a_stopped_count_goes_on() {
    let sandbox = Sandbox::new();
    let mut runs = (1..100).map(|run| {
        sandbox.run(&format!(
            "queens 14 --count --state state --work-limit 100000 --threads {}",
            1 + run % 2
        ))
    });
    assert_eq!(runs.next().map(|run| (run.status.code(), run.stdout)), Some((Some(3), vec![])));
    assert_eq!(runs.find(|run| run.status.success()).unwrap().stdout, b"365596\n");
}

#[test]
fn damaged_and_repeated_records_do_no_harm() {
    let sandbox = Sandbox::new();
    sandbox.stdout("queens 13 --count --state state");
    let [file] = &files(&sandbox)[..] else { panic!("one run writes one file") };
    let records = fs::read_to_string(file).unwrap();
    let damaged = records.replacen("count=", "count=1", 5).replacen("n=13", "n=14", 1);
    fs::write(file, [&damaged.as_bytes()[..damaged.len() - 4], b"\xff\0"].concat()).unwrap();
    fs::copy(file, file.with_file_name("copy.parts")).unwrap();
    let output = sandbox.run("queens 13 --count --state state");
    assert_eq!(output.stdout, b"73712\n");
    assert!(String::from_utf8(output.stderr).unwrap().contains(" 6 to count now"));
}

/// If this fails, parts have changed their meaning, and the format needs a new version.
#[test]
fn version_1_state_still_opens() {
    for (n, stored, total) in [
        (12, include_str!("state-v1/12.parts"), 14_200),
        (13, include_str!("state-v1/13.parts"), 73_712),
    ] {
        let sandbox = Sandbox::new();
        fs::create_dir(sandbox.0.path().join("state")).unwrap();
        sandbox.write("state/old.parts", stored);
        assert_eq!(sandbox.json(&format!("queens {n} --count --state state"))["count"], total);
        assert_eq!(
            files(&sandbox)
                .iter()
                .map(|file| fs::read_to_string(file).unwrap())
                .filter(|new| new != stored && stored.lines().all(|old| !new.contains(old)))
                .count(),
            1
        );
    }
}
