//! Tasks that cannot overlap. Each pair gets a Boolean that says which comes first: those are what
//! the search branches on and learns about.

use super::cumulative::Interval;
use super::{Builder, edge_finding};
use crate::engine::{Lit, View};

/// Past this many tasks, the pairs cost more than they give.
const MAX_ORDERED_TASKS: usize = 200;
/// Over all machines. Each takes several hundred bytes.
const MAX_ORDERINGS: usize = 300_000;

/// A Boolean that orders the two tasks with these starts.
#[derive(Clone, Copy)]
pub struct Ordering {
    pub var: usize,
    pub starts: [View; 2],
}

impl Builder {
    /// Returns whether it ordered every pair. If not, the caller must enforce the constraint.
    pub(super) fn post_disjunctive(&mut self, tasks: &[Interval], guard: Lit) -> bool {
        let ordered = guard == Lit::TRUE
            && tasks.len() <= MAX_ORDERED_TASKS
            && self.orderings.len() + tasks.len().pow(2) <= MAX_ORDERINGS;
        if ordered {
            for (second, &b) in tasks.iter().enumerate() {
                tasks[..second].iter().for_each(|&a| self.order(a, b));
            }
        }
        if tasks.len() > 2 {
            edge_finding::post(&mut self.engine, tasks, guard);
        }
        ordered
    }

    /// Makes literals for "both take place, and `a` is first", and the same for `b`.
    fn order(&mut self, a: Interval, b: Interval) {
        if self.pairs.contains(&[b, a]) || !self.pairs.insert([a, b]) {
            return;
        }
        let optional = a.active != Lit::TRUE || b.active != Lit::TRUE;
        let forward = self.new_ordering(a, b);
        let backward = if optional { self.new_ordering(b, a) } else { !forward };
        if optional {
            self.engine.add_clause([!a.active, !b.active, forward, backward]);
            self.engine.add_clause([!forward, !backward]);
            for order in [forward, backward] {
                self.engine.add_clause([!order, a.active]);
                self.engine.add_clause([!order, b.active]);
            }
        }
        self.engine.add_at_most(a.end, b.start, forward);
        self.engine.add_at_most(b.end, a.start, backward);
    }

    fn new_ordering(&mut self, a: Interval, b: Interval) -> Lit {
        let lit = self.engine.new_literal();
        self.orderings.push(Ordering { var: lit.var(), starts: [a.start, b.start] });
        lit
    }
}
