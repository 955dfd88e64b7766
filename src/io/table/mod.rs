//! The one reader of people's own tables.
//!
//! | Step | Modules |
//! |---|---|
//! | Files, or rows from a program, are asked for | `request`, `given` |
//! | A file becomes cells, as its user sees them | `source`, `book` |
//! | Each table is declared as data | `schema`, `kind`, `heading` |
//! | The header and the rows are found | `header`, `continuation`, `field`, `derived`, `rows`, `totals`, `filter`, `spill` |
//! | Headings and values together choose the columns | `matching`, `guess`, `evidence`, `caution` |
//! | Cells become values and names | `cell`, `spelling`, `values`, `lists`, `names`, `keys` |
//! | What was read is shown | `account` |
//! | Results are written, so that edits can be told | `write`, `formulas`, `seal` |
//!
//! Where two readings differ, the reader stops with a `Refusal`, which offers the `Choices` that
//! would settle it.

mod account;
mod book;
mod caution;
mod cell;
mod choices;
mod continuation;
mod derived;
#[cfg(test)]
pub mod disguise;
pub mod evidence;
mod field;
mod filter;
mod formulas;
mod given;
mod guess;
mod header;
pub mod heading;
mod keys;
mod kind;
pub mod lists;
mod matching;
mod names;
mod refusal;
mod request;
mod rows;
mod schema;
mod seal;
mod settings;
pub mod source;
mod spelling;
mod spill;
mod totals;
pub mod values;
pub mod write;

use std::cell::OnceCell;
use std::fmt::Display;
use std::rc::Rc;

use anyhow::{Error, Result};

pub use account::{Account, Reading};
pub use book::{Book, Sources, View};
pub use cell::{Cell, Row};
pub use choices::{Choice, Choices, Topic};
pub use derived::{ROW_NUMBER, ROW_NUMBER_FROM_0, SHEET_TITLE};
use field::Field;
pub use given::{Record, Records};
pub use heading::Vocabulary;
pub use keys::key;
pub use kind::Kind;
pub use names::Names;
pub use refusal::Refusal;
pub use request::{Request, Saved};
pub use schema::{Caution, Column, Schema};
pub use seal::{Seal, checksum};
pub use settings::{SETTINGS, Settings};
use source::{Page, Sheet};
pub use spelling::Hours;
use values::DayOrder;

/// The place of a field in its table, from 0. Those that are derived follow the file's own.
pub type Place = usize;

/// That a field holds a column.
#[derive(Clone, Copy)]
struct Binding {
    column: &'static Column,
    place: Place,
}

pub struct Table {
    schema: &'static Schema,
    choices: Rc<Choices>,
    name: String,
    title: String,
    sheet: Sheet,
    seal: Seal,
    /// `None` if the user says that there is none.
    header: Option<usize>,
    /// Whether it is one of several sheets or files that make up the table.
    is_part: bool,
    /// Whether a program gave its rows, so that each cell means what it says.
    is_given: bool,
    fields: Vec<Field>,
    /// The sheet's rows that count, and those that `--where` removed.
    rows: Vec<u32>,
    filtered: Vec<u32>,
    /// The other rows that do not count: how many there are of each kind.
    left_out: Vec<(usize, &'static str)>,
    bindings: Vec<Binding>,
    /// Columns that are known to be absent.
    absent: Vec<&'static Column>,
    day_order: OnceCell<Option<DayOrder>>,
}

impl Table {
    /// With no name, and before its header, rows and columns are found.
    fn new(schema: &'static Schema, choices: &Rc<Choices>, sheet: Sheet) -> Self {
        Table {
            schema,
            choices: choices.clone(),
            name: String::new(),
            title: String::new(),
            sheet,
            seal: Seal::Missing,
            header: None,
            is_part: false,
            is_given: false,
            fields: vec![],
            rows: vec![],
            filtered: vec![],
            left_out: vec![],
            bindings: vec![],
            absent: vec![],
            day_order: OnceCell::new(),
        }
    }

    fn read(
        page: Page,
        lent_header: Option<Vec<String>>,
        schema: &'static Schema,
        choices: &Rc<Choices>,
        is_part: bool,
    ) -> Result<Self> {
        let (sheet, header) = header::find(&page.name, page.content, lent_header, schema, choices)?;
        let mut table = Table {
            name: page.name,
            title: page.title,
            header,
            is_part,
            ..Table::new(schema, choices, sheet)
        };
        table.find_fields()?;
        table.find_rows()?;
        let totals = table.set_totals_aside();
        table.fill_down();
        table.filter_rows()?;
        table.match_columns()?;
        table.leave_out_footnotes();
        table.settle_totals(totals);
        table.check_cells()?;
        table.heed_cautions()?;
        Ok(table)
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// That of its sheet, or else of its file.
    pub fn title(&self) -> &str {
        &self.title
    }

    pub fn is_from_workbook(&self) -> bool {
        self.sheet.separator.is_none() && !self.is_given
    }

    pub fn is_given(&self) -> bool {
        self.is_given
    }

    pub fn has_header(&self) -> bool {
        self.header.is_some()
    }

    pub fn is_part(&self) -> bool {
        self.is_part
    }

    pub fn choices(&self) -> &Choices {
        &self.choices
    }

    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    pub fn rows(&self) -> impl ExactSizeIterator<Item = Row<'_>> + Clone {
        self.rows.iter().map(|&row| Row::new(self, row))
    }

    /// Those that `--where` removed.
    pub fn filtered_rows(&self) -> impl Iterator<Item = Row<'_>> {
        self.filtered.iter().map(|&row| Row::new(self, row))
    }

    /// The places of a column: none if it is absent, and several in a layout such as
    /// `Exam 1, Exam 2`.
    pub fn places(&self, column: &'static Column) -> impl Iterator<Item = Place> + Clone {
        let own = self.bindings.iter().filter(move |binding| binding.column == column);
        own.map(|binding| binding.place)
    }

    pub fn place(&self, column: &'static Column) -> Option<Place> {
        self.places(column).next()
    }

    pub fn has(&self, column: &'static Column) -> bool {
        self.place(column).is_some()
    }

    fn header_line(&self) -> usize {
        self.header.map_or(1, |row| self.sheet.line(row))
    }

    /// The file, line and column. A derived field is where the first of its sources is.
    fn address(&self, line: usize, place: Place) -> String {
        if self.is_given {
            return match line {
                0 => self.name.clone(),
                _ => format!("{}, line {line} ({:.40})", self.name, self.sheet.cell(line, 0)),
            };
        }
        let source = self.fields.get(place).map_or(place, |field| field.sources[0]);
        format!("{}:{line}:{}", self.name, source + 1)
    }

    fn refusal(&self, line: usize, place: Place, cause: impl Display) -> Refusal {
        let message = format!("{}: {cause}", self.address(line, place));
        if self.is_given {
            Refusal::new(message)
        } else {
            Refusal::new(message).with_headings(self.headings())
        }
    }

    /// A fault of a whole column.
    pub fn error(&self, place: Place, cause: impl Display) -> Error {
        self.refusal(self.header_line(), place, cause).into()
    }

    /// A doubt about a column, with the likeliest way to settle it.
    pub fn ask(
        &self,
        place: Place,
        doubt: impl Display,
        offer: impl IntoIterator<Item = Choice>,
    ) -> Error {
        self.refusal(self.header_line(), place, doubt).offering(offer).into()
    }

    /// A choice about this table, as its user would type it.
    pub fn choice(&self, topic: Topic, value: impl Display) -> Choice {
        if self.schema.is_main || !topic.can_name_table() {
            Choice::offered(topic, value)
        } else {
            Choice::offered(topic, format_args!("{}.{value}", self.schema.name))
        }
    }

    /// The choice of these fields, joined, for a column.
    pub fn choose(&self, column: &Column, places: &[Place]) -> Choice {
        let references: Vec<&str> = places.iter().map(|&place| self.reference(place)).collect();
        self.choice(Topic::Column, format_args!("{}={}", column.name, references.join("+")))
    }

    pub fn ignore(&self, place: Place) -> Choice {
        self.choice(Topic::Ignore, self.reference(self.fields[place].sources[0]))
    }
}
