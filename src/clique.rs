//! Large sets of which all members exclude each other, found greedily.

use fixedbitset::FixedBitSet;

/// A graph in which each vertex knows its neighbours.
pub struct Adjacency(Vec<FixedBitSet>);

impl Adjacency {
    pub fn new<N: Iterator<Item = usize>>(size: usize, neighbours: impl Fn(usize) -> N) -> Self {
        let row = |vertex| {
            let mut row = FixedBitSet::with_capacity(size);
            row.extend(neighbours(vertex));
            row
        };
        Adjacency((0..size).map(row).collect())
    }

    /// A clique around `seed`, in order. It takes the candidate of most `promise`, which is given
    /// that vertex, its neighbours and all the candidates.
    pub fn grow_clique<K: Ord>(
        &self,
        seed: usize,
        promise: impl Fn(usize, &FixedBitSet, &FixedBitSet) -> K,
    ) -> Vec<usize> {
        let (mut clique, mut candidates) = (vec![seed], self.0[seed].clone());
        while let Some(next) =
            candidates.ones().max_by_key(|&v| promise(v, &self.0[v], &candidates))
        {
            clique.push(next);
            candidates.intersect_with(&self.0[next]);
        }
        clique.sort_unstable();
        clique
    }
}
