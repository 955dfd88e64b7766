//! Readers of sessions and of timetables.

mod benchmarks;
mod tables;
mod timetable;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::problem::Problem;
use crate::input::{Source, extension};
pub use timetable::{Draft, read_timetable};

/// Each pair of exams that share a student is stored four times.
const MAX_PAIRS: usize = 25_000_000;

pub struct Session {
    /// It has no periods if the input gave none.
    pub problem: Problem,
    pub files: Vec<PathBuf>,
    /// What was passed over.
    pub remarks: Vec<String>,
}

pub fn read(path: &Path) -> Result<Session> {
    let alone = |problem| Session { problem, files: vec![path.to_owned()], remarks: vec![] };
    let session = match extension(path).as_str() {
        "stu" => alone(benchmarks::read_toronto(&Source::read(path)?)?),
        "exam" => alone(benchmarks::read_itc2007(&Source::read(path)?)?),
        _ => tables::read(path)?,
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
