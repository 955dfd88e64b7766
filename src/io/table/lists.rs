//! Cells that hold several names, and the commas that may part them or belong to them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::evidence::{is_code, is_numbered_code};
use super::values::is_blank;
use super::{Choice, Place, Table, Topic, key};

const MAX_CELLS_WEIGHED: usize = 20_000;

/// What the commas of a column do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Commas {
    And,
    Or,
    Name,
}

/// The parts of a text between separators, without the blank ones. `NA` may be a code.
pub fn items<'a>(text: &'a str, separators: &'a [char]) -> impl Iterator<Item = &'a str> + Clone {
    text.split(separators).map(str::trim).filter(|item| !is_blank(item) || *item == "NA")
}

/// The items of a list as programs write it, such as `['A', 'B']` or `{1, 2}`.
pub fn bracketed(text: &str) -> Option<impl Iterator<Item = &str>> {
    let within = |(open, close)| text.strip_prefix(open)?.strip_suffix(close);
    let inside = [('[', ']'), ('{', '}')].into_iter().find_map(within)?;
    let quote = inside.trim_start().chars().next().filter(|c| ['\'', '"'].contains(c));
    // Between quotes, every other piece is an item.
    let (separator, skip, step) = quote.map_or((',', 0, 1), |quote| (quote, 1, 2));
    let pieces = inside.split(separator).skip(skip).step_by(step);
    (!inside.contains(['[', '{'])).then(|| pieces.map(str::trim).filter(|item| !item.is_empty()))
}

/// Whether a text reads as a sentence, not as a name.
pub fn is_prose(text: &str) -> bool {
    const MIN_WORDS: usize = 4;
    text.split_whitespace().filter(|word| word.chars().all(char::is_alphabetic)).count()
        >= MIN_WORDS
}

/// Whether a part after a comma reads as the rest of a title: "Law, Ethics and Society".
fn continues_title(part: &str) -> bool {
    let has_conjunction =
        part.split(' ').any(|word| word.eq_ignore_ascii_case("and") || word == "&");
    let is_qualifier = ["paper", "part", "level", "unit"]
        .iter()
        .any(|word| key(part).starts_with(&format!("{word} ")));
    has_conjunction || is_qualifier
}

impl Table {
    /// What `--commas` says of a field.
    pub fn chosen_commas(&self, place: Place) -> Option<Commas> {
        let chosen = self.choices.for_table(Topic::Commas, self.schema.name);
        let own = chosen.filter(|commas| self.find_all(commas.subject).contains(&place));
        let last = own.inspect(|commas| commas.choice.mark_used(self.schema.name)).last()?;
        Some(match last.said.to_lowercase().as_str() {
            "and" => Commas::And,
            "or" => Commas::Or,
            _ => Commas::Name,
        })
    }

    pub fn choose_commas(&self, place: Place, meaning: &str) -> Choice {
        self.choice(Topic::Commas, format_args!("{}={meaning}", self.reference(place)))
    }

    /// What the commas of a field do, as far as its cells show. `is_long` says that a row is
    /// expected to hold one name, since others are given rows of their own.
    pub fn shown_commas(&self, place: Place, is_long: bool) -> Option<Commas> {
        let mut seen = FxHashSet::default();
        let cells =
            self.values(place).filter(|text| bracketed(text).is_none() && seen.insert(*text));
        let cells: Vec<&str> = cells.take(MAX_CELLS_WEIGHED).collect();
        let expects_names = is_long || cells.iter().any(|cell| cell.contains(';'));
        let evidence = CommaEvidence::of(&cells);
        if evidence.parts().all(|part| evidence.is_sure_code(part)) {
            Some(Commas::And)
        } else if expects_names {
            (!evidence.has_likely_list()).then_some(Commas::Name)
        } else {
            evidence.verdict_among_lists()
        }
    }
}

/// The items of a field that hold commas, and where else their parts are seen.
struct CommaEvidence<'a> {
    /// The parts of each such item.
    items: Vec<Vec<&'a str>>,
    /// The keys of the items that stand by themselves.
    wholes: FxHashSet<String>,
    /// In how many items each part is.
    company: FxHashMap<String, usize>,
}

impl<'a> CommaEvidence<'a> {
    fn of(cells: &[&'a str]) -> Self {
        let all = cells.iter().flat_map(|cell| items(cell, &[';', '\n', '|']));
        let with_commas = all.clone().filter(|item| item.contains(','));
        let items: Vec<Vec<&str>> = with_commas.map(|item| items(item, &[',']).collect()).collect();
        let mut company = FxHashMap::default();
        for part in items.iter().flatten() {
            *company.entry(key(part)).or_default() += 1;
        }
        CommaEvidence { items, wholes: all.map(key).collect(), company }
    }

    fn parts(&self) -> impl Iterator<Item = &'a str> {
        self.items.iter().flatten().copied()
    }

    fn stands_alone(&self, part: &str) -> bool {
        self.wholes.contains(&key(part))
    }

    /// The parts of a list turn up in other company. Those of a title never do.
    fn recurs(&self, part: &str) -> bool {
        self.stands_alone(part) || self.company[&key(part)] > 1
    }

    fn is_sure_code(&self, part: &str) -> bool {
        is_numbered_code(part) || is_code(part) && self.stands_alone(part)
    }

    fn has_likely_list(&self) -> bool {
        let could_be_name = |part: &&str| self.stands_alone(part) || is_code(part);
        self.items.iter().any(|parts| parts.iter().all(could_be_name))
    }

    /// Where a row may well hold several names.
    fn verdict_among_lists(&self) -> Option<Commas> {
        let is_title = |parts: &Vec<&str>| {
            parts.iter().skip(1).next_back().is_some_and(|last| continues_title(last))
                && !parts.iter().all(|part| self.recurs(part))
        };
        if self.items.iter().all(is_title) {
            return (!self.parts().any(|part| self.stands_alone(part))).then_some(Commas::Name);
        }
        let mut later_parts = self.items.iter().flat_map(|parts| parts.iter().skip(1));
        let has_title = later_parts.any(|part| continues_title(part) && !self.stands_alone(part));
        let are_names = self.parts().all(is_code) || self.parts().any(|part| self.recurs(part));
        (are_names && !has_title).then_some(Commas::And)
    }
}
