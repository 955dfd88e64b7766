//! Gathers `x ≠ y` on pairs into groups that all differ, whose rows are far fewer and stronger.

use rustc_hash::FxHashSet;

use crate::clique::Pairs;
use crate::literal::{Lit, View};
use crate::model::{Comparison, Kind};

/// Pairs are left out once they have this many variables.
const MAX_VARIABLES: usize = 2000;
/// No more groups are grown once they have this many pairs in all.
const MAX_GROUPED_PAIRS: usize = 2_000_000;

/// Groups that between them have each pair.
pub fn groups(constraints: &[(Lit, Kind)]) -> Vec<Vec<View>> {
    let mut pairs = Pairs::new();
    for pair in constraints.iter().filter_map(different_pair) {
        if pairs.vertices.len() < MAX_VARIABLES {
            pairs.add(pair);
        }
    }
    let graph = pairs.adjacency();
    let mut covered = FxHashSet::default();
    let mut groups = vec![];
    let mut room = MAX_GROUPED_PAIRS;
    for (seed, others) in pairs.neighbours.iter().enumerate() {
        for &other in others {
            if room > 0 && !covered.contains(&(seed, other)) {
                let group = graph.grow_clique(seed, |vertex, _, _| vertex == other);
                covered.extend(group.iter().flat_map(|&a| group.iter().map(move |&b| (a, b))));
                room = room.saturating_sub(group.len() * group.len());
                groups.push(group.into_iter().map(|vertex| pairs.vertices[vertex]).collect());
            }
        }
    }
    groups
}

fn different_pair(constraint: &(Lit, Kind)) -> Option<[View; 2]> {
    let (Lit::TRUE, Kind::Linear(sum, Comparison::NotEqual)) = constraint else { return None };
    let [(1, x), (1, y)] = sum.terms[..] else { return None };
    let is_plain = sum.constant == 0 && x.is_negated() != y.is_negated();
    is_plain.then(|| [View::of(x.var()), View::of(y.var())])
}
