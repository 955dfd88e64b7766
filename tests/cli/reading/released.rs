//! What release 0.1.0 stored still opens, whole.

use crate::{Sandbox, snapshot};

#[test]
fn timetables_open() {
    let sandbox = Sandbox::with("released");
    for file in ["timetable.csv", "timetable-staff.csv", "timetable.xlsx", "timetable-staff.xlsx"] {
        for option in ["--check", "--from"] {
            let outputs = "-o again.csv --staff-output again-staff.csv";
            sandbox.stdout(&format!("exams session {option} {file} {outputs}"));
            for end in [".csv", "-staff.csv"] {
                // The minutes and the stamp are later columns.
                let again = sandbox.read(&format!("again{end}"));
                let rows = again.lines().map(|line| line.rsplitn(3, ',').last().unwrap());
                assert!(
                    rows.eq(sandbox.read(&format!("timetable{end}")).lines()),
                    "{option} {file}"
                );
            }
        }
    }
}

#[test]
fn timetables_that_are_not_valid_open() {
    let sandbox = Sandbox::with("released");
    for file in ["clash-staff.csv", "clash-staff.xlsx"] {
        let result = sandbox.json(&format!("exams session/enrolments.csv --check {file}"));
        assert_eq!(result["faults"][0]["fault"], "PHYS and CHEM clash in period 5, for 3 students");
        assert_eq!(
            [&result["faults"][1], &result["periods"]],
            [&serde_json::Value::Null, &6.into()]
        );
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

#[test]
fn a_count_goes_on_from_its_state() {
    let transcript = Sandbox::with("released").transcript(&["queens 15 --count --state count-15"]);
    assert!(
        transcript.contains("\n2279184\n") && transcript.contains("49 recorded"),
        "{transcript}"
    );
}
