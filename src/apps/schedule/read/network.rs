//! The links between the rows of a table of tasks, by whichever column they name each other in.

use anyhow::{Error, Result};
use smallvec::SmallVec;

use super::columns::{AFTER, BEFORE, BESIDE_THE_POINT, ID, JOB, NAME, OUTLINE, PARENT, TASK};
use super::links::{Fault, Links, Tie};
use super::naming::FullNames;
use super::steps;
use super::times::Times;
use crate::io::table::values::{integer, is_date};
use crate::io::table::{
    Choice, Column, Names, Place, ROW_NUMBER, ROW_NUMBER_FROM_0, Row, Table, Topic,
};

const MAX_FIELDS_TRIED: usize = 30;

/// The rows that count come first, and then those that `--where` removed.
pub struct Network<'a> {
    pub table: &'a Table,
    pub rows: &'a [Row<'a>],
    pub names: &'a FullNames,
    pub times: Times,
}

/// A field whose cells name other rows.
#[derive(Clone, Copy)]
struct Source {
    column: &'static Column,
    place: Place,
}

/// A way in which cells name rows.
enum Naming {
    FullNames,
    /// By their places in the table, from this number on.
    Numbers(i64),
    Field(Box<Index>),
}

/// Finds rows by the values of one field.
pub struct Index {
    names: Names,
    /// For each name, the rows that have it.
    rows: Vec<SmallVec<usize, 1>>,
}

impl Index {
    /// A row that does not count takes no name from another.
    fn add(&mut self, name: &str, row: usize, is_counted: bool) {
        match self.names.get_exactly(name) {
            Some(known) if is_counted => self.rows[known].push(row),
            Some(_) => {}
            None => {
                self.names.push(name);
                self.rows.push([row].into());
            }
        }
    }

    /// In order.
    pub fn all(&self, name: &str) -> &[usize] {
        self.names.get(name).map_or(&[], |known| &self.rows[known])
    }

    fn get(&self, name: &str) -> Option<usize> {
        match self.all(name) {
            [only] => Some(*only),
            _ => None,
        }
    }
}

/// Where a way of naming failed.
struct Failure<'a> {
    row: usize,
    fault: Fault<'a>,
}

impl Failure<'_> {
    fn progress(&self) -> impl Ord + use<> {
        let found_its_task = !matches!(self.fault, Fault::Unknown(_));
        (self.row, found_its_task)
    }
}

impl<'a> Network<'a> {
    pub fn index_of(&self, field: Place) -> Index {
        let mut index = Index { names: Names::new("task", usize::MAX), rows: vec![] };
        for (place, row) in self.rows.iter().enumerate() {
            let name = row.at(&NAME, field).text;
            let job = row.get(&JOB).text;
            let is_counted = place < self.table.row_count();
            if !name.is_empty() {
                index.add(name, place, is_counted);
                if !job.is_empty() {
                    index.add(&format!("{job}/{name}"), place, is_counted);
                }
            }
        }
        index
    }

    /// A running number needs no index, which is slow to build for a million rows.
    fn naming_by(&self, field: Place) -> Naming {
        let first = self.rows[0].text(field).parse();
        let is_full = self.table.values(field).count() == self.rows.len();
        match first {
            Ok(first) if is_full && self.table.is_running_number(field) => Naming::Numbers(first),
            _ => Naming::Field(self.index_of(field).into()),
        }
    }

    /// The row that a name means in another row. One of the same job comes first.
    fn find(&self, naming: &Naming, name: &str, row: usize) -> Option<usize> {
        let job = || self.rows[row].get(&JOB).text;
        match naming {
            Naming::FullNames => self.names.find(name, job(), row),
            Naming::Numbers(first) => {
                let last = first + self.rows.len() as i64 - 1;
                let is_numeral = name.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
                let number = if is_numeral { integer(name, *first..=last).ok() } else { None };
                number.map(|number| (number - first) as usize)
            }
            Naming::Field(index) if job().is_empty() => index.get(name),
            Naming::Field(index) => index.get(&format!("{}/{name}", job())).or(index.get(name)),
        }
    }

    /// The fields that name tasks, the likeliest first.
    pub fn naming_fields(&self) -> impl Iterator<Item = Place> {
        let table = self.table;
        let is_code = |&place: &Place| table.grouping(place).count == table.row_count();
        let outline = table.places(&OUTLINE).filter(is_code);
        table.places(&ID).chain(table.places(&TASK)).chain(outline).chain(table.places(&NAME))
    }

    /// The fields that could name tasks, though no heading says so.
    fn unread_keys(&self) -> impl Iterator<Item = Place> {
        let is_key = |&place: &Place| !self.table.grouping(place).has_repeats();
        self.table.unread_places().take(MAX_FIELDS_TRIED).filter(is_key)
    }

    fn sources(&self, column: &'static Column) -> Vec<Source> {
        self.table.places(column).map(|place| Source { column, place }).collect()
    }

    pub fn ties(&self) -> Result<Vec<Tie>> {
        let sources = [self.sources(&AFTER), self.sources(&BEFORE)].concat();
        if !self.table.is_settled(&AFTER) && sources.is_empty() {
            self.check_unread_links()?;
        }
        let mut ties = self.by_any_name(&sources)?;
        ties.extend(steps::ties(self.table, self.rows, &ties)?);
        Ok(ties)
    }

    /// Each row's summary, as the column `parent` names it.
    pub fn parents(&self) -> Result<Vec<Tie>> {
        self.by_any_name(&self.sources(&PARENT))
    }

    /// All cells must name tasks in one way, or a number could mean one row here and another there.
    fn by_any_name(&self, sources: &[Source]) -> Result<Vec<Tie>> {
        let mut furthest = match self.read(sources, &Naming::FullNames) {
            Ok(ties) => return Ok(ties),
            Err(failure) => failure,
        };
        for field in self.naming_fields() {
            match self.read(sources, &self.naming_by(field)) {
                Ok(ties) => return Ok(ties),
                Err(failure) if failure.progress() > furthest.progress() => furthest = failure,
                Err(_) => {}
            }
        }
        Err(self.ask_about_naming(sources).unwrap_or_else(|| match furthest.fault {
            Fault::Unknown(cell) => cell.error(self.names.all.complaint(cell.text)),
            Fault::Other(error) => error,
        }))
    }

    fn read(&self, sources: &[Source], naming: &Naming) -> Result<Vec<Tie>, Failure<'a>> {
        let mut ties = vec![];
        for (index, row) in self.rows.iter().enumerate() {
            let links =
                Links { times: self.times, find: |name: &str| self.find(naming, name, index) };
            for &Source { column, place } in sources {
                let first = ties.len();
                if let Err(fault) = links.read(row.at(column, place), &mut ties)
                    && index < self.table.row_count()
                {
                    return Err(Failure { row: index, fault });
                }
                for tie in &mut ties[first..] {
                    tie.after = index;
                    if column == &BEFORE {
                        std::mem::swap(&mut tie.before, &mut tie.after);
                    }
                }
            }
        }
        Ok(ties)
    }

    fn is_sound(&self, sources: &[Source], naming: &Naming) -> bool {
        let ties = self.read(sources, naming);
        ties.is_ok_and(|ties| !ties.is_empty() && ties.iter().all(|tie| tie.before != tie.after))
    }

    /// The links may name tasks by a column that is not read, or by the numbers of their rows.
    fn ask_about_naming(&self, sources: &[Source]) -> Option<Error> {
        let table = self.table;

        let names_all = |&place: &Place| self.is_sound(sources, &self.naming_by(place));
        if let Some(place) = self.unread_keys().find(names_all) {
            let doubt = format!("the links seem to name tasks by {:?}", table.label(place));
            return Some(table.ask(place, doubt, [table.choose(&ID, &[place])]));
        }
        if table.has(&ID) {
            return None;
        }
        // MS Project numbers the row of the whole project 0.
        let mut countings = [(1, ROW_NUMBER), (0, ROW_NUMBER_FROM_0)];
        if self.rows[0].get(&OUTLINE).text == "0" {
            countings.reverse();
        }
        let is_sound = |&(first, _): &(i64, &str)| self.is_sound(sources, &Naming::Numbers(first));
        let (first, field) = countings.into_iter().find(is_sound)?;
        let doubt = format!(
            "the links seem to name tasks by their rows, counted from {first} under the header"
        );
        let offer = Choice::offered(Topic::Column, format_args!("id={field}"));
        Some(table.ask(sources[0].place, doubt, [offer]))
    }

    /// A field under any heading holds links if it names other tasks, and some rows name none.
    fn check_unread_links(&self) -> Result<()> {
        let table = self.table;
        let could_be = |&place: &Place| {
            let says_none = |text: &str| text == "0" || text.parse::<f64>().is_err();
            let has_starts = table.texts(place).any(|text| text == "0")
                || table.grouping(place).fullness() < 1.0;
            let is_all_numbers = table.sample(place).all(|text| text.parse::<f64>().is_ok());
            let starts_without_link = table.texts(place).next().is_some_and(says_none);
            has_starts
                && (starts_without_link || !is_all_numbers)
                && !BESIDE_THE_POINT.has(table.heading(place))
                && !table.is_mostly(place, is_date)
        };
        let suspects: Vec<Place> =
            table.unread_places().take(MAX_FIELDS_TRIED).filter(could_be).collect();
        if suspects.is_empty() {
            return Ok(());
        }
        for field in self.naming_fields().chain(self.unread_keys()) {
            let naming = self.naming_by(field);
            let holds_links = |&&place: &&Place| {
                place != field && self.is_sound(&[Source { column: &AFTER, place }], &naming)
            };
            if let Some(&place) = suspects.iter().find(holds_links) {
                return Err(table.perhaps(&AFTER, place));
            }
        }
        Ok(())
    }
}
