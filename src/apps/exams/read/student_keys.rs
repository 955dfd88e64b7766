//! Which field of a table of enrolments tells its students apart.

use std::cmp::Reverse;

use anyhow::{Error, Result};
use rustc_hash::FxHashSet;

use super::cells::{Shape, holds_lists};
use super::columns::{BESIDE_THE_POINT, EXAM, STUDENT};
use crate::exams::problem::MAX_EXAMS_OF_A_STUDENT;
use crate::io::table::lists::{is_prose, items};
use crate::io::table::{Choice, Place, ROW_NUMBER, Table, Topic, Vocabulary};

static FIRST_NAME: Vocabulary = Vocabulary::new(&["student| first|given|fore name", "name"]);
static LAST_NAME: Vocabulary = Vocabulary::new(&["student| last|family|sur name"]);
/// These may as well number the rows.
static VAGUE: Vocabulary =
    Vocabulary::new(&["id; id|index|seat #; reg|registration|enrolment|enrollment id|code|ref"]);

/// Of the identifiers, this share may have their name spelt in two ways.
const MAX_RESPELT_SHARE: f64 = 0.1;
/// Namesakes are rare. Names with less variety repeat because a student has several rows.
const MIN_VARIETY_OF_NAMESAKES: f64 = 0.8;
/// Few students take more than ten exams.
const MIN_VARIETY_OF_STUDENTS: f64 = 0.1;

pub fn choose(table: &mut Table, shape: Shape) -> Result<()> {
    if table.has(&STUDENT) {
        return Ok(());
    }
    let candidates = table.candidates(&STUDENT);
    if candidates.is_empty() && table.numbered(&STUDENT).len() > 1 {
        return table.bind_by_heading(&STUDENT);
    }
    let filled = candidates.iter().filter(|&&place| table.is_filled(place));
    let (identifiers, names): (Vec<Place>, Vec<Place>) =
        filled.partition(|&&place| identifies(table, place));
    let name = full_name(table, &names);
    let student = match (choose_identifier(table, identifiers, name, shape)?, name) {
        (Some(identifier), _) => identifier,
        (None, Some(name)) => check_name(table, name, shape)?,
        (None, None) => *candidates.first().ok_or_else(|| table.missing(&STUDENT, guess(table)))?,
    };
    table.bind(&STUDENT, student);
    Ok(())
}

fn identifies(table: &Table, place: Place) -> bool {
    let heading = table.heading(place);
    let is_token = |text: &str| text.contains(|c: char| c.is_numeric() || c == '@');
    heading.has_word(&["id", "code", "no", "number", "login", "user", "username"])
        || !heading.has_word(&["name"]) && table.is_mostly(place, is_token)
}

fn is_vague(table: &Table, place: Place) -> bool {
    VAGUE.has(table.heading(place))
}

fn full_name(table: &mut Table, names: &[Place]) -> Option<Place> {
    let whole = names.iter().find(|&&place| !FIRST_NAME.has(table.heading(place)));
    match (whole, table.headed(&FIRST_NAME).first(), table.headed(&LAST_NAME).first()) {
        (None, Some(&first), Some(&last)) => Some(table.join(&[first, last])),
        _ => names.first().copied(),
    }
}

/// `None` if the name serves better than any of them.
fn choose_identifier(
    table: &Table,
    mut identifiers: Vec<Place>,
    name: Option<Place>,
    shape: Shape,
) -> Result<Option<Place>> {
    if let ([only], None) = (&identifiers[..], name)
        && !is_vague(table, *only)
    {
        return Ok(Some(*only));
    }
    // One that some students lack cannot stand for all.
    let most_filled = identifiers.iter().map(|&place| table.grouping(place).filled).max();
    identifiers.retain(|&place| Some(table.grouping(place).filled) == most_filled);
    if shape == Shape::Long {
        drop_identifiers_of_rows(table, &mut identifiers);
    }
    let Some((&best, others)) = identifiers.split_first() else { return Ok(None) };
    if shape == Shape::Long && !table.grouping(best).has_repeats() && table.row_count() > 1 {
        return judge_unrepeated(table, best, name);
    }
    check_rivals(table, best, others)?;
    if let Some(name) = name
        && table.grouping(best).split_by(table.grouping(name)) > MAX_RESPELT_SHARE
    {
        return Err(ask_about_shared_number(table, best, name));
    }
    Ok(Some(best))
}

/// Where students have several rows, a value that never repeats identifies a row.
fn drop_identifiers_of_rows(table: &Table, identifiers: &mut Vec<Place>) {
    let repeats = |&place: &Place| table.grouping(place).has_repeats();
    let (vague, clear): (Vec<Place>, Vec<Place>) =
        identifiers.iter().partition(|&&place| is_vague(table, place));
    let trusted = if clear.is_empty() { vague } else { clear };
    if trusted.iter().any(repeats) {
        identifiers.retain(repeats);
    }
}

/// Stops if another identifier groups the rows otherwise. Addresses are shared, and change.
fn check_rivals(table: &Table, best: Place, others: &[Place]) -> Result<()> {
    let students = table.grouping(best);
    let is_rival = |&&other: &&Place| {
        let own = table.grouping(other);
        let is_address = table.sample(other).any(|text| text.contains('@'));
        let parts_students = own.has_repeats() && own.determines(students);
        !own.is_like(students) && !is_address && (parts_students || !is_vague(table, other))
    };
    match others.iter().find(is_rival) {
        None => Ok(()),
        Some(_) if table.bears_name_of(&STUDENT, best) && table.holds_codes(best) => Ok(()),
        Some(&finer) if table.grouping(finer).count > students.count => {
            Err(table.either(&STUDENT, finer, best))
        }
        Some(&coarser) => Err(table.either(&STUDENT, best, coarser)),
    }
}

/// If it is taken for the students, each has one exam, and nothing can clash.
fn judge_unrepeated(
    table: &Table,
    identifier: Place,
    name: Option<Place>,
) -> Result<Option<Place>> {
    let is_vague = is_vague(table, identifier);
    let is_running = table.is_running_number(identifier);
    let Some(name) = name else {
        return if is_vague { judge_lone(table, identifier) } else { Ok(Some(identifier)) };
    };
    let names = table.grouping(name);
    if !names.has_repeats() || !is_vague && !is_running {
        Ok(Some(identifier))
    } else if is_vague && is_running {
        Ok(None)
    } else if names.variety() > MIN_VARIETY_OF_NAMESAKES {
        Err(table.either(&STUDENT, identifier, name))
    } else {
        Err(table.either(&STUDENT, name, identifier))
    }
}

/// A vague identifier that never repeats, with no name beside it.
fn judge_lone(table: &Table, identifier: Place) -> Result<Option<Place>> {
    let repeats = |&place: &Place| table.grouping(place).has_repeats();
    if let Some(other) = unexplained(table).find(repeats) {
        return Err(table.either(&STUDENT, other, identifier));
    }
    if table.is_running_number(identifier) {
        let doubt =
            format!("{:?} seems to number the rows, not the students", table.label(identifier));
        return Err(table.ask(identifier, doubt, [table.choose(&STUDENT, &[identifier])]));
    }
    Ok(Some(identifier))
}

/// Roll numbers often start again in each class.
fn ask_about_shared_number(table: &Table, number: Place, name: Place) -> Error {
    let [numbers, names] = [number, name].map(|place| table.grouping(place));
    let people = numbers.with(names).count;
    let is_class = |&place: &Place| {
        let joined = numbers.with(table.grouping(place));
        place != number
            && joined.count == people
            && joined.determines(names)
            && table.grouping(place).count < names.count
    };
    let parts =
        table.unread_places().find(is_class).map_or([number, name], |class| [class, number]);
    let doubt = format!(
        "one {:?} stands for several names. If each is still one student, use {}",
        table.label(number),
        table.choose(&STUDENT, &[number])
    );
    table.ask(number, doubt, [table.choose(&STUDENT, &parts)])
}

/// A name serves unless something shows that two students share one.
fn check_name(table: &Table, name: Place, shape: Shape) -> Result<Place> {
    let names = table.grouping(name);
    let parts_namesakes = |&place: &Place| {
        let own = table.grouping(place);
        table.holds_codes(place)
            && own.filled == names.filled
            && own.count > names.count
            && own.determines(names)
            && (shape == Shape::Wide || own.has_repeats())
    };
    if let Some(identifier) = unexplained(table).find(parts_namesakes) {
        return Err(table.either(&STUDENT, identifier, name));
    }
    if shape == Shape::Long || !names.has_repeats() {
        return Ok(name);
    }
    let numbers_rows = |place| table.is_running_number(place);
    let is_numbered_list = !table.is_sizeable() && table.unread_places().any(numbers_rows);
    if names.variety() > MIN_VARIETY_OF_NAMESAKES || is_numbered_list {
        let doubt = format!(
            "a name stands in two rows, which could be two students. If they are one, use {}",
            table.choose(&STUDENT, &[name])
        );
        let apart = format!("student={}+{ROW_NUMBER}", table.reference(name));
        return Err(table.ask(name, doubt, [Choice::offered(Topic::Column, apart)]));
    }
    Ok(name)
}

/// The fields whose headings say nothing that is known.
fn unexplained(table: &Table) -> impl Iterator<Item = Place> + Clone {
    table.unread_places().filter(|&place| {
        let heading = table.heading(place);
        !BESIDE_THE_POINT.has(heading)
            && EXAM.rank(heading).is_none()
            && !heading.hints_at(EXAM.hints)
            && heading.series.is_none()
    })
}

/// The field with the most codes that come again. Among a few rows, the first.
fn guess(table: &Table) -> Option<Choice> {
    let is_list = |&place: &Place| holds_lists(table, place) && !table.is_mostly(place, is_prose);
    let lists = table.unread_places().find(is_list);
    if let Some(place) = lists
        && table.rank(&EXAM, place).is_none()
        && outnumber_rows(table, place)
    {
        return Some(table.choose(&STUDENT, &[place]));
    }
    let has_rows_for_each = lists.is_none();
    let could_be = |&place: &Place| {
        let most_rows = table.grouping(place).count * MAX_EXAMS_OF_A_STUDENT;
        most_rows >= table.row_count() && !holds_lists(table, place)
    };
    let merit = |&place: &Place| {
        let own = table.grouping(place);
        let repeats_as_students_do =
            own.variety() >= MIN_VARIETY_OF_STUDENTS && own.has_repeats() == has_rows_for_each;
        let by_values = (table.holds_codes(place), repeats_as_students_do, own.count);
        (!table.is_running_number(place), table.is_sizeable().then_some(by_values), Reverse(place))
    };
    let by_values = || unexplained(table).filter(could_be).max_by_key(merit);
    Some(table.choose(&STUDENT, &[table.hinted(&STUDENT).or_else(by_values)?]))
}

/// Whether a field lists more names than the table has rows, as there are more students than exams.
fn outnumber_rows(table: &Table, lists: Place) -> bool {
    let names = table.values(lists).flat_map(|text| items(text, &[',', ';', '|', '[', ']']));
    table.is_sizeable() && FxHashSet::from_iter(names).len() > table.row_count()
}
