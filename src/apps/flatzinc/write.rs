//! Solutions, markers and statistics, as MiniZinc reads them or as JSON.

use std::io::{self, Write};
use std::time::Duration;

use csp::Stats;
use serde_json::json;

use super::search::{Outcome, Solution};
use crate::io::json::JsonStream;
use crate::io::{Error, Format};

/// The formats that a [`Writer`] takes.
pub const FORMATS: [Format; 2] = [Format::Text, Format::Json];

/// Writes solutions as they come. Text is FlatZinc's output format. JSON is one object, with each
/// solution's text. It does not buffer.
pub struct Writer<W> {
    out: W,
    /// `None` for text.
    json: Option<JsonStream>,
    has_solutions: bool,
}

/// Solutions come first in the object, so that they can be streamed.
fn begin_solutions(json: &mut JsonStream, out: &mut impl Write) -> io::Result<()> {
    json.open_object(out)?;
    json.key(out, "solutions")?;
    json.open_array(out)
}

impl<W: Write> Writer<W> {
    /// Fails unless the format is one of the [`FORMATS`].
    pub fn new(format: Format, out: W) -> Result<Self, Error> {
        let json = match format {
            Format::Text => None,
            Format::Json => Some(JsonStream::default()),
            other => return Err(other.refusal(&FORMATS).into()),
        };
        Ok(Writer { out, json, has_solutions: false })
    }

    /// Adds a solution.
    pub fn solution(&mut self, solution: Solution) -> io::Result<()> {
        let is_first = !std::mem::replace(&mut self.has_solutions, true);
        let out = &mut self.out;
        let Some(json) = &mut self.json else {
            out.write_all(solution.text.as_bytes())?;
            return out.write_all(b"----------\n");
        };
        if is_first {
            begin_solutions(json, out)?;
        }
        json.string(out, solution.text)
    }

    /// Writes what follows the last solution. Call it once.
    pub fn finish(&mut self, outcome: &Outcome) -> io::Result<()> {
        let out = &mut self.out;
        let Some(json) = &mut self.json else {
            let marker = match (self.has_solutions, outcome.is_complete) {
                (false, true) => "=====UNSATISFIABLE=====\n",
                (false, false) => "=====UNKNOWN=====\n",
                (true, true) => "==========\n",
                (true, false) => "",
            };
            return out.write_all(marker.as_bytes());
        };
        if !self.has_solutions {
            begin_solutions(json, out)?;
        }
        json.close_array(out)?;
        json.fields(out, &outcome.summary.json())?;
        json.key(out, "complete")?;
        json.value(out, &outcome.is_complete.into())?;
        json.close_object(out)?;
        writeln!(out)
    }

    /// After [`finish`](Self::finish), adds MiniZinc's statistics to text. JSON has its own.
    /// `load_time` is how long the problem took to read, if that ended.
    pub fn statistics(&mut self, outcome: &Outcome, load_time: Option<Duration>) -> io::Result<()> {
        if self.json.is_some() {
            return Ok(());
        }
        let seconds = |time: Duration| time.as_micros() as f64 / 1e6;
        let Stats { nodes, failures, time } = outcome.summary.stats;
        let statistics = [
            ("nSolutions", json!(outcome.solutions)),
            ("nodes", json!(nodes)),
            ("failures", json!(failures)),
            ("objective", json!(outcome.summary.objective)),
            ("objectiveBound", json!(outcome.summary.bound)),
            ("initTime", json!(load_time.map(seconds))),
            ("solveTime", json!(seconds(time))),
        ];
        for (name, value) in statistics.iter().filter(|(_, value)| !value.is_null()) {
            writeln!(self.out, "%%%mzn-stat: {name}={value}")?;
        }
        writeln!(self.out, "%%%mzn-stat-end")
    }

    /// Flushes what it writes to.
    pub fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }

    /// Gives back what it wrote to.
    pub fn into_inner(self) -> W {
        self.out
    }
}
