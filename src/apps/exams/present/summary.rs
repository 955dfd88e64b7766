//! The summary in human terms.

use std::io::{self, Write};

use csp::Status;

use super::{Presentation, Row};
use crate::exams::problem::Origin;
use crate::exams::weights::Cost;
use crate::io::report::counted;

const MAX_LINES: usize = 50;
const MAX_EXAMS_PRINTED: usize = 40;
pub const FOR_STUDENTS: [(Cost, &str); 4] = [
    (Cost::BackToBack, "Students with back-to-back exams"),
    (Cost::TwoInADay, "Students with two in a day, not back to back"),
    (Cost::ThreeInADay, "Students with three or more in a day"),
    (Cost::ConsecutiveDays, "Students with exams on consecutive days"),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// Long lists are cut short.
    Brief,
    Whole,
}

fn write_list(
    mut out: impl Write,
    lines: impl ExactSizeIterator<Item = String>,
    detail: Detail,
) -> io::Result<()> {
    let shown = match detail {
        Detail::Brief => MAX_LINES,
        Detail::Whole => lines.len(),
    };
    let hidden = lines.len().saturating_sub(shown);
    let more =
        (hidden > 0).then(|| format!("… and {hidden} more, which a .txt or .json output lists"));
    lines.take(shown).chain(more).try_for_each(|line| writeln!(out, "  {line}"))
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
        let problem = self.problem;
        let verdict = &self.solved.verdict;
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

    pub fn write_changes(&self, mut out: impl Write, detail: Detail) -> io::Result<()> {
        let Some(changes) = self.changes else { return Ok(()) };
        writeln!(out, "\n{}", self.changes_in_brief(changes))?;
        write_list(out, self.change_lines(changes).into_iter(), detail)
    }

    fn write_summary(&self, mut out: impl Write, detail: Detail) -> io::Result<()> {
        let problem = self.problem;
        let verdict = &self.solved.verdict;
        if let Some(conflict) = &self.solved.conflict {
            writeln!(
                out,
                "There is no valid timetable. {}\n\nThe least bad one that was found follows.",
                conflict.words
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
            detail,
        )?;
        writeln!(
            out,
            "{} timetable for {}.",
            if self.is_valid() { "A valid" } else { "An invalid" },
            self.sizes()
        )?;
        match self.periods_bound {
            Some(_) if !self.is_valid() => {}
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
        writeln!(out, "Stamp {}.", self.stamp)?;
        self.write_changes(out, detail)
    }

    /// The summary, and each period with its exams if they are few enough to read or the text is whole.
    pub fn write_text(&self, mut out: impl Write, detail: Detail) -> io::Result<()> {
        self.write_summary(&mut out, detail)?;
        if detail == Detail::Brief && self.problem.exams.len() > MAX_EXAMS_PRINTED {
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
