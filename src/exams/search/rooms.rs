//! Who sits where, with changes that can be undone.

use smallvec::SmallVec;

use super::graph::{Graph, Sitting};
use crate::exams::weights::Cost;

/// What an exam that must be alone takes from a room's free seats.
const WHOLE_ROOM: i32 = 1 << 30;

/// Some students of a sitting in one room.
#[derive(Clone, Copy)]
pub struct Share {
    pub room: u16,
    pub count: i32,
    pub cost: i64,
}

#[derive(Clone, Default)]
pub struct Seating {
    pub period: usize,
    pub shares: SmallVec<Share, 2>,
}

#[derive(Clone)]
pub struct Rooms<'a> {
    graph: &'a Graph<'a>,
    count: usize,
    /// By moment and room: the free seats, and the number of sittings.
    free: Vec<i32>,
    users: Vec<u16>,
    /// By period and room.
    is_closed: Vec<bool>,
    different_lengths: Vec<u16>,
    /// By period, length and room: the number of sittings.
    of_length: Vec<u16>,
    pub seatings: Vec<Seating>,
    pub cost: i64,
    /// Each sitting that was lifted since the last `keep`, as it was before.
    lifted: Vec<(usize, Seating)>,
}

impl<'a> Rooms<'a> {
    pub fn new(graph: &'a Graph<'a>) -> Self {
        let (problem, count) = (graph.problem, graph.problem.rooms.len());
        let (periods, seats) = (
            problem.periods.len(),
            Vec::from_iter(problem.rooms.iter().map(|room| room.seats as i32)),
        );
        Rooms {
            graph,
            count,
            free: seats.repeat(problem.moments()),
            users: vec![0; problem.moments() * count],
            is_closed: (0..periods * count)
                .map(|cell| problem.rooms[cell % count].unavailable.contains(&(cell / count)))
                .collect(),
            different_lengths: vec![0; periods * count],
            of_length: vec![0; periods * graph.lengths * count],
            seatings: vec![Seating::default(); graph.sittings.len()],
            cost: 0,
            lifted: vec![],
        }
    }

    /// The seats that a sitting could have in a room. It is negative if the room is out of bounds.
    #[inline]
    fn space(&self, sitting: &Sitting, period: usize, room: usize) -> i32 {
        let moments = &self.graph.problem.periods[period].moments;
        let at = |moment: usize| {
            let cell = moment * self.count + room;
            if sitting.is_alone && self.users[cell] > 0 { -1 } else { self.free[cell] }
        };
        let space = (moments.start + 1..moments.end)
            .fold(at(moments.start), |least, moment| least.min(at(moment)));
        if self.is_closed[period * self.count + room] { -1 } else { space }
    }

    fn mixing_cost(&self, sitting: &Sitting, period: usize, room: usize) -> i64 {
        let is_new =
            self.of_length[(period * self.graph.lengths + sitting.length) * self.count + room] == 0;
        let mixes = is_new & (self.different_lengths[period * self.count + room] > 0);
        i64::from(mixes) * self.graph.problem.weights[Cost::MixedDurations]
    }

    /// Books a share (`sign` 1) or frees it (−1).
    #[inline]
    fn book(&mut self, sitting: &Sitting, period: usize, share: Share, sign: i16) {
        let room = share.room as usize;
        for moment in self.graph.problem.periods[period].moments.clone() {
            let cell = moment * self.count + room;
            self.free[cell] -=
                i32::from(sign) * if sitting.is_alone { WHOLE_ROOM } else { share.count };
            self.users[cell] = self.users[cell].wrapping_add_signed(sign);
        }
        let alike =
            &mut self.of_length[(period * self.graph.lengths + sitting.length) * self.count + room];
        let was_present = *alike > 0;
        *alike = alike.wrapping_add_signed(sign);
        let lengths = &mut self.different_lengths[period * self.count + room];
        let mixed_before = lengths.saturating_sub(1);
        *lengths = *lengths + u16::from(*alike > 0) - u16::from(was_present);
        let mixed = i64::from(lengths.saturating_sub(1)) - i64::from(mixed_before);
        self.cost +=
            i64::from(sign) * share.cost + mixed * self.graph.problem.weights[Cost::MixedDurations];
    }

    fn add_share(&mut self, index: usize, period: usize, share: Share) {
        self.book(&self.graph.sittings[index], period, share, 1);
        self.seatings[index].period = period;
        self.seatings[index].shares.push(share);
    }

    fn clear(&mut self, index: usize) -> Seating {
        let seating = std::mem::take(&mut self.seatings[index]);
        seating
            .shares
            .iter()
            .for_each(|&share| self.book(&self.graph.sittings[index], seating.period, share, -1));
        seating
    }

    /// Takes a sitting out of its rooms. It must be lifted before it is seated.
    pub fn lift(&mut self, index: usize) {
        let seating = self.clear(index);
        self.lifted.push((index, seating));
    }

    pub fn keep(&mut self) {
        self.lifted.clear();
    }

    pub fn undo(&mut self) {
        (0..self.lifted.len()).for_each(|place| drop(self.clear(self.lifted[place].0)));
        while let Some((index, seating)) = self.lifted.pop() {
            // If it was lifted twice, the first record is the one to restore.
            self.clear(index);
            seating
                .shares
                .into_iter()
                .for_each(|share| self.add_share(index, seating.period, share));
        }
    }

    /// At most how much cheaper the rooms could get if this sitting moved.
    #[inline]
    pub fn possible_saving(&self, index: usize) -> i64 {
        let (Seating { period, shares }, mixing) =
            (&self.seatings[index], self.graph.problem.weights[Cost::MixedDurations]);
        let is_mixed =
            |share: &Share| self.different_lengths[period * self.count + share.room as usize] > 1;
        let paid: i64 =
            shares.iter().map(|share| share.cost + mixing * i64::from(is_mixed(share))).sum();
        paid - self.graph.sittings[index].rooms.first().map_or(0, |cheapest| cheapest.1)
    }

    /// Seats as many as it can, up to each count, in the wished rooms, and the rest greedily. If
    /// they do not all fit, it seats nobody and returns false.
    pub fn seat(
        &mut self,
        index: usize,
        period: usize,
        wishes: impl IntoIterator<Item = (u16, i32)>,
    ) -> bool {
        let (sitting, can_split) = (&self.graph.sittings[index], self.graph.problem.can_split());
        let (mut left, mut wishes) = (sitting.size, wishes.into_iter());
        loop {
            let (room, most) = match wishes.next() {
                Some((wished, most)) => match sitting.rooms.iter().find(|room| room.0 == wished) {
                    Some(&room) => (room, most),
                    None => continue,
                },
                None => match self.best_room(sitting, period, left) {
                    Some(room) => (room, left),
                    None => break,
                },
            };
            let count = self.space(sitting, period, room.0 as usize).min(most).min(left);
            if count == left || can_split && count > 0 {
                // A wished room may be filled further by the greedy choice.
                let held =
                    self.seatings[index].shares.iter().position(|share| share.room == room.0);
                let earlier = held.map(|place| self.seatings[index].shares.remove(place));
                earlier.into_iter().for_each(|share| self.book(sitting, period, share, -1));
                let split =
                    self.graph.problem.weights[Cost::Split] * i64::from(left < sitting.size);
                let share =
                    earlier.map_or(Share { room: room.0, count, cost: room.1 + split }, |share| {
                        Share { count: share.count + count, ..share }
                    });
                self.add_share(index, period, share);
                left -= count;
                if left == 0 {
                    return true;
                }
            }
        }
        self.clear(index);
        false
    }

    /// The cheapest room that holds them all, or else the emptiest if the sitting may be split.
    #[inline]
    fn best_room(&self, sitting: &Sitting, period: usize, students: i32) -> Option<(u16, i64)> {
        let (mut best, mut least, mut emptiest) = (None, i64::MAX, (0, None));
        for &(room, cost) in &sitting.rooms {
            if cost >= least {
                break;
            }
            let space = self.space(sitting, period, room as usize);
            if space >= students {
                let total = cost + self.mixing_cost(sitting, period, room as usize);
                if total < least {
                    (best, least) = (Some((room, cost)), total);
                }
            } else if space > emptiest.0 {
                emptiest = (space, Some((room, cost)));
            }
        }
        best.or(emptiest.1.filter(|_| self.graph.problem.can_split()))
    }
}
