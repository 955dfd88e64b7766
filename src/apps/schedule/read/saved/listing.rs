//! What the rows of a saved plan say of each task.

use anyhow::Result;

use super::SavedPlan;
use crate::io::table::lists::items;
use crate::io::table::{Row, key};
use crate::schedule::notes;
use crate::schedule::problem::{Placement, Problem};
use crate::schedule::read::columns::{
    END, NOTE, PLANNED_END, RESOURCE, SHOWN_DUE, SHOWN_JOB, START, TASK,
};
use crate::schedule::read::times::Edge;

const MAX_WAYS_NAMED: usize = 5;

/// Where an end comes from, as far as the row shows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// We wrote it, so a difference comes from a change to the tables.
    Planned,
    Edited,
    /// An edit that an earlier run has taken.
    Actual,
    Unknown,
}

pub struct Entry<'a> {
    pub row: Row<'a>,
    /// Its mode is past the task's own if none fits.
    pub placement: Placement,
    pub end: Option<i64>,
    pub end_origin: Origin,
}

pub struct Listing<'a> {
    /// By task.
    pub entries: Vec<Option<Entry<'a>>>,
    /// The ways in which rows do not fit the tasks.
    pub faults: Vec<String>,
    /// On tasks that have several rows.
    pub repeats: Vec<String>,
    /// On cells that do not count.
    pub remarks: Vec<String>,
}

impl SavedPlan {
    /// Gives each task the note that the user wrote for it.
    pub(super) fn list(&self, problem: &mut Problem) -> Result<Listing<'_>> {
        let mut entries = Vec::from_iter(problem.tasks.iter().map(|_| None));
        let mut faults = vec![];
        let mut repeats = vec![];
        let mut differing = vec![];
        for row in self.table.rows() {
            let name = row.get(&TASK).name()?;
            let line = row.line();
            let Some(task) = self.names.get(name) else {
                faults.push(format!("line {line}: {}", self.names.complaint(name)));
                continue;
            };
            let entry = self.entry(problem, task, row)?;
            let placement = entry.placement;
            if !placement.is_dropped() && placement.mode >= problem.tasks[task].modes.len() {
                faults.push(format!("line {line}: {name} {}", wrong_team(problem, task, row)));
            }
            if entries[task].replace(entry).is_some() {
                repeats.push(format!("line {line}: {name} is listed twice"));
            }
            differing.extend(self.differs_from_tasks(problem, task, row).then_some(row));
            problem.tasks[task].note = notes::of_user(row.get(&NOTE).text).into();
        }
        let remark = "has another due date or job in the table of tasks, which counts";
        Ok(Listing {
            entries,
            faults,
            repeats,
            remarks: Vec::from_iter(self.remark(&differing, remark)),
        })
    }

    fn entry<'a>(&self, problem: &Problem, task: usize, row: Row<'a>) -> Result<Entry<'a>> {
        let time = |column, edge| self.time(problem.clock, row.get(column), edge);
        let Some(start) = time(&START, Edge::Start)? else {
            let placement = Placement::DROPPED;
            return Ok(Entry { row, placement, end: None, end_origin: Origin::Unknown });
        };
        let end = time(&END, Edge::Start)?;
        let is_actual = notes::has(row.get(&NOTE).text, notes::ACTUAL_END);
        let end_origin = match time(&PLANNED_END, Edge::Start)? {
            _ if is_actual => Origin::Actual,
            Some(planned) if Some(planned) == end => Origin::Planned,
            Some(_) => Origin::Edited,
            None => Origin::Unknown,
        };
        let modes = &problem.tasks[task].modes;
        let team = row.get(&RESOURCE).text;
        let is_implied = team.is_empty() && modes.len() == 1 && !problem.is_benchmark;
        let wanted = members(team);
        let has_team = |&mode: &usize| is_implied || members(&problem.team(&modes[mode])) == wanted;
        let has_other_end = |&mode: &usize| Some(problem.end_from(&modes[mode], start)) != end;
        let mode = (0..modes.len()).filter(has_team).min_by_key(has_other_end);
        let placement = Placement { start, mode: mode.unwrap_or(modes.len()) };
        Ok(Entry { row, placement, end, end_origin })
    }

    /// In the columns that only repeat the tasks' own.
    fn differs_from_tasks(&self, problem: &Problem, task: usize, row: Row) -> bool {
        let task = &problem.tasks[task];
        let due = self.time(problem.clock, row.get(&SHOWN_DUE), Edge::End);
        let job = row.get(&SHOWN_JOB).text;
        self.table.has(&SHOWN_DUE) && due.ok() != Some(task.due)
            || !job.is_empty()
                && problem.jobs.get(task.job).is_some_and(|own| own != job && key(own) != key(job))
    }
}

/// Whatever their order and spelling.
pub fn members(team: &str) -> Vec<String> {
    let mut names = Vec::from_iter(items(team, &[';']).map(|name| key(name).replace(' ', "")));
    names.sort();
    names
}

fn wrong_team(problem: &Problem, task: usize, row: Row) -> String {
    let modes = &problem.tasks[task].modes;
    let team = row.get(&RESOURCE).text;
    let allowed = modes.iter().take(MAX_WAYS_NAMED).map(|mode| problem.team(mode));
    let allowed = Vec::from_iter(allowed).join(" or ");
    if allowed.is_empty() {
        return format!("runs on no machine, so not on {team:?}");
    }
    let more = if modes.len() > MAX_WAYS_NAMED { " or the like" } else { "" };
    format!("runs on {allowed}{more}, not on {team:?}")
}
