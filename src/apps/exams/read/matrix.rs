//! Enrolments as ticks. Rows are students and columns are exams, or the other way round.

use anyhow::Result;

use super::cells::Shape;
use super::columns::{BESIDE_THE_POINT, EXAM, STUDENT, TICKS};
use super::student_keys;
use crate::io::table::values::{is_numeral, truth};
use crate::io::table::{Cell, Choice, Place, ROW_NUMBER, Table, Topic};

/// The rest may be slips, which are asked about.
const MIN_SHARE_OF_TICKS: f64 = 0.75;

/// With it, any mark but a "no" is a tick.
pub fn declaration() -> Choice {
    Choice::offered(Topic::Layout, "ticks")
}

pub fn is_declared(table: &Table) -> bool {
    table.choices().says(Topic::Layout, "ticks")
}

/// A cell may also repeat its heading.
fn tick(text: &str, heading: &str) -> Option<bool> {
    if text.eq_ignore_ascii_case(heading) { Some(true) } else { truth(text).ok() }
}

/// In order.
pub fn tick_fields(table: &Table) -> Vec<Place> {
    let holds_ticks = |&place: &Place| {
        let heading = table.heading(place);
        let share = table.share(place, |text| tick(text, &heading.text).is_some());
        // Students and exams may be numbered from 0 or 1.
        let is_key = [&STUDENT, &EXAM].iter().any(|column| column.rank(heading).is_some());
        let numbers_keys = is_key && table.is_mostly(place, is_numeral);
        let numbers_rows = table.is_running_number(place) && table.row_count() > 2;
        let is_other = heading.text.is_empty() || BESIDE_THE_POINT.has(heading);
        share >= MIN_SHARE_OF_TICKS && !is_other && !numbers_keys && !numbers_rows
    };
    table.unread_places().filter(holds_ticks).collect()
}

pub fn choose_columns(table: &mut Table, ticks: &[Place]) -> Result<()> {
    choose_key(table, ticks)?;
    let is_about_the_row = |place| {
        let heading = table.heading(place);
        let is_key = STUDENT.headings.has(heading) || EXAM.headings.has(heading);
        heading.text.is_empty() || BESIDE_THE_POINT.has(heading) || is_key
    };
    let first = if is_declared(table) { 0 } else { ticks[0] };
    let mut rest: Vec<Place> = table.unread_places().filter(|&place| place >= first).collect();
    rest.retain(|&place| ticks.binary_search(&place).is_ok() || !is_about_the_row(place));
    for place in rest {
        if !is_declared(table) && ticks.binary_search(&place).is_err() {
            let doubt = format!(
                "{:?} stands among columns of ticks, but holds other marks. If it is no exam, use {}",
                table.label(place),
                table.ignore(place)
            );
            return Err(table.ask(place, doubt, [declaration()]));
        }
        table.bind(&TICKS, place);
    }
    Ok(())
}

/// The field that says whom or what each row is about.
fn choose_key(table: &mut Table, ticks: &[Place]) -> Result<()> {
    let first_other = |places: Vec<Place>| places.into_iter().find(|place| !ticks.contains(place));
    if table.has(&STUDENT) || first_other(table.candidates(&STUDENT)).is_some() {
        student_keys::choose(table, Shape::Wide)?;
        table.rule_out(&EXAM);
    } else if let Some(exam) = table.place(&EXAM).or(first_other(table.candidates(&EXAM))) {
        table.bind(&EXAM, exam);
        table.rule_out(&STUDENT);
    } else {
        let guess = match first_other(table.unread_places().collect()) {
            Some(place) => table.choose(&STUDENT, &[place]),
            None => Choice::offered(Topic::Column, format_args!("student={ROW_NUMBER}")),
        };
        return Err(table.missing(&STUDENT, [guess]));
    }
    Ok(())
}

pub fn is_ticked(cell: Cell) -> Result<bool> {
    match tick(cell.text, cell.heading().text) {
        _ if cell.is_empty() => Ok(false),
        Some(is_ticked) => Ok(is_ticked),
        None if is_declared(cell.table()) => Ok(true),
        None => {
            let doubt =
                format!("{:.40?} stands among ticks: clear it, unless it is one too", cell.text);
            Err(cell.ask(doubt, [declaration()]))
        }
    }
}
