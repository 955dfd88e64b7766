//! Rows of cells, stored compactly.

use std::ops::Range;

/// Empty ones between others included.
pub const MAX_CELLS: usize = 64_000_000;
/// As many as Excel has.
pub const MAX_COLUMNS: usize = 16_384;
pub const FIRST_ROWS: usize = 50;

/// Where a cell's text lies. The cells of a merged range share one.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Extent {
    start: u32,
    end: u32,
}

#[derive(Default)]
pub struct Sheet {
    text: String,
    cells: Vec<Extent>,
    rows: Vec<RowStart>,
    /// If it came from text.
    pub separator: Option<u8>,
}

struct RowStart {
    line: u32,
    cell: u32,
}

impl Sheet {
    /// Keeps a text for cells to hold. Spaces in front stay, since they may show an outline.
    pub(super) fn store(&mut self, text: &str) -> Extent {
        let start = self.text.len() as u32;
        self.text.push_str(text.trim_end());
        Extent { start, end: self.text.len() as u32 }
    }

    pub(super) fn push_stored(&mut self, extent: Extent) {
        self.cells.push(extent);
    }

    pub fn start_row(&mut self, line: usize) {
        self.rows.push(RowStart { line: line as u32, cell: self.cells.len() as u32 });
    }

    /// Adds a cell to the last row.
    pub fn push(&mut self, text: &str) {
        let extent = self.store(text);
        self.push_stored(extent);
    }

    /// Puts a row in front of the rest, on the line before theirs.
    pub fn put_on_top(&mut self, texts: &[String]) {
        let extents: Vec<Extent> = texts.iter().map(|text| self.store(text)).collect();
        self.cells.splice(..0, extents);
        self.rows.iter_mut().for_each(|row| row.cell += texts.len() as u32);
        let line = self.rows.first().map_or(1, |first| first.line.saturating_sub(1).max(1));
        self.rows.insert(0, RowStart { line, cell: 0 });
    }

    /// Those among which a header is sought.
    pub fn first_rows(&self) -> Range<usize> {
        0..self.row_count().min(FIRST_ROWS)
    }

    pub fn copy_first_rows(&self) -> Sheet {
        let mut copy = Sheet { separator: self.separator, ..Sheet::default() };
        for row in self.first_rows() {
            copy.start_row(self.line(row));
            self.cells(row).for_each(|cell| copy.push(cell));
        }
        copy
    }

    pub(super) fn bytes(&self) -> usize {
        self.text.len()
    }

    pub(super) fn cell_count(&self) -> usize {
        self.cells.len()
    }

    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    /// Counted from 1.
    pub fn line(&self, row: usize) -> usize {
        self.rows[row].line as usize
    }

    fn range(&self, row: usize) -> Range<usize> {
        let end = self.rows.get(row + 1).map_or(self.cells.len(), |next| next.cell as usize);
        self.rows[row].cell as usize..end
    }

    fn text_of(&self, extent: &Extent) -> &str {
        &self.text[extent.start as usize..extent.end as usize]
    }

    pub fn width(&self, row: usize) -> usize {
        self.range(row).len()
    }

    /// With any spaces in front.
    pub fn indented(&self, row: usize, column: usize) -> &str {
        self.cells[self.range(row)].get(column).map_or("", |extent| self.text_of(extent))
    }

    pub fn cell(&self, row: usize, column: usize) -> &str {
        self.indented(row, column).trim_start()
    }

    pub fn cells(&self, row: usize) -> impl Iterator<Item = &str> + Clone {
        self.cells[self.range(row)].iter().map(|extent| self.text_of(extent).trim_start())
    }

    fn filled_extents(&self, row: usize) -> impl Iterator<Item = &Extent> + Clone {
        self.cells[self.range(row)].iter().filter(|cell| cell.start < cell.end)
    }

    /// The cells of a row that hold anything. A merged range is one.
    pub fn filled(&self, row: usize) -> usize {
        let mut last = None;
        self.filled_extents(row).filter(|&cell| last.replace(cell) != Some(cell)).count()
    }

    /// Whether the row is nothing but one cell merged over several columns, as a title is.
    pub fn is_banner(&self, row: usize) -> bool {
        let mut filled = self.filled_extents(row);
        let Some(first) = filled.next() else { return false };
        filled.next() == Some(first) && filled.all(|other| other == first)
    }
}
