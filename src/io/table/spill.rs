//! Cells under no heading. A separator that was meant as part of a cell pushes cells there.

use anyhow::Result;

use super::lists::is_prose;
use super::values::is_blank;
use super::{Binding, Choice, Kind, Place, Table};

impl Table {
    pub(super) fn check_widths(&self) -> Result<()> {
        let Some(header) = self.header else { return Ok(()) };
        for place in self.unread_places().filter(|&place| self.is_unheaded(place)) {
            let Some(&row) = self.rows.iter().find(|&&row| !is_blank(self.text(row, place))) else {
                continue;
            };
            let offer = self.offer_to_read_on(place);
            let cause = match self.sheet.separator {
                Some(separator) if place >= self.sheet.width(header) => format!(
                    "more cells than headings: put quotes round a cell that holds {:?}",
                    char::from(separator)
                ),
                _ if offer.is_empty() => continue,
                _ => format!(
                    "this cell has no heading, and could go on the list beside it. If not, use {}",
                    self.ignore(place)
                ),
            };
            let refusal = self.refusal(self.sheet.line(row as usize), place, cause);
            return Err(refusal.offering(offer).into());
        }
        Ok(())
    }

    fn is_unheaded(&self, place: Place) -> bool {
        self.heading(place).text.is_empty()
    }

    /// If the last heading is a list's, and this field after it holds no notes: the choices that
    /// read it and the rest as more of that list.
    fn offer_to_read_on(&self, place: Place) -> Vec<Choice> {
        let is_list_before =
            |binding: &&Binding| binding.place + 1 == place && binding.column.kind == Kind::List;
        let Some(list) = self.bindings.iter().find(is_list_before) else { return vec![] };
        let rest = self.own_places().filter(|&other| other >= place);
        if !rest.clone().all(|other| self.is_unheaded(other)) || self.sample(place).all(is_prose) {
            return vec![];
        }
        let all = self.places(list.column).chain(rest);
        all.map(|place| self.choose(list.column, &[place])).collect()
    }
}
