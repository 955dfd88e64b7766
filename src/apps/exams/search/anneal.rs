//! Simulated annealing on every thread. The large exams settle while it is still hot, and where they
//! settle decides much of the cost. So with time to spare, each thread cools several timetables and
//! drops the worst as it goes. Near the end, threads go on from the best one's timetable.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use fastrand::Rng;
use fearless_simd::{Level, Simd, dispatch};

use super::moves::Mover;
use super::state::State;
use crate::apps::limits::Limits;
use crate::exams::home::MOVE_COST;
use crate::exams::problem::Timetable;
use crate::exams::weights::Cost;
use crate::threads::on_threads;

const MOVES_BETWEEN_CHECKS: u64 = 4096;
/// Threads compare timetables once in each stage.
const STAGES: f64 = 50.0;
/// A thread takes one more timetable for each such number of moves for every unit.
const MOVES_PER_UNIT: f64 = 250_000.0;
/// Only a guess, for that choice.
const MOVES_PER_SECOND: f64 = 15e6;
const MAX_REPLICAS: f64 = 48.0;
/// The part of the run in which all timetables but one are dropped.
const CULLING: Range<f64> = 0.35..0.7;
const AVERAGED_CHECKS: f64 = 100.0;
const DRAWS: usize = 1 << 12;
/// The first temperature, as a multiple of what a typical move costs.
const HEAT: f64 = 1.7;
/// Most of the time goes on cooling to `COOL`. Below it only the smallest exams still move.
const COOL: f64 = 1.5;
const COOL_AT: f64 = 0.9;
const COLDEST: f64 = 0.25;
/// As a multiple of the temperature.
const SLACK: f64 = 0.6;

struct Annealing<'a, 's> {
    limits: &'s Limits,
    started: Instant,
    /// The moves of all threads: those allowed, and those made.
    budget: u64,
    moves: AtomicU64,
    hottest: f64,
    /// Exponential variates: a move is accepted if it adds less than one times the temperature.
    draws: Vec<f64>,
    /// The latest stage that a thread has reached, with the best state at it.
    leader: Mutex<(u32, State<'a>)>,
    best: Mutex<(i64, Timetable)>,
}

/// Cools until the time limit, or for `budget` moves, whichever comes first. Returns the best
/// timetable and the moves made. `report` hears of the best timetable at each stage.
pub fn anneal(
    start: State,
    budget: u64,
    limits: &Limits,
    report: &(dyn Fn(&Timetable) + Sync),
) -> (Timetable, u64) {
    let annealing = Annealing {
        limits,
        started: Instant::now(),
        budget,
        moves: 0.into(),
        hottest: first_temperature(&start),
        draws: (0..DRAWS).map(|draw| -((draw as f64 + 0.5) / DRAWS as f64).ln()).collect(),
        best: Mutex::new((start.cost(), start.timetable())),
        leader: Mutex::new((0, start.clone())),
    };
    on_threads(limits.threads, |thread| {
        let rng = Rng::with_seed(limits.seed.unwrap_or(0) << 10 | thread as u64);
        annealing.run(&start, rng, if thread == 0 { report } else { &|_| {} });
    });
    (annealing.best.into_inner().expect("no thread panicked").1, annealing.moves.into_inner())
}

/// Hot enough for the heaviest exams to move.
fn first_temperature(state: &State) -> f64 {
    let graph = state.graph;
    if graph.units.iter().any(|unit| unit.home.is_some()) {
        return MOVE_COST as f64 / 10.0;
    }
    let periods = graph.overlaps.len();
    let spread = |unit: usize| {
        let costs = graph.units[unit]
            .periods
            .iter()
            .map(|&to| state.move_cost(unit, state.periods[unit], to as usize).abs());
        costs.sum::<i64>() as f64 / periods as f64
    };
    let mean_square = (0..graph.units.len()).map(|unit| spread(unit).powi(2)).sum::<f64>()
        / graph.units.len() as f64;
    (HEAT * mean_square.sqrt()).max(10.0 * COOL)
}

impl<'a> Annealing<'a, '_> {
    /// From 0 to 1, or `None` at the end.
    fn progress(&self) -> Option<f64> {
        let by_time = self.limits.deadline.map_or(0.0, |end| {
            self.started.elapsed().as_secs_f64()
                / end.saturating_duration_since(self.started).as_secs_f64()
        });
        let progress = by_time.max(self.moves.load(Relaxed) as f64 / self.budget as f64);
        (progress < 1.0 && !self.limits.cancel.is_cancelled()).then_some(progress)
    }

    fn temperature(&self, progress: f64) -> f64 {
        if progress < COOL_AT {
            self.hottest * (COOL / self.hottest).powf(progress / COOL_AT)
        } else {
            COOL * (COLDEST / COOL).powf((progress - COOL_AT) / (1.0 - COOL_AT))
        }
    }

    /// How many timetables a thread can afford to start with.
    fn replicas(&self, state: &State) -> f64 {
        let seconds = self
            .limits
            .deadline
            .map_or(f64::INFINITY, |end| end.saturating_duration_since(self.started).as_secs_f64());
        let moves =
            (seconds * MOVES_PER_SECOND).min(self.budget as f64 / self.limits.threads as f64);
        (moves / (MOVES_PER_UNIT * state.periods.len() as f64)).clamp(1.0, MAX_REPLICAS).floor()
    }

    fn run(&self, start: &State<'a>, mut rng: Rng, report: &dyn Fn(&Timetable)) {
        let (level, most, mut half_stage, mut offered) =
            (Level::new(), self.replicas(start), 0, i64::MAX);
        // Each with a moving average of its cost, since a hot timetable's cost is mostly noise.
        let mut replicas: Vec<(f64, Mover)> =
            (0..most as usize).map(|_| (0.0, Mover::new(start.clone(), rng.fork()))).collect();
        while let Some(progress) = self.progress() {
            let temperature = self.temperature(progress);
            for (average, mover) in &mut replicas {
                dispatch!(level, simd => self.make_moves(simd, mover, temperature));
                self.moves.fetch_add(MOVES_BETWEEN_CHECKS, Relaxed);
                *average += (mover.state.cost() as f64 - *average) / AVERAGED_CHECKS;
                let mut best = self.best.lock().expect("no thread panicked");
                if mover.state.cost() < best.0 {
                    *best = (mover.state.cost(), mover.state.timetable());
                }
                if best.0 == 0 {
                    return;
                }
            }
            let share_left =
                ((CULLING.end - progress) / (CULLING.end - CULLING.start)).clamp(0.0, 1.0);
            if replicas.len() as f64 > most.powf(share_left).ceil() {
                replicas.sort_by(|a, b| a.0.total_cmp(&b.0));
                replicas.pop();
            }
            let now = (2.0 * STAGES * progress) as u32;
            if std::mem::replace(&mut half_stage, now) != now {
                report(&self.best.lock().expect("no thread panicked").1);
                if progress >= CULLING.end {
                    self.meet(now, &mut replicas[0].1.state, &mut offered);
                }
            }
        }
    }

    /// A thread offers its state as a stage begins, and looks half a stage later, so none waits.
    fn meet(&self, half_stage: u32, state: &mut State<'a>, offered: &mut i64) {
        let mut leader = self.leader.lock().expect("no thread panicked");
        if half_stage.is_multiple_of(2) {
            *offered = state.cost();
            if leader.0 < half_stage || *offered < leader.1.cost() {
                *leader = (half_stage, state.clone());
            }
        } else if leader.0 + 1 == half_stage && leader.1.cost() < *offered {
            state.clone_from(&leader.1);
        }
    }

    #[inline(always)]
    fn make_moves<S: Simd>(&self, simd: S, mover: &mut Mover, temperature: f64) {
        let units = mover.state.periods.len() as u64;
        mover.slack =
            (SLACK * temperature) as i64 + mover.state.graph.problem.weights[Cost::MixedDurations];
        for _ in 0..MOVES_BETWEEN_CHECKS {
            let bits = mover.rng.u64(..);
            let unit = ((bits >> 32) * units) >> 32;
            mover.step(
                simd,
                unit as usize,
                (temperature * self.draws[bits as usize % DRAWS]) as i64,
            );
        }
    }
}
