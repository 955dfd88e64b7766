//! The sheets of `.xlsx` and `.xls` workbooks.

use std::fs::File;
use std::io::{BufReader, Cursor, Read};
use std::path::Path;

use anyhow::Result;
use calamine::{Data, DataRef, Reader, SheetType, SheetVisible, Style, Xls, Xlsx};

use super::grid::{Grid, Position};
use super::shown::Look;
use super::xls_formats::Formats;
use super::{Sheet, Tab, UNCALCULATED};
use crate::io::input::read_bytes;

pub type Archive = zip::ZipArchive<BufReader<File>>;

const SPACES_PER_INDENT: usize = 2;
const SECTOR_BYTES: usize = 512;

fn tabs(sheets: &[calamine::Sheet]) -> Vec<Tab> {
    let tables = sheets.iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let tab = |sheet: &calamine::Sheet| Tab {
        title: sheet.name.clone(),
        is_hidden: sheet.visible != SheetVisible::Visible,
    };
    tables.map(tab).collect()
}

fn set(grid: &mut Grid, position: Position, value: &DataRef, look: &Look) -> Result<()> {
    let mut text = look.show(value);
    text.insert_str(0, &" ".repeat(SPACES_PER_INDENT * look.indent));
    grid.set(position, &text)
}

pub struct NewExcel {
    reader: Xlsx<BufReader<File>>,
    /// Formulas and merged ranges each cost another pass over a sheet, which most can be spared.
    has_formulas: bool,
    has_merges: bool,
    /// Libraries that cannot calculate ask for this, and store 0 for every formula.
    recalculates: bool,
}

impl NewExcel {
    pub fn open(path: &Path, archive: &mut Archive) -> Result<Self> {
        let reader = calamine::open_workbook(path)?;
        let mut workbook =
            NewExcel { reader, has_formulas: false, has_merges: false, recalculates: false };
        for index in 0..archive.len() {
            let member = archive.by_index(index)?;
            let size = member.size();
            let mut xml = String::new();
            // Pictures are not text.
            if member.take(size).read_to_string(&mut xml).is_ok() {
                workbook.has_formulas |= xml.contains("</f>") || xml.contains(":f>");
                workbook.has_merges |= xml.contains("mergeCell");
                workbook.recalculates |= xml.contains("fullCalcOnLoad=\"1\"");
            }
        }
        Ok(workbook)
    }

    pub fn tabs(&self) -> Vec<Tab> {
        tabs(self.reader.sheets_metadata())
    }

    pub fn sheet(&mut self, title: &str) -> Result<Sheet> {
        let mut grid = Grid::default();
        let uncalculated = if self.has_formulas { self.uncalculated(title)? } else { vec![] };
        let mut cells = self.reader.worksheet_cells_reader(title)?;
        let looks: Vec<Look> = cells.styles().iter().map(look).collect();
        let plain = Look::default();
        while let Some((cell, style)) = cells.next_cell_with_style_id()? {
            let position = cell.get_position();
            if uncalculated.binary_search(&position).is_ok() {
                grid.set(position, UNCALCULATED)?;
            } else {
                set(&mut grid, position, cell.get_value(), looks.get(style).unwrap_or(&plain))?;
            }
        }
        drop(cells);
        let merged =
            if self.has_merges { self.reader.merge_cells_by_sheet_name(title)? } else { vec![] };
        grid.into_sheet(&merged)
    }

    /// The formulas that have no stored result, in order.
    fn uncalculated(&mut self, title: &str) -> Result<Vec<Position>> {
        let mut cells = self.reader.worksheet_cells_reader(title)?;
        let mut empty = vec![];
        let mut zero = vec![];
        let mut has_results = false;
        while let Some(cell) = cells.next_cell_with_formula_metadata()? {
            match cell.value {
                _ if cell.formula.is_none() => {}
                DataRef::Empty => empty.push(cell.pos),
                DataRef::Float(0.0) => zero.push(cell.pos),
                DataRef::DateTime(time) if time.as_f64() == 0.0 => zero.push(cell.pos),
                _ => has_results = true,
            }
        }
        if self.recalculates && !has_results {
            empty.extend(zero);
        }
        empty.sort_unstable();
        Ok(empty)
    }
}

fn look(style: &Style) -> Look {
    let code = style.number_format.as_ref().map_or("General", |format| &format.format_code);
    let indent = style.alignment.as_ref().and_then(|alignment| alignment.indent);
    Look::new(code, indent.unwrap_or(0).into())
}

pub struct OldExcel {
    reader: Xls<Cursor<Vec<u8>>>,
    formats: Formats,
}

impl OldExcel {
    pub fn open(path: &Path) -> Result<Self> {
        let mut bytes = read_bytes(path)?;
        // Report generators leave the last sector short, which Excel accepts.
        bytes.resize(bytes.len().next_multiple_of(SECTOR_BYTES), 0);
        let formats = Formats::read(&bytes)?;
        Ok(OldExcel { reader: Xls::new(Cursor::new(bytes))?, formats })
    }

    pub fn tabs(&self) -> Vec<Tab> {
        tabs(self.reader.sheets_metadata())
    }

    pub fn sheet(&mut self, title: &str) -> Result<Sheet> {
        let index = self.reader.sheet_names().iter().position(|name| name == title).unwrap_or(0);
        let looks = self.formats.of_sheet(index);
        let range = self.reader.worksheet_range(title)?;
        let (top, left) = range.start().unwrap_or_default();
        let mut grid = Grid::default();
        let plain = Look::default();
        for (row, column, data) in range.used_cells() {
            let position = (top + row as u32, left + column as u32);
            let value = match data {
                Data::Int(number) => DataRef::Int(*number),
                Data::Float(number) => DataRef::Float(*number),
                Data::DateTime(time) => DataRef::DateTime(*time),
                other => DataRef::String(other.to_string()),
            };
            set(&mut grid, position, &value, looks.get(&position).copied().unwrap_or(&plain))?;
        }
        grid.into_sheet(&self.reader.merge_cells_by_sheet_name(title)?)
    }
}
