//! `csp exams`.

mod outputs;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum, value_parser};
use jiff::tz::TimeZone;
use serde_json::{Value, json};

use super::output::{print_verdict, save_and_print};
use super::reading::{Reading, choice};
use super::{Common, Exit, note, stop_on_signal};
use csp::Limits;
use csp::exams::changes::Changes;
use csp::exams::check::check;
use csp::exams::draft::Draft;
use csp::exams::fewest::choose_periods;
use csp::exams::present::{Presentation, Revision, stamp};
use csp::exams::problem::{MAX_PERIODS, Problem, Timetable, time_zone};
use csp::exams::read::{Purpose, SavedTimetable, Session, read};
use csp::exams::solve::{Job, Solved};
use csp::exams::weights::{Cost, MAX_WEIGHT};
use csp::io::OutputFile;
use csp::io::table::{Account, Choice, Choices, Topic};
use outputs::{Format, Output};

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
    #[arg(long, value_name = "ZONE", value_parser = |name: &str| time_zone(name).map_err(|fault| format!("it {fault}")))]
    time_zone: Option<TimeZone>,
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

struct Input {
    session: Session,
    /// That of `--check` or `--from`.
    draft: Option<Draft>,
    /// Whether nothing limits their number.
    chooses_periods: bool,
}

const MAX_FAULTS_NOTED: usize = 20;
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

impl Exams {
    /// Each path, with whether it is to name students.
    pub(super) fn outputs(&self) -> Vec<(&PathBuf, bool)> {
        let usual = self.common.output.iter().map(|path| (path, self.with_students));
        usual.chain(self.staff_output.iter().map(|path| (path, true))).collect()
    }

    pub(super) fn run(&self) -> Result<Exit> {
        let limits = self.common.limits();
        let Input { session: Session { mut problem, book }, draft, chooses_periods } =
            self.reading.run(&self.layout, |choices| self.read(choices))?;
        book.account.lines().iter().for_each(note);
        self.weight.iter().for_each(|&(cost, weight)| problem.weights[cost] = weight);
        problem.time_zone = self.time_zone.clone().or(problem.time_zone);
        let files = Output::open_all(&self.outputs(), &problem, &book)?;
        let (solved, periods_bound) = match &draft {
            Some(draft) if self.check.is_some() => {
                match self.judge(&problem, draft, &book.account)? {
                    Some(solved) => (solved, None),
                    None => return Ok(Exit::NoSolution),
                }
            }
            earlier => search(&mut problem, earlier.as_ref(), chooses_periods, &limits)?,
        };
        let earlier = draft.as_ref().filter(|_| self.from.is_some());
        let changes = earlier.map(|earlier| Changes::new(&problem, earlier, &solved));
        let shown = Presentation {
            problem: &problem,
            solved: &solved,
            changes: changes.as_ref(),
            stamp: &stamp(&problem, &solved),
            revision: Revision::now(),
            periods_bound,
            with_students: self.with_students,
            account: &book.account,
        };
        self.publish(&shown, files)
    }

    fn publish(&self, shown: &Presentation, mut files: Vec<(OutputFile, Output)>) -> Result<Exit> {
        let Solved { summary, conflict, verdict, .. } = shown.solved;
        let exit = self.common.conclude("ejection, annealing and learning", summary);
        // A benchmark's solution has no place to say that it is not valid.
        files.retain(|(_, output)| output.format != Format::Solution || exit == Exit::Solved);
        let has_calendar = files.iter().any(|(_, output)| output.is_calendar());
        let printed = Output { format: self.format, with_students: self.with_students };
        let written = save_and_print(files, printed, exit == Exit::Solved, |output, out| {
            output.write(shown, out)
        });
        // Rows have no place for these.
        if self.format == Format::Csv {
            if let Some(conflict) = conflict {
                note(format_args!("There is no valid timetable. {}", conflict.words));
            }
            let _ = shown.write_changes(std::io::stderr(), true);
        }
        let affected = BTreeSet::from_iter(verdict.faults.iter().flat_map(|fault| &fault.students));
        if !affected.is_empty() && !self.with_students {
            note(format_args!(
                "Students affected: {}. To name them, use --with-students or --staff-output FILE.txt.",
                affected.len()
            ));
        }
        if has_calendar {
            shown.revision.wait_out();
        }
        written.map(|()| exit)
    }

    fn purpose(&self) -> Purpose {
        if self.check.is_some() { Purpose::Check } else { Purpose::Replan }
    }

    fn read(&self, choices: Choices) -> Result<Input> {
        let mut session = read(&self.input, choices)?;
        let chooses_periods = session.problem.periods.is_empty() && self.periods.is_none();
        let path = self.check.as_ref().or(self.from.as_ref());
        let saved = path.map(|path| SavedTimetable::open(path, &mut session.book)).transpose()?;
        self.fix_periods(&mut session.problem, saved.as_ref())?;
        let draft = saved.map(|saved| saved.draft(&session.problem, self.purpose())).transpose()?;
        if let Some((path, draft)) = path.zip(draft.as_ref()) {
            ensure!(
                !draft.hides_seating || !self.with_students && self.staff_output.is_empty(),
                "{} names no students, and its stamp shows that they do not sit in order of name. Give the staff's file of this timetable. To seat them afresh, use --ignore stamp",
                path.display()
            );
        }
        session.book.check_choices()?;
        Ok(Input { session, draft, chooses_periods })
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
                    problem.named_periods() <= count,
                    "a rule names period {}, but there are only {count}",
                    problem.named_periods()
                );
                problem.set_numbered_periods(count);
            }
            None if listed == 0
                && let Some(saved) = saved =>
            {
                problem.set_numbered_periods(MAX_PERIODS);
                let draft = saved.draft(problem, self.purpose())?;
                let used =
                    draft.exams.iter().flatten().filter_map(|exam| Some(exam.period? + 1)).max();
                problem.set_numbered_periods(used.unwrap_or(1).max(problem.named_periods()));
            }
            None => {}
        }
        Ok(())
    }

    /// `None`, once it has said why, if the rows do not make a whole timetable.
    fn judge(&self, problem: &Problem, draft: &Draft, account: &Account) -> Result<Option<Solved>> {
        let mut faults = draft.faults.clone();
        let missing = problem.exams.iter().zip(&draft.exams).filter(|(_, saved)| saved.is_none());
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
        let saved = Vec::from_iter(draft.exams.iter().flatten());
        let timetable = saved.iter().filter_map(|saved| saved.placement()).collect();
        let shares = saved
            .iter()
            .zip(&problem.exams)
            .map(|(saved, exam)| saved.shares_by_student(exam.students.len()));
        let shares = Vec::from_iter(shares);
        Ok(Some(Solved::judge(problem, timetable, |exam, place| shares[exam][place]?.room)))
    }
}

/// Also returns a lower bound on the number of periods, if it chose that.
fn search(
    problem: &mut Problem,
    earlier: Option<&Draft>,
    chooses_periods: bool,
    limits: &Limits,
) -> Result<(Solved, Option<usize>)> {
    let faults = earlier.map_or(&[][..], |draft| &draft.faults);
    for fault in faults.iter().take(MAX_FAULTS_NOTED) {
        note(format_args!("In the earlier timetable, {fault}."));
    }
    if let more @ 1.. = faults.len().saturating_sub(MAX_FAULTS_NOTED) {
        note(format_args!(
            "It differs from the tables in {more} more places, which --check lists."
        ));
    }
    stop_on_signal(limits);
    let homes = earlier.map_or(vec![], |draft| draft.homes(problem));
    let mut start = None;
    let mut periods_bound = None;
    if chooses_periods {
        let earlier_periods = problem.periods.len();
        let fewest = choose_periods(problem, &homes, limits)?;
        periods_bound = (problem.periods.len() > earlier_periods).then_some(fewest.bound);
        start = fewest.timetable.filter(|_| earlier.is_none());
    }
    let job = Job { problem, earlier: &homes, limits, report: &progress(problem, limits) };
    Ok((job.solve(start)?, periods_bound))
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
