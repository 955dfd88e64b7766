//! An outcome in each format.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use serde_json::{Map, json};

use super::Outcome;
use crate::exams::changes::Changes;
use crate::exams::present::{Detail, FORMATS, Presentation, writer};
use crate::exams::session::Audience;
use crate::io::{Error, Format};

impl Outcome {
    /// Whether it has anything to put in a format. Without a timetable, only text and JSON can say
    /// why. A benchmark's solution has no place to say that it is not valid.
    pub fn can_write(&self, format: Format) -> bool {
        match format {
            Format::Text | Format::Json => true,
            Format::Sol => self.is_valid(),
            _ => self.has_timetable() && FORMATS.contains(&format),
        }
    }

    /// Writes it in one of the [`FORMATS`]. A calendar takes up to a second, so that any later one
    /// bears a higher sequence number.
    pub fn write(&self, format: Format, audience: Audience, mut out: impl Write) -> io::Result<()> {
        Ok(self.write_as(format, audience, &mut out).map_err(Error::from)?)
    }

    /// Writes text for a screen. Unlike [`Format::Text`], it cuts long lists short.
    pub fn write_summary(&self, audience: Audience, mut out: impl Write) -> io::Result<()> {
        self.session.check_audience(audience)?;
        match &self.timetable {
            Ok(_) => self.present(audience, |shown| Ok(shown.write_text(out, Detail::Brief)?)),
            Err(_) => self.write_as(Format::Text, audience, &mut out),
        }
        .map_err(|error| Error::from(error).into())
    }

    /// Writes the changes from the timetable that the search started from, if there was one.
    pub fn write_changes(&self, audience: Audience, out: impl Write) -> io::Result<()> {
        self.session.check_audience(audience)?;
        let written = self.present(audience, |shown| Ok(shown.write_changes(out, Detail::Whole)?));
        Ok(written.map_err(Error::from)?)
    }

    /// Writes a file in the format of its extension, whole or not at all. If the timetable is not
    /// valid, an earlier result is kept under a name such as `timetable.old.csv`.
    pub fn save(&self, path: impl AsRef<Path>, audience: Audience) -> Result<(), Error> {
        for (mut file, format) in self.session.open_outputs(&[(path, audience)])? {
            self.write_as(format, audience, &mut file)?;
            if !self.is_valid() {
                file.keep_earlier_result()?;
            }
            file.commit()?;
        }
        Ok(())
    }

    fn write_as(&self, format: Format, audience: Audience, out: &mut dyn Write) -> Result<()> {
        let write = writer(format)?;
        self.session.check_output(
            format_args!("a .{} file", format.extension()),
            format,
            audience,
        )?;
        ensure!(self.can_write(format), "there is no valid timetable to write as {format}");
        if let Err(faults) = &self.timetable {
            return Ok(self.write_faults(faults, format, out)?);
        }
        self.present(audience, |shown| write(&shown, out))
    }

    fn present(
        &self,
        audience: Audience,
        write: impl FnOnce(Presentation) -> Result<()>,
    ) -> Result<()> {
        let stamped = self.timetable.as_ref().map_err(|_| anyhow!("there is no timetable"))?;
        let earlier = self.session.saved.as_ref();
        let changes = earlier.map(|earlier| Changes::new(&self.problem, earlier, &stamped.solved));
        write(Presentation {
            problem: &self.problem,
            solved: &stamped.solved,
            changes: changes.as_ref(),
            stamp: &stamped.stamp,
            revision: stamped.revision,
            periods_bound: stamped.periods_bound,
            with_students: audience == Audience::Staff,
            account: &self.session.sources.account,
        })
    }

    /// Of rows that do not make a timetable.
    fn write_faults(
        &self,
        faults: &[String],
        format: Format,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        if format != Format::Json {
            let headline = "NOT VALID: the rows do not make a timetable for this session.";
            return writeln!(out, "{headline}\n  {}", faults.join("\n  "));
        }
        let mut fields = Map::new();
        fields.insert("status".to_owned(), json!("infeasible"));
        fields.insert(
            "faults".to_owned(),
            faults.iter().map(|fault| json!({ "fault": fault })).collect(),
        );
        fields.extend(self.session.sources.account.json());
        writeln!(out, "{}", json!(fields))
    }
}
