//! Problems and schedules from files.

mod assignments;
mod benchmarks;
pub mod columns;
mod doubts;
mod groups;
mod hierarchy;
mod hours;
mod jobs;
mod link_columns;
mod links;
mod naming;
mod needs;
mod network;
mod optional;
mod outline;
mod priorities;
mod resources;
mod saved;
pub mod schema;
mod setups;
mod steps;
mod survey;
mod tables;
mod task_keys;
mod tasks;
mod teams;
#[cfg(test)]
mod tests;
mod times;
mod ways;
mod wide;
mod workday;

use std::path::Path;

use anyhow::{Result, ensure};

use super::goal::Goal;
use super::problem::{Problem, Task};
use crate::io::input::{Source, extension};
use crate::io::table::source::{WORKBOOK_EXTENSIONS, foreign};
use crate::io::table::values::Unit;
use crate::io::table::{Book, Choices, Request, Topic};
pub use saved::SavedPlan;
pub use tables::TOPICS;

const MAX_TASKS: i64 = 1_000_000;
const MAX_MODES: usize = 4_000_000;
const MAX_RESOURCES: i64 = 10_000;
const MAX_AMOUNT: i64 = 1_000_000_000;
/// Leaves the engine room to add a duration to any start.
const MAX_HORIZON: i64 = csp::MAX_VALUE / 2;

/// Leaves room to add up the costs of a schedule that is far from the best.
const MAX_TARDINESS: i128 = 1 << 59;

pub struct Input {
    pub problem: Problem,
    /// From the table of settings.
    pub goals: Vec<Goal>,
    /// The one that the tables give all their numbers in, if they do.
    pub unit: Option<Unit>,
    /// Where it came from, with the account of what was read.
    pub book: Book,
}

/// The text of a file in a benchmark's format. Spreadsheets save text under the extension that
/// job shops have.
fn benchmark_text(path: &Path, choices: &Choices) -> Result<Option<Source>> {
    foreign::refuse_path(path)?;
    let extension = extension(path);
    let is_table =
        ["csv", "tsv"].iter().chain(&WORKBOOK_EXTENSIONS).any(|known| *known == extension);
    if is_table || path.is_dir() || choices.last(Topic::Column).is_some() {
        return Ok(None);
    }
    let source = Source::read(path)?;
    foreign::refuse_text(&source)?;
    let is_benchmark = ["sm", "fjs"].contains(&extension.as_str())
        || !Book::looks_like(&source.text, &schema::TASKS);
    Ok(is_benchmark.then_some(source))
}

pub fn read(request: &Request, choices: Choices) -> Result<Input> {
    let input = if let Some(path) = &request.path
        && let Some(source) = benchmark_text(path, &choices)?
    {
        let has_dates =
            [Topic::Start, Topic::Hours].iter().any(|&topic| choices.last(topic).is_some());
        ensure!(!has_dates, "a benchmark has no dates");
        let book = request.open_benchmark(path, &schema::ALL, choices)?;
        Input { problem: benchmarks::read(path, &source)?, goals: vec![], unit: None, book }
    } else {
        tables::read(request.open(&schema::ALL, choices)?)?
    };
    let path = input.book.name();
    let longest =
        input.problem.tasks.iter().flat_map(|task| task.modes.iter().map(|m| m.duration).max());
    let horizon = input.problem.horizon().max(longest.sum());
    ensure!(horizon <= MAX_HORIZON, "{path}: the durations add up to more than {MAX_HORIZON}");
    let worst_cost =
        |task: &Task| Some(i128::from(task.weight) * i128::from((horizon - task.due?).max(1)));
    let worst: i128 = input.problem.tasks.iter().filter_map(worst_cost).sum();
    ensure!(
        worst <= MAX_TARDINESS,
        "{path}: the weights, priorities and durations are too large together"
    );
    Ok(input)
}

fn cycle_in_words(problem: &Problem, cycle: &[usize]) -> String {
    let names = cycle.iter().chain(&cycle[..1]).map(|&task| problem.tasks[task].name.as_str());
    format!("these tasks wait for each other: {}", Vec::from_iter(names).join(" → "))
}
