//! Readers of sessions and of timetables.

mod benchmarks;
mod cells;
mod columns;
mod enrolments;
mod exam_keys;
mod extra_time;
mod layout;
mod matrix;
mod periods;
mod rules;
mod saved;
mod schema;
mod student_keys;
mod tables;
#[cfg(test)]
mod tests;

use std::path::Path;

use anyhow::{Result, ensure};

use super::problem::Problem;
use crate::io::input::{Source, extension};
use crate::io::table::{Book, Choices, Topic};
pub use saved::{BY_PERIOD, BY_ROOM, BY_STUDENT, Purpose, SavedTimetable};

/// Each pair of exams that share a student is stored four times.
const MAX_PAIRS: usize = 25_000_000;

pub struct Session {
    /// It has no periods if the input gave none.
    pub problem: Problem,
    /// Where it came from, with the account of what was read.
    pub book: Book,
}

pub fn read(path: &Path, choices: Choices) -> Result<Session> {
    let alone = |problem, choices| Session {
        problem,
        book: Book::without_tables(path, &schema::ALL, choices),
    };
    let session = match extension(path).as_str() {
        "stu" if choices.last(Topic::Column).is_none() => {
            alone(benchmarks::read_toronto(&Source::read(path)?)?, choices)
        }
        "exam" => alone(benchmarks::read_itc2007(&Source::read(path)?)?, choices),
        _ => tables::read(path, choices)?,
    };
    let pairs = |exams: usize| exams * exams.saturating_sub(1) / 2;
    let taken: usize =
        session.problem.students.iter().map(|student| pairs(student.exams.len())).sum();
    ensure!(
        taken.min(pairs(session.problem.exams.len())) <= MAX_PAIRS,
        "{}: students take more than {MAX_PAIRS} pairs of exams",
        path.display()
    );
    Ok(session)
}
