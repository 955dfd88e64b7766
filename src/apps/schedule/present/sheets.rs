//! A schedule as rows: CSV, a workbook and JSON.

use std::io::{self, Write};

use anyhow::Result;
use serde_json::{Value, json};

use super::Presentation;
use crate::io::json::JsonStream;
use crate::io::table::write::{Cell, Grid, write_workbook};
use crate::schedule::notes;

const COLUMNS: [&str; 9] =
    ["task", "start", "end", "resource", "job", "due", "late by", "note", "name"];
const BENCHMARK_COLUMNS: usize = 4;

impl Presentation<'_> {
    fn moment(&self, time: Option<i64>) -> Cell {
        time.map_or(Cell::text(""), |time| {
            self.problem.clock.date(time).map_or(Cell::Number(time), Cell::Moment)
        })
    }

    fn columns(&self) -> &'static [&'static str] {
        if self.problem.is_benchmark {
            &COLUMNS[..BENCHMARK_COLUMNS]
        } else {
            &COLUMNS[..COLUMNS.len() - usize::from(!self.analysis.has_titles)]
        }
    }

    /// The task, its start and its end.
    fn times(&self, task: usize) -> [Cell; 3] {
        let placement = self.schedule[task];
        let moment = |time| self.moment((!placement.is_dropped()).then_some(time));
        [
            Cell::text(&self.problem.tasks[task].name),
            moment(placement.start),
            moment(self.end(task)),
        ]
    }

    fn note(&self, index: usize) -> String {
        let task = &self.problem.tasks[index];
        let notes = [
            (self.schedule[index].is_dropped(), notes::LEFT_OUT),
            (task.is_moved(self.schedule[index]), notes::MOVED),
            (self.analysis.is_critical[index], notes::CRITICAL),
            (task.has_actual_end, notes::ACTUAL_END),
            (!task.note.is_empty(), &task.note),
        ];
        Vec::from_iter(notes.iter().filter(|note| note.0).map(|note| note.1)).join("; ")
    }

    fn row(&self, index: usize) -> Vec<Cell> {
        let task = &self.problem.tasks[index];
        let mut row = Vec::from(self.times(index));
        row.push(Cell::Text(self.team(index)));
        if !self.problem.is_benchmark {
            let lateness = Some(self.problem.lateness(self.schedule, index)).filter(|&by| by > 0);
            row.extend([
                Cell::text(&self.problem.jobs[task.job]),
                self.moment(task.due),
                lateness.map_or(Cell::text(""), Cell::Number),
                Cell::Text(self.note(index)),
            ]);
            row.extend(self.analysis.has_titles.then(|| Cell::text(&task.title)));
        }
        row
    }

    fn grid(&self, title: &'static str, tasks: impl IntoIterator<Item = usize>) -> Grid {
        Grid::new(title, self.columns(), tasks.into_iter().map(|task| self.row(task)))
    }

    /// With a copy of each end, by which a later run tells an edited end from a changed duration.
    fn editable_grid(&self, tasks: impl IntoIterator<Item = usize>) -> Grid {
        const END: usize = 2;
        let mut grid = self.grid("Schedule", tasks);
        if !self.problem.is_benchmark {
            grid.header.push("planned end".to_owned());
            grid.rows.iter_mut().for_each(|row| row.push(row[END].clone()));
        }
        grid
    }

    pub fn write_csv(&self, out: impl Write) -> Result<()> {
        self.editable_grid(0..self.schedule.len()).write_csv(out)
    }

    pub fn write_workbook(&self, out: impl Write) -> Result<()> {
        let resources = self.problem.resources.iter().zip(&self.analysis.users);
        let turns = resources.clone().flat_map(|(resource, users)| {
            users.iter().map(|&(task, amount)| {
                [&[Cell::text(&resource.name), Cell::Number(amount)], &self.times(task)[..]]
                    .concat()
            })
        });
        let loads = resources.zip(&self.analysis.busy).map(|((resource, users), &busy)| {
            vec![
                Cell::text(&resource.name),
                Cell::Number(resource.capacity),
                Cell::Number(users.len() as i64),
                Cell::Number(busy),
            ]
        });
        let grids = [
            self.editable_grid(self.kept().into_iter().chain(self.dropped())),
            Grid::new("By resource", &["resource", "amount", "task", "start", "end"], turns),
            self.grid("Late", self.late().into_iter().map(|late| late.0)),
            Grid::new("Load", &["resource", "capacity", "tasks", "busy, %"], loads),
            Grid::new(
                "Summary",
                &["summary"],
                self.findings().into_iter().map(|line| vec![Cell::Text(line)]),
            ),
        ];
        write_workbook(&grids, "Schedule", out)
    }

    pub fn write_json(&self, mut out: impl Write) -> io::Result<()> {
        let name = |task: usize| &self.problem.tasks[task].name;
        let goals = self
            .scores
            .iter()
            .map(|s| json!({ "goal": s.goal.name(), "value": s.value, "bound": s.bound, "tie_break": s.is_tie_break }));
        let lists = [
            ("goals", Value::from_iter(goals)),
            ("late", json!(Vec::from_iter(self.late().into_iter().map(|late| name(late.0))))),
            ("dropped", json!(Vec::from_iter(self.dropped().into_iter().map(name)))),
            ("bottleneck", json!(self.bottleneck().map(|r| &self.problem.resources[r].name))),
        ];
        let mut fields = self.fields.clone();
        fields.extend(lists.map(|(key, value)| (key.to_owned(), value)));
        // Row by row, since a tree of values for a large schedule is slow to build.
        let out = &mut out;
        let mut json = JsonStream::default();
        json.open_object(out)?;
        json.fields(out, &fields)?;
        json.key(out, "schedule")?;
        json.open_array(out)?;
        let keys = Vec::from_iter(self.columns().iter().map(|key| key.replace(' ', "_")));
        for task in (0..self.schedule.len()).filter(|&task| !self.schedule[task].is_dropped()) {
            json.open_object(out)?;
            for (key, cell) in keys.iter().zip(self.row(task)) {
                json.key(out, key)?;
                match cell {
                    Cell::Text(text) if text.is_empty() => json.value(out, &Value::Null)?,
                    Cell::Text(text) => json.string(out, &text)?,
                    Cell::Number(number) => json.integer(out, number)?,
                    Cell::Moment(moment) => {
                        json.string(out, &moment.format("%FT%R").to_string())?
                    }
                }
            }
            json.close_object(out)?;
        }
        json.close_array(out)?;
        json.close_object(out)?;
        writeln!(out)
    }
}
