//! People's own files are read as they meant them, or refused with a way on.

mod cases;
mod enrolments;
mod formats;
mod released;
mod tasks;

use std::path::Path;

use serde_json::Value;

use crate::{Sandbox, copy};

const QUICK: &str = "--threads 1 --work-limit 20000 --format json";

/// The JSON of a run, and the options that it took to get one.
struct Run {
    json: Value,
    pasted: String,
}

impl Run {
    /// The counts of a table, by the names that JSON gives them.
    fn counts<const N: usize>(&self, table: &str, names: [&str; N]) -> [u64; N] {
        names.map(|name| self.json["read"][table]["counts"][name].as_u64().unwrap())
    }

    fn enrolments(&self) -> [u64; 3] {
        self.counts("enrolments", ["students", "exams", "enrolments"])
    }

    fn tasks(&self) -> [u64; 3] {
        self.counts("tasks", ["tasks", "links", "resources"])
    }

    /// One field of each row of the result, sorted.
    fn column(&self, field: &str) -> Vec<&str> {
        let rows = self.json["timetable"].as_array().or(self.json["schedule"].as_array()).unwrap();
        let mut cells: Vec<&str> = rows.iter().map(|row| row[field].as_str().unwrap()).collect();
        cells.sort_unstable();
        cells
    }
}

impl Sandbox {
    /// With a copy of a folder of this module's files.
    fn with(folder: &str) -> Self {
        let sandbox = Sandbox(tempfile::tempdir().unwrap());
        copy(&Path::new("tests/cli/reading").join(folder), sandbox.0.path());
        sandbox
    }

    /// Runs a command, or else the one that its refusal offers.
    fn read_or_paste(&self, args: &str) -> Run {
        let args = format!("{args} {QUICK}");
        let mut output = self.shell(&args);
        let message = String::from_utf8_lossy(&output.stderr).into_owned();
        let mut pasted = "";
        if let Some((_, offered)) = message.split_once("run:\n  csp ") {
            assert_eq!(output.status.code(), Some(2));
            output = self.shell(offered);
            pasted = offered.split_once(QUICK).unwrap().1.trim();
        }
        assert_ne!(output.status.code(), Some(2), "csp {args}: {message}");
        Run { json: serde_json::from_slice(&output.stdout).unwrap(), pasted: pasted.to_owned() }
    }

    fn read_as_saved(&self, args: &str) -> Run {
        let run = self.read_or_paste(args);
        assert_eq!(run.pasted, "", "csp {args}");
        run
    }

    fn read_after_pasting(&self, args: &str, options: &str) -> Run {
        let run = self.read_or_paste(args);
        assert_eq!(run.pasted, options, "csp {args}");
        run
    }
}
