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
