//! The names in a table, which other cells refer to in any spelling.

use std::cell;

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::Cell;
use super::keys::{Key, loose_key, packed_key};
use crate::io::input::nearest_name;

/// Each suggestion of a name reads every name.
const MAX_SUGGESTIONS: usize = 100;

pub struct Names {
    /// What they are names of.
    noun: &'static str,
    limit: usize,
    spellings: Vec<String>,
    places: FxHashMap<Key, u32>,
    /// By their loose keys, where those differ. `None` if several share one.
    loose_places: FxHashMap<Key, Option<u32>>,
    respelt: Option<Respelt>,
    suggestions: cell::Cell<usize>,
}

/// The first name that was taken for another spelling of an earlier one.
struct Respelt {
    spelling: String,
    address: String,
    /// That of the earlier one.
    place: usize,
}

/// Like `2.02E+11`, which a spreadsheet makes of a long number.
fn is_rounded_off(name: &str) -> bool {
    name.as_bytes().get(1) == Some(&b'.') && name.contains("E+") && name.parse::<f64>().is_ok()
}

impl Names {
    pub fn new(noun: &'static str, limit: usize) -> Self {
        Names {
            noun,
            limit,
            spellings: vec![],
            places: FxHashMap::default(),
            loose_places: FxHashMap::default(),
            respelt: None,
            suggestions: 0.into(),
        }
    }

    pub fn of<'a>(noun: &'static str, names: impl Iterator<Item = &'a String>) -> Self {
        let mut all = Names::new(noun, usize::MAX);
        for name in names {
            all.push(name);
        }
        all
    }

    pub fn reserve(&mut self, count: usize) {
        self.spellings.reserve(count);
        self.places.reserve(count);
    }

    pub fn len(&self) -> usize {
        self.spellings.len()
    }

    pub fn spelling(&self, place: usize) -> &str {
        &self.spellings[place]
    }

    pub fn into_spellings(self) -> Vec<String> {
        self.spellings
    }

    /// The name as it is spelt, or else the only one that it is a loose spelling of.
    pub fn get(&self, name: &str) -> Option<usize> {
        let key = packed_key(name);
        self.places.get(&key).map(|&place| place as usize).or_else(|| self.get_loosely(&key))
    }

    pub fn get_exactly(&self, name: &str) -> Option<usize> {
        self.places.get(&packed_key(name)).map(|&place| place as usize)
    }

    fn get_loosely(&self, key: &Key) -> Option<usize> {
        let place = match loose_key(key) {
            None => (*self.loose_places.get(key)?)?,
            Some(loose) => {
                self.places.get(&loose).copied().or_else(|| *self.loose_places.get(&loose)?)?
            }
        } as usize;
        // Two names with different accents are two names.
        (key.is_ascii() || self.spellings[place].is_ascii()).then_some(place)
    }

    /// Says that a name is unknown, and suggests another unless many have been unknown.
    pub fn complaint(&self, name: &str) -> String {
        let mut hint = String::new();
        if self.suggestions.get() < MAX_SUGGESTIONS {
            self.suggestions.update(|count| count + 1);
            hint = nearest_name(name, self.spellings.iter().map(String::as_str));
        }
        format!("there is no {} {name:.60?}{hint}", self.noun)
    }

    /// The place of the name in a cell.
    pub fn find(&self, cell: Cell) -> Result<usize> {
        self.get(cell.name()?).ok_or_else(|| cell.error(self.complaint(cell.text)))
    }

    /// The place of the name in a cell, which is added if it is new.
    pub fn get_or_add(&mut self, cell: Cell) -> Result<usize> {
        // Rows are often sorted.
        if self.spellings.last().is_some_and(|last| last == cell.text) {
            return Ok(self.len() - 1);
        }
        let key = packed_key(cell.name()?);
        if let Some(&place) = self.places.get(&key) {
            return Ok(place as usize);
        }
        let Some(place) = self.get_loosely(&key) else { return self.add(cell) };
        self.places.insert(key, place as u32);
        self.respelt.get_or_insert_with(|| Respelt {
            spelling: cell.text.to_owned(),
            address: cell.address(),
            place,
        });
        Ok(place)
    }

    /// Gives the name in a cell the next place. It must be new.
    pub fn add(&mut self, cell: Cell) -> Result<usize> {
        let name = cell.name()?;
        if self.len() == self.limit {
            return Err(cell.error(format!("the limit is {} {}s", self.limit, self.noun)));
        }
        if is_rounded_off(name) {
            let fault =
                "has lost digits to a spreadsheet: format its column as text, and export it again";
            return Err(cell.error(cell.described(fault)));
        }
        if !self.push(name) {
            return Err(cell.error(format!("the {} {name:.60?} is listed twice", self.noun)));
        }
        Ok(self.len() - 1)
    }

    /// Gives a name the next place, and says whether it is new. If not, it still means the first.
    pub fn push(&mut self, name: impl Into<String>) -> bool {
        let place = self.len() as u32;
        let key = packed_key(self.spellings.push_mut(name.into()));
        if let Some(loose) = loose_key(&key) {
            self.loose_places
                .entry(loose)
                .and_modify(|shared| *shared = None)
                .or_insert(Some(place));
        }
        *self.places.entry(key).or_insert(place) == place
    }

    /// Lets another name stand for a place, unless it has a meaning already.
    pub fn alias(&mut self, name: &str, place: usize) {
        self.places.entry(packed_key(name)).or_insert(place as u32);
    }

    /// Says that two spellings were taken for one name, if any were.
    pub fn remark(&self) -> Option<String> {
        let Respelt { spelling: respelt, place, .. } = self.respelt.as_ref()?;
        Some(format!(
            "Spellings such as {respelt:.60?} and {:.60?} are taken for one {}.",
            self.spellings[*place], self.noun
        ))
    }

    /// The same, for names that may not be shown.
    pub fn discreet_remark(&self) -> Option<String> {
        let address = &self.respelt.as_ref()?.address;
        Some(format!(
            "Spellings such as that at {address} and an earlier one are taken for one {}.",
            self.noun
        ))
    }
}

#[test]
fn loose_spellings_find_a_name_unless_they_could_be_another() {
    let listed = ["00123", "MATH 101", "José", "Hùng", "07", "007", "1.1", "C"].map(String::from);
    let names = Names::of("name", listed.iter());
    for (name, place) in
        [("123", 0), ("123.0", 0), ("math101", 1), ("MATH  101.", 1), ("JOSE", 2), ("007", 5)]
    {
        assert_eq!(names.get(name), Some(place), "{name}");
    }
    for name in ["1230", "Hưng", "7", "11", "1.10", "C++"] {
        assert_eq!(names.get(name), None, "{name}");
    }
}

#[test]
fn only_the_first_unknown_names_get_a_suggestion() {
    let names = Names::of("task", ["Drill".to_owned()].iter());
    for _ in 0..MAX_SUGGESTIONS {
        assert_eq!(names.complaint("Dril"), r#"there is no task "Dril" (did you mean "Drill"?)"#);
    }
    assert_eq!(names.complaint("Dril"), r#"there is no task "Dril""#);
}
