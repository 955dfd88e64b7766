//! One self-contained page: the timetable as a grid, room use, and a look-up by student.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use maud::{DOCTYPE, Html, html};
use serde_json::json;

use super::public::Discretion;
use super::{Presentation, Row};
use crate::io::report::counted;

/// Periods without dates are laid out this many across.
const ACROSS: usize = 4;

impl Presentation<'_> {
    fn title(&self) -> &str {
        self.problem.title.as_deref().unwrap_or("Exam timetable")
    }

    fn period_card(
        &self,
        period: usize,
        rows: &[Row],
        faults: &[Vec<&str>],
        discretion: &Discretion,
    ) -> Html {
        let details = &self.problem.periods[period];
        let rows = &rows[rows.partition_point(|row| row.period < period)
            ..rows.partition_point(|row| row.period <= period)];
        html! {
            section.period {
                h4 {
                    @if let Some(start) = details.start { (start.format("%R")) " " small { (details.name) } } @else { "Period " (details.name) }
                }
                @for own in rows.chunk_by(|a, b| a.exam == b.exam) {
                    @let exam = &self.problem.exams[own[0].exam];
                    div.exam.broken[!faults[own[0].exam].is_empty()] {
                        b { (exam.name) } " " (exam.title)
                        @if exam.minutes > 0 { " " span.length { (exam.minutes) " min" } }
                        div.rooms {
                            @if discretion.hides_seats { (discretion.rooms(own)) } @else {
                                @for (place, row) in own.iter().enumerate() {
                                    @if place > 0 { " · " }
                                    @if row.room.is_some() { (self.room_name(row)) " (" (row.seats) ")" } @else { (counted(row.seats as usize, "student")) }
                                }
                            }
                        }
                    }
                }
            }
        }
    }

    fn room_use(&self, rows: &[Row]) -> Html {
        let problem = self.problem;
        let mut loads = BTreeMap::<(usize, usize), u32>::new();
        rows.iter()
            .filter_map(|row| Some(((row.room?, row.period), row.seats)))
            .for_each(|(cell, seats)| *loads.entry(cell).or_default() += seats);
        let used = BTreeSet::from_iter(loads.keys().map(|cell| cell.0));
        html! {
            h2 #rooms { "Room use" }
            p.hint { "Students in each room and period. Darker is fuller, and a dash is a room that is unavailable." }
            div.scroll { table.use {
                thead { tr { th { "Room" } th { "Seats" } @for (index, period) in problem.periods.iter().enumerate() { th title=(self.when(index).to_string()) { (period.name) } } } }
                @for (index, room) in used.iter().map(|&index| (index, &problem.rooms[index])) {
                    tr {
                        th { (room.name) } td { (room.seats) }
                        @for period in 0..problem.periods.len() {
                            @match loads.get(&(index, period)) {
                                Some(&load) => td style=(format!("--full:{:.2}", f64::from(load) / f64::from(room.seats.max(1)))) { (load) },
                                None => td { @if room.unavailable.contains(&period) { "–" } },
                            }
                        }
                    }
                }
            } }
        }
    }

    fn look_up(&self, rows: &[Row]) -> Html {
        let places = Vec::from_iter(rows.iter().map(|row| {
            let students = row.students.iter().map(|&student| &self.problem.students[student]);
            json!([
                self.when(row.period).to_string(),
                self.problem.exams[row.exam].name,
                self.room_name(row),
                Vec::from_iter(students.map(|own| json!([own.name, self.end(row, Some(own))])))
            ])
        }));
        html! {
            h2 { "Who sits where" }
            input #student type="search" placeholder="A student, or an exam" aria-label="A student, or an exam";
            table #seats data-places=(json!(places)) {}
        }
    }

    pub fn write_page(&self, mut out: impl Write) -> io::Result<()> {
        let problem = self.problem;
        let rows = self.rows();
        let faults = self.faults_by_exam();
        let periods: Vec<usize> = (0..problem.periods.len()).collect();
        let days: Vec<&[usize]> = periods
            .chunk_by(|&a, &b| {
                problem.periods[a].date == problem.periods[b].date
                    && (problem.periods[a].date.is_some() || b % ACROSS > 0)
            })
            .collect();
        let across = days.iter().map(|day| day.len()).max().unwrap_or(1).min(ACROSS);
        let discretion = self.discretion(!self.with_students);
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (self.title()) }
                    style { (Html::from_already_escaped_const(include_str!("page.css"))) }
                }
                body style=(format!("--across:{across}")) {
                    h1 { (self.title()) }
                    p.hint {
                        @if !discretion.hides_seats { (self.sizes()) ". " }
                        "Stamp " (self.stamp) "."
                        @if discretion.hides_seats { " If your own timetable gives another room, go there." }
                    }
                    @for warning in self.warnings() { p.warning { (warning) } }
                    @if !discretion.hides_causes {
                        @if let Some(conflict) = &self.solved.conflict { pre { (conflict.words) } }
                        @if !self.is_valid() { ul { @for fault in &self.solved.verdict.faults { li { (fault.words) } } } }
                    }
                    @if self.with_students { (self.look_up(&rows)) }
                    input #filter type="search" placeholder="Find an exam or a room" aria-label="Find an exam or a room";
                    @for day in days {
                        div.day {
                            @if let Some(date) = problem.periods[day[0]].date { h3 { (date.format("%A %-d %B %Y")) } }
                            div.periods { @for &period in day { (self.period_card(period, &rows, &faults, &discretion)) } }
                        }
                    }
                    @if !discretion.hides_seats {
                        @if !problem.rooms.is_empty() { (self.room_use(&rows)) }
                        h2 { "Summary" }
                        table { @for (label, count) in self.figures() { tr { th { (label) } td { (count) } } } }
                    }
                    script { (Html::from_already_escaped_const(include_str!("page.js"))) }
                }
            }
        };
        out.write_all(page.into_string().as_bytes())
    }
}
