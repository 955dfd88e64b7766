//! The columns that a file has, which we call fields.

use std::cell::OnceCell;

use anyhow::{Result, ensure};
use rustc_hash::FxHashMap;

use super::evidence::Grouping;
use super::heading::{Heading, plain};
use super::source::Sheet;
use super::spelling::Spelling;
use super::values::is_blank;
use super::{Column, Place, Table, Topic, key};
use crate::io::report::listed;

/// Rows times the fields that hold anything.
const MAX_AREA: usize = 200_000_000;
const MAX_HEADINGS_LISTED: usize = 30;

#[derive(Default)]
pub struct Field {
    pub heading: Heading,
    /// How an option names it: by its heading, or as `#3` if that would be unclear.
    pub reference: String,
    /// The file's fields that it is made from, or else itself.
    pub sources: Vec<Place>,
    /// One cell for each row of the sheet, in place of the sheet's own.
    pub derived: Option<Sheet>,
    /// Whether it is none of the file's own.
    pub is_added: bool,
    /// The columns that it goes into.
    pub readers: Vec<&'static Column>,
    pub is_filled: bool,
    pub is_ignored: bool,
    /// Whether the user has said which of its values to keep.
    pub is_filter: bool,
    pub grouping: OnceCell<Grouping>,
    pub spelling: Spelling,
}

impl Table {
    pub(super) fn first_row(&self) -> usize {
        self.header.map_or(0, |row| row + 1)
    }

    pub(super) fn find_fields(&mut self) -> Result<()> {
        let rows = self.first_row()..self.sheet.row_count();
        let width = self.header.into_iter().chain(rows.clone()).map(|row| self.sheet.width(row));
        let mut is_filled = vec![false; width.max().unwrap_or(0).max(1)];
        for row in rows.clone() {
            for (is_filled, cell) in is_filled.iter_mut().zip(self.sheet.cells(row)) {
                *is_filled = *is_filled || !is_blank(cell);
            }
        }
        let area = rows.len() * is_filled.iter().filter(|&&is_filled| is_filled).count();
        ensure!(area <= MAX_AREA, "{} spans more than {MAX_AREA} cells", self.name);
        let text = |place| self.header.map_or("", |row| self.sheet.cell(row, place));
        let mut counts = FxHashMap::<String, usize>::default();
        (0..is_filled.len()).for_each(|place| *counts.entry(key(text(place))).or_default() += 1);
        let field = |(place, is_filled): (Place, bool)| {
            let heading = Heading::new(text(place));
            let is_clear = counts[&key(text(place))] == 1
                && !heading.words.is_empty()
                && !heading.text.contains(['=', '!'])
                && !heading.text.starts_with('#');
            let reference = if is_clear { heading.text.clone() } else { format!("#{}", place + 1) };
            Field { heading, reference, sources: vec![place], is_filled, ..Field::default() }
        };
        self.fields = is_filled.into_iter().enumerate().map(field).collect();
        let choices = self.choices.clone();
        for ignored in choices.for_table(Topic::Ignore, self.schema.name) {
            for place in self.find_all(ignored.said) {
                self.fields[place].is_ignored = true;
            }
        }
        Ok(())
    }

    /// With any spaces in front.
    pub(super) fn indented(&self, row: u32, place: Place) -> &str {
        match &self.fields[place].derived {
            Some(cells) => cells.indented(row as usize, 0),
            None => self.sheet.indented(row as usize, place),
        }
    }

    pub(super) fn text(&self, row: u32, place: Place) -> &str {
        self.indented(row, place).trim_start()
    }

    pub fn heading(&self, place: Place) -> &Heading {
        &self.fields[place].heading
    }

    pub fn reference(&self, place: Place) -> &str {
        &self.fields[place].reference
    }

    /// As the account and messages give it.
    pub fn label(&self, place: Place) -> &str {
        let Field { heading, reference, .. } = &self.fields[place];
        if heading.text.is_empty() { reference } else { &heading.text }
    }

    /// The file's own fields that have a heading or a value.
    pub fn own_places(&self) -> impl Iterator<Item = Place> + Clone {
        (0..self.fields.len()).filter(|&place| {
            let field = &self.fields[place];
            !field.is_added && (field.is_filled || !field.heading.text.is_empty())
        })
    }

    pub(super) fn headings(&self) -> String {
        let references: Vec<String> =
            self.own_places().map(|place| format!("{:.60}", self.reference(place))).collect();
        let listed = listed(&references, MAX_HEADINGS_LISTED);
        format!("The headings of {} are: {listed}.", self.name)
    }

    /// The fields that the user's text names.
    pub(super) fn find_all(&self, text: &str) -> Vec<Place> {
        if let Some(number) = text.strip_prefix('#').and_then(|number| number.parse::<usize>().ok())
        {
            return self.own_places().filter(|place| place + 1 == number).collect();
        }
        let those = |form: fn(&str) -> String| {
            let wanted = form(text);
            let is_it =
                |&place: &Place| !wanted.is_empty() && form(&self.heading(place).text) == wanted;
            self.own_places().filter(is_it).collect::<Vec<_>>()
        };
        let exact = those(key);
        if exact.is_empty() { those(plain) } else { exact }
    }
}
