//! Tables out, as CSV or as a workbook. Users' text stays text in both.

use std::borrow::Cow;
use std::io::Write;

use anyhow::Result;
use chrono::NaiveDateTime;
use rust_xlsxwriter::{Color, Format, FormatAlign, Workbook};

use super::formulas::needs_guard;
use super::seal::{SEALS, checksum, written};

/// Under the header.
pub const MAX_SHEET_ROWS: usize = (1 << 20) - 1;

#[derive(Clone)]
pub enum Cell {
    Text(String),
    Number(i64),
    Moment(NaiveDateTime),
}

impl Cell {
    pub fn text(text: impl ToString) -> Self {
        Cell::Text(text.to_string())
    }

    fn shown(&self) -> Cow<'_, str> {
        match self {
            Cell::Text(text) => text.into(),
            Cell::Number(number) => number.to_string().into(),
            Cell::Moment(moment) => moment.format("%F %R").to_string().into(),
        }
    }
}

pub struct Grid {
    pub title: &'static str,
    pub header: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
}

impl Grid {
    pub fn new(
        title: &'static str,
        header: &[&str],
        rows: impl IntoIterator<Item = Vec<Cell>>,
    ) -> Self {
        Grid {
            title,
            header: header.iter().map(|&heading| heading.to_owned()).collect(),
            rows: rows.into_iter().collect(),
        }
    }

    fn checksum(&self) -> u32 {
        let header = Vec::from_iter(self.header.iter().map(Cell::text));
        checksum([&header].into_iter().chain(&self.rows).map(|row| row.iter().map(Cell::shown)))
    }

    pub fn write_csv(&self, mut out: impl Write) -> Result<()> {
        // In memory, so that a closed pipe is reported as one.
        let mut writer = csv::Writer::from_writer(vec![]);
        writer.write_record(&self.header)?;
        for row in &self.rows {
            writer.write_record(row.iter().map(|cell| match cell {
                Cell::Text(text) if needs_guard(text) => format!("'{text}"),
                cell => cell.shown().into_owned(),
            }))?;
        }
        Ok(out.write_all(&writer.into_inner()?)?)
    }
}

/// One sheet for each grid, ready to print, with `heading` at the top of every page. A hidden
/// sheet holds their seals.
pub fn write_workbook(grids: &[Grid], heading: &str, mut out: impl Write) -> Result<()> {
    const MAX_WIDTH_IN_PIXELS: u32 = 520;
    let mut workbook = Workbook::new();
    let bold = Format::new().set_bold().set_background_color(Color::RGB(0xDDE5F0));
    // Right-aligned, a number would touch the text in the next column.
    let left = Format::new().set_align(FormatAlign::Left);
    let dated = left.clone().set_num_format("yyyy-mm-dd hh:mm");
    for grid in grids {
        let sheet = workbook.add_worksheet().set_name(grid.title)?;
        sheet.write_row_with_format(0, 0, &grid.header, &bold)?;
        for (cells, row) in grid.rows.iter().zip(1..) {
            for (cell, column) in cells.iter().zip(0..) {
                match cell {
                    Cell::Text(text) => sheet.write_string(row, column, text)?,
                    Cell::Moment(moment) => {
                        sheet.write_datetime_with_format(row, column, moment, &dated)?
                    }
                    Cell::Number(number) => {
                        sheet.write_number_with_format(row, column, *number as f64, &left)?
                    }
                };
            }
        }
        sheet.autofilter(0, 0, grid.rows.len() as u32, grid.header.len() as u16 - 1)?;
        sheet
            .set_freeze_panes(1, 0)?
            .set_repeat_rows(0, 0)?
            .set_autofit_max_width(MAX_WIDTH_IN_PIXELS)
            .autofit();
        for (_, column) in grid
            .rows
            .iter()
            .take(1)
            .flatten()
            .zip(0..)
            .filter(|(cell, _)| matches!(cell, Cell::Moment(_)))
        {
            // Fitting goes by a date alone, whatever the format.
            sheet.set_column_width(column, 17)?;
        }
        sheet
            .set_landscape()
            .set_print_fit_to_pages(1, 0)
            .set_header(format!("&L{heading}&R&A, page &P"));
    }
    let seals = grids.iter().map(|grid| [grid.title.to_owned(), written(grid.checksum())]);
    workbook.add_worksheet().set_name(SEALS)?.set_hidden(true).write_row_matrix(0, 0, seals)?;
    Ok(out.write_all(&workbook.save_to_buffer()?)?)
}
