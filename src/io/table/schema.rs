//! What a table is made of. Each is declared once, as data.

use std::fmt;

use anyhow::Result;

use super::heading::Heading;
use super::kind::Kind;
use super::source::Sheet;
use super::{Choices, Table, Vocabulary};

pub struct Schema {
    pub name: &'static str,
    /// What its file or sheet may be called.
    pub titles: Vocabulary,
    /// The first tells its rows apart.
    pub required: &'static [&'static Column],
    pub optional: &'static [&'static Column],
    pub cautions: &'static [&'static Caution],
    /// Lays a sheet out afresh, with a header on top, if it is not a table as it stands.
    pub reshape: fn(&Sheet, &Choices) -> Option<Sheet>,
    /// Chooses the columns that need more than headings to be told apart, before the rest.
    pub choose_first: fn(&mut Table) -> Result<()>,
    /// Whether a lone file is this table, and options are about it unless they name another.
    pub is_main: bool,
    /// Whether several sheets or files may each hold a part.
    pub has_parts: bool,
    pub max_rows: usize,
    /// The layouts that are read, for a file in none of them.
    pub layouts: &'static str,
}

impl Schema {
    /// For the fields that a declaration leaves out.
    pub const fn new(name: &'static str, titles: &'static [&'static str]) -> Self {
        Schema {
            name,
            titles: Vocabulary::new(titles),
            required: &[],
            optional: &[],
            cautions: &[],
            reshape: |_, _| None,
            choose_first: |_| Ok(()),
            is_main: false,
            has_parts: false,
            max_rows: 1_000_000,
            layouts: "",
        }
    }

    pub fn columns(&self) -> impl Iterator<Item = &'static Column> + use<> {
        self.required.iter().chain(self.optional).copied()
    }
}

pub struct Column {
    pub name: &'static str,
    pub kind: Kind,
    /// The best first. Its own name is better still.
    pub headings: Vocabulary,
    /// Parts of words that make a heading a likely, but not a sure, one for this column.
    pub hints: &'static [&'static str],
    /// Whether its field may hold another column too, as names may show an outline.
    pub is_shared: bool,
}

impl Column {
    pub const fn new(name: &'static str, kind: Kind, headings: &'static [&'static str]) -> Self {
        Column { name, kind, headings: Vocabulary::new(headings), hints: &[], is_shared: false }
    }

    pub const fn shared(mut self) -> Self {
        self.is_shared = true;
        self
    }

    pub const fn hinted_by(mut self, hints: &'static [&'static str]) -> Self {
        self.hints = hints;
        self
    }

    /// Of a heading that names it: 0 for its own name.
    pub fn rank(&self, heading: &Heading) -> Option<usize> {
        let is_own_name = |form: &str| form.bytes().eq(self.name.bytes().filter(|&b| b != b' '));
        let forms = heading.forms(self.kind);
        if forms.clone().any(is_own_name) {
            return Some(0);
        }
        forms.filter_map(|form| self.headings.rank_of_plain(form)).map(|rank| rank + 1).next()
    }
}

impl fmt::Debug for Column {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.name)
    }
}

/// Each column is declared once, as a static.
impl PartialEq for Column {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

/// Columns that are not read, but would change the answer.
pub enum Caution {
    /// The run stops if such a column holds anything but the `neutral` values.
    Unread { headings: Vocabulary, meaning: &'static str, neutral: &'static [&'static str] },
    /// The run stops if such a column, or any other in the clearest cases, marks rows as `void`.
    Status {
        headings: Vocabulary,
        void: Vocabulary,
        /// If there are any, a status that is neither these nor `void` stops the run too.
        sound: Vocabulary,
    },
    /// A column of yes and no, of which one marks rows as void.
    Flag { headings: Vocabulary, void_when: bool },
}
