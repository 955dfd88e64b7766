//! Stops a run that would pass over a column which changes the answer.

use anyhow::Result;

use super::values::truth;
use super::{Caution, Place, Table, Topic, Vocabulary};

/// A field with more is not a status.
const MAX_STATUSES: usize = 12;
/// Shorter codes mean many things, unless the heading says that they are a status.
const MIN_LETTERS_OF_A_CLEAR_STATUS: usize = 7;

impl Table {
    pub(super) fn heed_cautions(&self) -> Result<()> {
        for place in self.unread_places().filter(|&place| !self.fields[place].is_filter) {
            let values = self.few_values(place, MAX_STATUSES);
            for caution in self.schema.cautions {
                match caution {
                    Caution::Unread { headings, meaning, neutral } => {
                        self.heed_unread(place, headings, meaning, neutral)?;
                    }
                    Caution::Status { headings, void, sound } => {
                        let is_status = headings.has(self.heading(place));
                        self.heed_status(place, values.as_deref(), is_status, void, sound)?;
                    }
                    Caution::Flag { headings, void_when } if headings.has(self.heading(place)) => {
                        self.heed_flag(place, *void_when)?;
                    }
                    Caution::Flag { .. } => {}
                }
            }
        }
        Ok(())
    }

    fn heed_unread(
        &self,
        place: Place,
        headings: &Vocabulary,
        meaning: &str,
        neutral: &[&str],
    ) -> Result<()> {
        let heading = self.heading(place);
        let is_neutral = |text: &str| {
            let text = text.trim_end_matches(".0");
            neutral.iter().any(|neutral| neutral.eq_ignore_ascii_case(text))
        };
        let is_its = headings.has_loosely(heading) || headings.rank_in_series(heading).is_some();
        if !is_its || self.values(place).all(is_neutral) {
            return Ok(());
        }
        let doubt = format!("{:?} seems to give {meaning}, which is not read", heading.text);
        Err(self.ask(
            place,
            format!("{doubt}. Going on without it may change the answer"),
            [self.ignore(place)],
        ))
    }

    fn heed_status(
        &self,
        place: Place,
        values: Option<&[&str]>,
        is_status: bool,
        void: &Vocabulary,
        sound: &Vocabulary,
    ) -> Result<()> {
        let is_void = |text: &&str| {
            (is_status || text.len() >= MIN_LETTERS_OF_A_CLEAR_STATUS) && void.has_text(text)
        };
        let mut voids: Vec<&str> = match values {
            Some(values) => values.iter().copied().filter(is_void).collect(),
            None if is_status => self.values(place).filter(is_void).collect(),
            None => vec![],
        };
        if !voids.is_empty() {
            voids.sort_unstable();
            voids.dedup();
            return Err(self.ask_to_drop(place, values, &voids));
        }
        let is_unknown = |text: &&str| !text.is_empty() && !sound.has_text(text);
        match values {
            Some(values @ [_, _, ..])
                if is_status && !sound.is_empty() && values.iter().any(is_unknown) =>
            {
                let keep = self
                    .choice(Topic::Where, format_args!("{}=VALUE,VALUE", self.reference(place)));
                let doubt = format!(
                    "{:?} holds {}. If some of these mark rows that do not count, keep the others with {keep}",
                    self.label(place),
                    quoted(values)
                );
                Err(self.ask(place, doubt, [self.ignore(place)]))
            }
            _ => Ok(()),
        }
    }

    /// Anything but a "no", such as the date of a withdrawal, is a "yes".
    fn heed_flag(&self, place: Place, void_when: bool) -> Result<()> {
        let is_void = |text: &&str| truth(text).unwrap_or(true) == void_when;
        if !self.values(place).any(|text| is_void(&text)) {
            return Ok(());
        }
        let mut listed: Vec<&str> =
            self.values(place).filter(|text| truth(text) == Ok(false)).collect();
        listed.sort_unstable();
        listed.dedup();
        let test = if void_when { "=," } else { "!=" };
        let filter = format!("{}{test}{}", self.reference(place), listed.join(","));
        let doubt = format!(
            "{:?} marks rows that do not seem to count. To keep them, use {}",
            self.label(place),
            self.ignore(place)
        );
        Err(self.ask(place, doubt, [self.choice(Topic::Where, filter.trim_end_matches(','))]))
    }

    fn ask_to_drop(&self, place: Place, values: Option<&[&str]>, voids: &[&str]) -> anyhow::Error {
        let kept: Option<Vec<&str>> = values
            .map(|values| values.iter().copied().filter(|value| !voids.contains(value)).collect());
        let filter = match kept {
            Some(kept) if !kept.is_empty() && !kept.iter().any(|value| value.contains(',')) => {
                format!("{}={}", self.reference(place), kept.join(","))
            }
            _ => format!("{}!={}", self.reference(place), voids.join(",")),
        };
        let doubt = format!(
            "{:?} marks rows as {}, which do not seem to count. To keep them, use {}",
            self.label(place),
            quoted(voids),
            self.ignore(place)
        );
        self.ask(place, doubt, [self.choice(Topic::Where, filter)])
    }
}

fn quoted(values: &[&str]) -> String {
    Vec::from_iter(values.iter().map(|value| format!("{value:.40?}"))).join(", ")
}
