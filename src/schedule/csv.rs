//! Schedules as CSV, with the columns `task,start,end,resource`.

use std::collections::HashMap;
use std::io::Write;
use std::path::Path;

use anyhow::Result;

use super::problem::{Mode, Placement, Problem, Schedule};
use crate::input::nearest_name;
use crate::table::write::{Cell, Grid};
use crate::table::{Column, Sheet, Table};

const COLUMNS: [Column; 4] = [&["task"], &["start"], &["end"], &["resource"]];
const MAX_TIME: i64 = 1 << 60;

/// The name of the mode's machine, or nothing.
pub fn machine_name<'a>(problem: &'a Problem, mode: &Mode) -> &'a str {
    problem.machine(mode).map_or("", |machine| &problem.resources[machine].name)
}

pub fn write(problem: &Problem, schedule: &[Placement], out: impl Write) -> Result<()> {
    let row = |(task, placement): (usize, &Placement)| {
        let machine = machine_name(problem, problem.mode(schedule, task));
        let [start, end] = [placement.start, problem.end(schedule, task)].map(Cell::Number);
        vec![Cell::text(&problem.tasks[task].name), start, end, Cell::text(machine)]
    };
    Grid::new("", &COLUMNS.concat(), schedule.iter().enumerate().map(row)).write_csv(out)
}

/// The schedule in a file, or else the ways in which its rows do not fit the problem's tasks.
pub fn read(problem: &Problem, path: &Path) -> Result<Result<Schedule, Vec<String>>> {
    let table = Table::new(Sheet::open(path)?, &COLUMNS[..3], &COLUMNS[3..])?;
    let names = || problem.tasks.iter().map(|task| task.name.as_str());
    let places: HashMap<String, usize> = names().map(str::to_lowercase).zip(0..).collect();
    let (mut placements, mut faults) = (vec![None; places.len()], vec![]);
    for row in table.rows() {
        let (name, machine, line) = (row.text(0), row.text(3), row.line());
        let time = |column| row.required(column, row.integer(column, -MAX_TIME..=MAX_TIME)?);
        let (start, end) = (time(1)?, time(2)?);
        let Some(&task) = places.get(&name.to_lowercase()) else {
            // Each suggestion reads every name.
            let hint = if faults.len() < 20 { nearest_name(name, names()) } else { String::new() };
            faults.push(format!("line {line}: there is no task {name:?}{hint}"));
            continue;
        };
        let mode = find_mode(problem, task, machine, end - start).unwrap_or_else(|fault| {
            faults.push(format!("line {line}: {name} {fault}"));
            0
        });
        if placements[task].replace(Placement { start, mode }).is_some() {
            faults.push(format!("line {line}: {name} is listed twice"));
        }
    }
    let missing = names().zip(&placements).filter(|(_, placement)| placement.is_none());
    faults.extend(missing.map(|(name, _)| format!("{name} is missing")));
    Ok(if faults.is_empty() { Ok(placements.into_iter().flatten().collect()) } else { Err(faults) })
}

fn find_mode(
    problem: &Problem,
    task: usize,
    machine: &str,
    duration: i64,
) -> Result<usize, String> {
    let modes = &problem.tasks[task].modes;
    let is_there = |mode: &Mode| machine_name(problem, mode).eq_ignore_ascii_case(machine);
    if let Some(mode) = modes.iter().position(|mode| is_there(mode) && mode.duration == duration) {
        return Ok(mode);
    }
    let allowed: Vec<&str> = modes.iter().map(|mode| machine_name(problem, mode)).collect();
    Err(match modes.iter().find(|mode| is_there(mode)) {
        Some(mode) => format!("lasts {duration}, but takes {}", mode.duration),
        None if allowed == [""] => format!("runs on no machine, so not on {machine:?}"),
        None => format!("runs on {}, not on {machine:?}", allowed.join(" or ")),
    })
}
