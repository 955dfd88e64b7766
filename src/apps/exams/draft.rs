//! A saved timetable, which may no longer fit the session after edits to either.

use std::cmp::Reverse;

use super::home::Home;
use super::problem::{Placement, Problem, When};

#[derive(Default)]
pub struct Draft {
    /// By exam.
    pub exams: Vec<Option<SavedExam>>,
    /// Those that the session does not have.
    pub dropped: Vec<SavedExam>,
    /// Rows that do not fit the session. They name no student.
    pub faults: Vec<String>,
    pub names_students: bool,
    /// Whether its stamp shows that students are not seated in order of name, yet it names none.
    pub hides_seating: bool,
}

pub struct SavedExam {
    pub name: String,
    pub when: When,
    /// The session's period at that time.
    pub period: Option<usize>,
    /// The most alike, if there is none.
    pub stand_in: Option<usize>,
    pub minutes: Option<u32>,
    pub shares: Vec<Share>,
}

/// An exam's use of one room, or of none.
pub struct Share {
    /// It is empty if there is no room.
    pub room_name: String,
    pub room: Option<usize>,
    pub seats: u32,
    /// Those who are known to sit there, by their places among the exam's students.
    pub students: Vec<usize>,
    /// Those who are named there, but do not take the exam.
    pub leavers: Vec<String>,
}

impl Share {
    /// The seats of students who are not known.
    pub fn unnamed(&self) -> usize {
        (self.seats as usize).saturating_sub(self.students.len() + self.leavers.len())
    }
}

impl SavedExam {
    /// For each of the exam's `students`: their share, if it is known.
    pub fn shares_by_student(&self, students: usize) -> Vec<Option<&Share>> {
        let mut shares = vec![None; students];
        for share in &self.shares {
            share.students.iter().for_each(|&place| shares[place] = Some(share));
        }
        shares
    }

    /// As it stands, without the rooms that are unknown.
    pub fn placement(&self) -> Option<Placement> {
        let seats = self.shares.iter().filter_map(|share| Some((share.room?, share.seats)));
        Some(Placement { period: self.period?, seats: seats.collect() })
    }

    /// Where a group has as many students left as it had seats, they sat in order of name.
    fn infer_students(&mut self, problem: &Problem, exam: usize) {
        let students = &problem.exams[exam].students;
        let student = |place: usize| &problem.students[students[place] as usize];
        let known = self.shares_by_student(students.len());
        let mut waiting =
            Vec::from_iter((0..students.len()).filter(|&place| known[place].is_none()));
        waiting.sort_by_key(|&place| (student(place).group, &student(place).name));
        self.shares.sort_by_key(|share| (Reverse(share.seats), share.room));
        for places in waiting.chunk_by(|&a, &b| student(a).group == student(b).group) {
            let group = student(places[0]).group;
            // A room that is gone may have been any group's.
            let is_theirs = |share: &Share, takes_unknown: bool| {
                share.room.map_or(takes_unknown, |room| problem.rooms[room].group == group)
            };
            let adds_up = |&takes_unknown: &bool| {
                let shares = self.shares.iter().filter(|share| is_theirs(share, takes_unknown));
                shares.map(Share::unnamed).sum::<usize>() == places.len()
            };
            if let Some(takes_unknown) = [false, true].into_iter().find(adds_up) {
                let mut places = places.iter();
                for share in self.shares.iter_mut().filter(|share| is_theirs(share, takes_unknown))
                {
                    share.students.extend(places.by_ref().take(share.unnamed()));
                }
            }
        }
    }

    fn home(&self, problem: &Problem, exam: usize) -> Option<Home> {
        let students = &problem.exams[exam].students;
        let mut rooms = vec![None; students.len()];
        let mut placement =
            Placement { period: self.period.or(self.stand_in)?, ..Default::default() };
        for share in &self.shares {
            let Some(room) = share.room else { continue };
            let mut kept = share.unnamed() as u32;
            for &place in &share.students {
                if problem.students[students[place] as usize].group == problem.rooms[room].group {
                    rooms[place] = Some(room);
                    kept += 1;
                }
            }
            placement.seats.push((room, kept));
        }
        placement.seats.sort_unstable();
        Some(Home { placement, rooms, has_lost_time: self.period.is_none() })
    }
}

impl Draft {
    /// The least number of periods that has each one in use.
    pub fn periods_used(&self) -> usize {
        let periods = self.exams.iter().flatten().filter_map(|saved| saved.period);
        periods.max().map_or(0, |last| last + 1)
    }

    /// Forgets the periods from this one on, which no exam of the session is in.
    pub fn truncate_periods(&mut self, count: usize) {
        for saved in self.exams.iter_mut().flatten().chain(&mut self.dropped) {
            saved.period.take_if(|period| *period >= count);
            saved.stand_in.take_if(|period| *period >= count);
        }
    }

    /// Works out who sat where, as far as the counts show it.
    pub fn infer_students(&mut self, problem: &Problem) {
        if self.hides_seating {
            return;
        }
        for (exam, saved) in self.exams.iter_mut().enumerate() {
            saved.iter_mut().for_each(|saved| saved.infer_students(problem, exam));
        }
    }

    /// By exam.
    pub fn homes(&self, problem: &Problem) -> Vec<Option<Home>> {
        let exams = self.exams.iter().enumerate();
        exams.map(|(exam, saved)| saved.as_ref()?.home(problem, exam)).collect()
    }
}
