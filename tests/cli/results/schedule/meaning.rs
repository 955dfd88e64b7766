//! What days, links, optional tasks and setups mean.

use super::{OFFICE, tasks};
use crate::Sandbox;
use crate::results::case;

#[test]
fn a_day_is_the_same_work_for_everyone() {
    let sandbox = case("part-timer");
    let plan = sandbox.plan(". --start 2027-03-01");
    assert_eq!(plan.json["objective"], (11 * 24 + 16) * 60);
    sandbox.write("tasks.csv", "task,duration,needs\nAudit,1w,Half\nDry,2d,");
    let plan = sandbox.plan(". --start 2027-03-01");
    assert_eq!([plan.end("Audit"), plan.end("Dry")], ["03-26T10:00", "03-02T16:00"]);
    assert_eq!(sandbox.plan(". --start 2027-03-01 --day 2h").end("Audit"), "03-05T10:00");
}

#[test]
fn a_day_of_setup_is_a_day_of_work() {
    let sandbox = tasks("task,duration,needs,family,after\nA,8h,M,a,\nB,8h,M,b,A");
    sandbox.write("setups.csv", "time\n1d\n");
    assert_eq!(sandbox.plan(&format!(". {OFFICE}")).start("B"), "03-03T08:00");
}

#[test]
fn a_plan_in_days_runs_round_the_clock_only_if_told_to() {
    let sandbox = case("days-no-hours");
    assert_eq!(sandbox.plan(". --start 2027-03-01").end("Check"), "03-10T12:00");
    for told in ["--hours always", "--day 24h"] {
        assert_eq!(
            sandbox.plan(&format!(". --start 2027-03-01 {told}")).end("Check"),
            "03-08T04:00"
        );
    }
    sandbox.write("resources.csv", "resource,hours\nAnn,\nBob,Mon-Fri 09:00-17:00");
    assert_eq!(sandbox.plan(". --start 2027-03-01").end("Check"), "03-10T13:00");
}

#[test]
fn waits_in_the_spelling_of_planning_tools_are_working_time() {
    let plan = case("lag-days").plan(&format!("tasks.csv {OFFICE}"));
    let starts = ["2", "3", "4"].map(|task| plan.start(task));
    assert_eq!(starts, ["03-10T08:00", "03-08T08:00", "03-22T08:00"]);
    // Frame ends on Friday the 5th, and Monday is a holiday.
    for (link, start) in [
        ("1FS+2d", "03-11T08:00"),
        ("1FS +12 hrs", "03-10T12:00"),
        ("1FS-1 day", "03-05T08:00"),
        ("1SS+1w", "03-09T08:00"),
        ("1: FS 2d", "03-11T08:00"),
        ("1-FS=P2D", "03-11T08:00"),
        ("1FS+4 edays", "03-10T08:00"),
        ("1 +4d", "03-10T08:00"),
        ("1 SS+1w", "03-09T08:00"),
    ] {
        let sandbox = tasks(&format!("task,duration,after\n1,5d,\n2,1d,{link}"));
        sandbox.write("holidays.csv", "date\n2027-03-08");
        assert_eq!(sandbox.plan(&format!(". {OFFICE}")).start("2"), start, "{link}");
    }
    let sandbox = tasks("task,duration,predecessor,lag (days)\nA,5d,,\nB,1d,A,2");
    assert_eq!(sandbox.plan(&format!(". {OFFICE}")).start("B"), "03-10T08:00");
}

#[test]
fn a_late_pin_does_not_pass_for_the_start() {
    let sandbox = tasks("task,duration,pin,due\nBuild,4h,,2027-03-05\nShow,1h,2027-04-01 09:00,");
    sandbox.assert_refused("schedule .", "needs a start");
}

#[test]
fn numbered_operations_run_in_order() {
    let plan = case("job-order").plan(&format!("tasks.csv {OFFICE}"));
    assert!(plan.end("WO1/10") <= plan.start("WO1/20"));
    assert!(plan.end("WO1/20") <= plan.start("WO1/30"));
    let rows = "order,operation,machine,duration,after
        A,10,Saw,2,\nA,20,Oven,3,\nA,30,Paint,1,20 +4
        B,10,Drill,1,A/10\nB,20,Mill,1,
        C,10,Cut,2,\nC,20,Bend,2,\nC,30,Weld,1,10; 20";
    let plan = tasks(rows).plan(".");
    let starts = ["A/20", "A/30", "B/20", "C/20"].map(|task| plan.start(task));
    assert_eq!(starts, ["2", "9", "3", "0"]);
}

#[test]
fn no_column_or_table_of_ours_gives_way_to_another() {
    let sandbox = tasks("task,duration,needs,after,before\nA,1,M,,\nB,1,N,A,\nC,5,,,A\nD,9,O,,");
    assert_eq!(sandbox.plan(".").start("B"), "6");
    sandbox.write("assignments.csv", "task,resource\nA,Ann\nD,Ann\nD,O");
    assert_eq!(sandbox.plan(".").json["objective"], 11);
}

#[test]
fn a_summary_passes_its_links_on() {
    let plan = case("summary-rows").plan(&format!("tasks.csv {OFFICE}"));
    assert_eq!([plan.start("3"), plan.start("5")], ["03-08T08:00", "03-16T08:00"]);
}

#[test]
fn an_optional_job_is_left_out_whole() {
    let sandbox = case("optional-half-job");
    let plan = sandbox.plan(&format!("tasks.csv {OFFICE}"));
    assert_eq!(plan.names("dropped"), ["Gate/Cut", "Gate/Weld"]);
    sandbox.write(
        "half.csv",
        "task,start,end\nRail/Cut,2027-03-01 08:00,2027-03-01 12:00\nGate/Cut,2027-03-01 12:00,2027-03-01 16:00",
    );
    let checked = sandbox.plan(&format!("tasks.csv {OFFICE} --check half.csv"));
    assert!(checked.names("faults")[0].starts_with("Gate/Cut is kept without Gate/Weld"));
    let rows = "task,duration,outline level,optional,deadline,after
        House,5,1,,,\nPorch,,1,yes,,House\nDig,1,2,,,\nRoof,1,2,,3,";
    assert_eq!(tasks(rows).plan(".").names("dropped"), ["Dig", "Roof"]);
}

#[test]
fn leaving_a_task_out_loses_no_order_or_wait() {
    for (file, start) in [("ss.csv", "11"), ("tasks.csv", "4"), ("wait.csv", "77")] {
        assert_eq!(case("bridge").plan(file).start("Build"), start, "{file}");
    }
    // The longest waits add up too, but only once the task between them is gone.
    for (deadline, mix) in [(1, 16..=19), (99, 11..=14)] {
        let plan = tasks(&format!(
            "task,duration,after,pin,optional,deadline
            Mix,1,,,,\nTest,5,Mix +0..1,,yes,{deadline}\nFill,1,Test +0..2,20,,"
        ))
        .plan(".");
        assert!(mix.contains(&plan.start("Mix").parse().unwrap()), "{deadline}");
        assert_eq!(plan.names("dropped").len(), usize::from(deadline == 1));
    }
}

#[test]
fn a_conflict_holds_with_everything_else_there() {
    let plan = case("false-conflict").plan(".");
    insta::assert_snapshot!(plan.names("conflict").join("\n"), @r"
    No schedule keeps all of these:
    Black is pinned to 0 (line 2)
    Cut is pinned to 0 (line 5)
    Black takes 1 with Booth (line 2)
    Cut takes 4 with Booth (line 5)
    Booth does one task at a time
    ");
}

#[test]
fn of_setups_that_name_one_family_or_none_the_longer_counts() {
    let plan = case("setup-rank").plan(".");
    assert_eq!(plan.start("B"), "6");
    assert!(plan.remarks.contains("line 3 never counts"));
}

#[test]
fn setups_that_would_be_lost_are_refused() {
    let sandbox = Sandbox::of(&[
        ("tasks.csv", "task,duration,needs,family\nA,1,M,black\nB,1,M,white"),
        ("setups.csv", "from,to,time\nblack,whit,5"),
    ]);
    sandbox.assert_refused("schedule .", "no row names \"white\"");
    sandbox.write("tasks.csv", "task,duration,needs\nA,1,M\nB,1,M");
    sandbox.assert_refused("schedule .", "no task has a family");
}

#[test]
fn a_due_date_from_our_own_output_is_the_same_moment() {
    let due = |cell: &str| {
        let sandbox = tasks(&format!("task,duration,due\nA,1h,{cell}"));
        sandbox.plan(". --start 2027-03-01").cell("A", "due")
    };
    assert_eq!([due("2027-03-03"), due("2027-03-04T00:00")], ["03-04T00:00"; 2]);
}
