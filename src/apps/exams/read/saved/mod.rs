//! A saved timetable: a table, our workbook, or a benchmark's solution.
//!
//! | Step | Module |
//! |---|---|
//! | Each sheet's rows become entries | `entries` |
//! | The sheet that was edited is chosen | `sheets` |
//! | Each entry finds its period | `timing` |
//! | Entries are matched with the session | `matching`, `copies` |

mod copies;
mod entries;
mod matching;
mod sheets;
mod solution;
mod timing;

use anyhow::Result;

use super::columns::{NAMES, ONE_EXAM, PERIOD, ROOM_IF_ANY, SEATS_TAKEN};
use super::schema::TIMETABLE;
use crate::exams::draft::Draft;
use crate::exams::problem::Problem;
use crate::exams::sitting::Sitting;
use crate::io::input::{Source, extension};
use crate::io::table::{Book, Record, Records, Saved, Table, View};

/// The sheets of our workbook that hold the timetable.
pub const BY_PERIOD: &str = "By period";
pub const BY_ROOM: &str = "By room";
pub const BY_STUDENT: &str = "Students (staff only)";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// It must agree with the tables.
    Check,
    /// The tables may have changed since, but it must agree with itself.
    Replan,
}

/// A timetable as it was saved, before it is matched with the session.
pub enum SavedTimetable {
    Solution(Source),
    Sheets(Vec<Table>),
}

fn record(sitting: &Sitting) -> Record {
    let mut record =
        Record::default().with(&ONE_EXAM, &sitting.exam).with(&PERIOD, &sitting.period);
    if let Some(room) = &sitting.room {
        record = record.with(&ROOM_IF_ANY, room);
    }
    if sitting.seats > 0 {
        record = record.with(&SEATS_TAKEN, sitting.seats);
    }
    if !sitting.students.is_empty() {
        record = record.with(&NAMES, sitting.students.join("; "));
    }
    record
}

impl SavedTimetable {
    pub fn open(saved: &Saved<Sitting>, book: &mut Book) -> Result<Self> {
        let path = match saved {
            Saved::File(path) => path,
            Saved::Rows(sittings) => {
                let records =
                    Records { schema: &TIMETABLE, rows: sittings.iter().map(record).collect() };
                return Ok(SavedTimetable::Sheets(vec![book.read_given(&records)?]));
            }
        };
        if extension(path) == "sol" {
            book.files.push(path.to_owned());
            return Ok(SavedTimetable::Solution(Source::read(path)?));
        }
        let views =
            [BY_PERIOD, BY_ROOM, BY_STUDENT].map(|title| View { title, schema: &TIMETABLE });
        Ok(SavedTimetable::Sheets(book.read_saved(path, &views)?))
    }

    pub fn draft(&self, problem: &Problem, purpose: Purpose) -> Result<Draft> {
        let mut draft = match self {
            SavedTimetable::Solution(source) => solution::read(problem, source)?,
            SavedTimetable::Sheets(tables) => matching::read(problem, tables, purpose)?,
        };
        if purpose == Purpose::Replan {
            draft.infer_students(problem);
        }
        Ok(draft)
    }
}
