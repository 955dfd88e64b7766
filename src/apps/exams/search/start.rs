//! A first valid timetable. Each exam takes the period where it throws out the least, and what is
//! thrown out often grows heavy, so that it is left in peace.

use std::cmp::Reverse;

use fastrand::Rng;

use super::graph::{FORBIDDEN, Graph};
use super::state::{State, UNPLACED};
use crate::apps::limits::Limits;
use crate::exams::home::Home;

pub struct Starter<'a> {
    pub state: State<'a>,
    /// The unplaced units. The last is placed next.
    waiting: Vec<usize>,
    /// Those for which no period has room even when it is empty.
    hopeless: Vec<usize>,
    weights: Vec<u64>,
    pub steps: u64,
    rng: Rng,
}

impl<'a> Starter<'a> {
    /// Keeps as much as it can of an earlier timetable, which may be empty.
    pub fn new(graph: &'a Graph<'a>, earlier: &[Option<Home>], seed: u64) -> Self {
        let mut waiting: Vec<usize> = (0..graph.units.len()).collect();
        waiting.sort_by_cached_key(|&unit| {
            let unit = &graph.units[unit];
            let students: usize =
                unit.exams.iter().map(|&exam| graph.problem.exams[exam].students.len()).sum();
            Reverse((unit.neighbours.len() + students) * 1000 / unit.periods.len().max(1))
        });
        let weights = vec![1; waiting.len()];
        let mut starter = Starter {
            state: State::new(graph),
            waiting: vec![],
            hopeless: vec![],
            weights,
            steps: 0,
            rng: Rng::with_seed(seed),
        };
        // An exam that has grown, or lost its time, must not take the seats of one that has not.
        for may_change in [false, true] {
            waiting.retain(|&unit| !starter.restore(unit, earlier, may_change));
        }
        starter.waiting = waiting.into_iter().rev().collect();
        starter
    }

    fn restore(&mut self, unit: usize, earlier: &[Option<Home>], may_change: bool) -> bool {
        let graph = self.state.graph;
        let home = |exam: usize| earlier.get(exam)?.as_ref();
        let placement = |exam: usize| Some(&home(exam)?.placement);
        let seats = |exam| {
            placement(exam)
                .into_iter()
                .flat_map(|placement| &placement.seats)
                .map(|&(room, count)| (room as u16, count as i32))
        };
        let has_changed = |&exam: &usize| {
            home(exam).is_some_and(|home| home.has_lost_time)
                || graph.problem.exams[exam].sittings.iter().map(|s| s.1 as i32).sum::<i32>()
                    > seats(exam).map(|s| s.1).sum()
        };
        let Some(period) =
            graph.units[unit].exams.iter().find_map(|&exam| Some(placement(exam)?.period))
        else {
            return false;
        };
        if graph.period_cost(unit, period) >= FORBIDDEN
            || self.obstructions(unit).iter().any(|pair| pair.0 == period)
            || !may_change && graph.units[unit].exams.iter().any(has_changed)
        {
            return false;
        }
        let rooms = &mut self.state.rooms;
        let fits = graph.units[unit].sittings.clone().all(|sitting| {
            rooms.lift(sitting);
            rooms.seat(sitting, period, seats(graph.sittings[sitting].exam))
        });
        if fits {
            rooms.keep();
            self.state.set(unit, period);
        } else {
            rooms.undo();
        }
        fits
    }

    /// Each period with each placed unit that bars this one from it.
    fn obstructions(&self, unit: usize) -> Vec<(usize, usize)> {
        let graph = self.state.graph;
        let mut found = vec![];
        let placed = |other: u32| {
            Some((self.state.periods[other as usize], other as usize))
                .filter(|pair| pair.0 != UNPLACED)
        };
        for (period, other) in graph.units[unit]
            .neighbours
            .iter()
            .filter_map(|pair| placed(pair.0))
            .filter(|pair| graph.excludes(unit, pair.1))
        {
            let clashes = |&&own: &&usize| graph.clash([unit, other], [own, period]);
            let barred = graph.overlaps[period].iter().filter(clashes).chain([&period]);
            found.extend(barred.map(|&barred| (barred, other)));
        }
        for order in &graph.units[unit].orders {
            let Some((period, other)) = placed(order.other as u32) else { continue };
            found.extend(
                (0..graph.overlaps.len())
                    .filter(|&own| !graph.keeps_order(order, own, period))
                    .map(|barred| (barred, other)),
            );
        }
        found
    }

    fn lift(&mut self, unit: usize) {
        self.state.graph.units[unit]
            .sittings
            .clone()
            .for_each(|sitting| self.state.rooms.lift(sitting));
    }

    /// Returns the first sitting that does not fit.
    fn seat(&mut self, unit: usize, period: usize) -> Option<usize> {
        let graph = self.state.graph;
        let mut sittings: Vec<usize> = graph.units[unit].sittings.clone().collect();
        sittings.sort_by_key(|&sitting| {
            (graph.sittings[sitting].rooms.len(), Reverse(graph.sittings[sitting].size))
        });
        self.lift(unit);
        sittings.into_iter().find(|&sitting| !self.state.rooms.seat(sitting, period, []))
    }

    /// Adds victims until the unit has seats in the period. The caller keeps or undoes that.
    fn make_room(&mut self, unit: usize, period: usize, victims: &mut Vec<usize>) -> bool {
        let graph = self.state.graph;
        let mut wanted = None;
        victims.iter().for_each(|&victim| self.lift(victim));
        while let Some(sitting) = self.seat(unit, period) {
            let rooms = &graph.sittings[sitting].rooms;
            let Some(room) = wanted.or_else(|| self.rng.choice(rooms).map(|room| room.0)) else {
                return false;
            };
            wanted = Some(room);
            let mut rank = |other: usize| {
                let shares = graph.units[other]
                    .sittings
                    .clone()
                    .flat_map(|own| &self.state.rooms.seatings[own].shares);
                let useful = shares.filter(|share| rooms.iter().any(|room| room.0 == share.room));
                let freed = useful
                    .map(|share| {
                        (share.room != room, share.count.min(graph.sittings[sitting].size) as u64)
                    })
                    .min()?;
                Some((
                    freed.0,
                    self.weights[other] * self.rng.u64(1000..3000) / (freed.1 + 1),
                    other,
                ))
            };
            let present = graph.overlaps[period]
                .iter()
                .chain([&period])
                .flat_map(|&other| &self.state.members[other]);
            let Some((.., victim)) = present.filter_map(|&other| rank(other as usize)).min() else {
                return false;
            };
            victims.push(victim);
            self.lift(victim);
        }
        true
    }

    fn place_next(&mut self, unit: usize) {
        let graph = self.state.graph;
        let obstructions = self.obstructions(unit);
        let mut prices = vec![0; graph.overlaps.len()];
        obstructions.iter().for_each(|&(period, other)| prices[period] += self.weights[other]);
        let mut periods: Vec<usize> =
            graph.units[unit].periods.iter().map(|&period| period as usize).collect();
        self.rng.shuffle(&mut periods);
        periods.sort_by_key(|&period| (prices[period], Some(period) != graph.units[unit].home));
        let mut best: Option<(u64, usize, Vec<usize>)> = None;
        for period in periods {
            if best.as_ref().is_some_and(|best| best.0 <= prices[period]) {
                break;
            }
            let mut victims: Vec<usize> =
                obstructions.iter().filter(|pair| pair.0 == period).map(|pair| pair.1).collect();
            victims.sort_unstable();
            victims.dedup();
            let fits = self.make_room(unit, period, &mut victims);
            self.state.rooms.undo();
            let price = victims.iter().map(|&victim| self.weights[victim]).sum();
            if fits && best.as_ref().is_none_or(|best| price < best.0) {
                best = Some((price, period, victims));
            }
        }
        let Some((_, period, mut victims)) = best else { return self.hopeless.push(unit) };
        self.make_room(unit, period, &mut victims);
        self.state.rooms.keep();
        victims.iter().for_each(|&victim| self.state.set(victim, UNPLACED));
        self.state.set(unit, period);
        self.weights[unit] += u64::from(!victims.is_empty());
        self.waiting.extend(victims);
    }

    /// Goes on for at most this many placements. Returns whether the timetable is complete.
    pub fn run(&mut self, steps: u64, limits: &Limits) -> bool {
        for _ in 0..steps {
            let Some(unit) = self.waiting.pop_if(|_| limits.reached(self.steps).is_none()) else {
                break;
            };
            self.steps += 1;
            self.place_next(unit);
        }
        self.waiting.is_empty() && self.hopeless.is_empty()
    }

    /// Puts what is left where it shares the fewest students, with or without seats.
    pub fn force(mut self) -> State<'a> {
        let graph = self.state.graph;
        for unit in [&self.waiting[..], &self.hopeless].concat() {
            let badness = |&period: &usize| {
                (graph.period_cost(unit, period) >= FORBIDDEN, self.state.shared_with(unit, period))
            };
            let period = (0..graph.overlaps.len()).min_by_key(badness).unwrap_or(0);
            for sitting in graph.units[unit].sittings.clone() {
                self.state.rooms.seat(sitting, period, []);
            }
            self.state.set(unit, period);
        }
        self.state
    }
}
