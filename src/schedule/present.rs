//! A schedule for people, as a summary with a Gantt chart, and for programs, as JSON.

use std::io::{self, Write};

use csp::Status;
use serde_json::{Value, json};

use super::csv::machine_name;
use super::problem::{Placement, Problem};
use super::solve::Solved;

const CHART_WIDTH: i64 = 64;
const MAX_CHART_ROWS: usize = 32;
const JOB_MARKS: &[u8] = b"123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
const LOAD_MARKS: [char; 9] = ['·', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

/// How far the makespan may be above the optimum.
pub fn gap(makespan: i64, bound: i64) -> String {
    format!("{:.1}%", ((makespan - bound) as f64 * 1000.0 / makespan.max(1) as f64).ceil() / 10.0)
}

pub fn write_json(problem: &Problem, solved: &Solved, out: impl Write) -> io::Result<()> {
    let mut out = io::BufWriter::new(out);
    let fields = Value::from(solved.summary.json()).to_string();
    // Row by row, since a tree of values for a large schedule is slow to build.
    write!(out, "{},\"schedule\":[", &fields[..fields.len() - 1])?;
    let schedule = solved.schedule.as_deref().unwrap_or_default();
    for (task, Placement { start, .. }) in schedule.iter().enumerate() {
        let (name, end) = (json!(problem.tasks[task].name), problem.end(schedule, task));
        let machine = json!(
            Some(machine_name(problem, problem.mode(schedule, task))).filter(|m| !m.is_empty())
        );
        let comma = if task > 0 { "," } else { "" };
        write!(
            out,
            "{comma}{{\"task\":{name},\"start\":{start},\"end\":{end},\"resource\":{machine}}}"
        )?;
    }
    writeln!(out, "]}}")?;
    out.flush()
}

pub fn write_text(problem: &Problem, solved: &Solved, mut out: impl Write) -> io::Result<()> {
    let Some(schedule) = &solved.schedule else { return Ok(()) };
    let (makespan, bound) = (problem.makespan(schedule), solved.summary.bound.unwrap_or(0));
    match solved.summary.status {
        Status::Optimal => writeln!(out, "Makespan {makespan}, proved optimal.")?,
        _ => writeln!(
            out,
            "Makespan {makespan}. No schedule is shorter than {bound} (gap {}).",
            gap(makespan, bound)
        )?,
    }
    writeln!(out, "Tasks: {}. Resources: {}.", problem.tasks.len(), problem.resources.len())?;
    if makespan > 0 { Chart::new(problem, schedule).write(out) } else { Ok(()) }
}

/// One row for each resource: the job on a machine, or how full a pool is.
struct Chart<'a> {
    problem: &'a Problem,
    schedule: &'a [Placement],
    makespan: i64,
    width: i64,
}

impl<'a> Chart<'a> {
    fn new(problem: &'a Problem, schedule: &'a [Placement]) -> Self {
        let makespan = problem.makespan(schedule);
        // A short schedule gets the same whole number of cells for each unit of time.
        let width = if makespan <= CHART_WIDTH {
            makespan * (CHART_WIDTH / makespan).min(4)
        } else {
            CHART_WIDTH
        };
        Chart { problem, schedule, makespan, width }
    }

    /// The cells whose middle lies in `start..end`.
    fn cells(&self, start: i64, end: i64) -> std::ops::Range<usize> {
        let first_from = |time: i64| {
            ((2 * time * self.width + self.makespan - 1) / (2 * self.makespan)) as usize
        };
        first_from(start)..first_from(end)
    }

    /// Each task's job: the chain of precedences that it continues.
    fn jobs(&self) -> Vec<usize> {
        let mut continues = vec![false; self.schedule.len()];
        self.problem
            .precedences
            .iter()
            .for_each(|&(before, after)| continues[after] |= after == before + 1);
        let number = |job: &mut usize, continues: bool| {
            *job += usize::from(!continues);
            Some(*job - 1)
        };
        continues.into_iter().scan(0, number).collect()
    }

    fn write(&self, mut out: impl Write) -> io::Result<()> {
        let (problem, width) = (self.problem, self.width as usize);
        let shown = &problem.resources[..problem.resources.len().min(MAX_CHART_ROWS)];
        // By resource and cell: the load, and the job of the last task.
        let (mut rows, mut work) = (vec![vec![(0, 0); width]; shown.len()], vec![0.0; shown.len()]);
        for (task, job) in self.jobs().into_iter().enumerate() {
            let mode = problem.mode(self.schedule, task);
            for &(resource, amount) in mode.demands.iter().filter(|demand| demand.0 < shown.len()) {
                work[resource] += (amount * mode.duration) as f64;
                let cells = self.cells(self.schedule[task].start, problem.end(self.schedule, task));
                rows[resource][cells].iter_mut().for_each(|cell| *cell = (cell.0 + amount, job));
            }
        }
        let margin = shown.iter().map(|resource| resource.name.chars().count()).max().unwrap_or(0);
        writeln!(out, "\n{:margin$}  0{:>2$}  busy", "", self.makespan, width - 1)?;
        for ((resource, row), work) in shown.iter().zip(rows).zip(work) {
            let capacity = resource.capacity.max(1);
            let mark = |(load, job): (i64, usize)| match load {
                1.. if resource.is_machine => JOB_MARKS[job % JOB_MARKS.len()].into(),
                _ => LOAD_MARKS[(8 * load / capacity).max(load.min(1)) as usize],
            };
            let (marks, busy) =
                (String::from_iter(row.into_iter().map(mark)), work / self.makespan as f64);
            writeln!(
                out,
                "{:margin$}  {marks}  {:3.0}%",
                resource.name,
                100.0 * busy / capacity as f64
            )?;
        }
        if shown.len() < problem.resources.len() {
            writeln!(out, "… and {} more", problem.resources.len() - shown.len())?;
        }
        let legend = if shown.iter().any(|resource| resource.is_machine) {
            "Each mark is a job: 1 to 9, then letters."
        } else {
            "Each bar shows how much of a resource is in use."
        };
        writeln!(out, "\n{legend} For every task's times, add -o schedule.csv.")
    }
}
