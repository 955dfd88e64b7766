//! Projects: a genetic search over priority lists (after Hartmann, 1998). Each time that the
//! population has converged, a larger one starts afresh, so the search suits any time limit.

mod serial;
mod slots;
mod steps;

use fastrand::Rng;
use smallvec::SmallVec;

use self::serial::{Profile, Serial};
use self::slots::Slots;
use self::steps::Steps;
use super::LocalSearch;
use super::pace::Pace;
use super::population::Member;
use crate::apps::meter::Stopped;
use crate::schedule::bounds::HeadsAndTails;
use crate::schedule::problem::{Placement, Problem};

/// A search, if every task has a single mode.
pub fn search<'a>(
    problem: &'a Problem,
    start: &[Placement],
    seed: u64,
) -> Option<Box<dyn LocalSearch + 'a>> {
    if problem.tasks.iter().any(|task| task.modes.len() != 1) {
        return None;
    }
    Some(match Slots::new(problem) {
        Some(slots) => Box::new(ProjectSearch::new(problem, slots, start, seed)),
        None => Box::new(ProjectSearch::new(problem, Steps::new(problem), start, seed)),
    })
}

const FIRST_POPULATION: usize = 50;
const GROWTH: usize = 3;
/// Over all members of a population.
const MAX_LISTED_TASKS: usize = 1 << 24;
/// A population has converged after this many generations without a new record.
const PATIENCE: usize = 150;
/// A child that is more than this share longer than its father is not worth a second pass.
const HOPELESS: f64 = 0.03;
/// How often a child that is one unit longer than its father still takes his place.
const LENIENCY: f64 = 0.03;
const MAX_SHIFT: usize = 30;

struct Individual {
    list: Vec<u32>,
    makespan: i64,
}

struct ProjectSearch<P> {
    serial: Serial<P>,
    order: Vec<u32>,
    successors: Vec<SmallVec<usize, 2>>,
    tails: Vec<i64>,
    population: Vec<Individual>,
    size: usize,
    /// The direction of the population's lists. Some projects are much easier in one of the two.
    is_backward: bool,
    /// The population's least makespan, and the children born since.
    record: i64,
    stalled: usize,
    in_window: Vec<bool>,
    best: Member,
    rng: Rng,
}

impl<P: Profile> ProjectSearch<P> {
    fn new(problem: &Problem, profile: P, start: &[Placement], seed: u64) -> Self {
        let order = problem.topological_order().expect("precedences are acyclic");
        ProjectSearch {
            serial: Serial::new(problem, profile),
            order: order.into_iter().map(|task| task as u32).collect(),
            successors: problem.successors(),
            tails: HeadsAndTails::of(problem).tails,
            population: vec![],
            size: FIRST_POPULATION,
            is_backward: seed % 2 == 1,
            record: i64::MAX,
            stalled: 0,
            in_window: vec![false; start.len()],
            best: Member::new(problem, start),
            rng: Rng::with_seed(seed),
        }
    }

    fn step(&mut self, pace: &mut Pace) -> Result<(), Stopped> {
        if self.stalled > self.size * PATIENCE {
            self.population.clear();
            self.size = (GROWTH * self.size).min(MAX_LISTED_TASKS / self.order.len());
            (self.is_backward, self.record, self.stalled) = (!self.is_backward, i64::MAX, 0);
        }
        self.stalled += 1;
        if self.population.len() < self.size { self.found(pace) } else { self.breed(pace) }
    }

    /// Adds a random member, in which tasks with much work after them tend to come first.
    fn found(&mut self, pace: &mut Pace) -> Result<(), Stopped> {
        let noise = 0..=self.best.cost / 2;
        let mut keys: Vec<i64> =
            self.tails.iter().map(|tail| self.rng.i64(noise.clone()) - tail).collect();
        for task in self.order.iter().map(|&task| task as usize) {
            self.successors[task]
                .iter()
                .for_each(|&after| keys[after] = keys[after].max(keys[task]));
        }
        self.serial.list.clone_from(&self.order);
        self.serial.list.sort_by_key(|&task| keys[task as usize]);
        self.serial.is_backward = false;
        for _ in 0..2 + usize::from(self.is_backward) {
            self.pass(pace)?;
        }
        self.population
            .push(Individual { list: self.serial.list.clone(), makespan: self.serial.makespan });
        Ok(())
    }

    /// A child competes with its father alone, which keeps the population varied for long.
    fn breed(&mut self, pace: &mut Pace) -> Result<(), Stopped> {
        let father = self.rng.usize(..self.size);
        let mother = self.rng.usize(..self.size);
        self.cross(father, mother);
        self.shift_one_task();
        self.serial.is_backward = self.is_backward;
        let to_beat = self.population[father].makespan;
        if self.pass(pace)? > to_beat + (to_beat as f64 * HOPELESS).ceil() as i64 {
            return Ok(());
        }
        let makespan = self.pass(pace)?;
        if makespan <= to_beat + i64::from(self.rng.f64() < LENIENCY) {
            self.population[father].list.clone_from(&self.serial.list);
            self.population[father].makespan = makespan;
        }
        Ok(())
    }

    /// The father's list, with one window of it in the mother's order.
    fn cross(&mut self, father: usize, mother: usize) {
        let n = self.order.len();
        let list = &mut self.serial.list;
        let length = self.rng.usize(n / 10..=n * 7 / 10);
        let mut place = self.rng.usize(..n - length);
        list.clone_from(&self.population[father].list);
        self.in_window.fill(false);
        list[place..place + length].iter().for_each(|&task| self.in_window[task as usize] = true);
        // Writing every task, and moving on only for some, saves an unpredictable branch.
        let after_window = list[place + length];
        for &task in &self.population[mother].list {
            list[place] = task;
            place += usize::from(self.in_window[task as usize]);
        }
        list[place] = after_window;
    }

    fn shift_one_task(&mut self) {
        let list = &mut self.serial.list;
        let is_later = self.rng.bool();
        let mut place = self.rng.usize(..list.len());
        for _ in 0..self.rng.usize(1..=MAX_SHIFT) {
            let Some(&[first, second]) = list.get(place..place.wrapping_add(2)) else { return };
            let (before, after) = if self.is_backward { (second, first) } else { (first, second) };
            if self.successors[before as usize].contains(&(after as usize)) {
                return;
            }
            list.swap(place, place + 1);
            place = place.wrapping_add_signed(if is_later { 1 } else { -1 });
        }
    }

    fn pass(&mut self, pace: &mut Pace) -> Result<i64, Stopped> {
        self.serial.pass(pace)?;
        let makespan = self.serial.makespan;
        if makespan < self.record {
            (self.record, self.stalled) = (makespan, 0);
        }
        if makespan < self.best.cost {
            self.best = Member { schedule: self.serial.schedule(), cost: makespan };
        }
        Ok(makespan)
    }
}

impl<P: Profile> LocalSearch for ProjectSearch<P> {
    fn turn(&mut self, go_on: &mut dyn FnMut(u64) -> bool) {
        Pace::turn(go_on, |pace| self.step(pace));
    }

    fn best(&mut self) -> &mut Member {
        &mut self.best
    }
}
