//! The way from a node of the tree to where its search is now. What the search has yet to do is the
//! other side of each decision on the way, and the end of the way.

use super::tree::Node;
use crate::literal::Lit;

/// The level of a run's assumptions, which are the node's literals.
const NODE_LEVEL: usize = 1;

/// A decision, and what is known of its two sides.
pub struct Fork {
    pub taken: Lit,
    /// Proved for both.
    pub bound: i64,
    pub estimate: f64,
    pub other_estimate: f64,
}

struct Level {
    fork: Fork,
    /// What conflicts have shown to follow from this decision and those before.
    learnt: Vec<Lit>,
}

/// It has the first levels of the trail, as far as they are forks.
#[derive(Default)]
pub struct Path {
    learnt_at_node: Vec<Lit>,
    levels: Vec<Level>,
}

impl Path {
    /// Notes a decision that is made from this level.
    pub fn descend(&mut self, level: usize, fork: Fork) {
        if level == NODE_LEVEL + self.levels.len() {
            self.levels.push(Level { fork, learnt: vec![] });
        }
    }

    /// Notes a return to this level, at which `lit` turned out to be true.
    pub fn learn(&mut self, level: usize, lit: Lit) {
        let depth = level.saturating_sub(NODE_LEVEL);
        if depth <= self.levels.len() {
            self.levels.truncate(depth);
            self.levels
                .last_mut()
                .map_or(&mut self.learnt_at_node, |last| &mut last.learnt)
                .push(lit);
        }
    }

    /// Splits the node at no more than this many forks.
    pub fn into_nodes(self, node: &Node, forks: usize) -> Vec<Node> {
        let mut lits = [&node.lits, &self.learnt_at_node[..]].concat();
        let (mut bound, mut estimate) = (node.bound, node.estimate);
        let mut nodes = vec![];
        for Level { fork, learnt } in self.levels.into_iter().take(forks) {
            bound = bound.max(fork.bound);
            estimate = fork.estimate;
            let other = strongest([&lits[..], &[!fork.taken]].concat());
            nodes.push(Node { lits: other, bound, estimate: fork.other_estimate });
            lits.push(fork.taken);
            lits.extend(learnt);
        }
        nodes.push(Node { lits: strongest(lits), bound, estimate });
        nodes
    }
}

/// One literal for each bound.
fn strongest(mut lits: Vec<Lit>) -> Box<[Lit]> {
    lits.sort_unstable_by_key(|lit| (lit.signed(), -lit.bound()));
    lits.dedup_by_key(|lit| lit.signed());
    lits.into()
}

#[test]
fn each_solution_of_a_node_is_in_just_one_part() {
    use crate::literal::View;

    for seed in crate::seeds(200) {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let solution = [0, rng.i64(0..5), rng.i64(0..5), rng.i64(0..5)];
        let holds = |lit: &Lit| lit.holds_at(solution[lit.var()]);
        let true_lit = |rng: &mut fastrand::Rng| {
            let lit = View::of(rng.usize(1..4)).at_least(rng.i64(1..5));
            if holds(&lit) { lit } else { !lit }
        };
        let node = Node { lits: [true_lit(rng)].into(), bound: 0, estimate: 0.0 };
        let (mut path, mut decisions) = (Path::default(), vec![]);
        for _ in 0..rng.usize(..12) {
            let lit = if rng.u8(..4) == 0 { !true_lit(rng) } else { true_lit(rng) };
            if rng.u8(..4) > 0 {
                let fork = Fork { taken: lit, bound: 0, estimate: 0.0, other_estimate: 0.0 };
                path.descend(NODE_LEVEL + decisions.len(), fork);
                decisions.push(lit);
            } else {
                decisions.truncate(rng.usize(..=decisions.len()));
                // What is learnt holds wherever the decisions do.
                let learnt = if decisions.iter().all(holds) { true_lit(rng) } else { lit };
                path.learn(NODE_LEVEL + decisions.len(), learnt);
            }
        }
        let parts = path.into_nodes(&node, rng.usize(..10));
        assert_eq!(parts.iter().filter(|part| part.lits.iter().all(holds)).count(), 1, "{seed}");
    }
}
