//! Schedules from files, to be judged or started from.

mod listing;
mod replan;
mod sheets;

use std::path::Path;

use anyhow::{Result, ensure};

use self::listing::{Entry, Listing, Origin};
use super::Input;
use super::columns::{END, START, TASK};
use super::schema::{LATE_TASKS, PLAN, PLAN_BY_RESOURCE};
use super::times::{Edge, Times};
use crate::io::table::values::{Unit, integer, number};
use crate::io::table::{Cell, Names, Row, Table, View};
use crate::schedule::clock::Clock;
use crate::schedule::problem::{Placement, Problem, Schedule};

static VIEWS: [View; 3] = [
    View { title: "Schedule", schema: &PLAN },
    View { title: "By resource", schema: &PLAN_BY_RESOURCE },
    View { title: "Late", schema: &LATE_TASKS },
];

/// A file that holds a schedule.
pub struct SavedPlan {
    table: Table,
    names: Names,
    /// The minutes in each of its bare numbers.
    scale: i64,
}

/// A saved plan as it stands, to be checked.
pub struct Claim {
    /// Or else the ways in which the rows do not fit the problem's tasks.
    pub schedule: Result<Schedule, Vec<String>>,
    /// On cells that do not count.
    pub remarks: Vec<String>,
}

impl Entry<'_> {
    /// `None` if it has no start, or resources that it cannot use.
    fn end_by_duration(&self, problem: &Problem, task: usize) -> Option<i64> {
        let mode = problem.tasks[task].modes.get(self.placement.mode)?;
        Some(problem.end_from(mode, self.placement.start))
    }
}

impl SavedPlan {
    pub fn open(path: &Path, input: &mut Input) -> Result<Self> {
        let mut sheets = input.book.read_saved(path, &VIEWS)?;
        let table = sheets.remove(0);
        let mut names = Names::of("task", input.problem.tasks.iter().map(|task| &task.name));
        for (index, task) in
            input.problem.tasks.iter().enumerate().filter(|(_, task)| !task.title.is_empty())
        {
            names.alias(&task.title, index);
        }
        let mut plan = SavedPlan { table, names, scale: 1 };
        plan.scale = plan.shown_scale(&input.problem, input.unit);
        sheets.iter().try_for_each(|sheet| plan.check_repeat(sheet, input.problem.clock))?;
        Ok(plan)
    }

    /// Plans are written in minutes. Those of release 0.1.0 are in the tables' own unit if all of
    /// those numbers were whole, which the lengths of their tasks show.
    fn shown_scale(&self, problem: &Problem, unit: Option<Unit>) -> i64 {
        let Some(unit) = unit else { return 1 };
        let minutes = unit.times(1.0).counted(problem.clock.day_and_week());
        let fitting = |scale: i64| {
            let fits = |row: Row| {
                let [start, end] = [&START, &END]
                    .map(|column| integer(row.get(column).text, 0..=csp::MAX_VALUE).ok());
                let length = (end? - start?) * scale;
                let modes = &problem.tasks[self.names.get(row.get(&TASK).text)?].modes;
                modes.iter().find(|mode| mode.duration == length)
            };
            self.table.rows().filter_map(fits).count()
        };
        if fitting(minutes) > fitting(1) { minutes } else { 1 }
    }

    /// Times as this program writes them: dates, or else bare numbers.
    fn time(&self, clock: Clock, cell: Cell, edge: Edge) -> Result<Option<i64>> {
        if !matches!(clock, Clock::Dated(_)) && number(&cell.normalised()?).is_some() {
            return Ok(cell
                .integer(0..=csp::MAX_VALUE / 2 / self.scale)?
                .map(|time| time * self.scale));
        }
        Times::of(clock).moment(cell, edge)
    }

    /// About the first of some rows, if there are any.
    fn remark(&self, rows: &[Row], remark: &str) -> Option<String> {
        let (first, others) = rows.split_first()?;
        let name = first.get(&TASK).text;
        let mut remark = format!("{}, line {}: {name} {remark}.", self.table.name(), first.line());
        if !others.is_empty() {
            remark += &format!(" That goes for {} more.", others.len());
        }
        Some(remark)
    }

    /// Makes the task last until the end in its row. A date alone stands for that day's last work.
    fn take_end(&self, problem: &mut Problem, task: usize, entry: &Entry) -> Result<()> {
        let cell = entry.row.get(&END);
        let Placement { start, mode } = entry.placement;
        let end = cell.required(self.time(problem.clock, cell, Edge::End)?)?;
        let is_whole_day = Some(end) != entry.end;
        let place = cell.address();
        ensure!(start <= end, "{place}: this end is before its start");
        ensure!(end - start <= super::MAX_AMOUNT, "{place}: this end is too long after its start");
        let mut mode = problem.tasks[task].modes[mode].clone();
        let worked = problem.calendars[mode.calendar].within((start, end));
        mode.duration = worked.map(|stretch| stretch.1 - stretch.0).sum();
        let fault = "this end is outside the working hours: give the time at which work stops";
        ensure!(is_whole_day || problem.end_from(&mode, start) == end, "{place}: {fault}");
        let task = &mut problem.tasks[task];
        task.modes[entry.placement.mode] = mode;
        task.pauses = true;
        task.has_actual_end = true;
        Ok(())
    }

    /// An end that an earlier run took as fact gives its task that duration.
    pub fn claim(&self, problem: &mut Problem) -> Result<Claim> {
        if !self.table.has(&END) {
            return Err(self.table.missing(&END, []));
        }
        let Listing { entries, mut faults, repeats, remarks } = self.list(problem)?;
        faults.extend(repeats);
        let clock = problem.clock;
        for (task, entry) in entries.iter().enumerate() {
            let Some(entry) = entry else {
                let task = &problem.tasks[task];
                faults.extend((!task.is_optional()).then(|| format!("{} is missing", task.name)));
                continue;
            };
            let Some(end) = entry.end_by_duration(problem, task) else { continue };
            let listed = entry.row.get(&END).required(entry.end)?;
            if listed != end && entry.end_origin == Origin::Actual {
                self.take_end(problem, task, entry)?;
            } else if listed != end {
                let task = &problem.tasks[task];
                faults.push(format!(
                    "line {}: {} takes {}, so it ends at {}, not at {}",
                    entry.row.line(),
                    task.name,
                    clock.length(task.modes[entry.placement.mode].duration),
                    clock.moment(end),
                    clock.moment(listed)
                ));
            }
        }
        let placement =
            |entry: Option<Entry>| entry.map_or(Placement::DROPPED, |own| own.placement);
        let schedule = if faults.is_empty() {
            Ok(entries.into_iter().map(placement).collect())
        } else {
            Err(faults)
        };
        Ok(Claim { schedule, remarks })
    }
}
