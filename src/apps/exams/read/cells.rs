//! The exams or students that one cell of a table of enrolments names.

use std::cell::OnceCell;

use anyhow::Result;

use super::columns::EXAM;
use crate::io::table::evidence::{is_code, is_numbered_code};
use crate::io::table::lists::{Commas, bracketed, items};
use crate::io::table::{Cell, Names, Place, Table};

const MAX_COMMAS_IN_A_NAME: usize = 4;
/// Of the cells of a field of lists. The others hold one name.
const MIN_SHARE_OF_LISTS: f64 = 0.25;
/// Of a field with a row for each name. A few repeats may be namesakes, or slips.
const MIN_VARIETY_OF_ONE_ROW_EACH: f64 = 0.9;

/// How many exams a row holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Long,
    Wide,
}

pub fn holds_lists(table: &Table, place: Place) -> bool {
    let is_list = |text: &str| {
        text.contains([';', ',', '|', '\n'])
            || bracketed(text).is_some()
            || spaced_codes(text).is_some()
    };
    table.share(place, is_list) >= MIN_SHARE_OF_LISTS
}

/// The words of `CS101 MA102` or `CS101 and MA102`.
fn spaced_codes(text: &str) -> Option<Vec<&str>> {
    let words = text.split([' ', '&', '+']).filter(|word| !["", "and"].contains(word));
    let is_whole_code = |word: &str| {
        let count = |test: fn(&u8) -> bool| word.bytes().filter(test).count();
        word.starts_with(char::is_alphabetic)
            && count(u8::is_ascii_alphabetic) > 1
            && count(u8::is_ascii_digit) > 1
    };
    (words.clone().count() > 1 && words.clone().all(is_whole_code)).then(|| words.collect())
}

/// How the cells of one field are parted.
pub struct Splitter<'a> {
    table: &'a Table,
    place: Place,
    /// The field that these are listed against. If it repeats, a row likely holds one name.
    other: Option<Place>,
    holds_people: bool,
    is_long: OnceCell<bool>,
    commas: OnceCell<Option<Commas>>,
}

impl<'a> Splitter<'a> {
    pub fn of_exams(table: &'a Table, place: Place, students: Option<Place>) -> Self {
        let commas =
            table.chosen_commas(place).map_or(OnceCell::new(), |chosen| Some(chosen).into());
        Splitter {
            table,
            place,
            other: students,
            holds_people: false,
            is_long: OnceCell::new(),
            commas,
        }
    }

    pub fn of_students(table: &'a Table, place: Place, exams: Option<Place>) -> Self {
        Splitter { holds_people: true, ..Splitter::of_exams(table, place, exams) }
    }

    pub fn place(&self) -> Place {
        self.place
    }

    /// Whether a cell is meant to hold one name.
    fn is_long(&self) -> bool {
        *self.is_long.get_or_init(|| {
            let has_a_field_each = !self.holds_people && self.table.places(&EXAM).count() > 1;
            let has_a_row_each =
                |other| self.table.grouping(other).variety() < MIN_VARIETY_OF_ONE_ROW_EACH;
            has_a_field_each || self.other.is_none_or(has_a_row_each)
        })
    }

    fn commas(&self) -> Option<Commas> {
        *self.commas.get_or_init(|| {
            if !self.holds_people {
                return self.table.shown_commas(self.place, self.is_long());
            }
            let mut cells = self.table.sample(self.place).filter(|text| text.contains(','));

            if cells.clone().all(|text| items(text, &[',', ';']).all(is_numbered_code)) {
                Some(Commas::And)
            } else {
                // As in "Doe, Alex".
                let is_plural = self.table.heading(self.place).whole().ends_with('s');
                let is_name = |text: &str| text.contains(';') || text.matches(',').count() == 1;
                (self.is_long() || !is_plural && cells.all(is_name)).then_some(Commas::Name)
            }
        })
    }

    /// A name that is `listed` is never parted.
    pub fn split(
        &self,
        cell: Cell<'a>,
        listed: Option<&Names>,
        parts: &mut Vec<Cell<'a>>,
    ) -> Result<()> {
        let is_listed = |text: &str| listed.is_some_and(|names| names.get(text).is_some());
        let could_part = |byte: u8| match byte {
            b';' | b',' | b'|' | b'\n' | b'[' | b'{' => true,
            b' ' | b'&' | b'+' => !self.is_long(),
            _ => false,
        };
        if !cell.text.bytes().any(could_part) || self.table.is_given() || is_listed(cell.text) {
            parts.extend((!cell.is_empty()).then_some(cell));
            return Ok(());
        }
        if let Some(names) = bracketed(cell.text) {
            parts.extend(names.map(|name| cell.part(name)));
            return Ok(());
        }
        for item in items(cell.text, self.separators(cell.text)) {
            if is_listed(item) {
                parts.push(cell.part(item));
            } else if let (true, Some(names)) = (item.contains(','), listed) {
                parts.extend(longest_names(item, names).into_iter().map(|name| cell.part(name)));
            } else if item.contains(',') {
                self.split_at_commas(cell.part(item), parts)?;
            } else if let Some(codes) = spaced_codes(item)
                && !self.is_long()
            {
                parts.extend(codes.into_iter().map(|code| cell.part(code)));
            } else {
                parts.push(cell.part(item));
            }
        }
        Ok(())
    }

    /// What parts a cell, besides commas.
    fn separators(&self, text: &str) -> &'static [char] {
        let is_list = |separators| items(text, separators).all(is_code) || !self.is_long();
        if text.contains(['|', '\n']) && is_list(&[';', ',', '|', '\n']) {
            &[';', '|', '\n']
        } else if self.holds_people && text.contains(';') && !is_list(&[';']) {
            &[]
        } else {
            &[';']
        }
    }

    fn split_at_commas(&self, item: Cell<'a>, parts: &mut Vec<Cell<'a>>) -> Result<()> {
        match self.commas() {
            Some(Commas::Name) => parts.push(item),
            Some(Commas::And | Commas::Or) => {
                parts.extend(items(item.text, &[',']).map(|name| item.part(name)))
            }
            None => {
                let [likely, other] =
                    if self.is_long() { ["name", "and"] } else { ["and", "name"] };
                let doubt = format!(
                    "could be one name or several. The other choice is {}",
                    self.table.choose_commas(self.place, other)
                );
                return Err(
                    item.ask(item.described(doubt), [self.table.choose_commas(self.place, likely)])
                );
            }
        }
        Ok(())
    }
}

/// Parts a text at commas, taking the longest listed name each time.
fn longest_names<'a>(text: &'a str, listed: &Names) -> Vec<&'a str> {
    let mut names = vec![];
    let mut rest = text;
    while !rest.is_empty() {
        let commas = rest.match_indices(',').map(|(place, _)| place);
        let mut ends = commas.chain([rest.len()]).take(MAX_COMMAS_IN_A_NAME + 1);
        let first = ends.next().unwrap_or(rest.len());
        let longer = ends.filter(|&end| listed.get(rest[..end].trim()).is_some()).last();
        let end = longer.unwrap_or(first);
        names.extend(items(&rest[..end], &[]));
        rest = rest.get(end + 1..).unwrap_or_default();
    }
    names
}
