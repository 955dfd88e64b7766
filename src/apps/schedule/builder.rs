//! A plan from files, from a program, or from both.

use std::fmt::Display;
use std::path::Path;

use anyhow::{Result, ensure};

use super::booking::Booking;
use super::goal::{Goal, Goals};
use super::outcome::Outcome;
use super::parts::{Downtime, Resource, Setup, Task};
use super::plan::Plan;
use super::read::schema::{DOWNTIME, RESOURCES, SETUPS, TASKS};
use super::read::{Input, SavedPlan, TOPICS, read};
use crate::io::table::{Request, Saved};
use crate::io::{Error, Topic};

/// On what in an earlier schedule no longer counts.
const MAX_REMARKS: usize = 50;

/// Gathers the parts of a [`Plan`], in any order. Only tasks are needed.
///
/// Nothing is read or checked until [`build`](Self::build) or [`check`](Self::check). Messages call
/// the first part of each kind line 1, the second line 2, and so on.
#[derive(Clone, Default)]
pub struct Builder {
    request: Request,
    goals: Vec<Goal>,
    earlier: Option<Saved<Booking>>,
    now: Option<String>,
}

impl Plan {
    /// Starts a plan that has nothing yet.
    pub fn builder() -> Builder {
        Builder::default()
    }

    /// Reads a table of tasks, a folder or workbook of tables, or a benchmark.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        Plan::builder().read(path).build()
    }
}

impl Builder {
    /// Reads a table, a folder or workbook of tables, or a benchmark. A table to which the program
    /// adds rows is not read from there.
    pub fn read(&mut self, path: impl AsRef<Path>) -> &mut Self {
        self.request.path = Some(path.as_ref().to_owned());
        self
    }

    /// Says how to read the tables, as the option of that name does.
    pub fn choose(&mut self, topic: Topic, value: impl Display) -> &mut Self {
        self.request.choose(topic, value.to_string());
        self
    }

    /// For a program that takes choices as options: the words that ran it. Where a choice is
    /// needed, the error then ends with a whole command to paste.
    pub fn command(&mut self, words: impl IntoIterator<Item = String>) -> &mut Self {
        self.request.command = words.into_iter().collect();
        self
    }

    /// Adds a task.
    pub fn task(&mut self, task: Task) -> &mut Self {
        self.request.add(&TASKS, task.0);
        self
    }

    /// Lists a resource. Without any, each name that a task needs is a resource of capacity 1.
    pub fn resource(&mut self, resource: Resource) -> &mut Self {
        self.request.add(&RESOURCES, resource.0);
        self
    }

    /// Adds a holiday, an absence or a breakdown.
    pub fn downtime(&mut self, downtime: Downtime) -> &mut Self {
        self.request.add(&DOWNTIME, downtime.0);
        self
    }

    /// Adds a time for changing from one family of tasks to another.
    pub fn setup(&mut self, setup: Setup) -> &mut Self {
        self.request.add(&SETUPS, setup.0);
        self
    }

    /// The date at which the plan starts. By default, that is its first release or pin.
    pub fn start(&mut self, date: impl Display) -> &mut Self {
        self.choose(Topic::Start, date)
    }

    /// Working hours for resources with none of their own, such as `Mon-Fri 08:00-16:00`.
    pub fn hours(&mut self, hours: impl Display) -> &mut Self {
        self.choose(Topic::Hours, hours)
    }

    /// How much work `1d` is, such as `8h`. By default, that is a day of the working hours.
    pub fn day(&mut self, length: impl Display) -> &mut Self {
        self.choose(Topic::Day, length)
    }

    /// What to minimise, the most important first. With none, that is the tardiness if there are
    /// due dates, or else the makespan.
    pub fn minimise(&mut self, goals: impl IntoIterator<Item = Goal>) -> &mut Self {
        self.goals = goals.into_iter().collect();
        self
    }

    /// Makes the search change a saved schedule as little as the goals allow.
    pub fn start_from(&mut self, path: impl AsRef<Path>) -> &mut Self {
        self.earlier = Some(Saved::File(path.as_ref().to_owned()));
        self
    }

    /// Like [`start_from`](Self::start_from), for a schedule that the program holds.
    pub fn start_from_rows(&mut self, bookings: &[Booking]) -> &mut Self {
        self.earlier = Some(Saved::Rows(bookings.to_vec()));
        self
    }

    /// What started before this time in the earlier schedule stays, and nothing else starts before
    /// it.
    pub fn now(&mut self, time: impl Display) -> &mut Self {
        self.now = Some(time.to_string());
        self
    }

    /// Reads and checks everything.
    pub fn build(&self) -> Result<Plan, Error> {
        Ok(self.load()?)
    }

    /// Judges a saved schedule, instead of searching. One that breaks rules is no error: see
    /// [`Outcome::faults`].
    pub fn check(&self, path: impl AsRef<Path>) -> Result<Outcome, Error> {
        Ok(self.judge(&Saved::File(path.as_ref().to_owned()))?)
    }

    /// Like [`check`](Self::check), for a schedule that the program holds. An optional task without
    /// a row is left out.
    pub fn check_rows(&self, bookings: &[Booking]) -> Result<Outcome, Error> {
        Ok(self.judge(&Saved::Rows(bookings.to_vec()))?)
    }

    fn load(&self) -> Result<Plan> {
        ensure!(self.now.is_none() || self.earlier.is_some(), "now needs a schedule to start from");
        self.request.read(&TOPICS, |choices| {
            let mut input = read(&self.request, choices)?;
            if let Some(saved) = &self.earlier {
                let saved = SavedPlan::open(saved, &mut input)?;
                let remarks = saved.start_from(&mut input.problem, self.now.as_deref())?;
                input.book.account.remarks.extend(remarks.into_iter().take(MAX_REMARKS));
            }
            self.finish(input)
        })
    }

    fn judge(&self, saved: &Saved<Booking>) -> Result<Outcome> {
        let is_fresh = self.earlier.is_none() && self.now.is_none();
        ensure!(is_fresh, "a check cannot start from an earlier schedule");
        self.request.read(&TOPICS, |choices| {
            let mut input = read(&self.request, choices)?;
            let claim = SavedPlan::open(saved, &mut input)?.claim(&mut input.problem)?;
            input.book.account.remarks.extend(claim.remarks);
            Ok(Outcome::of_check(self.finish(input)?, claim.schedule))
        })
    }

    fn finish(&self, Input { problem, goals, book, unit: _ }: Input) -> Result<Plan> {
        let listed = if self.goals.is_empty() { &goals } else { &self.goals };
        let goals = Goals::new(listed, &problem);
        Ok(Plan { problem: problem.into(), goals, sources: book.finish()?.into() })
    }
}
