//! Delimited text as cells.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use csv::{ReaderBuilder, StringRecord};

use super::sheet::{FIRST_ROWS, MAX_CELLS, MAX_COLUMNS, Sheet};
use super::{Content, Page, foreign};
use crate::io::input::{Source, stem};
use crate::io::table::formulas::unguarded;

/// The likeliest first. A space stands for any run of them.
pub const SEPARATORS: [u8; 5] = *b",;\t| ";
const MAX_LINE_BYTES: usize = 1 << 20;

pub fn open(path: &Path) -> Result<Page> {
    let source = Source::read(path)?;
    foreign::refuse_text(&source)?;
    let is_long = |line: &&str| line.len() > MAX_LINE_BYTES;
    let mut lines = source.text.split('\n').filter(is_long).flat_map(|line| line.split('\r'));
    if let Some(line) = lines.find(is_long) {
        let start = line.as_ptr().addr() - source.text.as_ptr().addr();
        return Err(source.error_at(start, "the line is longer than 1 MB"));
    }
    Ok(Page { name: source.name, title: stem(path), content: Content::Text(source.text) })
}

/// The first rows, to try a separator on. A fault ends them early.
pub fn sample(text: &str, separator: u8) -> Sheet {
    let mut sheet = Sheet::default();
    let _ = split_into(&mut sheet, text, separator, FIRST_ROWS);
    sheet
}

/// An error begins with its line and column.
pub fn split(text: &str, separator: u8) -> Result<Sheet> {
    let mut sheet = Sheet::default();
    split_into(&mut sheet, text, separator, usize::MAX).map(|()| sheet)
}

fn split_into(sheet: &mut Sheet, text: &str, separator: u8, rows: usize) -> Result<()> {
    sheet.separator = Some(separator);
    let mut builder = ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true);
    let mut reader = builder.from_reader(text.as_bytes());
    let mut record = StringRecord::new();
    let mut line = 1;
    let mut counted = 0;
    while sheet.row_count() < rows && reader.read_record(&mut record)? {
        // A record's position lies before any line ends that precede it.
        let end = reader.position().byte() as usize;
        let position = record.position().map_or(0, |position| position.byte() as usize);
        let written = text[position..end].trim_start_matches(['\r', '\n']);
        let start = end - written.len();
        line += line_ends(&text.as_bytes()[counted..start]);
        counted = start;
        sheet.start_row(line);
        for cell in record.iter().filter(|cell| separator != b' ' || !cell.is_empty()) {
            sheet.push(unguarded(cell));
        }
        let width = sheet.width(sheet.row_count() - 1);
        ensure!(width <= MAX_COLUMNS, "{line}:1: the limit is {MAX_COLUMNS} columns");
        ensure!(sheet.cell_count() <= MAX_CELLS, "{line}:1: the limit is {MAX_CELLS} cells");
        if let Some((offset, column)) = open_quote(written.as_bytes(), separator, record.len()) {
            let line = line + line_ends(&written.as_bytes()[..offset]);
            bail!("{line}:{column}: this quote is never closed: remove it, or add its partner");
        }
    }
    Ok(())
}

fn line_ends(bytes: &[u8]) -> usize {
    let is_end = |&place: &usize| bytes[place] == b'\n' || bytes.get(place + 1) != Some(&b'\n');
    memchr::memchr2_iter(b'\n', b'\r', bytes).filter(is_end).count()
}

/// The offset and column of a quote that opens a cell, and runs to the end of the text or to a
/// stray quote on a later line. The CSV reader takes both for one long cell.
fn open_quote(record: &[u8], separator: u8, width: usize) -> Option<(usize, usize)> {
    if !record.contains(&b'"') {
        return None;
    }
    let mut place = 0;
    for column in 1.. {
        if record.get(place) == Some(&b'"') {
            let opening = place;
            // A doubled quote closes the cell and opens it again.
            while record.get(place) == Some(&b'"') {
                let Some(length) = record[place + 1..].iter().position(|&byte| byte == b'"') else {
                    return Some((opening, column));
                };
                place += length + 2;
            }
            let next = record[place..].iter().find(|&&byte| byte != b' ' || byte == separator);
            let ends_cell = next.is_none_or(|byte| [separator, b'\r', b'\n'].contains(byte));
            let is_row = |line: &[u8]| line.split(|&byte| byte == separator).count() == width;
            let are_rows =
                || width > 1 && record.trim_ascii_end().split(|&byte| byte == b'\n').all(is_row);
            if record[opening..place].contains(&b'\n') && (!ends_cell || are_rows()) {
                return Some((opening, column));
            }
        }
        place += record[place..].iter().position(|&byte| byte == separator)? + 1;
    }
    None
}
