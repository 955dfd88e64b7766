//! `csp schedule`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use clap::{Args, ValueEnum};
use serde_json::json;

use super::{Common, Exit, note, stop_on_signal};
use crate::report::{OutputFile, save_and_print};
use crate::schedule::problem::Problem;
use crate::schedule::solve::{Solved, impossibility, solve};
use crate::schedule::{check, csv, present, read};

/// Find the shortest schedule for a job shop, a flexible job shop or a project
#[derive(Args)]
#[command(after_help = "The search stops at a proof, or after 30 seconds unless a limit is given.

Examples:
  csp schedule problems/shop.txt
  csp schedule problems/project.sm --time-limit 5 -o plan.csv
  csp schedule problems/project.sm --check plan.csv")]
pub struct Schedule {
    /// An OR-Library job shop (.txt), a flexible job shop (.fjs) or a PSPLIB project (.sm)
    input: PathBuf,
    /// What to minimise
    #[arg(long, alias = "minimize", value_name = "GOAL", default_value = "makespan")]
    minimise: Goal,
    /// What to print
    #[arg(long, default_value = "text", ignore_case = true)]
    format: Format,
    /// Judge the schedule in this CSV file, instead of searching
    #[arg(long, value_name = "FILE", conflicts_with = "output")]
    check: Option<PathBuf>,
    #[command(flatten)]
    common: Common,
}

#[derive(Clone, Copy, ValueEnum)]
enum Goal {
    /// The time at which the last task ends
    Makespan,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    /// A summary with a Gantt chart
    Text,
    /// The columns task, start, end and resource
    Csv,
    /// One object, with the status, bound and statistics
    Json,
}

const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(30);
const MAX_FAULTS_SHOWN: usize = 50;

impl Format {
    fn write(self, problem: &Problem, solved: &Solved, out: impl Write) -> Result<()> {
        match (self, &solved.schedule) {
            (Format::Text, _) => present::write_text(problem, solved, out)?,
            (Format::Json, _) => present::write_json(problem, solved, out)?,
            (Format::Csv, Some(schedule)) => csv::write(problem, schedule, out)?,
            (Format::Csv, None) => {}
        }
        Ok(())
    }
}

impl Schedule {
    pub(super) fn run(&self) -> Result<Exit> {
        let mut limits = self.common.limits();
        // A work limit alone must give the same result on a slow machine as on a fast one.
        if self.common.time_limit.is_none() && limits.work.is_none() {
            limits.deadline = Some(limits.started + DEFAULT_TIME_LIMIT);
        }
        let formats = [("csv", Format::Csv), ("json", Format::Json), ("txt", Format::Text)];
        let files =
            self.common.output.iter().map(|path| OutputFile::open(path, &formats, &[&self.input]));
        let files = files.collect::<Result<Vec<_>>>()?;
        let problem = read::read(&self.input)?;
        if let Some(path) = &self.check {
            return self.judge(&problem, path);
        }
        stop_on_signal(&limits);
        let solved = solve(&problem, &limits, |makespan, bound| {
            let (seconds, gap) =
                (limits.started.elapsed().as_secs_f64(), present::gap(makespan, bound));
            note(format_args!("{seconds:7.2} s  makespan {makespan}  bound {bound}  gap {gap}"));
        })?;
        if let Some(cause) = impossibility(&problem) {
            note(format_args!("There is no schedule: {cause}."));
        }
        let wanted =
            files.into_iter().filter(|file| solved.schedule.is_some() || file.1 == Format::Json);
        let exit = self.common.conclude("learning and local search", &solved.summary);
        let write = |format: Format, out: &mut dyn Write| format.write(&problem, &solved, out);
        save_and_print(wanted, self.format, exit == Exit::Solved, write).map(|()| exit)
    }

    fn judge(&self, problem: &Problem, path: &Path) -> Result<Exit> {
        let (faults, makespan) = match csv::read(problem, path)? {
            Ok(schedule) => (check::faults(problem, &schedule), Some(problem.makespan(&schedule))),
            Err(faults) => (faults, None),
        };
        let mut out = io::stdout().lock();
        let printed = match (self.format, makespan.filter(|_| faults.is_empty())) {
            (Format::Json, Some(makespan)) => {
                writeln!(
                    out,
                    "{}",
                    json!({ "status": "feasible", "objective": makespan, "faults": faults })
                )
            }
            (Format::Json, None) => {
                writeln!(out, "{}", json!({ "status": "infeasible", "faults": faults }))
            }
            (_, Some(makespan)) => {
                writeln!(out, "The schedule is valid, with makespan {makespan}.")
            }
            (_, None) => {
                let mut lines: Vec<String> =
                    faults.iter().take(MAX_FAULTS_SHOWN).cloned().collect();
                let hidden = faults.len() - lines.len();
                lines.extend((hidden > 0).then(|| format!("… and {hidden} more")));
                writeln!(out, "The schedule is not valid:\n  {}", lines.join("\n  "))
            }
        };
        // A closed pipe must not turn a failed check into a pass.
        Ok(if faults.is_empty() { printed.map(|()| Exit::Solved)? } else { Exit::NoSolution })
    }
}
