//! Large sets of which all members exclude each other, found greedily.

use std::hash::Hash;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

/// A graph in the making. Its vertices are numbered as they first occur.
pub struct Pairs<V> {
    numbers: FxHashMap<V, usize>,
    pub vertices: Vec<V>,
    pub neighbours: Vec<Vec<usize>>,
}

impl<V: Copy + Eq + Hash> Pairs<V> {
    pub fn new() -> Self {
        Pairs { numbers: FxHashMap::default(), vertices: vec![], neighbours: vec![] }
    }

    /// The two must differ.
    pub fn add(&mut self, pair: [V; 2]) {
        let [first, second] = pair.map(|vertex| {
            *self.numbers.entry(vertex).or_insert_with(|| {
                self.vertices.push(vertex);
                self.neighbours.push(vec![]);
                self.vertices.len() - 1
            })
        });
        self.neighbours[first].push(second);
        self.neighbours[second].push(first);
    }

    pub fn adjacency(&self) -> Adjacency {
        Adjacency::new(self.vertices.len(), |vertex| self.neighbours[vertex].iter().copied())
    }
}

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
