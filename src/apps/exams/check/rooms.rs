//! Seats: that each student has one, and that no room is overfilled or used while it is closed.

use std::collections::{BTreeMap, BTreeSet};

use super::clock::{Span, minutes_allowed, overlap};
use super::{Checker, Fault};
use crate::exams::problem::{Placement, Problem, Seating};
use crate::exams::weights::Cost;
use crate::io::report::counted;

/// One exam in one room.
pub struct Booking {
    pub exam: usize,
    period: usize,
    seats: u32,
    /// Until the last student of the room's group ends.
    pub span: Span,
    /// When each student of that group ends, in order.
    ends: Vec<i64>,
}

impl Booking {
    /// Whoever is still writing may be in any of the exam's rooms, so each keeps them a seat.
    fn seats_at(&self, time: i64) -> u64 {
        let writing = self.ends.len() - self.ends.partition_point(|&end| end <= time);
        if self.span.contains(&time) { u64::from(self.seats).min(writing as u64) } else { 0 }
    }
}

#[derive(Default)]
struct Tally {
    ends: Vec<i64>,
    seats: usize,
    rooms: i64,
}

impl Checker<'_> {
    /// Also books the exam's rooms.
    pub(super) fn check_seats(&mut self, index: usize) {
        let problem = self.problem;
        let exam = &problem.exams[index];
        let Placement { period, ref seats } = self.timetable[index];
        let mut groups = BTreeMap::<usize, Tally>::new();
        for student in exam.students.iter().map(|&student| &problem.students[student as usize]) {
            let end = self.clock.sitting(period, minutes_allowed(student, exam)).end;
            groups.entry(student.group).or_default().ends.push(end);
        }
        groups.values_mut().for_each(|tally| tally.ends.sort_unstable());
        for &(room, count) in seats {
            let tally = groups.entry(problem.rooms[room].group).or_default();
            tally.seats += count as usize;
            tally.rooms += 1;
            let usual = self.clock.sitting(period, exam.minutes.into());
            let span = usual.start..tally.ends.last().copied().unwrap_or(usual.end);
            let ends = tally.ends[tally.ends.len().saturating_sub(count as usize)..].to_vec();
            self.bookings[room].push(Booking { exam: index, period, seats: count, span, ends });
            self.verdict.occurrences[Cost::Room] += problem.rooms[room].penalty;
        }
        for (group, Tally { ends, seats, rooms }) in groups {
            self.verdict.occurrences[Cost::Split] += (rooms - 1).max(0);
            if seats != ends.len() {
                let students = counted(ends.len(), "student") + &problem.group_in_words(group);
                let seats = counted(seats, "seat");
                let words = format!("{} has {students}, but {seats} for them", exam.name);
                self.fault(words, vec![index]);
            }
        }
        if !problem.can_split() && seats.len() != 1 {
            self.fault(format!("{} must have exactly one room", exam.name), vec![index]);
        }
    }

    pub(super) fn check_room(&mut self, index: usize) {
        let problem = self.problem;
        let room = &problem.rooms[index];
        let bookings = &self.bookings[index];
        let mut faults = vec![];
        let mut lengths = BTreeMap::<usize, BTreeSet<u32>>::new();
        for Booking { exam, period, span, .. } in bookings {
            lengths.entry(*period).or_default().insert(problem.exams[*exam].minutes);
            let mut closures =
                room.unavailable.iter().filter(|&&shut| shut < problem.periods.len());
            if let Some(&shut) = closures.find(|&&shut| overlap(span, &self.clock.spans[shut])) {
                let words = format!(
                    "{} is in {}, which is unavailable in period {}",
                    problem.exams[*exam].name, room.name, problem.periods[shut].name
                );
                faults.push((words, vec![*exam]));
            }
        }
        for (period, lengths) in lengths {
            self.verdict.occurrences[Cost::MixedDurations] += lengths.len() as i64 - 1;
            // A room is at its fullest when some exam begins.
            let time = self.clock.spans[period].start;
            let present = bookings.iter().filter(|booking| booking.span.contains(&time));
            let load: u64 = present.clone().map(|booking| booking.seats_at(time)).sum();
            if load > room.seats.into() {
                let words = format!(
                    "{} has {}, but {load} students in period {}",
                    room.name,
                    counted(room.seats as usize, "seat"),
                    problem.periods[period].name
                );
                faults.push((words, present.map(|booking| booking.exam).collect()));
            }
        }
        faults.into_iter().for_each(|(words, exams)| self.fault(words, exams));
    }
}

/// Each student is in a room for their group, and no room has more of them than it was given.
pub fn check_seating(problem: &Problem, timetable: &[Placement], seating: &Seating) -> Vec<Fault> {
    let mut faults = vec![];
    for (index, (exam, rooms)) in problem.exams.iter().zip(seating).enumerate() {
        let mut free = BTreeMap::from_iter(timetable[index].seats.iter().copied());
        let mut misplaced = BTreeMap::<usize, Vec<usize>>::new();
        for (&student, &room) in exam.students.iter().zip(rooms) {
            let Some(room) = room else { continue };
            let is_theirs = problem.students[student as usize].group == problem.rooms[room].group;
            match free.get_mut(&room) {
                Some(seats @ 1..) if is_theirs => *seats -= 1,
                _ => misplaced.entry(room).or_default().push(student as usize),
            }
        }
        for (room, students) in misplaced {
            let words = format!(
                "{} has {} in {}, which is not for them",
                exam.name,
                counted(students.len(), "student"),
                problem.rooms[room].name
            );
            faults.push(Fault { words, exams: vec![index], students });
        }
    }
    faults
}
