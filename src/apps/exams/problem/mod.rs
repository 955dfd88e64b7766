//! One description of an exam session, whatever files it came from.

pub mod times;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use chrono::{NaiveDate, NaiveDateTime, NaiveTime, TimeDelta};
use jiff::tz::TimeZone;
use smallvec::SmallVec;

use self::times::Timing;
use super::weights::{ByCost, Cost};
use crate::io::report::listed;

pub const MAX_EXAMS: usize = 20_000;
pub const MAX_STUDENTS: usize = 500_000;
pub const MAX_EXAMS_OF_A_STUDENT: usize = 100;
/// The most periods that a session can have.
pub const MAX_PERIODS: usize = 500;
pub const MAX_ROOMS: usize = 2000;
pub const MAX_SEATS: i64 = 1_000_000;
pub const MAX_PENALTY: i64 = 1_000_000;
/// A period that gives no length lasts this long, or until the next one starts. That is also the
/// length of an exam in it that gives none.
pub const USUAL_MINUTES: u32 = 60;
const MAX_ROOMS_LISTED: usize = 5;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    #[default]
    Tables,
    Toronto,
    /// Here an exam is never split over rooms.
    Itc2007,
}

#[derive(Clone, Debug, Default)]
pub struct Problem {
    pub origin: Origin,
    /// What the office calls the session.
    pub title: Option<String>,
    pub time_zone: Option<TimeZone>,
    pub exams: Vec<Exam>,
    pub students: Vec<Student>,
    /// In order of time.
    pub periods: Vec<Period>,
    /// The times at which they start, each once.
    pub moments: Vec<i64>,
    /// Without any, seats are not planned.
    pub rooms: Vec<Room>,
    /// How many there are beside group 0, which is everyone else. Their names are not kept, since
    /// they may tell of an illness.
    pub groups: usize,
    pub rules: Vec<Rule>,
    pub weights: ByCost,
    /// The `Spread` of two exams that are 1, 2, … periods apart.
    pub spread: Vec<i64>,
    /// So many of the largest exams should not be in so many of the last periods.
    pub large_exams: usize,
    pub late_periods: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Exam {
    pub name: String,
    pub title: String,
    /// 0 if it is not known.
    pub minutes: u32,
    /// The rest follows from the students, in `Problem::index_students`.
    pub students: Vec<u32>,
    /// With the longest extra time of any of them.
    pub minutes_needed: u32,
    /// Each group that takes it, with its number of students.
    pub sittings: Vec<(usize, u32)>,
    pub is_large: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Student {
    pub name: String,
    pub exams: Vec<u32>,
    pub group: usize,
    pub extra_percent: f64,
    pub extra_minutes: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Period {
    pub name: String,
    pub date: Option<NaiveDate>,
    pub start: Option<NaiveTime>,
    pub minutes: Option<u32>,
    pub penalty: i64,
    /// Follows from the rest, in `Problem::set_periods`.
    pub timing: Timing,
}

/// When an exam is, as an output gives it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct When {
    pub period: String,
    pub date: Option<NaiveDate>,
    pub start: Option<NaiveTime>,
}

#[derive(Clone, Debug, Default)]
pub struct Room {
    pub name: String,
    pub seats: u32,
    pub penalty: i64,
    pub group: usize,
    pub unavailable: Vec<usize>,
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub exam: usize,
    pub kind: RuleKind,
    /// Where it stands in its file.
    pub lines: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RuleKind {
    Together(usize),
    Apart(usize),
    Before(usize),
    InPeriod(usize),
    NotInPeriod(usize),
    ByPeriod(usize),
    /// The students of these rooms' group sit nowhere else.
    InRooms(Vec<usize>),
    Alone,
}

/// Where an exam is held: its period, and each room with the students placed there.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Placement {
    pub period: usize,
    pub seats: SmallVec<(usize, u32), 2>,
}

/// One placement for each exam.
pub type Timetable = Vec<Placement>;

/// For each exam, and each of its students in turn: their room, if they have one.
pub type Seating = Vec<Vec<Option<usize>>>;

impl Rule {
    /// Its own, and any other that it names.
    pub fn exams(&self) -> impl Iterator<Item = usize> {
        let other = match self.kind {
            RuleKind::Together(other) | RuleKind::Apart(other) | RuleKind::Before(other) => {
                Some(other)
            }
            RuleKind::InPeriod(_)
            | RuleKind::NotInPeriod(_)
            | RuleKind::ByPeriod(_)
            | RuleKind::InRooms(_)
            | RuleKind::Alone => None,
        };
        std::iter::once(self.exam).chain(other)
    }

    /// The one that it names.
    fn period(&self) -> Option<usize> {
        match self.kind {
            RuleKind::InPeriod(period)
            | RuleKind::NotInPeriod(period)
            | RuleKind::ByPeriod(period) => Some(period),
            RuleKind::Together(_)
            | RuleKind::Apart(_)
            | RuleKind::Before(_)
            | RuleKind::InRooms(_)
            | RuleKind::Alone => None,
        }
    }

    pub fn is_about_rooms(&self) -> bool {
        match self.kind {
            RuleKind::InRooms(_) | RuleKind::Alone => true,
            RuleKind::Together(_)
            | RuleKind::Apart(_)
            | RuleKind::Before(_)
            | RuleKind::InPeriod(_)
            | RuleKind::NotInPeriod(_)
            | RuleKind::ByPeriod(_) => false,
        }
    }
}

impl Student {
    pub fn has_extra_time(&self) -> bool {
        self.extra_minutes > 0 || self.extra_percent > 0.0
    }

    pub fn minutes_for(&self, exam: &Exam) -> u32 {
        let extra = (f64::from(exam.minutes) * self.extra_percent / 100.0 - 1e-9).ceil() as u32
            + self.extra_minutes;
        if exam.minutes == 0 { 0 } else { exam.minutes + extra }
    }
}

impl Period {
    pub fn begins(&self) -> Option<NaiveDateTime> {
        Some(self.date?.and_time(self.start?))
    }

    pub fn when(&self) -> When {
        When { period: self.name.clone(), date: self.date, start: self.start }
    }

    /// When a sitting of so many minutes ends, if that is known. 0 stands for the whole period.
    pub fn end_after(&self, minutes: u32) -> Option<NaiveTime> {
        let minutes = if minutes == 0 { self.minutes? } else { minutes };
        Some(self.start? + TimeDelta::minutes(minutes.into()))
    }

    pub fn fits(&self, exam: &Exam) -> bool {
        self.minutes.is_none_or(|minutes| exam.minutes_needed <= minutes)
    }
}

impl fmt::Display for When {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let name = Some(self.period.clone()).filter(|name| !name.is_empty());
        let day = self.date.map(|date| date.format("%a %-d %b %Y").to_string());
        let start = self.start.map(|start| start.format("%R").to_string());
        out.write_str(&Vec::from_iter([name, day, start].into_iter().flatten()).join(", "))
    }
}

/// An error completes a sentence that begins with the name.
pub fn time_zone(name: &str) -> Result<TimeZone, &'static str> {
    let zone = TimeZone::get(name).ok().filter(|zone| !zone.is_unknown());
    zone.ok_or("is not a time zone such as Europe/Dublin or America/New_York")
}

impl Problem {
    /// Fills in what follows from the students' exams, and marks this many exams as large.
    pub fn index_students(&mut self, large_exams: usize) {
        let mut sittings = vec![BTreeMap::new(); self.exams.len()];
        self.exams.iter_mut().for_each(|exam| exam.minutes_needed = exam.minutes);
        for (student, index) in self.students.iter_mut().zip(0..) {
            student.exams.sort_unstable();
            student.exams.dedup();
            for &place in &student.exams {
                let exam = &mut self.exams[place as usize];
                exam.students.push(index);
                exam.minutes_needed = exam.minutes_needed.max(student.minutes_for(exam));
                *sittings[place as usize].entry(student.group).or_insert(0) += 1;
            }
        }
        for (exam, mut sittings) in self.exams.iter_mut().zip(sittings) {
            if self.origin == Origin::Itc2007 {
                sittings.entry(0).or_insert(0);
            }
            if !self.rooms.is_empty() {
                exam.sittings = sittings.into_iter().collect();
            }
        }
        self.large_exams = large_exams;
        let mut by_size: Vec<&mut Exam> = self.exams.iter_mut().collect();
        by_size.sort_by_key(|exam| Reverse(exam.students.len()));
        by_size.into_iter().take(large_exams).for_each(|exam| exam.is_large = true);
    }

    /// Periods with no dates or limits. Toronto's count from 0.
    pub fn set_numbered_periods(&mut self, count: usize) {
        let numbers = usize::from(self.origin != Origin::Toronto)..;
        self.set_periods(
            numbers
                .take(count)
                .map(|number| Period { name: number.to_string(), ..Period::default() })
                .collect(),
        );
    }

    /// The least number of periods that has each one that a rule names.
    pub fn named_periods(&self) -> usize {
        self.rules.iter().filter_map(Rule::period).max().map_or(0, |last| last + 1)
    }

    pub fn can_split(&self) -> bool {
        self.origin != Origin::Itc2007
    }

    fn is_late(&self, exam: usize, period: usize) -> bool {
        self.exams[exam].is_large && period + self.late_periods >= self.periods.len()
    }

    fn spread(&self, first: usize, second: usize) -> i64 {
        self.spread.get(first.abs_diff(second).wrapping_sub(1)).copied().unwrap_or(0)
    }

    /// What it costs that one student has exams in these two periods.
    pub fn pair_cost(&self, first: usize, second: usize) -> i64 {
        self.closeness(first, second).map_or(0, |cost| self.weights[cost])
            + self.weights[Cost::Spread] * self.spread(first, second)
    }

    /// What it costs that an exam is in a period, whatever the others do.
    pub fn period_cost(&self, exam: usize, period: usize) -> i64 {
        self.weights[Cost::Period] * self.periods[period].penalty
            + self.weights[Cost::LargeLate] * i64::from(self.is_late(exam, period))
    }

    /// Each set of exams that could give three in a day, with its number of students.
    pub fn cohorts(&self) -> BTreeMap<&[u32], i64> {
        let has_long_day = self
            .periods
            .windows(3)
            .any(|three| three[0].date.is_some() && three[0].date == three[2].date);
        let mut cohorts = BTreeMap::new();
        if has_long_day && self.weights[Cost::ThreeInADay] > 0 {
            for student in self.students.iter().filter(|student| student.exams.len() >= 3) {
                *cohorts.entry(&student.exams[..]).or_default() += 1;
            }
        }
        cohorts
    }

    /// "B12, B14". A group is known by its rooms.
    pub fn rooms_in_words(&self, group: usize) -> String {
        let rooms = self.rooms.iter().filter(|room| room.group == group);
        listed(&Vec::from_iter(rooms.map(|room| room.name.clone())), MAX_ROOMS_LISTED)
    }

    /// Follows the word "students".
    pub fn group_in_words(&self, group: usize) -> String {
        if group == 0 { String::new() } else { format!(" for {}", self.rooms_in_words(group)) }
    }

    pub fn rule_in_words(&self, rule: &Rule) -> String {
        let exam = |exam: &usize| &self.exams[*exam].name;
        let period = |period: &usize| &self.periods[*period].name;
        let demand = match &rule.kind {
            RuleKind::Together(other) => format!("together with {}", exam(other)),
            RuleKind::Apart(other) => format!("apart from {}", exam(other)),
            RuleKind::Before(other) => format!("before {}", exam(other)),
            RuleKind::InPeriod(wanted) => format!("in period {}", period(wanted)),
            RuleKind::NotInPeriod(barred) => format!("not in period {}", period(barred)),
            RuleKind::ByPeriod(last) => format!("by period {}", period(last)),
            RuleKind::InRooms(rooms) => format!(
                "in room {}",
                Vec::from_iter(rooms.iter().map(|&room| self.rooms[room].name.as_str()))
                    .join(" or ")
            ),
            RuleKind::Alone => "alone in its rooms".to_owned(),
        };
        format!("{} {demand} ({})", exam(&rule.exam), lines_in_words(&rule.lines))
    }
}

/// "line 4", or "lines 4, 7 and 9".
pub fn lines_in_words(lines: &[usize]) -> String {
    match Vec::from_iter(lines.iter().map(usize::to_string)).split_last() {
        Some((last, others @ [_, ..])) => format!("lines {} and {last}", others.join(", ")),
        only => format!("line {}", only.map_or("", |(line, _)| line)),
    }
}
