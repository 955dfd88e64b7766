//! A timetable under search, with the tables that price a move in a few instructions.

use fearless_simd::{i32x16, prelude::*};

use super::graph::{Graph, Lanes, Words, toggle};
use super::rooms::Rooms;
use crate::exams::problem::{Placement, Timetable};

pub const UNPLACED: usize = usize::MAX;

#[derive(Clone)]
pub struct State<'a> {
    pub graph: &'a Graph<'a>,
    /// By unit.
    pub periods: Vec<usize>,
    /// By period: its units as a list, and as a set.
    pub members: Vec<Vec<u32>>,
    pub sets: Vec<Words>,
    /// By unit: its place among the members.
    places: Vec<u32>,
    /// By unit: the students that it shares with each period.
    shared: Vec<Lanes>,
    /// By day and cohort: the number of exams.
    day_loads: Vec<u8>,
    /// Everything but the rooms' cost.
    time_cost: i64,
    pub rooms: Rooms<'a>,
}

impl<'a> State<'a> {
    /// Nothing is placed yet.
    pub fn new(graph: &'a Graph<'a>) -> Self {
        let units = graph.units.len();
        let periods = graph.problem.periods.len();
        State {
            graph,
            periods: vec![UNPLACED; units],
            members: vec![vec![]; periods],
            sets: vec![[0; 8]; periods * graph.words],
            places: vec![0; units],
            shared: vec![[0; 16]; units * graph.lanes],
            day_loads: vec![0; periods * graph.cohort_costs.len()],
            time_cost: 0,
            rooms: Rooms::new(graph),
        }
    }

    pub fn cost(&self) -> i64 {
        self.time_cost + self.rooms.cost
    }

    #[inline(always)]
    pub fn shared_with(&self, unit: usize, period: usize) -> i64 {
        self.shared[unit * self.graph.lanes + period / 16][period % 16].into()
    }

    /// Lists the other periods with which a unit shares no student.
    #[inline(always)]
    pub fn list_free_periods<S: Simd>(&self, simd: S, unit: usize, free: &mut Vec<usize>) {
        free.clear();
        for vector in 0..self.graph.lanes {
            let shared =
                i32x16::load_array_ref(simd, &self.shared[unit * self.graph.lanes + vector]);
            let mut zeros = shared.simd_eq(0).to_bitmask();
            while zeros != 0 {
                let period = 16 * vector + zeros.trailing_zeros() as usize;
                if period >= self.members.len() {
                    return;
                } else if period != self.periods[unit] {
                    free.push(period);
                }
                zeros &= zeros - 1;
            }
        }
    }

    /// What moving one unit would add, leaving rooms and days of three aside.
    #[inline(always)]
    pub fn move_cost(&self, unit: usize, from: usize, to: usize) -> i64 {
        let (graph, mut sums) = (self.graph, [0_i32; 16]);
        for vector in 0..graph.lanes {
            let shared = &self.shared[unit * graph.lanes + vector];
            let old = &graph.weights[from * graph.lanes + vector];
            let new = &graph.weights[to * graph.lanes + vector];
            for lane in 0..16 {
                sums[lane] += shared[lane] * (new[lane] - old[lane]);
            }
        }
        i64::from(sums.iter().sum::<i32>()) + graph.period_cost(unit, to)
            - graph.period_cost(unit, from)
    }

    /// Counts a unit's exams into a period's day (`sign` 1) or out of it. Returns the added cost.
    #[inline]
    pub fn count_day(&mut self, unit: usize, period: usize, sign: i8) -> i64 {
        let costs = &self.graph.cohort_costs;
        let mut added = 0;
        let loads = &mut self.day_loads[self.graph.days[period] * costs.len()..];
        for &cohort in &self.graph.units[unit].cohorts {
            let load = &mut loads[cohort as usize];
            let before = std::mem::replace(load, load.wrapping_add_signed(sign));
            if before.max(*load) == 3 {
                added += i64::from(sign) * costs[cohort as usize];
            }
        }
        self.time_cost += added;
        added
    }

    /// Changes a unit's period, but neither its rooms nor the counts by day.
    #[inline(always)]
    pub fn shift(&mut self, unit: usize, to: usize) {
        let graph = self.graph;
        let from = self.periods[unit];
        self.time_cost += self.move_cost(unit, from, to);
        self.leave(unit);
        self.enter(unit, to);
        let shared = self.shared.as_flattened_mut();
        let stride = 16 * graph.lanes;
        for &(other, students) in &graph.units[unit].neighbours {
            shared[other as usize * stride + from] -= students;
            shared[other as usize * stride + to] += students;
        }
    }

    /// Places an unplaced unit, or with `UNPLACED` takes one out. Its rooms are the caller's job.
    pub fn set(&mut self, unit: usize, to: usize) {
        let graph = self.graph;
        let (period, sign) = if to == UNPLACED { (self.periods[unit], -1) } else { (to, 1) };
        let pairs: i64 = (0..self.members.len())
            .map(|other| self.shared_with(unit, other) * graph.weight(period, other))
            .sum();
        self.time_cost += i64::from(sign) * (pairs + graph.period_cost(unit, period));
        self.count_day(unit, period, sign);
        if to == UNPLACED {
            self.leave(unit)
        } else {
            self.enter(unit, to)
        }
        for &(other, students) in &graph.units[unit].neighbours {
            self.shared[other as usize * graph.lanes..].as_flattened_mut()[period] +=
                i32::from(sign) * students;
        }
    }

    fn enter(&mut self, unit: usize, period: usize) {
        (self.periods[unit], self.places[unit]) = (period, self.members[period].len() as u32);
        self.members[period].push(unit as u32);
        toggle(&mut self.sets[period * self.graph.words..], unit);
    }

    fn leave(&mut self, unit: usize) {
        let period = std::mem::replace(&mut self.periods[unit], UNPLACED);
        let place = self.places[unit];
        self.members[period].swap_remove(place as usize);
        if let Some(&moved) = self.members[period].get(place as usize) {
            self.places[moved as usize] = place;
        }
        toggle(&mut self.sets[period * self.graph.words..], unit);
    }

    /// Every unit must be placed.
    pub fn timetable(&self) -> Timetable {
        let mut timetable = vec![Placement::default(); self.graph.problem.exams.len()];
        for (unit, &period) in self.graph.units.iter().zip(&self.periods) {
            unit.exams.iter().for_each(|&exam| timetable[exam].period = period);
        }
        for (sitting, seating) in self.graph.sittings.iter().zip(&self.rooms.seatings) {
            timetable[sitting.exam].seats.extend(
                seating.shares.iter().map(|share| (share.room as usize, share.count as u32)),
            );
        }
        timetable.iter_mut().for_each(|placement| placement.seats.sort_unstable());
        timetable
    }
}
