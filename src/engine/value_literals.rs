//! One Boolean per value, kept in step with the bounds. With them, every fact about a domain is a
//! bound on some variable, which is all that learning understands.

use super::holes::Holes;
use super::{Fallible, Lit, Signed, Store, View};

impl Store {
    /// Ties `var` to the fresh Booleans from `first` on, one for each value between its bounds.
    pub(super) fn track_in_literals(&mut self, var: usize, first: usize) {
        self.bases[var] = self.min(View::of(var));
        self.holes[var] = Holes::Literals(first as u32);
        self.holes[first..].fill(Holes::ValueOf(var as u32));
    }

    /// The literal for `view = value`, if the variable has such literals.
    #[inline]
    pub fn value_literal(&self, view: View, value: i64) -> Option<Lit> {
        let Holes::Literals(first) = self.holes[view.var()] else { return None };
        let offset = view.underlying(value) - self.bases[view.var()];
        let boolean = usize::try_from(offset).ok()? + first as usize;
        (self.holes.get(boolean) == Some(&Holes::ValueOf(view.var() as u32)))
            .then(|| Signed::of(boolean).at_least(1))
    }

    /// A literal that means `view = value` within the present domain, if one exists already.
    pub fn equality(&self, view: View, value: i64) -> Option<Lit> {
        if !self.contains(view, value) {
            return Some(Lit::FALSE);
        }
        self.value_literal(view, value)
            .or((value == self.min(view)).then(|| view.at_most(value)))
            .or((value == self.max(view)).then(|| view.at_least(value)))
    }

    /// The values of a view, which lie from 0 to 63, as bits.
    pub fn value_bits(&self, view: View) -> u64 {
        let (min, max) = (self.min(view), self.max(view));
        let add = |bits: u64, value: i64, is_there: bool| bits | u64::from(is_there) << value;
        match self.value_literal(view, min).filter(|_| !view.signed.is_negated()) {
            Some(first) => (min..=max)
                .zip(self.lower[2 * first.var()..].as_chunks::<2>().0)
                .fold(0, |bits, (value, bounds)| add(bits, value, bounds[1] < 0)),
            None => (min..=max).fold(0, |bits, value| add(bits, value, self.contains(view, value))),
        }
    }

    /// The variable that a value's Boolean belongs to; for any other variable, itself.
    pub fn owner(&self, var: usize) -> usize {
        match self.holes[var] {
            Holes::ValueOf(owner) => owner as usize,
            _ => var,
        }
    }

    /// Passes a raised bound on, from a variable to its Booleans or back.
    #[inline]
    pub(super) fn sync_value_literals(&mut self, signed: Signed, old_bound: i64) -> Fallible {
        match self.holes[signed.var()] {
            Holes::Literals(_) => self.sync_from_bound(signed.into(), old_bound),
            Holes::ValueOf(owner) => self.sync_from_boolean(signed.var(), owner as usize),
            _ => Ok(()),
        }
    }

    fn sync_from_bound(&mut self, side: View, old_min: i64) -> Fallible {
        for value in (old_min..self.min(side)).rev() {
            let Some(equal) = self.value_literal(side, value) else { break };
            self.infer(!equal, [side.at_least(value + 1)])?;
        }
        self.skip_false_values(side)
    }

    fn sync_from_boolean(&mut self, boolean: usize, owner: usize) -> Fallible {
        let Holes::Literals(first) = self.holes[owner] else { return Ok(()) };
        let value = self.bases[owner] + (boolean - first as usize) as i64;
        let (view, equal) = (View::of(owner), Signed::of(boolean).at_least(1));
        for (side, edge) in [(view, value), (-view, -value)] {
            if self.is_true(equal) {
                self.infer(side.at_least(edge), [equal])?;
            } else if self.min(side) == edge {
                self.skip_false_values(side)?;
            }
        }
        Ok(())
    }

    fn skip_false_values(&mut self, side: View) -> Fallible {
        while let Some(equal) = self.value_literal(side, self.min(side)) {
            let min = self.min(side);
            if min == self.max(side) {
                return self.infer(equal, [side.at_least(min), side.at_most(min)]);
            }
            if !self.is_false(equal) {
                break;
            }
            self.infer(side.at_least(min + 1), [side.at_least(min), !equal])?;
        }
        Ok(())
    }

    /// Adds true literals that imply the value of a fixed view.
    pub fn explain_value(&self, view: View, why: &mut Vec<Lit>) {
        match self.value_literal(view, self.min(view)).filter(|&equal| self.is_true(equal)) {
            Some(equal) => why.push(equal),
            None => why.extend([self.min_lit(view), self.max_lit(view)]),
        }
    }

    /// A true literal that rules out a value which the view no longer has.
    pub fn absence(&self, view: View, value: i64) -> Lit {
        match self.value_literal(view, value).filter(|&equal| self.is_false(equal)) {
            Some(equal) => !equal,
            None if value < self.min(view) => view.at_least(value + 1),
            None if value > self.max(view) => view.at_most(value - 1),
            // The value was never declared.
            None => Lit::TRUE,
        }
    }

    /// Adds true literals that describe the view's whole domain.
    pub fn explain_domain(&self, view: View, why: &mut Vec<Lit>) {
        if self.value(view).is_some() {
            return self.explain_value(view, why);
        }
        why.extend([self.min_lit(view), self.max_lit(view)]);
        if self.tracks_values(view) {
            let holes = (self.min(view)..=self.max(view)).filter(|&v| !self.contains(view, v));
            why.extend(holes.map(|value| self.absence(view, value)));
        }
    }
}
