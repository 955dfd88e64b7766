//! A schedule as rows: CSV, a workbook and JSON.

use std::io::{self, Write};

use anyhow::Result;
use serde_json::{Map, Value, json};

use super::Presentation;
use crate::table::write::{Cell, Grid, write_workbook};

const COLUMNS: [&str; 9] =
    ["task", "start", "end", "resource", "job", "due", "late by", "note", "name"];

impl Presentation<'_> {
    fn moment(&self, time: Option<i64>) -> Cell {
        time.map_or(Cell::text(""), |time| {
            self.problem.clock.date(time).map_or(Cell::Number(time), Cell::Moment)
        })
    }

    fn columns(&self) -> &'static [&'static str] {
        &COLUMNS[..if self.problem.is_benchmark {
            4
        } else {
            COLUMNS.len() - usize::from(!self.has_titles)
        }]
    }

    fn row(&self, index: usize) -> Vec<Cell> {
        let (task, placement) = (&self.problem.tasks[index], self.schedule[index]);
        let times = [placement.start, self.end(index)]
            .map(|time| self.moment((!placement.is_dropped()).then_some(time)));
        let mut row = Vec::from_iter([Cell::text(&task.name)].into_iter().chain(times));
        row.push(Cell::Text(self.team(index)));
        if !self.problem.is_benchmark {
            let notes = [
                (placement.is_dropped(), "left out"),
                (task.is_moved(placement), "moved"),
                (self.is_critical[index], "critical"),
            ];
            let lateness = Some(self.problem.lateness(self.schedule, index)).filter(|&by| by > 0);
            row.extend([
                Cell::text(&self.problem.jobs[task.job]),
                self.moment(task.due),
                lateness.map_or(Cell::text(""), Cell::Number),
                Cell::Text(Vec::from_iter(notes.iter().filter(|n| n.0).map(|n| n.1)).join("; ")),
            ]);
            row.extend(self.has_titles.then(|| Cell::text(&task.title)));
        }
        row
    }

    fn grid(&self, title: &'static str, tasks: impl IntoIterator<Item = usize>) -> Grid {
        Grid::new(title, self.columns(), tasks.into_iter().map(|task| self.row(task)))
    }

    pub fn write_csv(&self, out: impl Write) -> Result<()> {
        self.grid("", 0..self.schedule.len()).write_csv(out)
    }

    pub fn write_workbook(&self, out: impl Write) -> Result<()> {
        let resources = self.problem.resources.iter().zip(&self.users);
        let turns = resources.clone().flat_map(|(resource, users)| {
            users.iter().map(|&(task, amount)| {
                [&[Cell::text(&resource.name), Cell::Number(amount)], &self.row(task)[..3]].concat()
            })
        });
        let loads = resources.zip(&self.busy).map(|((resource, users), &busy)| {
            vec![
                Cell::text(&resource.name),
                Cell::Number(resource.capacity),
                Cell::Number(users.len() as i64),
                Cell::Number(busy),
            ]
        });
        let grids = [
            self.grid("Schedule", self.kept().into_iter().chain(self.dropped())),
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

    /// After the `fields` that every result has.
    pub fn write_json(
        &self,
        mut fields: Map<String, Value>,
        mut out: impl Write,
    ) -> io::Result<()> {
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
        fields.extend(lists.map(|(key, value)| (key.to_owned(), value)));
        // Row by row, since a tree of values for a large schedule is slow to build.
        let (fields, mut separator) = (Value::from(fields).to_string(), "");
        write!(out, "{},\"schedule\":[", &fields[..fields.len() - 1])?;
        let keys = Vec::from_iter(self.columns().iter().map(|key| key.replace(' ', "_")));
        for task in (0..self.schedule.len()).filter(|&task| !self.schedule[task].is_dropped()) {
            for (place, (key, cell)) in keys.iter().zip(self.row(task)).enumerate() {
                let value = match cell {
                    Cell::Text(text) => json!(Some(text).filter(|text| !text.is_empty())),
                    Cell::Number(number) => json!(number),
                    Cell::Moment(moment) => json!(moment.format("%FT%R").to_string()),
                };
                write!(out, "{separator}{}\"{key}\":{value}", if place == 0 { "{" } else { "" })?;
                separator = ",";
            }
            write!(out, "}}")?;
        }
        writeln!(out, "]}}")
    }
}
