//! Solutions, markers and statistics, as MiniZinc reads them or as JSON.

use std::io::{self, BufWriter, Stdout, Write};
use std::time::Duration;

use anyhow::Result;
use csp::Stats;
use serde_json::{Value, json};

use crate::cli::output::conclude_file;
use csp::flatzinc::search::Ending;
use csp::io::{Format, OutputFile};

/// Where solutions go. The search writes to it, and the main thread ends it.
pub struct Printer {
    out: BufWriter<Stdout>,
    format: Format,
    files: Vec<(OutputFile, Format)>,
    /// The best solution, if only the last is printed.
    pending: Option<String>,
    is_eager: bool,
    pub found: u64,
    printed: u64,
    pub objective: Option<i64>,
    pub loaded: Option<Duration>,
    fault: Option<io::Error>,
}

impl Printer {
    pub fn new(format: Format, files: Vec<(OutputFile, Format)>, is_eager: bool) -> Self {
        let out = BufWriter::with_capacity(1 << 16, io::stdout());
        let (pending, found, printed, objective, loaded, fault) = Default::default();
        Printer { out, format, files, pending, is_eager, found, printed, objective, loaded, fault }
    }

    pub fn add(&mut self, solution: &str, objective: Option<i64>) {
        (self.found, self.objective) = (self.found + 1, objective);
        if self.is_eager { self.print(solution) } else { self.pending = Some(solution.to_owned()) }
    }

    /// Returns whether anyone still wants solutions.
    pub fn flush(&mut self) -> bool {
        self.out.flush().is_ok() || !self.files.is_empty()
    }

    /// One output that fails does not cost the others.
    fn write(&mut self, write: impl Fn(Format, &mut dyn Write) -> io::Result<()>) {
        let mut faults = vec![];
        self.files.retain_mut(|(file, format)| {
            write(*format, file).map_err(|fault| faults.push(fault)).is_ok()
        });
        faults.extend(write(self.format, &mut self.out).err());
        self.fault = self.fault.take().or(faults.into_iter().next());
    }

    fn print(&mut self, solution: &str) {
        let opening = if self.printed == 0 { "{\"solutions\":[" } else { "," };
        self.printed += 1;
        self.write(|format, out| match format {
            _ if format != Format::Json => {
                out.write_all(solution.as_bytes()).and_then(|()| out.write_all(b"----------\n"))
            }
            _ => write!(out, "{opening}{}", json!(solution)),
        });
    }

    pub fn finish(
        &mut self,
        Ending { summary, is_complete, .. }: &Ending,
        with_stats: bool,
    ) -> Result<()> {
        self.pending.take().iter().for_each(|solution| self.print(solution));
        let mut text = match (self.found, is_complete) {
            (0, true) => "=====UNSATISFIABLE=====\n",
            (0, false) => "=====UNKNOWN=====\n",
            (_, true) => "==========\n",
            (_, false) => "",
        }
        .to_owned();
        if with_stats {
            let Stats { nodes, failures, time } = summary.stats;
            let stats = [
                ("nSolutions", json!(self.found)),
                ("nodes", json!(nodes)),
                ("failures", json!(failures)),
                ("objective", json!(summary.objective)),
                ("objectiveBound", json!(summary.bound)),
                ("initTime", json!(self.loaded.map(|time| time.as_micros() as f64 / 1e6))),
                ("solveTime", json!(time.as_micros() as f64 / 1e6)),
            ];
            text.extend(
                stats
                    .iter()
                    .filter(|stat| !stat.1.is_null())
                    .map(|(name, value)| format!("%%%mzn-stat: {name}={value}\n")),
            );
            text += "%%%mzn-stat-end\n";
        }
        let (opening, mut fields) =
            (if self.printed == 0 { "{\"solutions\":[" } else { "" }, summary.json());
        fields.insert("complete".to_owned(), json!(is_complete));
        let fields = Value::from(fields).to_string();
        self.write(|format, out| match format {
            _ if format != Format::Json => write!(out, "{text}"),
            _ => writeln!(out, "{opening}],{}", &fields[1..]),
        });
        let saved =
            Vec::from_iter(self.files.drain(..).map(|file| conclude_file(file.0, self.found > 0)));
        saved.into_iter().collect::<Result<()>>()?;
        Ok(self.fault.take().map_or_else(|| self.out.flush(), Err)?)
    }
}
