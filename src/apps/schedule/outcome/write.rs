//! An outcome in each format.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::{Map, Value, json};

use super::{Finding, Outcome};
use crate::io::{Error, Format};
use crate::schedule::present::{FORMATS, Presentation, writer};

impl Outcome {
    /// Whether it has anything to put in a format. Without a schedule, only JSON and a
    /// [`verdict`](Self::verdict) can say why.
    pub fn can_write(&self, format: Format) -> bool {
        match format {
            Format::Json => true,
            Format::Text => self.is_valid() || self.verdict().is_some(),
            _ => self.is_valid() && FORMATS.contains(&format),
        }
    }

    /// Writes it in one of the [`FORMATS`].
    pub fn write(&self, format: Format, mut out: impl Write) -> io::Result<()> {
        Ok(self.write_as(format, &mut out).map_err(Error::from)?)
    }

    /// Writes a file in the format of its extension, whole or not at all. If there is no schedule,
    /// an earlier result is kept under a name such as `plan.old.json`.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        for (mut file, format) in self.plan.open_outputs(&[path])? {
            self.write_as(format, &mut file)?;
            if !self.is_valid() {
                file.keep_earlier_result()?;
            }
            file.commit()?;
        }
        Ok(())
    }

    fn write_as(&self, format: Format, out: &mut dyn Write) -> Result<()> {
        let write = writer(format)?;
        ensure!(self.can_write(format), "there is no schedule to write as {format}");
        if format == Format::Text
            && let Some(verdict) = self.verdict()
        {
            writeln!(out, "{verdict}")?;
        }
        let Some((schedule, analysis)) = &self.schedule else {
            if format == Format::Json {
                writeln!(out, "{}", Value::from(self.json_fields()))?;
            }
            return Ok(());
        };
        let shown = Presentation {
            problem: &self.plan.problem,
            schedule,
            scores: &self.scores,
            analysis,
            fields: self.json_fields(),
        };
        write(&shown, out)
    }

    /// Those that are there with or without a schedule.
    fn json_fields(&self) -> Map<String, Value> {
        let mut fields = self.summary.json();
        match &self.finding {
            Finding::Search { conflict: None } => {}
            Finding::Search { conflict: Some(words) } => {
                fields.insert("conflict".to_owned(), words.lines().map(str::trim).collect());
            }
            Finding::Check { faults } => {
                fields.shift_remove("stats");
                fields.insert("faults".to_owned(), json!(faults));
            }
        }
        fields.extend(self.plan.sources.account.json());
        fields
    }
}
