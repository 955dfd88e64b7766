//! Calendars (RFC 5545): one for the session, and one for each student.
//!
//! A calendar program replaces an event by one with the same UID and a higher SEQUENCE.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use chrono::{DateTime, Datelike, NaiveDateTime, TimeDelta, Utc};
use icalendar::{Calendar, CalendarDateTime, Component, Event, EventLike, EventStatus};
use uuid::Uuid;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::file_names::FileNames;
use super::{Presentation, Row};
use crate::exams::draft::SavedExam;
use crate::exams::problem::{Problem, USUAL_MINUTES};
use crate::io::table::key;

/// 2026 begins. A SEQUENCE has 31 bits, which count seconds for 68 years.
const FIRST_SECOND: i64 = 1_767_225_600;
/// Words of a title that tell versions apart, not sessions.
const VERSION_WORDS: [&str; 9] =
    ["draft", "provisional", "final", "revised", "amended", "updated", "version", "rev", "v"];

/// When calendars are written. Its second is their SEQUENCE, which so rises with no record of the
/// last one.
#[derive(Clone, Copy)]
pub struct Revision(DateTime<Utc>);

impl Revision {
    pub fn now() -> Self {
        Revision(SystemTime::now().into())
    }

    fn sequence(self) -> u32 {
        (self.0.timestamp() - FIRST_SECOND).clamp(0, i32::MAX.into()) as u32
    }

    /// Returns once any other revision would be a later one.
    pub fn wait_out(self) {
        let now = Revision::now();
        if now.0.timestamp() == self.0.timestamp() {
            let passed = Duration::from_nanos(now.0.timestamp_subsec_nanos().into());
            std::thread::sleep(Duration::from_secs(1).saturating_sub(passed));
        }
    }
}

/// A session is known by its year and its title, since any date in it may change.
fn session_id(problem: &Problem) -> Uuid {
    let year = problem.periods[0].date.map_or(0, |date| date.year());
    let title = key(problem.title.as_deref().unwrap_or_default());
    let is_version = |word: &str| VERSION_WORDS.contains(&word.trim_end_matches(char::is_numeric));
    let mut words = vec![];
    let mut follows_version = false;
    for word in title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()) {
        let numbers_version = follows_version && word.parse::<u8>().is_ok();
        follows_version = numbers_version || is_version(word);
        words.extend((!follows_version).then_some(word));
    }
    Uuid::new_v5(&Uuid::NAMESPACE_OID, format!("csp exams {year} {}", words.join(" ")).as_bytes())
}

fn plain(text: &str) -> String {
    text.trim().replace(char::is_control, " ")
}

/// The events of one calendar.
struct Events<'a> {
    shown: &'a Presentation<'a>,
    /// Each student's events are their own, lest the session's calendar overwrite their room.
    owner: Uuid,
    calendar: Calendar,
}

impl<'a> Events<'a> {
    fn new(shown: &'a Presentation, owner: Uuid, name: &str) -> Self {
        let mut calendar = Calendar::new();
        calendar.name(&plain(name));
        if let Some(zone) = shown.problem.time_zone.as_ref().and_then(|zone| zone.iana_name()) {
            calendar.timezone(zone);
        }
        Events { shown, owner, calendar }
    }

    /// In UTC, which needs no rules of the zone in the file. With no zone, times float: they are
    /// the same on every clock.
    fn times(&self, start: NaiveDateTime, minutes: u32) -> Result<[CalendarDateTime; 2]> {
        let length = TimeDelta::minutes(minutes.into());
        let Some(zone) = &self.shown.problem.time_zone else {
            return Ok([start, start + length].map(CalendarDateTime::from));
        };
        let on_the_clock = jiff::Timestamp::from_second(start.and_utc().timestamp())?;
        let instant = zone.to_timestamp(jiff::tz::Offset::UTC.to_datetime(on_the_clock))?;
        let start =
            DateTime::from_timestamp(instant.as_second(), 0).context("a date is out of range")?;
        Ok([start, start + length].map(CalendarDateTime::from))
    }

    fn event(&self, exam: &str, start: NaiveDateTime, minutes: u32) -> Result<Event> {
        let Presentation { revision, stamp, .. } = self.shown;
        let [start, end] = self.times(start, minutes)?;
        let mut event = Event::new();
        event.uid(&Uuid::new_v5(&self.owner, key(exam).as_bytes()).to_string());
        event.timestamp(revision.0).sequence(revision.sequence()).starts(start).ends(end);
        event.description(&format!("Timetable {stamp}"));
        Ok(event)
    }

    /// `minutes` is 0 if the exam has no length.
    fn add(&mut self, row: &Row, minutes: u32, rooms: &str) -> Result<()> {
        let exam = &self.shown.problem.exams[row.exam];
        let period = &self.shown.problem.periods[row.period];
        let start = period.begins().context("a calendar needs periods with a date and a start")?;
        let minutes = if minutes == 0 { period.timing.minutes } else { minutes };
        let mut event = self.event(&exam.name, start, minutes)?;
        let warning = if self.shown.is_valid() { "" } else { "NOT VALID:" };
        event.summary(&plain(&[warning, &exam.name, &exam.title].join(" ")));
        if !rooms.is_empty() {
            event.location(&plain(rooms));
        }
        self.calendar.push(event);
        Ok(())
    }

    /// An event that is only left out would stay in the student's calendar.
    fn cancel(&mut self, exam: &SavedExam) -> Result<()> {
        if let Some((date, start)) = exam.when.date.zip(exam.when.start) {
            let minutes = exam.minutes.unwrap_or(USUAL_MINUTES);
            let mut event = self.event(&exam.name, date.and_time(start), minutes)?;
            event
                .summary(&plain(&format!("Cancelled: {}", exam.name)))
                .status(EventStatus::Cancelled);
            self.calendar.push(event);
        }
        Ok(())
    }
}

/// What goes into one student's calendar.
#[derive(Default)]
struct Personal<'a> {
    /// Each with the student's own minutes.
    sittings: Vec<(&'a Row, u32)>,
    cancelled: Vec<&'a SavedExam>,
}

impl Presentation<'_> {
    /// It is for students, whatever else is for staff.
    pub fn write_calendar(&self, mut out: impl Write) -> Result<()> {
        let discretion = self.discretion(true);
        let name = self.problem.title.as_deref().unwrap_or("Exams");
        let mut events = Events::new(self, session_id(self.problem), name);
        for own in self.rows().chunk_by(|a, b| a.exam == b.exam) {
            events.add(&own[0], self.problem.exams[own[0].exam].minutes, &discretion.rooms(own))?;
        }
        let mut dropped = self.changes.iter().flat_map(|changes| &changes.earlier.dropped);
        dropped.try_for_each(|exam| events.cancel(exam))?;
        Ok(write!(out, "{}", events.calendar)?)
    }

    /// A ZIP file of personal calendars, with each student's own room and extra time.
    pub fn write_personal_calendars(&self, mut out: impl Write) -> Result<()> {
        let rows = self.rows();
        let mut students = BTreeMap::<&str, Personal>::new();
        for (student, own) in self.rows_by_student(&rows) {
            let minutes = |row: &Row| student.minutes_for(&self.problem.exams[row.exam]);
            let sittings = own.into_iter().map(|row| (row, minutes(row))).collect();
            students.insert(&student.name, Personal { sittings, cancelled: vec![] });
        }
        if let Some(changes) = self.changes {
            for exam in changes.earlier.exams.iter().flatten().chain(&changes.earlier.dropped) {
                for leaver in exam.shares.iter().flat_map(|share| &share.leavers) {
                    students.entry(leaver).or_default().cancelled.push(exam);
                }
            }
        }
        let session = session_id(self.problem);
        let mut names = FileNames::default();
        let mut archive = ZipWriter::new(Cursor::new(vec![]));
        let options = SimpleFileOptions::default().compression_level(Some(1));
        for (student, Personal { sittings, cancelled }) in students {
            let owner = Uuid::new_v5(&session, format!("student {}", key(student)).as_bytes());
            let mut events = Events::new(self, owner, &format!("Exams of {student}"));
            for (row, minutes) in sittings {
                events.add(row, minutes, self.room_name(row))?;
            }
            cancelled.into_iter().try_for_each(|exam| events.cancel(exam))?;
            archive.start_file(format!("for-staff-only/{}.ics", names.next(student)), options)?;
            archive.write_all(events.calendar.to_string().as_bytes())?;
        }
        Ok(out.write_all(archive.finish()?.get_ref())?)
    }
}
