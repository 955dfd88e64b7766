//! A saved timetable's entries against the session. Each cell is taken, or is a fault.

use std::fmt::Display;

use anyhow::{Result, bail};
use rustc_hash::{FxHashMap, FxHashSet};

use super::entries::{Entry, Known};
use super::sheets::reconcile;
use super::{BY_ROOM, BY_STUDENT, Purpose};
use crate::exams::draft::{Draft, SavedExam, Share};
use crate::exams::problem::Problem;
use crate::exams::read::columns::ONE_EXAM;
use crate::exams::stamp::split_stamp;
use crate::io::report::counted;
use crate::io::table::{Row, Seal, Table, key};

struct Matcher<'a> {
    known: &'a Known<'a>,
    purpose: Purpose,
    draft: Draft,
    /// By their keys: the places of the exams that the session does not have.
    dropped: FxHashMap<String, usize>,
    /// Each exam with each student who has been named for it.
    seated: FxHashSet<(usize, usize)>,
}

pub fn read(problem: &Problem, tables: &[Table], purpose: Purpose) -> Result<Draft> {
    let known = Known::new(problem, tables);
    let sheets = tables.iter().map(|table| known.read_sheet(table)).collect::<Result<Vec<_>>>()?;
    let (lead, entries) = reconcile(&known, &sheets)?;
    if purpose == Purpose::Replan {
        known.refuse_half_edits(&entries, lead.seal == Seal::Broken)?;
    }
    let mut matcher = Matcher {
        known: &known,
        purpose,
        draft: Draft::default(),
        dropped: FxHashMap::default(),
        seated: FxHashSet::default(),
    };
    matcher.draft.exams.resize_with(problem.exams.len(), || None);
    lead.entries.iter().try_for_each(|entry| matcher.check_count(entry))?;
    entries.iter().try_for_each(|entry| matcher.add(entry))?;
    for sheet in sheets.iter().filter(|sheet| sheet.table.seal() != Seal::Intact) {
        let wrong_ends = known.wrong_ends(sheet, &matcher.draft)?;
        for (row, words) in known.wrong_copies(sheet, &sheets[0])?.into_iter().chain(wrong_ends) {
            matcher.fault(row, words);
        }
    }
    let mut draft = matcher.draft;
    known.find_stand_ins(&mut draft);
    draft.names_students = entries.iter().any(|entry| !entry.students.is_empty());
    let is_by_name = sheets[0].stamp().is_none_or(|stamp| split_stamp(stamp).1);
    draft.hides_seating = !is_by_name && !draft.names_students;
    Ok(draft)
}

impl Matcher<'_> {
    /// Where the timetable and the tables differ.
    fn fault(&mut self, row: Row, words: impl Display) {
        let sheet = match row.table().title() {
            title @ (BY_ROOM | BY_STUDENT) => format!("{title}, "),
            _ => String::new(),
        };
        self.draft.faults.push(format!("{sheet}line {}: {words}", row.line()));
    }

    /// Where the timetable contradicts itself, no plan can keep to it.
    fn contradiction(&mut self, row: Row, words: String) -> Result<()> {
        if self.purpose == Purpose::Replan {
            bail!(row.get(&ONE_EXAM).error(words));
        }
        self.fault(row, words);
        Ok(())
    }

    fn check_count(&mut self, entry: &Entry) -> Result<()> {
        match entry.seats.map(|seats| seats as usize) {
            Some(seats) if !entry.students.is_empty() && seats != entry.students.len() => {
                let names = counted(entry.students.len(), "name");
                let words =
                    format!("{:.60} has {}, but {names}", entry.exam, counted(seats, "seat"));
                self.contradiction(entry.row, words)
            }
            _ => Ok(()),
        }
    }

    fn period(&mut self, entry: &Entry) -> Option<usize> {
        let Entry { row, exam, when, .. } = entry;
        let found = self.known.candidates(when);
        if found.is_contradictory() {
            let period = &when.period;
            self.fault(*row, format!("the date or start of {exam} is not that of period {period}"));
        } else if when.period.is_empty() && found.timed.is_none() {
            self.fault(*row, format!("no period has the date and start of {exam}"));
        } else if !when.period.is_empty() && found.named.is_none() {
            self.fault(*row, self.known.periods.complaint(&when.period));
        }
        match self.purpose {
            Purpose::Check => found.named.or(found.timed),
            Purpose::Replan => found.timed,
        }
    }

    fn share(&mut self, entry: &Entry, exam: Option<usize>) -> Result<Share> {
        let Known { problem, rooms, students, .. } = self.known;
        let room = rooms.get(entry.room);
        if room.is_none() && !entry.room.is_empty() {
            self.fault(entry.row, rooms.complaint(entry.room));
        }
        let entered = exam.map_or(&[][..], |exam| &problem.exams[exam].students);
        let is_for_room = |&&student: &&u32| {
            room.is_none_or(|room| {
                problem.rooms[room].group == problem.students[student as usize].group
            })
        };
        let mut share = Share {
            room_name: room.map_or(entry.room, |room| rooms.spelling(room)).to_owned(),
            room,
            seats: entry.seats.unwrap_or_else(|| entered.iter().filter(is_for_room).count() as u32),
            students: vec![],
            leavers: vec![],
        };
        for &name in &entry.students {
            let student = students.get(name);
            let place = student.and_then(|student| entered.binary_search(&(student as u32)).ok());
            match exam.zip(place) {
                Some(seat) if self.seated.insert(seat) => share.students.push(seat.1),
                Some(_) => {
                    let words = format!("a student is named twice for {}", entry.exam);
                    self.contradiction(entry.row, words)?
                }
                None => share
                    .leavers
                    .push(student.map_or(name, |own| students.spelling(own)).to_owned()),
            }
        }
        if exam.is_some() && !share.leavers.is_empty() {
            let names = counted(share.leavers.len(), "name");
            self.fault(entry.row, format!("{} has {names} with no enrolment in it", entry.exam));
        }
        Ok(share)
    }

    fn add(&mut self, entry: &Entry) -> Result<()> {
        let exam = self.known.exams.get(entry.exam);
        if exam.is_none() {
            self.fault(entry.row, self.known.exams.complaint(entry.exam));
        }
        let period = self.period(entry);
        let share = self.share(entry, exam)?;
        let name = exam.map_or(entry.exam, |exam| self.known.exams.spelling(exam));
        let new = || SavedExam {
            name: name.to_owned(),
            when: entry.when.clone(),
            period,
            stand_in: None,
            minutes: entry.minutes,
            shares: vec![],
        };
        let saved = match exam {
            Some(exam) => self.draft.exams[exam].get_or_insert_with(new),
            None => {
                let place = *self.dropped.entry(key(name)).or_insert_with(|| {
                    self.draft.dropped.push(new());
                    self.draft.dropped.len() - 1
                });
                &mut self.draft.dropped[place]
            }
        };
        if saved.period != period {
            self.contradiction(entry.row, format!("{name} is in two periods"))
        } else if saved.shares.iter().all(|other| key(&other.room_name) != key(&share.room_name)) {
            saved.shares.push(share);
            Ok(())
        } else if share.room_name.is_empty() {
            Ok(())
        } else {
            self.contradiction(entry.row, format!("{name} is in {} twice", share.room_name))
        }
    }
}
