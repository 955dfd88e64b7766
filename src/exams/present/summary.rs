//! The summary in human terms.

use std::collections::BTreeSet;
use std::io::{self, Write};

use csp::Status;

use super::{Presentation, Row};
use crate::exams::problem::{Origin, Placement};
use crate::exams::weights::Cost;
use crate::report::counted;

const MAX_LINES: usize = 50;
pub const FOR_STUDENTS: [(Cost, &str); 4] = [
    (Cost::BackToBack, "Students with back-to-back exams"),
    (Cost::TwoInADay, "Students with two in a day, not back to back"),
    (Cost::ThreeInADay, "Students with three or more in a day"),
    (Cost::ConsecutiveDays, "Students with exams on consecutive days"),
];

/// An exam whose period or rooms have changed.
pub struct Move<'a> {
    pub exam: usize,
    pub from: &'a Placement,
    pub to: &'a Placement,
}

fn write_list(mut out: impl Write, lines: impl ExactSizeIterator<Item = String>) -> io::Result<()> {
    let hidden = lines.len().saturating_sub(MAX_LINES);
    let more = (hidden > 0).then(|| format!("… and {hidden} more, which --format json lists"));
    lines.take(MAX_LINES).chain(more).try_for_each(|line| writeln!(out, "  {line}"))
}

impl Presentation<'_> {
    pub(super) fn sizes(&self) -> String {
        let problem = self.problem;
        let sizes = [
            (problem.exams.len(), "exam"),
            (problem.students.len(), "student"),
            (problem.periods.len(), "period"),
            (problem.rooms.len(), "room"),
        ];
        Vec::from_iter(
            sizes.into_iter().filter(|size| size.0 > 0).map(|(count, noun)| counted(count, noun)),
        )
        .join(", ")
    }

    /// Only those that can arise in this session.
    pub(super) fn figures(&self) -> Vec<(&'static str, i64)> {
        let (problem, verdict) = (self.problem, &self.solved.verdict);
        let has_dates = problem.periods.iter().any(|period| period.date.is_some());
        let students = FOR_STUDENTS
            .into_iter()
            .take(if has_dates { 4 } else { 1 })
            .map(|(cost, label)| (label, verdict.students[cost]));
        let office = [
            (Cost::Split, "Extra rooms from splitting exams"),
            (Cost::MixedDurations, "Extra exam lengths in shared rooms"),
            (Cost::LargeLate, "Large exams late in the session"),
            (Cost::Period, "Period penalty points"),
            (Cost::Room, "Room penalty points"),
        ];
        students
            .chain(
                office
                    .into_iter()
                    .map(|(cost, label)| (label, verdict.occurrences[cost]))
                    .filter(|figure| figure.1 > 0),
            )
            .collect()
    }

    pub(super) fn cost_per_student(&self) -> Option<f64> {
        (self.problem.origin == Origin::Toronto)
            .then(|| self.solved.verdict.cost as f64 / self.problem.students.len() as f64)
    }

    pub(super) fn moves(&self) -> Vec<Move<'_>> {
        let rooms = |placement: &Placement| {
            BTreeSet::from_iter(placement.seats.iter().map(|share| share.0))
        };
        let pairs = self.earlier.iter().zip(&self.solved.timetable).enumerate();
        let moves =
            pairs.filter_map(|(exam, (from, to))| Some(Move { exam, from: from.as_ref()?, to }));
        moves
            .filter(|Move { from, to, .. }| from.period != to.period || rooms(from) != rooms(to))
            .collect()
    }

    pub(super) fn room_names(&self, placement: &Placement) -> Vec<&str> {
        placement.seats.iter().map(|share| self.problem.rooms[share.0].name.as_str()).collect()
    }

    fn write_moves(&self, mut out: impl Write) -> io::Result<()> {
        let (moves, new) =
            (self.moves(), self.earlier.iter().filter(|placement| placement.is_none()).count());
        let moved = moves.iter().filter(|change| change.from.period != change.to.period).count();
        writeln!(
            out,
            "\nMoved to another period: {moved}. Only to other rooms: {}. New: {new}.",
            moves.len() - moved
        )?;
        let line = |Move { exam, from, to }: &Move| {
            let place = |placement: &Placement| {
                if from.period == to.period {
                    self.room_names(placement).join(" + ")
                } else {
                    self.when(placement.period)
                }
            };
            format!("{}: {} → {}", self.problem.exams[*exam].name, place(from), place(to))
        };
        write_list(out, moves.iter().map(line))
    }

    pub fn write_summary(&self, mut out: impl Write) -> io::Result<()> {
        let (problem, verdict) = (self.problem, &self.solved.verdict);
        if let Some(obstacle) = &self.solved.obstacle {
            writeln!(
                out,
                "There is no valid timetable. {}\n\nThe least bad one that was found follows.",
                obstacle.words
            )?;
        }
        self.warnings().try_for_each(|warning| writeln!(out, "{warning}"))?;
        write_list(
            &mut out,
            verdict.faults.iter().map(|fault| {
                match self.with_students && !fault.students.is_empty() {
                    true => format!("{}: {}", fault.words, self.names(&fault.students).join(", ")),
                    false => fault.words.clone(),
                }
            }),
        )?;
        writeln!(
            out,
            "{} timetable for {}.",
            if self.is_valid() { "A valid" } else { "An invalid" },
            self.sizes()
        )?;
        match self.periods_bound.filter(|_| self.is_valid()) {
            Some(bound) if bound == problem.periods.len() => {
                writeln!(out, "No timetable has fewer periods.")?
            }
            Some(bound) => writeln!(
                out,
                "Those are the fewest periods that were found. No timetable has fewer than {bound}."
            )?,
            None => {}
        }
        writeln!(out)?;
        self.figures()
            .into_iter()
            .try_for_each(|(label, count)| writeln!(out, "  {label:46}{count:>7}"))?;
        let each = self
            .cost_per_student()
            .map_or(String::new(), |cost| format!(", or {cost:.6} per student"));
        let proof =
            if self.solved.summary.status == Status::Optimal { ", proved optimal" } else { "" };
        writeln!(out, "\nCost {}{each}{proof}.", verdict.cost)?;
        if self.earlier.is_empty() { Ok(()) } else { self.write_moves(out) }
    }

    /// The summary, and each period with its exams if they are few enough to read.
    pub fn write_text(&self, mut out: impl Write, max_exams: usize) -> io::Result<()> {
        self.write_summary(&mut out)?;
        if self.problem.exams.len() > max_exams {
            return writeln!(
                out,
                "\nFor the timetable itself, add -o timetable.html, .xlsx or .csv."
            );
        }
        let width =
            self.problem.exams.iter().map(|exam| exam.name.chars().count()).max().unwrap_or(0);
        for period in self.rows().chunk_by(|a, b| a.period == b.period) {
            writeln!(out, "\nPeriod {}", self.when(period[0].period))?;
            for rows in period.chunk_by(|a, b| a.exam == b.exam) {
                let place = |row: &Row| match row.room {
                    Some(_) => format!("{} in {}", row.seats, self.room_name(row)),
                    None => counted(row.seats as usize, "student"),
                };
                let places: Vec<String> = rows.iter().map(place).collect();
                writeln!(
                    out,
                    "  {:width$}  {}",
                    self.problem.exams[rows[0].exam].name,
                    places.join(", ")
                )?;
            }
        }
        Ok(())
    }

    pub fn names(&self, students: &[usize]) -> Vec<&str> {
        students.iter().map(|&student| self.problem.students[student].name.as_str()).collect()
    }
}
