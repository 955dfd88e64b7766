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
    /// By moment and room: the free seats, which are negative if it is closed, and the number of
    /// sittings.
    free: Vec<i32>,
    users: Vec<u16>,
    /// By period and room.
    different_lengths: Vec<u16>,
    /// By period, length and room: the number of sittings.
    of_length: Vec<u16>,
    pub seatings: Vec<Seating>,
    pub cost: i64,
    /// Each sitting that was lifted since the last `keep`, as it was before.
    lifted: Vec<(usize, Seating)>,
}

/// Each later moment at which some of a sitting's students are still writing, with their number.
fn overrun(graph: &Graph, sitting: &Sitting, period: usize) -> impl Iterator<Item = (usize, i32)> {
    let details = &graph.problem.periods[period];
    graph.reaches[period].clone().skip(1).map_while(move |moment| {
        let elapsed = graph.problem.moments[moment] - details.timing.start;
        let mut stages = sitting.stages.iter();
        let stage = stages.find(|stage| i64::from(stage.length.minutes_in(details)) > elapsed)?;
        Some((moment, stage.students as i32))
    })
}

impl<'a> Rooms<'a> {
    pub fn new(graph: &'a Graph<'a>) -> Self {
        let problem = graph.problem;
        let count = graph.problem.rooms.len();
        let periods = problem.periods.len();
        let seats = Vec::from_iter(problem.rooms.iter().map(|room| room.seats as i32));
        let mut free = seats.repeat(problem.moments.len());
        for room in 0..count {
            problem.closed_moments(room).for_each(|moment| free[moment * count + room] = -1);
        }
        Rooms {
            graph,
            count,
            free,
            users: vec![0; problem.moments.len() * count],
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
        let reach = &self.graph.reaches[period];
        let free_at = |moment: usize| {
            let cell = moment * self.count + room;
            if sitting.is_alone && self.users[cell] > 0 { -1 } else { self.free[cell] }
        };
        let space = free_at(reach.start);
        if reach.len() == 1 {
            return space;
        }
        // Where all who are still writing fit, the moment sets no limit.
        overrun(self.graph, sitting, period)
            .filter(|&(moment, students)| free_at(moment) < students)
            .fold(space, |least, (moment, _)| least.min(free_at(moment)))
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
        let graph = self.graph;
        let mut take = |moment: usize, seats: i32| {
            let cell = moment * self.count + room;
            self.free[cell] -= i32::from(sign) * if sitting.is_alone { WHOLE_ROOM } else { seats };
            self.users[cell] = self.users[cell].wrapping_add_signed(sign);
        };
        take(graph.reaches[period].start, share.count);
        if graph.reaches[period].len() > 1 {
            overrun(graph, sitting, period)
                .for_each(|(moment, students)| take(moment, students.min(share.count)));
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
        let Seating { period, shares } = &self.seatings[index];
        let mixing = self.graph.problem.weights[Cost::MixedDurations];
        let is_mixed =
            |share: &Share| self.different_lengths[period * self.count + share.room as usize] > 1;
        let paid: i64 =
            shares.iter().map(|share| share.cost + mixing * i64::from(is_mixed(share))).sum();
        paid - self.graph.sittings[index].rooms.first().map_or(0, |cheapest| cheapest.1)
    }

    /// Seats as many as it can, up to each count, in the wished rooms, then where they sat before,
    /// and the rest greedily. If they do not all fit, it seats nobody and returns false.
    pub fn seat(
        &mut self,
        index: usize,
        period: usize,
        wishes: impl IntoIterator<Item = (u16, i32)>,
    ) -> bool {
        let sitting = &self.graph.sittings[index];
        let home = sitting.home_in(self.graph.problem, period);
        let mut left = sitting.size;
        let mut grant = |(wished, most): (u16, i32)| {
            let room = sitting.rooms.iter().find(|room| room.0 == wished);
            room.is_some_and(|&room| self.fill(index, period, room, most, &mut left))
        };
        if wishes.into_iter().any(&mut grant) {
            return true;
        }
        if let Some(home) = home {
            let seats =
                || home.placement.seats.iter().map(|&(room, kept)| (room as u16, kept as i32));
            if seats().chain(seats().map(|(room, _)| (room, i32::MAX))).any(grant) {
                return true;
            }
        }
        while let Some(room) = self.best_room(sitting, period, left) {
            if self.fill(index, period, room, i32::MAX, &mut left) {
                return true;
            }
        }
        self.clear(index);
        false
    }

    /// Raises a sitting's share of a room towards `most`. Returns whether nobody is `left`.
    #[inline]
    fn fill(
        &mut self,
        index: usize,
        period: usize,
        (room, room_cost): (u16, i64),
        most: i32,
        left: &mut i32,
    ) -> bool {
        let sitting = &self.graph.sittings[index];
        let problem = self.graph.problem;
        let change_cost = |count: i32| {
            sitting.home_in(problem, period).map_or(0, |home| {
                home.student_cost() * i64::from(count - home.kept_in(room.into()) as i32).max(0)
            })
        };
        let split_cost = problem.weights[Cost::Split] * i64::from(*left < sitting.size);
        let mut share = Share { room, count: 0, cost: room_cost + split_cost };
        let shares = &mut self.seatings[index].shares;
        if let Some(place) = shares.iter().position(|held| held.room == room) {
            share = shares.remove(place);
            self.book(sitting, period, share, -1);
            share.cost -= change_cost(share.count);
            *left += share.count;
        }
        let count = self.space(sitting, period, room.into()).min(most.max(share.count)).min(*left);
        if count == *left || problem.can_split() && count > 0 {
            let cost = share.cost + change_cost(count);
            self.add_share(index, period, Share { room, count, cost });
            *left -= count;
            return *left == 0;
        }
        false
    }

    /// The cheapest room that holds them all, or else the emptiest if the sitting may be split.
    #[inline]
    fn best_room(&self, sitting: &Sitting, period: usize, students: i32) -> Option<(u16, i64)> {
        let mut best = None;
        let mut least = i64::MAX;
        let mut emptiest = (0, None);
        for &(room, cost) in &sitting.rooms {
            if cost >= least {
                break;
            }
            let space = self.space(sitting, period, room as usize);
            if space >= students {
                let total = cost + self.mixing_cost(sitting, period, room as usize);
                if total < least {
                    best = Some((room, cost));
                    least = total;
                }
            } else if space > emptiest.0 {
                emptiest = (space, Some((room, cost)));
            }
        }
        if self.graph.problem.can_split() { best.or(emptiest.1) } else { best }
    }
}
