//! `csp exams`.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum, value_parser};
use csp::Stats;
use serde_json::{Value, json};

use super::reading::{Reading, choice, open_outputs};
use super::{Common, Exit, note, stop_on_signal};
use crate::exams::check::check;
use crate::exams::fewest::{choose_periods, named_periods};
use crate::exams::present::Presentation;
use crate::exams::problem::{MAX_PERIODS, Origin, Problem, Timetable};
use crate::exams::read::{Draft, SavedTimetable, Session, read};
use crate::exams::solve::{Job, Solved};
use crate::exams::weights::{Cost, MAX_WEIGHT};
use crate::limits::Limits;
use crate::report::{OutputFile, Summary, print_verdict, save_and_print};
use crate::table::write::MAX_SHEET_ROWS;
use crate::table::{Account, Book, Choice, Choices, Topic};

/// Make an exam timetable with no clashes, that is kind to students
#[derive(Args)]
#[command(
    after_help = "-o writes .html, .xlsx, .csv, .json, .ics, .txt, .sol for a benchmark, and with
--with-students a .zip of personal calendars. The search plans for the whole of a --time-limit.

Examples:
  csp exams problems/school/enrolments.csv --periods 12
  csp exams problems/school -o timetable.html -o timetable.csv
  csp exams problems/school --check timetable.csv
  csp exams problems/school --from timetable.csv -o new.csv"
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
    /// Start from this timetable, and change as little as possible
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Judge this timetable, instead of searching. With -o, also publish it
    #[arg(long, value_name = "FILE", conflicts_with = "from")]
    check: Option<PathBuf>,
    /// Add who sits where. Such output is for staff only
    #[arg(long)]
    with_students: bool,
    /// What to print
    #[arg(long, default_value = "text", ignore_case = true)]
    format: Format,
    /// How enrolments are laid out, if that is not clear: ticks, or a column for each exam
    #[arg(long, value_name = "ticks|columns", value_parser = choice(Topic::Layout))]
    layout: Option<Choice>,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    pub(super) common: Common,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    /// A summary, and the timetable if it is short
    Text,
    /// The columns exam, period, date, start, room and seats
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

const MAX_EXAMS_PRINTED: usize = 40;
const MAX_STUDENTS_NAMED: usize = 50;
const PROGRESS_INTERVAL: Duration = Duration::from_secs(3);

fn weight(text: &str) -> Result<(Cost, i64), String> {
    let parsed = text.split_once('=').and_then(|(name, weight)| {
        Cost::from_str(&name.replace('_', "-"), true).ok().zip(weight.parse().ok())
    });
    parsed.filter(|(_, weight)| (0..=MAX_WEIGHT).contains(weight)).ok_or_else(|| {
        let names: Vec<String> = Cost::value_variants().iter().map(|cost| cost.name()).collect();
        format!(
            "expected a cost, = and a weight from 0 to {MAX_WEIGHT}. The costs are: {}",
            names.join(", ")
        )
    })
}

impl Format {
    fn write(self, shown: &Presentation, out: &mut dyn Write) -> Result<()> {
        match self {
            Format::Text => Ok(shown.write_text(out, MAX_EXAMS_PRINTED)?),
            Format::WholeText => Ok(shown.write_text(out, usize::MAX)?),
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

impl Exams {
    pub(super) fn run(&self) -> Result<Exit> {
        let limits = self.common.limits();
        let (Session { mut problem, book }, draft) =
            self.reading.run(&self.layout, |choices| self.read(choices))?;
        book.account.lines().iter().for_each(note);
        self.weight.iter().for_each(|&(cost, weight)| problem.weights[cost] = weight);
        let files = self.open_outputs(&problem, &book)?;
        let (earlier, mut periods_bound) = (
            draft
                .as_ref()
                .filter(|_| self.from.is_some())
                .map_or(vec![], |draft| draft.placements.clone()),
            None,
        );
        let solved = match draft {
            Some(draft) if self.check.is_some() => {
                match self.judge(&problem, draft, &book.account)? {
                    Some(solved) => solved,
                    None => return Ok(Exit::NoSolution),
                }
            }
            _ => {
                draft
                    .iter()
                    .flat_map(|draft| &draft.faults)
                    .for_each(|fault| note(format_args!("In the earlier timetable, {fault}.")));
                stop_on_signal(&limits);
                let fewest = problem
                    .periods
                    .is_empty()
                    .then(|| choose_periods(&mut problem, &limits))
                    .transpose()?;
                periods_bound = fewest.as_ref().map(|fewest| fewest.bound);
                let report = progress(&problem, &limits);
                Job {
                    problem: &problem,
                    earlier: &Vec::from_iter(
                        earlier.iter().map(|placement| Some(placement.clone()?.into())),
                    ),
                    limits: &limits,
                    report: &report,
                }
                .solve(fewest.and_then(|fewest| fewest.timetable))?
            }
        };
        let shown = Presentation {
            problem: &problem,
            solved: &solved,
            earlier: &earlier,
            periods_bound,
            with_students: self.with_students,
            account: &book.account,
        };
        let exit = self.common.conclude("ejection, annealing and learning", &solved.summary);
        let written = save_and_print(files, self.format, exit == Exit::Solved, |format, out| {
            format.write(&shown, out)
        });
        if self.format == Format::Csv {
            solved.obstacle.iter().for_each(|obstacle| {
                note(format_args!("There is no valid timetable. {}", obstacle.words))
            });
        }
        // Standard error is the officer's own screen, and is never published.
        let affected = Vec::from_iter(BTreeSet::from_iter(
            solved.verdict.faults.iter().flat_map(|fault| fault.students.iter().copied()),
        ));
        if !affected.is_empty() && !self.with_students {
            let more = if affected.len() > MAX_STUDENTS_NAMED {
                ", … (--with-students lists them all)"
            } else {
                ""
            };
            note(format_args!(
                "Students with a clash ({}): {}{more}",
                affected.len(),
                shown.names(&affected[..affected.len().min(MAX_STUDENTS_NAMED)]).join(", ")
            ));
        }
        written.map(|()| exit)
    }

    /// The session, and the timetable if there is one.
    fn read(&self, choices: Choices) -> Result<(Session, Option<Draft>)> {
        let mut session = read(&self.input, choices)?;
        let path = self.check.as_ref().or(self.from.as_ref());
        let saved = path.map(|path| SavedTimetable::open(path, &mut session.book)).transpose()?;
        self.fix_periods(&mut session.problem, saved.as_ref())?;
        let draft = saved.map(|saved| saved.draft(&session.problem)).transpose()?;
        session.book.check_choices()?;
        Ok((session, draft))
    }

    /// Sets the periods if anything gives their number.
    fn fix_periods(&self, problem: &mut Problem, saved: Option<&SavedTimetable>) -> Result<()> {
        let listed = problem.periods.len();
        match self.periods.map(usize::from) {
            Some(count) if listed > 0 => {
                ensure!(count == listed, "the input lists {listed} periods, so leave out --periods")
            }
            Some(count) => {
                ensure!(
                    named_periods(problem) <= count,
                    "a rule names period {}, but there are only {count}",
                    named_periods(problem)
                );
                problem.set_numbered_periods(count);
            }
            None if listed == 0
                && let Some(saved) = saved =>
            {
                problem.set_numbered_periods(MAX_PERIODS);
                let used = saved
                    .draft(problem)?
                    .placements
                    .iter()
                    .flatten()
                    .map(|placement| placement.period + 1)
                    .max();
                problem.set_numbered_periods(used.unwrap_or(1).max(named_periods(problem)));
            }
            None => {}
        }
        Ok(())
    }

    fn open_outputs(&self, problem: &Problem, book: &Book) -> Result<Vec<(OutputFile, Format)>> {
        use Format::*;
        let formats = [
            ("html", Page),
            ("xlsx", Workbook),
            ("csv", Csv),
            ("json", Json),
            ("ics", Calendar),
            ("txt", WholeText),
            ("sol", Solution),
            ("zip", PersonalCalendars),
        ];
        let files = open_outputs(&self.common.output, &formats, book)?;
        let enrolments: usize = problem.students.iter().map(|student| student.exams.len()).sum();
        for &(ref file, format) in &files {
            let has_times = problem.periods.first().is_some_and(|period| period.begins().is_some());
            let name = file.path().display();
            ensure!(
                has_times || !matches!(format, Calendar | PersonalCalendars),
                "{name} needs periods with a date and a start"
            );
            ensure!(
                self.with_students || format != PersonalCalendars,
                "{name} would hold personal calendars, so it needs --with-students"
            );
            ensure!(
                problem.origin != Origin::Tables || format != Solution,
                "{name} needs a Toronto or ITC2007 instance"
            );
            ensure!(
                !self.with_students || format != Workbook || enrolments <= MAX_SHEET_ROWS,
                "{name} would need a row for each of {enrolments} enrolments, and a sheet holds {MAX_SHEET_ROWS}. Write a .csv or a .json instead"
            );
        }
        Ok(files)
    }

    /// `None`, once it has said why, if the rows do not make a whole timetable.
    fn judge(
        &self,
        problem: &Problem,
        Draft { placements, mut faults }: Draft,
        account: &Account,
    ) -> Result<Option<Solved>> {
        let missing =
            problem.exams.iter().zip(&placements).filter(|(_, placement)| placement.is_none());
        faults.extend(missing.map(|(exam, _)| format!("{} is missing", exam.name)));
        if !faults.is_empty() {
            let listed = Vec::from_iter(faults.iter().map(|fault| json!({ "fault": fault })));
            let headline = "NOT VALID: the rows do not make a timetable for this session.";
            let report = match self.format {
                Format::Json => {
                    let fields = [
                        ("status".to_owned(), json!("infeasible")),
                        ("faults".to_owned(), json!(listed)),
                    ];
                    Value::Object(fields.into_iter().chain(account.json()).collect()).to_string()
                }
                _ => format!("{headline}\n  {}", faults.join("\n  ")),
            };
            return print_verdict(&report, false).map(|()| None);
        }
        let timetable: Timetable = placements.into_iter().flatten().collect();
        let verdict = check(problem, &timetable);
        let is_valid = verdict.faults.is_empty();
        let summary = Summary {
            objective: is_valid.then_some(verdict.cost),
            ..Summary::of_search(is_valid, None, Stats::default())
        };
        Ok(Some(Solved { timetable, verdict, obstacle: None, summary }))
    }
}

/// Reports the first valid timetable, and then the cost every few seconds.
fn progress(problem: &Problem, limits: &Limits) -> impl Fn(&Timetable) + Sync {
    let due = Mutex::new(None::<Instant>);
    move |timetable| {
        let mut due = due.lock().expect("no thread panicked");
        if due.is_none_or(|due| Instant::now() >= due) {
            let news = if due.replace(Instant::now() + PROGRESS_INTERVAL).is_none() {
                "first valid timetable, "
            } else {
                ""
            };
            note(format_args!(
                "{:7.2} s  {news}cost {}",
                limits.started.elapsed().as_secs_f64(),
                check(problem, timetable).cost
            ));
        }
    }
}
