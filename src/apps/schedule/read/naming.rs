//! A name of its own for each task.

use anyhow::{Error, Result};
use rustc_hash::FxHashMap;

use super::columns::{ID, JOB, OUTLINE, STEP, TASK};
use crate::io::table::{Choice, Names, Place, ROW_NUMBER, Row, Table, Topic, key};

/// By row. If any name is in several jobs, each gets its job in front. One that still repeats gets
/// its identifier or step behind.
pub struct FullNames {
    pub all: Names,
    has_jobs: bool,
    /// The rows from here on were removed by `--where`, and may repeat any name.
    counted: usize,
}

/// Or else the place of the first that repeats.
fn all_different(rows: &[Row], name: impl Fn(Row) -> String) -> Result<Names, usize> {
    let mut all = Names::new("task", usize::MAX);
    all.reserve(rows.len());
    match rows.iter().position(|&row| !all.push(name(row))) {
        Some(repeat) => Err(repeat),
        None => Ok(all),
    }
}

fn name(row: Row, has_jobs: bool) -> String {
    let own = row.get(&TASK).text;
    let job = if has_jobs { row.get(&JOB).text } else { "" };
    if job.is_empty() { own.to_owned() } else { [job, "/", own].concat() }
}

fn with_marks(rows: &[Row], has_jobs: bool, mark: Place) -> Result<Names, usize> {
    let mut counts = FxHashMap::<String, usize>::default();
    for &row in rows {
        *counts.entry(key(&name(row, has_jobs))).or_default() += 1;
    }
    all_different(rows, |row| match name(row, has_jobs) {
        own if counts[&key(&own)] > 1 => format!("{own} ({})", row.text(mark)),
        own => own,
    })
}

/// Another field may name the job that each is a step of. Failing that, the rows tell them apart.
fn ask_about_repeat(row: Row, has_jobs: bool) -> Error {
    let table = row.table();
    let cell = row.get(&TASK);
    let doubt = format!("the task {:.60?} is listed twice", name(row, has_jobs));
    let Some(task) = cell.place else { return cell.error(doubt) };
    let names_jobs = |&place: &Place| {
        let jobs = table.grouping(place);
        jobs.has_repeats()
            && jobs.fullness() == 1.0
            && !jobs.with(table.grouping(task)).has_repeats()
    };
    let offer = match table.unread_places().find(names_jobs) {
        Some(job) if !has_jobs => table.choose(&JOB, &[job]),
        _ => {
            let numbered = format!("task={}+{ROW_NUMBER}", table.reference(task));
            Choice::offered(Topic::Column, numbered)
        }
    };
    cell.ask(doubt, [offer])
}

impl FullNames {
    pub fn read(table: &Table, rows: &[Row]) -> Result<Self> {
        let (counted, removed) = rows.split_at(table.row_count());
        for row in counted {
            row.get(&TASK).name()?;
        }
        let mut found = all_different(counted, |row| name(row, false));
        let has_jobs = found.is_err() && table.has(&JOB);
        if has_jobs {
            found = all_different(counted, |row| name(row, true));
        }
        let mut marks = [&ID, &STEP, &OUTLINE].into_iter().filter_map(|column| table.place(column));
        if found.is_err()
            && let Some(mark) = marks.find(|&place| Some(place) != table.place(&TASK))
        {
            found = with_marks(counted, has_jobs, mark);
        }
        let mut all = found.map_err(|repeat| ask_about_repeat(counted[repeat], has_jobs))?;
        for &row in removed {
            all.push(name(row, has_jobs));
        }
        Ok(FullNames { all, has_jobs, counted: counted.len() })
    }

    /// The row that a name means in a row of a job.
    pub fn find(&self, name: &str, job: &str, row: usize) -> Option<usize> {
        let is_in_job = self.has_jobs && !job.is_empty();
        // Most links lead to the row above, and a look-up among a million names is slow.
        if (1..=self.counted).contains(&row) {
            let above = self.all.spelling(row - 1);
            let own = if is_in_job { strip_job(above, job) } else { Some(above) };
            if own == Some(name) {
                return Some(row - 1);
            }
        }
        let in_job = if is_in_job { self.all.get(&[job, "/", name].concat()) } else { None };
        in_job.or_else(|| self.all.get(name))
    }
}

fn strip_job<'a>(full_name: &'a str, job: &str) -> Option<&'a str> {
    full_name.strip_prefix(job)?.strip_prefix('/')
}
