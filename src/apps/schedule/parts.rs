//! The parts of a plan, for a program that builds one. Each is a row of a table.

use std::fmt::Display;

use super::read::columns::*;
use crate::io::table::Record;

/// A piece of work.
///
/// A length is a plain number, or has a unit as in `90m`, `2h` or `3d`. A time is such a length
/// from the start, or a date such as `2027-03-01` or `2027-03-01 13:00`.
#[derive(Clone, Debug)]
#[must_use]
pub struct Task(pub(super) Record);

impl Task {
    /// It needs a [`duration`](Self::duration), unless [`needs`](Self::needs) gives each one.
    pub fn new(name: impl Display) -> Self {
        Self(Record::default().with(&TASK, name))
    }

    /// Its working time. With 0 it is a milestone, and holds no resource.
    pub fn duration(self, length: impl Display) -> Self {
        Self(self.0.with(&DURATION, length))
    }

    /// Adds a need: a resource or a skill, `Fitters*2` for two of a pool, `Drill A | Drill B` for
    /// either, or `Drill A=2h | Drill B=3h` to give each its own duration.
    pub fn needs(self, need: impl Display) -> Self {
        Self(self.0.with_item(&NEEDS, need))
    }

    /// Adds a task to wait for: `Cut`, `Pour +2d` to wait longer, `Prime +1h..4h` for a longest
    /// wait too, or `Dig SS+1d` to count from its start.
    pub fn after(self, link: impl Display) -> Self {
        Self(self.0.with_item(&AFTER, link))
    }

    /// Groups tasks in charts. Names may repeat in different jobs.
    pub fn job(self, job: impl Display) -> Self {
        Self(self.0.with(&JOB, job))
    }

    /// What outputs show beside its name.
    pub fn title(self, title: impl Display) -> Self {
        Self(self.0.with(&NAME, title))
    }

    /// For [`Setup`]s.
    pub fn family(self, family: impl Display) -> Self {
        Self(self.0.with(&FAMILY, family))
    }

    /// Its earliest start.
    pub fn release(self, time: impl Display) -> Self {
        Self(self.0.with(&RELEASE, time))
    }

    /// An end that may be missed. A date alone means the end of that day.
    pub fn due(self, time: impl Display) -> Self {
        Self(self.0.with(&DUE, time))
    }

    /// An end that must be kept.
    pub fn deadline(self, time: impl Display) -> Self {
        Self(self.0.with(&DEADLINE, time))
    }

    /// A fixed start.
    pub fn pin(self, time: impl Display) -> Self {
        Self(self.0.with(&PIN, time))
    }

    /// Each unit of lateness costs this times the priority. It is 1 by default.
    pub fn weight(self, weight: u32) -> Self {
        Self(self.0.with(&WEIGHT, weight))
    }

    /// `low`, `medium`, `high`, `urgent`, or a number where higher is more important.
    pub fn priority(self, priority: impl Display) -> Self {
        Self(self.0.with(&PRIORITY, priority))
    }

    /// It is left out if it does not fit, at the cost of its priority.
    pub fn optional(self) -> Self {
        Self(self.0.with(&OPTIONAL, "yes"))
    }

    /// It must fit between two breaks, instead of waiting through one.
    pub fn unbroken(self) -> Self {
        Self(self.0.with(&PAUSE, "no"))
    }
}

/// A machine, a person, or a pool of either.
#[derive(Clone, Debug)]
#[must_use]
pub struct Resource(pub(super) Record);

impl Resource {
    /// It does one task at a time, in the working hours of the plan.
    pub fn new(name: impl Display) -> Self {
        Self(Record::default().with(&RESOURCE_NAME, name))
    }

    /// How many there are of it.
    pub fn capacity(self, count: u32) -> Self {
        Self(self.0.with(&CAPACITY, count))
    }

    /// Its own working hours, such as `Mon-Fri 08:00-16:00; Sat 08:00-12:00`, or `always`.
    pub fn hours(self, hours: impl Display) -> Self {
        Self(self.0.with(&HOURS, hours))
    }

    /// Adds a skill. A task that needs it takes any resource that has it.
    pub fn skill(self, skill: impl Display) -> Self {
        Self(self.0.with_item(&SKILLS, skill))
    }
}

/// A stretch of time without work.
#[derive(Clone, Debug)]
#[must_use]
pub struct Downtime(pub(super) Record);

impl Downtime {
    /// From one time to another. It stops everything, unless it is [`of`](Self::of) something.
    pub fn new(from: impl Display, to: impl Display) -> Self {
        Self(Record::default().with(&FROM, from).with(&TO, to))
    }

    /// Adds a resource that it stops, or a skill.
    pub fn of(self, resource: impl Display) -> Self {
        Self(self.0.with_item(&RESOURCE, resource))
    }

    /// For messages.
    pub fn reason(self, reason: impl Display) -> Self {
        Self(self.0.with(&REASON, reason))
    }
}

/// The working time between two tasks in a row on a resource of capacity 1.
#[derive(Clone, Debug)]
#[must_use]
pub struct Setup(pub(super) Record);

impl Setup {
    /// It applies to each such resource, between any two different families.
    pub fn new(length: impl Display) -> Self {
        Self(Record::default().with(&TIME, length))
    }

    /// Only on this resource.
    pub fn on(self, resource: impl Display) -> Self {
        Self(self.0.with_item(&RESOURCE, resource))
    }

    /// Only after a task of this family.
    pub fn from(self, family: impl Display) -> Self {
        Self(self.0.with(&FROM_FAMILY, family))
    }

    /// Only before a task of this family.
    pub fn to(self, family: impl Display) -> Self {
        Self(self.0.with(&TO_FAMILY, family))
    }
}
