//! Readers of sessions and of timetables.

mod benchmarks;
mod tables;
mod timetable;

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::problem::Problem;
use crate::input::{Source, extension};
pub use timetable::{Draft, read_timetable};

pub struct Session {
    /// It has no periods if the input gave none.
    pub problem: Problem,
    pub files: Vec<PathBuf>,
    /// What was passed over.
    pub remarks: Vec<String>,
}

pub fn read(path: &Path) -> Result<Session> {
    let problem = match extension(path).as_str() {
        "stu" => benchmarks::read_toronto(&Source::read(path)?)?,
        "exam" => benchmarks::read_itc2007(&Source::read(path)?)?,
        _ => return tables::read(path),
    };
    Ok(Session { problem, files: vec![path.to_owned()], remarks: vec![] })
}
