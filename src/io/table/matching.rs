//! Which field holds each column: as the user says, or else as headings and values show.

use anyhow::{Error, Result};

use super::choices::Instruction;
use super::{Binding, Column, Kind, Place, Table, Topic, Vocabulary};

/// A field whose heading names a column. A lower rank is better.
#[derive(Clone, Copy)]
struct Ranked {
    rank: usize,
    place: Place,
}

impl Table {
    pub(super) fn match_columns(&mut self) -> Result<()> {
        self.bind_chosen();
        (self.schema.choose_first)(self)?;
        for column in self.schema.columns() {
            self.bind_by_heading(column)?;
        }
        if let Some(column) = self.schema.required.iter().find(|column| !self.is_settled(column)) {
            return Err(self.missing(column, self.guess(column)));
        }
        self.schema.optional.iter().try_for_each(|column| self.heed_hints(column))
    }

    pub fn bind(&mut self, column: &'static Column, place: Place) {
        if self.is_read(self.fields[place].sources[0])
            && self.places(column).any(|own| own == place)
        {
            return;
        }
        self.bindings.push(Binding { column, place });
        for source in self.fields[place].sources.clone() {
            self.fields[source].readers.push(column);
        }
    }

    /// Takes a column's fields away, and looks for no others.
    pub fn rule_out(&mut self, column: &'static Column) {
        self.bindings.retain(|binding| binding.column != column);
        self.fields.iter_mut().for_each(|field| field.readers.retain(|reader| *reader != column));
        self.absent.push(column);
    }

    pub fn is_settled(&self, column: &'static Column) -> bool {
        self.has(column) || self.absent.contains(&column)
    }

    pub fn is_chosen(&self, column: &Column) -> bool {
        let mut chosen = self.choices.for_table(Topic::Column, self.schema.name);
        self.is_given || chosen.any(|chosen| chosen.is_about(column.name))
    }

    pub fn is_read(&self, place: Place) -> bool {
        !self.fields[place].readers.is_empty()
    }

    /// The file's fields that hold anything, and are neither read nor ignored.
    pub fn unread_places(&self) -> impl Iterator<Item = Place> + Clone {
        self.own_places().filter(|&place| {
            !self.fields[place].is_ignored && !self.is_read(place) && self.is_filled(place)
        })
    }

    /// The unread fields under one of these headings: the best first.
    pub fn headed(&self, headings: &Vocabulary) -> Vec<Place> {
        let mut places: Vec<Place> =
            self.unread_places().filter(|&place| headings.has(self.heading(place))).collect();
        places.sort_by_key(|&place| headings.rank(self.heading(place)));
        places
    }

    pub fn rank(&self, column: &Column, place: Place) -> Option<usize> {
        column.rank(self.heading(place))
    }

    /// Whether a field's heading is the column's own name, and no synonym.
    pub fn bears_name_of(&self, column: &Column, place: Place) -> bool {
        self.rank(column, place) == Some(0)
    }

    /// The fields that could be a column: the best first, and empty ones last. A synonym counts
    /// only over values of the right kind, unless the column must be found.
    pub fn candidates(&self, column: &'static Column) -> Vec<Place> {
        let is_open = |&place: &Place| {
            let can_share =
                column.is_shared || self.fields[place].readers.iter().all(|other| other.is_shared);
            can_share && !self.fields[place].is_ignored
        };
        let open = self.own_places().filter(is_open);
        let mut ranked: Vec<Ranked> = open
            .filter_map(|place| Some(Ranked { rank: self.rank(column, place)?, place }))
            .collect();
        let fits = |&Ranked { rank, place }: &Ranked| {
            rank == 0
                || !self.is_filled(place)
                || self.sample(place).any(|text| column.kind.admits(text))
        };
        if ranked.iter().any(fits) || !self.schema.required.contains(&column) {
            ranked.retain(fits);
        }
        ranked.sort_by_key(|&Ranked { rank, place }| (rank > 0 && !self.is_filled(place), rank));
        ranked.into_iter().map(|ranked| ranked.place).collect()
    }

    /// Applies `--column`.
    fn bind_chosen(&mut self) {
        let choices = self.choices.clone();
        for chosen in choices.for_table(Topic::Column, self.schema.name) {
            let Some(column) = self.schema.columns().find(|column| chosen.is_about(column.name))
            else {
                continue;
            };
            if !self.is_meant_for_this(&chosen, column) {
                continue;
            }
            if chosen.said.is_empty() && !self.schema.required.contains(&column) {
                self.rule_out(column);
            } else if let Some(places) = self.resolve(chosen.said) {
                if column.kind != Kind::List {
                    self.rule_out(column);
                }
                places.into_iter().for_each(|place| self.bind(column, place));
            } else {
                continue;
            }
            chosen.choice.mark_used(self.schema.name);
        }
    }

    /// A choice that names no table is for the main one. It is for a lesser one too if it gives
    /// a heading, unless that table has a field with the column's own name.
    fn is_meant_for_this(&self, chosen: &Instruction, column: &Column) -> bool {
        if chosen.is_addressed || self.schema.is_main {
            return true;
        }
        let is_heading = self.own_places().any(|place| self.heading(place).text == chosen.said);
        let is_positional = chosen.said.is_empty() || chosen.said.contains('#') && !is_heading;
        let has_own = self.own_places().any(|place| self.bears_name_of(column, place));
        let is_for_another = has_own && chosen.choice.is_used_by_other_than(self.schema.name);
        !is_positional && !is_for_another
    }

    /// The fields under a heading, or else the one that joins those of `A+B`.
    fn resolve(&mut self, text: &str) -> Option<Vec<Place>> {
        let whole = self.find_all(text);
        if !whole.is_empty() && (!text.contains('+') || self.heading(whole[0]).text.contains('+')) {
            return Some(whole);
        }
        let parts = text.split('+').map(|part| {
            let own = self.find_all(part.trim()).first().copied();
            own.or_else(|| self.invent(part.trim()))
        });
        let parts: Vec<Place> = parts.collect::<Option<_>>()?;
        Some(vec![self.join(&parts)])
    }

    pub fn bind_by_heading(&mut self, column: &'static Column) -> Result<()> {
        if self.is_settled(column) {
            return Ok(());
        }
        if let Some((&best, others)) = self.candidates(column).split_first() {
            match others.iter().find(|&&other| self.are_rivals(column, best, other)) {
                Some(&rival) if self.is_filled(best) => {
                    return Err(self.either(column, best, rival));
                }
                Some(&rival) => self.bind(column, rival),
                None => self.bind(column, best),
            }
        }
        if column.kind == Kind::List {
            self.numbered(column).into_iter().for_each(|place| self.bind(column, place));
        }
        Ok(())
    }

    /// The unread fields that are headed like `Exam 2`.
    pub fn numbered(&self, column: &Column) -> Vec<Place> {
        let is_numbered =
            |&place: &Place| column.headings.rank_in_series(self.heading(place)).is_some();
        self.unread_places().filter(is_numbered).collect()
    }

    /// Whether another field has as good a heading as the best, and would give another answer.
    fn are_rivals(&self, column: &Column, best: Place, other: Place) -> bool {
        let are_alike = || {
            self.have_same_cells(best, other)
                || column.kind.is_name() && self.grouping(best).is_like(self.grouping(other))
        };
        self.rank(column, other) == self.rank(column, best) && self.is_filled(other) && !are_alike()
    }

    /// Asks which of two fields holds a column, and offers the first.
    pub fn either(&self, column: &Column, likely: Place, other: Place) -> Error {
        let doubt = format!(
            "both {:?} and {:?} could be the {}, and they differ. For the second, use {}",
            self.label(likely),
            self.label(other),
            column.name,
            self.choose(column, &[other])
        );
        self.ask(other, doubt, [self.choose(column, &[likely])])
    }

    /// Where a name stands in several rows, as room 101 may in two buildings, puts in front of it
    /// the field that tells them apart.
    pub fn qualify(&mut self, column: &'static Column, qualifiers: &Vocabulary) -> Result<()> {
        if self.is_settled(column) {
            return Ok(());
        }
        self.bind_by_heading(column)?;
        let Some(name) = self.place(column).filter(|&name| self.grouping(name).has_repeats())
        else {
            return Ok(());
        };
        let tells_apart =
            |&place: &Place| !self.grouping(name).with(self.grouping(place)).has_repeats();
        if let Some(qualifier) = self.headed(qualifiers).into_iter().find(tells_apart) {
            let joined = self.join(&[qualifier, name]);
            self.rule_out(column);
            self.bind(column, joined);
        }
        Ok(())
    }

    /// Of the fields that could name the rows, takes the one that another table uses most.
    pub fn prefer_known(&mut self, column: &'static Column, is_known: impl Fn(&str) -> bool) {
        let hits = |place| self.values(place).filter(|text| is_known(text)).count();
        if self.is_chosen(column) || self.place(column).is_none_or(|bound| hits(bound) > 0) {
            return;
        }
        let could_name = |&place: &Place| {
            let mut naming = self.schema.columns();
            let is_named = |column: &Column| {
                matches!(column.kind, Kind::Name | Kind::Text) && self.rank(column, place).is_some()
            };
            !self.fields[place].is_ignored && naming.any(is_named)
        };
        let best = self.own_places().filter(could_name).map(|place| (hits(place), place)).max();
        if let Some((1.., place)) = best {
            self.rule_out(column);
            self.bind(column, place);
        }
    }
}
