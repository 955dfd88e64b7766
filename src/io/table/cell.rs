//! Rows, whose cells are addressed by column.

use std::fmt::Display;

use anyhow::{Error, Result};

use super::values::is_blank;
use super::{Choice, Column, Kind, Place, Table, Topic};

#[derive(Clone, Copy)]
pub struct Row<'a> {
    table: &'a Table,
    /// In the sheet.
    index: u32,
}

impl<'a> Row<'a> {
    pub(super) fn new(table: &'a Table, index: u32) -> Self {
        Row { table, index }
    }

    pub fn table(self) -> &'a Table {
        self.table
    }

    /// That of any field, as it is written.
    pub fn text(self, place: Place) -> &'a str {
        self.table.text(self.index, place)
    }

    pub fn line(self) -> usize {
        self.table.sheet.line(self.index as usize)
    }

    /// It is empty if the table lacks the column.
    pub fn get(self, column: &'static Column) -> Cell<'a> {
        match self.table.place(column) {
            Some(place) => self.at(column, place),
            None => Cell { row: self, column, place: None, text: "" },
        }
    }

    /// One for each place of the column.
    pub fn each(self, column: &'static Column) -> impl Iterator<Item = Cell<'a>> {
        self.table.places(column).map(move |place| self.at(column, place))
    }

    pub fn at(self, column: &'static Column, place: Place) -> Cell<'a> {
        let text = self.table.text(self.index, place);
        let says_nothing = column.kind != Kind::Text && is_blank(text) && !self.table.is_given;
        let text = if says_nothing { "" } else { text };
        Cell { row: self, column, place: Some(place), text }
    }
}

#[derive(Clone, Copy)]
pub struct Cell<'a> {
    row: Row<'a>,
    pub column: &'static Column,
    pub place: Option<Place>,
    pub text: &'a str,
}

impl<'a> Cell<'a> {
    pub fn table(self) -> &'a Table {
        self.row.table
    }

    pub fn is_empty(self) -> bool {
        self.text.is_empty()
    }

    /// As it is written, even if that is a word for nothing.
    pub fn written(self) -> &'a str {
        self.place.map_or("", |place| self.table().text(self.row.index, place))
    }

    /// The spaces in front of its text.
    pub fn indent(self) -> usize {
        let text = self.place.map_or("", |place| self.table().indented(self.row.index, place));
        text.chars().take_while(|c| c.is_whitespace()).count()
    }

    /// The cell that holds only a part of this one's text.
    pub fn part(self, text: &'a str) -> Self {
        Cell { text, ..self }
    }

    /// The cell that holds its heading instead, as where a column stands for an exam.
    pub fn heading(self) -> Self {
        self.part(self.place.map_or("", |place| &self.table().heading(place).text))
    }

    pub fn address(self) -> String {
        self.table().address(self.row.line(), self.place.unwrap_or(0))
    }

    pub fn error(self, cause: impl Display) -> Error {
        self.ask(cause, [])
    }

    /// A doubt, with the likeliest way to settle it.
    pub fn ask(self, doubt: impl Display, offer: impl IntoIterator<Item = Choice>) -> Error {
        let refusal = self.table().refusal(self.row.line(), self.place.unwrap_or(0), doubt);
        refusal.offering(offer).into()
    }

    /// A sentence that begins with the column and the text.
    pub fn described(self, fault: impl Display) -> String {
        format!("{} {:.40?} {fault}", self.column.name, self.text)
    }

    pub fn required<T>(self, value: Option<T>) -> Result<T> {
        value.ok_or_else(|| {
            self.ask(format!("the cell for {:?} is empty", self.column.name), self.skip_empty())
        })
    }

    /// The choice to leave out the rows in which this column is empty.
    pub fn skip_empty(self) -> Option<Choice> {
        let table = self.table();
        if table.is_given {
            return None;
        }
        let source = table.fields[self.place?].sources[0];
        Some(table.choice(Topic::Where, format_args!("{}!=", table.reference(source))))
    }

    /// The choice to let its empty cells stand for those above them.
    pub fn fill_down(self) -> Vec<Choice> {
        let table = self.table();
        let sources = self.place.iter().flat_map(|&place| &table.fields[place].sources);
        sources.map(|&source| table.choice(Topic::Fill, table.reference(source))).collect()
    }

    /// Its text, which must be there.
    pub fn name(self) -> Result<&'a str> {
        self.required((!self.is_empty()).then_some(self.text))
    }

    /// `None` for an empty cell. `parse` says what is wrong with a text that it refuses.
    pub fn parse<T, E: Display>(
        self,
        parse: impl FnOnce(&'a str) -> Result<T, E>,
    ) -> Result<Option<T>> {
        let parsed = (!self.is_empty()).then(|| parse(self.text)).transpose();
        parsed.map_err(|fault| self.error(self.described(fault)))
    }
}
