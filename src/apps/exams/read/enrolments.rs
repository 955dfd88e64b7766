//! Who takes what, from a table in any layout.

use anyhow::{Result, ensure};

use super::cells::{Splitter, holds_lists};
use super::columns::{CLASS_LISTS, EXAM, STUDENT, TICKS};
use super::matrix::is_ticked;
use crate::exams::problem::{MAX_EXAMS_OF_A_STUDENT, MAX_STUDENTS};
use crate::io::table::{Cell, Choice, Names, Reading, SHEET_TITLE, Table};

/// A field that is emptier leaves out what is the same as in the row above.
const MIN_FULLNESS: f64 = 0.75;

pub struct Enrolments {
    pub students: Names,
    pub exams: Names,
    /// Whether a table lists the exams, so that any other is an error.
    are_exams_listed: bool,
    /// By student.
    pub taken: Vec<Vec<u32>>,
    repeats: usize,
    rows_without_exams: usize,
}

impl Enrolments {
    pub fn read(parts: &[Table], exams: Names) -> Result<Self> {
        let mut enrolments = Enrolments {
            students: Names::new("student", MAX_STUDENTS),
            are_exams_listed: exams.len() > 0,
            exams,
            taken: vec![],
            repeats: 0,
            rows_without_exams: 0,
        };
        for table in parts {
            enrolments.read_part(table)?;
        }
        ensure!(!enrolments.taken.is_empty(), "{} has no enrolments", parts[0].name());
        if !enrolments.are_exams_listed && !parts[0].is_given() {
            enrolments.check_run_together(&parts[0])?;
        }
        Ok(enrolments)
    }

    fn read_part(&mut self, table: &Table) -> Result<()> {
        let student_fields: Vec<Splitter> = table
            .places(&STUDENT)
            .map(|place| Splitter::of_students(table, place, table.place(&EXAM)))
            .collect();
        let exam_fields: Vec<Splitter> = table
            .places(&EXAM)
            .map(|place| Splitter::of_exams(table, place, table.place(&STUDENT)))
            .collect();
        let is_pairs = student_fields.len() == 1 && exam_fields.len() == 1;
        let mut students = vec![];
        let mut exams = vec![];
        for row in table.rows() {
            students.clear();
            exams.clear();
            for field in &student_fields {
                field.split(row.at(&STUDENT, field.place()), None, &mut students)?;
            }
            let listed = self.are_exams_listed.then_some(&self.exams);
            for field in &exam_fields {
                let cell = row.at(&EXAM, field.place());
                // Among pairs it is more likely a code than a gap.
                let cell = if is_pairs && cell.is_empty() && cell.written() == "NA" {
                    cell.part("NA")
                } else {
                    cell
                };
                field.split(cell, listed, &mut exams)?;
            }
            let ticked = if table.has(&STUDENT) { &mut exams } else { &mut students };
            for cell in row.each(&TICKS) {
                ticked.extend(is_ticked(cell)?.then(|| cell.heading()));
            }
            for cell in row.each(&CLASS_LISTS).filter(|cell| !cell.is_empty()) {
                self.enrol(cell, cell.heading())?;
            }
            if students.is_empty() != exams.is_empty() {
                check_gap(row.get(if students.is_empty() { &STUDENT } else { &EXAM }))?;
                self.rows_without_exams += 1;
            }
            for &student in &students {
                exams.iter().try_for_each(|&exam| self.enrol(student, exam))?;
            }
        }
        Ok(())
    }

    fn enrol(&mut self, student: Cell, exam: Cell) -> Result<()> {
        let place = self.students.get_or_add(student)?;
        if place == self.taken.len() {
            self.taken.push(vec![]);
        }
        let exam = if self.are_exams_listed {
            self.exams.find(exam)
        } else {
            self.exams.get_or_add(exam)
        }? as u32;
        let taken = &mut self.taken[place];
        if taken.contains(&exam) {
            self.repeats += 1;
        } else if taken.len() == MAX_EXAMS_OF_A_STUDENT {
            return Err(
                student.error(format!("the limit is {MAX_EXAMS_OF_A_STUDENT} exams for a student"))
            );
        } else {
            taken.push(exam);
        }
        Ok(())
    }

    /// `MAT201PHY103` has lost its separator, if both halves are exams.
    fn check_run_together(&self, table: &Table) -> Result<()> {
        const MIN_BYTES: usize = 4;
        const MAX_BYTES: usize = 24;
        let is_code = |half: &str| {
            half.starts_with(char::is_alphabetic)
                && half.ends_with(char::is_numeric)
                && self.exams.get(half).is_some()
        };
        let is_two = |name: &&str| {
            let mut halves = (MIN_BYTES..name.len().min(MAX_BYTES))
                .filter_map(|middle| name.split_at_checked(middle));
            halves.any(|(first, second)| is_code(first) && is_code(second))
        };
        let mut names = (0..self.exams.len()).map(|exam| self.exams.spelling(exam));
        let Some(name) = names.find(is_two) else { return Ok(()) };
        let cause = format!("{name:?} is two exams' codes run together: put a ; between them");
        let cell =
            table.rows().flat_map(|row| row.each(&EXAM)).find(|cell| cell.text.contains(name));
        Err(cell.map_or_else(|| table.error(0, &cause), |cell| cell.error(&cause)))
    }

    pub fn account_for(&self, reading: &mut Reading, table: &Table) {
        let mut is_taken = vec![false; self.exams.len()];
        self.taken.iter().flatten().for_each(|&exam| is_taken[exam as usize] = true);
        reading
            .count(self.students.len(), "student")
            .count(is_taken.into_iter().filter(|&is_taken| is_taken).count(), "exam")
            .count(self.taken.iter().map(Vec::len).sum(), "enrolment");
        if self.repeats > 0 {
            reading.count(self.repeats, "repeat");
        }
        reading.leave_out(self.rows_without_exams, "with no enrolment");
        if table.has(&TICKS) && !table.has(&STUDENT) {
            reading.withhold_headings(TICKS.name, "a column for each student");
        }
        if table.places(&STUDENT).any(|place| table.label(place).contains(SHEET_TITLE)) {
            reading.withhold_files("a sheet or file for each student");
        }
    }
}

/// Stops at the empty side of a row, unless the layout leaves room for a student without exams.
fn check_gap(cell: Cell) -> Result<()> {
    let table = cell.table();
    let Some(place) = cell.place else { return Ok(()) };
    let says_nothing = !cell.written().is_empty();
    let takes_none = cell.column == &EXAM && (says_nothing || holds_lists(table, place));
    if takes_none || table.places(cell.column).count() > 1 {
        return Ok(());
    }
    let fill = cell.fill_down();
    let skip = Vec::from_iter(cell.skip_empty());
    let is_report = table.grouping(place).fullness() < MIN_FULLNESS && !says_nothing;
    let [likely, other] = if is_report { [fill, skip] } else { [skip, fill] };
    let doubt = format!(
        "the cell for {:?} is empty: the row could be void, or go on from the one above. The other choice is {}",
        cell.column.name,
        Vec::from_iter(other.iter().map(Choice::to_string)).join(" ")
    );
    Err(cell.ask(doubt, likely))
}
