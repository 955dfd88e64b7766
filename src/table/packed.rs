//! Refuses a small workbook that would unpack to a huge one, before it is read.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use anyhow::{Result, ensure};
use quick_xml::events::Event;
use zip::ZipArchive;

pub const MAX_CELLS: usize = 20_000_000;
const MAX_UNPACKED_BYTES: u64 = 512 << 20;

/// Anything but a ZIP file is left to the reader.
pub fn check_size(path: &Path) -> Result<()> {
    let Ok(mut archive) = ZipArchive::new(BufReader::new(File::open(path)?)) else { return Ok(()) };
    let mut bytes = 0_u64;
    for index in 0..archive.len() {
        bytes = bytes.saturating_add(archive.by_index_raw(index)?.size());
    }
    ensure!(bytes <= MAX_UNPACKED_BYTES, "it unpacks to more than {} MB", MAX_UNPACKED_BYTES >> 20);
    if let Ok(content) = archive.by_name("content.xml") {
        let cells = open_document_cells(BufReader::new(content))?;
        ensure!(cells <= MAX_CELLS as f64, "its sheets span more than {MAX_CELLS} cells");
    }
    Ok(())
}

/// OpenDocument repeats rows and cells by a count, and its reader spells out every one.
fn open_document_cells(content: impl BufRead) -> Result<f64> {
    let (mut reader, mut buffer) = (quick_xml::Reader::from_reader(content), vec![]);
    // The present row and column, and the last of each that has a value.
    let (mut earlier, mut place, mut extent) = (0.0, [0.0_f64; 2], [0.0_f64; 2]);
    loop {
        buffer.clear();
        let tag = match reader.read_event_into(&mut buffer)? {
            Event::Start(tag) | Event::Empty(tag) => tag,
            Event::Eof => return Ok(earlier + extent[0] * extent[1]),
            _ => continue,
        };
        let attribute = |name| tag.try_get_attribute(name).ok().flatten();
        let repeats = |name| {
            attribute(name).and_then(|count| count.value.parse::<u32>().ok()).map_or(1.0, f64::from)
        };
        match tag.name().as_ref() {
            "table:table" => {
                (earlier, place, extent) = (earlier + extent[0] * extent[1], [0.0; 2], [0.0; 2])
            }
            "table:table-row" => place = [place[0] + repeats("table:number-rows-repeated"), 0.0],
            "table:table-cell" | "table:covered-table-cell" => {
                place[1] += repeats("table:number-columns-repeated");
                if attribute("office:value-type").or(attribute("table:formula")).is_some() {
                    extent = [place[0], extent[1].max(place[1])];
                }
            }
            _ => {}
        }
    }
}
