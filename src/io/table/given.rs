//! Tables that a program gives row by row. Their columns are known, so nothing is guessed, and
//! their cells pass through the same readers as those of a file.

use std::fmt::Display;
use std::rc::Rc;

use anyhow::{Result, ensure};

use super::source::Sheet;
use super::{Choices, Column, Schema, Table};
use crate::io::input::MAX_BYTES;

/// The cells of one row.
#[derive(Clone, Debug, Default)]
pub struct Record(Vec<(&'static Column, String)>);

/// The rows of one table.
#[derive(Clone)]
pub struct Records {
    pub schema: &'static Schema,
    pub rows: Vec<Record>,
}

impl Record {
    /// Takes the place of any earlier value.
    pub fn with(mut self, column: &'static Column, value: impl Display) -> Self {
        self.0.retain(|(own, _)| *own != column);
        self.0.push((column, value.to_string()));
        self
    }

    /// Adds to a list.
    pub fn with_item(self, column: &'static Column, item: impl Display) -> Self {
        let list = match self.get(column) {
            Some(list) => format!("{list}; {item}"),
            None => item.to_string(),
        };
        self.with(column, list)
    }

    fn get(&self, column: &Column) -> Option<&str> {
        self.0.iter().find(|(own, _)| *own == column).map(|(_, text)| text.as_str())
    }
}

impl Records {
    /// The required ones, and the others that any row has.
    fn columns(&self) -> Vec<&'static Column> {
        let is_used = |column: &&Column| self.rows.iter().any(|row| row.get(column).is_some());
        let optional = self.schema.optional.iter().copied().filter(is_used);
        self.schema.required.iter().copied().chain(optional).collect()
    }

    /// The rows are on lines 1, 2 and so on.
    fn sheet(&self, columns: &[&Column]) -> Result<Sheet> {
        let Schema { name, max_rows, .. } = self.schema;
        ensure!(self.rows.len() <= *max_rows, "{name}: the limit is {max_rows} rows");
        let cells = self.rows.iter().flat_map(|row| &row.0);
        let bytes: u64 = cells.map(|(_, text)| text.len() as u64).sum();
        ensure!(bytes <= MAX_BYTES, "{name}: the limit is {} MB of text", MAX_BYTES >> 20);
        let mut sheet = Sheet::default();
        sheet.start_row(0);
        columns.iter().for_each(|column| sheet.push(column.name));
        for (row, line) in self.rows.iter().zip(1..) {
            sheet.start_row(line);
            for column in columns {
                let text = row.get(column).map(str::trim);
                let is_missing = text == Some("") && self.schema.required.contains(column);
                ensure!(!is_missing, "{name}, line {line}: the {} is empty", column.name);
                sheet.push(text.unwrap_or_default());
            }
        }
        Ok(sheet)
    }
}

impl Table {
    pub(super) fn given(records: &Records, choices: &Rc<Choices>) -> Result<Self> {
        let schema = records.schema;
        let columns = records.columns();
        let mut table = Table {
            name: schema.name.to_owned(),
            header: Some(0),
            is_given: true,
            rows: (1..=records.rows.len() as u32).collect(),
            absent: schema.columns().filter(|column| !columns.contains(column)).collect(),
            ..Table::new(schema, choices, records.sheet(&columns)?)
        };
        table.find_fields()?;
        for (place, column) in columns.into_iter().enumerate() {
            table.bind(column, place);
        }
        Ok(table)
    }
}
