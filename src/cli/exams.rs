//! `csp exams`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, value_parser};
use csp::Limits;
use csp::exams::{Audience, Builder, Cost, MAX_PERIODS, Outcome, Session, TimeZone};
use csp::io::{Format, OutputFile, Topic};

use super::output::{note, save_and_print};
use super::progress::Progress;
use super::reading::{Choice, Reading, choice, command};
use super::{Common, Exit, stop_on_signal, values};

/// Make an exam timetable with no clashes, that is kind to students
#[derive(Args)]
#[command(
    after_help = "-o writes .html, .xlsx, .csv, .json, .ics, .txt, and .sol for a benchmark. The page and the calendar
are for students. --staff-output also writes a .zip of personal calendars. The search plans for the
whole of a --time-limit.

Examples:
  csp exams problems/school/enrolments.csv --periods 12
  csp exams problems/school -o timetable.html --staff-output staff.csv
  csp exams problems/school --check staff.csv
  csp exams problems/school --from staff.csv -o timetable.html --staff-output new.csv"
)]
pub struct Exams {
    /// A table of enrolments, a folder or workbook of tables, or a benchmark (.stu or .exam)
    input: PathBuf,
    /// The number of periods, if there is no table of them [default: as few as can be found]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=MAX_PERIODS as i64))]
    periods: Option<u16>,
    /// Change a weight, as in back-to-back=50; repeatable
    #[arg(long, value_name = "COST=W", value_parser = weight)]
    weight: Vec<(Cost, i64)>,
    /// Start from this timetable, change as little as possible, and list the changes
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Judge this timetable, instead of searching. With -o, also publish it
    #[arg(long, value_name = "FILE", conflicts_with = "from")]
    check: Option<PathBuf>,
    /// Also write the result here with who sits where, for staff only; repeatable
    #[arg(long, value_name = "FILE")]
    staff_output: Vec<PathBuf>,
    /// Add who sits where to what is printed, and to every -o but the calendar
    #[arg(long)]
    with_students: bool,
    /// The session's zone, for calendars, as in Europe/Dublin
    #[arg(long, value_name = "ZONE")]
    time_zone: Option<TimeZone>,
    /// What to print
    #[arg(long, default_value = "text", ignore_case = true, value_parser = values::format(&PRINTED))]
    format: Format,
    /// How enrolments are laid out, if that is not clear: ticks, or a column for each exam
    #[arg(long, value_name = "ticks|columns", value_parser = choice(Topic::Layout))]
    layout: Option<Choice>,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    pub(super) common: Common,
}

const PRINTED: [(Format, &str); 3] = [
    (Format::Text, "A summary, and the timetable if it is short"),
    (Format::Csv, "The columns exam, period, date, start, room, seats, minutes and stamp"),
    (Format::Json, "One object, with the costs and the timetable"),
];
const MAX_FAULTS_NOTED: usize = 20;

/// What goes to a file, or to standard output.
#[derive(Clone, Copy)]
enum Output {
    Summary(Audience),
    Whole(Format, Audience),
}

fn weight(text: &str) -> Result<(Cost, i64), String> {
    let parsed = text.split_once('=').and_then(|(name, weight)| {
        let name = name.replace('_', "-");
        let cost = Cost::adjustable().find(|cost| cost.name().eq_ignore_ascii_case(&name));
        cost.zip(weight.parse().ok())
    });
    let most = Cost::MAX_WEIGHT;
    parsed.filter(|(_, weight)| (0..=most).contains(weight)).ok_or_else(|| {
        let names = Vec::from_iter(Cost::adjustable().map(Cost::name)).join(", ");
        format!("expected a cost, = and a weight from 0 to {most}. The costs are: {names}")
    })
}

impl Exams {
    /// That of what is printed, and of each `-o`.
    fn audience(&self) -> Audience {
        if self.with_students { Audience::Staff } else { Audience::Public }
    }

    pub(super) fn outputs(&self) -> Vec<(&PathBuf, Audience)> {
        let usual = self.common.output.iter().map(|path| (path, self.audience()));
        usual.chain(self.staff_output.iter().map(|path| (path, Audience::Staff))).collect()
    }

    fn builder(&self) -> Builder {
        let mut builder = Session::builder();
        builder.read(&self.input).command(command());
        for choice in self.reading.choices().chain(&self.layout) {
            builder.choose(choice.topic, &choice.value);
        }
        for &(cost, weight) in &self.weight {
            builder.weight(cost, weight);
        }
        if let Some(count) = self.periods {
            builder.periods(count.into());
        }
        if let Some(zone) = &self.time_zone {
            builder.time_zone(zone.clone());
        }
        if let Some(path) = &self.from {
            builder.start_from(path);
        }
        builder
    }

    pub(super) fn run(&self) -> Result<Exit> {
        let limits = self.common.limits();
        if let Some(path) = &self.check {
            let outcome = self.builder().check(path)?;
            let files = self.open_outputs(outcome.session())?;
            return self.publish(&outcome, files);
        }
        let session = self.builder().build()?;
        let files = self.open_outputs(&session)?;
        self.publish(&search(&session, &limits)?, files)
    }

    /// Says what was read, too.
    fn open_outputs(&self, session: &Session) -> Result<Vec<(OutputFile, Output)>> {
        if self.with_students || !self.staff_output.is_empty() {
            session.check_audience(Audience::Staff)?;
        }
        session.notes().iter().for_each(note);
        let outputs = self.outputs();
        let files = session.open_outputs(&outputs)?.into_iter().zip(outputs);
        Ok(files
            .map(|((file, format), (_, audience))| (file, Output::Whole(format, audience)))
            .collect())
    }

    fn publish(&self, outcome: &Outcome, mut files: Vec<(OutputFile, Output)>) -> Result<Exit> {
        let audience = self.audience();
        let write = |output, out: &mut dyn Write| match output {
            Output::Summary(audience) => Ok(outcome.write_summary(audience, out)?),
            Output::Whole(format, audience) => Ok(outcome.write(format, audience, out)?),
        };
        let printed = if self.format == Format::Text || !outcome.can_write(self.format) {
            Output::Summary(audience)
        } else {
            Output::Whole(self.format, audience)
        };
        if !outcome.has_timetable() {
            return save_and_print([], printed, false, write).map(|()| Exit::NoSolution);
        }
        let exit = self.common.conclude("ejection, annealing and learning", outcome.summary());
        files.retain(|(_, output)| match *output {
            Output::Summary(_) => true,
            Output::Whole(format, _) => outcome.can_write(format),
        });
        let written = save_and_print(files, printed, exit == Exit::Solved, write);
        // Rows have no place for these.
        if self.format == Format::Csv {
            if let Some(conflict) = outcome.conflict() {
                note(format_args!("There is no valid timetable. {conflict}"));
            }
            let _ = outcome.write_changes(audience, io::stderr());
        }
        let affected = outcome.students_affected().len();
        if affected > 0 && !self.with_students {
            note(format_args!(
                "Students affected: {affected}. To name them, use --with-students or --staff-output FILE.txt."
            ));
        }
        written.map(|()| exit)
    }
}

fn search(session: &Session, limits: &Limits) -> Result<Outcome> {
    let faults = session.earlier_faults();
    for fault in faults.iter().take(MAX_FAULTS_NOTED) {
        note(format_args!("In the earlier timetable, {fault}."));
    }
    if faults.len() > MAX_FAULTS_NOTED {
        let more = faults.len() - MAX_FAULTS_NOTED;
        note(format_args!(
            "It differs from the tables in {more} more places, which --check lists."
        ));
    }
    stop_on_signal(limits);
    let progress = Progress::new(limits);
    Ok(session.solve_with(limits, |best| {
        progress.occasional_line(|is_first| {
            let news = if is_first { "first valid timetable, " } else { "" };
            format!("{news}cost {}", best.cost())
        })
    })?)
}
