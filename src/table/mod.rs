//! Tables as people save them: CSV with any usual separator, or workbooks; any order, case and
//! usual name of columns; a title above the header; and empty rows.

mod names;
mod packed;
mod sheet;
mod values;
pub mod write;

use std::fmt::Display;
use std::ops::RangeInclusive;

use anyhow::{Error, Result};
use chrono::{NaiveDate, NaiveTime};
use csv::StringRecord;

use crate::input::nearest_name;
pub use names::{Names, key};
pub use sheet::{Book, Sheet};
pub use values::{DayOrder, Span, date, day_order, duration, integer, number, span, time};

const MAX_ROWS_ABOVE_HEADER: usize = 50;

/// The headings that a column may have, the best first. Errors use the first.
pub type Column = &'static [&'static str];

/// What is left of a heading or keyword without its case, punctuation and remark in brackets.
pub fn plain(text: &str) -> String {
    let head = text.split(['(', '[']).next().unwrap_or(text);
    head.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

pub struct Table {
    sheet: Sheet,
    separator: u8,
    /// The number of records up to and including the header.
    skipped: usize,
    header: StringRecord,
    /// Each wanted column's name, and its place in the file.
    columns: Vec<(&'static str, Option<usize>)>,
}

/// Where each column is. Two columns never get one place.
fn places(header: &StringRecord, columns: &[Column]) -> Vec<Option<usize>> {
    let mut headings: Vec<String> = header.iter().map(plain).collect();
    let mut find = |column: &Column| {
        let place = column
            .iter()
            .find_map(|name| headings.iter().position(|heading| *heading == plain(name)))?;
        headings[place].clear();
        Some(place)
    };
    columns.iter().map(&mut find).collect()
}

impl Table {
    /// Finds the header: the row, under any separator, that has most of the wanted columns.
    /// Rows number their columns as `required` followed by `optional`.
    pub fn new(sheet: Sheet, required: &[Column], optional: &[Column]) -> Result<Self> {
        let wanted = [required, optional].concat();
        let candidates = sheet.separators().iter().flat_map(|&separator| {
            let rows = sheet.records(separator).take(MAX_ROWS_ABOVE_HEADER).zip(1..);
            rows.map(move |((line, header), skipped)| (separator, skipped, line, header))
        });
        // Of two rows with the same headings, the narrower is a title.
        let rank = |header: &StringRecord| {
            let found = places(header, &wanted).iter().flatten().count();
            (
                wanted.len() - found,
                usize::MAX
                    - if found > 0 { header.iter().filter(|h| !h.is_empty()).count() } else { 0 },
            )
        };
        let Some((separator, skipped, line, header)) = candidates.min_by_key(|row| rank(&row.3))
        else {
            return Err(sheet.error(1, 1, "the table is empty"));
        };
        let columns: Vec<_> =
            wanted.iter().map(|column| column[0]).zip(places(&header, &wanted)).collect();
        if let Some((name, _)) = columns[..required.len()].iter().find(|(_, place)| place.is_none())
        {
            let hint = nearest_name(name, header.iter());
            return Err(sheet.error(line, 1, format!("no column is headed {name:?}{hint}")));
        }
        for heading in columns.iter().filter_map(|&(_, place)| header.get(place?)) {
            if let Some((column, _)) =
                (1..).zip(&header).filter(|(_, other)| plain(other) == plain(heading)).nth(1)
            {
                return Err(sheet.error(
                    line,
                    column,
                    format!("two columns are headed {heading:?}"),
                ));
            }
        }
        Ok(Table { sheet, separator, skipped, header, columns })
    }

    pub fn name(&self) -> &str {
        &self.sheet.name
    }

    /// Says which columns are not read, if any.
    pub fn remark(&self) -> Option<String> {
        let is_unused = |&(place, heading): &(usize, &str)| {
            !heading.is_empty() && self.columns.iter().all(|c| c.1 != Some(place))
        };
        let unused = Vec::from_iter(self.header.iter().enumerate().filter(is_unused).map(|h| h.1));
        let list = || format!("{}: these columns are not used: {}", self.name(), unused.join(", "));
        (!unused.is_empty()).then(list)
    }

    /// Refuses too many rows, and a text file in which a separator has split a cell in two.
    pub fn check_shape(&self, most_rows: usize) -> Result<()> {
        let spills = |row: &Row| {
            self.sheet.is_text() && row.cells.iter().skip(self.header.len()).any(|c| !c.is_empty())
        };
        let Some((place, row)) =
            self.rows().enumerate().find(|(place, row)| *place == most_rows || spills(row))
        else {
            return Ok(());
        };
        if place == most_rows {
            return Err(self.sheet.error(row.line, 1, format!("the limit is {most_rows} rows")));
        }
        let separator = char::from(self.separator);
        let cause =
            format!("more cells than headings: put quotes round a cell that holds {separator:?}");
        Err(self.sheet.error(row.line, self.header.len() + 1, cause))
    }

    /// Leaves out empty rows and rules of dashes, a header that a report repeats, and a last row of totals.
    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        let rows = self.sheet.records(self.separator).skip(self.skipped);
        let mut filled = rows
            .filter(|(_, cells)| {
                cells.as_slice().contains(char::is_alphanumeric) && *cells != self.header
            })
            .peekable();
        std::iter::from_fn(move || {
            let (line, cells) = filled.next()?;
            let is_total =
                |first: &str| ["total", "totals", "grandtotal"].contains(&plain(first).as_str());
            let is_footer = filled.peek().is_none()
                && cells.iter().find(|cell| !cell.is_empty()).is_some_and(is_total);
            (!is_footer).then_some(Row { table: self, line, cells })
        })
    }

    /// Whether a column's dates have the day or the month first, as far as any of them shows.
    pub fn day_order(&self, column: usize) -> Option<DayOrder> {
        self.rows().find_map(|row| values::day_order(row.text(column)))
    }
}

#[derive(Clone)]
pub struct Row<'a> {
    table: &'a Table,
    line: usize,
    cells: StringRecord,
}

impl Row<'_> {
    pub fn line(&self) -> usize {
        self.line
    }

    /// The cell of a wanted column. It is empty if the file has none.
    pub fn text(&self, column: usize) -> &str {
        let text =
            self.table.columns[column].1.and_then(|place| self.cells.get(place)).unwrap_or("");
        if self.table.sheet.is_text() { write::unguarded(text) } else { text }
    }

    /// As the file spells it, in lower case. It may give a unit.
    pub fn heading(&self, column: usize) -> String {
        self.table.columns[column]
            .1
            .map_or(String::new(), |place| self.table.header[place].to_lowercase())
    }

    pub fn error(&self, column: usize, cause: impl Display) -> Error {
        self.table.sheet.error(self.line, self.table.columns[column].1.unwrap_or(0) + 1, cause)
    }

    pub fn required<T>(&self, column: usize, value: Option<T>) -> Result<T> {
        value.ok_or_else(|| {
            self.error(column, format!("the cell for {:?} is empty", self.table.columns[column].0))
        })
    }

    /// A cell that must not be empty.
    pub fn name(&self, column: usize) -> Result<&str> {
        self.required(column, Some(self.text(column)).filter(|text| !text.is_empty()))
    }

    /// `None` for an empty cell. `parse` says what is wrong with a text that it refuses.
    pub fn parse<T, E: Display>(
        &self,
        column: usize,
        parse: impl FnOnce(&str) -> Result<T, E>,
    ) -> Result<Option<T>> {
        let (text, name) = (self.text(column), self.table.columns[column].0);
        let parsed = (!text.is_empty()).then(|| parse(text)).transpose();
        parsed.map_err(|fault| self.error(column, format!("{name} {text:.40?} {fault}")))
    }

    pub fn integer(&self, column: usize, range: RangeInclusive<i64>) -> Result<Option<i64>> {
        self.parse(column, |text| values::integer(text, range))
    }

    pub fn minutes(&self, column: usize) -> Result<Option<u32>> {
        let is_in_hours =
            ["hours", "(h)", "(hr"].iter().any(|unit| self.heading(column).contains(unit));
        self.parse(column, |text| {
            duration(&if is_in_hours && number(text).is_some() {
                format!("{text}h")
            } else {
                text.to_owned()
            })
        })
    }

    pub fn time(&self, column: usize) -> Result<Option<NaiveTime>> {
        self.parse(column, values::time)
    }

    /// With the time of day, if the cell has one.
    pub fn date(
        &self,
        column: usize,
        order: Option<DayOrder>,
    ) -> Result<Option<(NaiveDate, Option<NaiveTime>)>> {
        self.parse(column, |text| values::date(text, order))
    }
}
