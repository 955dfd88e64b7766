//! Which rows the simplex has. Few rows make quick pivots, so an inequality joins only once it is
//! violated, and leaves when it is no longer used.

use std::cmp::Reverse;

use super::Relaxation;
use super::cuts::Separator;
use super::program::Active;
use super::row::{Row, Source};
use crate::engine::Store;
use crate::literal::{LowerBounds, Signed, View};

/// A waiting row joins the program if the solution is this far outside it.
const MIN_VIOLATION: f64 = 1e-6;
/// No more join at once than this and the number that the program has.
const MIN_BATCH: usize = 100;

impl Relaxation {
    /// Returns whether there were any, among the waiting rows or else those of the circuits.
    pub(super) fn add_violated_rows(&mut self, store: &Store) -> bool {
        let mut violated = vec![];
        for (place, Row { sum, .. }) in self.waiting.iter().enumerate() {
            self.program.simplex.steps += 4 + sum.terms.len();
            if self.point.value(sum) > 0.0
                && let distance @ MIN_VIOLATION.. = self.point.distance(sum)
            {
                violated.push((distance, place));
            }
        }
        violated.sort_by(|a, b| b.0.total_cmp(&a.0));
        violated.truncate(MIN_BATCH + self.program.rows.len());
        violated.sort_unstable_by_key(|&(_, place)| Reverse(place));
        let mut rows = Vec::from_iter(violated.iter().map(|own| self.waiting.swap_remove(own.1)));
        if rows.is_empty() {
            for circuit in &self.circuits {
                let cuts = circuit.subtours(&self.point, &mut self.program.simplex.steps);
                rows.extend(cuts.into_iter().map(|sum| Row::at_most_zero(sum, Source::Cut)));
            }
        }
        self.add_rows(rows, store)
    }

    fn add_rows(&mut self, rows: Vec<Row>, store: &Store) -> bool {
        let before = self.program.rows.len();
        for row in rows.into_iter().filter_map(|row| row.simplified(&store.root())) {
            self.program.add(row, &store.root(), self.clock);
        }
        self.program.rows.len() > before
    }

    /// Adds a round of cuts that the solution violates, and returns whether there were any.
    pub fn add_cuts(&mut self, store: &mut Store) -> bool {
        if !self.is_solved() {
            return false;
        }
        let separator = Separator {
            program: &mut self.program,
            waiting: &self.waiting,
            point: &self.point,
            root: store.root(),
            accumulator: &mut self.accumulator,
        };
        let cuts = separator.find_cuts().into_iter();
        let rows = cuts.map(|sum| Row::at_most_zero(sum, Source::Cut)).collect();
        let has_cuts = self.add_rows(rows, store);
        if has_cuts {
            self.forget();
        }
        self.charge(store);
        has_cuts
    }

    /// At the root: drops the columns that are fixed, and the rows that are not tight and were in
    /// none of the last `patience` lemmas.
    pub fn tidy(&mut self, store: &mut Store, patience: u64) {
        let now = self.clock;
        self.rebuild(store, |active, is_tight| {
            !is_tight && !active.row.is_equation && active.last_used + patience <= now
        });
    }

    /// The number of lemmas so far.
    pub fn clock(&self) -> u64 {
        self.clock
    }

    /// At the root: drops the columns that are fixed, and the cuts from this time on.
    pub fn drop_cuts_since(&mut self, store: &mut Store, time: u64) {
        self.rebuild(store, |active, _| active.row.source == Source::Cut && active.added >= time);
    }

    fn rebuild(&mut self, store: &mut Store, is_unwanted: impl Fn(&Active, bool) -> bool) {
        let (open, fixed): (Vec<usize>, Vec<usize>) =
            self.variables().partition(|&var| store.width(Signed::of(var)) > 0);
        fixed.into_iter().for_each(|var| self.point.0[var] = store.min(View::of(var)) as f64);
        let removed = self.program.rebuild(open, store, is_unwanted);
        let waiting = std::mem::take(&mut self.waiting).into_iter();
        let waiting = waiting.filter_map(|row| row.simplified(store));
        self.waiting = waiting.chain(removed).filter(|row| row.source != Source::Cut).collect();
        self.program.simplex.steps += 30 * self.waiting.len();
        self.saved_basis.clear();
        self.circuits.iter_mut().for_each(|circuit| circuit.drop_unused_arcs(store));
        self.forget();
        self.charge(store);
    }

    /// Each sum that the relaxation holds to be at most zero, and whether it is a cut.
    #[cfg(test)]
    pub fn inequalities(&self) -> impl Iterator<Item = (crate::model::Sum, bool)> {
        let rows = self.program.rows.iter().map(|active| &active.row).chain(&self.waiting);
        rows.flat_map(|row| row.sides().map(|sum| (sum, row.source == Source::Cut)))
    }
}
