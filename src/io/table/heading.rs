//! Headings, and the patterns that they are matched with.

use std::mem::ManuallyDrop;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use super::Kind;
use super::values::Unit;

/// What `#` stands for in a pattern.
const IDENTIFIER: &str = "id|no|number|num|nbr|nr|numb|code|ref|idno|idnumber";
/// Longer cells are prose.
const MAX_HEADING_BYTES: usize = 200;

/// Text without the accents of Latin, Greek and Cyrillic letters.
pub fn without_accents(text: &str) -> String {
    if text.is_ascii() {
        return text.to_owned();
    }
    let letters = text.nfkd().filter(|c| !('\u{300}'..='\u{36f}').contains(c));
    let unstroked = letters.map(|letter| match letter {
        'đ' => 'd',
        'Đ' => 'D',
        'ı' => 'i',
        other => other,
    });
    unstroked.nfc().collect()
}

/// In lower case and without accents. `CourseCode_2` has three.
pub fn words(text: &str) -> Vec<String> {
    let mut words: Vec<String> = vec![];
    let mut previous = ' ';
    for letter in without_accents(text).replace('#', " no ").replace('%', " percent ").chars() {
        if letter.is_alphanumeric() {
            let starts_word = !previous.is_alphanumeric()
                || previous.is_numeric() != letter.is_numeric()
                || previous.is_lowercase() && letter.is_uppercase();
            match words.last_mut() {
                Some(word) if !starts_word => word.extend(letter.to_lowercase()),
                _ => words.push(letter.to_lowercase().collect()),
            }
        }
        previous = letter;
    }
    words
}

/// What is left of a keyword without its case, accents and punctuation.
pub fn plain(text: &str) -> String {
    words(text).concat()
}

#[derive(Clone, Default)]
pub struct Heading {
    pub text: String,
    pub words: Vec<String>,
    /// Its words run together: all of them, those before any bracket, and those without a unit.
    whole: String,
    head: String,
    bare: String,
    /// What it shares with the others of a series, if it is like `Exam 2` or `Option B`.
    pub series: Option<String>,
    pub unit: Option<Unit>,
}

impl Heading {
    /// One that is shown, but matches nothing.
    pub fn label(text: &str) -> Self {
        Heading { text: text.to_owned(), ..Heading::default() }
    }

    pub fn new(text: &str) -> Self {
        let text = Vec::from_iter(text.split_whitespace()).join(" ");
        if text.len() > MAX_HEADING_BYTES {
            return Heading::label(&text);
        }
        let all = words(&text);
        let head = words(text.split(['(', '[']).next().unwrap_or_default());
        let unit = unit_in(&text, &all);
        let is_unit = |word: &&String| {
            unit.is_some() && Unit::named(word) == unit || *word == "in" || *word == "en"
        };
        Heading {
            whole: all.concat(),
            head: head.concat(),
            bare: head.iter().filter(|word| !is_unit(word)).cloned().collect(),
            series: series(&head),
            text,
            words: all,
            unit,
        }
    }

    pub fn whole(&self) -> &str {
        &self.whole
    }

    /// What is looked up for a column of this kind, the most literal first. `Machine Hours` is no
    /// list of machines.
    pub fn forms(&self, kind: Kind) -> impl Iterator<Item = &str> + Clone {
        let bare = kind.has_unit().then_some(self.bare.as_str());
        [self.whole.as_str(), &self.head].into_iter().chain(bare)
    }

    pub fn has_word(&self, wanted: &[&str]) -> bool {
        self.words.iter().any(|word| wanted.contains(&word.as_str()))
    }

    /// Whether a word begins with one of these, or the whole holds a long one.
    pub fn hints_at(&self, hints: &[&str]) -> bool {
        hints.iter().any(|hint| {
            self.words.iter().any(|word| word.starts_with(hint))
                || hint.len() > 5 && self.whole().contains(hint)
        })
    }
}

/// The last word that names a unit. One letter is not enough in `M1` or `Predecessor(s)`.
fn unit_in(text: &str, words: &[String]) -> Option<Unit> {
    let is_plural = text.to_lowercase().contains("(s)")
        && !text.to_lowercase().contains(" (s)")
        && !words.concat().ends_with("times");
    let is_unit = |&(place, word): &(usize, &String)| match word.as_str() {
        "s" => place > 0 && !is_plural && !text.contains(['\'', '’']),
        _ => place > 0 || word.chars().count() > 1 || !word.is_ascii(),
    };
    words.iter().enumerate().filter(is_unit).rev().find_map(|(_, word)| Unit::named(word))
}

fn series(words: &[String]) -> Option<String> {
    const ORDINALS: [&str; 16] = [
        "st", "nd", "rd", "th", "first", "second", "third", "fourth", "fifth", "sixth", "ii",
        "iii", "iv", "vi", "vii", "viii",
    ];
    let is_counter = |word: &&String| {
        word.len() <= 2 && word.bytes().all(|byte| byte.is_ascii_digit())
            || word.len() == 1 && *word != "s" && *word != &words[0]
            || ORDINALS.contains(&word.as_str())
    };
    let stem: String = words.iter().filter(|word| !is_counter(word)).cloned().collect();
    (!stem.is_empty() && stem != words.concat()).then_some(stem)
}

/// Patterns, by rank. In one, `;` parts phrases, a space parts words, `|` parts the choices for
/// a word (which may be empty), and `#` is any word for an identifier. So `roll|matric #|` is
/// `Roll`, `Roll No`, `MatricNumber` and so on. Plurals match too.
pub struct Vocabulary {
    patterns: &'static [&'static str],
    /// Never dropped, so that a declaration can take its other fields from a default.
    ranks: ManuallyDrop<OnceLock<FxHashMap<String, usize>>>,
}

impl Vocabulary {
    pub const fn new(patterns: &'static [&'static str]) -> Self {
        Vocabulary { patterns, ranks: ManuallyDrop::new(OnceLock::new()) }
    }

    pub fn is_empty(&self) -> bool {
        self.patterns.is_empty()
    }

    fn spell_out(&self) -> FxHashMap<String, usize> {
        let mut ranks = FxHashMap::default();
        for (rank, pattern) in self.patterns.iter().enumerate() {
            for phrase in without_accents(pattern).replace('#', IDENTIFIER).split(';') {
                let mut spellings = vec![String::new()];
                for word in phrase.split_whitespace() {
                    let longer =
                        |start: String| word.split('|').map(move |end| start.clone() + end);
                    spellings = spellings.into_iter().flat_map(longer).collect();
                }
                for spelling in spellings {
                    ranks.entry(spelling).or_insert(rank);
                }
            }
        }
        ranks.remove("");
        ranks
    }

    /// Of a text that is `plain` already.
    pub fn rank_of_plain(&self, plain: &str) -> Option<usize> {
        let ranks = self.ranks.get_or_init(|| self.spell_out());
        let singular = || ranks.get(plain.strip_suffix('s').filter(|stem| stem.len() > 2)?);
        ranks.get(plain).or_else(singular).copied()
    }

    pub fn rank(&self, heading: &Heading) -> Option<usize> {
        heading.forms(Kind::Text).find_map(|form| self.rank_of_plain(form))
    }

    /// With or without a unit of time. Here `* crew` is any heading that ends in that word.
    pub fn has_loosely(&self, heading: &Heading) -> bool {
        let ending = heading.words.last().map_or(String::new(), |last| format!("*{last}"));
        let mut forms = heading.forms(Kind::Length).chain([ending.as_str()]);
        forms.any(|form| self.rank_of_plain(form).is_some())
    }

    pub fn rank_in_series(&self, heading: &Heading) -> Option<usize> {
        self.rank_of_plain(heading.series.as_ref()?)
    }

    pub fn has(&self, heading: &Heading) -> bool {
        self.rank(heading).is_some()
    }

    pub fn has_text(&self, text: &str) -> bool {
        text.len() <= MAX_HEADING_BYTES && self.rank_of_plain(&plain(text)).is_some()
    }
}

#[test]
fn headings_match_in_any_spelling() {
    static ROLL: Vocabulary = Vocabulary::new(&["roll|matric #|", "durée; run time"]);
    let rank = |text| ROLL.rank(&Heading::new(text));
    for text in ["Roll", "ROLL_NO", "MatricNumber", "roll #", "Rolls", "Roll No. (new)"] {
        assert_eq!(rank(text), Some(0), "{text}");
    }
    assert_eq!(rank("DUREE"), Some(1));
    for text in ["Durée en jours", "run_time_min"] {
        assert!(ROLL.has_loosely(&Heading::new(text)) && rank(text).is_none(), "{text}");
    }
    assert_eq!([rank("Payroll"), rank(""), rank("Roll 2")], [None; 3]);
    assert_eq!(ROLL.rank_in_series(&Heading::new("Roll 2")), Some(0));
    assert_eq!(Heading::new("Duration (in hours)").unit, Some(Unit::Hour));
    assert_eq!(Heading::new("Duration (s)").unit, Some(Unit::Second));
    for text in ["Duration(s)", "M1", "D_COST", "Task's duration"] {
        assert_eq!(Heading::new(text).unit, None, "{text}");
    }
}
