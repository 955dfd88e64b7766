//! A Boolean that is true exactly when a variable has a given value.

use super::Builder;
use crate::engine::{Cost, Fallible, Propagate, Store, Wake};
use crate::literal::{Lit, LowerBounds, MAX_VALUE, View};

impl Builder<'_> {
    /// The literal for `view = value`. It is made on demand, however wide the domain.
    pub(super) fn equals(&mut self, view: View, value: i64) -> Lit {
        if self.engine.store.equality(view, value).is_none() {
            self.track_values(view, 1);
        }
        let engine = &mut *self.engine;
        if let Some(equal) = engine.store.equality(view, value) {
            return equal;
        }
        let (var, underlying) = (view.var(), view.underlying(value));
        if !engine.store.tracks_values(view) {
            return engine.new_value_literal(var, underlying);
        }
        *self.equalities.entry((var, underlying)).or_insert_with(|| {
            let equal = engine.new_literal();
            let wakes = [Wake::Domain(view), Wake::Bounds(equal.signed().into())];
            engine.add_propagator(Equals { view, value, equal }, Cost::Low, Lit::TRUE, wakes);
            equal
        })
    }

    /// Whether there is learning, and each value of the view has a literal at no further cost.
    pub(super) fn has_literals(&self, view: View) -> bool {
        let store = &self.engine.store;
        store.is_learning() && (store.tracks_values(view) || store.width(view.signed) < 2)
    }

    /// Under `guard`, either view has a value only if the other has it. Returns false, and posts
    /// nothing, if their bounds would say as much.
    pub(super) fn post_same_values(&mut self, left: View, right: View, guard: Lit) -> bool {
        let store = &self.engine.store;
        if [left, right].iter().all(|view| store.width(view.signed) <= 1) {
            return false;
        }
        for (fixed, other) in [(left, right), (right, left)] {
            if let Some(value) = self.engine.store.value(fixed) {
                let equal = self.equals(other, value);
                self.engine.add_clause([!guard, equal]);
                return true;
            }
        }
        for (from, to) in [(left, right), (right, left)] {
            for value in Vec::from_iter(self.engine.store.values(from)) {
                let lits = [!guard, !self.equals(from, value), self.equals(to, value)];
                self.engine.add_clause(lits);
            }
        }
        true
    }

    /// Requires `guard →` the view has one of these values, which are in order.
    pub(super) fn restrict(&mut self, view: View, values: impl Iterator<Item = i64>, guard: Lit) {
        let engine = &mut *self.engine;
        let mut below = -MAX_VALUE - 1;
        for value in values {
            engine.add_clause([!guard, view.at_most(below), view.at_least(value)]);
            for missing in view.steps((below + 1).max(engine.store.min(view)), value - 1) {
                let Some(equal) = engine.store.value_literal(view, missing) else { break };
                engine.add_clause([!guard, !equal]);
            }
            below = value;
        }
        engine.add_clause([!guard, view.at_most(below)]);
    }

    /// Requires `guard → view ≠ value`.
    pub(super) fn exclude(&mut self, view: View, value: i64, guard: Lit) {
        self.track_values(view, 1);
        let store = &mut self.engine.store;
        if guard == Lit::TRUE && store.remove(view, value, |_, _| {}).is_err() {
            return self.engine.assert(Lit::FALSE);
        }
        let equal = self.equals(view, value);
        self.engine.add_clause([!guard, !equal]);
    }
}

/// Ties a Boolean to one bit of a domain. With learning there are no such domains.
struct Equals {
    view: View,
    value: i64,
    equal: Lit,
}

impl Propagate for Equals {
    fn propagate(&mut self, store: &mut Store) -> Fallible {
        let Equals { view, value, equal } = *self;
        if store.is_true(equal) {
            store.infer(view.at_least(value), [equal])?;
            store.infer(view.at_most(value), [equal])
        } else if store.is_false(equal) {
            store.remove(view, value, |_, why| why.push(!equal))
        } else if !store.contains(view, value) {
            store.infer_with(!equal, |store, why| why.push(store.absence(view, value)))
        } else if store.value(view).is_some() {
            store.infer_with(equal, |store, why| store.explain_value(view, why))
        } else {
            Ok(())
        }
    }
}
