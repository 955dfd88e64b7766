//! Signed variables, views and literals: the three ways to speak of a variable.

use std::fmt;
use std::ops::{Add, Neg, Not, Sub};

/// The largest magnitude of a variable's value.
pub const MAX_VALUE: i64 = 100_000_000_000;
/// The most variables in one search, helper variables included.
pub const MAX_VARIABLES: usize = 1 << (SIGNED_BITS - 1);

const SIGNED_BITS: u32 = 25;
/// Lies beyond every domain, yet fits in a literal even when negated.
const OUT_OF_RANGE: i64 = 2 * MAX_VALUE;

/// A variable or its negation. The upper bound of `x` is minus the lower bound of `-x`, so the
/// engine deals in lower bounds only.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Signed(u32);

impl Signed {
    pub fn of(var: usize) -> Self {
        Self::from_index(2 * var)
    }

    pub fn from_index(index: usize) -> Self {
        Signed(index as u32)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub fn var(self) -> usize {
        self.index() / 2
    }

    pub fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    /// Converts between a value of the variable and a value of `self`, either way.
    pub fn orient(self, value: i64) -> i64 {
        if self.is_negated() { -value } else { value }
    }

    pub fn at_least(self, bound: i64) -> Lit {
        Lit(bound.clamp(-OUT_OF_RANGE, OUT_OF_RANGE) << SIGNED_BITS | i64::from(self.0))
    }
}

impl Neg for Signed {
    type Output = Self;

    fn neg(self) -> Self {
        Signed(self.0 ^ 1)
    }
}

/// A signed variable plus an offset. Variable 0 is always zero, so constants are views too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct View {
    pub signed: Signed,
    pub offset: i64,
}

impl View {
    pub fn of(var: usize) -> Self {
        Signed::of(var).into()
    }

    pub fn constant(value: i64) -> Self {
        Self::of(0) + value
    }

    pub fn var(self) -> usize {
        self.signed.var()
    }

    pub fn at_least(self, bound: i64) -> Lit {
        self.signed.at_least(bound - self.offset)
    }

    pub fn at_most(self, bound: i64) -> Lit {
        (-self).at_least(-bound)
    }

    /// The value of the underlying variable at which this view equals `value`.
    pub fn underlying(self, value: i64) -> i64 {
        self.signed.orient(value - self.offset)
    }
}

impl From<Signed> for View {
    fn from(signed: Signed) -> Self {
        View { signed, offset: 0 }
    }
}

impl Neg for View {
    type Output = Self;

    fn neg(self) -> Self {
        View { signed: -self.signed, offset: -self.offset }
    }
}

impl Add<i64> for View {
    type Output = Self;

    fn add(self, offset: i64) -> Self {
        View { offset: self.offset + offset, ..self }
    }
}

impl Sub<i64> for View {
    type Output = Self;

    fn sub(self, offset: i64) -> Self {
        self + -offset
    }
}

/// The statement `signed ≥ bound`, in eight bytes. Of two literals on one signed variable, the
/// greater is the stronger.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Lit(i64);

impl Lit {
    pub const TRUE: Lit = Lit(0);
    pub const FALSE: Lit = Lit(1 << SIGNED_BITS | 1);

    pub fn signed(self) -> Signed {
        Signed(self.0 as u32 & ((1 << SIGNED_BITS) - 1))
    }

    pub fn var(self) -> usize {
        self.signed().var()
    }

    pub fn bound(self) -> i64 {
        self.0 >> SIGNED_BITS
    }

    /// Lets the clause arena keep a count among its literals.
    pub(super) fn from_bits(bits: i64) -> Self {
        Lit(bits)
    }

    pub(super) fn to_bits(self) -> i64 {
        self.0
    }
}

impl Not for Lit {
    type Output = Self;

    fn not(self) -> Self {
        Lit((1 - self.bound()) << SIGNED_BITS | i64::from((-self.signed()).0))
    }
}

impl fmt::Debug for Lit {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let relation = if self.signed().is_negated() { "≤" } else { "≥" };
        write!(out, "x{} {relation} {}", self.var(), self.signed().orient(self.bound()))
    }
}
