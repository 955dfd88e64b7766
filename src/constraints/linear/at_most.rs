//! A sum that is at most zero: a clause, an edge or a propagator, whichever is cheapest.

use smallvec::SmallVec;

use super::Sum;
use crate::engine::{Cost, Engine, Fallible, Lit, Propagate, Signed, Store, View, Wake};

pub fn post_at_most(engine: &mut Engine, sum: Sum, guard: Lit) {
    let (sum, _) = sum.reduced(&engine.store);
    match sum.terms[..] {
        _ if sum.negated().min(&engine.store) >= 0 => {}
        _ if sum.min(&engine.store) > 0 => engine.assert(!guard),
        [(_, x)] => engine.add_clause([!guard, View::from(x).at_most(-sum.constant)]),
        [(1, x), (1, y)] => engine.add_at_most(View::from(x) + sum.constant, (-y).into(), guard),
        _ => {
            let (mut sum, store) = (sum, &engine.store);
            let reach = |&(a, x): &(i64, Signed)| a * (store.max(x.into()) - store.lower(x));
            sum.terms.sort_by_key(|term| -reach(term));
            let reaches: Vec<i64> = sum.terms.iter().map(reach).collect();
            let excess = -sum.negated().min(store);
            if sum.terms.iter().all(|&(a, _)| a >= excess) {
                // Any one term below its greatest value is enough.
                let below = sum.terms.iter().map(|&(_, x)| !x.at_least(store.max(x.into())));
                return engine.add_clause(Vec::from_iter(below.chain([!guard])));
            }
            let wakes: Vec<Signed> = sum.terms.iter().map(|&(_, x)| x).collect();
            let wakes = wakes.into_iter().chain([guard.signed()]).map(|x| Wake::Min(x.into()));
            let floors = sum.terms.iter().map(|&(_, x)| engine.store.lower(x)).collect();
            let cost = if sum.terms.len() <= 8 { Cost::Low } else { Cost::Medium };
            engine.add_propagator(AtMost { sum, floors, reaches, guard }, cost, Lit::TRUE, wakes);
        }
    }
}

/// `guard → sum ≤ 0`. It also falsifies its guard.
struct AtMost {
    sum: Sum,
    /// Each term's lower bound at the root, which needs no literal.
    floors: Vec<i64>,
    /// The most that each term can add to that. The terms are in falling order of it.
    reaches: Vec<i64>,
    guard: Lit,
}

impl Propagate for AtMost {
    fn propagate(&mut self, store: &mut Store) -> Fallible {
        if store.is_false(self.guard) {
            return Ok(());
        }
        let (slack, active) = (-self.sum.min(store), store.is_true(self.guard));
        if slack < 0 {
            return store.infer_lazily(if active { Lit::FALSE } else { !self.guard });
        }
        let terms = self.sum.terms.iter().zip(&self.reaches);
        for (&(a, x), _) in terms.take_while(|&(_, &reach)| active && reach > slack) {
            let (view, min) = (View::from(x), store.lower(x));
            if a * (store.max(view) - min) > slack {
                store.infer_lazily(view.at_most(min + slack / a))?;
            }
        }
        Ok(())
    }

    /// Shows that the negation of `lit` would break the sum, with bounds as weak as will do.
    fn explain(&self, store: &Store, lit: Lit, position: usize, why: &mut Vec<Lit>) {
        let supposed = !lit;
        let (mut excess, mut raised) = (self.sum.constant - 1, SmallVec::<_, 64>::new());
        for (&(a, x), &floor) in self.sum.terms.iter().zip(&self.floors) {
            let bound = match store.lower(x) {
                _ if x == supposed.signed() => supposed.bound(),
                now if now == floor => floor,
                _ => store.lower_before(x, position),
            };
            excess += a * bound;
            if bound > floor && x != supposed.signed() {
                raised.push((a, x.at_least(bound), a * (bound - floor)));
            }
        }
        let mut last = None;
        for &(a, bound, gain) in raised.iter().rev() {
            if gain <= excess {
                excess -= gain;
            } else {
                why.extend(last.replace((a, bound)).map(|(_, bound)| bound));
            }
        }
        why.extend(last.map(|(a, bound)| bound.signed().at_least(bound.bound() - excess / a)));
        if supposed.signed() != self.guard.signed() || supposed < self.guard {
            why.push(self.guard);
        }
    }
}
