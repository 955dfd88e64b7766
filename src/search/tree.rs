//! The open nodes of a branch-and-bound tree, which the threads share. Between them they hold
//! every solution that is better than the best one.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BinaryHeap};

use crate::literal::{Lit, MAX_VALUE};

/// The solutions that make some literals true.
pub struct Node {
    pub lits: Box<[Lit]>,
    /// None of them costs less. That is proved.
    pub bound: i64,
    /// What its relaxation is expected to cost.
    pub estimate: f64,
}

/// The most promising is the greatest, and of equals the deepest.
impl Ord for Node {
    fn cmp(&self, other: &Self) -> Ordering {
        other.estimate.total_cmp(&self.estimate).then(self.lits.len().cmp(&other.lits.len()))
    }
}

impl PartialOrd for Node {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Node {}

/// A node that a thread is searching, and must hand back.
pub struct Loan {
    pub node: Node,
    generation: u64,
}

pub struct Tree {
    open: BinaryHeap<Node>,
    /// How many nodes have each bound, with those on loan.
    bounds: BTreeMap<i64, usize>,
    /// The literals of the open nodes.
    pub size: usize,
    /// The restarts so far, and the nodes handed back since the last.
    generation: u64,
    searched: u64,
}

impl Default for Tree {
    fn default() -> Self {
        let (open, bounds) = Default::default();
        let mut tree = Tree { open, bounds, size: 0, generation: 0, searched: 0 };
        tree.add(Node { lits: [].into(), bound: -MAX_VALUE - 1, estimate: f64::NEG_INFINITY });
        tree
    }
}

impl Tree {
    /// Goes back to the root alone, unless that would undo the search of this many nodes.
    pub fn restart_if_smaller_than(&mut self, nodes: u64) {
        if self.searched < nodes {
            *self = Tree { generation: self.generation + 1, ..Tree::default() };
        }
    }

    fn add(&mut self, node: Node) {
        *self.bounds.entry(node.bound).or_default() += 1;
        self.size += node.lits.len();
        self.open.push(node);
    }

    fn close(&mut self, node: &Node) {
        let count = self.bounds.get_mut(&node.bound).expect("it was counted");
        *count -= 1;
        if *count == 0 {
            self.bounds.remove(&node.bound);
        }
    }

    /// The most promising node that may have a solution with at most this cost.
    pub fn lend(&mut self, most: i64) -> Option<Loan> {
        loop {
            let node = self.open.pop()?;
            self.size -= node.lits.len();
            if node.bound <= most {
                return Some(Loan { node, generation: self.generation });
            }
            self.close(&node);
        }
    }

    /// Takes back the parts of a node that are left to search.
    pub fn take_back(&mut self, loan: &Loan, parts: Vec<Node>) {
        if loan.generation == self.generation {
            self.close(&loan.node);
            self.searched += 1;
            parts.into_iter().for_each(|part| self.add(part));
        }
    }

    /// `None` once no node is left.
    pub fn bound(&self) -> Option<i64> {
        self.bounds.keys().next().copied()
    }
}
