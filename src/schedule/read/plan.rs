//! Schedules from files, to be judged or started from.

use std::path::Path;

use anyhow::{Result, anyhow, bail};

use super::Input;
use super::schema::{END, PLAN, RESOURCE, START, TASK};
use super::times::{Edge, Times, typed_date};
use crate::schedule::clock::Clock;
use crate::schedule::problem::{Mode, Placement, Problem, Schedule};
use crate::table::lists::items;
use crate::table::values::{Unit, integer, number, span};
use crate::table::{self, Cell, Names, Row, Table};

/// Each suggestion of a name reads every name.
const MAX_FAULTS_WITH_SUGGESTION: usize = 20;

/// A file that holds a schedule.
pub struct SavedPlan {
    table: Table,
    names: Names,
    /// The minutes in each of its bare numbers.
    scale: i64,
}

/// What a file says of each task. A placement's mode is past the task's own if none fits.
struct Listing {
    placements: Vec<Option<Placement>>,
    faults: Vec<String>,
}

impl SavedPlan {
    pub fn open(path: &Path, input: &mut Input) -> Result<Self> {
        let table = input.book.read_beside(path, &PLAN)?;
        let mut names = Names::of("task", input.problem.tasks.iter().map(|task| &task.name));
        for (index, task) in
            input.problem.tasks.iter().enumerate().filter(|(_, task)| !task.title.is_empty())
        {
            names.alias(&task.title, index);
        }
        let mut plan = SavedPlan { table, names, scale: 1 };
        plan.scale = plan.shown_scale(&input.problem, input.unit);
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
    fn time(&self, clock: Clock, cell: Cell) -> Result<Option<i64>> {
        if !matches!(clock, Clock::Dated(_)) && number(&cell.normalised()?).is_some() {
            return Ok(cell
                .integer(0..=csp::MAX_VALUE / 2 / self.scale)?
                .map(|time| time * self.scale));
        }
        Times::of(clock).moment(cell, Edge::Start)
    }

    fn list(&self, problem: &Problem, minds_ends: bool) -> Result<Listing> {
        if minds_ends && !self.table.has(&END) {
            return Err(self.table.missing(&END, []));
        }
        let mut placements = vec![None; problem.tasks.len()];
        let mut faults = vec![];
        for row in self.table.rows() {
            let name = row.get(&TASK).name()?;
            let line = row.line();
            let Some(task) = self.names.get(name) else {
                let complaint = if faults.len() < MAX_FAULTS_WITH_SUGGESTION {
                    self.names.complaint(name)
                } else {
                    format!("there is no task {name:?}")
                };
                faults.push(format!("line {line}: {complaint}"));
                continue;
            };
            let mut placement = Placement::DROPPED;
            if let Some(start) = self.time(problem.clock, row.get(&START))? {
                let end = self.time(problem.clock, row.get(&END))?;
                if minds_ends && end.is_none() {
                    return Err(row.get(&END).error("the cell for \"end\" is empty"));
                }
                let mode =
                    find_mode(problem, task, row, start, end, minds_ends).unwrap_or_else(|fault| {
                        faults.push(format!("line {line}: {name} {fault}"));
                        problem.tasks[task].modes.len()
                    });
                placement = Placement { start, mode };
            }
            if placements[task].replace(placement).is_some() {
                faults.push(format!("line {line}: {name} is listed twice"));
            }
        }
        Ok(Listing { placements, faults })
    }

    /// The schedule, or else the ways in which the rows do not fit the problem's tasks.
    pub fn schedule(&self, problem: &Problem) -> Result<Result<Schedule, Vec<String>>> {
        let Listing { placements, mut faults } = self.list(problem, true)?;
        let listed = problem.tasks.iter().zip(&placements);
        let missing = listed.filter(|(task, placement)| placement.is_none() && !task.is_optional());
        faults.extend(missing.map(|(task, _)| format!("{} is missing", task.name)));
        let schedule =
            placements.into_iter().map(|placement| placement.unwrap_or(Placement::DROPPED));
        Ok(if faults.is_empty() { Ok(schedule.collect()) } else { Err(faults) })
    }

    /// A bare number counts as those of the plan do.
    fn now(&self, clock: Clock, text: &str) -> Result<i64> {
        let bare = integer(text, 0..=csp::MAX_VALUE / 2 / self.scale).map(|now| now * self.scale);
        let now = match clock {
            Clock::Dated(start) => typed_date(text, self.table.day_order())
                .map(|now| (now - start).num_minutes())
                .map_err(str::to_owned),
            Clock::Plain => bare,
            Clock::Minutes | Clock::Days(_) => bare.or_else(|_| {
                let now = span(text).map(|span| span.counted(clock.day_and_week()));
                now.filter(|&now| now <= super::MAX_AMOUNT)
                    .ok_or("is not a time such as 90 or 2h".to_owned())
            }),
        };
        now.map_err(|fault| anyhow!("--now {text:.40?} {fault}"))
    }

    /// Notes where each task was in this plan. What started before `now` is pinned there, and
    /// nothing else can start before it. Returns what in the file no longer fits.
    pub fn start_from(&self, problem: &mut Problem, now: Option<&str>) -> Result<Vec<String>> {
        let Listing { placements, faults } = self.list(problem, false)?;
        let clock = problem.clock;
        let shown = self.table.name();
        let now = now.map(|text| self.now(clock, text)).transpose()?;
        for (task, earlier) in problem.tasks.iter_mut().zip(placements) {
            task.earlier = earlier.filter(|earlier| !earlier.is_dropped());
            let Some(now) = now else { continue };
            match task.earlier.filter(|earlier| earlier.start < now) {
                None => task.release = task.release.max(now),
                Some(Placement { start: ..0, .. }) => {
                    bail!(
                        "{shown}: {} starts before the plan does, on {}",
                        task.name,
                        clock.moment(0)
                    )
                }
                Some(Placement { start, mode }) if mode < task.modes.len() => {
                    task.modes = [task.modes.swap_remove(mode)].into();
                    (task.pin, task.earlier) = (Some(start), Some(Placement { start, mode: 0 }));
                    (task.release, task.priority) = (task.release.min(start), None);
                    task.bundle = None;
                }
                Some(_) => {
                    bail!(
                        "{shown}: {} has started, on resources that it can no longer use",
                        task.name
                    )
                }
            }
        }
        Ok(faults.into_iter().map(|fault| format!("{shown}, {fault}.")).collect())
    }
}

fn find_mode(
    problem: &Problem,
    task: usize,
    row: Row,
    start: i64,
    end: Option<i64>,
    minds_end: bool,
) -> Result<usize, String> {
    let key = |team: &str| {
        let mut names =
            Vec::from_iter(items(team, &[';']).map(|name| table::key(name).replace(' ', "")));
        names.sort();
        names
    };
    let (modes, team, clock) = (&problem.tasks[task].modes, row.get(&RESOURCE).text, problem.clock);
    let (wanted, is_implied) =
        (key(team), team.is_empty() && modes.len() == 1 && !problem.is_benchmark);
    let end_in = |mode: &Mode| problem.end_from(mode, start);
    let fitting =
        (0..modes.len()).filter(|&mode| is_implied || key(&problem.team(&modes[mode])) == wanted);
    match (fitting.min_by_key(|&mode| Some(end_in(&modes[mode])) != end), end) {
        (Some(mode), Some(end)) if minds_end && end != end_in(&modes[mode]) => {
            let (length, due) =
                (clock.length(modes[mode].duration), clock.moment(end_in(&modes[mode])));
            Err(format!("takes {length}, so it ends at {due}, not at {}", clock.moment(end)))
        }
        (Some(mode), _) => Ok(mode),
        (None, _) => match Vec::from_iter(modes.iter().take(5).map(|mode| problem.team(mode)))
            .join(" or ")
        {
            allowed if allowed.is_empty() => Err(format!("runs on no machine, so not on {team:?}")),
            allowed => Err(format!(
                "runs on {allowed}{}, not on {team:?}",
                if modes.len() > 5 { " or the like" } else { "" }
            )),
        },
    }
}
