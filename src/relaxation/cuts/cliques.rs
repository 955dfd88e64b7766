//! Cliques: of Booleans that exclude each other in pairs, at most one is true (Padberg, 1973).

use rustc_hash::FxHashSet;

use crate::clique::Pairs;
use crate::literal::{LowerBounds, Signed, View};
use crate::model::Sum;
use crate::relaxation::row::{INTEGRALITY_TOLERANCE, Point, is_fractional};

const MAX_VERTICES: usize = 2000;
const MAX_EDGES: usize = 200_000;

/// The violated cuts from sums that are at most zero.
pub fn find(sums: &[Sum], point: &Point, root: &impl LowerBounds, steps: &mut usize) -> Vec<Sum> {
    let pairs = conflicts(sums, point, root);
    let (booleans, graph) = (&pairs.vertices, pairs.adjacency());
    let heights = Vec::from_iter(booleans.iter().map(|&x| point.height(x, root)));
    let mut seen = FxHashSet::default();
    let mut cuts = vec![];
    for (seed, others) in pairs.neighbours.iter().enumerate() {
        // Floats that are not negative are in the order of their bits.
        let clique = graph.grow_clique(seed, |vertex, _, _| heights[vertex].to_bits());
        *steps += clique.len() * (others.len() + booleans.len() / 16);
        let total: f64 = clique.iter().map(|&vertex| heights[vertex]).sum();
        if total > 1.0 + INTEGRALITY_TOLERANCE && seen.insert(clique.clone()) {
            let members = clique.into_iter().map(|vertex| booleans[vertex]);
            cuts.extend(Sum::new(members.map(|x| (1, View::from(x) - root.lower(x))), -1));
        }
    }
    cuts
}

/// Pairs of Booleans that are not whole, and cannot both be high.
fn conflicts(sums: &[Sum], point: &Point, root: &impl LowerBounds) -> Pairs<Signed> {
    let mut pairs = Pairs::new();
    let mut edges = 0;
    for sum in sums {
        let capacity = -sum.min(root);
        let is_open = |&&(_, x): &&(i64, Signed)| root.width(x) == 1 && is_fractional(point.of(x));
        let mut terms = Vec::from_iter(sum.terms.iter().filter(is_open).copied());
        terms.sort_unstable_by(|a, b| b.cmp(a));
        for (place, &(a, x)) in terms.iter().enumerate() {
            for &(_, y) in terms[..place].iter().take_while(|&&(b, _)| a + b > capacity) {
                if edges == MAX_EDGES || pairs.vertices.len() >= MAX_VERTICES {
                    return pairs;
                }
                pairs.add([x, y]);
                edges += 1;
            }
        }
    }
    pairs
}
