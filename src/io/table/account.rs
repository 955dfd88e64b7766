//! What was read, in the user's own headings. It names no row's values, so it can be published.

use serde_json::{Map, Value, json};

use super::{Schema, Table};
use crate::io::report::{counted, listed};

const MAX_LISTED: usize = 12;

#[derive(Default)]
pub struct Account {
    pub readings: Vec<Reading>,
    /// The files and sheets that were not read.
    pub unused: Vec<String>,
    /// For the user's own screen only.
    pub remarks: Vec<String>,
}

/// One table, from all the files or sheets that hold a part of it.
pub struct Reading {
    table: &'static str,
    files: Vec<String>,
    rows: usize,
    /// Our names, each with the user's headings.
    columns: Vec<(&'static str, Vec<String>)>,
    unused: Vec<String>,
    left_out: Vec<(usize, &'static str)>,
    counts: Vec<(usize, &'static str)>,
}

fn add_once(list: &mut Vec<String>, seen: &mut rustc_hash::FxHashSet<String>, item: &str) {
    if seen.insert(item.to_owned()) {
        list.push(item.to_owned());
    }
}

impl Reading {
    pub fn of(parts: &[Table]) -> Self {
        let schema = parts[0].schema;
        let headings = |places: &dyn Fn(&Table) -> Vec<usize>| {
            let (mut list, mut seen) = Default::default();
            for part in parts {
                places(part)
                    .into_iter()
                    .for_each(|place| add_once(&mut list, &mut seen, part.label(place)));
            }
            list
        };
        let mut columns: Vec<_> = schema
            .columns()
            .map(|column| (column.name, headings(&|part| part.places(column).collect())))
            .collect();
        columns.retain(|column| !column.1.is_empty());
        let source =
            |part: &Table| if part.is_given { "the program" } else { &part.name }.to_owned();
        let is_unused = |part: &Table, place| !part.is_read(place) && !part.fields[place].is_filter;
        let mut reading = Reading {
            table: schema.name,
            files: parts.iter().map(source).collect(),
            rows: parts.iter().map(Table::row_count).sum(),
            columns,
            unused: headings(&|part| {
                part.own_places().filter(|&place| is_unused(part, place)).collect()
            }),
            left_out: vec![],
            counts: vec![],
        };
        for part in parts {
            part.left_out.iter().for_each(|&(rows, kind)| reading.leave_out(rows, kind));
            reading.leave_out(part.filtered.len(), "that --where excludes");
        }
        reading
    }

    /// `kind` follows the word "rows".
    pub fn leave_out(&mut self, rows: usize, kind: &'static str) {
        match self.left_out.iter_mut().find(|known| known.1 == kind) {
            Some(known) => known.0 += rows,
            None if rows > 0 => self.left_out.push((rows, kind)),
            None => {}
        }
    }

    /// `noun` is in the singular.
    pub fn count(&mut self, count: usize, noun: &'static str) -> &mut Self {
        self.counts.push((count, noun));
        self
    }

    /// Says what a column's headings are, where they and the unused ones may name people.
    pub fn withhold_headings(&mut self, column: &str, words: &str) {
        self.unused.clear();
        if let Some(own) = self.columns.iter_mut().find(|own| own.0 == column) {
            own.1 = vec![words.to_owned()];
        }
    }

    /// Says what its files or sheets are, where their titles name people.
    pub fn withhold_files(&mut self, words: &str) {
        self.files = vec![words.to_owned()];
    }

    fn left_out(&self) -> Vec<String> {
        self.left_out
            .iter()
            .map(|(rows, kind)| format!("{} {kind}", counted(*rows, "row")))
            .collect()
    }

    fn line(&self) -> String {
        let quoted = |headings: &[String]| {
            listed(
                &Vec::from_iter(headings.iter().map(|heading| format!("\"{heading:.60}\""))),
                MAX_LISTED,
            )
        };
        let column = |(name, headings): &(&str, Vec<String>)| {
            if headings == &[*name] {
                (*name).to_owned()
            } else {
                format!("{name} = {}", quoted(headings))
            }
        };
        let counts = [(self.rows, "row")].into_iter().chain(self.counts.iter().copied());
        let mut line = format!(
            "Read {} from {}: {}. Columns: {}.",
            self.table,
            listed(&self.files, MAX_LISTED / 4),
            Vec::from_iter(counts.map(|(count, noun)| counted(count, noun))).join(", "),
            Vec::from_iter(self.columns.iter().map(column)).join(", "),
        );
        if !self.unused.is_empty() {
            line += &format!(" Not used: {}.", quoted(&self.unused));
        }
        if !self.left_out.is_empty() {
            line += &format!(" Left out: {}.", self.left_out().join(", "));
        }
        line
    }

    fn json(&self) -> Value {
        let columns = self
            .columns
            .iter()
            .map(|(name, headings)| ((*name).to_owned(), json!(headings.join(", "))));
        let counts = self
            .counts
            .iter()
            .map(|(count, noun)| (format!("{}s", noun.replace(' ', "_")), json!(count)));
        json!({
            "file": self.files.join(", "),
            "rows": self.rows,
            "columns": Map::from_iter(columns),
            "unused": self.unused,
            "counts": Map::from_iter(counts),
            "left_out": self.left_out(),
        })
    }
}

impl Account {
    /// Adds a table, and returns it for its counts.
    pub fn add(&mut self, table: &Table) -> &mut Reading {
        self.add_parts(std::slice::from_ref(table))
    }

    pub fn add_parts(&mut self, parts: &[Table]) -> &mut Reading {
        self.readings.push_mut(Reading::of(parts))
    }

    pub fn has_read(&self, schema: &Schema) -> bool {
        self.readings.iter().any(|reading| reading.table == schema.name)
    }

    pub fn lines(&self) -> Vec<String> {
        let unused = format!("These tables are not used: {}.", listed(&self.unused, MAX_LISTED));
        let readings = self.readings.iter().map(Reading::line);
        readings
            .chain((!self.unused.is_empty()).then_some(unused))
            .chain(self.remarks.iter().cloned())
            .collect()
    }

    /// The field `read` of a result, if any table was read.
    pub fn json(&self) -> Option<(String, Value)> {
        let tables = self.readings.iter().map(|reading| (reading.table.to_owned(), reading.json()));
        (!self.readings.is_empty()).then(|| ("read".to_owned(), Map::from_iter(tables).into()))
    }
}
