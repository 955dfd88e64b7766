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

use std::path::Path;

use anyhow::Result;

use super::schema::TIMETABLE;
use crate::exams::draft::Draft;
use crate::exams::problem::Problem;
use crate::io::input::{Source, extension};
use crate::io::table::{Book, Table, View};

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

/// A file that holds a timetable.
pub enum SavedTimetable {
    Solution(Source),
    Sheets(Vec<Table>),
}

impl SavedTimetable {
    pub fn open(path: &Path, book: &mut Book) -> Result<Self> {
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
