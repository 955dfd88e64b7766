//! The columns of a table of tasks that headings alone do not settle.

use anyhow::Result;

use super::columns::*;
use super::{link_columns, wide};
use crate::io::table::heading::Heading;
use crate::io::table::values::{Unit, is_numeral};
use crate::io::table::{Choice, Kind, Place, ROW_NUMBER, Table, Topic, Vocabulary};

pub fn choose_columns(table: &mut Table) -> Result<()> {
    wide::check(table)?;
    choose_task(table)?;
    choose_time_for_each(table)?;
    join_units(table)?;
    table.bind_by_heading(&AFTER)?;
    link_columns::gather(table);
    // A tool's successors only mirror its predecessors.
    if is_linked(table) && !table.has(&BEFORE) {
        let is_ours = |&place: &Place| table.bears_name_of(&BEFORE, place);
        if !table.candidates(&BEFORE).iter().any(is_ours) {
            table.rule_out(&BEFORE);
        }
    }
    choose_job(table)
}

pub fn is_linked(table: &Table) -> bool {
    table.places(&AFTER).chain(table.places(&BEFORE)).any(|place| table.is_filled(place))
}

/// A table with a row for each job needs no other name for its tasks.
fn choose_task(table: &mut Table) -> Result<()> {
    let jobs = table.candidates(&JOB);
    let is_unnamed =
        !table.has(&TASK) && table.candidates(&TASK).iter().all(|&place| !table.is_filled(place));
    match jobs.first() {
        Some(&job) if is_unnamed && !table.grouping(job).has_repeats() => table.bind(&TASK, job),
        Some(_) if is_unnamed => {
            let by_row = Choice::offered(Topic::Column, format_args!("task={ROW_NUMBER}"));
            return Err(table.missing(&TASK, [by_row]));
        }
        _ => table.bind_by_heading(&TASK)?,
    }
    Ok(())
}

/// "Part" or "Item" is a job only where it has steps, and a step is one only within a job.
fn choose_job(table: &mut Table) -> Result<()> {
    static THING: Vocabulary = Vocabulary::new(&["lot|batch|part|item|product #|"]);
    table.bind_by_heading(&STEP)?;
    let has_numbers = table.place(&STEP).is_none_or(|step| table.holds(step, Kind::Count));
    if !has_numbers && !table.is_chosen(&STEP) {
        table.rule_out(&STEP);
    }
    let is_thing = table.candidates(&JOB).first().is_some_and(|&job| THING.has(table.heading(job)));
    let has_steps = || {
        table.has(&STEP)
            || table.place(&TASK).is_some_and(|task| table.grouping(task).has_repeats())
    };
    if is_thing && !table.has(&JOB) && !has_steps() {
        table.rule_out(&JOB);
    }
    table.bind_by_heading(&JOB)?;
    if !table.has(&JOB) && !table.is_chosen(&STEP) {
        table.rule_out(&STEP);
    }
    Ok(())
}

fn is_for_each(heading: &Heading) -> bool {
    let has_per = heading.has_word(&["per"]) || heading.text.contains('/');
    heading.has_word(&["each", "ea"])
        || has_per && heading.has_word(&["piece", "pc", "pcs", "unit", "part", "item"])
}

fn choose_time_for_each(table: &mut Table) -> Result<()> {
    let per_piece =
        table.candidates(&DURATION).into_iter().find(|&place| is_for_each(table.heading(place)));
    if let Some(place) = per_piece
        && !table.has(&EACH)
    {
        table.bind(&EACH, place);
    }
    table.bind_by_heading(&EACH)?;
    let Some(each) = table.place(&EACH) else { return Ok(()) };
    let has_other_time = match table.place(&DURATION) {
        Some(whole) => whole != each,
        None => !table.is_chosen(&EACH) && !table.candidates(&DURATION).is_empty(),
    };
    if !has_other_time {
        table.rule_out(&DURATION);
    }
    Ok(())
}

/// A field of words such as `min` and `hrs` gives the unit of the times before it. A lone one
/// serves them all.
fn join_units(table: &mut Table) -> Result<()> {
    let is_unit =
        |text: &str| Unit::named(text.to_lowercase().trim_end_matches(['.', '?'])).is_some();
    let holds_units = |&place: &Place| {
        // S and M may be sizes.
        let is_clear = table.heading(place).has_word(&["unit", "uom"])
            || table.sample(place).any(|text| text.len() > 1);
        is_clear && table.sample(place).all(is_unit)
    };
    let units: Vec<Place> = table.unread_places().filter(holds_units).collect();
    let Some(&first) = units.first() else { return Ok(()) };
    for column in [&DURATION, &EACH, &SETUP] {
        table.bind_by_heading(column)?;
        let Some(time) = table.place(column).filter(|&time| table.unit(time).is_none()) else {
            continue;
        };
        let unit = if units.len() == 1 { first } else { time + 1 };
        if units.contains(&unit) {
            let joined = table.compose(&[time, unit], |row, cell| {
                cell.push_str(row.text(time));
                cell.extend(is_numeral(row.text(time)).then_some(row.text(unit)));
            });
            table.rule_out(column);
            table.bind(column, joined);
        }
    }
    Ok(())
}

/// In a list of absences, a name is that of whoever is away. Without it, everything would stop.
pub fn choose_absentee(table: &mut Table) -> Result<()> {
    static ABSENTEE: Vocabulary = Vocabulary::new(&[
        "employee|staff|worker|operator|machine|equipment #|name|; work center|centre; name",
    ]);
    table.bind_by_heading(&RESOURCE)?;
    match table.headed(&ABSENTEE).first() {
        Some(&place) if !table.is_settled(&RESOURCE) => Err(table.perhaps(&RESOURCE, place)),
        _ => Ok(()),
    }
}
