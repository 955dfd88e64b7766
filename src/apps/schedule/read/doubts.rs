//! Where the columns of a table of tasks leave two readings open.

use anyhow::Result;

use super::columns::*;
use super::task_keys::is_linked;
use crate::io::table::{Choice, Kind, Place, ROW_NUMBER, SHEET_TITLE, Table, Topic};

pub fn check_columns(table: &Table, has_assignments: bool) -> Result<()> {
    check_quantity(table)?;
    check_setup(table)?;
    check_parent(table)?;
    if !has_assignments {
        check_needs(table)?;
    }
    check_sequence(table)?;
    check_steps(table)
}

fn check_quantity(table: &Table) -> Result<()> {
    let quantity =
        table.place(&QUANTITY).filter(|&place| table.values(place).any(|text| text != "1"));
    match (table.place(&DURATION), table.place(&EACH), quantity) {
        (Some(whole), Some(each), _) => {
            let doubt = format!(
                "both {:?} and {:?} give the time. To work it out from the second, use {}",
                table.label(whole),
                table.label(each),
                table.ignore(whole)
            );
            let unused = [each].into_iter().chain(quantity).chain(table.place(&SETUP));
            Err(table.ask(each, doubt, unused.map(|place| table.ignore(place))))
        }
        (Some(time), None, Some(quantity)) => {
            let [for_each, for_all] = [table.choose(&EACH, &[time]), table.ignore(quantity)];
            let is_whole = table.heading(time).has_word(&["duration", "total", "days"]);
            let (likely, other) = if is_whole { (for_all, for_each) } else { (for_each, for_all) };
            let doubt = format!(
                "with {:?} beside it, {:?} could be the time for each piece or for all. The other choice is {other}",
                table.label(quantity),
                table.label(time)
            );
            Err(table.ask(quantity, doubt, [likely]))
        }
        _ => Ok(()),
    }
}

fn check_setup(table: &Table) -> Result<()> {
    let Some(setup) = table.place(&SETUP).filter(|&place| table.is_filled(place)) else {
        return Ok(());
    };
    if !table.holds(setup, Kind::Length) {
        let doubt = format!(
            "{:?} holds no lengths of time, so it seems to name families",
            table.label(setup)
        );
        return Err(table.ask(setup, doubt, [table.choose(&FAMILY, &[setup])]));
    }
    match table.place(&DURATION) {
        Some(total) if table.heading(total).has_word(&["total"]) && !table.is_chosen(&SETUP) => {
            let doubt = format!(
                "{:?} may hold the setup already. To add it, use {}",
                table.label(total),
                table.choose(&SETUP, &[setup])
            );
            Err(table.ask(setup, doubt, [table.ignore(setup)]))
        }
        _ => Ok(()),
    }
}

/// In a drawing of a network, a task's parent is its predecessor.
fn check_parent(table: &Table) -> Result<()> {
    match table.place(&PARENT) {
        Some(parent)
            if !table.has(&AFTER) && !table.is_chosen(&PARENT) && table.is_filled(parent) =>
        {
            let doubt = format!(
                "{:?} could name the summary that a task is part of, or what it comes after. For the second, use {}",
                table.label(parent),
                table.choose(&AFTER, &[parent])
            );
            Err(table.ask(parent, doubt, [table.choose(&PARENT, &[parent])]))
        }
        _ => Ok(()),
    }
}

/// Without needs, any number of tasks run at once.
fn check_needs(table: &Table) -> Result<()> {
    const PERSON: [&str; 6] =
        ["owner", "responsible", "assigned", "assignee", "responsable", "verantwortlich"];
    if table.is_settled(&NEEDS) || table.has(&WHO) || table.row_count() < 2 {
        return Ok(());
    }
    let is_person = |&place: &Place| {
        let heading = table.heading(place);
        (heading.has_word(&PERSON) || heading.whole() == "lead")
            && table.grouping(place).has_repeats()
    };
    let is_shop = table.has(&JOB) && !is_linked(table);
    let is_machine = |&place: &Place| {
        let is_small_number = |text: &str| text.parse::<u8>().is_ok();
        is_shop
            && !BESIDE_THE_POINT.has(table.heading(place))
            && (!table.holds(place, Kind::Moment) || table.is_mostly(place, is_small_number))
            && table.grouping(place).has_repeats()
            && table.grouping(place).count > 1
    };
    let mut places = table.unread_places();
    if let Some(place) = places.clone().find(is_person).or_else(|| places.find(is_machine)) {
        return Err(table.perhaps(&NEEDS, place));
    }
    let is_list_of_jobs = table.place(&TASK).is_some_and(|task| table.rank(&JOB, task).is_some());
    if is_list_of_jobs && !is_linked(table) {
        let doubt = "no column says what the jobs need, so they seem to share one machine. \
            If they can all run at once, use --column needs=";
        return Err(table.ask(
            0,
            doubt,
            [Choice::offered(Topic::Column, format_args!("needs={SHEET_TITLE}"))],
        ));
    }
    Ok(())
}

/// A sequence that never starts again may only sort the rows.
fn check_sequence(table: &Table) -> Result<()> {
    let (Some(step), Some(job)) = (table.place(&STEP), table.place(&JOB)) else { return Ok(()) };
    let is_bare = table.heading(step).whole().starts_with("seq");
    let repeats = |place| table.grouping(place).has_repeats();
    if !is_bare || table.is_chosen(&STEP) || !repeats(job) || repeats(step) {
        return Ok(());
    }
    let [as_steps, as_nothing] = [table.choose(&STEP, &[step]), table.ignore(step)];
    let is_project = table.heading(job).has_word(&["project"]);
    let [likely, other] = if is_project { [as_nothing, as_steps] } else { [as_steps, as_nothing] };
    let doubt = format!(
        "{:?} could be the order in which tasks must run, or only that of the rows. The other choice is {other}",
        table.label(step)
    );
    Err(table.ask(step, doubt, [likely]))
}

/// The operations of an order run in turn, but the tasks of a job need not.
fn check_steps(table: &Table) -> Result<()> {
    let (Some(task), Some(job)) = (table.place(&TASK), table.place(&JOB)) else { return Ok(()) };
    let is_order_given =
        table.is_chosen(&STEP) || [&STEP, &AFTER, &BEFORE].iter().any(|column| table.has(column));
    if is_order_given || !table.grouping(job).has_repeats() {
        return Ok(());
    }
    let is_numbered = table.holds(task, Kind::Count) && table.grouping(task).has_repeats();
    let is_routing = table.heading(task).hints_at(&["op", "step", "process"])
        || table.reference(task).contains(ROW_NUMBER);
    if !is_numbered && !is_routing {
        return Ok(());
    }
    let step = if is_numbered { table.reference(task) } else { ROW_NUMBER };
    let doubt = "nothing says in which order the steps of a job run. If any order will do, use --column step=";
    Err(table.ask(task, doubt, [Choice::offered(Topic::Column, format_args!("step={step}"))]))
}
