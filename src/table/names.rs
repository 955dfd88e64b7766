//! The names in a table, which other tables refer to in any letter case.

use anyhow::Result;
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use super::Row;
use crate::input::nearest_name;

pub struct Names {
    /// What they are names of.
    noun: &'static str,
    limit: usize,
    spellings: Vec<String>,
    places: FxHashMap<String, usize>,
}

/// Neither case, nor the kind and number of spaces, nor how an accent is stored tells names apart.
pub fn key(name: &str) -> String {
    if name.bytes().all(|byte| byte.is_ascii_graphic()) {
        return name.to_ascii_lowercase();
    }
    let name = Vec::from_iter(name.split_whitespace()).join(" ").to_lowercase();
    if name.is_ascii() { name } else { name.nfc().collect() }
}

impl Names {
    pub fn new(noun: &'static str, limit: usize) -> Self {
        Names { noun, limit, spellings: vec![], places: FxHashMap::default() }
    }

    pub fn of<'a>(noun: &'static str, names: impl Iterator<Item = &'a String>) -> Self {
        let spellings: Vec<String> = names.cloned().collect();
        let places = spellings.iter().map(|name| key(name)).zip(0..).collect();
        Names { noun, limit: spellings.len(), spellings, places }
    }

    pub fn get(&self, name: &str) -> Option<usize> {
        self.places.get(&key(name)).copied()
    }

    /// Says that a name is unknown, and suggests another.
    pub fn complaint(&self, name: &str) -> String {
        format!(
            "there is no {} {name:.60?}{}",
            self.noun,
            nearest_name(name, self.spellings.iter().map(String::as_str))
        )
    }

    /// The place of a name from this cell.
    pub fn find(&self, name: &str, row: &Row, column: usize) -> Result<usize> {
        self.get(name).ok_or_else(|| row.error(column, self.complaint(name)))
    }

    /// The place of a name from this cell, which is added if it is new.
    pub fn get_or_add(&mut self, name: &str, row: &Row, column: usize) -> Result<usize> {
        self.get(name).map_or_else(|| self.add(name, row, column), Ok)
    }

    /// Gives a name from this cell the next place. It must be new.
    pub fn add(&mut self, name: &str, row: &Row, column: usize) -> Result<usize> {
        let place = self.spellings.len();
        if place == self.limit {
            return Err(row.error(column, format!("the limit is {} {}s", self.limit, self.noun)));
        }
        if self.places.insert(key(name), place).is_some() {
            return Err(row.error(column, format!("the {} {name:.60?} is listed twice", self.noun)));
        }
        self.spellings.push(name.to_owned());
        Ok(place)
    }
}
