//! The table of tasks.

use anyhow::{Result, ensure};

use super::links::{After, bridge_optional_tasks};
use super::needs::Needs;
use super::resources::Resources;
use super::times::{Edge, Times};
use super::{MAX_MODES, MAX_TASKS, cycle_in_words};
use crate::schedule::problem::{Problem, Task};
use crate::table::{Names, Row, Table, integer, plain};

pub const TASK: crate::table::Column =
    &["task", "task id", "id", "task name", "activity", "operation", "name"];
pub const COLUMNS: [crate::table::Column; 14] = [
    TASK,
    &[
        "duration",
        "duration hours",
        "duration minutes",
        "duration min",
        "duration days",
        "length",
        "time",
        "minutes",
        "hours",
        "days",
    ],
    &["needs", "resources", "resource", "requires", "machine", "resource names"],
    &["after", "predecessors", "predecessor", "depends on", "dependencies", "follows"],
    &["release", "release date", "release time", "earliest start", "not before"],
    &["due", "due date", "due time", "due by"],
    &["deadline", "hard deadline", "latest end", "latest finish"],
    &["pin", "pinned", "pinned start", "fixed start"],
    &["weight"],
    &["job", "order", "project", "job id"],
    &["family", "product family", "setup family"],
    &["pause", "pauses", "can pause", "interruptible"],
    &["optional"],
    &["priority"],
];
pub const DURATION: usize = 1;
pub const NEEDS: usize = 2;
pub const AFTER: usize = 3;
pub const RELEASE: usize = 4;
pub const DUE: usize = 5;
pub const DEADLINE: usize = 6;
pub const PIN: usize = 7;
const WEIGHT: usize = 8;
const JOB: usize = 9;
const FAMILY: usize = 10;
const PAUSE: usize = 11;
const OPTIONAL: usize = 12;
const PRIORITY: usize = 13;

const MAX_WEIGHT: i64 = 1_000_000;
const MAX_FAMILIES: usize = 1_000;

fn truth(text: &str) -> Result<bool, &'static str> {
    match plain(text).as_str() {
        "yes" | "y" | "true" | "1" | "x" => Ok(true),
        "no" | "n" | "false" | "0" => Ok(false),
        _ => Err("must be yes or no"),
    }
}

fn priority(text: &str) -> Result<i64, String> {
    let level = ["low", "medium", "high"].iter().position(|level| level.eq_ignore_ascii_case(text));
    level.map_or_else(|| integer(text, 1..=MAX_WEIGHT), |level| Ok(100_i64.pow(level as u32)))
}

/// Adds the tasks, their links and their jobs. Returns the names of the families from 1 on.
pub fn read_tasks(
    table: &Table,
    times: Times,
    resources: &mut Resources,
    problem: &mut Problem,
) -> Result<Names> {
    let rows = Vec::from_iter(table.rows());
    ensure!(!rows.is_empty(), "{} has no tasks", table.name());
    let (heading, mut modes) = (rows[0].heading(DURATION), 0);
    let mut families = Names::new("family", MAX_FAMILIES);
    let mut names = Names::new("task", MAX_TASKS as usize);
    for (row, name) in rows.iter().zip(full_names(&rows)?) {
        names.add(&name, row, 0)?;
        let usual = row.parse(DURATION, |text| times.span(text, &heading))?;
        let task = Task::new(
            name,
            Needs { row, column: NEEDS, heading: &heading, times }.modes(resources, usual)?,
        );
        modes += task.modes.iter().map(|mode| mode.demands.len().max(1)).sum::<usize>();
        if modes > MAX_MODES {
            return Err(row.error(
                NEEDS,
                format!("the limit is {MAX_MODES} resources over all ways to run tasks"),
            ));
        }
        let family = row.parse(FAMILY, |name| families.get_or_add(name, row, FAMILY))?;
        let is_optional = row.parse(OPTIONAL, truth)? == Some(true);
        let task = Task {
            line: row.line(),
            family: family.map_or(0, |family| family + 1),
            pauses: row.parse(PAUSE, truth)?.unwrap_or(true),
            release: times.cell(row, RELEASE, Edge::Start)?.unwrap_or(0).max(0),
            due: times.cell(row, DUE, Edge::End)?,
            deadline: times.cell(row, DEADLINE, Edge::End)?,
            pin: times.cell(row, PIN, Edge::Start)?,
            weight: row.integer(WEIGHT, 0..=MAX_WEIGHT)?.unwrap_or(1),
            priority: is_optional
                .then(|| row.parse(PRIORITY, priority))
                .transpose()?
                .map(|p| p.unwrap_or(1)),
            ..task
        };
        if task.pin.is_some_and(|pin| pin < 0) {
            return Err(row.error(
                PIN,
                format!("this is before the plan starts, on {}", times.clock.moment(0)),
            ));
        }
        problem.families = problem.families.max(task.family + 1);
        problem.tasks.push(task);
    }
    for (task, row) in rows.iter().enumerate() {
        let in_job = |name: &str| {
            (!row.text(JOB).is_empty()).then(|| names.get(&format!("{}/{name}", row.text(JOB))))
        };
        let find = |name: &str| in_job(name).flatten().or_else(|| names.get(name));
        let after = After { row, column: AFTER, heading: &heading, times };
        problem.links.extend(after.links(task, find, |name| names.complaint(name))?);
    }
    if let Err(cycle) = problem.topological_order() {
        return Err(rows[cycle[0]].error(AFTER, cycle_in_words(problem, &cycle)));
    }
    bridge_optional_tasks(problem)?;
    assign_jobs(&rows, problem)?;
    Ok(families)
}

/// If any name is in several jobs, each gets its job in front.
fn full_names(rows: &[Row]) -> Result<Vec<String>> {
    let mut names = Names::new("task", usize::MAX);
    let has_jobs = rows.iter().any(|row| !row.text(JOB).is_empty());
    let repeats = has_jobs && rows.iter().any(|row| names.add(row.text(0), row, 0).is_err());
    let full_name = |row: &Row| match (row.text(JOB), row.name(0)?) {
        (job, name) if repeats && !job.is_empty() => Ok(format!("{job}/{name}")),
        (_, name) => Ok(name.to_owned()),
    };
    rows.iter().map(full_name).collect()
}

/// Tasks with no job of their own make one with those that they are linked to, named after its last.
fn assign_jobs(rows: &[Row], problem: &mut Problem) -> Result<()> {
    let (mut names, mut jobs) = (Names::new("job", usize::MAX), vec![None; rows.len()]);
    for (row, job) in rows.iter().zip(&mut jobs).filter(|(row, _)| !row.text(JOB).is_empty()) {
        *job = Some(names.get_or_add(row.text(JOB), row, JOB)?);
        problem.jobs.extend((*job == Some(problem.jobs.len())).then(|| row.text(JOB).to_owned()));
    }
    let (mut linked, mut open) = (problem.successors(), vec![]);
    problem.links.iter().for_each(|link| linked[link.after].push(link.before));
    for first in 0..rows.len() {
        if jobs[first].is_none() {
            let mut last = first;
            open.push(first);
            while let Some(task) = open.pop() {
                (jobs[task], last) = (Some(problem.jobs.len()), last.max(task));
                open.extend(linked[task].drain(..).filter(|&other| jobs[other].is_none()));
            }
            problem.jobs.push(problem.tasks[last].name.clone());
        }
        problem.tasks[first].job = jobs[first].unwrap_or(0);
    }
    Ok(())
}
