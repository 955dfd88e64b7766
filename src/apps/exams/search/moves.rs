//! Random moves between valid timetables: Kempe chains, kicks, and changes of room.

use fastrand::Rng;
use fearless_simd::{prelude::*, u64x8};
use smallvec::SmallVec;

use super::graph::{Clashes, Words, toggle};
use super::state::State;

/// Which rooms the moved exams try first.
#[derive(Clone, Copy)]
pub(super) enum Wish {
    Nothing,
    /// This sitting goes first, to this room.
    Room(usize, u16),
    SameRooms,
}

/// Rooms, each with the most students to seat there.
type Wishes = SmallVec<(u16, i32), 2>;

/// A kick throws out at most this many units, and prices this many periods for each.
const MAX_VICTIMS: usize = 8;
const TRIES: usize = 3;

pub struct Mover<'a> {
    pub state: State<'a>,
    pub rng: Rng,
    /// How far past its allowance the first steps of a move may go. In a good timetable few exams
    /// gain by moving, so a move that has grown dear is given up.
    pub slack: i64,
    /// The move being built: units with their new periods. `taken` has the same units.
    pub(super) steps: Vec<(usize, usize)>,
    taken: Vec<Words>,
    /// The most that the move may add to the cost.
    pub(super) allowance: i64,
    /// Sittings with their new periods.
    pub(super) seatings: Vec<(usize, usize, Wishes)>,
    free: Vec<usize>,
}

/// A number below `limit`, from 16 random bits.
#[inline(always)]
fn pick(bits: u64, limit: usize) -> usize {
    ((bits & 0xFFFF) as usize * limit) >> 16
}

impl<'a> Mover<'a> {
    pub fn new(state: State<'a>, rng: Rng) -> Self {
        let taken = vec![[0; 8]; state.graph.words];
        Mover {
            state,
            rng,
            slack: 0,
            steps: vec![],
            taken,
            allowance: 0,
            seatings: vec![],
            free: vec![],
        }
    }

    /// Tries one move, and makes it if it adds no more than `allowance`.
    #[inline(always)]
    pub fn step<S: Simd>(&mut self, simd: S, unit: usize, allowance: i64) {
        let graph = self.state.graph;
        let bits = self.rng.u64(..);
        let own = &graph.units[unit];
        let from = self.state.periods[unit];
        let Some(&to) = own.periods.get(pick(bits, own.periods.len())) else { return };
        let to = own.home.filter(|&home| home != from && bits >> 63 == 1).unwrap_or(to as usize);
        // A unit to trade seats with.
        let others = if graph.sittings.is_empty() { &[][..] } else { &self.state.members[to] };
        let other = others.get(pick(bits >> 32, others.len())).map(|&other| other as usize);
        self.allowance = allowance;
        self.steps.clear();
        match (pick(bits >> 16, 10_000), other) {
            _ if to == from => self.reseat(unit),
            (0, _) => self.swap_periods(from, to),
            (1..2500, _) => self.kempe(simd, unit, to, None),
            (2500..4000, Some(_)) => self.kempe(simd, unit, to, other),
            (4000..5000, Some(victim)) => self.bump(unit, victim),
            (5000..5600, Some(_)) => self.reseat(unit),
            _ => self.kick(simd, unit, to),
        }
    }

    #[inline(always)]
    fn add(&mut self, unit: usize, to: usize) {
        self.steps.push((unit, to));
        toggle(&mut self.taken, unit);
    }

    /// Sends the units that bar `unit` from `period` to `back`, unless they already move.
    #[inline(always)]
    fn displace<S: Simd>(&mut self, simd: S, unit: usize, period: usize, back: usize) {
        let graph = self.state.graph;
        if self.state.shared_with(unit, period) == 0 && !graph.units[unit].has_apart_rule {
            return;
        }
        for vector in 0..graph.words {
            let load = |words| u64x8::load_array_ref(simd, words);
            let found = load(&graph.excluded[unit * graph.words + vector])
                & load(&self.state.sets[period * graph.words + vector])
                & !load(&self.taken[vector]);
            let mut words = found.simd_ne(0).to_bitmask();
            while words != 0 {
                let word = words.trailing_zeros() as usize;
                let mut bits = found.as_array()[word % 8];
                words &= words - 1;
                while bits != 0 {
                    self.steps
                        .push((512 * vector + 64 * word + bits.trailing_zeros() as usize, back));
                    bits &= bits - 1;
                }
            }
            (found | load(&self.taken[vector])).store_array(&mut self.taken[vector]);
        }
    }

    /// Swaps, between two periods, everything that is linked to `unit` or to `other` by clashes.
    #[inline(always)]
    fn kempe<S: Simd>(&mut self, simd: S, unit: usize, to: usize, other: Option<usize>) {
        let from = self.state.periods[unit];
        self.add(unit, to);
        if let Some(other) = other {
            self.add(other, from);
        }
        let hopeless = self.allowance + self.slack;
        let mut next = 0;
        let mut cost = 0;
        while next < self.steps.len() {
            let (member, target) = self.steps[next];
            cost += self.exchange_cost(member, from + to - target, target);
            if cost > hopeless && (next > 0 || other.is_none()) {
                break;
            }
            self.displace(simd, member, target, from + to - target);
            next += 1;
        }
        self.steps.iter().for_each(|&(member, _)| toggle(&mut self.taken, member));
        if next == self.steps.len() {
            self.attempt(cost, Wish::Nothing);
        }
    }

    /// The cost of a step, if all that it would clash with goes the other way and so stays as close.
    #[inline(always)]
    fn exchange_cost(&self, unit: usize, from: usize, to: usize) -> i64 {
        let graph = self.state.graph;
        let kept = if graph.clashes == Clashes::Forbidden { graph.weight(from, to) } else { 0 };
        self.state.move_cost(unit, from, to) + kept * self.state.shared_with(unit, to)
    }

    #[inline(always)]
    fn swap_periods(&mut self, first: usize, second: usize) {
        let mut cost = 0;
        for (from, to) in [(first, second), (second, first)] {
            for &unit in &self.state.members[from] {
                self.steps.push((unit as usize, to));
                cost += self.exchange_cost(unit as usize, from, to);
            }
        }
        self.attempt(cost, Wish::SameRooms);
    }

    /// Takes a period, and sends each unit that is in the way to some period where it is free.
    #[inline(always)]
    fn kick<S: Simd>(&mut self, simd: S, unit: usize, to: usize) {
        let graph = self.state.graph;
        let from = self.state.periods[unit];
        let mut cost = self.state.move_cost(unit, from, to);
        let hopeless = self.allowance + self.slack;
        if cost > hopeless {
            return;
        }
        self.add(unit, to);
        self.displace(simd, unit, to, to);
        self.steps.iter().for_each(|&(member, _)| toggle(&mut self.taken, member));
        if self.steps.len() > 1 + MAX_VICTIMS {
            return;
        }
        for place in 1..self.steps.len() {
            let victim = self.steps[place].0;
            let neighbours = &graph.units[unit].neighbours;
            let students = i64::from(
                neighbours[neighbours.partition_point(|pair| (pair.0 as usize) < victim)].1,
            );
            self.state.list_free_periods(simd, victim, &mut self.free);
            self.free.extend((self.state.shared_with(victim, from) == students).then_some(from));
            if self.free.is_empty() || graph.units[victim].has_apart_rule {
                return;
            }
            let mut best = (i64::MAX, to);
            for _ in 0..self.free.len().min(TRIES) {
                let third = self.free.swap_remove(pick(self.rng.u64(..), self.free.len()));
                let between =
                    graph.weight(to, third) + graph.weight(from, to) - graph.weight(from, third);
                best =
                    best.min((self.state.move_cost(victim, to, third) + students * between, third));
            }
            (cost, self.steps[place].1) = (cost + best.0, best.1);
            if cost > hopeless {
                return;
            }
        }
        self.attempt(cost, Wish::Nothing);
    }

    /// Takes the room of a unit in another period, which goes to another room or to a third period.
    #[inline(always)]
    fn bump(&mut self, unit: usize, victim: usize) {
        let state = &self.state;
        let [from, to] = [unit, victim].map(|unit| self.state.periods[unit]);
        let third = if self.rng.bool() { self.rng.usize(..state.members.len()) } else { to };
        let is_free = |unit: usize, period| {
            state.shared_with(unit, period) == 0 && !state.graph.units[unit].has_apart_rule
        };
        if is_free(unit, to) && is_free(victim, third) {
            let cost = state.move_cost(unit, from, to) + state.move_cost(victim, to, third);
            self.steps.extend([(unit, to), (victim, third)]);
            let wish = self.room_of(victim, unit);
            self.attempt(cost, wish);
        }
    }

    /// A wish of `taker` for a room of `holder`.
    fn room_of(&mut self, holder: usize, taker: usize) -> Wish {
        let mut any_sitting =
            |unit: usize| self.rng.choice(self.state.graph.units[unit].sittings.clone());
        let held = any_sitting(holder);
        let taking = any_sitting(taker);
        let room = held.and_then(|held| self.state.rooms.seatings[held].shares.first());
        taking.zip(room).map_or(Wish::Nothing, |(sitting, share)| Wish::Room(sitting, share.room))
    }

    /// Stays in its period, and takes a random room or that of another unit.
    fn reseat(&mut self, unit: usize) {
        let graph = self.state.graph;
        let period = self.state.periods[unit];
        let Some(sitting) = self.rng.choice(graph.units[unit].sittings.clone()) else { return };
        let other =
            self.rng.choice(&self.state.members[period]).map_or(unit, |&other| other as usize);
        self.steps.push((unit, period));
        let wish = if other != unit && self.rng.bool() {
            self.steps.push((other, period));
            self.room_of(other, unit)
        } else {
            self.rng
                .choice(&graph.sittings[sitting].rooms)
                .map_or(Wish::Nothing, |room| Wish::Room(sitting, room.0))
        };
        self.attempt(0, wish);
    }
}
