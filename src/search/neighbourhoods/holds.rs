//! What a neighbourhood keeps of the variables that it does not set free.

use super::basis::is_off;
use crate::engine::Store;
use crate::literal::{Lit, View};
use crate::model::{Comparison, Kind};
use crate::propagators::Record;
use crate::search::learning::Learner;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Hold {
    /// Their values.
    Values,
    /// The same, but a false Boolean may become true.
    Chosen,
    /// The same as `Values`, but quantities keep only their order, so that they can all move up.
    Orders,
    /// What the model's structure says.
    Structure,
}

pub struct Holds {
    /// The inequalities between two quantities that hold only under a guard.
    orders: Vec<(Lit, Kind)>,
}

/// Whether its constraints treat it as an amount, such as a time, and not as a label.
fn is_quantity(store: &Store, var: usize) -> bool {
    store.size(var) > 2 && !store.tracks_values(View::of(var))
}

impl Holds {
    pub fn new(store: &Store, record: Record) -> Self {
        let is_order = |(guard, kind): &(Lit, Kind)| {
            matches!(kind, Kind::Linear(sum, Comparison::AtMost | Comparison::Above) if sum.terms.len() == 2)
                && *guard != Lit::TRUE
                && kind.variables().all(|var| store.size(var) > 2)
        };
        Holds { orders: record.constraints.into_iter().filter(is_order).collect() }
    }

    /// Those that differ for a solution with this basis, which the learner's phases hold.
    pub fn available(&self, basis: &[usize], learner: &Learner) -> Vec<Hold> {
        let (store, values) = (&learner.engine.store, &learner.activity.phases);
        let has_off = basis.iter().any(|&var| is_off(store, var, values[var]));
        let has_quantity = basis.iter().any(|&var| is_quantity(store, var));
        let holds = [
            (Hold::Values, true),
            (Hold::Chosen, has_off),
            (Hold::Orders, has_quantity || !self.orders.is_empty()),
            (Hold::Structure, learner.structure.is_some()),
        ];
        holds.into_iter().filter_map(|(hold, applies)| applies.then_some(hold)).collect()
    }

    /// The literals to assume.
    pub fn keep(&self, hold: Hold, basis: &[usize], free: &[usize], learner: &Learner) -> Vec<Lit> {
        let (store, values) = (&learner.engine.store, &learner.activity.phases);
        let mut is_free = vec![false; values.len()];
        free.iter().for_each(|&var| is_free[var] = true);
        let mut fixed = Vec::from_iter(basis.iter().copied().filter(|&var| !is_free[var]));
        let mut lits = vec![];
        match (hold, &learner.structure) {
            (Hold::Values, _) | (Hold::Structure, None) => {}
            (Hold::Chosen, _) => fixed.retain(|&var| !is_off(store, var, values[var])),
            (Hold::Orders, _) => {
                let kept = self.orders.iter().filter(|(guard, kind)| {
                    guard.holds_at(values[guard.var()])
                        && !is_free[store.owner(guard.var())]
                        && kind.variables().all(|var| !is_free[var])
                        && kind.holds(values)
                });
                lits.extend(kept.map(|&(guard, _)| guard));
                fixed.retain(|&var| !is_quantity(store, var));
            }
            (Hold::Structure, Some(structure)) => {
                lits = structure.keep(store, values, &is_free, &mut fixed);
            }
        }
        for var in fixed {
            let (view, value) = (View::of(var), values[var]);
            match store.equality(view, value) {
                Some(equal) => lits.push(equal),
                None => lits.extend([view.at_least(value), view.at_most(value)]),
            }
        }
        lits
    }
}
