//! One timetable from the sheets of a workbook, each of which shows it and may have been edited.

use std::collections::BTreeSet;

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use super::entries::{Entry, Known, Sheet};
use super::{BY_ROOM, BY_STUDENT};
use crate::io::table::{Refusal, Seal, key};

impl Sheet<'_> {
    /// Whether it would have a row for an entry.
    fn shows(&self, entry: &Entry) -> bool {
        match self.table.title() {
            BY_ROOM => !entry.room.is_empty(),
            BY_STUDENT => entry.seats != Some(0),
            _ => true,
        }
    }

    /// An exam that the two show differently.
    fn disagreement(&self, other: &Sheet) -> Option<String> {
        let facts = |sheet: &Sheet| {
            let shown =
                sheet.entries.iter().filter(|entry| self.shows(entry) && other.shows(entry));
            let fact = |entry: &Entry| {
                let when = (key(&entry.when.period), entry.when.date, entry.when.start);
                (key(entry.exam), when, key(entry.room), entry.seats)
            };
            BTreeSet::from_iter(shown.map(fact))
        };
        let exam = facts(self).symmetric_difference(&facts(other)).next()?.0.clone();
        let mut entries = self.entries.iter().chain(&other.entries);
        entries.find(|entry| key(entry.exam) == exam).map(|entry| entry.exam.to_owned())
    }
}

/// Sheets that are known to be unedited give way to the rest, which must agree. Returns the sheet
/// that leads, and the whole timetable.
pub fn reconcile<'s, 't>(
    known: &Known,
    sheets: &'s [Sheet<'t>],
) -> Result<(&'s Sheet<'t>, Vec<Entry<'t>>)> {
    let mut edited = sheets.iter().filter(|sheet| sheet.seal != Seal::Intact);
    let lead = edited.next().unwrap_or(&sheets[0]);
    for other in edited {
        if let Some(exam) = lead.disagreement(other) {
            let doubt = format!(
                "{}: this sheet and {:?} disagree about {exam:.60}. Make them agree, or pass over one. To go by this one, use {}",
                other.table.name(),
                lead.table.title(),
                lead.table.ignore_sheet(),
            );
            return Err(Refusal::new(doubt).offering([other.table.ignore_sheet()]).into());
        }
    }
    let mut entries = lead.entries.clone();
    let listed = FxHashSet::from_iter(entries.iter().map(|entry| key(entry.exam)));
    let is_unseen = |entry: &&Entry| !lead.shows(entry) && !listed.contains(&key(entry.exam));
    entries.extend(sheets[0].entries.iter().filter(is_unseen).cloned());
    if let Some(named) = sheets.iter().find(|sheet| sheet.table.title() == BY_STUDENT) {
        add_names(known, &mut entries, named);
    }
    Ok((lead, entries))
}

/// Students stay in the rooms that their sheet gives, as far as an edit has left them seats.
fn add_names<'t>(known: &Known, entries: &mut [Entry<'t>], named: &Sheet<'t>) {
    let place = |entry: &Entry| (key(entry.exam), key(entry.room));
    let names =
        FxHashMap::from_iter(named.entries.iter().map(|entry| (place(entry), &entry.students)));
    for entry in entries.iter_mut().filter(|entry| entry.students.is_empty()) {
        let Some(&students) = names.get(&place(entry)) else { continue };
        let mut students = students.clone();
        if let Some(seats) = entry.seats.filter(|&seats| (seats as usize) < students.len()) {
            students.sort_by_key(|name| !known.could_sit(name, entry));
            students.truncate(seats as usize);
        }
        entry.students = students;
    }
}

impl Known<'_> {
    /// Whether a student still takes the entry's exam, and is of its room's group.
    fn could_sit(&self, name: &str, entry: &Entry) -> bool {
        let Some(student) = self.students.get(name) else { return false };
        let student = &self.problem.students[student];
        let group = self.rooms.get(entry.room).map(|room| self.problem.rooms[room].group);
        self.exams.get(entry.exam).is_some_and(|exam| student.exams.contains(&(exam as u32)))
            && group.is_none_or(|group| group == student.group)
    }
}
