//! Columns that no heading names for sure. A guess is offered to the user, and never taken.

use anyhow::{Error, Result, anyhow};

use super::evidence::are_shaped_alike;
use super::lists::is_prose;
use super::{Choice, Column, Kind, Place, Table, Topic};

/// A shorter name is one letter away from many words.
const MIN_LETTERS_TO_MISSPELL: usize = 5;

impl Table {
    /// A field whose heading is nearly one of a column's, over values of its kind.
    pub fn hinted(&self, column: &Column) -> Option<Place> {
        self.unread_places().find(|&place| {
            let heading = self.heading(place);
            let is_misspelt = column.name.len() >= MIN_LETTERS_TO_MISSPELL
                && strsim::osa_distance(heading.whole(), column.name) == 1;
            let is_one_of_many = || column.kind != Kind::List && self.is_in_series(place);
            (heading.hints_at(column.hints) || is_misspelt)
                && !is_one_of_many()
                && self.holds(place, column.kind)
        })
    }

    /// Whether its heading is like `Time 2`, beside a `Time 1`.
    fn is_in_series(&self, place: Place) -> bool {
        let stem = &self.heading(place).series;
        let mut others = self.own_places().filter(|&other| other != place);
        stem.is_some() && others.any(|other| self.heading(other).series == *stem)
    }

    pub(super) fn heed_hints(&self, column: &'static Column) -> Result<()> {
        if self.is_settled(column) || column.hints.is_empty() {
            return Ok(());
        }
        match self.hinted(column) {
            Some(place) => Err(self.perhaps(column, place)),
            None => Ok(()),
        }
    }

    /// Asks whether a field that is not read holds a column, and offers that it does.
    pub fn perhaps(&self, column: &Column, place: Place) -> Error {
        let doubt = format!(
            "{:?} looks like the column {:?}. If it is not, use {}",
            self.label(place),
            column.name,
            self.ignore(place)
        );
        self.ask(place, doubt, [self.choose(column, &[place])])
    }

    /// The likeliest field for a column that the table must have.
    pub(super) fn guess(&self, column: &Column) -> Option<Choice> {
        let could_hold = |&place: &Place| {
            if column.kind.is_name() {
                let is_unheaded = self.header.is_some() && self.heading(place).text.is_empty();
                let is_index = is_unheaded && self.is_running_number(place);
                !self.grouping(place).has_repeats() && !is_index
            } else {
                self.holds(place, column.kind) && !self.is_running_number(place)
            }
        };
        let single = self.unread_places().filter(|&place| !self.is_in_series(place));
        let likely: Vec<Place> = single.filter(could_hold).collect();
        let mut with_unit = likely.iter().filter(|&&place| self.heading(place).unit.is_some());
        let by_values = match (column.kind, &likely[..]) {
            (_, [only]) => Some(only),
            (Kind::Text, _) => likely.first(),
            (Kind::Length, _) => with_unit.next(),
            _ => None,
        };
        self.hinted(column).or(by_values.copied()).map(|place| self.choose(column, &[place]))
    }

    /// Refuses a table that lacks a column.
    pub fn missing(&self, column: &Column, guess: impl IntoIterator<Item = Choice>) -> Error {
        if self.lacks_header() {
            let doubt = "this row looks like values, so the table seems to have no header";
            return self.ask(0, doubt, [self.choice(Topic::Header, "none")]);
        }
        let guess: Vec<Choice> = guess.into_iter().collect();
        let mut cause = format!("no column is headed {:?}", column.name);
        if guess.is_empty() {
            let option = self.choice(Topic::Column, format_args!("{}=HEADING", column.name));
            cause += &format!(". If it has another heading, use {option}. {}", self.schema.layouts);
        } else if let Err(error) = self.check_widths() {
            return anyhow!("{error}. {}", self.schema.layouts);
        } else {
            let guessed = Vec::from_iter(guess.iter().map(|choice| choice.parts().1));
            cause += &format!(". Going by the values, it could be {}", guessed.join(", "));
        }
        self.ask(0, cause.trim_end(), guess)
    }

    /// Whether the header names no column, and is a title or reads like the rows below it.
    fn lacks_header(&self) -> bool {
        let is_known =
            |place| self.schema.columns().any(|column| self.rank(column, place).is_some());
        if self.header.is_none() || self.own_places().any(is_known) {
            return false;
        }
        let is_title = |place| is_prose(&self.heading(place).text);
        let recurs = |place| self.sample(place).any(|text| text == self.heading(place).text);
        let is_code_like_the_rest = |place| {
            let heading = &self.heading(place).text;
            heading.contains(|c: char| c.is_ascii_digit())
                && self.sample(place).any(|text| are_shaped_alike(text, heading))
        };
        self.own_places().all(is_title)
            || self.own_places().any(recurs)
            || self.own_places().next().is_some_and(is_code_like_the_rest)
    }
}
