//! Arguments, progress and exit status. No solving happens here.

mod exams;
mod output;
mod progress;
mod queens;
mod reading;
mod schedule;
mod setup;
mod signals;
mod solve;
mod values;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Result;
use clap::{Args, Parser, Subcommand, value_parser};
use csp::{Limits, Status, Summary};

use output::{EarlierOutputs, is_closed_pipe, note};
use signals::stop_on_signal;

/// A small, very fast constraint solver.
#[derive(Parser)]
#[command(
    name = "csp",
    version,
    after_help = "Examples:
  csp queens 8
  csp starter exams && csp exams exams -o timetable.html
  csp starter schedule && csp schedule schedule -o plan.html
  csp help schedule"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Queens(queens::Queens),
    Exams(Box<exams::Exams>),
    Schedule(Box<schedule::Schedule>),
    Solve(solve::Solve),
    #[command(subcommand)]
    Minizinc(setup::Minizinc),
    Starter(setup::Starter),
    Completions(setup::Completions),
}

impl Command {
    fn outputs(&self) -> Vec<&PathBuf> {
        match self {
            Command::Queens(queens) => queens.common.output.iter().collect(),
            Command::Exams(exams) => exams.outputs().into_iter().map(|output| output.0).collect(),
            Command::Schedule(schedule) => schedule.common.output.iter().collect(),
            Command::Solve(solve) => solve.common.output.iter().collect(),
            Command::Minizinc(_) | Command::Starter(_) | Command::Completions(_) => vec![],
        }
    }
}

/// The options of every command.
#[derive(Args)]
#[command(next_help_heading = "Options of every command")]
struct Common {
    /// Also write the result here, in the format of the extension; repeatable
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,
    /// Threads to use [default: all cores]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Stop after this much wall-clock time
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    time_limit: Option<Duration>,
    /// Stop after this many nodes or moves
    #[arg(long, value_name = "N")]
    work_limit: Option<u64>,
    /// Seed for random choices
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Report the method, nodes, failures and time on standard error
    #[arg(long)]
    stats: bool,
}

const MAX_THREADS_PER_CORE: usize = 8;

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.ok_or("expected a number of seconds, such as 30 or 0.5")
}

impl Common {
    /// Starts the clock.
    fn limits(&self) -> Limits {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let threads = self.threads.filter(|&threads| threads > 0).map_or(cores, usize::from);
        let limits = Limits::default();
        Limits {
            // Each thread has a search of its own, so far more than cores would only take memory.
            threads: threads.min(MAX_THREADS_PER_CORE * cores),
            deadline: self.time_limit.and_then(|limit| limits.started.checked_add(limit)),
            work: self.work_limit,
            seed: self.seed,
            ..limits
        }
    }

    /// Tells what a limit stopped, and the statistics if they were asked for.
    fn conclude(&self, method: &str, summary: &Summary) -> Exit {
        if let Some(limit) = summary.stopped_by() {
            note(format_args!("Stopped by the {limit}."));
        }
        if self.stats {
            let csp::Stats { nodes, failures, time } = summary.stats;
            let seconds = time.as_secs_f64();
            note(format_args!(
                "method: {method}\nnodes: {nodes}\nfailures: {failures}\nseconds: {seconds:.6}"
            ));
        }
        match summary.status {
            Status::Optimal | Status::Feasible => Exit::Solved,
            Status::Infeasible => Exit::NoSolution,
            Status::Unknown => Exit::NoAnswer,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Exit {
    Solved = 0,
    /// Also a failed `--check`.
    NoSolution = 1,
    BadInput = 2,
    NoAnswer = 3,
}

/// MiniZinc gives a solver only flags and a FlatZinc file, which stands for `csp solve`.
fn arguments() -> Vec<OsString> {
    let mut words: Vec<OsString> = std::env::args_os().collect();
    let is_model = |word: &OsString| word.as_encoded_bytes().ends_with(b".fzn");
    let is_flag = |word: &OsString| word.as_encoded_bytes().starts_with(b"-");
    let lacks_command = words.get(1).is_some_and(|first| is_flag(first) || is_model(first));
    if lacks_command && words.iter().any(is_model) {
        words.insert(1, "solve".into());
    }
    words
}

pub fn run() -> ExitCode {
    let command = Cli::parse_from(arguments()).command;
    let earlier = EarlierOutputs::of(command.outputs());
    let result = match command {
        Command::Queens(queens) => queens.run(),
        Command::Exams(exams) => exams.run(),
        Command::Schedule(schedule) => schedule.run(),
        Command::Solve(solve) => solve.run(),
        Command::Minizinc(minizinc) => minizinc.run(),
        Command::Starter(starter) => starter.run(),
        Command::Completions(completions) => completions.run(),
    };
    let exit = match result {
        Ok(Exit::Solved) => Exit::Solved,
        Ok(exit) => {
            earlier.name_those_left("");
            exit
        }
        Err(error) if error.downcast_ref().is_some_and(is_closed_pipe) => Exit::Solved,
        Err(error) => {
            note(format_args!("error: {error:#}"));
            earlier.name_those_left(&error.to_string());
            Exit::BadInput
        }
    };
    ExitCode::from(exit as u8)
}
