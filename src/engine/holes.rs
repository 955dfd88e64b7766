//! Domains with values missing between their bounds.

use fixedbitset::FixedBitSet;

use super::store::{IN_WORD, Reason};
use super::{Fallible, Lit, Signed, Store, View};

/// The widest domain in which single values can be removed.
pub const MAX_TRACKED_SPAN: i64 = 4096;

/// How a variable keeps its holes. Only variables whose constraints remove values pay for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Holes {
    /// Bounds only: removing an inner value has no effect.
    None,
    /// Like `None`, but the bounds skip to the declared values in `Store::lists`.
    Listed(u32),
    /// One bit per value in a word, from which the bounds are derived.
    Word,
    /// One bit per value in `Store::bitsets`, beside the bounds.
    Bits(u32),
    /// One Boolean per value, from this variable on, so that learning can speak of holes.
    Literals(u32),
    /// Not a kind of hole: marks a Boolean that stands for one value of this variable.
    ValueOf(u32),
}

/// One narrowed word, or one value taken from a bitset.
#[derive(Clone, Copy, Debug)]
pub(super) struct Removal {
    pub var: u32,
    /// Whether this left a word with a single value.
    pub fixed: bool,
    /// The old word, or the bit's index.
    pub old: u64,
}

impl Store {
    pub(super) fn list_values(&mut self, var: usize, sorted: &[i64]) {
        self.holes[var] = Holes::Listed(self.lists.len() as u32);
        self.lists.push(sorted.into());
    }

    /// Whether an inner value, once removed, stays removed.
    pub fn tracks_values(&self, view: View) -> bool {
        matches!(self.holes[view.var()], Holes::Word | Holes::Bits(_) | Holes::Literals(_))
    }

    pub fn is_word(&self, view: View) -> bool {
        self.words[view.var()] != 0
    }

    /// The values of a word's view that is not negated, with bit 0 for `first`. They must all fit.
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
        if value < self.min(view) || value > self.max(view) {
            return false;
        }
        let (var, value) = (view.var(), view.underlying(value));
        let offset = (value - self.bases[var]) as usize;
        match self.holes[var] {
            Holes::None | Holes::ValueOf(_) => true,
            Holes::Listed(list) => self.lists[list as usize].binary_search(&value).is_ok(),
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
        let (from, max) = (from.max(self.min(view)), self.max(view));
        match self.holes[var] {
            _ if from > max => None,
            Holes::Listed(list) => Some(self.listed_around(list, view.signed, from).1),
            _ => (from..=max).find(|&value| self.contains(view, value)),
        }
    }

    /// The values left, in the order of the underlying variable.
    pub fn values(&self, view: View) -> impl Iterator<Item = i64> {
        let var = view.var();
        let first = self.next_value(var, self.min(View::of(var)));
        std::iter::successors(first, move |value| self.next_value(var, value + 1))
            .map(move |value| view.signed.orient(value) + view.offset)
    }

    #[inline]
    pub fn size(&self, var: usize) -> u64 {
        match self.words[var] {
            0 => self.size_outside_word(var),
            word => word.count_ones().into(),
        }
    }

    fn size_outside_word(&self, var: usize) -> u64 {
        let view = View::of(var);
        let (min, max, base) = (self.min(view), self.max(view), self.bases[var]);
        let size = match self.holes[var] {
            Holes::Bits(set) => self.bitsets[set as usize]
                .count_ones((min - base) as usize..(max - base + 1) as usize),
            Holes::Listed(list) => {
                let up_to = |end| self.lists[list as usize].partition_point(|&value| value < end);
                up_to(max + 1) - up_to(min)
            }
            Holes::Literals(first) => {
                let [from, to] =
                    [min, max + 1].map(|value| 2 * (first as usize + (value - base) as usize));
                self.lower[from..to]
                    .as_chunks::<2>()
                    .0
                    .iter()
                    .filter(|bounds| bounds[1] < 0)
                    .count()
                    .max(1)
            }
            _ => return (max - min + 1) as u64,
        };
        size as u64
    }

    /// The declared values of `signed` just below `bound`, and at or above it.
    fn listed_around(&self, list: u32, signed: Signed, bound: i64) -> (Option<i64>, i64) {
        let list = &self.lists[list as usize];
        if signed.is_negated() {
            let place = list.partition_point(|&value| value <= -bound);
            (list.get(place).map(|value| -value), -list[place - 1])
        } else {
            let place = list.partition_point(|&value| value < bound);
            (place.checked_sub(1).map(|below| list[below]), list[place])
        }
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
            Holes::Listed(list) => {
                self.raise(lit, reason)?;
                let (below, next) = self.listed_around(list, signed, lit.bound());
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
        let (view, bit) = (View::of(var), low - self.bases[var]);
        if low == high && self.is_word(view) && (0..64).contains(&bit) {
            return self.keep_bits(var, 1 << bit);
        }
        self.decide(view.at_least(low))?;
        self.decide(view.at_most(high))
    }

    /// Removes a value, unless it lies inside a domain that does not track values. So a
    /// propagator that removes values must also run when its variables become fixed.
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
