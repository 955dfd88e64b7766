//! How a table of enrolments is laid out: a row for each pair, lists in cells, numbered columns,
//! a matrix of ticks, or a column for each class.

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::cells::{Shape, holds_lists};
use super::columns::{BESIDE_THE_POINT, CLASS_LISTS, EXAM, STUDENT};
use super::{exam_keys, matrix, student_keys};
use crate::io::table::evidence::{are_shaped_alike, is_numbered_code};
use crate::io::table::source::Sheet;
use crate::io::table::{Choice, Choices, Column, Place, Table, Topic, Vocabulary, lists};

/// Further choices, in a row that holds all of a student's exams.
static OPTION: Vocabulary = Vocabulary::new(&[
    "core|compulsory|optional|elective|option|main|major|minor|additional| sub|subject|course|module|paper|exam| code|",
]);

/// Some programs write an exam on one line, and its students in brackets on the next.
pub fn pair_up_class_lists(sheet: &Sheet, _: &Choices) -> Option<Sheet> {
    let is_filled = |&row: &usize| sheet.cells(row).any(|cell| !cell.is_empty());
    let mut rows = (0..sheet.row_count()).filter(is_filled).peekable();
    let whole = |row| Vec::from_iter(sheet.cells(row).filter(|cell| !cell.is_empty())).join(", ");
    let mut pairs = Sheet::default();
    pairs.start_row(sheet.line(*rows.peek()?));
    pairs.push(EXAM.name);
    pairs.push(STUDENT.name);
    while let Some(exam) = rows.next() {
        let class = rows.next()?;
        let students = whole(class);
        if lists::bracketed(&students).is_none() || lists::bracketed(&whole(exam)).is_some() {
            return None;
        }
        pairs.start_row(sheet.line(class));
        pairs.push(&whole(exam));
        pairs.push(&students);
    }
    Some(pairs)
}

pub fn choose_columns(table: &mut Table) -> Result<()> {
    if table.choices().says(Topic::Layout, "columns") {
        choose_class_lists(table);
        return Ok(());
    }
    let ticks = matrix::tick_fields(table);
    let series = if table.has(&EXAM) { vec![] } else { exam_series(table, &ticks) };
    let is_named = |column: &'static Column| {
        let mut named = table.candidates(column).into_iter().chain(table.numbered(column));
        table.has(column) || named.any(|place| !ticks.contains(&place))
    };
    let names_students = is_named(&STUDENT);
    let names_exams = is_named(&EXAM) || !series.is_empty() || exam_keys::has_number(table);
    let has_ticks = ticks.len() > 1;
    if matrix::is_declared(table) || has_ticks && !(names_students && names_exams) {
        return matrix::choose_columns(table, &ticks);
    }
    if !names_students && !names_exams && are_class_lists(table) {
        let doubt = "each column seems to list the students of the exam at its head";
        return Err(table.ask(0, doubt, [Choice::offered(Topic::Layout, "columns")]));
    }
    let shape = if series.is_empty() { shape_of_cells(table) } else { Shape::Wide };
    student_keys::choose(table, shape)?;
    series.into_iter().for_each(|place| table.bind(&EXAM, place));
    if table.has(&EXAM) {
        return Ok(());
    }
    let student = table.place(&STUDENT).expect("it was chosen or refused");
    if has_ticks && shape == Shape::Long && !table.grouping(student).has_repeats() {
        let mut doubt = "each student has one row, so these ticks could be their exams".to_owned();
        if let Some(&exam) = table.candidates(&EXAM).first() {
            doubt += &format!(". If not, use {}", table.choose(&EXAM, &[exam]));
        }
        return Err(table.ask(ticks[0], doubt, [matrix::declaration()]));
    }
    exam_keys::choose(table, student)
}

fn shape_of_cells(table: &Table) -> Shape {
    let mut exams = table.places(&EXAM).chain(table.candidates(&EXAM));
    let is_wide = table.places(&EXAM).count() > 1 || exams.any(|place| holds_lists(table, place));
    if is_wide { Shape::Wide } else { Shape::Long }
}

/// `Exam 1, Exam 2`, with any `Exam` before them and any `Elective` after.
fn exam_series(table: &Table, ticks: &[Place]) -> Vec<Place> {
    let stem = |place: Place| {
        let heading = table.heading(place);
        heading.series.as_deref().unwrap_or(heading.whole())
    };
    let is_option = |&place: &Place| OPTION.rank_of_plain(stem(place)).is_some();
    let is_exam =
        |place: &Place| is_option(place) || EXAM.headings.rank_of_plain(stem(*place)).is_some();
    let all: Vec<Place> = table.unread_places().filter(is_exam).collect();
    let is_in_series = |&place: &Place| {
        table.heading(place).series.is_some()
            || all.iter().any(|&other| other != place && stem(other) == stem(place))
    };
    let mut series: Vec<Place> = all.iter().copied().filter(is_in_series).collect();
    if series.iter().all(|place| ticks.contains(place)) {
        series.clear();
    }
    let is_elective =
        |&place: &Place| !EXAM.headings.has(table.heading(place)) && !ticks.contains(&place);
    let electives: Vec<Place> = all.iter().copied().filter(is_elective).collect();
    if series.len() + electives.len() > 1 && has_one_row_each(table) {
        series.extend(electives);
    }
    // `Subject 1 Code` and `Subject 1 Name` are one exam.
    let is_code = |&place: &Place| stem(place).ends_with("code");
    if series.iter().any(is_code) {
        series.retain(is_code);
    } else if series.iter().any(is_option) {
        series.retain(is_option);
    }
    series.sort_unstable();
    series.dedup();
    series
}

fn has_one_row_each(table: &Table) -> bool {
    let mut students = table.places(&STUDENT).chain(table.candidates(&STUDENT));
    students.any(|place| !table.grouping(place).has_repeats())
}

/// No field repeats a value. But they share some, or else all hold one kind of number under codes
/// of another.
fn are_class_lists(table: &Table) -> bool {
    let places = table.unread_places();
    let Some(first) = places.clone().flat_map(|place| table.values(place)).next() else {
        return false;
    };
    let is_like_first = |text: &str| is_numbered_code(text) && are_shaped_alike(text, first);
    let is_class = |place: Place| {
        let heading = &table.heading(place).text;
        table.is_mostly(place, is_like_first)
            && is_numbered_code(heading)
            && !is_like_first(heading)
    };
    let mut seen = FxHashSet::default();
    let share_values =
        !places.clone().flat_map(|place| table.values(place)).all(|text| seen.insert(text));
    places.clone().all(|place| !table.grouping(place).has_repeats())
        && (share_values || places.clone().all(is_class))
}

fn choose_class_lists(table: &mut Table) {
    let is_class = |&place: &Place| {
        !table.heading(place).text.is_empty() && !BESIDE_THE_POINT.has(table.heading(place))
    };
    let classes: Vec<Place> = table.unread_places().filter(is_class).collect();
    classes.into_iter().for_each(|place| table.bind(&CLASS_LISTS, place));
    table.rule_out(&STUDENT);
    table.rule_out(&EXAM);
}
