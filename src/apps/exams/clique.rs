//! Which exams share students, and large sets of exams that all do.

use std::cmp::Reverse;

use super::problem::Problem;
use crate::clique::Adjacency;

const SEEDS: usize = 300;

/// For each exam, every other that shares students with it, and how many.
pub type Shared = Vec<Vec<(u32, i32)>>;

impl Problem {
    pub fn shared_students(&self) -> Shared {
        let (mut counts, mut met) = (vec![0; self.exams.len()], vec![]);
        let of_exam = |exam: usize| {
            let taken = self.exams[exam]
                .students
                .iter()
                .flat_map(|&student| &self.students[student as usize].exams);
            for &other in taken.filter(|&&other| other as usize != exam) {
                met.extend((counts[other as usize] == 0).then_some(other));
                counts[other as usize] += 1;
            }
            met.sort_unstable();
            met.drain(..)
                .map(|other| (other, std::mem::take(&mut counts[other as usize])))
                .collect()
        };
        (0..self.exams.len()).map(of_exam).collect()
    }
}

/// Exams that share students pairwise, and so need a period each. It is found greedily.
pub fn large_clique(shared: &Shared) -> Vec<usize> {
    let graph =
        Adjacency::new(shared.len(), |exam| shared[exam].iter().map(|pair| pair.0 as usize));
    let grow = |&seed: &usize| graph.grow_clique(seed, |_, own, all| all.intersection_count(own));
    let mut seeds: Vec<usize> = (0..shared.len()).collect();
    seeds.sort_by_key(|&exam| Reverse(shared[exam].len()));
    seeds.truncate(SEEDS.min(1 + SEEDS * 1_000_000 / shared.len().pow(2)));
    seeds.iter().map(grow).max_by_key(Vec::len).unwrap_or_default()
}
