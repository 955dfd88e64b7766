//! The timetable as CSV, and as a workbook.

use std::io::Write;

use anyhow::Result;

use super::{Presentation, Row};
use crate::exams::problem::Student;
use crate::exams::read::{BY_PERIOD, BY_ROOM, BY_STUDENT};
use crate::io::table::write::{Cell, Grid, write_workbook};

/// On the sheet of students, after the room.
const END_COLUMN: usize = 6;

impl Presentation<'_> {
    fn cell(&self, row: &Row, column: &str) -> Cell {
        let exam = &self.problem.exams[row.exam];
        let number = |number: Option<u32>| {
            number.map_or(Cell::text(""), |number| Cell::Number(number.into()))
        };
        match column.to_lowercase().as_str() {
            "exam" => Cell::text(&exam.name),
            "title" => Cell::text(&exam.title),
            "period" => Cell::text(&self.problem.periods[row.period].name),
            "date" => Cell::Text(self.date(row.period)),
            "start" => Cell::Text(self.start(row.period)),
            "room" => Cell::text(self.room_name(row)),
            "stamp" => Cell::text(self.stamp),
            "minutes" => number(Some(exam.minutes).filter(|&minutes| minutes > 0)),
            "capacity" => number(row.room.map(|room| self.problem.rooms[room].seats)),
            _ => number(Some(row.seats)),
        }
    }

    /// If the timetable is not valid, a last column says so, with what each exam breaks.
    fn grid<'r>(
        &self,
        title: &'static str,
        columns: &[&str],
        rows: impl Iterator<Item = &'r Row>,
    ) -> Grid {
        let faults = self.faults_by_exam();
        let cells = |row: &Row| {
            let fault = (!self.is_valid()).then(|| {
                Cell::Text(faults[row.exam].iter().take(20).copied().collect::<Vec<_>>().join("; "))
            });
            columns.iter().map(|column| self.cell(row, column)).chain(fault).collect()
        };
        let mut grid = Grid::new(title, columns, rows.map(cells));
        grid.header.extend((!self.is_valid()).then(|| "NOT VALID: faults".to_owned()));
        grid
    }

    pub fn write_csv(&self, out: impl Write) -> Result<()> {
        let rows = self.rows();
        let mut grid =
            self.grid("", &["exam", "period", "date", "start", "room", "seats"], rows.iter());
        if self.with_students {
            grid.header.push("students (for staff only)".to_owned());
            grid.rows.iter_mut().zip(&rows).for_each(|(cells, row)| {
                cells.push(Cell::Text(self.names(&row.students).join("; ")))
            });
        }
        // Later columns come last, for programs that go by place.
        grid.header.extend(["minutes", "stamp"].map(String::from));
        for (cells, row) in grid.rows.iter_mut().zip(&rows) {
            cells.extend(["minutes", "stamp"].map(|column| self.cell(row, column)));
        }
        grid.write_csv(out)
    }

    /// Each sheet that shows the timetable can be edited, and read back.
    pub fn write_workbook(&self, out: impl Write) -> Result<()> {
        let problem = self.problem;
        let rows = self.rows();
        let has_titles = problem.exams.iter().any(|exam| !exam.title.is_empty());
        let columns = |all: &[&'static str]| {
            Vec::from_iter(all.iter().copied().filter(|&column| has_titles || column != "Title"))
        };
        let mut grids = vec![self.grid(
            BY_PERIOD,
            &columns(&[
                "Period", "Date", "Start", "Exam", "Title", "Minutes", "Room", "Seats", "Stamp",
            ]),
            rows.iter(),
        )];
        if !problem.rooms.is_empty() {
            let mut by_room: Vec<&Row> = rows.iter().filter(|row| row.room.is_some()).collect();
            by_room.sort_by_key(|row| row.room);
            grids.push(self.grid(
                BY_ROOM,
                &columns(&[
                    "Room", "Capacity", "Period", "Date", "Start", "Exam", "Title", "Minutes",
                    "Seats",
                ]),
                by_room.into_iter(),
            ));
        }
        if self.with_students {
            let seats: Vec<(&Student, &Row)> = self
                .rows_by_student(&rows)
                .into_iter()
                .flat_map(|(student, own)| own.into_iter().map(move |row| (student, row)))
                .collect();
            let mut grid = self.grid(
                BY_STUDENT,
                &["Exam", "Period", "Date", "Start", "Room"],
                seats.iter().map(|seat| seat.1),
            );
            grid.header.insert(0, "Student".to_owned());
            grid.header.insert(END_COLUMN, "End".to_owned());
            for (cells, (student, row)) in grid.rows.iter_mut().zip(seats) {
                cells.insert(0, Cell::text(&student.name));
                cells.insert(END_COLUMN, Cell::Text(self.end(row, Some(student))));
            }
            grids.push(grid);
        }
        if let Some(changes) = self.changes {
            let lines =
                [self.changes_in_brief(changes)].into_iter().chain(self.change_lines(changes));
            // A cell holds 32,767 characters.
            let cells = lines.map(|line| vec![Cell::Text(format!("{line:.30000}"))]);
            grids.push(Grid::new("Changes", &["Changes"], cells));
        }
        let heading = format!("Exam timetable {}.", self.stamp);
        let remarks = self
            .warnings()
            .map(str::to_owned)
            .chain([heading.clone(), self.sizes()])
            .map(|remark| vec![Cell::Text(remark)]);
        let figures = self
            .figures()
            .into_iter()
            .map(|(label, count)| vec![Cell::text(label), Cell::Number(count)]);
        grids.push(Grid::new("Summary", &["Summary", "Number"], remarks.chain(figures)));
        write_workbook(
            &grids,
            &self.warnings().fold(heading, |heading, warning| format!("{heading} {warning}")),
            out,
        )
    }
}
