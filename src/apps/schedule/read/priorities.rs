//! What each task's lateness costs, and what it costs to leave an optional one out.

use anyhow::Result;
use num_integer::gcd;
use rustc_hash::FxHashMap;

use super::columns::{PRIORITY, WEIGHT};
use crate::io::table::values::integer;
use crate::io::table::{Cell, Column, Table, Topic, Vocabulary};
use crate::schedule::problem::Task;

const MAX_WEIGHT: i64 = 1_000_000;
/// Each counts a hundred times as much as the one before.
static LEVELS: [Vocabulary; 4] = [
    Vocabulary::new(&["very| low|lowest; minor; baja|baixa|basse|niedrig"]),
    Vocabulary::new(&["medium|med|normal|standard|regular|moderate; media|moyenne|mittel"]),
    Vocabulary::new(&["high|major|important; alta|haute|hoch"]),
    Vocabulary::new(&["very high; highest|urgent|critical|rush|emergency|hot; urgente|dringend"]),
];

#[derive(Clone, Copy)]
enum Priority {
    Named(i64),
    /// Higher is more important.
    Number(i64),
    /// 1 is the most important.
    Rank(i64),
}

/// `high`, `3`, `P1` or `1 - High`.
fn parse(cell: Cell) -> Result<Option<Priority>> {
    if cell.is_empty() {
        return Ok(None);
    }
    let word = cell.text.trim_matches(|c: char| !c.is_alphabetic());
    let number = |text: &str| integer(text, 0..=MAX_WEIGHT).ok();
    let priority = match LEVELS.iter().position(|level| level.has_text(word)) {
        Some(level) => Some(Priority::Named(100_i64.pow(level as u32))),
        None if word.eq_ignore_ascii_case("p") => {
            number(cell.text.trim_start_matches(['p', 'P', ' ', '-'])).map(Priority::Rank)
        }
        None if cell.table().choices().says(Topic::Priorities, "ranks") => {
            number(cell.text).map(Priority::Rank)
        }
        None => number(cell.text).map(Priority::Number),
    };
    let fault = format!("must be low, medium, high, urgent, or a whole number up to {MAX_WEIGHT}");
    let way_on = || cell.place.map(|place| cell.table().ignore(place));
    priority.map(Some).ok_or_else(|| cell.ask(cell.described(fault), way_on()))
}

/// From 1 on, and higher is more important.
fn importances(priorities: &[Option<Priority>]) -> Vec<Option<i64>> {
    let mut last_rank = 0;
    let mut starts_at_zero = false;
    for priority in priorities.iter().flatten() {
        match *priority {
            Priority::Named(_) => {}
            Priority::Number(number) => starts_at_zero |= number == 0,
            Priority::Rank(rank) => last_rank = last_rank.max(rank),
        }
    }
    let importance = |priority: Priority| match priority {
        Priority::Named(importance) => importance,
        Priority::Number(number) => number + i64::from(starts_at_zero),
        // A task with no rank comes after the last.
        Priority::Rank(rank) => last_rank + 2 - rank,
    };
    priorities.iter().map(|priority| priority.map(importance)).collect()
}

/// A number in a row with no due date would count for nothing, so it serves the due dates of its
/// job that have none.
fn spread_over_jobs(tasks: &[Task], numbers: &mut [Option<i64>]) {
    let mut spare = FxHashMap::<_, Option<i64>>::default();
    let job = |task: &Task| (task.job, task.is_optional());
    for (task, &number) in tasks.iter().zip(&*numbers) {
        if task.due.is_none() && number.is_some() {
            let highest = spare.entry(job(task)).or_default();
            *highest = number.max(*highest);
        }
    }
    for (task, number) in tasks.iter().zip(numbers).filter(|(task, _)| task.due.is_some()) {
        *number = number.or_else(|| *spare.get(&job(task))?);
    }
}

/// `cell` gives a task's cell in a column. Returns a remark on how priorities were taken.
pub fn weigh<'a>(
    table: &Table,
    tasks: &mut [Task],
    cell: impl Fn(usize, &'static Column) -> Cell<'a>,
) -> Result<Option<String>> {
    if table.has(&WEIGHT) {
        let weights = (0..tasks.len()).map(|task| cell(task, &WEIGHT).integer(0..=MAX_WEIGHT));
        let mut weights = weights.collect::<Result<Vec<_>>>()?;
        spread_over_jobs(tasks, &mut weights);
        for (task, weight) in tasks.iter_mut().zip(weights) {
            task.weight = weight.unwrap_or(1);
        }
    }
    let Some(place) = table.place(&PRIORITY) else { return Ok(None) };
    let differ = table.grouping(place).count > 1;
    if !tasks.iter().any(|task| task.due.is_some() || task.is_optional()) {
        let remark = "Priorities change nothing, since no task has a due date or is optional.";
        return Ok(differ.then(|| remark.to_owned()));
    }
    let priorities = (0..tasks.len()).map(|task| parse(cell(task, &PRIORITY)));
    let priorities = priorities.collect::<Result<Vec<_>>>()?;
    let mut importances = importances(&priorities);
    for (task, importance) in tasks.iter_mut().zip(&importances) {
        task.priority = task.priority.map(|usual| importance.unwrap_or(usual));
    }
    spread_over_jobs(tasks, &mut importances);
    let mut due =
        Vec::from_iter(tasks.iter_mut().zip(importances).filter(|own| own.0.due.is_some()));
    // Where all are alike, lateness stays in plain time.
    let common = due.iter().map(|own| own.1.unwrap_or(1)).fold(0, gcd);
    for (task, importance) in &mut due {
        task.weight *= importance.unwrap_or(1) / common;
    }
    let has_numbers = priorities.iter().any(|own| matches!(own, Some(Priority::Number(_))));
    let is_assumed = differ && has_numbers && table.choices().last(Topic::Priorities).is_none();
    let remark = "A higher priority is more important. If 1 comes first, use --priorities ranks.";
    Ok(is_assumed.then(|| remark.to_owned()))
}
