//! A timetable for programs: JSON, and the benchmarks' solution formats.

use std::io::{self, Write};

use serde_json::{Map, Value, json};

use super::Presentation;
use super::summary::FOR_STUDENTS;
use crate::exams::problem::{Origin, Placement};
use crate::exams::weights::Cost;

impl Presentation<'_> {
    pub fn write_json(&self, mut out: impl Write) -> io::Result<()> {
        let problem = self.problem;
        let verdict = &self.solved.verdict;
        let named = |mut value: Value, students: &[usize]| {
            if self.with_students {
                value["students"] = self.names(students).into();
            }
            value
        };
        let or_null = |text: &str| json!(Some(text).filter(|text| !text.is_empty()));
        let timetable = self.rows().into_iter().map(|row| {
            let [date, start, end] =
                [self.date(row.period), self.start(row.period), self.end(&row, None)]
                    .map(|text| or_null(&text));
            let exam = &problem.exams[row.exam].name;
            let period = &problem.periods[row.period].name;
            let fields = json!({
                "exam": exam, "period": period, "date": date, "start": start, "end": end,
                "room": or_null(self.room_name(&row)), "seats": row.seats,
            });
            named(fields, &row.students)
        });
        let costs: Map<String, Value> = Cost::all()
            .map(|cost| {
                (cost.name().to_owned(), (verdict.occurrences[cost] * problem.weights[cost]).into())
            })
            .collect();
        let students: Map<String, Value> = FOR_STUDENTS
            .iter()
            .map(|(cost, _)| (cost.name().to_owned(), verdict.students[*cost].into()))
            .collect();
        let fields = [
            ("stamp", json!(self.stamp)),
            ("warning", or_null(&Vec::from_iter(self.warnings()).join(" "))),
            ("reason", json!(self.solved.conflict.as_ref().map(|conflict| &conflict.words))),
            (
                "faults",
                verdict
                    .faults
                    .iter()
                    .map(|fault| named(json!({ "fault": fault.words }), &fault.students))
                    .collect(),
            ),
            ("cost_per_student", json!(self.cost_per_student())),
            ("periods", json!(problem.periods.len())),
            ("periods_bound", json!(self.periods_bound)),
            ("costs", costs.into()),
            ("students_with", students.into()),
        ];
        let mut object = self.solved.summary.json();
        object.extend(self.account.json());
        object.extend(
            fields
                .into_iter()
                .filter(|(_, value)| !value.is_null())
                .map(|(name, value)| (name.to_owned(), value)),
        );
        object.extend(self.changes.into_iter().flat_map(|changes| self.changes_json(changes)));
        object.insert("timetable".to_owned(), timetable.collect());
        out.write_all(format!("{}\n", Value::from(object)).as_bytes())
    }

    /// The benchmark's own solution format.
    pub fn write_solution(&self, mut out: impl Write) -> io::Result<()> {
        for (exam, Placement { period, seats }) in
            self.problem.exams.iter().zip(&self.solved.timetable)
        {
            match self.problem.origin {
                Origin::Itc2007 => {
                    writeln!(out, "{period}, {}", seats.first().map_or(0, |share| share.0))?
                }
                Origin::Toronto | Origin::Tables => writeln!(out, "{} {period}", exam.name)?,
            }
        }
        Ok(())
    }
}
