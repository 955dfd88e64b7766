//! Cuts: rows that every whole solution meets, and the relaxation's solution does not. Floating
//! point chooses them, and each is derived in integers from rows and the bounds at the root.

mod cliques;
mod covers;
mod gomory;
mod implied_bounds;
mod paths;
mod rounding;
mod subtours;

pub use subtours::Circuit;

use rustc_hash::FxHashMap;

use super::exact::Accumulator;
use super::program::Program;
use super::row::{Point, Row, Source, is_fractional, length};
use crate::engine::Past;
use crate::model::Sum;

/// A cut must remove a ball of this radius around the solution.
const MIN_DEPTH: f64 = 1e-4;
/// The cosine above which a cut adds little to a deeper one.
const MAX_PARALLELISM: f64 = 0.9;
/// The cuts of one round have at most so many entries: these, and as many for each column.
const ENTRIES_PER_ROUND: usize = 2000;
const ENTRIES_PER_COLUMN: usize = 2;
const MAX_CUTS: usize = 500;

pub struct Separator<'a> {
    pub program: &'a mut Program,
    pub waiting: &'a [Row],
    pub point: &'a Point,
    pub root: Past<'a>,
    pub accumulator: &'a mut Accumulator,
}

impl Separator<'_> {
    /// Sums that are at most zero.
    pub fn find_cuts(mut self) -> Vec<Sum> {
        let rows = self.program.rows.iter().map(|active| &active.row).chain(self.waiting);
        let is_promising = |row: &&Row| {
            row.source != Source::Cut
                && row.sum.terms.iter().any(|&(_, x)| is_fractional(self.point.of(x)))
        };
        let sides = Vec::from_iter(rows.filter(is_promising).flat_map(Row::sides));
        self.program.simplex.steps += sides.iter().map(|sum| 30 * sum.terms.len()).sum::<usize>();

        let (point, root) = (self.point, &self.root);
        let mut cuts = cliques::find(&sides, point, root, &mut self.program.simplex.steps);
        for side in &sides {
            cuts.extend(covers::find(side, point, root));
            cuts.extend(implied_bounds::find(side, point, root));
        }
        cuts.extend(self.round_paths());
        cuts.extend(self.round_tableau());
        self.select(cuts)
    }

    /// The waiting rows are numbered after the program's.
    fn row(&self, place: usize) -> &Row {
        row_at(self.program, self.waiting, place)
    }

    /// The deepest cuts that point in different directions.
    fn select(&mut self, cuts: Vec<Sum>) -> Vec<Sum> {
        let cuts = cuts.into_iter().filter(|cut| cut.fits(&self.root));
        let mut cuts = Vec::from_iter(cuts.map(|cut| (self.point.distance(&cut), cut)));
        cuts.retain(|&(depth, _)| depth > MIN_DEPTH);
        cuts.sort_by(|a, b| b.0.total_cmp(&a.0));

        let mut room = ENTRIES_PER_ROUND + ENTRIES_PER_COLUMN * self.program.variables.len();
        let mut chosen: Vec<Sum> = vec![];
        // By variable: the chosen cuts that have it, and its entry in their unit vectors.
        let mut entries = FxHashMap::<usize, Vec<(usize, f64)>>::default();
        for (_, cut) in cuts {
            if cut.terms.len() > room || chosen.len() == MAX_CUTS {
                continue;
            }
            let length = length(&cut);
            let unit = cut.terms.iter().map(|&(a, x)| (x.var(), x.orient(a) as f64 / length));
            let mut cosines = vec![0.0; chosen.len()];
            for (var, entry) in unit.clone() {
                let others = entries.get(&var).map_or(&[][..], Vec::as_slice);
                others.iter().for_each(|&(other, theirs)| cosines[other] += entry * theirs);
                self.program.simplex.steps += 10 + others.len();
            }
            if cosines.iter().all(|&cosine| cosine < MAX_PARALLELISM) {
                unit.for_each(|(var, own)| {
                    entries.entry(var).or_default().push((chosen.len(), own))
                });
                room -= cut.terms.len();
                chosen.push(cut);
            }
        }
        chosen
    }
}

fn row_at<'a>(program: &'a Program, waiting: &'a [Row], place: usize) -> &'a Row {
    program.rows.get(place).map_or_else(|| &waiting[place - program.rows.len()], |own| &own.row)
}
