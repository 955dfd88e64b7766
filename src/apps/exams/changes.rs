//! Everything that a student would notice between a saved timetable and a new one.

use std::collections::BTreeSet;

use super::draft::{Draft, SavedExam, Share};
use super::problem::{Placement, Problem};
use super::solve::Solved;

pub struct Changes<'a> {
    pub earlier: &'a Draft,
    /// Exams that the earlier timetable does not have.
    pub added: Vec<usize>,
    pub changed: Vec<Change<'a>>,
}

/// How an exam differs from what it was.
pub struct Change<'a> {
    pub exam: usize,
    pub from: &'a SavedExam,
    pub to: &'a Placement,
    pub has_new_time: bool,
    pub has_new_length: bool,
    pub has_new_rooms: bool,
    /// Those who are known to change room.
    pub reseated: Vec<Reseated<'a>>,
    /// Whether others may, since it is not known where they sat.
    pub may_reseat: bool,
    /// Those who are known to be new to it.
    pub joined: Vec<usize>,
}

pub struct Reseated<'a> {
    pub student: usize,
    pub from: &'a str,
    pub to: Option<usize>,
}

impl<'a> Change<'a> {
    fn of(problem: &Problem, solved: &'a Solved, exam: usize, from: &'a SavedExam) -> Self {
        let details = &problem.exams[exam];
        let to = &solved.timetable[exam];
        let moment = |period: usize| problem.periods[period].timing.moment;
        let used = from.shares.iter().filter(|share| !share.room_name.is_empty());
        let mut change = Change {
            exam,
            from,
            to,
            has_new_time: from.period.map(moment) != Some(moment(to.period)),
            has_new_length: from.minutes.is_some_and(|minutes| minutes != details.minutes),
            has_new_rooms: BTreeSet::from_iter(used.map(|share| share.room))
                != BTreeSet::from_iter(to.seats.iter().map(|share| Some(share.0))),
            reseated: vec![],
            may_reseat: false,
            joined: vec![],
        };
        let is_all_named = from.shares.iter().all(|share| share.unnamed() == 0);
        let shares = from.shares_by_student(details.students.len());
        for ((&student, share), &room) in
            details.students.iter().zip(shares).zip(&solved.seating[exam])
        {
            let student = student as usize;
            match share {
                Some(share) if share.room != room => {
                    change.reseated.push(Reseated { student, from: &share.room_name, to: room })
                }
                Some(_) => {}
                None if is_all_named => change.joined.push(student),
                None => {
                    let group = problem.students[student].group;
                    let is_other = |share: &Share| {
                        let is_theirs =
                            share.room.is_none_or(|own| problem.rooms[own].group == group);
                        // They may have changed group, if another's room has lost a student.
                        let now = to.seats.iter().find(|own| Some(own.0) == share.room);
                        let has_shrunk = now.is_none_or(|now| now.1 < share.seats);
                        share.unnamed() > 0 && share.room != room && (is_theirs || has_shrunk)
                    };
                    change.may_reseat |= from.shares.iter().any(is_other);
                }
            }
        }
        change
    }

    /// Whether anyone who stays entered would notice.
    pub fn is_move(&self) -> bool {
        self.has_new_time || self.has_new_length || self.changes_seats()
    }

    pub fn changes_seats(&self) -> bool {
        self.has_new_rooms || self.may_reseat || !self.reseated.is_empty()
    }

    /// Those who are known to take it no longer.
    pub fn left(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.from.shares.iter().flat_map(|share| &share.leavers).map(String::as_str)
    }

    pub fn changes_entries(&self) -> bool {
        !self.joined.is_empty() || self.left().next().is_some()
    }
}

impl<'a> Changes<'a> {
    pub fn new(problem: &Problem, earlier: &'a Draft, solved: &'a Solved) -> Self {
        let mut changes = Changes { earlier, added: vec![], changed: vec![] };
        for (exam, saved) in earlier.exams.iter().enumerate() {
            match saved.as_ref().map(|saved| Change::of(problem, solved, exam, saved)) {
                None => changes.added.push(exam),
                Some(change) if change.is_move() || change.changes_entries() => {
                    changes.changed.push(change)
                }
                Some(_) => {}
            }
        }
        changes
    }
}
