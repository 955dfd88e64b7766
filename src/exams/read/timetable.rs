//! A timetable from a table, or in a benchmark's solution format.

use std::path::Path;

use anyhow::{Result, ensure};

use super::tables::{EXAM, PERIOD, ROOM, SEATS};
use crate::exams::problem::{MAX_PERIODS, MAX_SEATS, Origin, Placement, Problem};
use crate::input::{Source, extension};
use crate::table::{Names, Sheet, Table};

/// Each suggestion of a name reads every name, so only early lines get one.
const MAX_LINE_WITH_SUGGESTION: usize = 1000;

/// A timetable that may not fit the session, after edits to either.
pub struct Draft {
    pub placements: Vec<Option<Placement>>,
    /// Rows that make no sense for this session.
    pub faults: Vec<String>,
}

pub fn read_timetable(problem: &Problem, path: &Path) -> Result<Draft> {
    let mut draft = Draft { placements: vec![None; problem.exams.len()], faults: vec![] };
    if extension(path) == "sol" {
        draft.read_solution(problem, &Source::read(path)?)?;
    } else {
        draft.read_rows(
            problem,
            &Table::new(
                Sheet::open(path)?,
                &[EXAM, PERIOD],
                &[ROOM, SEATS, &["date"], &["start"]],
            )?,
        )?;
    }
    Ok(draft)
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
        let names = [
            Names::of("exam", problem.exams.iter().map(|exam| &exam.name)),
            Names::of("period", problem.periods.iter().map(|period| &period.name)),
            Names::of("room", problem.rooms.iter().map(|room| &room.name)),
        ];
        let order = table.day_order(4);
        for row in table.rows() {
            let wanted = if row.text(2).is_empty() || problem.rooms.is_empty() { 2 } else { 3 };
            let found = [0, 1, 2].map(|column| names[column].get(row.text(column)));
            let mut fault =
                |words: String| self.faults.push(format!("line {}: {words}", row.line()));
            for column in (0..wanted).filter(|&column| found[column].is_none()) {
                let text = row.text(column);
                fault(if row.line() < MAX_LINE_WITH_SUGGESTION {
                    names[column].complaint(text)
                } else {
                    format!("{text:.60?} is unknown")
                });
            }
            let [Some(exam), Some(period), room] = found else { continue };
            let (name, named) = (&problem.exams[exam].name, &problem.periods[period]);
            // Whoever edits only the period would publish the old date. An unclear one is let pass.
            let (date, start) = (
                row.date(4, order).unwrap_or(None).map(|(date, _)| date),
                row.time(5).unwrap_or(None),
            );
            if date.zip(named.date).is_some_and(|(a, b)| a != b)
                || start.zip(named.start).is_some_and(|(a, b)| a != b)
            {
                fault(format!("the date or start of {name} is not that of period {}", named.name));
            }
            let placement =
                self.placements[exam].get_or_insert(Placement { period, ..Placement::default() });
            if placement.period != period {
                fault(format!("{name} is in two periods"));
            } else if let Some(room) = room {
                let sitting = problem.exams[exam]
                    .sittings
                    .iter()
                    .find(|sitting| sitting.0 == problem.rooms[room].group);
                let count = row
                    .integer(3, 0..=MAX_SEATS)?
                    .map_or(sitting.map_or(0, |sitting| sitting.1), |count| count as u32);
                if placement.seats.iter().any(|share| share.0 == room) {
                    fault(format!("{name} is in {} twice", problem.rooms[room].name));
                } else {
                    placement.seats.push((room, count));
                }
            }
        }
        Ok(())
    }
}
