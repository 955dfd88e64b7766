//! The bounds of every variable, and the trail that undoes and explains their changes.

use std::ops::Range;

use fixedbitset::FixedBitSet;

use super::representation::{Holes, Removal, Sparse};
use super::reversible::Reversibles;
use crate::literal::{Lit, LowerBounds, Signed, View};

/// A domain would have become empty. The store remembers why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Failure;

/// The result of narrowing a domain.
pub type Fallible = Result<(), Failure>;

/// Why a bound changed. Most kinds are turned into literals only if a conflict needs them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// The search chose it. Without learning, this also stands for "not recorded".
    Decision,
    Clause(u32),
    /// An edge pushed its target.
    Edge(u32),
    /// An edge became impossible, so its guard is false.
    BlockedEdge(u32),
    /// The literals from this place in `Store::reasons`, up to the next `Lit::FALSE`.
    Stored(u32),
    /// A propagator explains it on demand. This place in `Store::reasons` holds its `Deferral`.
    Deferred(u32),
}

/// What is kept of an inference whose reason is not worked out yet.
pub(super) struct Deferral {
    pub propagator: u32,
    pub hint: u32,
}

impl Deferral {
    fn word(self) -> Lit {
        Lit::from_bits(i64::from(self.propagator) << 32 | i64::from(self.hint))
    }

    pub fn read(word: Lit) -> Self {
        Deferral { propagator: (word.to_bits() >> 32) as u32, hint: word.to_bits() as u32 }
    }
}

/// One raised bound.
#[derive(Clone, Copy, Debug)]
pub struct Change {
    pub lit: Lit,
    pub old_bound: i64,
    /// The trail position of the previous change to the same signed variable.
    pub previous: u32,
    pub level: u32,
    pub reason: Reason,
}

/// The lengths of the trails when a level began.
#[derive(Clone, Copy)]
struct Level {
    changes: usize,
    removals: usize,
    reasons: usize,
    overwrites: usize,
}

pub(super) const NO_CHANGE: u32 = u32::MAX;
/// Stands in for the bounds of a variable that lives in one word.
pub(super) const IN_WORD: i64 = i64::MIN;

/// The current domains. None is ever empty: an update that would empty one fails instead.
pub struct Store {
    /// By signed variable: its lower bound, and the trail position of its last change.
    pub(super) lower: Vec<i64>,
    pub(super) latest: Vec<u32>,
    /// By variable: how it keeps holes, the value of bit 0, and its word (0 if it has none).
    pub(super) holes: Vec<Holes>,
    pub(super) bases: Vec<i64>,
    pub(super) words: Vec<u64>,
    pub(super) bitsets: Vec<FixedBitSet>,
    pub(super) sparse: Vec<Sparse>,
    pub reversibles: Reversibles,
    pub(super) trail: Vec<Change>,
    pub(super) removals: Vec<Removal>,
    pub(super) reasons: Vec<Lit>,
    levels: Vec<Level>,
    learning: bool,
    /// The guard of the running propagator, which is part of every reason that it gives.
    pub(super) guard: Lit,
    /// The running propagator.
    pub(super) running: u32,
    /// The literal that could not be made true, and the reason that called for it.
    pub(super) failure: (Lit, Reason),
    /// A clock that is the same on every run: roughly, the items visited so far.
    pub work: u64,
}

impl Store {
    pub(super) fn new(learning: bool) -> Self {
        Store {
            lower: vec![],
            latest: vec![],
            holes: vec![],
            bases: vec![],
            words: vec![],
            bitsets: vec![],
            sparse: vec![],
            reversibles: Reversibles::default(),
            trail: vec![],
            removals: vec![],
            reasons: vec![],
            levels: vec![],
            learning,
            guard: Lit::TRUE,
            running: 0,
            failure: (Lit::FALSE, Reason::Decision),
            work: 0,
        }
    }

    pub(super) fn add_variable(&mut self, min: i64, max: i64) -> View {
        self.lower.extend([min, -max]);
        self.latest.extend([NO_CHANGE; 2]);
        self.holes.push(Holes::None);
        self.bases.push(min);
        self.words.push(0);
        View::of(self.variables() - 1)
    }

    pub fn variables(&self) -> usize {
        self.holes.len()
    }

    pub fn is_learning(&self) -> bool {
        self.learning
    }

    #[inline(always)]
    pub fn lower(&self, signed: Signed) -> i64 {
        match self.lower[signed.index()] {
            IN_WORD => self.lower_of_word(signed),
            bound => bound,
        }
    }

    /// Kept apart, so that `lower` is small enough to be inlined everywhere.
    #[inline(never)]
    fn lower_of_word(&self, signed: Signed) -> i64 {
        self.lower_in_word(signed, self.words[signed.var()])
    }

    #[inline]
    pub fn min(&self, view: View) -> i64 {
        self.lower(view.signed) * i64::from(view.scale) + view.offset
    }

    #[inline]
    pub fn max(&self, view: View) -> i64 {
        -self.min(-view)
    }

    /// The view's value, if only one is left.
    #[inline]
    pub fn value(&self, view: View) -> Option<i64> {
        (self.lower(view.signed) == -self.lower(-view.signed)).then(|| self.min(view))
    }

    #[inline(always)]
    pub fn is_true(&self, lit: Lit) -> bool {
        self.lower(lit.signed()) >= lit.bound()
    }

    #[inline(always)]
    pub fn is_false(&self, lit: Lit) -> bool {
        -self.lower(-lit.signed()) < lit.bound()
    }

    /// The literal that states the view's current lower bound.
    pub fn min_lit(&self, view: View) -> Lit {
        view.signed.at_least(self.lower(view.signed))
    }

    pub fn max_lit(&self, view: View) -> Lit {
        self.min_lit(-view)
    }

    /// Makes `lit` true because the literals of `reason` are.
    #[inline]
    pub fn infer<const N: usize>(&mut self, lit: Lit, reason: [Lit; N]) -> Fallible {
        self.infer_with(lit, |_, why| why.extend(reason))
    }

    /// Makes `lit` true. `explain` runs only on a real change, and only when learning.
    #[inline]
    pub fn infer_with(
        &mut self,
        lit: Lit,
        explain: impl FnOnce(&Store, &mut Vec<Lit>),
    ) -> Fallible {
        if self.is_true(lit) {
            return Ok(());
        }
        let mut reason = Reason::Decision;
        if self.learning {
            let mut reasons = std::mem::take(&mut self.reasons);
            reason = Reason::Stored(reasons.len() as u32);
            explain(self, &mut reasons);
            // No reason has a false literal, so one can mark its end.
            reasons.extend([self.guard, Lit::FALSE]);
            self.reasons = reasons;
        }
        self.set(lit, reason)
    }

    /// Makes `lit` true. If a conflict needs the reason, the running propagator's `explain` is
    /// asked for it, with `hint`.
    #[inline]
    pub fn infer_lazily(&mut self, lit: Lit, hint: u32) -> Fallible {
        if self.is_true(lit) {
            return Ok(());
        }
        let reason = Reason::Deferred(self.reasons.len() as u32);
        if self.learning {
            self.reasons.push(Deferral { propagator: self.running, hint }.word());
        }
        self.set(lit, reason)
    }

    /// To fail is to infer what is always false.
    pub fn fail_with(&mut self, explain: impl FnOnce(&Store, &mut Vec<Lit>)) -> Fallible {
        self.infer_with(Lit::FALSE, explain)
    }

    pub fn decide(&mut self, lit: Lit) -> Fallible {
        self.set(lit, Reason::Decision)
    }

    #[inline]
    pub(super) fn set(&mut self, lit: Lit, reason: Reason) -> Fallible {
        match self.holes[lit.var()] {
            Holes::None | Holes::Literals(_) | Holes::ValueOf(_) | Holes::SparseValueOf(_) => {
                self.raise(lit, reason)
            }
            Holes::Sparse(_) | Holes::Word | Holes::Bits(_) => self.set_past_holes(lit, reason),
        }
    }

    #[inline]
    pub(super) fn raise(&mut self, lit: Lit, reason: Reason) -> Fallible {
        let index = lit.signed().index();
        let old_bound = self.lower[index];
        if lit.bound() <= old_bound {
            return Ok(());
        }
        if lit.bound() > -self.lower[index ^ 1] {
            return self.fail(lit, reason);
        }
        let previous = std::mem::replace(&mut self.latest[index], self.trail.len() as u32);
        self.lower[index] = lit.bound();
        self.trail.push(Change { lit, old_bound, previous, level: self.level() as u32, reason });
        Ok(())
    }

    pub(super) fn fail(&mut self, lit: Lit, reason: Reason) -> Fallible {
        self.failure = (lit, reason);
        Err(Failure)
    }

    /// The variable whose domain ran out in the last failure, or 0 if none did.
    pub fn emptied(&self) -> usize {
        self.failure.0.var()
    }

    /// The number of raised bounds on the trail.
    pub fn changes(&self) -> usize {
        self.trail.len()
    }

    pub fn level(&self) -> usize {
        self.levels.len()
    }

    pub fn push_level(&mut self) {
        self.levels.push(Level {
            changes: self.trail.len(),
            removals: self.removals.len(),
            reasons: self.reasons.len(),
            overwrites: self.reversibles.overwrites(),
        });
    }

    /// The changes that a return to `level` would undo.
    pub fn changes_above(&self, level: usize) -> &[Change] {
        self.levels.get(level).map_or(&[], |start| &self.trail[start.changes..])
    }

    pub fn changes_since(&self, position: usize) -> &[Change] {
        &self.trail[position..]
    }

    /// The first change of each level.
    pub fn decisions(&self) -> Vec<Lit> {
        self.levels.iter().map(|level| self.trail[level.changes].lit).collect()
    }

    /// Puts back the bounds from before the last changes, which stay on the trail until `backtrack`.
    #[inline]
    pub(super) fn rewind(&mut self, positions: Range<usize>) {
        for change in self.trail[positions].iter().rev() {
            let index = change.lit.signed().index();
            self.lower[index] = change.old_bound;
            self.latest[index] = change.previous;
        }
    }

    #[inline]
    pub(super) fn backtrack(&mut self, level: usize) {
        let Some(&start) = self.levels.get(level) else { return };
        self.rewind(start.changes..self.trail.len());
        self.trail.truncate(start.changes);
        self.restore_removals(start.removals);
        self.reasons.truncate(start.reasons);
        self.reversibles.restore(start.overwrites);
        self.levels.truncate(level);
    }

    /// Drops the history of the root level, which is never undone or explained.
    pub(super) fn forget_root(&mut self) {
        debug_assert_eq!(self.level(), 0);
        for change in self.trail.drain(..) {
            self.latest[change.lit.signed().index()] = NO_CHANGE;
        }
        self.removals.clear();
        self.reasons.clear();
        self.reversibles.forget();
    }

    /// The trail position at which a true literal became true, or `None` if it holds at the root.
    #[inline]
    pub fn position_of(&self, lit: Lit) -> Option<usize> {
        let mut position = self.latest[lit.signed().index()] as usize;
        loop {
            let change = self.trail.get(position)?;
            if change.old_bound < lit.bound() {
                return (change.level > 0).then_some(position);
            }
            position = change.previous as usize;
        }
    }
}

impl LowerBounds for Store {
    #[inline]
    fn lower(&self, signed: Signed) -> i64 {
        self.lower(signed)
    }
}
