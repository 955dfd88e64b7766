//! A session in the form that local search reads fastest. It never changes during a search.

use std::collections::BTreeSet;
use std::ops::Range;

use anyhow::{Result, ensure};

use super::rules::{Pair, Rules};
use crate::exams::clique::Shared;
use crate::exams::home::Home;
use crate::exams::problem::Problem;
use crate::exams::problem::times::{Length, Stage};
use crate::exams::weights::Cost;

/// Rows of numbers by period, and sets of units, are padded to whole vectors.
pub type Lanes = [i32; 16];
pub type Words = [u64; 8];

pub const FORBIDDEN: i64 = i64::MAX >> 20;
/// For one student, where clashes are allowed.
const CLASH_COST: i64 = 1000;
const MAX_ROOM_CELLS: usize = 50_000_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Clashes {
    Forbidden,
    /// For the least bad timetable, in which nothing else about students counts.
    Costly,
}

/// Exams that rules keep together, and so move as one.
#[derive(Default)]
pub struct Unit {
    pub exams: Vec<usize>,
    /// With the students shared, who are none if only a rule keeps the two apart.
    pub neighbours: Vec<(u32, i32)>,
    /// For each of those: how long it must wait once this unit has started. It is empty if exams
    /// in different periods never overlap.
    waits: Vec<Length>,
    /// Whether a period can hold a unit that excludes this one, yet none of its students.
    pub has_apart_rule: bool,
    pub orders: Vec<Order>,
    pub periods: Vec<u16>,
    pub sittings: Range<usize>,
    pub cohorts: Vec<u32>,
    /// Its period in the timetable to stay close to.
    pub home: Option<usize>,
}

/// That one of two units must end before the other starts.
pub struct Order {
    pub other: usize,
    is_first: bool,
    /// That of the first.
    length: Length,
}

/// The students of one group in one exam.
pub struct Sitting {
    pub exam: usize,
    pub size: i32,
    /// The exam's length, as a small number.
    pub length: usize,
    pub is_alone: bool,
    /// The rooms that it may use, each with its cost: the cheapest and then the smallest first.
    pub rooms: Vec<(u16, i64)>,
    pub stages: Vec<Stage>,
    /// With only the rooms that it may use.
    pub home: Option<Box<Home>>,
}

pub struct Graph<'a> {
    pub problem: &'a Problem,
    pub units: Vec<Unit>,
    pub sittings: Vec<Sitting>,
    pub lengths: usize,
    /// The vectors in a row by period, and in a set of units.
    pub lanes: usize,
    pub words: usize,
    /// By period: the cost of a shared student in each other period.
    pub weights: Vec<Lanes>,
    /// By unit: the units that it must not overlap.
    pub excluded: Vec<Words>,
    /// By unit and period.
    pub period_costs: Vec<i64>,
    /// By period: the moments that an exam in it may take up.
    pub reaches: Vec<Range<usize>>,
    /// By period: the others whose exams may overlap its own, and its day.
    pub overlaps: Vec<Vec<usize>>,
    pub days: Vec<usize>,
    /// By cohort: the cost of a day with three of its exams.
    pub cohort_costs: Vec<i64>,
    pub clashes: Clashes,
}

impl Sitting {
    #[inline]
    pub fn home_in(&self, problem: &Problem, period: usize) -> Option<&Home> {
        self.home.as_deref().filter(|home| home.keeps_time(problem, period))
    }
}

impl Unit {
    /// Among its neighbours.
    fn place_of(&self, other: usize) -> Option<usize> {
        self.neighbours.binary_search_by_key(&other, |pair| pair.0 as usize).ok()
    }
}

pub fn toggle(set: &mut [Words], unit: usize) {
    set.as_flattened_mut()[unit / 64] ^= 1 << (unit % 64);
}

/// The unit of each exam, numbered from 0.
fn units_of_exams(problem: &Problem, rules: &Rules) -> Vec<usize> {
    let mut leaders: Vec<usize> = (0..problem.exams.len()).collect();
    let leader = |leaders: &[usize], exam| {
        std::iter::successors(Some(exam), |&e| Some(leaders[e]).filter(|&up| up != e))
            .fold(exam, usize::min)
    };
    for &Pair { exam, other } in &rules.together {
        let [a, b] = [exam, other].map(|exam| leader(&leaders, exam));
        [a, b, exam, other].into_iter().for_each(|exam| leaders[exam] = a.min(b));
    }
    let mut units = vec![];
    let mut count = 0;
    for (exam, &leader) in leaders.iter().enumerate() {
        units.push(if leader == exam { count } else { units[leader] });
        count += usize::from(leader == exam);
    }
    units
}

// A new cost does not compile until it has a place here, and in the exact model's objective.
const _: fn(Cost) = |cost| match cost {
    // `Problem::pair_cost`, which both use.
    Cost::BackToBack | Cost::TwoInADay | Cost::ConsecutiveDays | Cost::Spread => {}
    // `Problem::period_cost`, likewise.
    Cost::Period | Cost::LargeLate => {}
    // `Graph::cohort_costs`.
    Cost::ThreeInADay => {}
    // The shares of rooms.
    Cost::Room | Cost::Split | Cost::MixedDurations => {}
};

impl<'a> Graph<'a> {
    /// `home` is the timetable to stay close to. It is empty if there is none.
    pub fn new(
        problem: &'a Problem,
        shared: &Shared,
        clashes: Clashes,
        home: &[Option<Home>],
    ) -> Result<Self> {
        let rules = Rules::of(problem);
        let unit_of = units_of_exams(problem, &rules);
        let periods = &problem.periods;
        let count = unit_of.iter().max().map_or(0, |last| last + 1);
        let lanes = periods.len().div_ceil(16);
        let words = count.div_ceil(512);
        let reaches = problem.reaches();
        let overlapping = |p: usize| {
            let overlaps =
                |q: usize| reaches[p].start < reaches[q].end && reaches[q].start < reaches[p].end;
            (0..periods.len()).filter(|&q| q != p && overlaps(q)).collect()
        };
        let mut graph = Graph {
            problem,
            units: (0..count).map(|_| Unit::default()).collect(),
            sittings: vec![],
            lengths: 0,
            lanes,
            words,
            weights: vec![[0; 16]; periods.len() * lanes],
            excluded: vec![[0; 8]; count * words],
            period_costs: vec![0; count * periods.len()],
            overlaps: (0..periods.len()).map(overlapping).collect(),
            reaches,
            days: periods
                .iter()
                .map(|period| {
                    periods.iter().position(|other| other.date == period.date).unwrap_or(0)
                })
                .collect(),
            cohort_costs: vec![],
            clashes,
        };
        unit_of.iter().enumerate().for_each(|(exam, &unit)| graph.units[unit].exams.push(exam));
        graph.add_period_costs(&unit_of, &rules, home);
        graph.add_pairs(&unit_of, &rules, shared)?;
        if problem.can_overlap() {
            graph.add_waits(&unit_of, &rules, shared);
        }
        graph.add_sittings(&rules, home)?;
        for (unit, costs) in graph.units.iter_mut().zip(graph.period_costs.chunks(periods.len())) {
            unit.periods = (0..periods.len() as u16)
                .filter(|&period| costs[period as usize] < FORBIDDEN)
                .collect();
        }
        if clashes == Clashes::Forbidden {
            for (exams, students) in problem.cohorts() {
                let cohort = graph.cohort_costs.len() as u32;
                for &exam in exams {
                    graph.units[unit_of[exam as usize]].cohorts.push(cohort);
                }
                graph.cohort_costs.push(students * problem.weights[Cost::ThreeInADay]);
            }
        }
        Ok(graph)
    }

    fn forbid(&mut self, unit: usize, is_forbidden: impl Fn(usize) -> bool) {
        let count = self.problem.periods.len();
        (0..count)
            .filter(|&period| is_forbidden(period))
            .for_each(|period| self.period_costs[unit * count + period] = FORBIDDEN);
    }

    fn add_period_costs(&mut self, unit_of: &[usize], rules: &Rules, home: &[Option<Home>]) {
        let problem = self.problem;
        let count = problem.periods.len();
        for (exam, &unit) in unit_of.iter().enumerate() {
            let home = home.get(exam).and_then(Option::as_ref);
            self.units[unit].home =
                self.units[unit].home.or(home.map(|home| home.placement.period));
            for period in 0..count {
                self.period_costs[unit * count + period] += problem.period_cost(exam, period)
                    + home.map_or(0, |home| home.period_cost(problem, exam, period));
            }
            self.forbid(unit, |period| !problem.periods[period].fits(&problem.exams[exam]));
        }
        for (own, &unit) in rules.own.iter().zip(unit_of) {
            self.forbid(unit, |period| own.is_barred.get(period) == Some(&true));
        }
    }

    fn exclude(&mut self, unit: usize, other: usize) {
        self.excluded[unit * self.words..].as_flattened_mut()[other / 64] |= 1 << (other % 64);
        if unit == other {
            self.forbid(unit, |_| true);
        }
    }

    fn add_pairs(&mut self, unit_of: &[usize], rules: &Rules, shared: &Shared) -> Result<()> {
        let problem = self.problem;
        for (p, q) in
            (0..problem.periods.len()).flat_map(|p| (0..problem.periods.len()).map(move |q| (p, q)))
        {
            self.weights[p * self.lanes..].as_flattened_mut()[q] = match self.clashes {
                Clashes::Forbidden => problem.pair_cost(p, q),
                Clashes::Costly if self.reaches[p].start == self.reaches[q].start => CLASH_COST,
                // Whether these clash depends on their lengths.
                Clashes::Costly => CLASH_COST / 2 * i64::from(self.overlaps[p].contains(&q)),
            } as i32;
        }
        let mut apart = vec![vec![]; self.units.len()];
        // A unit that must come before itself is as impossible as one that is apart from itself.
        let (within_units, orders): (Vec<Pair>, Vec<Pair>) =
            rules.before.iter().partition(|pair| unit_of[pair.exam] == unit_of[pair.other]);
        for pair in rules.apart.iter().chain(&within_units) {
            let [first, second] = [pair.exam, pair.other].map(|exam| unit_of[exam]);
            for (unit, other) in [(first, second), (second, first)] {
                self.exclude(unit, other);
                apart[unit].push((other as u32, 0));
            }
        }
        for pair in orders {
            let [first, second] = [pair.exam, pair.other].map(|exam| unit_of[exam]);
            let length = problem.exams[pair.exam].length();
            self.units[first].orders.push(Order { other: second, is_first: true, length });
            self.units[second].orders.push(Order { other: first, is_first: false, length });
        }
        let heaviest = self.weights.as_flattened().iter().copied().max().unwrap_or(0);
        for (unit, mut neighbours) in apart.into_iter().enumerate() {
            self.units[unit].has_apart_rule = !neighbours.is_empty();
            let pairs = self.units[unit].exams.iter().flat_map(|&exam| &shared[exam]);
            neighbours
                .extend(pairs.map(|&(other, students)| (unit_of[other as usize] as u32, students)));
            neighbours.sort_unstable();
            neighbours
                .dedup_by(|next, kept| (next.0 == kept.0).then(|| kept.1 += next.1).is_some());
            if self.clashes == Clashes::Forbidden {
                neighbours.iter().for_each(|&(other, _)| self.exclude(unit, other as usize));
            }
            neighbours.retain(|&(other, _)| other as usize != unit);
            let load: i64 = neighbours.iter().map(|pair| i64::from(pair.1)).sum();
            let name = &problem.exams[self.units[unit].exams[0]].name;
            ensure!(
                load * i64::from(heaviest) <= i32::MAX.into(),
                "{name} has too many students for weights this large"
            );
            self.units[unit].neighbours = neighbours;
        }
        Ok(())
    }

    fn add_waits(&mut self, unit_of: &[usize], rules: &Rules, shared: &Shared) {
        let problem = self.problem;
        self.units
            .iter_mut()
            .for_each(|unit| unit.waits = vec![Length::default(); unit.neighbours.len()]);
        let mut add = |exam: usize, other: usize, length: Length| {
            let unit = &mut self.units[unit_of[exam]];
            if let Some(place) = unit.place_of(unit_of[other]) {
                unit.waits[place] = unit.waits[place].max(length);
            }
        };
        for (exam, others) in shared.iter().enumerate() {
            let length_beside = problem.lengths_beside(exam);
            for other in others.iter().map(|pair| pair.0 as usize) {
                add(exam, other, length_beside(other));
            }
        }
        for &Pair { exam, other } in &rules.apart {
            add(exam, other, problem.exams[exam].length());
            add(other, exam, problem.exams[other].length());
        }
    }

    fn add_sittings(&mut self, rules: &Rules, home: &[Option<Home>]) -> Result<()> {
        let problem = self.problem;
        let lengths =
            Vec::from_iter(BTreeSet::from_iter(problem.exams.iter().map(|exam| exam.minutes)));
        self.lengths = lengths.len();
        ensure!(
            lengths.len() * problem.rooms.len() * problem.periods.len() <= MAX_ROOM_CELLS,
            "rooms × periods × different exam lengths may be at most {MAX_ROOM_CELLS}"
        );
        for unit in &mut self.units {
            let first = self.sittings.len();
            for (&exam, &(group, size)) in unit.exams.iter().flat_map(|exam| {
                problem.exams[*exam].sittings.iter().map(move |sitting| (exam, sitting))
            }) {
                let own = &rules.own[exam];
                let home = home.get(exam).and_then(Option::as_ref);
                let is_allowed = |&room: &usize| {
                    let bars = |named: &&[usize]| {
                        problem.rooms[named[0]].group == group && !named.contains(&room)
                    };
                    problem.rooms[room].group == group
                        && (problem.can_split() || problem.rooms[room].seats >= size)
                        && !own.room_lists.iter().any(bars)
                };
                let cost = |room: usize| {
                    (
                        room as u16,
                        problem.weights[Cost::Room] * problem.rooms[room].penalty
                            + home.map_or(0, |home| home.room_cost(room)),
                    )
                };
                let mut rooms: Vec<(u16, i64)> =
                    (0..problem.rooms.len()).filter(is_allowed).map(cost).collect();
                rooms.sort_by_key(|&(room, cost)| (cost, problem.rooms[room as usize].seats));
                let length =
                    lengths.partition_point(|&minutes| minutes < problem.exams[exam].minutes);
                let mut home = home.cloned();
                if let Some(Home { placement, .. }) = &mut home {
                    placement.seats.retain(|share| is_allowed(&share.0));
                }
                self.sittings.push(Sitting {
                    exam,
                    size: size as i32,
                    length,
                    is_alone: own.is_alone,
                    rooms,
                    stages: problem.stages(exam, group),
                    home: home.map(Box::new),
                });
            }
            unit.sittings = first..self.sittings.len();
        }
        Ok(())
    }

    #[inline(always)]
    pub fn period_cost(&self, unit: usize, period: usize) -> i64 {
        self.period_costs[unit * self.overlaps.len() + period]
    }

    #[inline(always)]
    pub fn weight(&self, first: usize, second: usize) -> i64 {
        self.weights[first * self.lanes + second / 16][second % 16].into()
    }

    #[inline(always)]
    pub fn excludes(&self, unit: usize, other: usize) -> bool {
        self.excluded[unit * self.words + other / 512][other / 64 % 8] >> (other % 64) & 1 == 1
    }

    /// Whether two units exclude each other, and would overlap in these periods, which differ.
    pub fn clash(&self, [unit, other]: [usize; 2], [period, other_period]: [usize; 2]) -> bool {
        let waits_for = |first: usize, second: usize, [early, late]: [usize; 2]| {
            let first = &self.units[first];
            let periods = &self.problem.periods;
            let wait = first.place_of(second).map(|place| first.waits[place]);
            wait.is_none_or(|wait| wait.ends_before(&periods[early], &periods[late]))
        };
        self.excludes(unit, other)
            && !waits_for(unit, other, [period, other_period])
            && !waits_for(other, unit, [other_period, period])
    }

    pub fn keeps_order(&self, order: &Order, period: usize, other_period: usize) -> bool {
        let own = &self.problem.periods[period];
        let other = &self.problem.periods[other_period];
        if order.is_first {
            order.length.ends_before(own, other)
        } else {
            order.length.ends_before(other, own)
        }
    }
}
