//! The linear relaxation: the model as rows over variables that need not be whole. Its optimum
//! bounds the cost, and its solution guides the search.
//!
//! `linearise` makes the rows, `simplex` solves them in floating point, and `cuts` adds more. The
//! engine hears of the result only through a `lemma`, which `certificate` adds up in integers.

mod build;
mod certificate;
mod cuts;
mod definitions;
mod differences;
mod encoding;
mod exact;
mod lemma;
mod linearise;
mod linearity;
mod program;
mod row;
mod scaling;
mod selection;
mod simplex;

pub use linearity::linearity;

use crate::engine::{Engine, Handle, Store};
use crate::literal::{Lit, Signed, View};
use cuts::Circuit;
use exact::{Accumulator, WideSum};
use lemma::Lemmas;
use program::Program;
use row::{INTEGRALITY_TOLERANCE, Point, Row};
use simplex::{Start, Status};

/// The simplex pauses after this many steps, so that limits and turns are kept.
const STEPS_PER_SLICE: usize = 1 << 20;
/// One solve is given up after this many slices, and one more for each row. It may be cycling.
const MAX_SLICES: usize = 20;
const STEPS_PER_WORK: usize = 3;
/// Floating point may put the cost this far too high.
const CUTOFF_MARGIN: f64 = 0.01;

/// What is known of the relaxation under the engine's present bounds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Unsolved {
        slices: usize,
    },
    /// The changes before this place on the trail leave `point` within the bounds.
    Solved {
        checked: usize,
    },
    /// The simplex failed, or its claim could not be proved.
    Abandoned,
}

/// A variable in a solution of the relaxation.
pub struct Estimate {
    pub var: usize,
    pub value: f64,
    /// How much the cost would rise for each unit that it does.
    pub reduced_cost: f64,
}

impl Estimate {
    /// The whole numbers on either side of it, which are the same if it is whole.
    pub fn nearest(&self) -> (i64, i64) {
        let below = (self.value + INTEGRALITY_TOLERANCE).floor();
        let above = (self.value - INTEGRALITY_TOLERANCE).ceil();
        (below as i64, above as i64)
    }
}

pub struct Relaxation {
    program: Program,
    /// The model's inequalities wait here until they are violated. Most never are.
    waiting: Vec<Row>,
    circuits: Vec<Circuit>,
    pub cost: View,
    state: State,
    point: Point,
    /// The number of lemmas so far.
    clock: u64,
    saved_basis: Vec<Start>,
    accumulator: Accumulator,
    lemmas: Handle<Lemmas>,
}

impl Relaxation {
    /// To be called when the engine backtracks.
    pub fn forget(&mut self) {
        self.state = State::Unsolved { slices: 0 };
    }

    /// At a fixpoint of the engine: returns true if there is no more to do under these bounds.
    /// Otherwise it does some of that, and the engine must propagate before the next call.
    pub fn catch_up(&mut self, engine: &mut Engine) -> bool {
        let slices = match self.state {
            State::Abandoned => return true,
            State::Solved { checked } if self.still_holds(&engine.store, checked) => {
                self.state = State::Solved { checked: engine.store.changes() };
                return true;
            }
            State::Solved { .. } => 0,
            State::Unsolved { slices } => slices,
        };
        self.state = State::Unsolved { slices: slices + 1 };
        if let Some(lemma) = self.solve(&engine.store, slices) {
            engine.wake(&self.lemmas).submit(lemma);
        }
        self.charge(&mut engine.store);
        false
    }

    fn charge(&mut self, store: &mut Store) {
        let exact_steps = 3 * std::mem::take(&mut self.accumulator.steps);
        let steps = std::mem::take(&mut self.program.simplex.steps) + exact_steps;
        store.work += (steps / STEPS_PER_WORK) as u64 + 1;
    }

    fn still_holds(&self, store: &Store, checked: usize) -> bool {
        let holds =
            |signed: Signed| self.point.height(signed, store) > -INTEGRALITY_TOLERANCE / 2.0;
        // The root keeps no trail.
        if store.level() == 0 {
            return self.variables().all(|var| holds(Signed::of(var)) && holds(-Signed::of(var)));
        }
        let mut changed = store.changes_since(checked).iter().map(|change| change.lit.signed());
        changed.all(|signed| self.program.column(signed.var()).is_none() || holds(signed))
    }

    fn cutoff(&self, store: &Store) -> f64 {
        store.max(self.cost) as f64 + CUTOFF_MARGIN
    }

    /// One slice of a solve. Returns a lemma once it is over.
    fn solve(&mut self, store: &Store, slices: usize) -> Option<WideSum> {
        if slices > MAX_SLICES + self.program.rows.len() {
            self.state = State::Abandoned;
            return None;
        }
        self.program.set_bounds(store);
        // The equations may leave an objective with no terms, and that is news for the engine too.
        let has_objective = self.cost.var() != 0 || !self.program.objective.terms.is_empty();
        let cutoff = if has_objective { self.cutoff(store) } else { f64::INFINITY };
        let mut status = self.program.solve(cutoff, STEPS_PER_SLICE);
        if status == Status::CutOff {
            let lemma = self.bounding_lemma();
            if lemma.min(store) > 0 {
                return Some(lemma);
            }
            status = self.program.solve(f64::INFINITY, STEPS_PER_SLICE);
        }
        match status {
            Status::Unfinished | Status::CutOff => None,
            Status::Infeasible => {
                let lemma = self.refuting_lemma();
                if lemma.min(store) <= 0 {
                    self.program.simplex.distrust();
                    self.state = State::Abandoned;
                }
                Some(lemma)
            }
            Status::Optimal => {
                self.program.read_solution(&mut self.point);
                if self.add_violated_rows(store) {
                    return None;
                }
                self.state = State::Solved { checked: store.changes() };
                // A value that is out of bounds by its tolerance must not call for another solve.
                self.clamp_point(store);
                has_objective.then(|| self.bounding_lemma())
            }
        }
    }

    fn clamp_point(&mut self, store: &Store) {
        for &var in &self.program.variables {
            let (value, view) = (&mut self.point.0[var], View::of(var));
            *value = value.max(store.min(view) as f64).min(store.max(view) as f64);
        }
    }

    /// Keeps the present basis, and returns its solution.
    pub fn save_root(&mut self) -> Vec<Estimate> {
        self.saved_basis = self.program.simplex.starts();
        let estimate = |var| Estimate {
            var,
            value: self.value(var),
            reduced_cost: self.program.reduced_cost(var),
        };
        self.variables().map(estimate).collect()
    }

    /// The next solve starts from the saved basis.
    pub fn restore_basis(&mut self) {
        if !self.saved_basis.is_empty() {
            self.program.simplex.restart(&self.saved_basis);
        }
        self.forget();
    }

    /// Those that have a column.
    pub fn variables(&self) -> impl ExactSizeIterator<Item = usize> {
        self.program.variables.iter().copied()
    }

    pub fn is_solved(&self) -> bool {
        matches!(self.state, State::Solved { .. })
    }

    /// The cost of the last solution. Like the rest of that, it is only advice.
    pub fn estimate(&self) -> f64 {
        self.program.cost()
    }

    pub fn value(&self, var: usize) -> f64 {
        self.point.0[var]
    }

    pub fn fractional(&self) -> impl Iterator<Item = usize> {
        self.program.fractional(&self.point).map(|(_, var)| var)
    }

    /// About the cost if the literal were true, or infinity if that would be refuted.
    pub fn probe(&mut self, store: &mut Store, lit: Lit, pivots: u32) -> f64 {
        let cost = self.program.probe(lit, self.cutoff(store), pivots);
        self.charge(store);
        cost
    }
}
