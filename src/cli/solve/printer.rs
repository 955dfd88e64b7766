//! Sends solutions to standard output and to every `-o` file.

use std::io;
use std::time::Duration;

use anyhow::Result;
use csp::flatzinc::{Outcome, Solution, Writer};
use csp::io::{Format, OutputFile};

use crate::cli::output::Destination;

/// The search writes to it, and the main thread ends it.
pub struct Printer {
    stdout: Writer<Destination>,
    files: Vec<Writer<Destination>>,
    /// Whether every solution is printed, and not only the last.
    is_eager: bool,
    /// The text of the last solution, if it is not printed yet.
    pending: Option<String>,
    pub found: u64,
    pub objective: Option<i64>,
    pub load_time: Option<Duration>,
    /// The first output that failed.
    fault: Option<io::Error>,
}

impl Printer {
    pub fn new(format: Format, files: Vec<(OutputFile, Format)>, is_eager: bool) -> Result<Self> {
        let files =
            files.into_iter().map(|(file, format)| Writer::new(format, Destination::File(file)));
        Ok(Printer {
            stdout: Writer::new(format, Destination::stdout())?,
            files: files.collect::<Result<_, _>>()?,
            is_eager,
            pending: None,
            found: 0,
            objective: None,
            load_time: None,
            fault: None,
        })
    }

    pub fn add(&mut self, solution: Solution) {
        self.found += 1;
        self.objective = solution.objective;
        if self.is_eager {
            self.each(|writer| writer.solution(solution));
        } else {
            self.pending = Some(solution.text.to_owned());
        }
    }

    /// Returns whether anyone still wants solutions.
    pub fn flush(&mut self) -> bool {
        self.stdout.flush().is_ok() || !self.files.is_empty()
    }

    /// One output that fails does not cost the others.
    fn each(&mut self, write: impl Fn(&mut Writer<Destination>) -> io::Result<()>) {
        let mut succeeds = |writer: &mut Writer<Destination>| match write(writer) {
            Ok(()) => true,
            Err(fault) => {
                self.fault.get_or_insert(fault);
                false
            }
        };
        self.files.retain_mut(&mut succeeds);
        succeeds(&mut self.stdout);
    }

    pub fn finish(&mut self, outcome: &Outcome, with_stats: bool) -> Result<()> {
        if let Some(text) = self.pending.take() {
            let solution = Solution { text: &text, objective: self.objective };
            self.each(|writer| writer.solution(solution));
        }
        // Solutions that came after the number asked for were not printed.
        let outcome = Outcome { solutions: self.found, ..*outcome };
        self.each(|writer| writer.finish(&outcome));
        if with_stats {
            let load_time = self.load_time;
            self.each(|writer| writer.statistics(&outcome, load_time));
        }
        let files = self.files.drain(..).map(Writer::into_inner);
        let saved = Vec::from_iter(files.map(|file| file.conclude(self.found > 0)));
        saved.into_iter().collect::<Result<()>>()?;
        match self.fault.take() {
            Some(fault) => Err(fault.into()),
            None => Ok(self.stdout.flush()?),
        }
    }
}
