//! Who does what, where it has a table of its own.

use std::cmp::Reverse;

use anyhow::Result;

use super::columns::ASSIGNED_TASK;
use super::network::{Index, Network};
use super::outline::Outline;
use crate::io::table::{Choice, Row, Table, Topic};

/// By row of the network, if there is a table.
pub struct Assignments<'a>(Vec<Vec<Row<'a>>>);

impl<'a> Assignments<'a> {
    pub fn read(table: Option<&'a Table>, network: &Network, outline: &Outline) -> Result<Self> {
        let Some(table) = table else { return Ok(Assignments(vec![])) };
        let cells = || table.rows().map(|row| row.get(&ASSIGNED_TASK));
        let known = |index: &Index| cells().filter(|cell| !index.all(cell.text).is_empty()).count();
        let indexes = network.naming_fields().map(|field| network.index_of(field));
        let index = indexes.min_by_key(|index| Reverse(known(index))).expect("tasks have names");
        let mut namesakes = vec![];
        for cell in cells() {
            match index.all(cell.name()?) {
                [] => return Err(cell.error(network.names.all.complaint(cell.text))),
                rows => namesakes.push(rows),
            }
        }
        let in_order = only_rising_choice(&namesakes, outline);
        let mut assigned = vec![vec![]; network.rows.len()];
        for (place, (row, cell)) in table.rows().zip(cells()).enumerate() {
            let task = match namesakes[place] {
                [only] => Some(*only),
                _ => in_order.as_ref().and_then(|tasks| tasks[place]),
            };
            let Some(task) = task else {
                let doubt = format!(
                    "several tasks are called {:.60?}. Export the tasks with their column \
                    Resource Names, or go on without assignments",
                    cell.text
                );
                return Err(cell.ask(doubt, [Choice::offered(Topic::Table, "assignments=none")]));
            };
            assigned[task].push(row);
        }
        Ok(Assignments(assigned))
    }

    pub fn of(&self, row: usize) -> &[Row<'a>] {
        self.0.get(row).map_or(&[], Vec::as_slice)
    }
}

/// MS Project lists assignments in the order of their tasks, which tells namesakes apart wherever
/// the earliest and the latest choice that keep that order agree.
fn only_rising_choice(namesakes: &[&[usize]], outline: &Outline) -> Option<Vec<Option<usize>>> {
    let mut earliest = vec![];
    for &rows in namesakes {
        let first = rows.partition_point(|row| Some(row) < earliest.last());
        earliest.push(*rows[first..].iter().find(|&&row| rows.len() == 1 || outline.is_work(row))?);
    }
    let mut latest = usize::MAX;
    let mut agreed = vec![None; namesakes.len()];
    for (place, &rows) in namesakes.iter().enumerate().rev() {
        let end = rows.partition_point(|&row| row <= latest);
        latest = *rows[..end].iter().rfind(|&&row| rows.len() == 1 || outline.is_work(row))?;
        agreed[place] = (latest == earliest[place]).then_some(latest);
    }
    Some(agreed)
}
