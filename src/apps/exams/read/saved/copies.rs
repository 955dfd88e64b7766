//! Cells of a saved timetable that only repeat the tables, so that an edit cannot be taken.

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::entries::{Entry, Known, Sheet};
use crate::exams::draft::Draft;
use crate::exams::read::columns::{CAPACITY, END_SHOWN, NAMES, ONE_EXAM, TITLE_SHOWN};
use crate::io::table::{Hours, Row, Seal, key};

impl Known<'_> {
    fn capacity(&self, entry: &Entry) -> Option<i64> {
        Some(self.problem.rooms[self.rooms.get(entry.room)?].seats.into())
    }

    /// Each with what is wrong. `first` is the workbook's first sheet.
    pub fn wrong_copies<'t>(
        &self,
        sheet: &Sheet<'t>,
        first: &Sheet,
    ) -> Result<Vec<(Row<'t>, String)>> {
        // Whoever changes a room need not change its capacity too.
        let earlier_room = |entry: &Entry| self.exams.get(entry.exam).zip(self.capacity(entry));
        let earlier_capacities =
            FxHashSet::from_iter(first.entries.iter().filter_map(earlier_room));
        let mut faults = vec![];
        for entry in &sheet.entries {
            let Some(index) = self.exams.get(entry.exam) else { continue };
            let exam = &self.problem.exams[index];
            let mut fault = |what: &str, table: &str| {
                let words =
                    format!("the {what} for {} is not that in the table of {table}", exam.name);
                faults.push((entry.row, words));
            };
            let title = entry.row.get(&TITLE_SHOWN).text;
            if !title.is_empty() && key(title) != key(&exam.title) {
                fault("title", "exams");
            }
            if let Some(shown) = entry.row.get(&CAPACITY).integer(0..=i64::MAX)?
                && self.capacity(entry).is_some_and(|seats| seats != shown)
                && !earlier_capacities.contains(&(index, shown))
            {
                fault("room's capacity", "rooms");
            }
            // A stamp vouches for the rest, so it is the tables that have changed.
            if sheet.seal == Seal::Intact {
                continue;
            }
            if entry.minutes.is_some_and(|minutes| minutes != exam.minutes) {
                fault("length", "exams");
            }
            let is_miscounted =
                entry.seats.is_some_and(|seats| seats as usize != exam.students.len());
            if is_miscounted && self.problem.rooms.is_empty() {
                fault("number of students", "enrolments");
            }
        }
        Ok(faults)
    }

    pub fn wrong_ends<'t>(
        &self,
        sheet: &Sheet<'t>,
        draft: &Draft,
    ) -> Result<Vec<(Row<'t>, String)>> {
        let problem = self.problem;
        let real_end = |row: Row| {
            let index = self.exams.get(row.get(&ONE_EXAM).text)?;
            let exam = &problem.exams[index];
            let student = self.students.get(row.get(&NAMES).text);
            let minutes =
                student.map_or(exam.minutes, |own| problem.students[own].minutes_for(exam));
            problem.periods[draft.exams[index].as_ref()?.period?].end_after(minutes)
        };
        let mut faults = vec![];
        for row in sheet.table.rows() {
            if let Some(shown) = row.get(&END_SHOWN).time(Hours::Any)?
                && real_end(row).is_some_and(|end| end != shown)
            {
                let exam = row.get(&ONE_EXAM).text;
                faults.push((
                    row,
                    format!("the end of {exam} does not follow from its start and length"),
                ));
            }
        }
        Ok(faults)
    }
}
