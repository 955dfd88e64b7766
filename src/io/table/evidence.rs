//! What the values of a field say about it.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use super::keys::packed_key;
use super::values::is_blank;
use super::{Kind, Place, Table};

/// Enough cells to tell what kind of thing a field holds.
const SAMPLE: usize = 300;
const MIN_ROWS_TO_JUDGE: usize = 20;
const BLANK: u32 = u32::MAX;

/// How a field parts the rows: those with the same value make a group.
pub struct Grouping {
    /// For each row.
    groups: Vec<u32>,
    pub count: usize,
    /// The rows that have a value.
    pub filled: usize,
}

impl Grouping {
    /// Values with one key make a group.
    fn of<V: Copy + PartialEq, K: Hash + Eq>(
        values: impl Iterator<Item = V>,
        key: impl Fn(V) -> Option<K>,
    ) -> Self {
        let mut known = FxHashMap::<K, u32>::default();
        let mut last = None;
        let group = |value: V| match last {
            // Rows are often sorted.
            Some((same, group)) if same == value => group,
            _ => {
                let next = known.len() as u32;
                let group = key(value).map_or(BLANK, |key| *known.entry(key).or_insert(next));
                last = Some((value, group));
                group
            }
        };
        let groups: Vec<u32> = values.map(group).collect();
        let filled = groups.iter().filter(|&&group| group != BLANK).count();
        Grouping { groups, count: known.len(), filled }
    }

    fn pairs<'a>(&'a self, other: &'a Grouping) -> impl Iterator<Item = (u32, u32)> + 'a {
        self.groups.iter().copied().zip(other.groups.iter().copied())
    }

    /// By both fields at once, for the rows in which this one has a value.
    pub fn with(&self, other: &Grouping) -> Grouping {
        Grouping::of(self.pairs(other), |pair| (pair.0 != BLANK).then_some(pair))
    }

    /// The share of the groups whose rows have different values in the other field.
    pub fn split_by(&self, other: &Grouping) -> f64 {
        let mut first = vec![BLANK; self.count];
        let mut is_split = vec![false; self.count];
        for (own, theirs) in self.pairs(other).filter(|pair| pair.0 != BLANK && pair.1 != BLANK) {
            let own = own as usize;
            if first[own] == BLANK {
                first[own] = theirs;
            }
            is_split[own] |= first[own] != theirs;
        }
        is_split.into_iter().filter(|&is_split| is_split).count() as f64 / self.count.max(1) as f64
    }

    /// Whether this field's value settles the other's.
    pub fn determines(&self, other: &Grouping) -> bool {
        self.split_by(other) == 0.0
    }

    /// Two such fields give the same answer, whichever is read.
    pub fn is_like(&self, other: &Grouping) -> bool {
        self.groups == other.groups
    }

    pub fn has_repeats(&self) -> bool {
        self.count < self.filled
    }

    /// The share of its values that are new: 1 if none repeats.
    pub fn variety(&self) -> f64 {
        self.count as f64 / self.filled.max(1) as f64
    }

    /// The share of the rows that have a value.
    pub fn fullness(&self) -> f64 {
        self.filled as f64 / self.groups.len().max(1) as f64
    }
}

impl Table {
    pub fn texts(&self, place: Place) -> impl Iterator<Item = &str> + Clone {
        self.rows.iter().map(move |&row| self.text(row, place))
    }

    /// The cells that are not blank.
    pub fn values(&self, place: Place) -> impl Iterator<Item = &str> + Clone {
        let rows = if self.fields[place].is_filled { self.rows.len() } else { 0 };
        self.texts(place).take(rows).filter(|text| !is_blank(text))
    }

    pub fn sample(&self, place: Place) -> impl Iterator<Item = &str> + Clone {
        self.values(place).take(SAMPLE)
    }

    pub fn is_filled(&self, place: Place) -> bool {
        self.values(place).next().is_some()
    }

    /// That of a sample which pass a test.
    pub fn share(&self, place: Place, test: impl Fn(&str) -> bool) -> f64 {
        let passed = self.sample(place).filter(|text| test(text)).count();
        passed as f64 / self.sample(place).count().max(1) as f64
    }

    pub fn is_mostly(&self, place: Place, test: impl Fn(&str) -> bool) -> bool {
        self.share(place, test) > 0.5
    }

    /// Whether there are enough rows for counts of values to say much.
    pub fn is_sizeable(&self) -> bool {
        self.row_count() >= MIN_ROWS_TO_JUDGE
    }

    pub fn holds(&self, place: Place, kind: Kind) -> bool {
        self.is_mostly(place, |text| kind.admits(text))
    }

    pub fn holds_codes(&self, place: Place) -> bool {
        self.is_mostly(place, is_code)
    }

    pub fn grouping(&self, place: Place) -> &Grouping {
        self.fields[place].grouping.get_or_init(|| {
            Grouping::of(self.texts(place), |text| (!is_blank(text)).then(|| packed_key(text)))
        })
    }

    /// Whether it has several numbers, and each is one more than the one before.
    pub fn is_running_number(&self, place: Place) -> bool {
        let mut numbers = self.values(place).map(|text| text.trim_end_matches('.').parse::<u32>());
        let Some(Ok(first)) = numbers.next() else { return false };
        let mut rest = numbers.zip(u64::from(first) + 1..).peekable();
        rest.peek().is_some() && rest.all(|(number, next)| number.map(u64::from) == Ok(next))
    }

    pub fn have_same_cells(&self, first: Place, second: Place) -> bool {
        self.texts(first).eq(self.texts(second))
    }

    /// Its different cells in order, blank ones as one empty text, if there are at most so many.
    pub fn few_values(&self, place: Place, most: usize) -> Option<Vec<&str>> {
        let mut seen = FxHashSet::default();
        let texts = self.texts(place).map(|text| if is_blank(text) { "" } else { text });
        let values: Vec<&str> = texts.filter(|text| seen.insert(*text)).take(most + 1).collect();
        (values.len() <= most).then_some(values)
    }
}

/// Like `ENG`, `MATH 101` or `22b017`, and unlike a title, a person's name or an address.
pub fn is_code(text: &str) -> bool {
    const MAX_BYTES: usize = 24;
    const MAX_LETTERS: usize = 6;
    let is_short = |word: &str| word.chars().filter(|c| c.is_alphabetic()).count() <= MAX_LETTERS;
    let is_in_capitals =
        |word: &str| is_short(word) && word.chars().all(|c| c.is_uppercase() || c == '&');
    let is_numbered = |word: &str| word.contains(|c: char| c.is_ascii_digit());
    text.len() <= MAX_BYTES
        && !text.contains('@')
        && match text.split_once(' ') {
            None => is_numbered(text) || is_in_capitals(text),
            Some((letters, number)) => {
                is_in_capitals(letters) && is_numbered(number) && !number.contains(' ')
            }
        }
}

/// Like `MATH 101`, and unlike `ENG`.
pub fn is_numbered_code(text: &str) -> bool {
    is_code(text) && text.contains(char::is_numeric)
}

/// Whether two texts have runs of digits in the same order, and nearly the same length.
pub fn are_shaped_alike(first: &str, second: &str) -> bool {
    const MAX_DIFFERENCE_IN_LENGTH: usize = 2;
    let runs = |text: &str| {
        let mut runs: Vec<bool> = text.chars().map(|c| c.is_ascii_digit()).collect();
        runs.dedup();
        runs
    };
    runs(first) == runs(second) && first.len().abs_diff(second.len()) <= MAX_DIFFERENCE_IN_LENGTH
}
