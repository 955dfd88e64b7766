//! A session that has been read, and the outputs that it allows.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};

use super::draft::Draft;
use super::present::FORMATS;
use super::problem::{Origin, Problem};
use crate::io::table::Sources;
use crate::io::table::write::MAX_SHEET_ROWS;
use crate::io::{Error, Format, OutputFile};

/// Who an output is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    /// It names no student.
    Public,
    /// It says who sits where. The session's calendar never does.
    Staff,
}

/// Exams, with their students, periods, rooms and rules. It is cheap to clone.
#[derive(Clone)]
pub struct Session {
    pub(super) problem: Arc<Problem>,
    pub(super) sources: Arc<Sources>,
    /// The timetable to start from, or to check.
    pub(super) saved: Option<Arc<Draft>>,
    /// Its file, if that does not show who sat where.
    pub(super) file_without_seating: Option<PathBuf>,
    /// Whether nothing limits their number.
    pub(super) chooses_periods: bool,
}

impl fmt::Debug for Session {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Session").field("notes", &self.notes()).finish_non_exhaustive()
    }
}

impl Session {
    /// What was read, what was not used, and what was assumed: a line for each.
    pub fn notes(&self) -> Vec<String> {
        self.sources.account.lines()
    }

    /// Where the timetable to start from no longer fits the tables. They name no student.
    pub fn earlier_faults(&self) -> &[String] {
        self.saved.as_ref().map_or(&[], |draft| &draft.faults)
    }

    /// Fails if outputs for staff would seat students elsewhere than a saved timetable did, because
    /// its file names none.
    pub fn check_audience(&self, audience: Audience) -> Result<(), Error> {
        match (&self.file_without_seating, audience) {
            (Some(path), Audience::Staff) => Err(anyhow!(
                "{} names no students, and its stamp shows that they do not sit in order of name. Give the staff's file of this timetable. To seat them afresh, use --ignore stamp",
                path.display()
            ).into()),
            (None, _) | (_, Audience::Public) => Ok(()),
        }
    }

    /// Opens files before a search, so that a bad path costs no time. Each comes with the format of
    /// its extension. None may be an input, or a format that this session cannot give.
    pub fn open_outputs(
        &self,
        outputs: &[(impl AsRef<Path>, Audience)],
    ) -> Result<Vec<(OutputFile, Format)>, Error> {
        let files = self.sources.open_outputs(outputs.iter().map(|(path, _)| path), FORMATS)?;
        for ((file, format), (_, audience)) in files.iter().zip(outputs) {
            self.check_output(file.path().display(), *format, *audience)?;
        }
        Ok(files)
    }

    pub(super) fn check_output(
        &self,
        name: impl fmt::Display,
        format: Format,
        audience: Audience,
    ) -> Result<()> {
        self.check_audience(audience)?;
        let problem = &self.problem;
        let is_for_staff = audience == Audience::Staff;
        if [Format::Ics, Format::Zip].contains(&format) {
            let has_times = problem.periods.first().is_some_and(|period| period.begins().is_some());
            ensure!(has_times, "{name} needs periods with a date and a start");
        }
        ensure!(
            is_for_staff || format != Format::Zip,
            "{name} would hold personal calendars, so it needs --staff-output or --with-students"
        );
        ensure!(
            problem.origin != Origin::Tables || format != Format::Sol,
            "{name} needs a Toronto or ITC2007 instance"
        );
        if is_for_staff && format == Format::Xlsx {
            let enrolments: usize =
                problem.students.iter().map(|student| student.exams.len()).sum();
            ensure!(
                enrolments <= MAX_SHEET_ROWS,
                "{name} would need a row for each of {enrolments} enrolments, and a sheet holds {MAX_SHEET_ROWS}. Write a .csv or a .json instead"
            );
        }
        Ok(())
    }
}
