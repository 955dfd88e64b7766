//! The moves that may shorten a critical path, each with the longest path through what it changes.

use std::ops::Range;

use fastrand::Rng;

use super::graph::{Graph, Move};

/// Consecutive operations of a machine, summed up by their longest paths. Runs join in constant
/// time, so all the estimates of Balas and Vazacopoulos (1998) for a block take linear time.
#[derive(Clone, Copy)]
struct Run {
    /// In and out along the machine.
    duration: i64,
    /// In by a job, out along the machine.
    head: i64,
    /// In along the machine, out by a job.
    tail: i64,
    /// In and out by jobs.
    through: i64,
}

impl Run {
    fn of(graph: &Graph, op: usize) -> Self {
        let head = graph.before.by_job(op);
        let tail = graph.after.by_job(op);
        let duration = graph.durations[op];
        Self {
            duration,
            head: head + duration,
            tail: duration + tail,
            through: head + duration + tail,
        }
    }

    fn then(self, next: Self) -> Self {
        Self {
            duration: self.duration + next.duration,
            head: next.head.max(self.head + next.duration),
            tail: self.tail.max(self.duration + next.tail),
            through: self.through.max(next.through).max(self.head + next.tail),
        }
    }

    /// The longest path, if the run takes the places from `first` to `last`.
    fn between(self, graph: &Graph, first: usize, last: usize) -> i64 {
        let head = graph.before.by_machine(first);
        let tail = graph.after.by_machine(last);
        self.through.max(head + self.tail).max(self.head.max(head + self.duration) + tail)
    }
}

/// A longest stretch of a critical path on one machine.
pub struct Block {
    machine: usize,
    places: Range<usize>,
}

/// Lists the blocks of a random critical path.
pub fn critical_blocks(graph: &Graph, rng: &mut Rng, blocks: &mut Vec<Block>) {
    blocks.clear();
    let before = &graph.before;
    let mut op = graph.none;
    for (last, ties) in
        graph.last_ops().filter(|&last| before.reach[last] == graph.makespan).zip(1..)
    {
        if rng.u32(..ties) == 0 {
            op = last;
        }
    }
    while op != graph.none {
        let last = op;
        while before.by_machine(op) > before.by_job(op)
            || before.by_machine(op) == before.by_job(op) && before.by_job(op) > 0 && rng.bool()
        {
            op = before.links[op].machine as usize;
        }
        let places = graph.places[op]..graph.places[last] + 1;
        blocks.push(Block { machine: graph.machine(op), places });
        op = before.links[op].job as usize;
    }
}

impl Block {
    fn ops<'a>(&self, graph: &'a Graph) -> &'a [u32] {
        &graph.sequences[self.machine][self.places.clone()]
    }

    /// N7 (Zhang, Li, Guan and Rao, 2007): an operation moves to an end of the block, or from an
    /// end into it. Returns the work done.
    pub fn shifts(&self, graph: &Graph, mut offer: impl FnMut(Move, i64)) -> usize {
        let ops = self.ops(graph);
        if ops.len() < 2 {
            return 1;
        }
        let mut shift = |early: usize, late: usize, is_later: bool, run: Run| {
            let (op, past) = if is_later { (early, late) } else { (late, early) };
            let may_close_cycle = if is_later {
                graph.may_reach(graph.after.links[op].job as usize, past)
            } else {
                graph.may_reach(past, graph.before.links[op].job as usize)
            };
            if !may_close_cycle {
                let step = Move { op, mode: graph.modes[op], place: graph.places[past] };
                offer(step, run.between(graph, early, late));
            }
        };
        let first = ops[0] as usize;
        let last = ops[ops.len() - 1] as usize;
        // No change at the very start or end of the schedule can shorten the path.
        let front_matters = graph.before.by_job(first) > 0;
        let back_matters = graph.after.by_job(last) > 0;
        if front_matters {
            let edge = Run::of(graph, first);
            let mut inner = None::<Run>;
            for op in ops[1..].iter().map(|&op| op as usize) {
                let run = Run::of(graph, op);
                let passed = inner.map_or(run, |inner| inner.then(run));
                shift(first, op, true, passed.then(edge));
                if let Some(inner) = inner {
                    shift(first, op, false, run.then(edge).then(inner));
                }
                inner = Some(passed);
            }
        }
        if back_matters {
            let edge = Run::of(graph, last);
            let mut inner = None::<Run>;
            let rest = &ops[usize::from(front_matters)..ops.len() - 1];
            for op in rest.iter().rev().map(|&op| op as usize) {
                let run = Run::of(graph, op);
                let passed = inner.map_or(run, |inner| run.then(inner));
                shift(op, last, false, edge.then(passed));
                if let Some(inner) = inner {
                    shift(op, last, true, inner.then(edge).then(run));
                }
                inner = Some(passed);
            }
        }
        ops.len()
    }

    /// An operation moves to its best place in another mode (Mastrolilli and Gambardella, 2000).
    /// Returns the work done.
    pub fn transfers(&self, graph: &Graph, mut offer: impl FnMut(Move, i64)) -> usize {
        let ends = &graph.before.reach;
        let tails = &graph.after.reach;
        let mut work = 0;
        for op in self.ops(graph).iter().map(|&op| op as usize) {
            let head = graph.before.by_job(op);
            let tail = graph.after.by_job(op);
            for (mode, choice) in graph.choices[op].iter().enumerate() {
                if choice.machine == self.machine {
                    if choice.duration < graph.durations[op] {
                        let estimate = graph.makespan - graph.durations[op] + choice.duration;
                        offer(Move { op, mode, place: graph.places[op] }, estimate);
                    }
                    continue;
                }
                // What ends later than `head` cannot precede the operation, and what has a longer
                // tail than `tail` cannot follow it. So no place tried here closes a cycle.
                let sequence = &graph.sequences[choice.machine];
                let mut place = sequence.partition_point(|&other| ends[other as usize] <= head);
                let mut best = (i64::MAX, place);
                loop {
                    let [previous, next] = graph.around(choice.machine, place);
                    best = best.min((head.max(ends[previous]) + tail.max(tails[next]), place));
                    work += 1;
                    if tails[next] <= tail {
                        break;
                    }
                    place += 1;
                }
                offer(Move { op, mode, place: best.1 }, best.0 + choice.duration);
            }
        }
        work
    }
}
