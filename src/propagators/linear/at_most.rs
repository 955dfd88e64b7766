//! A sum that is at most zero: a clause, an edge or a propagator, whichever is cheapest.

use smallvec::SmallVec;

use crate::engine::{Cost, Fallible, Inequality, Past, Propagate, Reversible, Store, Wake};
use crate::literal::{Lit, LowerBounds, MAX_VALUE, Signed, View};
use crate::model::Sum;
use crate::propagators::Builder;

/// A sum of up to this many terms runs with the cheapest propagators.
const MAX_CHEAP_TERMS: usize = 8;

/// The hint of an inference is the place of its term, or this.
const NO_TERM: u32 = u32::MAX;

impl Builder<'_> {
    /// Requires `guard → left ≤ right`.
    pub fn at_most(&mut self, left: View, right: View, guard: Lit) {
        let store = &self.engine.store;
        if store.is_false(guard) || store.max(left) <= store.min(right) {
            return;
        }
        let guard = if store.is_true(guard) { Lit::TRUE } else { guard };
        match (store.value(left), store.value(right)) {
            (Some(value), _) => self.engine.add_clause([!guard, right.at_least(value)]),
            (_, Some(value)) => self.engine.add_clause([!guard, left.at_most(value)]),
            _ if left.scale > 1 || right.scale > 1 || left.var() == right.var() => {
                let difference = Sum::new([(1, left), (-1, right)], 0);
                self.post_at_most(difference.expect("both views are in range"), guard);
            }
            _ if self.width(left) == 1 => self.boolean_at_most(left, right, guard),
            _ if self.width(right) == 1 => self.boolean_at_most(-right, -left, guard),
            _ => self.engine.add_edge(left.signed, right.signed, left.offset - right.offset, guard),
        }
    }

    /// Clauses cost nothing until they are nearly false, so they beat an edge.
    fn boolean_at_most(&mut self, boolean: View, other: View, guard: Lit) {
        for bound in self.engine.store.min(boolean)..=self.engine.store.max(boolean) {
            self.engine.add_clause([!guard, boolean.at_most(bound - 1), other.at_least(bound)]);
        }
    }

    /// Requires `guard → sum ≤ 0`.
    pub(super) fn post_at_most(&mut self, sum: Sum, guard: Lit) {
        let store = &self.engine.store;
        let sum = sum.reduced(store).sum;
        match sum.terms[..] {
            _ if sum.max(store) <= 0 => {}
            _ if sum.min(store) > 0 => self.engine.assert(!guard),
            [(_, x)] => self.engine.add_clause([!guard, View::from(x).at_most(-sum.constant)]),
            [(1, x), (1, y)] => self.at_most(View::from(x) + sum.constant, (-y).into(), guard),
            _ => self.post_long_sum(sum, guard),
        }
    }

    fn post_long_sum(&mut self, mut sum: Sum, guard: Lit) {
        let store = &mut self.engine.store;
        let range = |&(a, x): &(i64, Signed)| a * store.width(x);
        sum.terms.sort_by_key(|term| -range(term));
        let excess = sum.max(store);
        if sum.terms.iter().all(|&(a, _)| a >= excess) {
            // Any one term below its greatest value is enough.
            let below = sum.terms.iter().map(|&(_, x)| !x.at_least(store.max(x.into())));
            let clause = Vec::from_iter(below.chain([!guard]));
            return self.engine.add_clause(clause);
        }
        let ranges = sum.terms.iter().map(range).collect();
        let floors = Vec::from_iter(sum.terms.iter().map(|&(_, x)| store.lower(x)));
        let is_long = sum.terms.len() > self.thresholds.summed_terms;
        let least = sum.min(store);
        let running = is_long.then(|| RunningSum {
            least: store.reversibles.add(least),
            counted: floors.iter().map(|&floor| store.reversibles.add(floor)).collect(),
            risen: vec![],
            live: store.reversibles.add(0),
        });
        let wake = |(place, &(_, x)): (u32, &(i64, Signed))| match is_long {
            true => Wake::Notice(x.into(), place),
            false => Wake::Min(x.into()),
        };
        let wakes = (0..).zip(&sum.terms).map(wake).chain([Wake::Min(guard.signed().into())]);
        let wakes = Vec::from_iter(wakes);
        let cost = if sum.terms.len() <= MAX_CHEAP_TERMS { Cost::Low } else { Cost::Medium };
        let propagator = AtMost { sum, floors, least_at_floors: least, ranges, running, guard };
        self.engine.add_propagator(propagator, cost, Lit::TRUE, wakes);
    }

    /// A new variable that is at least `least`, and at least the sum. `None` if it could overflow.
    pub fn new_upper_sum(&mut self, views: &[View], least: i64) -> Option<View> {
        let store = &self.engine.store;
        let mut sum = Sum::new(views.iter().map(|&view| (1, view)), 0).ok()?;
        if !sum.fits(store) || least.abs().max(sum.max(store).abs()) > MAX_VALUE {
            return None;
        }
        let total = self.engine.new_variable(least, sum.max(store));
        sum.terms.push((1, -total.signed));
        self.post_at_most(sum, Lit::TRUE);
        Some(total)
    }
}

/// `guard → sum ≤ 0`. It minds its own guard, which is quicker than to be probed.
struct AtMost {
    sum: Sum,
    /// Each term's lower bound at the root, which needs no literal.
    floors: Vec<i64>,
    least_at_floors: i64,
    /// The most that each term can add to that. The terms are in falling order of it.
    ranges: Vec<i64>,
    /// Only for a long sum.
    running: Option<RunningSum>,
    guard: Lit,
}

/// The least value of the sum, and by term the lower bound that it includes.
struct RunningSum {
    least: Reversible,
    counted: Vec<Reversible>,
    /// The first `live` of these are the terms above their floors. A reason needs no others.
    risen: Vec<u32>,
    live: Reversible,
}

impl Propagate for AtMost {
    fn notice(&mut self, store: &mut Store, places: &[u32]) {
        let Some(RunningSum { least, counted, risen, live }) = &mut self.running else { return };
        let mut total = store.reversibles.get(*least);
        risen.truncate(store.reversibles.get(*live) as usize);
        for &place in places {
            let (a, x) = self.sum.terms[place as usize];
            let lower = store.lower(x);
            let before = store.reversibles.replace(counted[place as usize], lower);
            total += a * (lower - before);
            let floor = &mut self.floors[place as usize];
            if store.level() == 0 {
                self.least_at_floors += a * (lower - std::mem::replace(floor, lower));
            } else if before == *floor && lower > before {
                risen.push(place);
            }
        }
        store.reversibles.replace(*least, total);
        store.reversibles.replace(*live, risen.len() as i64);
        store.work += 2 * places.len() as u64;
    }

    fn propagate(&mut self, store: &mut Store) -> Fallible {
        if store.is_false(self.guard) {
            return Ok(());
        }
        let slack = match &self.running {
            Some(running) => -store.reversibles.get(running.least),
            None => -self.sum.min(store),
        };
        let is_active = store.is_true(self.guard);
        if slack < 0 {
            return store.infer_lazily(if is_active { Lit::FALSE } else { !self.guard }, NO_TERM);
        }
        if !is_active {
            return Ok(());
        }
        let mut visited = 0;
        let terms = self.sum.terms.iter().zip(&self.ranges);
        for (&(a, x), _) in terms.take_while(|&(_, &range)| range > slack) {
            if a * store.width(x) > slack {
                store.infer_lazily(View::from(x).at_most(store.lower(x) + slack / a), visited)?;
            }
            visited += 1;
        }
        // The queue charges for the terms of a short sum.
        store.work += if self.running.is_some() { visited.into() } else { 0 };
        Ok(())
    }

    fn inequality(&self) -> Option<Inequality<'_>> {
        Some(Inequality {
            terms: self.sum.terms[..].into(),
            constant: self.sum.constant,
            guard: self.guard,
        })
    }

    /// Shows that the negation of `lit` would break the sum, with bounds as weak as will do.
    fn explain(&self, past: Past, lit: Lit, place: u32, why: &mut Vec<Lit>) {
        struct Raised {
            place: u32,
            bound: Lit,
            /// What it adds to the sum, beyond its floor.
            gain: i64,
        }
        let supposed = !lit;
        let gain = |place: u32, bound: i64| {
            self.sum.terms[place as usize].0 * (bound - self.floors[place as usize])
        };
        // How much the sum could fall and still be positive.
        let mut excess = self.least_at_floors - 1;
        if place != NO_TERM {
            excess += gain(place, supposed.bound());
        }
        let mut raised = SmallVec::<Raised, 64>::new();
        let mut note = |other: u32| {
            let (x, floor) = (self.sum.terms[other as usize].1, self.floors[other as usize]);
            let bound = past.lower_from(x, floor);
            if bound > floor && other != place {
                excess += gain(other, bound);
                raised.push(Raised {
                    place: other,
                    bound: x.at_least(bound),
                    gain: gain(other, bound),
                });
            }
        };
        match &self.running {
            Some(RunningSum { risen, live, .. }) => {
                for &other in &risen[..past.store.reversibles.get(*live) as usize] {
                    note(other);
                }
                raised.sort_unstable_by_key(|term| term.place);
            }
            None => (0..self.sum.terms.len() as u32).for_each(note),
        }
        // Small terms are left out while the excess lasts, and the rest of it weakens the largest.
        let mut largest: Option<&Raised> = None;
        for term in raised.iter().rev() {
            if term.gain <= excess {
                excess -= term.gain;
            } else if let Some(smaller) = largest.replace(term) {
                why.push(smaller.bound);
            }
        }
        if let Some(&Raised { place, bound, .. }) = largest {
            let (coefficient, _) = self.sum.terms[place as usize];
            why.push(bound.signed().at_least(bound.bound() - excess / coefficient));
        }
        if supposed.signed() != self.guard.signed() || supposed < self.guard {
            why.push(self.guard);
        }
    }
}
