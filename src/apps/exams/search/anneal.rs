//! Simulated annealing on every thread. The large exams settle while it is still hot, and where they
//! settle decides much of the cost. So with time to spare, each thread cools several timetables and
//! drops the worst as it goes. Near the end, threads go on from the best one's timetable.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use fastrand::Rng;
use fearless_simd::{Level, Simd, dispatch};

use super::moves::Mover;
use super::state::State;
use crate::apps::annealing::{Annealing, Cooling, Geometric};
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

/// The best state that any thread had at the latest stage.
struct Leader<'a> {
    half_stage: u32,
    state: State<'a>,
}

struct Best {
    cost: i64,
    timetable: Timetable,
}

/// One timetable that is being cooled.
struct Replica<'a> {
    mover: Mover<'a>,
    /// A moving average, since a hot timetable's cost is mostly noise.
    average_cost: f64,
}

/// What the threads share.
struct Team<'a, 's> {
    limits: &'s Limits,
    /// Those of all threads.
    moves: AtomicU64,
    /// Exponential variates: a move is accepted if it adds less than one times the temperature.
    draws: Vec<f64>,
    leader: Mutex<Leader<'a>>,
    best: Mutex<Best>,
}

/// Cools until the time limit, or for `budget` moves, whichever comes first. Returns the best
/// timetable and the moves made. `report` hears of the best timetable at each stage.
pub fn anneal(
    start: State,
    budget: u64,
    limits: &Limits,
    report: &(dyn Fn(&Timetable) + Sync),
) -> (Timetable, u64) {
    let hottest = first_temperature(&start);
    let cooling =
        Geometric { hottest, cool: COOL, coldest: COLDEST, cool_at: COOL_AT, temperature: hottest };
    let annealing = Annealing::new(cooling, budget, limits.deadline);
    let team = Team {
        limits,
        moves: 0.into(),
        draws: (0..DRAWS).map(|draw| -((draw as f64 + 0.5) / DRAWS as f64).ln()).collect(),
        best: Mutex::new(Best::of(&start)),
        leader: Mutex::new(Leader { half_stage: 0, state: start.clone() }),
    };
    on_threads(limits.threads, |thread| {
        let rng = Rng::with_seed(limits.seed.unwrap_or(0) << 10 | thread as u64);
        team.run(annealing.clone(), &start, rng, if thread == 0 { report } else { &|_| {} });
    });
    (team.best.into_inner().expect("no thread panicked").timetable, team.moves.into_inner())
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

impl Best {
    fn of(state: &State) -> Self {
        Best { cost: state.cost(), timetable: state.timetable() }
    }
}

impl<'a> Team<'a, '_> {
    /// How many timetables a thread can afford to start with.
    fn replicas(&self, annealing: &Annealing<Geometric>, state: &State) -> f64 {
        let own_budget = annealing.length() as f64 / self.limits.threads.max(1) as f64;
        let moves = (annealing.seconds() * MOVES_PER_SECOND).min(own_budget);
        (moves / (MOVES_PER_UNIT * state.periods.len() as f64)).clamp(1.0, MAX_REPLICAS).floor()
    }

    fn run(
        &self,
        mut annealing: Annealing<Geometric>,
        start: &State<'a>,
        mut rng: Rng,
        report: &dyn Fn(&Timetable),
    ) {
        let level = Level::new();
        let most = self.replicas(&annealing, start);
        let mut half_stage = 0;
        let mut offered = i64::MAX;
        let replica =
            |_| Replica { mover: Mover::new(start.clone(), rng.fork()), average_cost: 0.0 };
        let mut replicas: Vec<Replica> = (0..most as usize).map(replica).collect();
        while let Some(progress) = annealing.cool(self.moves.load(Relaxed))
            && !self.limits.cancel.is_cancelled()
        {
            for Replica { mover, average_cost } in &mut replicas {
                dispatch!(level, simd => self.make_moves(simd, mover, &annealing));
                self.moves.fetch_add(MOVES_BETWEEN_CHECKS, Relaxed);
                *average_cost += (mover.state.cost() as f64 - *average_cost) / AVERAGED_CHECKS;
                let mut best = self.best.lock().expect("no thread panicked");
                if mover.state.cost() < best.cost {
                    *best = Best::of(&mover.state);
                }
                if best.cost == 0 {
                    return;
                }
            }
            let share_left =
                ((CULLING.end - progress) / (CULLING.end - CULLING.start)).clamp(0.0, 1.0);
            if replicas.len() as f64 > most.powf(share_left).ceil() {
                replicas.sort_by(|a, b| a.average_cost.total_cmp(&b.average_cost));
                replicas.pop();
            }
            let now = (2.0 * STAGES * progress) as u32;
            if std::mem::replace(&mut half_stage, now) != now {
                report(&self.best.lock().expect("no thread panicked").timetable);
                if progress >= CULLING.end {
                    self.meet(now, &mut replicas[0].mover.state, &mut offered);
                }
            }
        }
    }

    /// A thread offers its state as a stage begins, and looks half a stage later, so none waits.
    fn meet(&self, half_stage: u32, state: &mut State<'a>, offered: &mut i64) {
        let mut leader = self.leader.lock().expect("no thread panicked");
        if half_stage.is_multiple_of(2) {
            *offered = state.cost();
            if leader.half_stage < half_stage || *offered < leader.state.cost() {
                *leader = Leader { half_stage, state: state.clone() };
            }
        } else if leader.half_stage + 1 == half_stage && leader.state.cost() < *offered {
            state.clone_from(&leader.state);
        }
    }

    #[inline(always)]
    fn make_moves<S: Simd>(&self, simd: S, mover: &mut Mover, annealing: &Annealing<Geometric>) {
        let units = mover.state.periods.len() as u64;
        mover.slack = (SLACK * annealing.cooling.temperature()) as i64
            + mover.state.graph.problem.weights[Cost::MixedDurations];
        for _ in 0..MOVES_BETWEEN_CHECKS {
            let bits = mover.rng.u64(..);
            let unit = ((bits >> 32) * units) >> 32;
            mover.step(
                simd,
                unit as usize,
                annealing.allowance(self.draws[bits as usize % DRAWS]) as i64,
            );
        }
    }
}
