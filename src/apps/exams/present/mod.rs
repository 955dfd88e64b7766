//! A timetable for people and for programs. Nothing here names a student unless it is asked to.

mod calendar;
mod changes;
mod data;
mod file_names;
mod formats;
mod page;
mod public;
mod sheets;
mod summary;

use std::cmp::Reverse;

use chrono::{NaiveTime, Timelike};

use super::changes::Changes;
use super::problem::{Placement, Problem, Student, When};
use super::seating::seat_students;
use super::sitting::Sitting;
use super::solve::Solved;
use super::stamp::{StampedRow, stamp_of_rows, with_seating};
use crate::io::table::Account;
pub use calendar::Revision;
pub use formats::{FORMATS, writer};
pub use summary::Detail;

pub const STAFF_ONLY: &str = "For staff only: it names students.";
pub const NOT_VALID: &str = "NOT VALID: do not publish. This timetable breaks hard rules.";

pub struct Presentation<'a> {
    pub problem: &'a Problem,
    pub solved: &'a Solved,
    /// If it was planned again.
    pub changes: Option<&'a Changes<'a>>,
    pub stamp: &'a str,
    pub revision: Revision,
    /// If the number of periods was chosen: a lower bound on it.
    pub periods_bound: Option<usize>,
    pub with_students: bool,
    pub account: &'a Account,
}

/// One exam in one room, or in none.
struct Row {
    exam: usize,
    period: usize,
    room: Option<usize>,
    seats: u32,
    /// Only with students.
    students: Vec<usize>,
}

fn clock(time: Option<NaiveTime>) -> String {
    time.map_or(String::new(), |time| format!("{:02}:{:02}", time.hour(), time.minute()))
}

/// By period, and then by exam. Students are in order of name.
fn rows(problem: &Problem, solved: &Solved, with_students: bool) -> Vec<Row> {
    let mut rows = vec![];
    for (exam, &Placement { period, ref seats }) in solved.timetable.iter().enumerate() {
        let entered = &problem.exams[exam].students;
        let mut shares = Vec::from_iter(seats.iter().map(|&(room, count)| (Some(room), count)));
        shares.sort_by_key(|&(room, count)| (Reverse(count), room));
        let unseated = solved.seating[exam].iter().filter(|room| room.is_none()).count();
        if seats.is_empty() || unseated > 0 {
            shares.push((None, unseated as u32));
        }
        for (room, seats) in shares {
            let mut students = vec![];
            if with_students {
                let there =
                    entered.iter().zip(&solved.seating[exam]).filter(|seat| *seat.1 == room);
                students.extend(there.map(|seat| *seat.0 as usize));
                students.sort_by_key(|&student| &problem.students[student].name);
            }
            rows.push(Row { exam, period, room, seats, students });
        }
    }
    rows.sort_by_key(|row| (row.period, &problem.exams[row.exam].name));
    rows
}

pub fn sittings(problem: &Problem, solved: &Solved, with_students: bool) -> Vec<Sitting> {
    let sitting = |row: Row| {
        let exam = &problem.exams[row.exam];
        let period = &problem.periods[row.period];
        Sitting {
            exam: exam.name.clone(),
            period: period.name.clone(),
            room: row.room.map(|room| problem.rooms[room].name.clone()),
            seats: row.seats,
            students: row
                .students
                .iter()
                .map(|&student| problem.students[student].name.clone())
                .collect(),
            date: period.date,
            start: period.start,
            end: period.end_after(exam.minutes),
        }
    };
    rows(problem, solved, with_students).into_iter().map(sitting).collect()
}

/// The same for every output of one timetable.
pub fn stamp(problem: &Problem, solved: &Solved) -> String {
    let whens = Vec::from_iter(problem.periods.iter().map(|period| period.when()));
    let room_name = |room: Option<usize>| room.map_or("", |room| &problem.rooms[room].name);
    let stamped = rows(problem, solved, false).into_iter().map(|row| StampedRow {
        exam: &problem.exams[row.exam].name,
        when: &whens[row.period],
        minutes: problem.exams[row.exam].minutes,
        room: room_name(row.room),
        seats: row.seats,
    });
    let by_name = seat_students(problem, &solved.timetable, |_, _| None);
    let mut reseated = vec![];
    for ((exam, rooms), usual) in problem.exams.iter().zip(&solved.seating).zip(by_name) {
        for place in (0..rooms.len()).filter(|&place| rooms[place] != usual[place]) {
            let student = &problem.students[exam.students[place] as usize];
            reseated.push([&exam.name, &student.name, room_name(rooms[place])]);
        }
    }
    with_seating(stamp_of_rows(stamped), &reseated)
}

impl Presentation<'_> {
    fn is_valid(&self) -> bool {
        self.solved.verdict.faults.is_empty()
    }

    /// What must be said above anything else.
    fn warnings(&self) -> impl Iterator<Item = &'static str> {
        [(!self.is_valid()).then_some(NOT_VALID), self.with_students.then_some(STAFF_ONLY)]
            .into_iter()
            .flatten()
    }

    fn rows(&self) -> Vec<Row> {
        rows(self.problem, self.solved, self.with_students)
    }

    /// For each student, the rows of their exams.
    fn rows_by_student<'r>(&self, rows: &'r [Row]) -> Vec<(&Student, Vec<&'r Row>)> {
        let mut own: Vec<(&Student, Vec<&Row>)> =
            self.problem.students.iter().map(|student| (student, vec![])).collect();
        rows.iter()
            .for_each(|row| row.students.iter().for_each(|&student| own[student].1.push(row)));
        own.retain(|(_, rows)| !rows.is_empty());
        own.sort_by_key(|&(student, _)| &student.name);
        own
    }

    fn room_name(&self, row: &Row) -> &str {
        row.room.map_or("", |room| &self.problem.rooms[room].name)
    }

    /// Empty if the period has none.
    fn date(&self, period: usize) -> String {
        self.problem.periods[period].date.map_or(String::new(), |date| date.to_string())
    }

    fn start(&self, period: usize) -> String {
        clock(self.problem.periods[period].start)
    }

    /// That of one student, or of those with no extra time. It is empty if it is not known.
    fn end(&self, row: &Row, student: Option<&Student>) -> String {
        let exam = &self.problem.exams[row.exam];
        let minutes = student.map_or(exam.minutes, |student| student.minutes_for(exam));
        clock(self.problem.periods[row.period].end_after(minutes))
    }

    fn when(&self, period: usize) -> When {
        self.problem.periods[period].when()
    }

    /// For each exam, the hard rules that it takes part in breaking.
    fn faults_by_exam(&self) -> Vec<Vec<&str>> {
        let mut faults = vec![vec![]; self.problem.exams.len()];
        self.solved.verdict.faults.iter().for_each(|fault| {
            fault.exams.iter().for_each(|&exam| faults[exam].push(fault.words.as_str()))
        });
        faults
    }
}
