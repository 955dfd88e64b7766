//! Readers of sessions and of timetables.

mod benchmarks;
mod cells;
pub mod columns;
mod enrolments;
mod exam_keys;
mod extra_time;
mod layout;
mod matrix;
mod periods;
mod rules;
mod saved;
pub mod schema;
mod student_keys;
mod tables;
#[cfg(test)]
mod tests;

use std::path::Path;

use anyhow::{Result, ensure};

use super::problem::Problem;
use crate::io::input::{Source, extension};
use crate::io::table::{Book, Choices, Request, Topic};
pub use saved::{BY_PERIOD, BY_ROOM, BY_STUDENT, Purpose, SavedTimetable};
pub use tables::TOPICS;

/// Each pair of exams that share a student is stored four times.
const MAX_PAIRS: usize = 25_000_000;

pub struct Input {
    /// It has no periods if the input gave none.
    pub problem: Problem,
    /// Where it came from, with the account of what was read.
    pub book: Book,
}

/// The problem, if the file is in a benchmark's format.
fn read_benchmark(path: &Path, choices: &Choices) -> Result<Option<Problem>> {
    Ok(match extension(path).as_str() {
        "stu" if choices.last(Topic::Column).is_none() => {
            Some(benchmarks::read_toronto(&Source::read(path)?)?)
        }
        "exam" => Some(benchmarks::read_itc2007(&Source::read(path)?)?),
        _ => None,
    })
}

pub fn read(request: &Request, choices: Choices) -> Result<Input> {
    let input = if let Some(path) = &request.path
        && let Some(problem) = read_benchmark(path, &choices)?
    {
        Input { problem, book: request.open_benchmark(path, &schema::ALL, choices)? }
    } else {
        tables::read(request.open(&schema::ALL, choices)?)?
    };
    let pairs = |exams: usize| exams * exams.saturating_sub(1) / 2;
    let taken: usize =
        input.problem.students.iter().map(|student| pairs(student.exams.len())).sum();
    ensure!(
        taken.min(pairs(input.problem.exams.len())) <= MAX_PAIRS,
        "{}: students take more than {MAX_PAIRS} pairs of exams",
        input.book.name()
    );
    Ok(input)
}
