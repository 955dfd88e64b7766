//! Summary rows, which are not work but pass their links on to the rows under them.

use anyhow::{Result, ensure};
use rustc_hash::FxHashSet;

use super::columns::{AFTER, TASK};
use super::links::Tie;
use super::network::Network;
use super::{MAX_MODES, hierarchy};

const MAX_DEPTH: usize = 100;

/// By row of the network.
pub struct Outline {
    parents: Vec<Option<u32>>,
    children: Vec<Vec<u32>>,
    /// The rows from here on were removed by `--where`.
    counted: usize,
}

impl Outline {
    pub fn read(network: &Network) -> Result<Self> {
        let parents = hierarchy::parents(network)?;
        let mut children = vec![vec![]; parents.len()];
        for (row, parent) in parents.iter().enumerate() {
            parent.iter().for_each(|&parent| children[parent as usize].push(row as u32));
        }
        let outline = Outline { parents, children, counted: network.table.row_count() };
        let is_too_deep = |&row: &usize| outline.lineage(row).nth(MAX_DEPTH).is_some();
        if let Some(row) = (0..outline.parents.len()).find(is_too_deep) {
            let cause =
                format!("this row is under itself, or under more than {MAX_DEPTH} summaries");
            return Err(network.rows[row].get(&TASK).error(cause));
        }
        Ok(outline)
    }

    pub fn is_summary(&self, row: usize) -> bool {
        self.children.get(row).is_some_and(|children| !children.is_empty())
    }

    pub fn is_work(&self, row: usize) -> bool {
        row < self.counted && !self.is_summary(row)
    }

    /// A row, and the summaries above it.
    pub fn lineage(&self, row: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(row), |&row| {
            self.parents.get(row)?.map(|parent| parent as usize)
        })
    }

    /// The rows under one that are not summaries, or else itself.
    fn leaves(&self, row: usize) -> Vec<usize> {
        if !self.is_summary(row) {
            return vec![row];
        }
        self.children[row].iter().flat_map(|&child| self.leaves(child as usize)).collect()
    }

    /// The ties between rows of work that say the same. A summary ends with its last row, and a
    /// row that was removed takes no time but keeps the order round it.
    pub fn flatten(&self, network: &Network, ties: Vec<Tie>) -> Result<Vec<Tie>> {
        if ties.iter().all(|tie| self.is_work(tie.before) && self.is_work(tie.after)) {
            return Ok(ties);
        }
        let mut incoming = vec![vec![]; network.rows.len()];
        ties.into_iter().for_each(|tie| incoming[tie.after].push(tie));
        let mut flat = vec![];
        let mut work = 0;
        for after in (0..self.counted).filter(|&row| self.is_work(row)) {
            let mut open: Vec<Tie> = self.inherited(after, &incoming).collect();
            let mut seen = FxHashSet::default();
            while let Some(tie) = open.pop() {
                let refuse = |cause| network.rows[tie.after].get(&AFTER).error(cause);
                if tie.is_to_end && self.is_summary(tie.after) {
                    return Err(refuse(
                        "FF and SF cannot lead to a summary: link the last task under it",
                    ));
                }
                if self.is_work(tie.before) {
                    flat.push(Tie { after, ..tie });
                } else if seen.insert(Tie { after, ..tie }) {
                    open.extend(self.look_through(tie, &incoming).map_err(refuse)?);
                }
                work += 1;
                ensure!(
                    work + open.len() <= MAX_MODES,
                    "too many links pass through summaries or removed rows"
                );
            }
        }
        Ok(flat)
    }

    /// The ties into a row, and into the summaries above it.
    fn inherited(&self, row: usize, incoming: &[Vec<Tie>]) -> impl Iterator<Item = Tie> {
        self.lineage(row).flat_map(|outer| &incoming[outer]).copied()
    }

    /// What stands for a tie from a summary, or from a row that was removed.
    fn look_through(&self, tie: Tie, incoming: &[Vec<Tie>]) -> Result<Vec<Tie>, &'static str> {
        if !self.is_summary(tie.before) {
            let earlier = self.inherited(tie.before, incoming);
            return Ok(earlier.map(|earlier| earlier.then(tie)).collect());
        }
        if tie.most.is_some() {
            return Err("a longest wait cannot count from a summary: name a task under it");
        }
        if !tie.is_from_start {
            return Ok(self
                .leaves(tie.before)
                .into_iter()
                .map(|before| Tie { before, ..tie })
                .collect());
        }
        match self.first_leaves(tie.before, incoming)[..] {
            [before] => Ok(vec![Tie { before, ..tie }]),
            _ => {
                Err("SS and SF cannot count from a summary that has several first tasks: name one")
            }
        }
    }

    /// The leaves of a summary that follow nothing else in it.
    fn first_leaves(&self, summary: usize, incoming: &[Vec<Tie>]) -> Vec<usize> {
        let follows_within = |tie: Tie| {
            !tie.is_to_end
                && tie.least >= 0
                && self.lineage(tie.before).any(|outer| outer == summary)
        };
        let mut leaves = self.leaves(summary);
        leaves.retain(|&leaf| !self.inherited(leaf, incoming).any(follows_within));
        leaves
    }
}
