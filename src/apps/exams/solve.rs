//! From a session to a timetable: rule out the impossible, find a start, improve it, and prove.

use anyhow::Result;
use csp::{Limit, Stats, Status};

use super::check::{Verdict, check, check_seating};
use super::clique::Shared;
use super::conflict::{Conflict, among_demands, among_rules, quick_conflict};
use super::home::Home;
use super::model::{ExamModel, Scope};
use super::problem::{Problem, Seating, Timetable};
use super::search::{Clashes, Graph, Starter, State, anneal};
use super::seating::seat_students;
use crate::apps::limits::Limits;
use crate::io::report::Summary;

/// Without a limit, each thread makes this many moves for each exam, up to a cap.
const MOVES_PER_EXAM: u64 = 400_000;
const MAX_DEFAULT_MOVES: u64 = 200_000_000;
/// Mending an earlier timetable gets a tenth of those moves, and one that is not valid a hundredth.
const REPLAN_DIVISOR: u64 = 10;
const LEAST_BAD_DIVISOR: u64 = 100;
const FIRST_EFFORT: u64 = 2000;
const FIRST_EFFORT_PER_EXAM: u64 = 30;
/// Finding a small conflict may take this many times the effort that proved there is one.
const CONFLICT_EFFORT: u64 = 20;
/// The search for a start doubles its effort in each round. Without a limit, it then gives up.
const DEFAULT_START_ROUNDS: u32 = 6;
const MAX_START_ROUNDS: u32 = 30;
/// The engine tries to prove the optimum of a session up to this size.
const MAX_PROVED_EXAMS: usize = 12;
const MAX_PROVED_PLACES: usize = 200;
const PROOF_NODES: u64 = 20_000;
/// Annealing gives the engine its first timetable.
const MOVES_BEFORE_PROOF: u64 = 40_000;

pub struct Solved {
    /// If the verdict has faults, this is the least bad timetable that was found.
    pub timetable: Timetable,
    pub seating: Seating,
    pub verdict: Verdict,
    pub conflict: Option<Conflict>,
    pub summary: Summary,
}

pub struct Job<'a> {
    pub problem: &'a Problem,
    /// The timetable to change as little as possible. It is empty if there is none.
    pub earlier: &'a [Option<Home>],
    pub limits: &'a Limits,
    /// Hears of valid timetables along the way.
    pub report: &'a (dyn Fn(&Timetable) + Sync),
}

pub(super) enum Start<'a> {
    Found(Box<State<'a>>),
    Impossible(Conflict),
    NotFound,
}

/// What the engine made of a small session.
struct Proof {
    best: Timetable,
    /// On the cost.
    bound: i64,
    is_complete: bool,
}

fn drafted(timetable: Timetable) -> Vec<Option<Home>> {
    timetable.into_iter().map(|placement| Some(placement.into())).collect()
}

/// The placements of the first round of a search for a start.
pub(super) fn first_effort(problem: &Problem) -> u64 {
    FIRST_EFFORT + FIRST_EFFORT_PER_EXAM * problem.exams.len() as u64
}

impl Solved {
    /// Seats the students, those for whom `room_of` gives one first, and checks the whole.
    pub fn judge(
        problem: &Problem,
        timetable: Timetable,
        room_of: impl Fn(usize, usize) -> Option<usize>,
    ) -> Self {
        let seating = seat_students(problem, &timetable, room_of);
        let mut verdict = check(problem, &timetable);
        verdict.faults.extend(check_seating(problem, &timetable, &seating));
        let is_valid = verdict.faults.is_empty();
        let summary = Summary {
            objective: is_valid.then_some(verdict.cost),
            ..Summary::of_search(is_valid, None, Stats::default())
        };
        Solved { timetable, seating, verdict, conflict: None, summary }
    }
}

impl Job<'_> {
    /// `start` is a valid timetable, if one is known.
    pub fn solve(&self, start: Option<Timetable>) -> Result<Solved> {
        let Job { problem, limits, .. } = *self;
        let mut stats = Stats::default();
        let shared = problem.shared_students();
        let graph = Graph::new(problem, &shared, Clashes::Forbidden, self.earlier)?;
        let is_limited = limits.deadline.is_some() || limits.work.is_some();
        let start = match start.and_then(|timetable| self.load(&graph, timetable)) {
            Some(state) => Start::Found(Box::new(state)),
            None if is_limited => self.find_start(&graph, &shared, MAX_START_ROUNDS)?,
            None => self.find_start(&graph, &shared, DEFAULT_START_ROUNDS)?,
        };
        let (timetable, bound, conflict) = match start {
            Start::Found(state) => {
                let (timetable, bound) = self.improve(*state, &shared, &mut stats);
                (timetable, Some(bound), None)
            }
            Start::Impossible(conflict) => {
                (self.least_bad(&shared, Some(&conflict))?, None, Some(conflict))
            }
            Start::NotFound => (self.least_bad(&shared, None)?, None, None),
        };
        let home =
            |exam: usize, place: usize| *self.earlier.get(exam)?.as_ref()?.rooms.get(place)?;
        let Solved { timetable, seating, verdict, .. } = Solved::judge(problem, timetable, home);
        let is_valid = verdict.faults.is_empty();
        assert!(
            bound.is_none() || is_valid,
            "the checker rejects a timetable: please report this: {:?}",
            verdict.faults
        );
        assert!(
            conflict.is_none() || !is_valid,
            "a valid timetable was proved impossible: please report this"
        );
        // The bound says nothing of whether fewer changes would do.
        let is_least_change = self.earlier.is_empty() || self.changes_nothing(&timetable);
        let status = match (is_valid, &conflict) {
            (true, _) if bound == Some(verdict.cost) && is_least_change => Status::Optimal,
            (true, _) => Status::Feasible,
            (false, Some(_)) => Status::Infeasible,
            (false, None) => Status::Unknown,
        };
        // Annealing plans for its limit, so reaching that is no news.
        let stopped = if status == Status::Unknown {
            limits.reached(0).or(Some(Limit::Nodes))
        } else {
            limits.reached(0).filter(|&limit| limit == Limit::Cancelled)
        };
        stats.time = limits.started.elapsed();
        let summary =
            Summary { status, objective: is_valid.then_some(verdict.cost), bound, stopped, stats };
        Ok(Solved { timetable, seating, verdict, conflict, summary })
    }

    fn changes_nothing(&self, timetable: &Timetable) -> bool {
        let homes = self.earlier.iter().map(|home| home.as_ref().map(|home| &home.placement));
        homes.eq(timetable.iter().map(Some))
    }

    fn seed(&self) -> u64 {
        self.limits.seed.unwrap_or(0)
    }

    fn load<'g>(&self, graph: &'g Graph, timetable: Timetable) -> Option<State<'g>> {
        let mut starter = Starter::new(graph, &drafted(timetable), self.seed());
        starter.run(0, self.limits).then_some(starter.state)
    }

    /// Ejection and the engine take turns. Only the engine can prove that there is no timetable.
    pub(super) fn find_start<'g>(
        &self,
        graph: &'g Graph,
        shared: &Shared,
        rounds: u32,
    ) -> Result<Start<'g>> {
        let Job { problem, limits, .. } = *self;
        if let Some(conflict) = quick_conflict(problem, shared, limits)? {
            return Ok(Start::Impossible(conflict));
        }
        let mut starter = Starter::new(graph, self.earlier, self.seed());
        let mut model = None;
        for round in 0..rounds {
            let effort = first_effort(problem) << round;
            if starter.run(effort, limits) {
                return Ok(Start::Found(Box::new(starter.state)));
            }
            if limits.reached(starter.steps).is_some() {
                break;
            }
            let model =
                model.get_or_insert_with(|| ExamModel::new(problem, shared, Scope::Session));
            let outcome =
                Limits { work: Some(effort), ..limits.clone() }.solver(&model.model).solve()?;
            if outcome.status == Status::Infeasible {
                let explained = among_demands(
                    problem,
                    shared,
                    model,
                    &Limits { work: Some(CONFLICT_EFFORT * effort), ..limits.clone() },
                )?;
                let plain = || Conflict {
                    words: "That is proved, but no small cause was found in the time.".to_owned(),
                    demands: vec![],
                };
                return Ok(Start::Impossible(explained.unwrap_or_else(plain)));
            }
            if model.is_exact
                && let Some(found) = outcome.solution
                && let Some(state) = self.load(graph, model.timetable(&found))
            {
                return Ok(Start::Found(Box::new(state)));
            }
        }
        Ok(Start::NotFound)
    }

    fn default_moves(&self) -> u64 {
        (MOVES_PER_EXAM * self.problem.exams.len() as u64).min(MAX_DEFAULT_MOVES)
            * self.limits.threads.max(1) as u64
    }

    /// Returns the best timetable, and a bound on the cost.
    fn improve(&self, mut state: State, shared: &Shared, stats: &mut Stats) -> (Timetable, i64) {
        let limits = self.limits;
        let mut bound = 0;
        let first = state.timetable();
        (self.report)(&first);
        if self.changes_nothing(&first) {
            return (first, bound);
        }
        if let Some(proof) = self.try_proof(&state, shared, stats) {
            bound = proof.bound;
            if proof.is_complete {
                return (proof.best, bound);
            }
            state = self.load(state.graph, proof.best).unwrap_or(state);
        }
        let budget = limits.work.unwrap_or(if limits.deadline.is_some() {
            u64::MAX
        } else {
            self.default_moves() / if self.earlier.is_empty() { 1 } else { REPLAN_DIVISOR }
        });
        let (timetable, moves) = anneal(state, budget, limits, self.report);
        stats.nodes += moves;
        (timetable, bound)
    }

    /// For a small session.
    fn try_proof(&self, state: &State, shared: &Shared, stats: &mut Stats) -> Option<Proof> {
        let problem = self.problem;
        let places = problem.periods.len() * problem.rooms.len().max(1);
        let is_small = problem.exams.len() <= MAX_PROVED_EXAMS && places <= MAX_PROVED_PLACES;
        let model = is_small.then(|| ExamModel::new(problem, shared, Scope::Session));
        let mut model = model.filter(|model| model.is_exact)?;
        model.minimise_cost(shared, self.earlier);
        let (good, moves) = anneal(state.clone(), MOVES_BEFORE_PROOF, self.limits, &|_| {});
        let limits = Limits { work: Some(PROOF_NODES), ..self.limits.clone() };
        // Costs too large for the engine only mean that nothing is proved.
        let outcome = limits.solver(&model.model).hints(model.assignment(&good)).solve().ok()?;
        *stats = Stats { nodes: outcome.stats.nodes + moves, ..outcome.stats };
        Some(Proof {
            best: outcome.solution.map_or(good, |solution| model.timetable(&solution)),
            // In planning again, the engine's bound is on the changes too.
            bound: if self.earlier.is_empty() { outcome.bound.unwrap_or(0).max(0) } else { 0 },
            is_complete: outcome.status == Status::Optimal,
        })
    }

    /// Drops one rule of each conflict. If that is not enough, it allows clashes, as few as it can.
    fn least_bad(&self, shared: &Shared, conflict: Option<&Conflict>) -> Result<Timetable> {
        let mut problem = self.problem.clone();
        let limits = self.limits;
        let mut dropped = conflict.and_then(|conflict| conflict.rules().last());
        while let Some(rule) = dropped {
            problem.rules.remove(rule);
            dropped =
                among_rules(&problem, shared, limits)?.and_then(|conflict| conflict.rules().last());
        }
        let strict = Graph::new(&problem, shared, Clashes::Forbidden, self.earlier)?;
        let lenient = Graph::new(&problem, shared, Clashes::Costly, self.earlier)?;
        let mut starter = Starter::new(&strict, self.earlier, self.seed());
        let state = if starter.run(first_effort(&problem), limits) {
            starter.state
        } else {
            let mut starter =
                Starter::new(&lenient, &drafted(starter.force().timetable()), self.seed());
            starter.run(first_effort(&problem), limits);
            starter.force()
        };
        Ok(anneal(state, self.default_moves() / LEAST_BAD_DIVISOR, limits, &|_| {}).0)
    }
}
