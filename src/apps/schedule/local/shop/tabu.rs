//! Picks the best move that does not undo a recent one.

use fastrand::Rng;

use super::graph::{Graph, Move};
use super::moves::{Block, critical_blocks};

const SLOT_BITS: u32 = 12;

/// A move may not restore the order of two operations, or the mode of one, that was lately given
/// up. These features are hashed: a collision only forbids a move needlessly.
pub struct Tabu {
    forbidden_until: Box<[u64; 1 << SLOT_BITS]>,
    now: u64,
    blocks: Vec<Block>,
}

fn slot(first: usize, second: usize) -> usize {
    let key = (first as u64) << 32 | second as u64;
    (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - SLOT_BITS)) as usize
}

/// The slots of each feature that a move gives up, and of the one that it brings instead.
fn changes(graph: &Graph, Move { op, mode, place }: Move) -> impl Iterator<Item = [usize; 2]> {
    let from = graph.places[op];
    let sequence = &graph.sequences[graph.machine(op)];
    let new_mode = (mode != graph.modes[op])
        .then(|| [graph.modes[op], mode].map(|mode| slot(op, graph.none + mode)));
    let passed = match new_mode {
        Some(_) => &[],
        None if place > from => &sequence[from + 1..=place],
        None => &sequence[place..from],
    };
    new_mode.into_iter().chain(passed.iter().map(move |&other| {
        let (first, second) =
            if place > from { (op, other as usize) } else { (other as usize, op) };
        [slot(first, second), slot(second, first)]
    }))
}

impl Tabu {
    pub fn new() -> Self {
        Self { forbidden_until: Box::new([0; _]), now: 0, blocks: vec![] }
    }

    /// Makes one move, unless there is none. A tabu move is allowed if it promises to beat
    /// `record`. Returns the work done.
    pub fn step(&mut self, graph: &mut Graph, record: i64, rng: &mut Rng) -> Option<usize> {
        self.now += 1;
        critical_blocks(graph, rng, &mut self.blocks);
        let mut best = None;
        let mut best_cost = i64::MAX;
        let mut ties = 0;
        let mut any = None;
        let mut refused = 0;
        let mut offer = |step: Move, estimate: i64| {
            let added_load = graph.choices[step.op][step.mode].duration - graph.durations[step.op];
            let cost = estimate + added_load;
            if cost > best_cost {
                return;
            }
            let is_tabu = |[_, brought]: [usize; 2]| self.forbidden_until[brought] > self.now;
            if estimate >= record && changes(graph, step).any(is_tabu) {
                refused += 1;
                if rng.u32(..refused) == 0 {
                    any = Some(step);
                }
                return;
            }
            ties = if cost < best_cost { 1 } else { ties + 1 };
            if rng.u32(..ties) == 0 {
                (best, best_cost) = (Some(step), cost);
            }
        };
        let mut work = 0;
        for block in &self.blocks {
            work += 25 * block.shifts(graph, &mut offer) + 10 * block.transfers(graph, &mut offer);
        }
        let step = best.or(any)?;
        let until = self.now + rng.u64(4..=12);
        changes(graph, step).for_each(|[given_up, _]| self.forbidden_until[given_up] = until);
        Some(work + 2 * graph.apply(step))
    }
}
