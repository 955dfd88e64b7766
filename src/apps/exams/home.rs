//! What a search stays close to when it plans again, and what each change costs it.

use super::problem::{Placement, Problem};

/// Fewer moves come before anything else, then fewer students whose sitting changes, and then
/// fewer rooms and periods that are new to an exam.
pub const MOVE_COST: i64 = 1_000_000_000;
const STUDENT_COST: i64 = 50_000;
const NEW_PLACE_COST: i64 = 1000;

/// Where an exam was.
#[derive(Clone, Debug)]
pub struct Home {
    /// Each room with the students who can stay in it.
    pub placement: Placement,
    /// For each of the exam's students: the room that they can stay in. It may be empty.
    pub rooms: Vec<Option<usize>>,
    /// Whether its time is gone, so that it moves in any case. The period is then the most alike.
    pub has_lost_time: bool,
}

impl From<Placement> for Home {
    fn from(placement: Placement) -> Self {
        Home { placement, rooms: vec![], has_lost_time: false }
    }
}

impl Home {
    pub fn kept_in(&self, room: usize) -> u32 {
        self.placement.seats.iter().find(|share| share.0 == room).map_or(0, |share| share.1)
    }

    /// For each student who does not keep both the time and a seat in the same room.
    pub fn student_cost(&self) -> i64 {
        if self.has_lost_time { NEW_PLACE_COST } else { STUDENT_COST }
    }

    /// Periods that start together are one time to a student.
    #[inline]
    pub fn keeps_time(&self, problem: &Problem, period: usize) -> bool {
        problem.periods[period].timing.moment
            == problem.periods[self.placement.period].timing.moment
    }

    /// For taking a period. Another time counts for all the exam's students.
    pub fn period_cost(&self, problem: &Problem, exam: usize, period: usize) -> i64 {
        if self.keeps_time(problem, period) {
            return NEW_PLACE_COST * i64::from(period != self.placement.period);
        }
        MOVE_COST * i64::from(!self.has_lost_time)
            + self.student_cost() * problem.exams[exam].students.len() as i64
    }

    pub fn room_cost(&self, room: usize) -> i64 {
        let is_new = self.placement.seats.iter().all(|share| share.0 != room);
        NEW_PLACE_COST * i64::from(is_new)
    }
}
