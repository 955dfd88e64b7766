//! Domains with values missing between their bounds.

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;

use super::representation::{Holes, Removal, Sparse};
use super::store::{IN_WORD, Reason};
use super::{Fallible, Store};
use crate::literal::{Lit, Signed, View};

/// The widest domain that gets a bit or a Boolean for every value.
pub const MAX_TRACKED_SPAN: i64 = 4096;

/// The declared values of `signed` just below `bound`, and at or above it.
fn declared_around(declared: &[i64], signed: Signed, bound: i64) -> (Option<i64>, i64) {
    if signed.is_negated() {
        let place = declared.partition_point(|&value| value <= -bound);
        (declared.get(place).map(|value| -value), -declared[place - 1])
    } else {
        let place = declared.partition_point(|&value| value < bound);
        (place.checked_sub(1).map(|below| declared[below]), declared[place])
    }
}

impl Store {
    pub(super) fn sparse(&self, var: usize) -> Option<&Sparse> {
        let Holes::Sparse(place) = self.holes[var] else { return None };
        Some(&self.sparse[place as usize])
    }

    /// Only for a variable that does not track all its values.
    pub(super) fn make_sparse(&mut self, var: usize) -> &mut Sparse {
        if let Holes::Sparse(place) = self.holes[var] {
            return &mut self.sparse[place as usize];
        }
        self.holes[var] = Holes::Sparse(self.sparse.len() as u32);
        self.sparse.push_mut(Sparse::default())
    }

    pub(super) fn take_sparse_literals(&mut self, var: usize) -> BTreeMap<i64, Lit> {
        let Holes::Sparse(place) = self.holes[var] else { return BTreeMap::new() };
        std::mem::take(&mut self.sparse[place as usize].literals)
    }

    fn declared(&self, var: usize) -> Option<&[i64]> {
        self.sparse(var)?.declared.as_deref()
    }

    /// Whether any inner value, once removed, stays removed.
    pub fn tracks_values(&self, view: View) -> bool {
        matches!(self.holes[view.var()], Holes::Word | Holes::Bits(_) | Holes::Literals(_))
    }

    pub fn is_word(&self, view: View) -> bool {
        self.words[view.var()] != 0
    }

    /// The values of a word's view that is only shifted, with bit 0 for `first`. They must all fit.
    #[inline]
    pub fn word_from(&self, view: View, first: i64) -> u64 {
        self.words[view.var()].rotate_left((self.bases[view.var()] + view.offset - first) as u32)
    }

    /// Moves a variable into a word or a bitset.
    pub(super) fn track_in_bits(&mut self, var: usize) {
        let view = View::of(var);
        let base = self.min(view);
        let span = (self.max(view) - base + 1) as usize;
        let offsets = self.values(view).map(|value| (value - base) as usize);
        if span <= 64 {
            self.words[var] = offsets.fold(0, |word, offset| word | 1 << offset);
            self.lower[2 * var..][..2].fill(IN_WORD);
            self.holes[var] = Holes::Word;
        } else {
            let mut bits = FixedBitSet::with_capacity(span);
            bits.extend(offsets);
            self.holes[var] = Holes::Bits(self.bitsets.len() as u32);
            self.bitsets.push(bits);
        }
        self.bases[var] = base;
    }

    #[inline]
    pub(super) fn lower_in_word(&self, signed: Signed, word: u64) -> i64 {
        let bit = if signed.is_negated() { word.ilog2() } else { word.trailing_zeros() };
        signed.orient(self.bases[signed.var()] + i64::from(bit))
    }

    #[inline]
    pub fn contains(&self, view: View, value: i64) -> bool {
        if value < self.min(view) || value > self.max(view) || !view.can_equal(value) {
            return false;
        }
        let var = view.var();
        let value = view.underlying(value);
        let offset = (value - self.bases[var]) as usize;
        match self.holes[var] {
            Holes::None | Holes::ValueOf(_) | Holes::SparseValueOf(_) => true,
            Holes::Sparse(place) => {
                let Sparse { declared, literals } = &self.sparse[place as usize];
                declared.as_ref().is_none_or(|values| values.binary_search(&value).is_ok())
                    && literals.get(&value).is_none_or(|&equal| !self.is_false(equal))
            }
            Holes::Word => self.words[var] >> offset & 1 == 1,
            Holes::Bits(set) => self.bitsets[set as usize].contains(offset),
            Holes::Literals(first) => self.max(View::of(first as usize + offset)) == 1,
        }
    }

    /// The least value of the variable that is at least `from`.
    #[inline]
    pub fn next_value(&self, var: usize, from: i64) -> Option<i64> {
        let view = View::of(var);
        if self.is_word(view) {
            let skipped = (from - self.bases[var]).clamp(0, 64) as u32;
            let rest = self.words[var].checked_shr(skipped).filter(|&rest| rest != 0)?;
            return Some(self.bases[var] + i64::from(skipped + rest.trailing_zeros()));
        }
        let mut value = from.max(self.min(view));
        while value <= self.max(view) {
            if let Some(declared) = self.declared(var) {
                value = declared_around(declared, view.signed, value).1;
            }
            if self.contains(view, value) {
                return Some(value);
            }
            value += 1;
        }
        None
    }

    /// The values left, in the order of the underlying variable.
    pub fn values(&self, view: View) -> impl Iterator<Item = i64> {
        let var = view.var();
        let first = self.next_value(var, self.min(View::of(var)));
        std::iter::successors(first, move |value| self.next_value(var, value + 1))
            .map(move |value| view.value_at(value))
    }

    /// The number of values left. In a sparse domain, it counts those that a literal rules out.
    #[inline]
    pub fn size(&self, var: usize) -> u64 {
        match self.words[var] {
            0 => self.size_outside_word(var),
            word => word.count_ones().into(),
        }
    }

    fn size_outside_word(&self, var: usize) -> u64 {
        let view = View::of(var);
        let (min, max) = (self.min(view), self.max(view));
        let offset = |value: i64| (value - self.bases[var]) as usize;
        let size = match self.holes[var] {
            Holes::Bits(set) => self.bitsets[set as usize].count_ones(offset(min)..offset(max + 1)),
            Holes::Sparse(_) if let Some(declared) = self.declared(var) => {
                let below = |end| declared.partition_point(|&value| value < end);
                below(max + 1) - below(min)
            }
            Holes::Literals(first) => {
                let possible = self.may_be_true(first as usize + offset(min));
                possible.take(offset(max + 1) - offset(min)).filter(|&may| may).count().max(1)
            }
            _ => return (max - min + 1) as u64,
        };
        size as u64
    }

    /// Raises a bound, and then moves it on to a value that is still there.
    pub(super) fn set_past_holes(&mut self, lit: Lit, reason: Reason) -> Fallible {
        let (signed, var) = (lit.signed(), lit.var());
        if self.is_true(lit) {
            return Ok(());
        }
        if self.is_false(lit) {
            return self.fail(lit, reason);
        }
        match self.holes[var] {
            Holes::Word => {
                let bit = signed.orient(lit.bound()) - self.bases[var];
                let kept = if signed.is_negated() { u64::MAX >> (63 - bit) } else { !0 << bit };
                self.keep_bits(var, kept)
            }
            Holes::Sparse(_) => {
                self.raise(lit, reason)?;
                let Some(declared) = self.declared(var) else { return Ok(()) };
                let (below, next) = declared_around(declared, signed, lit.bound());
                let past_gap = signed.at_least(below.map_or(next, |below| below + 1));
                self.infer(signed.at_least(next), [past_gap])
            }
            _ => {
                let next = (lit.bound()..).find(|&value| self.contains(signed.into(), value));
                self.raise(next.map_or(lit, |next| signed.at_least(next)), reason)
            }
        }
    }

    /// Narrows a word to the bits of `kept`.
    #[inline]
    pub(super) fn keep_bits(&mut self, var: usize, kept: u64) -> Fallible {
        let old = self.words[var];
        let new = old & kept;
        if new == 0 {
            return self.fail(Signed::of(var).at_least(i64::MAX), Reason::Decision);
        }
        self.words[var] = new;
        // Whether anything changed is too hard to predict for a branch.
        let length = self.removals.len() + usize::from(new != old);
        self.removals.push(Removal { var: var as u32, fixed: new & (new - 1) == 0, old });
        self.removals.truncate(length);
        Ok(())
    }

    /// Narrows a variable to `low..=high` as a choice of the search.
    #[inline]
    pub fn decide_range(&mut self, var: usize, low: i64, high: i64) -> Fallible {
        let view = View::of(var);
        let bit = low - self.bases[var];
        if low == high && self.is_word(view) && (0..64).contains(&bit) {
            return self.keep_bits(var, 1 << bit);
        }
        self.decide(view.at_least(low))?;
        self.decide(view.at_most(high))
    }

    /// Removes a value, unless it lies inside a domain that does not track values. So a
    /// propagator that removes values should call `Builder::track_values` when it is posted, and
    /// must also run when its variables become fixed.
    #[inline]
    pub fn remove(
        &mut self,
        view: View,
        value: i64,
        explain: impl FnOnce(&Store, &mut Vec<Lit>),
    ) -> Fallible {
        if !self.contains(view, value) {
            return Ok(());
        }
        if let Some(equal) = self.value_literal(view, value) {
            return self.infer_with(!equal, explain);
        }
        for (side, edge) in [(view, value), (-view, -value)] {
            if self.min(side) == edge {
                return self.infer_with(side.at_least(edge + 1), |store, why| {
                    why.push(side.at_least(edge));
                    explain(store, why);
                });
            }
        }
        let var = view.var();
        let bit = (view.underlying(value) - self.bases[var]) as u64;
        match self.holes[var] {
            Holes::Word => self.keep_bits(var, !(1 << bit))?,
            Holes::Bits(set) => {
                self.bitsets[set as usize].remove(bit as usize);
                self.removals.push(Removal { var: var as u32, fixed: false, old: bit });
            }
            _ => {}
        }
        Ok(())
    }

    #[inline]
    pub(super) fn restore_removals(&mut self, length: usize) {
        for removal in self.removals[length..].iter().rev() {
            let var = removal.var as usize;
            if self.words[var] != 0 {
                self.words[var] = removal.old;
            } else if let Holes::Bits(set) = self.holes[var] {
                self.bitsets[set as usize].insert(removal.old as usize);
            }
        }
        self.removals.truncate(length);
    }
}
