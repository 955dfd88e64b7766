//! `csp schedule`.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::Args;
use clap::builder::{PossibleValue, TypedValueParser};
use csp::Limits;
use csp::io::{Format, OutputFile, Topic};
use csp::schedule::{Builder, Goal, Outcome, Plan, Score};

use super::output::{note, save_and_print};
use super::progress::Progress;
use super::reading::{Choice, Reading, choice, command};
use super::{Common, Exit, stop_on_signal, values};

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
 ignore_case = true, value_parser = goal()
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
    #[arg(long, default_value = "text", ignore_case = true, value_parser = values::format(&PRINTED))]
    format: Format,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    pub(super) common: Common,
}

const PRINTED: [(Format, &str); 3] = [
    (Format::Text, "A summary with a Gantt chart"),
    (Format::Csv, "The columns task, start, end and resource, and more for tables"),
    (Format::Json, "One object, with the status, bound and statistics"),
];
const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(30);

fn goal() -> impl TypedValueParser<Value = Goal> {
    values::one_of(
        Goal::offered().map(|goal| (goal, PossibleValue::new(goal.name()).help(goal.meaning()))),
    )
}

impl Schedule {
    fn builder(&self) -> Builder {
        let mut builder = Plan::builder();
        builder.read(&self.input).command(command()).minimise(self.minimise.iter().copied());
        let own = [&self.start, &self.hours, &self.day, &self.machines, &self.priorities];
        for choice in self.reading.choices().chain(own.into_iter().flatten()).chain(&self.capacity)
        {
            builder.choose(choice.topic, &choice.value);
        }
        if let Some(path) = &self.from {
            builder.start_from(path);
        }
        if let Some(now) = &self.now {
            builder.now(now);
        }
        builder
    }

    pub(super) fn run(&self) -> Result<Exit> {
        let mut limits = self.common.limits();
        // A work limit alone must give the same result on a slow machine as on a fast one.
        if self.common.time_limit.is_none() && limits.work.is_none() {
            limits.deadline = Some(limits.started + DEFAULT_TIME_LIMIT);
        }
        if let Some(path) = &self.check {
            let outcome = self.builder().check(path)?;
            let files = self.open_outputs(outcome.plan())?;
            let exit = if outcome.is_valid() { Exit::Solved } else { Exit::NoSolution };
            return self.publish(&outcome, files).map(|()| exit);
        }
        let plan = self.builder().build()?;
        let files = self.open_outputs(&plan)?;
        let outcome = search(&plan, &limits)?;
        let exit = self.common.conclude("learning and local search", outcome.summary());
        self.publish(&outcome, files).map(|()| exit)
    }

    /// Says what was read, too.
    fn open_outputs(&self, plan: &Plan) -> Result<Vec<(OutputFile, Format)>> {
        let files = plan.open_outputs(&self.common.output)?;
        plan.notes().iter().for_each(note);
        Ok(files)
    }

    fn publish(&self, outcome: &Outcome, mut files: Vec<(OutputFile, Format)>) -> Result<()> {
        // Rows have no place for it.
        if self.format == Format::Csv
            && let Some(verdict) = outcome.verdict()
        {
            note(verdict);
        }
        files.retain(|&(_, format)| outcome.can_write(format));
        save_and_print(files, self.format, outcome.is_valid(), |format, out: &mut dyn Write| {
            if outcome.can_write(format) {
                outcome.write(format, out)?;
            }
            Ok(())
        })
    }
}

fn search(plan: &Plan, limits: &Limits) -> Result<Outcome> {
    stop_on_signal(limits);
    let progress = Progress::new(limits);
    Ok(plan.solve_with(limits, |score| {
        let Score { goal, value, bound, .. } = score;
        progress.line(format_args!(
            "{} {value}  bound {bound}  gap {:.1}%",
            goal.name(),
            score.gap()
        ));
    })?)
}
