//! A saved plan as the start of a new one.

use anyhow::{Result, anyhow, bail, ensure};

use super::SavedPlan;
use super::listing::{Entry, Listing, Origin};
use crate::io::table::values::{integer, span};
use crate::schedule::clock::Clock;
use crate::schedule::problem::{Placement, Problem};
use crate::schedule::read::MAX_AMOUNT;
use crate::schedule::read::columns::{END, PLANNED_END, START};
use crate::schedule::read::times::typed_date;

impl SavedPlan {
    /// Notes where each task was in this plan. What started before `now` is pinned there, and
    /// nothing else can start before it. Returns remarks on what in the file no longer counts.
    pub fn start_from(&self, problem: &mut Problem, now: Option<&str>) -> Result<Vec<String>> {
        let Listing { entries, faults, repeats, mut remarks } = self.list(problem)?;
        let shown = self.table.name();
        if let Some(twice) = repeats.first() {
            bail!("{shown}, {twice}");
        }
        ensure!(entries.iter().any(Option::is_some), "{shown} has none of the tasks");
        let now = now.map(|text| self.now(problem.clock, text)).transpose()?;
        let mut stretched = vec![];
        let mut overruled = vec![];
        let mut cleared = vec![];
        for (task, entry) in entries.iter().enumerate() {
            let has_started = |entry: &Entry| now.is_some_and(|now| entry.placement.start < now);
            let placed = entry.as_ref().filter(|entry| !entry.placement.is_dropped());
            if !placed.is_some_and(has_started) {
                problem.tasks[task].release = problem.tasks[task].release.max(now.unwrap_or(0));
            }
            let Some(entry) = placed else {
                let rows = entry.iter().map(|entry| entry.row);
                cleared.extend(rows.filter(|row| !row.get(&PLANNED_END).is_empty()));
                continue;
            };
            problem.tasks[task].earlier = Some(entry.placement);
            if let Some(end) = entry.end_by_duration(problem, task)
                && entry.end.is_some_and(|listed| listed != end)
            {
                match (entry.end_origin, has_started(entry)) {
                    (Origin::Planned, _) => {}
                    (Origin::Actual, _) | (Origin::Edited, true) => {
                        self.take_end(problem, task, entry)?
                    }
                    (Origin::Edited, false) => {
                        let cause = "the end was edited, but the task has not started by --now. \
                            Change its duration in the table of tasks, and put this end back";
                        bail!("{}: {cause}", entry.row.get(&END).address());
                    }
                    // Either file may have been edited, and the later end overlaps no real work.
                    (Origin::Unknown, true) if entry.end > Some(end) => {
                        self.take_end(problem, task, entry)?;
                        stretched.push(entry.row);
                    }
                    (Origin::Unknown, _) => overruled.push(entry.row),
                }
            }
            if let Some(now) = now
                && has_started(entry)
            {
                fix_start(problem, task, entry, now)?;
            }
        }
        remarks.extend(
            [
                (stretched, "has started, and keeps this end, though its duration is shorter"),
                (overruled, "ends as its duration in the table of tasks says, not as here"),
                (cleared, "has no start, and is planned afresh"),
            ]
            .into_iter()
            .filter_map(|(rows, remark)| self.remark(&rows, remark)),
        );
        remarks.extend(faults.into_iter().map(|fault| format!("{shown}, {fault}.")));
        Ok(remarks)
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
                now.filter(|&now| now <= MAX_AMOUNT)
                    .ok_or("is not a time such as 90 or 2h".to_owned())
            }),
        };
        now.map_err(|fault| anyhow!("--now {text:.40?} {fault}"))
    }
}

/// A task that has started stays as it is, unless the table of tasks says that it cannot have.
fn fix_start(problem: &mut Problem, task: usize, entry: &Entry, now: i64) -> Result<()> {
    let clock = problem.clock;
    let task = &mut problem.tasks[task];
    let Placement { start, mode } = entry.placement;
    let refuse = |cause: String| {
        let started = format!("{} started at {}, before --now", task.name, clock.moment(start));
        anyhow!("{}: {started}, but {cause}", entry.row.get(&START).address())
    };
    let by_tasks = |verb: &str, time: i64| {
        refuse(format!("line {} of the tasks {verb} {}", task.line, clock.moment(time)))
    };
    ensure!(start >= 0, refuse(format!("the plan starts at {}", clock.moment(0))));
    ensure!(mode < task.modes.len(), refuse("on resources that it can no longer use".to_owned()));
    ensure!(task.release <= now, by_tasks("releases it at", task.release));
    if let Some(pin) = task.pin.filter(|&pin| pin != start) {
        return Err(by_tasks("pins it to", pin));
    }
    task.modes = [task.modes.swap_remove(mode)].into();
    task.earlier = Some(Placement { start, mode: 0 });
    task.pin = Some(start);
    task.release = task.release.min(start);
    task.arrival = task.release;
    task.priority = None;
    task.bundle = None;
    Ok(())
}
