//! Which rows of a sheet count.

use anyhow::{Error, Result, bail};
use rust_xlsxwriter::utility::column_number_to_name;

use super::evidence::is_code;
use super::heading::Heading;
use super::lists::is_prose;
use super::source::{UNCALCULATED, is_error};
use super::{Column, Place, Table};

/// A row of a workbook that repeats so many headings is part of the header.
const MERGED_HEADINGS: usize = 3;
const MAX_FOOTNOTES: usize = 5;

impl Table {
    /// `kind` follows the word "rows".
    pub(super) fn leave_out(&mut self, count: usize, kind: &'static str) {
        self.left_out.extend((count > 0).then_some((count, kind)));
    }

    /// What was worked out from other rows no longer holds.
    pub(super) fn set_rows(&mut self, rows: Vec<u32>) {
        self.rows = rows;
        self.fields.iter_mut().for_each(|field| drop(field.grouping.take()));
    }

    /// Leaves out empty rows, rules of dashes, titles and a header that a report repeats.
    pub(super) fn find_rows(&mut self) -> Result<()> {
        let sheet = &self.sheet;
        let has_content =
            |&row: &usize| sheet.cells(row).any(|cell| cell.contains(char::is_alphanumeric));
        let above = (0..self.header.unwrap_or(0)).filter(has_content).count();
        let mut titles = 0;
        let mut end = sheet.row_count();
        let mut last_line = self.header_line();
        for row in (self.first_row()..sheet.row_count()).filter(has_content) {
            let follows_gap = sheet.line(row) > last_line + 1;
            last_line = sheet.line(row);
            if self.is_of_headings(row) {
                titles += 1;
            } else if follows_gap && self.starts_another_table(row)? {
                end = row;
                break;
            } else if self.rows.len() == self.schema.max_rows {
                bail!("{}: the limit is {} rows", self.address(last_line, 0), self.schema.max_rows);
            } else {
                self.rows.push(row as u32);
            }
        }
        let below = (end..sheet.row_count()).filter(has_content).count();
        self.leave_out(above, "above the header");
        self.leave_out(titles, "of headings");
        self.leave_out(below, "of another table below");
        Ok(())
    }

    fn is_of_headings(&self, row: usize) -> bool {
        // Primavera puts its database's names and its labels in two rows.
        let is_second_header =
            || self.header.is_some() && row == self.first_row() && self.schema.required.len() > 1;
        self.repeats_header(row)
            || self.sheet.is_banner(row)
            || self.is_title_of_columns(row)
            || is_second_header() && self.could_be_header(row)
    }

    fn could_be_header(&self, row: usize) -> bool {
        let headings: Vec<Heading> = self.sheet.cells(row).map(Heading::new).collect();
        let has = |column: &&Column| headings.iter().any(|heading| column.rank(heading).is_some());
        self.schema.required.iter().all(has)
    }

    /// As a report does on each page, and as headings do that are merged over several rows.
    fn repeats_header(&self, row: usize) -> bool {
        let Some(header) = self.header else { return false };
        let cells = self.sheet.cells(row).chain(std::iter::repeat(""));
        let headed = self.sheet.cells(header).zip(cells).filter(|(heading, _)| !heading.is_empty());
        let compared = if self.is_from_workbook() { MERGED_HEADINGS } else { usize::MAX };
        headed.take(compared).all(|(heading, cell)| heading.eq_ignore_ascii_case(cell))
    }

    /// In a file without a header, a first row that has the same width as the rest but is a title.
    fn is_title_of_columns(&self, row: usize) -> bool {
        self.header.is_none() && row == 0 && self.sheet.cells(row).all(is_prose)
    }

    /// A row that begins as the header does. GanttProject lists its people so, under its tasks.
    fn starts_another_table(&self, row: usize) -> Result<bool> {
        let first = self.sheet.cell(row, 0);
        if first.is_empty() || first != self.heading(0).text {
            return Ok(false);
        }
        if self.could_be_header(row) {
            let cause =
                "a table with other headings starts here: give it a sheet or file of its own";
            return Err(self.refusal(self.sheet.line(row), 0, cause).into());
        }
        Ok(true)
    }

    /// Refuses what cannot have been meant, and leaves out rows with nothing that is read.
    pub(super) fn check_cells(&mut self) -> Result<()> {
        self.check_widths()?;
        let read: Vec<Place> = self.own_places().filter(|&place| self.is_read(place)).collect();
        let filters: Vec<Place> =
            self.own_places().filter(|&place| self.fields[place].is_filter).collect();
        let mut rows = Vec::with_capacity(self.rows.len());
        for &row in &self.rows {
            let mut used = read.iter().chain(&filters);
            if let Some(&place) = used.find(|&&place| is_error(self.text(row, place))) {
                return Err(self.error_cell(row, place));
            }
            if read.iter().any(|&place| !self.text(row, place).is_empty()) {
                rows.push(row);
            }
        }
        if rows.len() < self.rows.len() {
            self.leave_out(self.rows.len() - rows.len(), "with nothing in these columns");
            self.set_rows(rows);
        }
        Ok(())
    }

    /// Last rows that stand apart, with one cell each where a row needs more.
    pub(super) fn leave_out_footnotes(&mut self) {
        let bound = self.schema.columns().filter(|column| self.has(column));
        if self.schema.required.len() == 1 || bound.count() == 1 {
            return;
        }
        let is_lone = |row: &&u32| {
            let row = **row as usize;
            self.sheet.filled(row) == 1 && !self.sheet.cells(row).any(is_code)
        };
        let lone = self.rows.iter().rev().take(MAX_FOOTNOTES).take_while(is_lone).count();
        let line = |index: usize| self.sheet.line(self.rows[index] as usize);
        let follows_gap = |&index: &usize| index > 0 && line(index) > line(index - 1) + 1;
        if let Some(first) = (self.rows.len() - lone..self.rows.len()).find(follows_gap) {
            self.leave_out(self.rows.len() - first, "of notes at the end");
            self.set_rows(self.rows[..first].to_vec());
        }
    }

    fn error_cell(&self, row: u32, place: Place) -> Error {
        let line = self.sheet.line(row as usize);
        let cell = format!("{}{line}", column_number_to_name(place as u16));
        let cause = match self.text(row, place) {
            UNCALCULATED => format!(
                "the formula in cell {cell} has no stored value: open the workbook and save it again"
            ),
            error => format!("cell {cell} holds the error {error:.20}"),
        };
        self.refusal(line, place, cause).into()
    }
}
