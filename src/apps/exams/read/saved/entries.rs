//! The rows of one sheet of a saved timetable, as they are written.

use anyhow::Result;
use chrono::{NaiveTime, TimeDelta};
use rustc_hash::FxHashMap;

use crate::exams::problem::{MAX_SEATS, Problem, When};
use crate::exams::read::columns::{
    DATE, LENGTH_SHOWN, NAMES, ONE_EXAM, PERIOD, ROOM_IF_ANY, SEATS_TAKEN, STAMP, START,
};
use crate::exams::stamp::{StampedRow, split_stamp, stamp_of_rows};
use crate::io::table::values::{self, DayOrder, Unit};
use crate::io::table::{Cell, Hours, Names, Row, Seal, Table, key};

/// A name is looked for across at most this many semicolons.
const MAX_PARTS_OF_A_NAME: usize = 4;

/// One exam in one room, or in none.
#[derive(Clone)]
pub struct Entry<'a> {
    /// The first that gives it.
    pub row: Row<'a>,
    pub exam: &'a str,
    pub when: When,
    pub minutes: Option<u32>,
    pub room: &'a str,
    pub seats: Option<u32>,
    pub students: Vec<&'a str>,
}

pub struct Sheet<'a> {
    pub table: &'a Table,
    pub entries: Vec<Entry<'a>>,
    /// By the workbook's seal, or else by the stamp in its rows.
    pub seal: Seal,
}

/// The session's names, as a timetable may spell them.
pub struct Known<'a> {
    pub problem: &'a Problem,
    pub exams: Names,
    pub periods: Names,
    pub rooms: Names,
    /// It is empty unless the timetable names any.
    pub students: Names,
}

impl<'a> Known<'a> {
    pub fn new(problem: &'a Problem, tables: &[Table]) -> Self {
        let has_names = tables.iter().any(|table| table.has(&NAMES));
        let students = if has_names { &problem.students[..] } else { &[] };
        Known {
            problem,
            exams: Names::of("exam", problem.exams.iter().map(|exam| &exam.name)),
            periods: Names::of("period", problem.periods.iter().map(|period| &period.name)),
            rooms: Names::of("room", problem.rooms.iter().map(|room| &room.name)),
            students: Names::of("student", students.iter().map(|student| &student.name)),
        }
    }

    /// Semicolons part them, unless they belong to a student's name.
    fn names_in<'t>(&self, mut text: &'t str) -> Vec<&'t str> {
        let mut names = vec![];
        while !text.is_empty() {
            let ends = text.match_indices(';').map(|(end, _)| end).chain([text.len()]);
            let ends: Vec<usize> = ends.take(MAX_PARTS_OF_A_NAME).collect();
            let is_name = |&&end: &&usize| self.students.get_exactly(&text[..end]).is_some();
            let end = *ends[1..].iter().rfind(is_name).unwrap_or(&ends[0]);
            names.extend(Some(text[..end].trim()).filter(|name| !name.is_empty()));
            text = text.get(end + 1..).unwrap_or_default();
        }
        names
    }

    /// A column headed "students" may count them instead.
    fn counts_students(&self, table: &Table) -> bool {
        let cells = || table.rows().map(|row| row.get(&NAMES).text).filter(|text| !text.is_empty());
        !table.has(&SEATS_TAKEN)
            && !table.is_given()
            && table
                .place(&NAMES)
                .is_some_and(|place| table.heading(place).text.ends_with(['s', 'S']))
            && cells().all(|text| text.parse::<u32>().is_ok())
    }

    /// A spreadsheet may have saved the dates as 05/06/2027. The periods show the order.
    fn settle_day_order(&self, table: &Table) {
        if table.shown_day_order().is_some() {
            return;
        }
        let hits = |order| {
            let dates = table.place(&DATE).into_iter().flat_map(|place| table.sample(place));
            let dates = dates
                .filter_map(|text| values::date(values::split_clock(text).0, Some(order)).ok());
            dates
                .filter(|&date| self.problem.periods.iter().any(|own| own.date == Some(date)))
                .count()
        };
        match hits(DayOrder::DayFirst).cmp(&hits(DayOrder::MonthFirst)) {
            std::cmp::Ordering::Greater => table.assume_day_order(Some(DayOrder::DayFirst)),
            std::cmp::Ordering::Less => table.assume_day_order(Some(DayOrder::MonthFirst)),
            std::cmp::Ordering::Equal => {}
        }
    }

    /// The periods show whether 1:30 is in the afternoon.
    fn start(&self, cell: Cell) -> Result<Option<NaiveTime>> {
        if let Ok(time) = values::time(cell.text)
            && values::could_be_afternoon(cell.text)
        {
            let is_start =
                |time: &NaiveTime| self.problem.periods.iter().any(|own| own.start == Some(*time));
            if let Some(start) = [time, time + TimeDelta::hours(12)].into_iter().find(is_start) {
                return Ok(Some(start));
            }
        }
        cell.time(Hours::Any)
    }

    fn entry<'t>(&self, row: Row<'t>, counts_students: bool) -> Result<Entry<'t>> {
        let (date, clock) = row.get(&DATE).date()?.unzip();
        let start = match (self.start(row.get(&START))?, clock) {
            (None, Some(clock)) => self.start(clock)?.filter(|&time| time != NaiveTime::MIN),
            (start, _) => start,
        };
        let length = row.get(&LENGTH_SHOWN);
        let span = length.span(length.unit().unwrap_or(Unit::Minute))?;
        let seats = row.get(if counts_students { &NAMES } else { &SEATS_TAKEN });
        Ok(Entry {
            row,
            exam: row.get(&ONE_EXAM).text,
            when: When { period: row.get(&PERIOD).text.to_owned(), date, start },
            minutes: length.parse(|_| values::whole_minutes(span))?,
            room: row.get(&ROOM_IF_ANY).text,
            seats: seats.integer(0..=MAX_SEATS)?.map(|seats| seats as u32),
            students: if counts_students { vec![] } else { self.names_in(row.get(&NAMES).text) },
        })
    }

    /// Rows that give names in place of a count are gathered, as where each student has one.
    pub fn read_sheet<'t>(&self, table: &'t Table) -> Result<Sheet<'t>> {
        self.settle_day_order(table);
        let counts_students = self.counts_students(table);
        let mut entries: Vec<Entry> = vec![];
        let mut gathered = FxHashMap::default();
        for row in table.rows() {
            let mut entry = self.entry(row, counts_students)?;
            if entry.seats.is_some() || entry.students.is_empty() {
                entries.push(entry);
                continue;
            }
            let place = gathered.entry((key(entry.exam), entry.when.clone(), key(entry.room)));
            let students = std::mem::take(&mut entry.students);
            let place = *place.or_insert_with(|| {
                entries.push(entry);
                entries.len() - 1
            });
            entries[place].students.extend(students);
            entries[place].seats = Some(entries[place].students.len() as u32);
        }
        let mut sheet = Sheet { table, entries, seal: table.seal() };
        if let (Seal::Missing, Some(stamp)) = (sheet.seal, sheet.stamp()) {
            let own = stamp_of_rows(sheet.entries.iter().map(Entry::stamped));
            sheet.seal = if split_stamp(stamp).0 == own { Seal::Intact } else { Seal::Broken };
        }
        Ok(sheet)
    }
}

impl Entry<'_> {
    fn stamped(&self) -> StampedRow<'_> {
        StampedRow {
            exam: self.exam,
            when: &self.when,
            minutes: self.minutes.unwrap_or(0),
            room: self.room,
            seats: self.seats.unwrap_or(0),
        }
    }
}

impl<'a> Sheet<'a> {
    pub fn stamp(&self) -> Option<&'a str> {
        self.table.rows().map(|row| row.get(&STAMP).text).find(|stamp| !stamp.is_empty())
    }
}
