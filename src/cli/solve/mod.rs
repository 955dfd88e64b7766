//! `csp solve`.

mod printer;

use std::path::PathBuf;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use clap::{Args, value_parser};
use csp::{Limit, Stats, Status};

use super::progress::Progress;
use super::values;
use super::{Common, Exit, note, stop_on_signal};
use csp::Limits;
use csp::flatzinc::search::{Ending, Event, Request, search};
use csp::io::Format;
use csp::io::input::Source;
use csp::io::report::{OutputFile, Summary};
use printer::Printer;

/// Solve a FlatZinc model, as text or JSON, with MiniZinc's standard flags
#[derive(Args)]
#[command(
    mut_arg("threads", |arg| arg.short('p').help("Threads to use [default: 1]")),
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
    #[arg(short, long = "num-solutions", value_name = "N", value_parser = value_parser!(u64))]
    number: Option<u64>,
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
        limits.threads = self.common.threads.map_or(1, |_| limits.threads);
        // For MiniZinc, 0 is no limit.
        let own_limit = self.milliseconds.filter(|&time| time > 0).map(Duration::from_millis);
        limits.deadline =
            limits.deadline.or(own_limit.and_then(|limit| limits.started.checked_add(limit)));
        let formats = [Format::Text, Format::Json];
        let files = OutputFile::open_all(&self.common.output, &formats, &[&self.model])?;
        let is_eager = self.all || self.intermediate || self.number.is_some();
        let printer = Printer::new(self.format, files, is_eager);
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
            let ending = match (received, limits.reached(0)) {
                (Ok(ending), _) => ending?,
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
            if ending.is_assumed {
                note(
                    "The search covered only an assumed range of some variables. Give them bounds for a proof.",
                );
            }
            let finished = printer.finish(&ending, self.common.stats);
            // A search that is still running must print nothing more.
            std::mem::forget(printer);
            return finished.map(|()| Exit::Solved);
        }
    }

    fn job(
        &self,
        limits: Limits,
        printer: Arc<Mutex<Printer>>,
    ) -> impl FnOnce() -> Result<Ending> + use<> {
        let most = self.number.filter(|&number| number > 0).unwrap_or(u64::MAX);
        let solutions = if self.all || self.number.is_some() { most } else { 1 };
        let (path, request, is_verbose) =
            (self.model.clone(), Request { solutions, is_free: self.free }, self.verbose);
        move || {
            let source = Source::read(&path)?;
            search(&source, csp::flatzinc::read(&source)?, &request, &limits, &mut |event| {
                let mut printer = printer.lock().expect("printing did not panic");
                match event {
                    Event::Loaded => printer.loaded = Some(limits.started.elapsed()),
                    Event::Solution(..) if printer.found == most => return,
                    Event::Solution(text, objective) => {
                        printer.add(text, objective);
                        if printer.found == most && objective.is_some() {
                            limits.cancel.cancel();
                        }
                    }
                }
                if is_verbose {
                    let found = printer.found;
                    let objective = printer
                        .objective
                        .map_or(String::new(), |value| format!("  objective {value}"));
                    Progress::new(&limits).line(format_args!("solutions {found}{objective}"));
                }
            })
        }
    }
}

fn cut_short(printer: &Printer, limit: Limit) -> Ending {
    let status = if printer.found > 0 { Status::Feasible } else { Status::Unknown };
    let summary = Summary {
        status,
        objective: printer.objective,
        bound: None,
        stopped: Some(limit),
        stats: Stats::default(),
    };
    Ending { summary, is_complete: false, is_assumed: false }
}
