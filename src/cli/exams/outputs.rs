//! What `csp exams` writes, and for whom.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::ValueEnum;

use crate::cli::reading::open_outputs;
use csp::exams::present::Presentation;
use csp::exams::problem::{Origin, Problem};
use csp::io::report::OutputFile;
use csp::io::table::Book;
use csp::io::table::write::MAX_SHEET_ROWS;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// A summary, and the timetable if it is short
    Text,
    /// The columns exam, period, date, start, room, seats, minutes and stamp
    Csv,
    /// One object, with the costs and the timetable
    Json,
    #[value(skip)]
    WholeText,
    #[value(skip)]
    Solution,
    #[value(skip)]
    Workbook,
    #[value(skip)]
    Page,
    #[value(skip)]
    Calendar,
    #[value(skip)]
    PersonalCalendars,
}

const EXTENSIONS: [(&str, Format); 8] = [
    ("html", Format::Page),
    ("xlsx", Format::Workbook),
    ("csv", Format::Csv),
    ("json", Format::Json),
    ("ics", Format::Calendar),
    ("txt", Format::WholeText),
    ("sol", Format::Solution),
    ("zip", Format::PersonalCalendars),
];

#[derive(Clone, Copy)]
pub struct Output {
    pub format: Format,
    pub with_students: bool,
}

impl Output {
    /// `paths` each come with whether they are to name students.
    pub fn open_all(
        paths: &[(&PathBuf, bool)],
        problem: &Problem,
        book: &Book,
    ) -> Result<Vec<(OutputFile, Output)>> {
        let files = open_outputs(paths.iter().map(|path| path.0), &EXTENSIONS, book)?;
        let outputs = files.into_iter().zip(paths).map(|((file, format), &(_, with_students))| {
            let output = Output { format, with_students };
            output.check(&file, problem).map(|()| (file, output))
        });
        outputs.collect()
    }

    pub fn is_calendar(self) -> bool {
        matches!(self.format, Format::Calendar | Format::PersonalCalendars)
    }

    fn check(self, file: &OutputFile, problem: &Problem) -> Result<()> {
        let name = file.path().display();
        let has_times = problem.periods.first().is_some_and(|period| period.begins().is_some());
        let enrolments: usize = problem.students.iter().map(|student| student.exams.len()).sum();
        ensure!(has_times || !self.is_calendar(), "{name} needs periods with a date and a start");
        ensure!(
            self.with_students || self.format != Format::PersonalCalendars,
            "{name} would hold personal calendars, so it needs --staff-output or --with-students"
        );
        ensure!(
            problem.origin != Origin::Tables || self.format != Format::Solution,
            "{name} needs a Toronto or ITC2007 instance"
        );
        ensure!(
            !self.with_students || self.format != Format::Workbook || enrolments <= MAX_SHEET_ROWS,
            "{name} would need a row for each of {enrolments} enrolments, and a sheet holds {MAX_SHEET_ROWS}. Write a .csv or a .json instead"
        );
        Ok(())
    }

    pub fn write(self, shown: &Presentation, out: &mut dyn Write) -> Result<()> {
        let shown = Presentation { with_students: self.with_students, ..*shown };
        match self.format {
            Format::Text => Ok(shown.write_text(out, false)?),
            Format::WholeText => Ok(shown.write_text(out, true)?),
            Format::Json => Ok(shown.write_json(out)?),
            Format::Solution => Ok(shown.write_solution(out)?),
            Format::Page => Ok(shown.write_page(out)?),
            Format::Csv => shown.write_csv(out),
            Format::Workbook => shown.write_workbook(out),
            Format::Calendar => shown.write_calendar(out),
            Format::PersonalCalendars => shown.write_personal_calendars(out),
        }
    }
}
