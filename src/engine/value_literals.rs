//! One Boolean per value, kept in step with the bounds. With them, every fact about a domain is a
//! bound on some variable, which is all that learning understands.

use super::representation::Holes;
use super::{Fallible, Store};
use crate::literal::{Lit, Signed, View};

impl Store {
    /// Ties `var` to the fresh Booleans from `first` on, one for each value between its bounds.
    pub(super) fn track_in_literals(&mut self, var: usize, first: usize) {
        self.bases[var] = self.min(View::of(var));
        self.holes[var] = Holes::Literals(first as u32);
        self.holes[first..].fill(Holes::ValueOf(var as u32));
    }

    /// Makes the fresh Boolean `equal` the literal of one value of a sparse variable.
    pub(super) fn add_sparse_literal(&mut self, var: usize, value: i64, equal: Lit) {
        self.make_sparse(var).literals.insert(value, equal);
        self.holes[equal.var()] = Holes::SparseValueOf(var as u32);
    }

    /// The literal for `view = value`, if there is one.
    #[inline]
    pub fn value_literal(&self, view: View, value: i64) -> Option<Lit> {
        let var = view.var();
        match self.holes[var] {
            Holes::Literals(first) if view.can_equal(value) => {
                let offset = view.underlying(value) - self.bases[var];
                let boolean = usize::try_from(offset).ok()? + first as usize;
                let is_own = self.holes.get(boolean) == Some(&Holes::ValueOf(var as u32));
                is_own.then(|| Signed::of(boolean).at_least(1))
            }
            Holes::Sparse(place) if view.can_equal(value) => {
                self.sparse[place as usize].literals.get(&view.underlying(value)).copied()
            }
            _ => None,
        }
    }

    /// The values left that have a literal, each with it.
    pub fn value_literals(&self, var: usize) -> Vec<(i64, Lit)> {
        let view = View::of(var);
        let values = match self.sparse(var) {
            Some(sparse) => Vec::from_iter(sparse.literals.keys().copied()),
            None => Vec::from_iter(self.values(view)),
        };
        let left = values.into_iter().filter(|&value| self.contains(view, value));
        left.filter_map(|value| Some((value, self.value_literal(view, value)?))).collect()
    }

    /// For each Boolean from `first` on: whether it is not false.
    #[inline]
    pub(super) fn may_be_true(&self, first: usize) -> impl Iterator<Item = bool> {
        let (bounds, _) = self.lower[Signed::of(first).index()..].as_chunks();
        bounds.iter().map(|&[_, negated_max]| negated_max < 0)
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
        if view.is_shift()
            && self.tracks_values(view)
            && let Some(first) = self.value_literal(view, min)
        {
            let values = (min..=max).zip(self.may_be_true(first.var()));
            return values.fold(0, |bits, (value, is_there)| add(bits, value, is_there));
        }
        (min..=max).fold(0, |bits, value| add(bits, value, self.contains(view, value)))
    }

    /// The variable that a value's Boolean belongs to; for any other variable, itself.
    pub fn owner(&self, var: usize) -> usize {
        match self.holes[var] {
            Holes::ValueOf(owner) | Holes::SparseValueOf(owner) => owner as usize,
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
        let view = View::of(owner);
        let equal = Signed::of(boolean).at_least(1);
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

    /// Adds true literals that describe the view's whole domain.
    pub fn explain_domain(&self, view: View, why: &mut Vec<Lit>) {
        let view = View::of(view.var());
        if self.value(view).is_some() {
            return self.explain_value(view, why);
        }
        why.extend([self.min_lit(view), self.max_lit(view)]);
        let span = self.min(view)..=self.max(view);
        if let Some(sparse) = self.sparse(view.var()) {
            let unequal = sparse.literals.range(span).map(|(_, &equal)| !equal);
            why.extend(unequal.filter(|&lit| self.is_true(lit)));
        } else if self.tracks_values(view) {
            let holes = span.filter(|&value| !self.contains(view, value));
            why.extend(holes.map(|value| self.absence(view, value)));
        }
    }
}
