//! Tasks that cannot overlap. Each pair gets a Boolean that says which comes first: those are what
//! the search branches on and learns about.

use super::edge_finding;
use super::interval::Interval;
use super::timeline::Ordering;
use crate::literal::Lit;
use crate::propagators::Builder;

/// Over all machines. Each takes several hundred bytes.
const MAX_ORDERINGS: usize = 300_000;

/// Returns whether it ordered every pair. If not, the caller must enforce the constraint.
pub fn post(builder: &mut Builder, tasks: &[Interval], guard: Lit) -> bool {
    let is_ordered = guard == Lit::TRUE
        && tasks.len() <= builder.thresholds.ordered_tasks
        && builder.timeline.orderings.len() + tasks.len().pow(2) <= MAX_ORDERINGS;
    if is_ordered {
        for (second, &b) in tasks.iter().enumerate() {
            tasks[..second].iter().for_each(|&a| order(builder, a, b));
        }
    }
    if tasks.len() > 2 {
        edge_finding::post(builder.engine, tasks, guard);
    }
    is_ordered
}

/// Makes literals for "both take place, and `a` is first", and the same for `b`.
fn order(builder: &mut Builder, a: Interval, b: Interval) {
    let pairs = &mut builder.timeline.pairs;
    if pairs.contains(&[b, a]) || !pairs.insert([a, b]) {
        return;
    }
    let is_optional = a.active != Lit::TRUE || b.active != Lit::TRUE;
    let forward = new_ordering(builder, a, b);
    let backward = if is_optional { new_ordering(builder, b, a) } else { !forward };
    if is_optional {
        builder.engine.add_clause([!a.active, !b.active, forward, backward]);
        builder.engine.add_clause([!forward, !backward]);
        for order in [forward, backward] {
            builder.engine.add_clause([!order, a.active]);
            builder.engine.add_clause([!order, b.active]);
        }
    }
    builder.at_most(a.end, b.start, forward);
    builder.at_most(b.end, a.start, backward);
}

fn new_ordering(builder: &mut Builder, a: Interval, b: Interval) -> Lit {
    let lit = builder.engine.new_literal();
    let starts = [a.start.var(), b.start.var()];
    builder.timeline.orderings.push(Ordering { var: lit.var(), starts });
    lit
}
