//! Schedules from files, to be judged or started from.

use std::path::Path;

use anyhow::{Result, anyhow, bail};

use super::items;
use super::tasks::TASK;
use super::times::{Edge, Times, is_whole};
use crate::schedule::clock::Clock;
use crate::schedule::problem::{Mode, Placement, Problem, Schedule};
use crate::table::{Column, Names, Row, Sheet, Table};

const COLUMNS: [Column; 4] = [TASK, &["start"], &["end", "finish"], &["resource", "resources"]];

/// What a file says of each task. A placement's mode is past the task's own if none fits.
struct Listing {
    placements: Vec<Option<Placement>>,
    faults: Vec<String>,
}

/// Times as this program writes them: dates, or else bare numbers.
fn time(times: Times, text: &str) -> Result<i64, String> {
    let is_number = times.clock == Clock::Minutes && is_whole(text);
    Times { clock: if is_number { Clock::Plain } else { times.clock }, ..times }.moment(
        text,
        "",
        Edge::Start,
    )
}

fn list(problem: &Problem, path: &Path, minds_ends: bool) -> Result<Listing> {
    let required = if minds_ends { 3 } else { 2 };
    let table = Table::new(Sheet::open(path)?, &COLUMNS[..required], &COLUMNS[required..])?;
    let times =
        Times { clock: problem.clock, day_order: table.day_order(1).or(table.day_order(2)) };
    let names = Names::of("task", problem.tasks.iter().map(|task| &task.name));
    let (mut placements, mut faults) = (vec![None; problem.tasks.len()], vec![]);
    for row in table.rows() {
        let (name, line) = (row.name(0)?, row.line());
        let [start, end] = [1, 2].map(|column| row.parse(column, |text| time(times, text)));
        let Some(task) = names.get(name) else {
            // Each suggestion reads every name.
            let complaint = if faults.len() < 20 {
                names.complaint(name)
            } else {
                format!("there is no task {name:?}")
            };
            faults.push(format!("line {line}: {complaint}"));
            continue;
        };
        let mut placement = Placement::DROPPED;
        if let Some(start) = start? {
            let end = if minds_ends { Some(row.required(2, end?)?) } else { end? };
            let mode =
                find_mode(problem, task, &row, start, end, minds_ends).unwrap_or_else(|fault| {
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

fn find_mode(
    problem: &Problem,
    task: usize,
    row: &Row,
    start: i64,
    end: Option<i64>,
    minds_end: bool,
) -> Result<usize, String> {
    let key = |team: &str| {
        let mut names = Vec::from_iter(
            items(team, &[';']).map(|name| crate::table::key(name).replace(' ', "")),
        );
        names.sort();
        names
    };
    let (modes, team, clock) = (&problem.tasks[task].modes, row.text(3), problem.clock);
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

/// The schedule in a file, or else the ways in which its rows do not fit the problem's tasks.
pub fn read_schedule(problem: &Problem, path: &Path) -> Result<Result<Schedule, Vec<String>>> {
    let Listing { placements, mut faults } = list(problem, path, true)?;
    let missing = problem
        .tasks
        .iter()
        .zip(&placements)
        .filter(|(task, p)| p.is_none() && !task.is_optional());
    faults.extend(missing.map(|(task, _)| format!("{} is missing", task.name)));
    let schedule = placements.into_iter().map(|placement| placement.unwrap_or(Placement::DROPPED));
    Ok(if faults.is_empty() { Ok(schedule.collect()) } else { Err(faults) })
}

/// Notes where each task was in an earlier plan. What started before `now` is pinned there, and
/// nothing else can start before it. Returns what in the file no longer fits.
pub fn start_from(problem: &mut Problem, path: &Path, now: Option<&str>) -> Result<Vec<String>> {
    let Listing { placements, faults } = list(problem, path, false)?;
    let (clock, shown) = (problem.clock, path.display());
    let parse = |text| {
        time(Times { clock, day_order: None }, text)
            .map_err(|fault| anyhow!("--now {text:.40?} {fault}"))
    };
    let now = now.map(parse).transpose()?;
    for (task, earlier) in problem.tasks.iter_mut().zip(placements) {
        task.earlier = earlier.filter(|earlier| !earlier.is_dropped());
        let Some(now) = now else { continue };
        match task.earlier.filter(|earlier| earlier.start < now) {
            None => task.release = task.release.max(now),
            Some(Placement { start: ..0, .. }) => {
                bail!("{shown}: {} starts before the plan does, on {}", task.name, clock.moment(0))
            }
            Some(Placement { start, mode }) if mode < task.modes.len() => {
                task.modes = [task.modes.swap_remove(mode)].into();
                (task.pin, task.earlier) = (Some(start), Some(Placement { start, mode: 0 }));
                (task.release, task.priority) = (task.release.min(start), None);
            }
            Some(_) => {
                bail!("{shown}: {} has started, on resources that it can no longer use", task.name)
            }
        }
    }
    Ok(faults.into_iter().map(|fault| format!("{shown}, {fault}.")).collect())
}
