//! Guarded difference constraints, `guard → to ≥ from + weight`, run straight from the trail.

use super::store::Reason;
use super::{Fallible, Inequality, Store};
use crate::literal::{Lit, Signed};

#[derive(Clone, Copy)]
struct Edge {
    from: Signed,
    to: Signed,
    weight: i64,
    guard: Lit,
}

/// An edge as its source sees it: a copy, so that a scan reads memory in order.
#[derive(Clone, Copy)]
struct Outgoing {
    to: Signed,
    edge: u32,
    weight: i64,
    guard: Lit,
}

/// Pushes in one propagation before the first look for a cycle. Each look doubles it.
const FIRST_CYCLE_CHECK: usize = 128;

#[derive(Default)]
pub(super) struct Edges {
    edges: Vec<Edge>,
    /// Both by signed variable.
    outgoing: Vec<Vec<Outgoing>>,
    guarded: Vec<Vec<u32>>,
    pushes: usize,
}

impl Edges {
    pub fn add_variable(&mut self) {
        self.outgoing.extend([vec![], vec![]]);
        self.guarded.extend([vec![], vec![]]);
    }

    /// Adds the edge and its mirror image, which moves the upper bounds.
    pub fn add(&mut self, from: Signed, to: Signed, weight: i64, guard: Lit) {
        for (from, to) in [(from, to), (-to, -from)] {
            let edge = self.edges.len() as u32;
            self.edges.push(Edge { from, to, weight, guard });
            self.outgoing[from.index()].push(Outgoing { to, edge, weight, guard });
            if guard != Lit::TRUE {
                self.guarded[guard.signed().index()].push(edge);
            }
        }
    }

    pub fn degree(&self, signed: Signed) -> usize {
        self.outgoing[signed.index()].len() + self.guarded[signed.index()].len()
    }

    /// Every signed variable, sources before their unguarded targets where no cycle prevents it.
    /// In this order, one pass settles a chain of any length.
    pub fn topological_order(&self) -> Vec<Signed> {
        let mut waiting = vec![0u32; self.outgoing.len()];
        for edge in self.edges.iter().filter(|edge| edge.guard == Lit::TRUE) {
            waiting[edge.to.index()] += 1;
        }
        let all = (0..waiting.len()).map(Signed::from_index);
        let mut order: Vec<Signed> = all.clone().filter(|s| waiting[s.index()] == 0).collect();
        let mut next = 0;
        while let Some(&from) = order.get(next) {
            next += 1;
            for edge in self.outgoing[from.index()].iter().filter(|e| e.guard == Lit::TRUE) {
                waiting[edge.to.index()] -= 1;
                if waiting[edge.to.index()] == 0 {
                    order.push(edge.to);
                }
            }
        }
        order.extend(all.filter(|signed| waiting[signed.index()] > 0));
        order
    }

    pub fn begin_propagation(&mut self) {
        self.pushes = 0;
    }

    /// Follows the edges that leave `signed`, and those that its new bound switches on.
    #[inline]
    pub fn propagate(&mut self, store: &mut Store, signed: Signed) -> Fallible {
        let bound = store.lower(signed);
        let before = store.trail.len();
        let outgoing = &self.outgoing[signed.index()];
        store.work += outgoing.len() as u64;
        for &Outgoing { to, edge, weight, guard } in outgoing {
            let target = bound + weight;
            // One rarely taken branch is cheaper than four unpredictable ones.
            let pushes = store.is_true(guard) & (target > store.lower(to));
            let blocked = !store.is_false(guard) & (target > -store.lower(-to));
            if pushes {
                store.set(to.at_least(target), Reason::Edge(edge))?;
            } else if blocked {
                store.set(!guard, Reason::BlockedEdge(edge))?;
            }
        }
        for &edge in &self.guarded[signed.index()] {
            let Edge { from, to, weight, guard } = self.edges[edge as usize];
            let target = store.lower(from) + weight;
            if bound >= guard.bound() && target > store.lower(to) {
                store.set(to.at_least(target), Reason::Edge(edge))?;
            }
        }
        if store.trail.len() > before {
            self.pushes += 1;
            if self.pushes >= FIRST_CYCLE_CHECK && self.pushes.is_power_of_two() {
                return self.refute_cycle(store, signed);
            }
        }
        Ok(())
    }

    /// The edge that gave `signed` its current bound.
    fn parent(&self, store: &Store, signed: Signed) -> Option<&Edge> {
        match store.trail.get(store.latest[signed.index()] as usize)?.reason {
            Reason::Edge(edge) => Some(&self.edges[edge as usize]),
            _ => None,
        }
    }

    /// Fails if the pushes that led to `start` go round a cycle of positive weight, which would
    /// otherwise creep through the whole domain. A walk is no longer than the pushes that paid for it.
    #[cold]
    fn refute_cycle(&self, store: &mut Store, start: Signed) -> Fallible {
        let ancestors = |signed| {
            let first = self.parent(store, signed);
            std::iter::successors(first, |edge| self.parent(store, edge.from)).take(self.pushes)
        };
        let Some(on_cycle) = ancestors(start).nth(self.pushes - 1).map(|edge| edge.from) else {
            return Ok(());
        };
        let (mut weight, mut guards) = (0, vec![]);
        for edge in ancestors(on_cycle) {
            weight += i128::from(edge.weight);
            guards.push(edge.guard);
            if edge.from == on_cycle {
                return if weight > 0 {
                    store.fail_with(|_, why| why.extend(guards))
                } else {
                    Ok(())
                };
            }
        }
        Ok(())
    }

    /// Explains `lit`, which may be weaker than the bound that the edge pushed.
    pub fn inequality(&self, edge: u32) -> Inequality<'static> {
        let Edge { from, to, weight, guard } = self.edges[edge as usize];
        Inequality { terms: vec![(1, from), (1, -to)].into(), constant: weight, guard }
    }

    pub fn explain_push(&self, edge: u32, lit: Lit, why: &mut Vec<Lit>) {
        let Edge { from, weight, guard, .. } = self.edges[edge as usize];
        why.extend([from.at_least(lit.bound() - weight), guard]);
    }

    pub fn explain_block(&self, store: &Store, edge: u32, position: usize, why: &mut Vec<Lit>) {
        let Edge { from, to, weight, .. } = self.edges[edge as usize];
        let max = -store.before(position).lower(-to);
        why.extend([from.at_least(max + 1 - weight), (-to).at_least(-max)]);
    }
}
