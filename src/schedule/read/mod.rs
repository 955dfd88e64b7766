//! Problems and schedules from files.

mod benchmarks;
mod hours;
mod links;
mod needs;
mod plan;
mod resources;
mod tables;
mod tasks;
mod times;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::goal::Goal;
use super::problem::Problem;
use crate::input::{Source, extension};
pub use plan::{read_schedule, start_from};

const MAX_TASKS: i64 = 1_000_000;
const MAX_MODES: usize = 4_000_000;
const MAX_RESOURCES: i64 = 10_000;
const MAX_AMOUNT: i64 = 1_000_000_000;
/// Leaves the engine room to add a duration to any start.
const MAX_HORIZON: i64 = csp::MAX_VALUE / 2;

/// What the command line says, in place of the table of settings.
#[derive(Default)]
pub struct Settings {
    pub start: Option<String>,
    pub hours: Option<String>,
}

pub struct Input {
    pub problem: Problem,
    /// From the table of settings.
    pub goals: Vec<Goal>,
    pub files: Vec<PathBuf>,
    pub remarks: Vec<String>,
}

pub fn read(path: &Path, settings: &Settings) -> Result<Input> {
    let is_table =
        path.is_dir() || ["csv", "tsv", "xlsx", "xlsm", "xls", "ods"].contains(&&*extension(path));
    // Spreadsheets save text under the extension that job shops have.
    let has_header = |source: &Source| {
        let mut titles = source.lines().take_while(|line| !line.starts_with_number());
        titles
            .any(|line| ["task", "duration"].iter().all(|w| line.text().to_lowercase().contains(w)))
    };
    let input = match (!is_table).then(|| Source::read(path)).transpose()? {
        Some(source) if extension(path) == "sm" || !has_header(&source) => {
            ensure!(
                settings.start.is_none() && settings.hours.is_none(),
                "a benchmark has no dates"
            );
            let problem = benchmarks::read(path, &source)?;
            Input { problem, goals: vec![], files: vec![path.to_owned()], remarks: vec![] }
        }
        _ => tables::read(path, settings)?,
    };
    let (horizon, path) = (input.problem.horizon(), path.display());
    let longest =
        input.problem.tasks.iter().flat_map(|task| task.modes.iter().map(|m| m.duration).max());
    let horizon = horizon.max(longest.sum());
    ensure!(horizon <= MAX_HORIZON, "{path}: the durations add up to more than {MAX_HORIZON}");
    let weights: i64 = input.problem.tasks.iter().map(|task| task.weight).sum();
    let worst = weights.checked_mul(horizon + MAX_AMOUNT).filter(|&worst| worst < 1 << 59);
    ensure!(worst.is_some(), "{path}: the weights and durations are too large together");
    Ok(input)
}

fn cycle_in_words(problem: &Problem, cycle: &[usize]) -> String {
    let names = cycle.iter().chain(&cycle[..1]).map(|&task| problem.tasks[task].name.as_str());
    format!("these tasks wait for each other: {}", Vec::from_iter(names).join(" → "))
}

/// The parts of a cell between separators, without the empty ones.
fn items<'a>(text: &'a str, separators: &'a [char]) -> impl Iterator<Item = &'a str> {
    text.split(separators).map(str::trim).filter(|item| !item.is_empty())
}
