//! A timetable from a table, or in a benchmark's solution format.

use std::path::Path;

use anyhow::{Result, ensure};

use super::schema::{DATE, ONE_EXAM, PERIOD, ROOM_IF_ANY, SEATS_TAKEN, START, TIMETABLE};
use crate::exams::problem::{MAX_PERIODS, MAX_SEATS, Origin, Period, Placement, Problem};
use crate::input::{Source, extension};
use crate::table::{Book, Cell, Hours, Names, Row, Table};

/// Each suggestion of a name reads every name, so only early lines get one.
const MAX_LINE_WITH_SUGGESTION: usize = 1000;

/// A timetable that may not fit the session, after edits to either.
pub struct Draft {
    pub placements: Vec<Option<Placement>>,
    /// Rows that make no sense for this session.
    pub faults: Vec<String>,
}

/// A file that holds a timetable.
pub enum SavedTimetable {
    Solution(Source),
    Table(Box<Table>),
}

impl SavedTimetable {
    pub fn open(path: &Path, book: &mut Book) -> Result<Self> {
        Ok(match extension(path).as_str() {
            "sol" => {
                book.files.push(path.to_owned());
                SavedTimetable::Solution(Source::read(path)?)
            }
            _ => SavedTimetable::Table(book.read_beside(path, &TIMETABLE)?.into()),
        })
    }

    pub fn draft(&self, problem: &Problem) -> Result<Draft> {
        let mut draft = Draft { placements: vec![None; problem.exams.len()], faults: vec![] };
        match self {
            SavedTimetable::Solution(source) => draft.read_solution(problem, source)?,
            SavedTimetable::Table(table) => draft.read_rows(problem, table)?,
        }
        Ok(draft)
    }
}

impl Draft {
    fn read_solution(&mut self, problem: &Problem, source: &Source) -> Result<()> {
        ensure!(
            problem.origin != Origin::Tables,
            "a .sol file goes with a Toronto or ITC2007 instance"
        );
        let exams = Names::of("exam", problem.exams.iter().map(|exam| &exam.name));
        for (index, mut line) in source.lines().enumerate() {
            let is_toronto = problem.origin == Origin::Toronto;
            let name =
                if is_toronto { line.number("an exam", 0..=i64::MAX)? } else { index as i64 }
                    .to_string();
            let exam =
                exams.get(&name).ok_or_else(|| line.error(format!("there is no exam {name}")))?;
            let mut placement = Placement {
                period: line.number("a period", 0..=MAX_PERIODS as i64)? as usize,
                ..Placement::default()
            };
            if !is_toronto {
                let room = line.number("a room", 0..=problem.rooms.len() as i64 - 1)? as usize;
                placement.seats.push((room, problem.exams[exam].students.len() as u32));
            }
            line.end()?;
            if placement.period >= problem.periods.len() {
                self.faults.push(format!(
                    "line {}: there is no period {}",
                    line.line(),
                    placement.period
                ));
            } else if self.placements[exam].replace(placement).is_some() {
                self.faults.push(format!("line {}: exam {name} is listed twice", line.line()));
            }
        }
        Ok(())
    }

    fn read_rows(&mut self, problem: &Problem, table: &Table) -> Result<()> {
        let exams = Names::of("exam", problem.exams.iter().map(|exam| &exam.name));
        let periods = Names::of("period", problem.periods.iter().map(|period| &period.name));
        let rooms = Names::of("room", problem.rooms.iter().map(|room| &room.name));
        for row in table.rows() {
            let exam = self.find(&exams, row, row.get(&ONE_EXAM));
            let period = self.find(&periods, row, row.get(&PERIOD));
            let has_room = !row.get(&ROOM_IF_ANY).is_empty() && !problem.rooms.is_empty();
            let room = if has_room { self.find(&rooms, row, row.get(&ROOM_IF_ANY)) } else { None };
            let Some((exam, period)) = exam.zip(period) else { continue };
            let mut fault =
                |words: String| self.faults.push(format!("line {}: {words}", row.line()));
            let name = &problem.exams[exam].name;
            if contradicts(row, &problem.periods[period]) {
                let period = &problem.periods[period].name;
                fault(format!("the date or start of {name} is not that of period {period}"));
            }
            let placement =
                self.placements[exam].get_or_insert(Placement { period, ..Placement::default() });
            if placement.period != period {
                fault(format!("{name} is in two periods"));
            } else if let Some(room) = room {
                let mut sittings = problem.exams[exam].sittings.iter();
                let sitting = sittings.find(|sitting| sitting.0 == problem.rooms[room].group);
                let count = row.get(&SEATS_TAKEN).integer(0..=MAX_SEATS)?;
                let count =
                    count.map_or(sitting.map_or(0, |sitting| sitting.1), |count| count as u32);
                if placement.seats.iter().any(|share| share.0 == room) {
                    fault(format!("{name} is in {} twice", problem.rooms[room].name));
                } else {
                    placement.seats.push((room, count));
                }
            }
        }
        Ok(())
    }

    /// An unknown name is a fault of the timetable, not of the file.
    fn find(&mut self, names: &Names, row: Row, cell: Cell) -> Option<usize> {
        let found = names.get(cell.text);
        if found.is_none() {
            let words = if row.line() < MAX_LINE_WITH_SUGGESTION {
                names.complaint(cell.text)
            } else {
                format!("{:.60?} is unknown", cell.text)
            };
            self.faults.push(format!("line {}: {words}", row.line()));
        }
        found
    }
}

/// Whoever edits only the period would publish the old date. An unclear one is let pass.
fn contradicts(row: Row, period: &Period) -> bool {
    let date = row.get(&DATE).date().unwrap_or(None).map(|(date, _)| date);
    let start = row.get(&START).time(Hours::Any).unwrap_or(None);
    date.zip(period.date).is_some_and(|(own, its)| own != its)
        || start.zip(period.start).is_some_and(|(own, its)| own != its)
}
