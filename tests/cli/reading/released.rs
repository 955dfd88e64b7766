//! What release 0.1.0 stored still opens, whole.

use crate::{Sandbox, snapshot};

#[test]
fn timetables_open() {
    let sandbox = Sandbox::with("released");
    for file in ["timetable.csv", "timetable-staff.csv", "timetable.xlsx"] {
        sandbox.stdout(&format!("exams session --check {file} -o again.csv"));
        assert_eq!(sandbox.read("again.csv"), sandbox.read("timetable.csv"), "{file}");
    }
}

#[test]
fn plans_open() {
    let sandbox = Sandbox::with("released");
    for file in ["plan.csv", "plan.xlsx"] {
        for option in ["--check", "--from"] {
            sandbox.stdout(&format!("schedule shop {option} {file} -o again.csv"));
            // The planned end is a later column.
            let again = sandbox.read("again.csv");
            let rows = again.lines().map(|line| line.rsplit_once(',').unwrap().0);
            assert!(rows.eq(sandbox.read("plan.csv").lines()), "{option} {file}");
        }
    }
}

#[test]
fn a_plan_that_was_saved_in_hours_opens() {
    let sandbox = Sandbox::of(&[
        ("tasks.csv", "task,duration (hours),needs\nA,2,M\nB,3,M\n"),
        ("plan.csv", "task,start,end,resource\nB,0,3,M\nA,4,6,M\n"),
    ]);
    let run = sandbox.read_as_saved("schedule tasks.csv --check plan.csv");
    assert_eq!(run.json["objective"], 6 * 60);
}

#[test]
fn every_table_is_accounted_for() {
    let commands = ["exams session --check timetable.csv", "schedule shop --check plan.csv"];
    let transcript = Sandbox::with("released").transcript(&commands);
    snapshot!(Vec::from_iter(transcript.lines().filter(|line| line.starts_with("2> "))).join("\n"));
}
