//! The number formats of an `.xls` workbook, which `calamine` does not pass on. The records are
//! those of [MS-XLS], section 2.4.

use std::io::{Cursor, Read};

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::grid::Position;
use super::shown::Look;

const FORMULA: u16 = 0x0006;
const EOF: u16 = 0x000A;
const BOUND_SHEET: u16 = 0x0085;
const MUL_RK: u16 = 0x00BD;
const XF: u16 = 0x00E0;
const LABEL_SST: u16 = 0x00FD;
const NUMBER: u16 = 0x0203;
const RK: u16 = 0x027E;
const FORMAT: u16 = 0x041E;

#[derive(Default)]
pub struct Formats {
    stream: Vec<u8>,
    /// Where each sheet's records start.
    sheets: Vec<usize>,
    looks: Vec<Look>,
}

/// The little-endian word at an offset, or 0 past the end.
fn word(bytes: &[u8], offset: usize) -> u16 {
    bytes.get(offset..offset + 2).map_or(0, |pair| u16::from_le_bytes([pair[0], pair[1]]))
}

/// The type and data of each record, up to the end of a substream.
fn records(mut bytes: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    std::iter::from_fn(move || {
        let kind = word(bytes, 0);
        let (data, rest) = bytes.get(4..)?.split_at_checked(word(bytes, 2).into())?;
        bytes = rest;
        (kind != EOF).then_some((kind, data))
    })
}

/// A length, a flag for wide characters, and then the characters.
fn unicode_string(bytes: &[u8]) -> String {
    let characters = bytes.get(3..).unwrap_or_default();
    if word(bytes, 2) & 1 == 0 {
        return encoding_rs::mem::decode_latin1(characters).into_owned();
    }
    encoding_rs::UTF_16LE.decode_without_bom_handling(characters).0.into_owned()
}

impl Formats {
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let mut formats = Formats::default();
        // Workbooks from before Excel 97 name their stream otherwise, and are read unformatted.
        if let Ok(mut file) = cfb::CompoundFile::open(Cursor::new(bytes))
            && let Ok(mut stream) = file.open_stream("Workbook")
        {
            stream.read_to_end(&mut formats.stream)?;
        }
        let mut codes = FxHashMap::default();
        for (kind, data) in records(&formats.stream) {
            match kind {
                BOUND_SHEET => {
                    formats
                        .sheets
                        .push(usize::from(word(data, 0)) | usize::from(word(data, 2)) << 16);
                }
                FORMAT => {
                    codes.insert(word(data, 0), unicode_string(data.get(2..).unwrap_or_default()));
                }
                XF => {
                    let id = word(data, 2);
                    let code = codes.get(&id).map(String::as_str);
                    let code = code.or(ssfmt::format_code_from_id(id.into())).unwrap_or("General");
                    let indent = word(data, 8) & 0xF;
                    formats.looks.push(Look::new(code, indent.into()));
                }
                _ => {}
            }
        }
        Ok(formats)
    }

    pub fn of_sheet(&self, index: usize) -> FxHashMap<Position, &Look> {
        let substream = self.sheets.get(index).and_then(|&start| self.stream.get(start..));
        let mut looks = FxHashMap::default();
        for (kind, data) in records(substream.unwrap_or_default()) {
            // After the row and first column, each cell has its format and four bytes of value.
            let cells = match kind {
                FORMULA | LABEL_SST | NUMBER | RK => 1,
                MUL_RK => data.len().saturating_sub(6) / 6,
                _ => 0,
            };
            for cell in 0..cells {
                let position = (word(data, 0).into(), u32::from(word(data, 2)) + cell as u32);
                let look = self.looks.get(usize::from(word(data, 4 + 6 * cell)));
                looks.extend(look.map(|look| (position, look)));
            }
        }
        looks
    }
}
