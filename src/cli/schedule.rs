//! `csp schedule`.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::{Args, ValueEnum};
use csp::Status;
use serde_json::{Map, Value, json};

use super::output::save_and_print;
use super::reading::{Reading, choice, open_outputs};
use super::{Common, Exit, note, stop_on_signal};
use csp::Limits;
use csp::io::table::{Choice, Choices, Topic};
use csp::schedule::bounds::excessive_demand;
use csp::schedule::check::Checker;
use csp::schedule::conflict::Conflict;
use csp::schedule::goal::{Goal, Goals};
use csp::schedule::present::{Presentation, gap};
use csp::schedule::problem::{Problem, Schedule as Plan};
use csp::schedule::read::{Input, SavedPlan, read};
use csp::schedule::solve::{Score, solve};

/// Schedule tasks on machines and people, around working hours and due dates
#[derive(Args)]
#[command(
    after_help = "-o writes .html, .svg, .xlsx, .csv, .json and .txt. The search stops at a proof,
or after 30 seconds unless a limit is given.

Examples:
  csp schedule problems/workshop --minimise tardiness,setup -o plan.html -o plan.csv
  csp schedule problems/workshop --check plan.csv
  csp schedule problems/workshop --from plan.csv --now 2027-03-02T10:00 -o new.csv
  csp schedule problems/shop.txt --time-limit 5"
)]
pub struct Schedule {
    /// A table of tasks, a folder or workbook of tables, or a benchmark (.txt, .fjs or .sm)
    input: PathBuf,
    /// What to minimise, the most important first [default: tardiness if there are due dates, or
    /// else makespan]
    #[arg(
        long,
        alias = "minimize",
        value_name = "GOALS",
        value_delimiter = ',',
        ignore_case = true
    )]
    minimise: Vec<Goal>,
    /// When the plan starts [default: its first release or pin]
    #[arg(long, value_name = "DATE", value_parser = choice(Topic::Start))]
    start: Option<Choice>,
    /// Working hours for resources with none of their own, as in "Mon-Fri 08:00-16:00", or always
    /// [default: those, if the plan has dates and work in days; or else always]
    #[arg(long, value_parser = choice(Topic::Hours))]
    hours: Option<Choice>,
    /// How much work a day is [default: a day of the plan's hours]
    #[arg(long, value_name = "LENGTH", value_parser = choice(Topic::Day))]
    day: Option<Choice>,
    /// How many there are of a resource, as in Fitters=3; repeatable
    #[arg(long, value_name = "RESOURCE=N", value_parser = choice(Topic::Capacity))]
    capacity: Vec<Choice>,
    /// For a row with times on several machines: whether it needs all in turn, or any one
    #[arg(long, value_name = "all|any", value_parser = choice(Topic::Machines))]
    machines: Option<Choice>,
    /// Whether a higher priority is more important (weights), or 1 comes first (ranks)
    #[arg(long, value_name = "weights|ranks", value_parser = choice(Topic::Priorities))]
    priorities: Option<Choice>,
    /// Start from this schedule, and change as little as the goals allow
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// With --from: what started before this time stays, and nothing else starts before it
    #[arg(long, value_name = "TIME", requires = "from")]
    now: Option<String>,
    /// Judge this schedule, instead of searching. With -o, also publish it if it is valid
    #[arg(long, value_name = "FILE", conflicts_with = "from")]
    check: Option<PathBuf>,
    /// What to print
    #[arg(long, default_value = "text", ignore_case = true)]
    format: Format,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    pub(super) common: Common,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    /// A summary with a Gantt chart
    Text,
    /// The columns task, start, end and resource, and more for tables
    Csv,
    /// One object, with the status, bound and statistics
    Json,
    #[value(skip)]
    Workbook,
    #[value(skip)]
    Picture,
    #[value(skip)]
    Page,
}

const EXTENSIONS: [(&str, Format); 6] = [
    ("csv", Format::Csv),
    ("json", Format::Json),
    ("txt", Format::Text),
    ("xlsx", Format::Workbook),
    ("svg", Format::Picture),
    ("html", Format::Page),
];
const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(30);
const MAX_FAULTS_SHOWN: usize = 50;

/// A plan from a file, or the ways in which its rows do not fit the tasks.
type Listed = Result<Plan, Vec<String>>;

/// How a search or a check ended.
struct Answer {
    exit: Exit,
    /// Only a valid one.
    schedule: Option<Plan>,
    scores: Vec<Score>,
    /// What text begins with.
    verdict: Option<String>,
    fields: Map<String, Value>,
}

impl Schedule {
    pub(super) fn run(&self) -> Result<Exit> {
        let mut limits = self.common.limits();
        // A work limit alone must give the same result on a slow machine as on a fast one.
        if self.common.time_limit.is_none() && limits.work.is_none() {
            limits.deadline = Some(limits.started + DEFAULT_TIME_LIMIT);
        }
        let own = [&self.start, &self.hours, &self.day, &self.machines, &self.priorities]
            .into_iter()
            .flatten()
            .chain(&self.capacity);
        let (Input { problem, goals, book, .. }, checked) =
            self.reading.run(own, |choices| self.read(choices))?;
        let files = open_outputs(&self.common.output, &EXTENSIONS, &book)?;
        book.account.lines().iter().for_each(note);
        let goals =
            Goals::new(if self.minimise.is_empty() { &goals } else { &self.minimise }, &problem);
        let mut answer = match checked {
            Some(listed) => judge(&problem, goals.own.unwrap_or(Goal::Makespan), listed),
            None => self.search(&problem, &goals, &limits)?,
        };
        answer.fields.extend(book.account.json());
        let shown =
            answer.schedule.as_ref().map(|plan| Presentation::new(&problem, plan, &answer.scores));
        let write = |format: Format, out: &mut dyn Write| -> Result<()> {
            if let (Format::Text, Some(verdict)) = (format, &answer.verdict) {
                writeln!(out, "{verdict}")?;
            }
            match (format, &shown) {
                (Format::Text, Some(shown)) => shown.write_text(out)?,
                (Format::Csv, Some(shown)) => shown.write_csv(out)?,
                (Format::Json, Some(shown)) => shown.write_json(answer.fields.clone(), out)?,
                (Format::Workbook, Some(shown)) => shown.write_workbook(out)?,
                (Format::Picture, Some(shown)) => shown.write_picture(out)?,
                (Format::Page, Some(shown)) => shown.write_page(out)?,
                (Format::Json, None) => writeln!(out, "{}", json!(answer.fields))?,
                (_, None) => {}
            }
            Ok(())
        };
        answer.verdict.iter().filter(|_| self.format == Format::Csv).for_each(note);
        let tells_why =
            |format| format == Format::Json || format == Format::Text && answer.verdict.is_some();
        let wanted = files.into_iter().filter(|file| shown.is_some() || tells_why(file.1));
        save_and_print(wanted, self.format, answer.exit == Exit::Solved, write)
            .map(|()| answer.exit)
    }

    /// The problem, as it stands after any earlier plan, and the plan to check if there is one.
    fn read(&self, choices: Choices) -> Result<(Input, Option<Listed>)> {
        let mut input = read(&self.input, choices)?;
        if let Some(path) = &self.from {
            let remarks = SavedPlan::open(path, &mut input)?
                .start_from(&mut input.problem, self.now.as_deref())?;
            input.book.account.remarks.extend(remarks.into_iter().take(MAX_FAULTS_SHOWN));
        }
        let mut checked = None;
        if let Some(path) = &self.check {
            let claim = SavedPlan::open(path, &mut input)?.claim(&mut input.problem)?;
            input.book.account.remarks.extend(claim.remarks);
            checked = Some(claim.schedule);
        }
        input.book.check_choices()?;
        Ok((input, checked))
    }

    fn search(&self, problem: &Problem, goals: &Goals, limits: &Limits) -> Result<Answer> {
        stop_on_signal(limits);
        let solved = solve(problem, goals, limits, |score| {
            let seconds = limits.started.elapsed().as_secs_f64();
            let Score { goal, value, bound, .. } = score;
            note(format_args!(
                "{seconds:7.2} s  {} {value}  bound {bound}  gap {}",
                goal.name(),
                gap(score)
            ));
        })?;
        let (mut fields, mut verdict) = (solved.summary.json(), None);
        if solved.summary.status == Status::Infeasible {
            let words = match excessive_demand(problem) {
                Some(cause) => format!("There is no schedule: {cause}."),
                None => Conflict::of(problem, limits)?.words(problem),
            };
            fields.insert("conflict".to_owned(), words.lines().map(str::trim).collect());
            verdict = Some(words);
        }
        let exit = self.common.conclude("learning and local search", &solved.summary);
        Ok(Answer { exit, schedule: solved.schedule, scores: solved.scores, verdict, fields })
    }
}

fn judge(problem: &Problem, goal: Goal, listed: Listed) -> Answer {
    let (faults, value) = match &listed {
        Ok(schedule) => {
            let checker = Checker::judge(problem, schedule);
            let value = checker.faults.is_empty().then(|| checker.value(goal));
            (checker.faults, value)
        }
        Err(faults) => (faults.clone(), None),
    };
    let schedule = value.and(listed.ok());
    let (exit, verdict, fields) = match value {
        Some(value) => {
            let shown =
                if goal.is_time() { problem.clock.length(value) } else { value.to_string() };
            let verdict = format!("The schedule is valid, with {} {shown}.", goal.name());
            (
                Exit::Solved,
                verdict,
                json!({ "status": "feasible", "objective": value, "faults": faults }),
            )
        }
        None => {
            let mut lines: Vec<String> = faults.iter().take(MAX_FAULTS_SHOWN).cloned().collect();
            let hidden = faults.len() - lines.len();
            lines.extend((hidden > 0).then(|| format!("… and {hidden} more")));
            let verdict = format!("The schedule is not valid:\n  {}", lines.join("\n  "));
            (Exit::NoSolution, verdict, json!({ "status": "infeasible", "faults": faults }))
        }
    };
    let fields = fields.as_object().cloned().unwrap_or_default();
    Answer { exit, schedule, scores: vec![], verdict: Some(verdict), fields }
}
