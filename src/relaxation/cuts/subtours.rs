//! Subtours: a round trip has fewer arcs within a set of places than the set has places (Dantzig,
//! Fulkerson and Johnson, 1954). That is violated where less than two arcs cross its border, and a
//! minimum cut finds such sets (Stoer and Wagner, 1997).

use rustc_hash::FxHashMap;

use crate::literal::{LowerBounds, View};
use crate::model::Sum;
use crate::relaxation::encoding::terms_of;
use crate::relaxation::row::{INTEGRALITY_TOLERANCE, Point};

/// A set gives a cut if no more than this crosses its border.
const MAX_CROSSING: f64 = 1.98;

struct Arc {
    to: usize,
    /// 1 if the trip takes it, and 0 if not.
    is_taken: Sum,
}

pub struct Circuit {
    /// By place: the arcs that leave it.
    arcs: Vec<Vec<Arc>>,
}

/// Places that are merged into one vertex.
#[derive(Default)]
struct Group {
    places: Vec<usize>,
    /// By other group: the arcs between the two, either way.
    links: FxHashMap<usize, f64>,
}

impl Circuit {
    pub fn new(places: usize) -> Self {
        Circuit { arcs: (0..places).map(|_| vec![]).collect() }
    }

    pub fn add_arc(&mut self, from: usize, to: usize, is_taken: Sum) {
        self.arcs[from].push(Arc { to, is_taken });
    }

    pub fn arcs(&self) -> impl Iterator<Item = &Sum> {
        self.arcs.iter().flatten().map(|arc| &arc.is_taken)
    }

    pub fn drop_unused_arcs(&mut self, root: &impl LowerBounds) {
        self.arcs.iter_mut().for_each(|arcs| arcs.retain(|arc| arc.is_taken.max(root) > 0));
    }

    /// Violated sums that are at most zero.
    pub fn subtours(&self, point: &Point, steps: &mut usize) -> Vec<Sum> {
        let mut groups = self.support(point, steps);
        // A whole link lies on one side of some minimum cut.
        for group in 0..groups.len() {
            let is_whole = |(_, weight): &(&usize, &f64)| **weight > 1.0 - INTEGRALITY_TOLERANCE;
            while groups[group].links.values().sum::<f64>() > MAX_CROSSING
                && let Some((&other, _)) = groups[group].links.iter().find(is_whole)
            {
                merge(&mut groups, other, group);
            }
        }
        let mut cuts = vec![];
        let mut live = Vec::from_iter((0..groups.len()).filter(|&g| !groups[g].places.is_empty()));
        while live.len() > 1 {
            *steps += 2 * live.len() * live.len() + groups.len();
            // A group that gives a cut is set aside, so that the sets stay small and apart.
            let crossing = |group: usize| groups[group].links.values().sum::<f64>();
            let (last, before) = match live.iter().find(|&&group| crossing(group) < MAX_CROSSING) {
                Some(&group) => {
                    cuts.extend(self.cut(&groups[group].places, steps));
                    (group, None)
                }
                None => last_two(&groups, &live),
            };
            live.retain(|&group| group != last);
            if let Some(before) = before {
                merge(&mut groups, last, before);
            }
        }
        cuts
    }

    /// A group for each place.
    fn support(&self, point: &Point, steps: &mut usize) -> Vec<Group> {
        let alone = |place| Group { places: vec![place], ..Group::default() };
        let mut groups = Vec::from_iter((0..self.arcs.len()).map(alone));
        for (from, arcs) in self.arcs.iter().enumerate() {
            *steps += 100 + 4 * arcs.len();
            for &Arc { to, ref is_taken } in arcs {
                let weight = point.value(is_taken);
                if weight > INTEGRALITY_TOLERANCE && from != to {
                    *groups[from].links.entry(to).or_default() += weight;
                    *groups[to].links.entry(from).or_default() += weight;
                }
            }
        }
        groups
    }

    /// The row for a set, or for the other places if those are fewer.
    fn cut(&self, places: &[usize], steps: &mut usize) -> Option<Sum> {
        let is_small = 2 * places.len() <= self.arcs.len();
        let mut is_inside = vec![!is_small; self.arcs.len()];
        places.iter().for_each(|&place| is_inside[place] = is_small);
        let inside = Vec::from_iter((0..self.arcs.len()).filter(|&place| is_inside[place]));
        let arcs = inside.iter().flat_map(|&from| &self.arcs[from]).filter(|arc| is_inside[arc.to]);
        let terms: Vec<(i64, View)> = arcs.flat_map(|arc| terms_of(&arc.is_taken)).collect();
        *steps += 20 * terms.len();
        (inside.len() > 1).then(|| Sum::new(terms, 1 - inside.len() as i64).ok())?
    }
}

/// Orders the groups so that each is the most tightly linked to those before it. No cut between
/// the last two is smaller than the last one's own border, so they can be merged.
fn last_two(groups: &[Group], live: &[usize]) -> (usize, Option<usize>) {
    let mut attachments = vec![0.0; groups.len()];
    let mut left = live.to_vec();
    let mut before = None;
    while left.len() > 1 {
        let attachment = |place: &usize| -> f64 { attachments[left[*place]] };
        let tightest = (0..left.len()).max_by(|a, b| attachment(a).total_cmp(&attachment(b)));
        let next = left.swap_remove(tightest.unwrap_or(0));
        groups[next].links.iter().for_each(|(&other, weight)| attachments[other] += weight);
        before = Some(next);
    }
    (left[0], before)
}

fn merge(groups: &mut [Group], from: usize, into: usize) {
    let Group { places, links } = std::mem::take(&mut groups[from]);
    groups[into].places.extend(places);
    for (other, weight) in links {
        groups[other].links.remove(&from);
        if other != into {
            *groups[other].links.entry(into).or_default() += weight;
            *groups[into].links.entry(other).or_default() += weight;
        }
    }
}
