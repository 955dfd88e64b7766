//! Gathers a workbook's cells, which come in any order and may be merged, into a sheet.

use anyhow::{Result, ensure};
use calamine::Dimensions;

use super::sheet::{Extent, MAX_CELLS, MAX_COLUMNS, Sheet};
use crate::io::input::MAX_BYTES;

const MAX_FILLED_CELLS: u64 = 20_000_000;

/// A row and a column, from 0.
pub type Position = (u32, u32);

#[derive(Default)]
pub struct Grid {
    sheet: Sheet,
    cells: Vec<(Position, Extent)>,
}

impl Grid {
    pub fn set(&mut self, position: Position, text: &str) -> Result<()> {
        self.set_range(Dimensions::new(position, position), text)
    }

    /// Gives each cell of a range a text of its own, so that the range does not pass for merged.
    pub fn set_range(&mut self, range: Dimensions, text: &str) -> Result<()> {
        if text.trim().is_empty() {
            return Ok(());
        }
        for position in self.positions(range)? {
            ensure!(
                (self.sheet.bytes() + text.len()) as u64 <= MAX_BYTES,
                "it has more than {} MB of text",
                MAX_BYTES >> 20
            );
            self.cells.push((position, self.sheet.store(text)));
        }
        Ok(())
    }

    /// Those of a range, if there is room for so many more.
    fn positions(&self, range: Dimensions) -> Result<impl Iterator<Item = Position> + use<>> {
        let Dimensions { start: (top, left), end: (bottom, right) } = range;
        let length = |first: u32, last: u32| u64::from(last.saturating_sub(first)) + 1;
        let count = length(top, bottom).saturating_mul(length(left, right));
        ensure!(
            count.saturating_add(self.cells.len() as u64) <= MAX_FILLED_CELLS,
            "it has more than {MAX_FILLED_CELLS} cells"
        );
        Ok((top..=bottom).flat_map(move |row| (left..=right).map(move |column| (row, column))))
    }

    /// Every cell of a merged range shows what its first one holds.
    pub fn into_sheet(mut self, merged: &[Dimensions]) -> Result<Sheet> {
        self.cells.sort_by_key(|cell| cell.0);
        let own = self.cells.len();
        for &range in merged {
            if let Ok(first) = self.cells[..own].binary_search_by_key(&range.start, |cell| cell.0) {
                let extent = self.cells[first].1;
                let positions = self.positions(range)?;
                self.cells.extend(positions.map(|position| (position, extent)));
            }
        }
        self.cells.sort_by_key(|cell| cell.0);
        for row in self.cells.chunk_by(|a, b| a.0.0 == b.0.0) {
            let width = row[row.len() - 1].0.1 as usize + 1;
            ensure!(width <= MAX_COLUMNS, "it has more than {MAX_COLUMNS} columns");
            ensure!(self.sheet.cell_count() + width <= MAX_CELLS, "it spans too many cells");
            self.sheet.start_row(row[0].0.0 as usize + 1);
            let mut extents = vec![Extent::default(); width];
            for &((_, column), extent) in row {
                extents[column as usize] = extent;
            }
            extents.into_iter().for_each(|extent| self.sheet.push_stored(extent));
        }
        Ok(self.sheet)
    }
}
