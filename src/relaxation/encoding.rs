//! Literals as sums of Booleans, and the rows that tie those to their variables.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::row::{Row, Source};
use crate::engine::Store;
use crate::literal::{Lit, LowerBounds, View};
use crate::model::Sum;
use crate::propagators::Builder;

/// A bound becomes the sum of the values on one side of it, if those are no more than this.
const MAX_SUMMED_VALUES: i64 = 16;

/// `Σ coefficient · view`.
pub type Terms = Vec<(i64, View)>;

/// Collects rows, whose terms may be literals.
pub struct Encoder<'a> {
    builder: Builder<'a>,
    pub rows: Vec<Row>,
    pub entries: usize,
    /// The Booleans that were made for the rows of tables.
    pub selectors: usize,
    /// By variable: the literal that a Boolean was made to stand for.
    meanings: FxHashMap<usize, Lit>,
    /// The Booleans that have the rows for their literal.
    tied: FxHashSet<usize>,
    /// The variables that have the rows for their value literals.
    encoded: FxHashSet<usize>,
}

pub fn constant(value: i64) -> (i64, View) {
    (value, View::constant(1))
}

pub fn terms_of(sum: &Sum) -> impl Iterator<Item = (i64, View)> {
    sum.terms.iter().map(|&(a, x)| (a, x.into())).chain([constant(sum.constant)])
}

impl<'a> Encoder<'a> {
    pub fn new(builder: Builder<'a>) -> Self {
        let meanings = builder.indicators.iter().map(|(&lit, view)| (view.var(), lit)).collect();
        let (tied, encoded) = Default::default();
        Encoder { builder, rows: vec![], entries: 0, selectors: 0, meanings, tied, encoded }
    }

    pub fn store(&self) -> &Store {
        &self.builder.engine.store
    }

    /// Adds `weight` if the literal is true.
    pub fn add_literal(&mut self, terms: &mut Terms, weight: i64, lit: Lit) {
        let store = self.store();
        if store.is_true(lit) {
            return terms.push(constant(weight));
        }
        if store.is_false(lit) {
            return;
        }
        if let Some(boolean) = store.indicator(lit) {
            return self.add_view(terms, weight, boolean);
        }
        let values_above = |lit: Lit| store.max(lit.signed().into()) - lit.bound() + 1;
        if values_above(!lit) < values_above(lit) {
            terms.push(constant(weight));
            return self.add_literal(terms, -weight, !lit);
        }
        let view = View::from(lit.signed());
        if store.tracks_values(view) && values_above(lit) <= MAX_SUMMED_VALUES {
            for value in lit.bound()..=store.max(view) {
                let equal = self.store().value_literal(view, value).expect("it tracks its values");
                self.add_literal(terms, weight, equal);
            }
        } else {
            terms.push((weight, self.indicator(lit)));
        }
    }

    /// Adds `weight · view`.
    fn add_view(&mut self, terms: &mut Terms, weight: i64, view: View) {
        let var = view.var();
        if let Some(&meaning) = self.meanings.get(&var)
            && let Some(step) = weight.checked_mul(view.value_at(1) - view.value_at(0))
        {
            terms.push((weight, View::constant(view.value_at(0))));
            return self.add_literal(terms, step, meaning);
        }
        let owner = self.store().owner(var);
        if owner != var && self.encoded.insert(owner) {
            self.encode_values(owner);
        }
        terms.push((weight, view));
    }

    /// The same sum, with each Boolean that stands for a literal spelt as that literal is.
    pub fn spell(&mut self, terms: impl IntoIterator<Item = (i64, View)>) -> Terms {
        let mut spelt = vec![];
        terms.into_iter().for_each(|(weight, view)| self.add_view(&mut spelt, weight, view));
        spelt
    }

    /// A Boolean for a bound within a wide domain.
    fn indicator(&mut self, lit: Lit) -> View {
        let boolean = self.builder.indicator(lit);
        if self.tied.insert(boolean.var()) {
            for (lit, boolean) in [(lit, boolean), (!lit, -boolean + 1)] {
                let view = View::from(lit.signed());
                let min = self.store().min(view);
                self.at_most_zero(vec![(lit.bound() - min, boolean), (-1, view - min)], Lit::TRUE);
            }
        }
        boolean
    }

    /// A new variable with a literal for each of so many values, from 0.
    pub fn new_label(&mut self, values: usize) -> View {
        let label = self.builder.engine.new_variable(0, values as i64 - 1);
        if values > 2 {
            self.builder.engine.track_all_values(label.var());
        }
        label
    }

    /// A new Boolean for each row, which is 1 just when the views have its values. They must have
    /// those of some row.
    pub fn select_row(&mut self, views: &[View], rows: &BTreeSet<&Vec<i64>>) -> Vec<View> {
        let engine = &mut *self.builder.engine;
        let selectors = Vec::from_iter(rows.iter().map(|_| engine.new_literal()));
        for (row, &selector) in rows.iter().zip(&selectors) {
            for (&view, &value) in views.iter().zip(*row) {
                let facts = match engine.store.equality(view, value) {
                    Some(equal) => vec![equal],
                    None => vec![view.at_least(value), view.at_most(value)],
                };
                facts.into_iter().for_each(|fact| engine.add_clause([!selector, fact]));
            }
        }
        engine.add_clause(selectors.iter().copied());
        self.selectors += selectors.len();
        selectors.iter().map(|selector| selector.signed().into()).collect()
    }

    /// At most one of a variable's value literals is true, and gives it that value.
    fn encode_values(&mut self, var: usize) {
        let (store, view) = (self.store(), View::of(var));
        let booleans = store.value_literals(var).into_iter();
        let booleans =
            Vec::from_iter(booleans.map(|(value, lit)| (value, View::from(lit.signed()))));
        let mut count = Vec::from_iter(booleans.iter().map(|&(_, boolean)| (1, boolean)));
        count.push(constant(-1));
        // The value that `side` has at least if no literal is true, less what it has.
        let shortfall = |side: View, otherwise: i64| {
            let own = |value: i64| side.signed.orient(value) - otherwise;
            let mut terms = Vec::from_iter(booleans.iter().map(|&(value, b)| (own(value), b)));
            terms.push((-1, side - otherwise));
            terms
        };
        if store.values(view).all(|value| store.value_literal(view, value).is_some()) {
            let definition = shortfall(view, store.min(view));
            self.equal_zero(count, Lit::TRUE, Source::Model);
            return self.equal_zero(definition, Lit::TRUE, Source::Definition(var));
        }
        let sides = [view, -view].map(|side| {
            let has_none = |&value: &i64| store.value_literal(side, value).is_none();
            let least = (store.min(side)..).find(has_none).expect("some value has no literal");
            shortfall(side, least)
        });
        sides.into_iter().chain([count]).for_each(|terms| self.at_most_zero(terms, Lit::TRUE));
    }

    /// `None` if it could overflow. A relaxation may leave out any row.
    pub fn sum(&self, terms: Terms) -> Option<Sum> {
        Sum::new(terms, 0).ok().filter(|sum| sum.fits(self.store()))
    }

    /// Requires `guard → terms ≤ 0`. Without the guard, they may be as large as they can: big-M.
    pub fn at_most_zero(&mut self, mut terms: Terms, guard: Lit) {
        if !self.store().is_true(guard) {
            let most = self.sum(terms.clone()).map(|sum| sum.max(self.store()));
            let Some(most @ 1..) = most else { return };
            self.add_literal(&mut terms, -most, !guard);
        }
        if let Some(sum) = self.sum(terms) {
            self.push(Row::at_most_zero(sum, Source::Model));
        }
    }

    /// Requires `guard → terms = 0`.
    pub fn equal_zero(&mut self, terms: Terms, guard: Lit, source: Source) {
        if !self.store().is_true(guard) {
            self.at_most_zero(terms.iter().map(|&(a, view)| (a, -view)).collect(), guard);
            self.at_most_zero(terms, guard);
        } else if let Some(sum) = self.sum(terms) {
            self.push(Row { sum, is_equation: true, source });
        }
    }

    fn push(&mut self, row: Row) {
        if let Some(row) = row.simplified(self.store()) {
            self.entries += row.sum.terms.len();
            self.rows.push(row);
        }
    }
}
