//! Tables as people save them: any usual separator, any order and case of columns, a title above
//! the header, and empty rows.

use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::Result;
use csv::{ReaderBuilder, StringRecord, Trim};

use crate::input::{Source, nearest_name};

const SEPARATORS: [u8; 4] = *b",;\t|";
const MAX_ROWS_ABOVE_HEADER: usize = 50;

pub struct Table {
    source: Source,
    separator: u8,
    /// The number of records up to and including the header.
    skipped: usize,
    /// Each wanted column's name, and its place in the file.
    columns: Vec<(&'static str, Option<usize>)>,
}

/// Each record with its line.
fn records(text: &str, separator: u8) -> impl Iterator<Item = (usize, StringRecord)> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true).trim(Trim::All);
    // Reading valid text from memory, with rows of any length, cannot fail.
    builder.from_reader(text.as_bytes()).into_records().flatten().map(move |record| {
        // A position lies before any line ends that precede the record.
        let (line, byte) = record.position().map_or((1, 0), |at| (at.line(), at.byte()));
        let ends =
            text.as_bytes()[byte as usize..].iter().take_while(|byte| b"\r\n".contains(byte));
        (line as usize + ends.filter(|&&byte| byte == b'\n').count(), record)
    })
}

impl Table {
    /// Finds the header: the row, under any separator, that has most of the wanted columns.
    /// Rows number their columns as `required` followed by `optional`.
    pub fn read(path: &Path, required: &[&'static str], optional: &[&'static str]) -> Result<Self> {
        let source = Source::read(path)?;
        let names = || required.iter().chain(optional).copied();
        let find =
            |header: &StringRecord, name| header.iter().position(|h| h.eq_ignore_ascii_case(name));
        let candidates = SEPARATORS.into_iter().flat_map(|separator| {
            let rows = records(&source.text, separator).take(MAX_ROWS_ABOVE_HEADER).zip(1..);
            rows.map(move |((line, header), skipped)| (separator, skipped, line, header))
        });
        let missing =
            |header: &StringRecord| names().filter(|name| find(header, name).is_none()).count();
        let Some((separator, skipped, line, header)) = candidates.min_by_key(|row| missing(&row.3))
        else {
            return Err(source.error(1, 1, "the file is empty"));
        };
        if let Some(name) = required.iter().find(|name| find(&header, name).is_none()) {
            let hint = nearest_name(name, header.iter());
            return Err(source.error(line, 1, format!("no column is headed {name:?}{hint}")));
        }
        for name in names() {
            let mut places =
                (1..).zip(&header).filter(|(_, heading)| heading.eq_ignore_ascii_case(name));
            if let Some((column, _)) = places.nth(1) {
                return Err(source.error(line, column, format!("two columns are headed {name:?}")));
            }
        }
        let columns = names().map(|name| (name, find(&header, name))).collect();
        Ok(Table { source, separator, skipped, columns })
    }

    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        let rows = records(&self.source.text, self.separator).skip(self.skipped);
        let filled = rows.filter(|(_, cells)| !cells.as_slice().is_empty());
        filled.map(|(line, cells)| Row { table: self, line, cells })
    }
}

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
        self.table.columns[column].1.and_then(|place| self.cells.get(place)).unwrap_or("")
    }

    pub fn integer(&self, column: usize, range: RangeInclusive<i64>) -> Result<i64> {
        let (text, (name, place)) = (self.text(column), self.table.columns[column]);
        // Spreadsheets add decimals. Three zeros could be thousands, and are not guessed at.
        let whole = [".0", ".00", ",0", ",00"].iter().find_map(|zeros| text.strip_suffix(zeros));
        whole.unwrap_or(text).parse().ok().filter(|number| range.contains(number)).ok_or_else(
            || {
                let cause =
                    format!("{name} must be a whole number in plain digits, not {text:.40?}");
                self.table.source.error(self.line, place.unwrap_or(0) + 1, cause)
            },
        )
    }
}
