//! What students may see. A group's room, or a count that falls short of a class, would tell them
//! who has an arrangement.

use super::{Presentation, Row};
use crate::exams::problem::{Exam, Problem};

/// An exam that only groups sit has no room to show. Lest that mark its students out, no exam as
/// small shows one, up to this size.
const MAX_COVERED_SIZE: usize = 5;

const OWN_ROOM: &str = "See your own timetable for the room";

/// What is left out of a page or a calendar.
pub struct Discretion<'a> {
    problem: &'a Problem,
    /// The groups' rooms, and every count of students in a room.
    pub hides_seats: bool,
    /// Reasons and faults, which speak of rooms and extra time.
    pub hides_causes: bool,
    covered_size: usize,
}

impl Presentation<'_> {
    pub(super) fn discretion(&self, is_public: bool) -> Discretion<'_> {
        let problem = self.problem;
        let hides_seats = is_public && problem.groups > 0;
        let has_extra_time = problem.exams.iter().any(|exam| exam.minutes_needed > exam.minutes);
        let is_all_in_groups = |exam: &&Exam| exam.sittings.iter().all(|sitting| sitting.0 > 0);
        let sizes = problem.exams.iter().filter(is_all_in_groups).map(|exam| exam.students.len());
        Discretion {
            problem,
            hides_seats,
            hides_causes: hides_seats || is_public && has_extra_time,
            covered_size: sizes.max().unwrap_or(0).min(MAX_COVERED_SIZE),
        }
    }
}

impl Discretion<'_> {
    /// `rows` are those of one exam. Rooms come in the order of their table, not by their counts.
    pub fn rooms(&self, rows: &[Row]) -> String {
        let problem = self.problem;
        let mut rooms: Vec<usize> = rows.iter().filter_map(|row| row.room).collect();
        if self.hides_seats {
            let is_covered = problem.exams[rows[0].exam].students.len() <= self.covered_size;
            rooms.retain(|&room| problem.rooms[room].group == 0 && !is_covered);
            rooms.sort_unstable();
            if rooms.is_empty() {
                return OWN_ROOM.to_owned();
            }
        }
        Vec::from_iter(rooms.iter().map(|&room| problem.rooms[room].name.as_str())).join(", ")
    }
}
