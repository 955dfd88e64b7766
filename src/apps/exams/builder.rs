//! A session from files, from a program, or from both.

use std::fmt::Display;
use std::path::Path;

use anyhow::{Result, ensure};

use super::draft::Draft;
use super::outcome::Outcome;
use super::parts::{Exam, Period, Room, Rule, Student, TimeZone};
use super::problem::{MAX_PERIODS, Problem};
use super::read::columns::{EXAM, STUDENT};
use super::read::schema::{ENROLMENTS, EXAMS, PERIODS, ROOMS, RULES, STUDENTS};
use super::read::{Input, Purpose, SavedTimetable, TOPICS, read};
use super::session::Session;
use super::sitting::Sitting;
use super::weights::Cost;
use crate::io::table::{Choices, Record, Request, Saved};
use crate::io::{Error, Topic};

/// Gathers the parts of a [`Session`], in any order. Only enrolments are needed.
///
/// Nothing is read or checked until [`build`](Self::build) or [`check`](Self::check). Messages call
/// the first part of each kind line 1, the second line 2, and so on.
#[derive(Clone, Default)]
pub struct Builder {
    request: Request,
    periods: Option<usize>,
    weights: Vec<(Cost, i64)>,
    title: Option<String>,
    time_zone: Option<TimeZone>,
    earlier: Option<Saved<Sitting>>,
}

impl Session {
    /// Starts a session that has nothing yet.
    pub fn builder() -> Builder {
        Builder::default()
    }

    /// Reads a table of enrolments, a folder or workbook of tables, or a benchmark.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        Session::builder().read(path).build()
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

    /// Enters a student for some exams. Names that differ only in case, spaces or zeros in front
    /// are one name, as in a table.
    pub fn enrol(
        &mut self,
        student: impl Display,
        exams: impl IntoIterator<Item = impl Display>,
    ) -> &mut Self {
        for exam in exams {
            self.request
                .add(&ENROLMENTS, Record::default().with(&STUDENT, &student).with(&EXAM, exam));
        }
        self
    }

    /// Lists an exam. Once any is listed, an enrolment in one that is not is an error.
    pub fn exam(&mut self, exam: Exam) -> &mut Self {
        self.request.add(&EXAMS, exam.0);
        self
    }

    /// Adds a period. Without any, the search finds as few as it can.
    pub fn period(&mut self, period: Period) -> &mut Self {
        self.request.add(&PERIODS, period.0);
        self
    }

    /// Gives the session this many periods, which are called 1, 2 and so on.
    pub fn periods(&mut self, count: usize) -> &mut Self {
        self.periods = Some(count);
        self
    }

    /// Adds a room. Without any, seats are not planned.
    pub fn room(&mut self, room: Room) -> &mut Self {
        self.request.add(&ROOMS, room.0);
        self
    }

    /// Adds a student's arrangements.
    pub fn student(&mut self, student: Student) -> &mut Self {
        self.request.add(&STUDENTS, student.0);
        self
    }

    /// Adds a rule about an exam.
    pub fn rule(&mut self, exam: impl Display, rule: Rule) -> &mut Self {
        self.request.add(&RULES, rule.record(exam));
        self
    }

    /// Changes a weight, to one from 0 to [`Cost::MAX_WEIGHT`].
    pub fn weight(&mut self, cost: Cost, weight: i64) -> &mut Self {
        self.weights.push((cost, weight));
        self
    }

    /// What pages and calendars call the session.
    pub fn title(&mut self, title: impl Display) -> &mut Self {
        self.title = Some(title.to_string());
        self
    }

    /// The zone of the times in calendars.
    pub fn time_zone(&mut self, zone: TimeZone) -> &mut Self {
        self.time_zone = Some(zone);
        self
    }

    /// Makes the search change a saved timetable as little as possible.
    pub fn start_from(&mut self, path: impl AsRef<Path>) -> &mut Self {
        self.earlier = Some(Saved::File(path.as_ref().to_owned()));
        self
    }

    /// Like [`start_from`](Self::start_from), for a timetable that the program holds.
    pub fn start_from_rows(&mut self, sittings: &[Sitting]) -> &mut Self {
        self.earlier = Some(Saved::Rows(sittings.to_vec()));
        self
    }

    /// Reads and checks everything.
    pub fn build(&self) -> Result<Session, Error> {
        let saved = self.earlier.as_ref();
        Ok(self.request.read(&TOPICS, |choices| self.load(saved, Purpose::Replan, choices))?)
    }

    /// Judges a saved timetable, instead of searching. One that breaks rules is no error: see
    /// [`Outcome::faults`].
    pub fn check(&self, path: impl AsRef<Path>) -> Result<Outcome, Error> {
        Ok(self.judge(&Saved::File(path.as_ref().to_owned()))?)
    }

    /// Like [`check`](Self::check), for a timetable that the program holds.
    pub fn check_rows(&self, sittings: &[Sitting]) -> Result<Outcome, Error> {
        Ok(self.judge(&Saved::Rows(sittings.to_vec()))?)
    }

    fn judge(&self, saved: &Saved<Sitting>) -> Result<Outcome> {
        ensure!(self.earlier.is_none(), "a check cannot start from an earlier timetable");
        let load = |choices| self.load(Some(saved), Purpose::Check, choices);
        Ok(Outcome::of_check(self.request.read(&TOPICS, load)?))
    }

    fn load(
        &self,
        saved: Option<&Saved<Sitting>>,
        purpose: Purpose,
        choices: Choices,
    ) -> Result<Session> {
        let Input { mut problem, mut book } = read(&self.request, choices)?;
        self.apply_settings(&mut problem)?;
        let timetable = saved.map(|saved| SavedTimetable::open(saved, &mut book)).transpose()?;
        if let Some(count) = self.periods {
            fix_periods(&mut problem, count)?;
        }
        let chooses_periods = problem.periods.is_empty();
        let draft = timetable.map(|saved| draft(&saved, &mut problem, purpose)).transpose()?;
        let hides_seating = draft.as_ref().is_some_and(|draft| draft.hides_seating);
        Ok(Session {
            problem: problem.into(),
            sources: book.finish()?.into(),
            saved: draft.map(Into::into),
            file_without_seating: match saved {
                Some(Saved::File(path)) if hides_seating => Some(path.clone()),
                Some(_) | None => None,
            },
            chooses_periods,
        })
    }

    /// They take the place of those in a table of settings.
    fn apply_settings(&self, problem: &mut Problem) -> Result<()> {
        for &(cost, weight) in &self.weights {
            let name = cost.name();
            ensure!(Cost::adjustable().any(|own| own == cost), "the weight of {name} is fixed");
            let most = Cost::MAX_WEIGHT;
            ensure!((0..=most).contains(&weight), "the weight of {name} must be from 0 to {most}");
            problem.weights[cost] = weight;
        }
        if let Some(title) = &self.title {
            problem.title = Some(title.clone());
        }
        if let Some(TimeZone(zone)) = &self.time_zone {
            problem.time_zone = Some(zone.clone());
        }
        Ok(())
    }
}

fn fix_periods(problem: &mut Problem, count: usize) -> Result<()> {
    ensure!((1..=MAX_PERIODS).contains(&count), "there must be from 1 to {MAX_PERIODS} periods");
    let listed = problem.periods.len();
    if listed > 0 {
        ensure!(count == listed, "the input lists {listed} periods, so leave out --periods");
        return Ok(());
    }
    let named = problem.named_periods();
    ensure!(named <= count, "a rule names period {named}, but there are only {count}");
    problem.set_numbered_periods(count);
    Ok(())
}

/// A session without periods gets as many as the timetable and the rules use.
fn draft(saved: &SavedTimetable, problem: &mut Problem, purpose: Purpose) -> Result<Draft> {
    if !problem.periods.is_empty() {
        return saved.draft(problem, purpose);
    }
    problem.set_numbered_periods(MAX_PERIODS);
    let mut draft = saved.draft(problem, purpose)?;
    let count = draft.periods_used().max(problem.named_periods()).max(1);
    problem.set_numbered_periods(count);
    draft.truncate_periods(count);
    Ok(draft)
}
