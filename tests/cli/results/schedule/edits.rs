//! An edit to a saved plan is taken, or refused.

use super::tasks;
use crate::Sandbox;
use crate::results::{case, edit_workbook};

const REPLAN: &str = "in --from plan.csv --now '2027-03-02 12:00'";
const DIG: &str = "Dig,2027-03-01 08:00,2027-03-02 16:00";

/// Dig takes Monday and Tuesday, and Pour Wednesday.
fn saved() -> Sandbox {
    let sandbox = case("actual-end");
    sandbox.plan("in -o plan.csv -o plan.xlsx");
    sandbox
}

#[test]
fn the_later_end_of_a_started_task_counts_if_nothing_shows_the_edit() {
    let plan = case("actual-end").plan("in --from old.csv --now '2027-03-02 12:00'");
    assert_eq!([plan.end("Dig"), plan.start("Pour")], ["03-04T16:00", "03-05T08:00"]);
}

#[test]
fn an_edited_end_is_kept_from_one_plan_to_the_next() {
    for (typed, end) in [
        ("2027-03-04 12:00", "03-04T12:00"),
        ("2027-03-02 09:00", "03-02T09:00"),
        ("2027-03-03", "03-03T16:00"),
    ] {
        let sandbox = saved();
        sandbox.edit("plan.csv", DIG, &format!("Dig,2027-03-01 08:00,{typed}"));
        assert_eq!(sandbox.plan(&format!("{REPLAN} -o next.csv")).end("Dig"), end);
        for option in ["--check next.csv", "--from next.csv --now '2027-03-02 14:00'"] {
            assert_eq!(sandbox.plan(&format!("in {option}")).end("Dig"), end, "{option}");
        }
    }
}

#[test]
fn a_changed_duration_counts_if_the_end_was_not_edited() {
    for (duration, end) in [("12h", "03-02T12:00"), ("3d", "03-03T16:00")] {
        let sandbox = saved();
        sandbox.edit("in/tasks.csv", "Dig,2d", &format!("Dig,{duration}"));
        assert_eq!(sandbox.plan(REPLAN).end("Dig"), end);
    }
}

#[test]
fn an_end_that_cannot_be_taken_is_refused() {
    for (old, new, cause) in [
        ("03-02 16:00", "03-02 19:00", "outside the working hours"),
        ("03-02 16:00", "02-02 16:00", "before its start"),
        ("03-03 16:00", "03-04 16:00", "has not started"),
        ("\nPour,", "\nDig,", "listed twice"),
    ] {
        let sandbox = saved();
        sandbox.edit("plan.csv", old, new);
        sandbox.assert_refused(&format!("schedule {REPLAN}"), cause);
    }
}

#[test]
fn a_start_that_the_tasks_rule_out_is_reported() {
    let sandbox = case("now-pin");
    let command = "schedule tasks.csv --from old.csv --now 3";
    sandbox.assert_refused(
        command,
        "A started at 2, before --now, but line 2 of the tasks pins it to 20",
    );
    sandbox.edit("tasks.csv", "pin", "release");
    sandbox.assert_refused(command, "releases it at 20");
}

#[test]
fn the_plan_of_other_tasks_is_refused() {
    let sandbox = case("now-pin");
    sandbox.edit("old.csv", "A,", "B,");
    sandbox.assert_refused("schedule tasks.csv --from old.csv", "has none of the tasks");
}

#[test]
fn notes_are_kept_and_other_cells_are_answered() {
    let sandbox = tasks("task,duration,needs,due\nA,2,M,9\nB,1,M,");
    sandbox.write("old.csv", "task,start,end,due,note\nA,0,2,5,moved; ask Jo\nB,2,3,,");
    for option in ["--check", "--from"] {
        let plan = sandbox.plan(&format!("tasks.csv {option} old.csv"));
        assert_eq!(plan.cell("A", "note"), "critical; ask Jo");
        assert!(plan.remarks.contains("line 2: A has another due date"), "{}", plan.remarks);
    }
}

#[test]
fn only_the_first_sheet_takes_edits() {
    let sandbox = saved();
    let later =
        |sheet| [(sheet, 2, "start", "2027-03-05 08:00"), (sheet, 2, "end", "2027-03-05 16:00")];
    edit_workbook(&sandbox, "plan.xlsx", "first.xlsx", &later("Schedule"));
    assert_eq!(sandbox.plan("in --check first.xlsx").start("Pour"), "03-05T08:00");
    edit_workbook(&sandbox, "plan.xlsx", "second.xlsx", &later("By resource"));
    sandbox.assert_refused("schedule in --check second.xlsx", "this sheet was edited");
    assert_eq!(
        sandbox.plan("in --check second.xlsx --ignore 'By resource'").start("Pour"),
        "03-03T08:00"
    );
}

#[test]
fn the_sheets_of_a_workbook_without_seals_must_agree() {
    let sandbox = tasks("task,duration,needs\nA,2,M | N");
    for (machine, status) in [("M", 0), ("N", 2)] {
        let mut workbook = rust_xlsxwriter::Workbook::new();
        for (title, machine) in [("Schedule", "M"), ("By resource", machine)] {
            let rows = [["task", "start", "end", "resource"], ["A", "0", "2", machine]];
            workbook.add_worksheet().set_name(title).unwrap().write_row_matrix(0, 0, rows).unwrap();
        }
        sandbox.write("plan.xlsx", workbook.save_to_buffer().unwrap());
        assert_eq!(sandbox.run("schedule tasks.csv --check plan.xlsx").status.code(), Some(status));
    }
}
