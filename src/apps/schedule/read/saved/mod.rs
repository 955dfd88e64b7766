//! Schedules from files, to be judged or started from.

mod listing;
mod replan;
mod sheets;

use anyhow::{Result, ensure};

use self::listing::{Entry, Listing, Origin};
use super::Input;
use super::columns::{END, RESOURCE, START, TASK};
use super::schema::{LATE_TASKS, PLAN, PLAN_BY_RESOURCE};
use super::times::{Edge, Times};
use crate::io::table::values::{Unit, integer, number};
use crate::io::table::{Cell, Names, Record, Records, Row, Saved, Table, View};
use crate::schedule::booking::Booking;
use crate::schedule::clock::Clock;
use crate::schedule::problem::{Placement, Problem, Schedule};

static VIEWS: [View; 3] = [
    View { title: "Schedule", schema: &PLAN },
    View { title: "By resource", schema: &PLAN_BY_RESOURCE },
    View { title: "Late", schema: &LATE_TASKS },
];

/// A schedule as it was saved.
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

fn record(booking: &Booking, clock: Clock) -> Record {
    let written = |time| match clock.date(time) {
        Some(date) => date.format("%F %R").to_string(),
        None => time.to_string(),
    };
    Record::default()
        .with(&TASK, &booking.task)
        .with(&START, written(booking.start))
        .with(&END, written(booking.end))
        .with(&RESOURCE, &booking.resources)
}

impl SavedPlan {
    pub fn open(saved: &Saved<Booking>, input: &mut Input) -> Result<Self> {
        let mut sheets = match saved {
            Saved::File(path) => input.book.read_saved(path, &VIEWS)?,
            Saved::Rows(bookings) => {
                let rows = bookings.iter().map(|booking| record(booking, input.problem.clock));
                vec![input.book.read_given(&Records { schema: &PLAN, rows: rows.collect() })?]
            }
        };
        let table = sheets.remove(0);
        let mut names = Names::of("task", input.problem.tasks.iter().map(|task| &task.name));
        for (index, task) in
            input.problem.tasks.iter().enumerate().filter(|(_, task)| !task.title.is_empty())
        {
            names.alias(&task.title, index);
        }
        let mut plan = SavedPlan { table, names, scale: 1 };
        if !plan.table.is_given() {
            plan.scale = plan.shown_scale(&input.problem, input.unit);
        }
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
        if !self.table.has(&END) && !self.table.is_given() {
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
