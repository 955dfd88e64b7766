//! Which variables a neighbourhood sets free.

use fastrand::Rng;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

use super::graph::Graph;
use crate::literal::{Lit, View};
use crate::model::{Global, Kind, Sum};
use crate::propagators::Record;
use crate::search::fraction::Fraction;
use crate::search::learning::Learner;

/// To swap things between two places, both must be free. A neighbourhood has up to this many parts.
const MAX_PARTS: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Shape {
    Scattered,
    /// Variables made one after another, which in most models belong together.
    Adjacent,
    /// Those that constraints tie most closely to a few of them.
    Connected,
    /// The same, around terms that add to the cost.
    Costly,
    /// All that have one of a few values, such as the items in some bins.
    SameValues,
    /// Those with values in a range, such as a stretch of time.
    NearValues,
    /// Stretches of a circuit.
    Route,
    /// Neighbours in the sequence that the model's structure gives.
    Sequence,
}

pub struct Shapes {
    graph: Graph,
    cost_terms: Sum,
    circuits: Vec<Box<[View]>>,
}

impl Shapes {
    pub fn new(learner: &Learner, record: &Record, cost_terms: Sum) -> Self {
        let circuits = record.constraints.iter().filter_map(|constraint| match constraint {
            (Lit::TRUE, Kind::Global(Global::Circuit { .. }, nexts)) => Some(nexts.clone()),
            _ => None,
        });
        let graph = Graph::new(record, &learner.engine.store);
        Shapes { graph, cost_terms, circuits: circuits.collect() }
    }

    /// Those that mean something for this model.
    pub fn available(&self, learner: &Learner) -> Vec<Shape> {
        let store = &learner.engine.store;
        let mut shapes = vec![Shape::Scattered, Shape::Adjacent, Shape::Connected];
        if self.cost_terms.terms.len() > 1 {
            shapes.push(Shape::Costly);
        }
        if (1..=learner.mapping.decisions()).any(|var| store.size(var) > 2) {
            shapes.extend([Shape::SameValues, Shape::NearValues]);
        }
        shapes.extend((!self.circuits.is_empty()).then_some(Shape::Route));
        shapes.extend(learner.structure.is_some().then_some(Shape::Sequence));
        shapes
    }

    /// The variables to set free, mostly from `basis`. The learner's phases hold the solution.
    pub fn pick(
        &self,
        shape: Shape,
        fraction: Fraction,
        basis: &[usize],
        learner: &mut Learner,
    ) -> Vec<usize> {
        let Learner { rng, activity, structure, .. } = learner;
        let values = &activity.phases;
        let mut parts = rng.usize(1..=MAX_PARTS);
        let mut order = basis.to_vec();
        match shape {
            Shape::Scattered => rng.shuffle(&mut order),
            Shape::Adjacent => {}
            Shape::Connected | Shape::Costly => {
                return self.connected(shape, fraction.of(basis.len()), parts, basis, learner);
            }
            Shape::SameValues => {
                let salt = rng.u64(..);
                order.sort_by_cached_key(|&var| FxBuildHasher.hash_one((salt, values[var])));
                order.truncate(fraction.of(basis.len()));
                return order;
            }
            Shape::NearValues => {
                rng.shuffle(&mut order);
                order.sort_by_key(|&var| values[var]);
                parts = 1;
            }
            Shape::Route => order = route(&self.circuits[rng.usize(..self.circuits.len())], values),
            Shape::Sequence => {
                order = structure.as_ref().map_or(order, |own| own.sequence(values));
                parts = 1;
            }
        }
        stretches(&order, fraction.of(order.len()), parts, rng)
    }

    fn connected(
        &self,
        shape: Shape,
        size: usize,
        parts: usize,
        basis: &[usize],
        learner: &mut Learner,
    ) -> Vec<usize> {
        let mut is_held = vec![false; learner.engine.store.variables()];
        basis.iter().for_each(|&var| is_held[var] = true);
        let mut free = vec![];
        for part in 1..=parts {
            let costly = (shape == Shape::Costly).then(|| self.costly_term(learner)).flatten();
            let Some(&seed) = costly.as_ref().or(learner.rng.choice(basis)) else { break };
            learner.engine.store.work += self.graph.spread(seed, &mut learner.rng, |var| {
                if std::mem::take(&mut is_held[var]) {
                    free.push(var);
                }
                free.len() < size * part / parts
            });
        }
        free
    }

    /// Draws the variable of a term, by how far that is above its least value.
    fn costly_term(&self, learner: &mut Learner) -> Option<usize> {
        let (store, values) = (&learner.engine.store, &learner.activity.phases);
        let terms = self.cost_terms.terms.iter();
        let excesses = terms.map(|&(weight, x)| {
            (x.var(), weight as f64 * (x.orient(values[x.var()]) - store.lower(x)).max(0) as f64)
        });
        let mut ticket = learner.rng.f64() * excesses.clone().map(|term| term.1).sum::<f64>();
        excesses.into_iter().find_map(|(var, excess)| {
            ticket -= excess;
            (ticket < 0.0).then_some(var)
        })
    }
}

/// The variables of a circuit, in the order of the trip. A place that it skips stands alone.
fn route(nexts: &[View], values: &[i64]) -> Vec<usize> {
    let mut is_seen = vec![false; nexts.len()];
    let mut order = vec![];
    for first in 0..nexts.len() {
        let mut place = first;
        while is_seen.get(place) == Some(&false) {
            is_seen[place] = true;
            order.push(nexts[place].var());
            place = nexts[place].value_at(values[nexts[place].var()]) as usize;
        }
    }
    order
}

/// About `size` variables, in stretches that may wrap round the end.
fn stretches(order: &[usize], size: usize, parts: usize, rng: &mut Rng) -> Vec<usize> {
    let mut free = vec![];
    for _ in 0..parts {
        let (before, after) = order.split_at(rng.usize(..=order.len()));
        free.extend(after.iter().chain(before).take(size.div_ceil(parts)));
    }
    free
}
