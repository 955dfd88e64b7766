//! An engine under construction, with the helper variables that constraints share.

use rustc_hash::FxHashMap;

use super::tasks::Timeline;
use crate::engine::{Engine, MAX_TRACKED_SPAN};
use crate::literal::{Lit, LowerBounds, View};

/// The sizes at which an encoding gives way to one that needs less memory or time.
#[derive(Clone, Copy)]
pub struct Thresholds {
    /// Up to this many values, a Boolean for each is cheap whatever the constraint.
    pub values: i64,
    /// Past this many words in all clauses, tables get a propagator.
    pub clause_words: usize,
    /// Past this many tasks, a Boolean for each pair costs more than it gives.
    pub ordered_tasks: usize,
    /// Past this many terms, a sum is kept up to date, and not added up at each run.
    pub summed_terms: usize,
    /// Past this many items, a negated constraint gets no helper for each pair.
    pub paired_items: usize,
}

impl Thresholds {
    pub const DEFAULT: Thresholds = Thresholds {
        values: 256,
        clause_words: 16_000_000,
        ordered_tasks: 200,
        summed_terms: 32,
        paired_items: 300,
    };
}

/// Past this many variables, no more are made only to make propagation stronger.
const MAX_OPTIONAL_VARIABLES: usize = 1_200_000;
/// The same for literals in clauses.
const MAX_OPTIONAL_LITERALS: usize = 2_000_000;

pub struct Builder<'a> {
    pub engine: &'a mut Engine,
    pub(super) thresholds: Thresholds,
    /// Without learning: the Boolean for each variable and value that was asked for.
    pub(super) equalities: FxHashMap<(usize, i64), Lit>,
    /// The Booleans that were made to stand for literals.
    pub indicators: FxHashMap<Lit, View>,
    pub(super) timeline: Timeline,
}

impl<'a> Builder<'a> {
    pub fn new(engine: &'a mut Engine, thresholds: Thresholds) -> Self {
        Builder {
            engine,
            thresholds,
            equalities: FxHashMap::default(),
            indicators: FxHashMap::default(),
            timeline: Timeline::default(),
        }
    }

    /// The greatest value minus the least.
    pub(super) fn width(&self, view: View) -> i64 {
        self.engine.store.max(view) - self.engine.store.min(view)
    }

    /// Whether there is room for clauses that only make propagation stronger.
    pub(super) fn has_room_for_clauses(&self) -> bool {
        self.engine.clause_literals() < MAX_OPTIONAL_LITERALS
    }

    /// Lets a constraint on `arity` variables remove inner values of `view`, if that is worth it.
    pub(super) fn track_values(&mut self, view: View, arity: usize) {
        let store = &self.engine.store;
        let var = view.var();
        if var == 0 || store.tracks_values(view) || store.owner(var) != var {
            return;
        }
        let span = store.width(view.signed) + 1;
        if !store.is_learning() {
            if span <= MAX_TRACKED_SPAN {
                self.engine.track_all_values(var);
            }
            return;
        }
        let room = MAX_OPTIONAL_VARIABLES.saturating_sub(store.variables()) as i64;
        let most = self.thresholds.values.max(2 * arity as i64).min(MAX_TRACKED_SPAN).min(room);
        if span > most && store.size(var) <= most as u64 {
            // A few values far apart.
            for value in Vec::from_iter(store.values(View::of(var))) {
                if self.engine.store.value_literal(View::of(var), value).is_none() {
                    self.engine.new_value_literal(var, value);
                }
            }
        } else if span > 2 && span <= most {
            self.engine.track_all_values(var);
        }
    }

    /// A literal that is true exactly when both are.
    pub(super) fn both(&mut self, first: Lit, second: Lit) -> Lit {
        if self.engine.store.is_true(first) {
            return second;
        }
        if self.engine.store.is_true(second) {
            return first;
        }
        let both = self.engine.new_literal();
        self.engine.add_clause([!both, first]);
        self.engine.add_clause([!both, second]);
        self.engine.add_clause([!first, !second, both]);
        both
    }

    /// A view that is 1 when `lit` is true, and 0 otherwise.
    pub fn indicator(&mut self, lit: Lit) -> View {
        let store = &self.engine.store;
        if store.is_true(lit) || store.is_false(lit) {
            return View::constant(store.is_true(lit).into());
        }
        if let Some(view) = store.indicator(lit) {
            return view;
        }
        if let Some(&opposite) = self.indicators.get(&!lit) {
            return -opposite + 1;
        }
        *self.indicators.entry(lit).or_insert_with(|| {
            let boolean = self.engine.new_literal();
            self.engine.add_equivalence(boolean, lit);
            boolean.signed().into()
        })
    }
}
