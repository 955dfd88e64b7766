//! The parts of a session, for a program that builds one. Each is a row of a table.

use std::fmt::Display;
use std::str::FromStr;

use anyhow::anyhow;

use super::problem::time_zone;
use super::read::columns::*;
use crate::io::Error;
use crate::io::table::Record;

/// An exam with a length or a title.
#[derive(Clone, Debug)]
#[must_use]
pub struct Exam(pub(super) Record);

impl Exam {
    /// Enrolments and rules refer to it by this name.
    pub fn new(name: impl Display) -> Self {
        Self(Record::default().with(&ONE_EXAM, name))
    }

    /// How long it lasts. Without that, it fills its period.
    pub fn minutes(self, minutes: u32) -> Self {
        Self(self.0.with(&MINUTES, format_args!("{minutes} min")))
    }

    /// What outputs show beside its name.
    pub fn title(self, title: impl Display) -> Self {
        Self(self.0.with(&TITLE, title))
    }
}

/// A time at which exams can start. Give every period a date or none, and likewise a start.
#[derive(Clone, Debug)]
#[must_use]
pub struct Period(pub(super) Record);

impl Period {
    /// Periods without dates follow each other as they are added.
    pub fn new(name: impl Display) -> Self {
        Self(Record::default().with(&PERIOD, name))
    }

    /// Such as `2027-05-17`.
    pub fn date(self, date: impl Display) -> Self {
        Self(self.0.with(&DATE, date))
    }

    /// Such as `13:30`.
    pub fn start(self, time: impl Display) -> Self {
        Self(self.0.with(&START, time))
    }

    /// The longest exam that fits, with any extra time.
    pub fn minutes(self, minutes: u32) -> Self {
        Self(self.0.with(&MINUTES, format_args!("{minutes} min")))
    }

    /// What each exam in it costs.
    pub fn penalty(self, points: u32) -> Self {
        Self(self.0.with(&PENALTY, points))
    }
}

/// A room, which exams may share.
#[derive(Clone, Debug)]
#[must_use]
pub struct Room(pub(super) Record);

impl Room {
    /// With this many seats.
    pub fn new(name: impl Display, seats: u32) -> Self {
        Self(Record::default().with(&ROOM, name).with(&SEATS, seats))
    }

    /// What each exam in it costs.
    pub fn penalty(self, points: u32) -> Self {
        Self(self.0.with(&PENALTY, points))
    }

    /// Keeps it for the students of this group, who sit nowhere else.
    pub fn group(self, group: impl Display) -> Self {
        Self(self.0.with(&GROUP, group))
    }

    /// Closes it for the whole of a period. Call it once for each.
    pub fn unavailable(self, period: impl Display) -> Self {
        Self(self.0.with_item(&UNAVAILABLE, period))
    }
}

/// The arrangements of a student. Those who have none need only be enrolled.
#[derive(Clone, Debug)]
#[must_use]
pub struct Student(pub(super) Record);

impl Student {
    /// The name is that of the enrolments.
    pub fn new(name: impl Display) -> Self {
        Self(Record::default().with(&ONE_STUDENT, name))
    }

    /// The student sits only in the rooms of this group.
    pub fn group(self, group: impl Display) -> Self {
        Self(self.0.with(&GROUP, group))
    }

    /// Such as `25%`, `30 min` or `15 min per hour`.
    pub fn extra_time(self, time: impl Display) -> Self {
        Self(self.0.with(&EXTRA_TIME, time))
    }
}

/// Something that must hold for an exam.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rule<'a> {
    /// It is in the same period as this exam.
    Together(&'a str),
    /// It is never going on at the same time as this exam.
    Apart(&'a str),
    /// Its last student ends before this exam starts.
    Before(&'a str),
    /// It is in this period.
    InPeriod(&'a str),
    /// It is not in this period.
    NotInPeriod(&'a str),
    /// It is in this period or an earlier one.
    ByPeriod(&'a str),
    /// The students of this room's group sit there. Several such rules allow any of their rooms.
    InRoom(&'a str),
    /// No other exam is in its rooms while it lasts.
    Alone,
}

impl Rule<'_> {
    pub(super) fn record(self, exam: impl Display) -> Record {
        let (rule, value) = match self {
            Rule::Together(other) => ("together", other),
            Rule::Apart(other) => ("apart", other),
            Rule::Before(other) => ("before", other),
            Rule::InPeriod(period) => ("in period", period),
            Rule::NotInPeriod(period) => ("not in period", period),
            Rule::ByPeriod(period) => ("by period", period),
            Rule::InRoom(room) => ("in room", room),
            Rule::Alone => ("alone", ""),
        };
        Record::default().with(&ONE_EXAM, exam).with(&RULE, rule).with(&VALUE, value)
    }
}

/// A zone for calendars, parsed from a name such as `Europe/Dublin`.
#[derive(Clone, Debug)]
pub struct TimeZone(pub(super) jiff::tz::TimeZone);

impl FromStr for TimeZone {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Ok(TimeZone(time_zone(name).map_err(|fault| anyhow!("it {fault}"))?))
    }
}
