//! Which variables share constraints, and so are best changed together.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fastrand::Rng;
use fixedbitset::FixedBitSet;

use crate::engine::Store;
use crate::propagators::Record;
use crate::search::lists::Lists;

/// The length of a step through a constraint is random, up to this times its variables.
const LENGTH_PER_VARIABLE: u64 = 16;

pub struct Graph {
    /// By constraint.
    variables: Lists<u32>,
    /// By variable.
    constraints: Lists<u32>,
}

impl Graph {
    pub fn new(record: &Record, store: &Store) -> Self {
        let mut variables = Lists::new();
        let mut mentions = vec![];
        let mut scope = vec![];
        let mut add = |vars: &mut dyn Iterator<Item = usize>| {
            scope.clear();
            scope.extend(vars.filter(|&var| var != 0).map(|var| store.owner(var) as u32));
            scope.sort_unstable();
            scope.dedup();
            mentions.extend(scope.iter().map(|&var| (var, variables.len() as u32)));
            variables.push(scope.iter().copied());
        };
        for (guard, kind) in &record.constraints {
            add(&mut kind.variables().chain([guard.var()]));
        }
        for (lit, indicator) in &record.indicators {
            add(&mut [lit.var(), indicator.var()].into_iter());
        }
        Graph { variables, constraints: Lists::grouped(store.variables(), &mentions) }
    }

    /// Calls `visit` with variables in order of their distance from `seed`, until it returns false.
    /// Returns the work done.
    pub fn spread(&self, seed: usize, rng: &mut Rng, mut visit: impl FnMut(usize) -> bool) -> u64 {
        let mut is_visited = FixedBitSet::with_capacity(self.constraints.len());
        let mut is_queued = FixedBitSet::with_capacity(self.variables.len());
        let mut queue = BinaryHeap::new();
        let mut reached = vec![seed as u32];
        let mut distance = 0;
        let mut work = 0;
        loop {
            for var in reached.drain(..).map(|var| var as usize) {
                if is_visited.put(var) {
                    continue;
                }
                if !visit(var) {
                    return work;
                }
                work += 4 * self.constraints[var].len() as u64;
                for &constraint in &self.constraints[var] {
                    if !is_queued.put(constraint as usize) {
                        let size = self.variables[constraint as usize].len() as u64;
                        let length = rng.u64(..size * LENGTH_PER_VARIABLE);
                        queue.push((Reverse(distance + length), constraint));
                    }
                }
            }
            let Some((Reverse(next), constraint)) = queue.pop() else { return work };
            distance = next;
            reached.extend(&self.variables[constraint as usize]);
            rng.shuffle(&mut reached);
            work += 8 + reached.len() as u64;
        }
    }
}
