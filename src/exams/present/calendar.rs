//! Calendars (RFC 5545): one for the session, and one for each student.

use std::collections::HashSet;
use std::io::{Cursor, Write};

use anyhow::Result;
use chrono::{DateTime, TimeDelta};
use icalendar::{Calendar, Component, Event, EventLike};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{Presentation, Row};

/// For an exam whose length is not known, in a period whose length is not known.
const USUAL_MINUTES: u32 = 60;

impl Presentation<'_> {
    /// `rows` are those of one exam. Times are local, with no zone, as the tables give them.
    fn event(&self, rows: &[&Row], minutes: u32) -> Option<Event> {
        let (exam, period) =
            (&self.problem.exams[rows[0].exam], &self.problem.periods[rows[0].period]);
        let (start, minutes) = (
            period.begins()?,
            Some(minutes)
                .filter(|&minutes| minutes > 0)
                .or(period.minutes)
                .unwrap_or(USUAL_MINUTES),
        );
        let words = [if self.is_valid() { "" } else { "NOT VALID:" }, &exam.name, &exam.title];
        let rooms: Vec<&str> =
            rows.iter().filter(|row| row.room.is_some()).map(|row| self.room_name(row)).collect();
        // The same exam keeps its identity when the session is planned again.
        let session = self.problem.periods[0].date?;
        let mut event = Event::new();
        event.uid(&format!(
            "csp-{session}-{}",
            String::from_iter(exam.name.bytes().map(|byte| format!("{byte:02x}")))
        ));
        event
            .timestamp(DateTime::from(std::time::SystemTime::now()))
            .starts(start)
            .ends(start + TimeDelta::minutes(minutes.into()));
        event.summary(&words.join(" ").trim().replace(char::is_control, " "));
        if !rooms.is_empty() {
            event.location(&rooms.join(", ").replace(char::is_control, " "));
        }
        Some(event)
    }

    pub fn write_calendar(&self, mut out: impl Write) -> Result<()> {
        let rows = self.rows();
        let events = rows.chunk_by(|a, b| a.exam == b.exam).filter_map(|own| {
            self.event(&Vec::from_iter(own), self.problem.exams[own[0].exam].minutes)
        });
        Ok(write!(out, "{}", Calendar::from_iter(events).name("Exams"))?)
    }

    /// A ZIP file of personal calendars, with each student's own room and extra time.
    pub fn write_personal_calendars(&self, mut out: impl Write) -> Result<()> {
        let (rows, mut archive, mut taken) =
            (self.rows(), ZipWriter::new(Cursor::new(vec![])), HashSet::new());
        let options = SimpleFileOptions::default().compression_level(Some(1));
        for (student, own) in self.rows_by_student(&rows) {
            let plain: String = student
                .name
                .chars()
                .take(100)
                .map(|c| if c.is_alphanumeric() || c == '-' { c } else { '_' })
                .collect();
            let mut names = (1..)
                .map(|copy| if copy == 1 { plain.clone() } else { format!("{plain} ({copy})") });
            let name = names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default();
            archive.start_file(format!("for-staff-only/{name}.ics"), options)?;
            let events = own.into_iter().filter_map(|row| {
                self.event(&[row], student.minutes_for(&self.problem.exams[row.exam]))
            });
            archive
                .write_all(Calendar::from_iter(events).name("My exams").to_string().as_bytes())?;
        }
        Ok(out.write_all(archive.finish()?.get_ref())?)
    }
}
