//! The sheets of an `.ods` workbook (OpenDocument 1.3, part 3, section 9). It stores the text
//! that each cell shows and its merged ranges, both of which `calamine` drops.

use std::io::BufRead;

use anyhow::{Result, ensure};
use calamine::Dimensions;
use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use super::grid::{Grid, Position};
use super::shown::{clock, faithful, iso_moment};
use super::{Sheet, Tab, UNCALCULATED};
use crate::io::table::values::span;

const MAX_SPACES: u32 = 100;
/// Over all sheets, which are read at once.
const MAX_CELLS: usize = 40_000_000;

fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let value = tag.try_get_attribute(name).ok()??.value;
    Some(unescape(&value).ok()?.into_owned())
}

fn count(tag: &BytesStart, name: &str) -> u32 {
    attribute(tag, name).and_then(|count| count.parse().ok()).unwrap_or(1).max(1)
}

fn range(start: Position, rows: u32, columns: u32) -> Dimensions {
    let end = (start.0.saturating_add(rows - 1), start.1.saturating_add(columns - 1));
    Dimensions::new(start, end)
}

pub fn read(content: impl BufRead) -> Result<(Vec<Tab>, Vec<Sheet>)> {
    let mut reader = Reader::from_reader(content);
    reader.config_mut().expand_empty_elements = true;
    let mut tabs = vec![];
    let mut sheets = vec![];
    let mut cells = 0;
    let mut buffer = vec![];
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer)? {
            Event::Start(tag) if tag.name().as_ref() == "table:table" => {
                let title = attribute(&tag, "table:name").unwrap_or_default();
                tabs.push(Tab { title, is_hidden: false });
                let sheet = read_sheet(&mut reader)?;
                cells += sheet.cell_count();
                ensure!(cells <= MAX_CELLS, "its sheets span more than {MAX_CELLS} cells");
                sheets.push(sheet);
            }
            Event::Eof => return Ok((tabs, sheets)),
            _ => {}
        }
    }
}

fn read_sheet(reader: &mut Reader<impl BufRead>) -> Result<Sheet> {
    let mut grid = Grid::default();
    let mut merged = vec![];
    let mut position: Position = (0, 0);
    let mut repeated_rows = 0;
    let mut buffer = vec![];
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer)? {
            Event::Start(tag) if tag.name().as_ref() == "table:table-row" => {
                position = (position.0.saturating_add(repeated_rows), 0);
                repeated_rows = count(&tag, "table:number-rows-repeated");
            }
            Event::Start(tag) if tag.name().as_ref().ends_with("table-cell") => {
                let columns = count(&tag, "table:number-columns-repeated");
                let text = value(&tag, read_shown(reader)?);
                grid.set_range(range(position, repeated_rows.max(1), columns), &text)?;
                let high = count(&tag, "table:number-rows-spanned");
                let wide = count(&tag, "table:number-columns-spanned");
                merged.extend((high > 1 || wide > 1).then(|| range(position, high, wide)));
                position.1 = position.1.saturating_add(columns);
            }
            Event::End(tag) if tag.name().as_ref() == "table:table" => break,
            Event::Eof => break,
            _ => {}
        }
    }
    grid.into_sheet(&merged)
}

/// The paragraphs of a cell, up to its end.
fn read_shown(reader: &mut Reader<impl BufRead>) -> Result<Option<String>> {
    let mut shown: Option<String> = None;
    let mut buffer = vec![];
    loop {
        buffer.clear();
        match (reader.read_event_into(&mut buffer)?, &mut shown) {
            (Event::Start(tag), None) if tag.name().as_ref() == "text:p" => {
                shown = Some(String::new());
            }
            (Event::Start(tag), _) if !tag.name().as_ref().starts_with("text:") => {
                // A comment or a drawing.
                reader.read_to_end_into(tag.name(), &mut vec![])?;
            }
            (Event::Start(tag), Some(text)) => match tag.name().as_ref() {
                "text:p" | "text:line-break" => text.push('\n'),
                "text:tab" => text.push('\t'),
                "text:s" => *text += &" ".repeat(count(&tag, "text:c").min(MAX_SPACES) as usize),
                _ => {}
            },
            (Event::Text(part), Some(text)) => *text += &part.xml10_content(),
            (Event::GeneralRef(name), Some(text)) => *text += &unescape(&format!("&{};", &*name))?,
            (Event::End(tag), _) if tag.name().as_ref().ends_with("table-cell") => break,
            (Event::Eof, _) => break,
            _ => {}
        }
    }
    Ok(shown)
}

fn value(cell: &BytesStart, shown: Option<String>) -> String {
    let text = shown.as_deref().unwrap_or_default();
    if super::is_error(text) {
        text.to_owned()
    } else if let Some(number) = attribute(cell, "office:value").and_then(|n| n.parse().ok()) {
        faithful(text, number)
    } else if let Some(date) = attribute(cell, "office:date-value") {
        iso_moment(&date, text.contains(':'))
    } else if let Some(time) = attribute(cell, "office:time-value").and_then(|time| span(&time)) {
        clock((time.minutes * 60.0).round() as i64)
    } else if let Some(truth) = attribute(cell, "office:boolean-value") {
        truth
    } else if shown.is_none() && attribute(cell, "table:formula").is_some() {
        attribute(cell, "office:string-value").unwrap_or(UNCALCULATED.to_owned())
    } else {
        shown.or(attribute(cell, "office:string-value")).unwrap_or_default()
    }
}
