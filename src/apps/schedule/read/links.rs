//! What a task comes after, such as `Cut; Pour +2d; Prime +1h..4h; Dig SS+1d`, or as planning
//! tools write it: `3,5FS+2 days`, `6-SS=P1D`, `A10: FF 2`.

use anyhow::Result;

use super::times::Times;
use crate::io::table::Cell;
use crate::io::table::lists::{bracketed, items};

/// A link between rows, which need not both be work.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Tie {
    pub before: usize,
    pub after: usize,
    pub is_from_start: bool,
    pub is_to_end: bool,
    /// As in a link.
    pub working: i64,
    pub least: i64,
    pub most: Option<i64>,
}

impl Tie {
    pub fn new(before: usize, after: usize) -> Self {
        Tie { before, after, ..Tie::default() }
    }

    /// This tie and a later one as one, if the row between them takes no time.
    pub fn then(self, later: Tie) -> Self {
        Tie {
            before: self.before,
            is_from_start: self.is_from_start,
            working: self.working + later.working,
            least: self.least + later.least,
            most: self.most.zip(later.most).map(|(first, second)| first + second),
            ..later
        }
    }
}

/// How exports say that a task follows nothing, unless a task has that name.
const NO_LINK: [&str; 7] = ["0", "0.0", "-1", "NA", "start", "Start", "START"];

/// In English, Spanish, Portuguese, French, German and Russian: whether each counts from the
/// start, and whether it counts to the end.
const KINDS: [(&[&str], bool, bool); 4] = [
    (&["FS", "FC", "TI", "FD", "EA", "ОН"], false, false),
    (&["SS", "CC", "II", "DD", "AA", "НН"], true, false),
    (&["FF", "TT", "EE", "ОО"], false, true),
    (&["SF", "CF", "IT", "DF", "AE", "НО"], true, true),
];

/// An item as a name, and what may be a wait: the text from the last `+`, or from a `-` that
/// cannot be a hyphen.
fn split_wait(item: &str) -> Option<(&str, &str)> {
    // GanttProject's.
    if let Some((name, period)) = item.split_once(['=', '>'])
        && let Some(wait) = period.strip_prefix('P')
    {
        return Some((name, wait));
    }
    let is_sign = |&(place, sign): &(usize, &str)| {
        sign == "+" || item[..place].ends_with(' ') || split_kind(&item[..place]).is_some()
    };
    let signed =
        item.rmatch_indices(['+', '-']).find(is_sign).map(|(place, _)| item.split_at(place));
    signed.or_else(|| {
        item.rsplit_once(' ').filter(|(head, _)| head.contains(": ") && split_kind(head).is_some())
    })
}

/// A name, and the kind of link that follows it.
fn split_kind(text: &str) -> Option<(&str, bool, bool)> {
    let text = text.trim_end_matches([' ', ')']);
    let (stem, word) = text.split_at(text.char_indices().nth_back(1)?.0);
    let is_set_off = stem.ends_with(|c: char| c.is_numeric() || " -(".contains(c));
    let is_it = |kind: &&str| *kind == word || is_set_off && kind.eq_ignore_ascii_case(word);
    let &(_, is_from_start, is_to_end) = KINDS.iter().find(|kind| kind.0.iter().any(is_it))?;
    Some((stem.trim_end_matches([' ', '-', ':', '(']), is_from_start, is_to_end))
}

/// The lengths of the waits in a cell, before it is known which tasks there are.
pub fn waits_in(text: &str) -> impl Iterator<Item = &str> {
    let text = if text.contains(['+', '-', ':']) { text } else { "" };
    let all = items(text, &[';', '\n']).flat_map(|item| items(item, &[',']).chain([item]));
    let waits = all.filter_map(split_wait).map(|(_, wait)| wait.trim_matches(['+', '-', ')']));
    waits.flat_map(|wait| wait.split("..")).map(str::trim)
}

/// A spreadsheet takes `113,109` for one number, and stores it without its comma.
fn thousands(text: &str) -> Vec<&str> {
    let groups =
        text.as_bytes().rchunks(3).rev().map(|group| str::from_utf8(group).unwrap_or_default());
    let is_number = |group: &str| !group.starts_with('0') && group.parse::<u32>().is_ok();
    if groups.clone().all(is_number) { groups.collect() } else { vec![] }
}

/// The ways to part an item, the likeliest first: `A, B`, `A & B`, `A B`, `AB` and `113109`.
fn partings<'a>(item: Cell<'a>) -> impl Iterator<Item = Vec<&'a str>> {
    let loosely = |text| {
        let parts = items(text, &[',', '|', '&', '/', '、', '，']);
        parts.flat_map(|part| part.split(" and ")).collect()
    };
    let letters = |text: &'a str| {
        let are_capitals = text.chars().all(char::is_uppercase);
        if are_capitals { text.split_inclusive(|_| true).collect() } else { vec![] }
    };
    let all: [fn(&'a str) -> Vec<&'a str>; 5] = [
        |text| items(text, &[',']).collect(),
        loosely,
        |text| items(text, &[',', ' ', '-']).collect(),
        letters,
        if item.table().is_from_workbook() { thousands } else { |_| vec![] },
    ];
    all.into_iter().map(move |parting| parting(item.text))
}

/// Whether a link is spelt as planning tools do, whose waits are working time. Ours are `Cut +2d`
/// and `Cut SS+2d`. `kind` is what follows the name, such as `FS` or `: SS`.
fn is_spelt_by_tool(item: Cell, name: &str, kind: &str) -> bool {
    let is_ours = ["", " SS", " FF", " SF"].iter().any(|ours| ours.eq_ignore_ascii_case(kind));
    let is_foreign = |place| !item.table().bears_name_of(item.column, place);
    !is_ours || name.bytes().all(|byte| byte.is_ascii_digit()) && item.place.is_some_and(is_foreign)
}

pub struct Links<F> {
    pub times: Times,
    /// The row that has a name.
    pub find: F,
}

/// Why a cell is not a list of links.
pub enum Fault<'a> {
    Unknown(Cell<'a>),
    Other(anyhow::Error),
}

impl<F: Fn(&str) -> Option<usize>> Links<F> {
    /// Adds a tie for each item of a cell, with the row that it names as `before`.
    pub fn read<'a>(&self, cell: Cell<'a>, ties: &mut Vec<Tie>) -> Result<(), Fault<'a>> {
        if cell.is_empty() {
            return Ok(());
        }
        if let Some(before) = (self.find)(cell.text) {
            ties.push(Tie { before, ..Tie::default() });
            return Ok(());
        }
        let listed = bracketed(cell.text).map(Vec::from_iter);
        for item in listed.unwrap_or_else(|| items(cell.text, &[';', '\n']).collect()) {
            self.read_item(cell.part(item), ties)?;
        }
        Ok(())
    }

    /// The whole item, or else its parts between the first separator under which all are known.
    fn read_item<'a>(&self, item: Cell<'a>, ties: &mut Vec<Tie>) -> Result<(), Fault<'a>> {
        let mut fault = match self.tie(item) {
            Ok(tie) => {
                ties.push(tie);
                return Ok(());
            }
            Err(_) if NO_LINK.contains(&item.text) => return Ok(()),
            Err(fault) => fault,
        };
        for (attempt, parts) in partings(item).filter(|parts| parts != &[item.text]).enumerate() {
            let found = parts.iter().map(|part| self.tie(item.part(part.trim())));
            match found.collect::<Result<Vec<Tie>, _>>() {
                Ok(found) if !found.is_empty() => {
                    ties.extend(found);
                    return Ok(());
                }
                Err(own) if attempt == 0 && item.text.contains(',') => fault = own,
                Ok(_) | Err(_) => {}
            }
        }
        Err(fault)
    }

    fn tie<'a>(&self, item: Cell<'a>) -> Result<Tie, Fault<'a>> {
        if let Some(before) = (self.find)(item.text) {
            return Ok(Tie { before, ..Tie::default() });
        }
        let (name, wait) = split_wait(item.text).unwrap_or((item.text, ""));
        let name = name.trim();
        let spellings = [Some((name, false, false)), split_kind(name)].into_iter().flatten();
        let mut known = spellings.filter_map(|spelling| Some(((self.find)(spelling.0)?, spelling)));
        let (before, (stem, is_from_start, is_to_end)) =
            known.next().ok_or(Fault::Unknown(item.part(name)))?;
        let is_working = is_spelt_by_tool(item, stem, &name[stem.len()..]);
        let waits = self.waits(item, wait.trim_end_matches(')'), is_working);
        Ok(Tie { before, is_from_start, is_to_end, ..waits.map_err(Fault::Other)? })
    }

    /// A tie with only its waits filled in. A range is never working time.
    fn waits(&self, item: Cell, wait: &str, is_working: bool) -> Result<Tie> {
        let refuse = |fault| item.error(format!("in {:.60?}, {fault}", item.text));
        let part = |text| item.part(str::trim(text));
        let sign = if wait.starts_with('-') { -1 } else { 1 };
        let lengths = wait.strip_prefix(['+', '-']).unwrap_or(wait);
        let (least, most) = lengths.split_once("..").unwrap_or((lengths, ""));
        let mut tie = Tie { most: self.times.wait(part(most))?, ..Tie::default() };
        if least.trim().is_empty() && !wait.is_empty() {
            return Err(refuse("the wait has no length"));
        } else if let Some(elapsed) = self.times.elapsed(least.trim()) {
            tie.least = sign * elapsed;
        } else if is_working && tie.most.is_none() {
            tie.working = sign * self.times.work(part(least))?.unwrap_or(0);
        } else {
            tie.least = sign * self.times.wait(part(least))?.unwrap_or(0);
        }
        if tie.most.is_some_and(|most| most < tie.least) {
            return Err(refuse("the longest wait is below the shortest"));
        }
        Ok(tie)
    }
}
