//! The domains as they were at an earlier point of the trail, which is what a lazy reason may cite.

use super::Store;
use super::store::NO_CHANGE;
use crate::literal::{Lit, LowerBounds, Signed, View};

#[derive(Clone, Copy)]
pub struct Past<'a> {
    /// As it is now.
    pub store: &'a Store,
    position: usize,
}

impl Store {
    /// The domains just before the change at trail position `position`.
    #[inline]
    pub fn before(&self, position: usize) -> Past<'_> {
        Past { store: self, position }
    }

    /// The domains before the first decision.
    #[inline]
    pub fn root(&self) -> Past<'_> {
        self.before(self.changes() - self.changes_above(0).len())
    }

    /// A true literal that rules out a value which the view no longer has.
    #[inline]
    pub fn absence(&self, view: View, value: i64) -> Lit {
        self.before(usize::MAX).absence(view, value)
    }
}

impl Past<'_> {
    #[inline]
    pub fn lower(self, signed: Signed) -> i64 {
        let mut bound = self.store.lower(signed);
        let mut latest = self.store.latest[signed.index()];
        while latest != NO_CHANGE && latest as usize >= self.position {
            let change = &self.store.trail[latest as usize];
            bound = change.old_bound;
            latest = change.previous;
        }
        bound
    }

    /// Like `lower`, and quicker if the bound is still `floor`, which it had at the root.
    #[inline]
    pub fn lower_from(self, signed: Signed, floor: i64) -> i64 {
        if self.store.lower(signed) == floor { floor } else { self.lower(signed) }
    }

    #[inline]
    pub fn is_true(self, lit: Lit) -> bool {
        self.lower(lit.signed()) >= lit.bound()
    }

    /// A literal that was true, and ruled out a value which the view no longer had.
    #[inline]
    pub fn absence(self, view: View, value: i64) -> Lit {
        if let Some(equal) = self.store.value_literal(view, value)
            && self.is_true(!equal)
        {
            return !equal;
        }
        let sides = [view.at_least(value + 1), view.at_most(value - 1)];
        // A value between the bounds, with no false literal, was never declared.
        sides.into_iter().find(|&side| self.is_true(side)).unwrap_or(Lit::TRUE)
    }
}

impl LowerBounds for Past<'_> {
    #[inline]
    fn lower(&self, signed: Signed) -> i64 {
        Past::lower(*self, signed)
    }
}
