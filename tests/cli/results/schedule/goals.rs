//! What is minimised, and how ties are broken.

use super::{OFFICE, tasks};
use crate::Sandbox;
use crate::results::case;

#[test]
fn due_dates_come_before_the_end() {
    let plan = case("due-ignored").plan(&format!("tasks.csv {OFFICE}"));
    assert_eq!(plan.names("late"), [""; 0]);
    assert_eq!(plan.end("Pack stock"), "03-04T11:00");
    assert_eq!(plan.json["status"], "optimal");
    let earlier = case("due-ignored").plan(&format!("tasks.csv {OFFICE} --minimise makespan"));
    assert_eq!(earlier.names("late"), ["Urgent pin"]);
}

#[test]
fn the_more_important_order_is_on_time() {
    let plan = case("priority-ignored").plan(&format!("tasks.csv {OFFICE}"));
    assert_eq!(plan.names("late"), ["Low order"]);
    for (lesser, greater, option) in [
        ("", "2", ""),
        ("0", "1", ""),
        ("Normal", "URGENT", ""),
        ("3 - Low", "1 - High", ""),
        ("P2", "P1", ""),
        ("2", "1", "--priorities ranks"),
    ] {
        // The priority stands in each order's first row, and the due date in its last.
        let sandbox = tasks(&format!(
            "job,task,duration,needs,after,due,priority
            A,Cut,1,,,,{lesser}\nA,Turn,4,M,Cut,5,\nB,Cut,1,,,,{greater}\nB,Turn,5,M,Cut,6,"
        ));
        assert_eq!(sandbox.plan(&format!(". {option}")).names("late"), ["A/Turn"], "{greater}");
    }
    let sandbox = tasks("task,duration,due,priority\nA,1,1,gold\nB,1,1,2");
    sandbox.assert_refused("schedule .", "--ignore priority");
}

#[test]
fn equal_priorities_leave_lateness_as_it_is() {
    let plan = tasks("task,duration,needs,due,priority\nA,2,M,1,500\nB,2,M,1,500").plan(".");
    assert_eq!(plan.json["objective"], 4);
}

#[test]
fn costs_may_pass_the_range_of_the_engine() {
    let rows = "task,duration,needs,due,priority
        A,900000,M,0,urgent\nB,500000,M,0,urgent\nC,1,M,0,low\nD,700000,M,0,urgent";
    let plan = tasks(rows).plan(". --work-limit 20000");
    assert_eq!(plan.names("late"), ["A", "D", "B", "C"]);
    assert_eq!(plan.json["objective"], 3_800_002_100_001_i64);
}

#[test]
fn optional_work_makes_no_firm_order_late() {
    let rows = "task,duration,needs,due,deadline,optional
        Firm,4,M,4,,\nFiller,2,M,,3,yes\nExtra,2,M,1,,yes";
    let plan = tasks(rows).plan(".");
    assert_eq!(plan.names("dropped"), ["Filler"]);
    assert_eq!(plan.names("late"), ["Extra"]);
}

#[test]
fn ties_go_to_an_early_end_and_few_setups() {
    let colours = ["red", "blue", "grey", "black", "white"];
    let row = |i: usize| format!("T{i},1,Booth,{},{}\n", colours[i % 5], 200 + i);
    let rows: String = (0..25).map(row).collect();
    let sandbox = Sandbox::of(&[("setups.csv", "time\n2\n")]);
    for (other, end) in [("", 33), ("Dry,150,,,\n", 150)] {
        sandbox.write("tasks.csv", format!("task,duration,needs,family,due\n{rows}{other}"));
        let plan = sandbox.plan(". --work-limit 50000");
        assert_eq!(["tardiness", "makespan", "setup"].map(|goal| plan.value(goal)), [0, end, 8]);
    }
}

#[test]
fn ties_go_to_few_changes_of_operator() {
    let row = |i: usize| format!("T{i},{},M{}; Ann | Bob | Cy\n", 1 + i % 4, i % 3);
    let rows: String = (0..18).map(row).collect();
    let plan = tasks(&format!("task,duration,needs\n{rows}")).plan(".");
    let teams = (0..18).map(|i| plan.cell(&format!("T{i}"), "resource"));
    assert_eq!(std::collections::BTreeSet::from_iter(teams).len(), 3);
}

#[test]
fn an_overrun_makes_everything_slip_and_nothing_late() {
    let plan = case("replan-overrun").plan("in --from old.csv --now '2027-03-01 15:00'");
    assert_eq!(plan.names("late"), [""; 0]);
    assert_eq!([plan.value("moves"), plan.value("shift")], [5, 5 * 60]);
}

#[test]
fn a_rush_order_is_on_time_with_the_least_change() {
    let sandbox = case("replan-rush");
    let plan = sandbox.plan("in --from old.csv --now '2027-03-01 12:00'");
    assert_eq!(plan.names("late"), [""; 0]);
    assert_eq!(plan.value("moves"), 1);
    let earlier = sandbox.plan("in --from old.csv --now '2027-03-01 12:00' --minimise moves");
    assert_eq!(earlier.names("late"), ["Rush"]);
}

#[test]
fn flow_counts_from_the_release_and_not_from_now() {
    let sandbox = case("flow-now");
    for option in ["--from old.csv --now 10", "--check old.csv"] {
        let plan = sandbox.plan(&format!("tasks.csv {option} --minimise flow"));
        assert_eq!(plan.json["objective"], 15);
    }
}
