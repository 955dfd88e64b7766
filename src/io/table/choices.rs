//! What the user says about their tables, as options or as settings.

use std::fmt::{self, Display};
use std::sync::OnceLock;

use anyhow::{Result, bail};

use super::heading::plain;
use super::keys::key;
use super::values::Unit;

/// What a choice about reading tables is about. Each is the option of that name, and takes the same
/// values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Topic {
    /// Which heading holds a column: `student=Roll No`.
    Column,
    /// Which rows count: `Status=RE,RW`.
    Where,
    /// A column, sheet or file that does not matter.
    Ignore,
    /// The order of day and month: `dmy` or `mdy`.
    Dates,
    /// Which sheet or file holds a table: `rooms=halls.xlsx`.
    Table,
    /// The line of the header, or `none`.
    Header,
    /// What a column's bare numbers count: `Length=h`.
    Unit,
    /// The decimal mark: `point` or `comma`.
    Decimal,
    /// What a column's commas mean: `Machines=or`.
    Commas,
    /// A column whose empty cells stand for the one above.
    Fill,
    /// Whether 1:30 is in the afternoon (`12`) or at night (`24`).
    Clock,
    /// For exams: how enrolments are laid out, `ticks` or `columns`.
    Layout,
    /// For a plan: when it starts.
    Start,
    /// For a plan: its working hours, such as `Mon-Fri 08:00-16:00`.
    Hours,
    /// For a plan: how much work a day is, such as `8h`.
    Day,
    /// For a plan: how many there are of a resource, as in `Fitters=3`.
    Capacity,
    /// For a plan: whether a row with times on several machines needs `all` or `any`.
    Machines,
    /// For a plan: whether priorities are `weights` or `ranks`.
    Priorities,
}

impl Topic {
    /// Whether a value has the form that this topic takes. An error completes a sentence that
    /// begins with the value.
    pub fn check(self, value: &str) -> Result<(), &'static str> {
        Choice::new(self, value).map(drop)
    }

    /// Those of both commands.
    pub(crate) const COMMON: [Topic; 11] = [
        Topic::Column,
        Topic::Where,
        Topic::Ignore,
        Topic::Dates,
        Topic::Table,
        Topic::Header,
        Topic::Unit,
        Topic::Decimal,
        Topic::Commas,
        Topic::Fill,
        Topic::Clock,
    ];

    /// Of its option and its setting.
    pub(crate) fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// Whether its value may begin with a table's name and a point.
    pub(crate) fn can_name_table(self) -> bool {
        use Topic::*;
        matches!(self, Column | Where | Ignore | Header | Unit | Commas | Fill)
    }

    /// Whether its value is two parts round a `=`.
    fn is_pair(self) -> bool {
        use Topic::*;
        matches!(self, Column | Where | Table | Unit | Commas | Capacity)
    }

    /// Whether it takes one value at most.
    pub(crate) fn is_single(self) -> bool {
        use Topic::*;
        matches!(
            self,
            Dates | Decimal | Clock | Layout | Start | Hours | Day | Machines | Priorities
        )
    }
}

#[derive(Clone, Debug)]
pub struct Choice {
    pub topic: Topic,
    pub value: String,
    /// Where it was saved, unless it is an option.
    setting: Option<String>,
    /// The first table that it was applied to.
    used_by: OnceLock<&'static str>,
}

impl Choice {
    /// An error completes a sentence that begins with the value.
    pub fn new(topic: Topic, value: &str) -> Result<Self, &'static str> {
        let choice = Choice::offered(topic, value.trim());
        let (subject, word) = choice.parts();
        let word = word.to_lowercase();
        let is_among = |words: &[&str]| words.contains(&word.as_str());
        let is_pair = !subject.is_empty();
        let (is_sound, form) = match topic {
            Topic::Column => (is_pair, "must be NAME=HEADING, as in student=\"Roll No\""),
            Topic::Where => (is_pair, "must be HEADING=VALUE, as in Status=RE,RW"),
            Topic::Table => (is_pair && !word.is_empty(), "must be TABLE=SHEET, as in rooms=Halls"),
            Topic::Capacity => (is_pair, "must be RESOURCE=NUMBER, as in Fitters=3"),
            Topic::Unit => (
                is_pair && (Unit::named(&word).is_some() || word == "%"),
                "must be HEADING=UNIT, with s, m, h, d, w or %",
            ),
            Topic::Commas => {
                (is_pair && is_among(&["and", "or", "name"]), "must be HEADING=and, =or or =name")
            }
            Topic::Header => {
                let line = word.rsplit('.').next().unwrap_or_default();
                (line == "none" || line.parse::<usize>().is_ok(), "must be a line number, or none")
            }
            Topic::Dates => (is_among(&["dmy", "mdy"]), "must be dmy or mdy"),
            Topic::Decimal => (is_among(&["point", "comma"]), "must be point or comma"),
            Topic::Clock => (is_among(&["12", "24"]), "must be 12 or 24"),
            Topic::Layout => (is_among(&["ticks", "columns"]), "must be ticks or columns"),
            Topic::Machines => (is_among(&["all", "any"]), "must be all or any"),
            Topic::Priorities => (is_among(&["weights", "ranks"]), "must be weights or ranks"),
            Topic::Ignore | Topic::Fill | Topic::Start | Topic::Hours | Topic::Day => {
                (!word.is_empty(), "must not be empty")
            }
        };
        if is_sound { Ok(choice) } else { Err(form) }
    }

    pub fn offered(topic: Topic, value: impl Display) -> Self {
        Choice { topic, value: value.to_string(), setting: None, used_by: OnceLock::new() }
    }

    pub fn saved_at(self, address: String) -> Self {
        Choice { setting: Some(address), ..self }
    }

    /// What it is about, if it is a pair, and what it says.
    pub fn parts(&self) -> (&str, &str) {
        match self.value.split_once('=') {
            Some((subject, said)) if self.topic.is_pair() => (subject.trim(), said.trim()),
            _ => ("", &self.value),
        }
    }

    pub fn mark_used(&self, table: &'static str) {
        self.used_by.get_or_init(|| table);
    }

    pub fn is_used_by_other_than(&self, table: &str) -> bool {
        self.used_by.get().is_some_and(|&user| user != table)
    }

    /// What it is to be blamed as.
    pub fn origin(&self) -> String {
        match &self.setting {
            Some(place) => format!("{place}: {} {:.60?}", self.topic.name(), self.value),
            None => format!("--{} {:.60?}", self.topic.name(), self.value),
        }
    }
}

/// As an option, quoted for a shell.
impl Display for Choice {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let glue = if self.value.starts_with('-') { '=' } else { ' ' };
        write!(out, "--{}{glue}{}", self.topic.name(), shell_word(&self.value))
    }
}

pub fn shell_word(word: &str) -> String {
    let is_safe = |c: char| c.is_alphanumeric() || "=+,.:/_-@".contains(c);
    if !word.is_empty() && word.chars().all(is_safe) {
        return word.to_owned();
    }
    // Only a NUL cannot be quoted, or passed.
    shlex::try_quote(&word.replace('\0', "")).unwrap_or_default().into_owned()
}

/// A choice as it bears on one table.
pub struct Instruction<'a> {
    pub choice: &'a Choice,
    pub subject: &'a str,
    pub said: &'a str,
    /// Whether it names the table, and so must fit it.
    pub is_addressed: bool,
}

impl Instruction<'_> {
    pub fn is_about(&self, column: &str) -> bool {
        plain(self.subject) == plain(column)
    }
}

#[derive(Clone, Default)]
pub struct Choices {
    list: Vec<Choice>,
    /// The names that a choice may begin with.
    pub(super) tables: Vec<&'static str>,
}

impl Choices {
    pub fn push(&mut self, choice: Choice) {
        self.list.push(choice);
    }

    pub fn contains(&self, choice: &Choice) -> bool {
        self.of(choice.topic).any(|own| own.value == choice.value)
    }

    /// Adds those saved choices that no option takes the place of.
    pub(super) fn fall_back_on(&mut self, mut saved: Vec<Choice>) {
        saved.retain(|saved| {
            let is_pair_like = |own: &Choice| key(own.parts().0) == key(saved.parts().0);
            !self.of(saved.topic).any(|own| saved.topic.is_pair() && is_pair_like(own))
        });
        self.list.splice(..0, saved);
    }

    pub fn of(&self, topic: Topic) -> impl Iterator<Item = &Choice> {
        self.list.iter().filter(move |choice| choice.topic == topic)
    }

    /// The one that counts, of a topic that takes one.
    pub fn last(&self, topic: Topic) -> Option<&Choice> {
        self.of(topic).last()
    }

    pub fn says(&self, topic: Topic, word: &str) -> bool {
        self.last(topic).is_some_and(|choice| choice.value.eq_ignore_ascii_case(word))
    }

    /// Those that name this table, or none.
    pub fn for_table<'a>(
        &'a self,
        topic: Topic,
        table: &'a str,
    ) -> impl Iterator<Item = Instruction<'a>> {
        self.of(topic).filter_map(move |choice| {
            let (subject, said) = choice.parts();
            let first = if topic.is_pair() { subject } else { said };
            let is_table = |name: &str| self.tables.contains(&plain(name).as_str());
            let (first, is_addressed) = match first.split_once('.') {
                Some((name, rest)) if plain(name) == table => (rest, true),
                Some((name, _)) if is_table(name) => return None,
                _ => (first, false),
            };
            let (subject, said) = if topic.is_pair() { (first, said) } else { ("", first) };
            Some(Instruction { choice, subject, said, is_addressed })
        })
    }

    /// Those that name a table which is not to be read have nothing to fit.
    pub(super) fn excuse(&self, table: &'static str) {
        let all = Topic::COMMON.into_iter().flat_map(|topic| self.for_table(topic, table));
        all.filter(|own| own.is_addressed).for_each(|own| own.choice.mark_used(table));
    }

    /// A misspelt choice must not pass for one that was heeded. Nothing is lost by ignoring a
    /// column that is not there.
    pub fn check_used(&self, headings: &str) -> Result<()> {
        use Topic::*;
        let must_be_used = |choice: &&Choice| {
            matches!(choice.topic, Column | Where | Unit | Commas | Fill | Table)
        };
        match self.list.iter().filter(must_be_used).find(|choice| choice.used_by.get().is_none()) {
            Some(choice) => bail!("{} fits no table and heading.\n{headings}", choice.origin()),
            None => Ok(()),
        }
    }
}

impl FromIterator<Choice> for Choices {
    fn from_iter<I: IntoIterator<Item = Choice>>(choices: I) -> Self {
        Choices { list: choices.into_iter().collect(), tables: vec![] }
    }
}
