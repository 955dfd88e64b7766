//! Checksums in a workbook that we write, which tell later which of its sheets were edited.

use crc32fast::Hasher;

use super::source::Sheet;

/// The hidden sheet that has a row for each other one: its title, and its checksum.
pub const SEALS: &str = "Seals";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Seal {
    /// As in a text file, or a workbook from elsewhere. Nothing is known of edits.
    #[default]
    Missing,
    Intact,
    Broken,
}

/// Of the cells as they are shown. Neither the order of the rows nor empty ones count, so that
/// sorting is no edit.
pub fn checksum<Text: AsRef<str>>(rows: impl Iterator<Item = impl Iterator<Item = Text>>) -> u32 {
    let mut sums = vec![];
    for row in rows {
        let mut cells = Hasher::new();
        for (cell, column) in row.zip(0_u32..).filter(|(cell, _)| !cell.as_ref().trim().is_empty())
        {
            cells.update(&column.to_le_bytes());
            cells.update(cell.as_ref().trim().as_bytes());
        }
        sums.push(cells.finalize());
    }
    sums.retain(|&sum| sum != Hasher::new().finalize());
    sums.sort_unstable();
    let mut whole = Hasher::new();
    sums.iter().for_each(|sum| whole.update(&sum.to_le_bytes()));
    whole.finalize()
}

/// As a cell that no spreadsheet takes for a number.
pub fn written(checksum: u32) -> String {
    format!("crc-{checksum:08x}")
}

impl Seal {
    /// That of the sheet with this title, by the workbook's sheet of `seals`.
    pub(super) fn of(sheet: &Sheet, title: &str, seals: &Sheet) -> Self {
        let own = || checksum((0..sheet.row_count()).map(|row| sheet.cells(row)));
        match (0..seals.row_count()).find(|&row| seals.cell(row, 0) == title) {
            None => Seal::Missing,
            Some(row) if seals.cell(row, 1) == written(own()) => Seal::Intact,
            Some(_) => Seal::Broken,
        }
    }
}
