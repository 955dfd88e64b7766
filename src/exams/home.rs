//! What a search stays close to when it plans again, and what each change costs it.

use super::problem::{Exam, Placement};

/// Fewer moves come before anything else, then fewer students whose sitting changes, and then
/// fewer rooms that are new to an exam.
pub const MOVE_COST: i64 = 1_000_000_000;
const STUDENT_COST: i64 = 50_000;
const NEW_ROOM_COST: i64 = 1000;

/// Where an exam was.
#[derive(Clone, Debug)]
pub struct Home {
    /// Each room with the students who can stay in it.
    pub placement: Placement,
    /// Whether its time is gone, so that it moves in any case. The period is then the most alike.
    pub has_lost_time: bool,
}

impl From<Placement> for Home {
    fn from(placement: Placement) -> Self {
        Home { placement, has_lost_time: false }
    }
}

impl Home {
    pub fn kept_in(&self, room: usize) -> u32 {
        self.placement.seats.iter().find(|share| share.0 == room).map_or(0, |share| share.1)
    }

    /// For each student who does not keep both the period and a seat in the same room.
    pub fn student_cost(&self) -> i64 {
        if self.has_lost_time { NEW_ROOM_COST } else { STUDENT_COST }
    }

    /// For taking another period, its students included.
    pub fn move_cost(&self, exam: &Exam) -> i64 {
        MOVE_COST * i64::from(!self.has_lost_time)
            + self.student_cost() * exam.students.len() as i64
    }

    pub fn room_cost(&self, room: usize) -> i64 {
        let is_new = self.placement.seats.iter().all(|share| share.0 != room);
        NEW_ROOM_COST * i64::from(is_new)
    }
}
