//! `csp solve`.

mod printer;

use std::mem::ManuallyDrop;
use std::path::PathBuf;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use clap::{Args, value_parser};
use csp::flatzinc::{FORMATS, Outcome, Problem, Request};
use csp::io::{Format, OutputFile};
use csp::{Limit, Limits, Stats, Status, Summary};

use super::output::note;
use super::progress::Progress;
use super::signals::stop_on_signal;
use super::{Common, Exit, values};
use printer::Printer;

/// Solve a FlatZinc model, as text or JSON, with MiniZinc's standard flags
#[derive(Args)]
#[command(
    // MiniZinc passes on a flag as often as it was given.
    args_override_self = true,
    mut_arg("threads", |arg| arg
        .short('p')
        .value_parser(value_parser!(u16).range(0..=1024))
        .help("Threads to use, or 0 for all cores [default: 1]")),
    mut_arg("seed", |arg| arg.short('r').allow_negative_numbers(true)),
    mut_arg("stats", |arg| arg.short('s').help("Print statistics, as MiniZinc reads them")),
    after_help = "The exit status is 0 whatever the answer, as MiniZinc expects.

Examples:
  csp solve problems/magic.fzn
  csp solve problems/magic.fzn -a -s -t 5000"
)]
pub struct Solve {
    /// A FlatZinc file
    model: PathBuf,
    /// Print every solution, or with an objective every better one
    #[arg(short, long = "all-solutions")]
    all: bool,
    /// Stop after this many solutions, and print each
    #[arg(short, long = "num-solutions", value_name = "N", allow_negative_numbers = true)]
    number: Option<i64>,
    /// With an objective, print every better solution
    #[arg(short, long)]
    intermediate: bool,
    /// Take the search annotations as advice
    #[arg(short, long = "free-search")]
    free: bool,
    /// Report progress on standard error
    #[arg(short, long)]
    verbose: bool,
    /// Stop after this many milliseconds
    #[arg(short = 't', value_name = "MS", conflicts_with = "time_limit")]
    milliseconds: Option<u64>,
    /// What to print
    #[arg(long, default_value = "text", ignore_case = true, value_parser = values::format(&PRINTED))]
    format: Format,
    #[command(flatten)]
    pub(super) common: Common,
}

const PRINTED: [(Format, &str); 2] = [
    (Format::Text, "FlatZinc's output format"),
    (Format::Json, "One object, with each solution's text"),
];
/// How often solutions are flushed.
const TICK: Duration = Duration::from_millis(20);
/// How long a search may take to notice a limit, before its answer is given without it.
const GRACE: Duration = Duration::from_millis(60);

impl Solve {
    pub(super) fn run(&self) -> Result<Exit> {
        let mut limits = self.common.limits();
        if self.common.threads.is_none() {
            limits.threads = 1;
        }
        // For MiniZinc, 0 is no limit.
        let own_limit = self.milliseconds.filter(|&time| time > 0).map(Duration::from_millis);
        limits.deadline =
            limits.deadline.or(own_limit.and_then(|limit| limits.started.checked_add(limit)));

        let files = OutputFile::open_all(&self.common.output, &FORMATS, &[&self.model])?;
        let is_eager = self.all || self.intermediate || self.number().is_some();
        let printer = Printer::new(self.format, files, is_eager)?;
        let printer = Arc::new(Mutex::new(printer));
        stop_on_signal(&limits);
        let (sender, receiver) = channel();
        let job = self.job(limits.clone(), printer.clone());
        std::thread::Builder::new().spawn(move || sender.send(job()))?;
        // Reading and building a large model notice no limit, so this thread keeps the time.
        let mut overdue: Option<Instant> = None;
        loop {
            let received = receiver.recv_timeout(TICK);
            let mut printer = printer.lock().expect("the search did not panic");
            let outcome = match (received, limits.reached(0)) {
                (Ok(outcome), _) => outcome?,
                (Err(RecvTimeoutError::Disconnected), _) => {
                    return Err(anyhow!("the search failed: please report this"));
                }
                (_, Some(limit)) if overdue.get_or_insert_with(Instant::now).elapsed() > GRACE => {
                    cut_short(&printer, limit)
                }
                _ => {
                    if !printer.flush() {
                        limits.cancel.cancel();
                    }
                    continue;
                }
            };
            if outcome.is_assumed {
                note(
                    "The search covered only an assumed range of some variables. For a proof, give them bounds within ±5 × 10¹⁰.",
                );
            }
            let finished = printer.finish(&outcome, self.common.stats);
            // A search that is still running must print nothing more.
            std::mem::forget(printer);
            return finished.map(|()| Exit::Solved);
        }
    }

    /// As for Gecode, a number below zero is the same as none.
    fn number(&self) -> Option<u64> {
        self.number.and_then(|number| number.try_into().ok())
    }

    fn job(
        &self,
        limits: Limits,
        printer: Arc<Mutex<Printer>>,
    ) -> impl FnOnce() -> Result<Outcome> + use<> {
        let most = self.number().filter(|&number| number > 0).unwrap_or(u64::MAX);
        let solutions = if self.all || self.number().is_some() { most } else { 1 };
        let request = Request { solutions, is_free: self.free };
        let path = self.model.clone();
        let progress = self.verbose.then(|| Progress::new(&limits));
        move || {
            let lock = || printer.lock().expect("printing did not panic");
            let report = |printer: &Printer| match (&progress, printer.objective) {
                (None, _) => {}
                (Some(progress), None) => {
                    progress.line(format_args!("solutions {}", printer.found))
                }
                (Some(progress), Some(value)) => {
                    progress.line(format_args!("solutions {}  objective {value}", printer.found))
                }
            };
            // Taking a large model apart would only delay the answer.
            let problem = ManuallyDrop::new(Problem::read(path)?);
            lock().load_time = Some(limits.started.elapsed());
            report(&lock());
            let outcome = problem.solve(&request, &limits, |solution| {
                let mut printer = lock();
                if printer.found == most {
                    return;
                }
                printer.add(solution);
                if printer.found == most && solution.objective.is_some() {
                    limits.cancel.cancel();
                }
                report(&printer);
            })?;
            Ok(outcome)
        }
    }
}

fn cut_short(printer: &Printer, limit: Limit) -> Outcome {
    let status = if printer.found > 0 { Status::Feasible } else { Status::Unknown };
    let summary = Summary {
        status,
        objective: printer.objective,
        bound: None,
        stopped: Some(limit),
        stats: Stats::default(),
    };
    Outcome { summary, solutions: printer.found, is_complete: false, is_assumed: false }
}
