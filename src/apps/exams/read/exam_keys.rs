//! Which field or fields of a table tell its exams apart.

use std::cmp::Reverse;

use anyhow::{Error, Result};

use super::cells::holds_lists;
use super::columns::{BESIDE_THE_POINT, EXAM, ONE_EXAM, STUDENT};
use super::matrix;
use crate::io::table::evidence::is_numbered_code;
use crate::io::table::{Choice, Column, Kind, Place, SHEET_TITLE, Table, Topic, Vocabulary};

/// The `MATH` and the `101` of `MATH 101`.
static SUBJECT: Vocabulary = Vocabulary::new(&[
    "sfrstcr|ssbsect|course| subject|subj|sub code|area|name|",
    "course| prefix|rubric|discipline",
    "course| dept|department code|",
]);
static NUMBER: Vocabulary = Vocabulary::new(&[
    "sfrstcr|ssbsect| course|crse|crs|catalog|catalogue|cat no|number|num|nbr|numb; catalog",
]);
static BARE_NUMBER: Vocabulary = Vocabulary::new(&["number|num|nbr"]);
static DEPARTMENT: Vocabulary = Vocabulary::new(&["dept|department code|"]);
/// What parts one course into several exams.
static PAPER: Vocabulary = Vocabulary::new(&[
    "exam| paper|component|part|assessment|tier #|name|type|; exam type; mab seq",
]);
/// The sections of a course sit one exam.
static SECTION: Vocabulary = Vocabulary::new(&["crn; class|section #"]);
/// Headings that may mean the degree which a student is on.
static DEGREE: Vocabulary = Vocabulary::new(&["course|crs code|id|name|title|; code"]);

/// Of either half of `MATH 101`.
const MAX_BYTES_OF_A_HALF: usize = 6;
/// A shorter code, such as `P1`, means a paper only beside its course.
const MIN_BYTES_OF_A_FULL_CODE: usize = 4;
/// Of the enrolments, this share may be repeated by slips.
const MAX_SHARE_OF_SLIPS: f64 = 0.05;
/// Of the rows, this share must have a value for a field to be guessed.
const MIN_FULLNESS: f64 = 0.9;

pub fn has_number(table: &Table) -> bool {
    !table.headed(&NUMBER).is_empty() || subject_and_number(table, &EXAM, None).is_some()
}

/// In a table with a row for each exam.
pub fn choose_listed_exam(table: &mut Table) -> Result<()> {
    static ANY: Vocabulary = Vocabulary::new(&["id", "name|title"]);
    if table.has(&ONE_EXAM) {
        return Ok(());
    }
    if let Some([subject, number]) = subject_and_number(table, &ONE_EXAM, None)
        && !table.bears_name_of(&ONE_EXAM, number)
    {
        let joined = table.join(&[subject, number]);
        table.bind(&ONE_EXAM, joined);
        return Ok(());
    }
    table.qualify(&ONE_EXAM, &PAPER)?;
    if let (None, Some(&place)) = (table.place(&ONE_EXAM), table.headed(&ANY).first()) {
        table.bind(&ONE_EXAM, place);
    }
    Ok(())
}

/// A course's number that means nothing without its subject.
fn subject_and_number(
    table: &Table,
    column: &'static Column,
    student: Option<Place>,
) -> Option<[Place; 2]> {
    let is_number = |text: &str| {
        text.len() <= MAX_BYTES_OF_A_HALF && text.starts_with(|c: char| c.is_ascii_digit())
    };
    let mut bare = table.headed(&BARE_NUMBER);
    bare.retain(|&place| !table.is_running_number(place));
    let mut numbers = table.headed(&NUMBER).into_iter().chain(table.candidates(column)).chain(bare);
    let number = numbers
        .find(|&place| table.is_mostly(place, is_number) && !SECTION.has(table.heading(place)))?;
    let is_needed = |&subject: &Place| completes(table, subject, number, student);
    Some([table.headed(&SUBJECT).into_iter().find(is_needed)?, number])
}

/// Whether a subject belongs in front of a number.
fn completes(table: &Table, subject: Place, number: Place, student: Option<Place>) -> bool {
    let is_prefix = |text: &str| {
        text.len() <= MAX_BYTES_OF_A_HALF
            && !text.contains(|c: char| c.is_lowercase() || c.is_numeric())
    };
    let holds_prefixes = table.is_mostly(subject, is_prefix);
    if subject == number || table.holds_codes(subject) && !holds_prefixes {
        return false;
    }
    let subjects = table.grouping(subject);
    let is_shared_by_subjects = !table.grouping(number).determines(subjects);
    let heading = table.heading(number);
    let is_only_a_number =
        NUMBER.has(heading) || BARE_NUMBER.has(heading) || heading.whole() == "course";
    if !DEPARTMENT.has(table.heading(subject)) {
        return is_shared_by_subjects || is_only_a_number && holds_prefixes;
    }
    let is_students_own = table.is_sizeable()
        && student.is_some_and(|student| table.grouping(student).determines(subjects));
    is_only_a_number && !is_students_own && (is_shared_by_subjects || holds_prefixes)
}

/// In a table of enrolments, whose students are known.
pub fn choose(table: &mut Table, student: Place) -> Result<()> {
    let headed = table.candidates(&EXAM).first().copied();
    let mut candidates = filled_candidates(table, student);
    let is_section = |&place: &Place| SECTION.has(table.heading(place));
    if !candidates.iter().all(is_section) {
        candidates.retain(|place| !is_section(place));
    }
    if candidates.len() > 1 {
        drop_degrees(table, student, &mut candidates);
    }
    let mut exam = match candidates.first().copied().or(headed) {
        Some(best) => best,
        None => return Err(table.missing(&EXAM, guess(table, student))),
    };
    for &other in candidates.iter().skip(1) {
        exam = better_of(table, student, exam, other)?;
    }
    let exam = with_paper(table, exam);
    table.bind(&EXAM, exam);
    check_repeats(table, student, exam)
}

/// The best first. A subject and a number make one.
fn filled_candidates(table: &mut Table, student: Place) -> Vec<Place> {
    let mut candidates = table.candidates(&EXAM);
    candidates.retain(|&place| table.is_filled(place));
    let Some(parts) = subject_and_number(table, &EXAM, Some(student)) else {
        return [candidates, table.headed(&NUMBER)].concat();
    };
    candidates.retain(|place| !parts.contains(place));
    let joined = table.join(&parts);
    let is_outranked = candidates.first().is_some_and(|&other| {
        table.holds_codes(other)
            && !SECTION.has(table.heading(other))
            && table.grouping(other).determines(table.grouping(joined))
    });
    candidates.insert(usize::from(is_outranked), joined);
    candidates
}

/// A "course" that each student has one of, beside several modules, is their degree.
fn drop_degrees(table: &Table, student: Place, candidates: &mut Vec<Place>) {
    let students = table.grouping(student);
    let varies = |&place: &Place| {
        if students.has_repeats() {
            !students.determines(table.grouping(place))
        } else {
            holds_lists(table, place)
        }
    };
    if candidates.iter().any(varies) {
        let could_be_degree = |place| !students.has_repeats() || DEGREE.has(table.heading(place));
        candidates.retain(|place| varies(place) || !could_be_degree(*place));
    }
}

/// The field with the better heading, unless the other parts its exams further.
fn better_of(table: &Table, student: Place, best: Place, other: Place) -> Result<Place> {
    let [exams, others] = [best, other].map(|place| table.grouping(place));
    if exams.is_like(others) || PAPER.has(table.heading(other)) || holds_lists(table, best) {
        return Ok(best);
    }
    let [is_code, is_other_code] =
        [best, other].map(|place| table.is_mostly(place, is_numbered_code));
    let taken_twice = table.grouping(student).with(exams).split_by(others);
    let is_taken_twice = taken_twice > 0.0;
    let is_trusted = table.bears_name_of(&EXAM, best) && !is_taken_twice;
    let is_other_title = table.heading(other).has_word(&["name", "title"]);
    // Titles are shared, and spelt in several ways.
    let is_respelt = !is_other_code && !is_taken_twice && (is_code || is_trusted && is_other_title);
    if is_other_code && !is_code && !is_trusted && others.count >= exams.count {
        Ok(other)
    } else if exams.determines(others) || is_respelt {
        Ok(best)
    } else if is_code && !is_other_code && taken_twice <= MAX_SHARE_OF_SLIPS {
        Err(ask_about_titles(table, best, other))
    } else if is_taken_twice && others.determines(exams) {
        Ok(other)
    } else if is_taken_twice || !is_code {
        Err(ask_to_join(table, best, other))
    } else if is_trusted {
        Ok(best)
    } else {
        Err(table.either(&EXAM, best, other))
    }
}

fn ask_about_titles(table: &Table, code: Place, title: Place) -> Error {
    let doubt = format!(
        "a few students have one {:?} under two values of {:?}. If those are two exams, use {}",
        table.label(code),
        table.label(title),
        table.choose(&EXAM, &[code, title])
    );
    table.ask(title, doubt, [table.choose(&EXAM, &[code])])
}

fn ask_to_join(table: &Table, best: Place, other: Place) -> Error {
    let doubt = format!(
        "neither {:?} nor {:?} alone tells the exams apart. To read only the first, use {}",
        table.label(best),
        table.label(other),
        table.choose(&EXAM, &[best])
    );
    table.ask(other, doubt, [table.choose(&EXAM, &[best.min(other), best.max(other)])])
}

/// A finer code beside a coarse one is part of the key.
fn with_paper(table: &mut Table, exam: Place) -> Place {
    let splits =
        |&paper: &Place| paper != exam && !table.grouping(exam).determines(table.grouping(paper));
    let Some(paper) = table.headed(&PAPER).into_iter().find(splits) else { return exam };
    let is_full_code = table.holds_codes(paper)
        && table.grouping(paper).determines(table.grouping(exam))
        && table.sample(paper).all(|text| text.len() >= MIN_BYTES_OF_A_FULL_CODE);
    if is_full_code { paper } else { table.join(&[exam, paper]) }
}

/// A student who has the same exam in several rows may have several exams, which a field that is
/// not read tells apart.
fn check_repeats(table: &Table, student: Place, exam: Place) -> Result<()> {
    let could_be_key = |&place: &Place| {
        let heading = table.heading(place);
        let is_like_a_key = heading.hints_at(EXAM.hints)
            || heading.has_word(&["code", "number", "no", "num", "nbr"])
            || DEPARTMENT.has(heading);
        let is_explained = BESIDE_THE_POINT.has(heading)
            || SECTION.has(heading)
            || [&STUDENT, &EXAM].iter().any(|column| column.rank(heading).is_some())
            || heading.hints_at(&["stat", "rsts", "term", "type", "date", "sect", "room"]);
        is_like_a_key && !is_explained && !table.is_running_number(place)
    };
    let suspects: Vec<Place> = table.unread_places().filter(could_be_key).collect();
    if suspects.is_empty() {
        return Ok(());
    }
    let entries = table.grouping(student).with(table.grouping(exam));
    let parts_entries =
        |&place: &Place| entries.split_by(table.grouping(place)) > MAX_SHARE_OF_SLIPS;
    let Some(place) = suspects.into_iter().find(parts_entries) else { return Ok(()) };
    let doubt = format!(
        "students have one {:?} with several values of {:?}. If that is still one exam, use {}",
        table.label(exam),
        table.label(place),
        table.ignore(place)
    );
    Err(table.ask(place, doubt, [table.choose(&EXAM, &[exam.min(place), exam.max(place)])]))
}

/// The choices that would most likely give the exams, where no heading does.
fn guess(table: &Table, student: Place) -> Vec<Choice> {
    let is_open = |&place: &Place| {
        !BESIDE_THE_POINT.has(table.heading(place))
            && table.rank(&STUDENT, place).is_none()
            && !table.is_running_number(place)
    };
    let fields: Vec<Place> = table.unread_places().filter(is_open).collect();
    let choose = |place: Place| table.choose(&EXAM, &[place]);
    let has_one_row_each = !table.grouping(student).has_repeats();
    let is_mark = |&&place: &&Place| table.holds(place, Kind::Count);
    if has_one_row_each && table.has_header() && fields.iter().filter(is_mark).count() > 1 {
        return vec![matrix::declaration()];
    }
    let stem = |&place: &Place| table.heading(place).series.as_ref();
    let series: Vec<Place> = fields.iter().copied().filter(|place| stem(place).is_some()).collect();
    if series.len() > 1 {
        let is_one_series = series.iter().all(|place| stem(place) == stem(&series[0]));
        return if is_one_series { series.into_iter().map(choose).collect() } else { vec![] };
    }
    let mut full = fields.clone();
    full.retain(|&place| table.grouping(place).fullness() >= MIN_FULLNESS);
    let is_only_other = table.own_places().count() == 2;
    let best = if !has_one_row_each {
        coarsest_key(table, student, &full)
    } else if let Some(&lists) = fields.iter().find(|&&place| holds_lists(table, place)) {
        Some(lists)
    } else if let [only] = full[..]
        && !table.is_part()
        && (is_only_other || table.holds_codes(only))
    {
        Some(only)
    } else if table.is_part() || table.hinted(&EXAM).is_none() {
        // It is the list of one class.
        return vec![Choice::offered(Topic::Column, format_args!("exam={SHEET_TITLE}"))];
    } else {
        table.hinted(&EXAM)
    };
    best.map(choose).into_iter().collect()
}

/// The coarsest code among the fields that best tell each student's rows apart.
fn coarsest_key(table: &Table, student: Place, fields: &[Place]) -> Option<Place> {
    let students = table.grouping(student);
    let entries = |place: Place| students.with(table.grouping(place)).count;
    let most = fields.iter().map(|&place| entries(place)).max()?;
    let enough = (1.0 - MAX_SHARE_OF_SLIPS) * most as f64;
    let keys =
        fields.iter().filter(|&&place| most > students.count && entries(place) as f64 >= enough);
    keys.copied()
        .max_by_key(|&place| (table.holds_codes(place), Reverse(table.grouping(place).count)))
}
