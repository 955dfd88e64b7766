//! `--where`, which keeps rows or leaves them out by their values.

use anyhow::Result;

use super::source::is_error;
use super::values::is_blank;
use super::{Place, Table, Topic, key};

struct Filter {
    place: Place,
    /// Or else it removes the rows with these values.
    keeps: bool,
    values: Vec<String>,
}

impl Filter {
    /// An error is no value to judge a row by: it stays, to be reported.
    fn passes(&self, cell: &str) -> bool {
        let is_listed = self.values.contains(&key(cell))
            || is_blank(cell) && self.values.iter().any(String::is_empty);
        is_listed == self.keeps || is_error(cell)
    }
}

impl Table {
    /// One that names no table is for the first that has its heading.
    fn take_filters(&mut self) -> Vec<Filter> {
        let choices = self.choices.clone();
        let mut filters: Vec<Filter> = vec![];
        for chosen in choices.for_table(Topic::Where, self.schema.name) {
            let heading = chosen.subject.trim_end_matches('!');
            let Some(&place) = self.find_all(heading.trim_end()).first() else { continue };
            if chosen.choice.is_used_by_other_than(self.schema.name) {
                continue;
            }
            chosen.choice.mark_used(self.schema.name);
            self.fields[place].is_filter = true;
            let keeps = heading == chosen.subject;
            let values = chosen.said.split(',').chain([chosen.said]).map(|value| key(value.trim()));
            match filters.iter_mut().find(|other| other.place == place && other.keeps == keeps) {
                Some(other) => other.values.extend(values),
                None => filters.push(Filter { place, keeps, values: values.collect() }),
            }
        }
        filters
    }

    pub(super) fn filter_rows(&mut self) -> Result<()> {
        let filters = self.take_filters();
        let Some(first) = filters.first() else { return Ok(()) };
        let passes =
            |&row: &u32| filters.iter().all(|filter| filter.passes(self.text(row, filter.place)));
        (self.rows, self.filtered) = self.rows.iter().copied().partition(passes);
        if self.rows.is_empty() && !self.is_part {
            return Err(self.error(first.place, "--where leaves no row"));
        }
        Ok(())
    }
}
