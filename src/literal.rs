//! Signed variables, views and literals: the three ways to speak of a variable.

use std::fmt;
use std::ops::{Add, Neg, Not, Sub};

/// The largest magnitude of a variable's value.
pub const MAX_VALUE: i64 = 100_000_000_000;
/// The most variables in one search, helper variables included. It leaves room in a literal for
/// those that one constraint adds between two checks.
pub const MAX_VARIABLES: usize = 16_250_000;

const SIGNED_BITS: u32 = 25;
/// Lies beyond every domain, yet fits in a literal even when negated.
const OUT_OF_RANGE: i64 = 2 * MAX_VALUE;
const MAX_OFFSET: u64 = 1 << 58;
/// In a sum, the offset of a condition is multiplied by its weight, and must not overflow.
const MAX_INDICATOR_OFFSET: i64 = 2;

/// Values beyond every domain all say the same, and this one cannot overflow.
pub fn saturate(value: impl Into<i128>) -> i64 {
    value.into().clamp((-MAX_VALUE - 1).into(), (MAX_VALUE + 1).into()) as i64
}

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

    #[inline]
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

/// Whatever knows a lower bound for each signed variable.
pub trait LowerBounds {
    fn lower(&self, signed: Signed) -> i64;

    /// The greatest value minus the least.
    fn width(&self, signed: Signed) -> i64 {
        -self.lower(-signed) - self.lower(signed)
    }

    /// If the literal is open and its variable has two values near zero: the view that is 1 when
    /// it is true, and 0 when it is false.
    fn indicator(&self, lit: Lit) -> Option<View> {
        let signed = lit.signed();
        let is_boolean = self.lower(signed) == lit.bound() - 1 && self.width(signed) == 1;
        let is_near = lit.bound().abs() <= MAX_INDICATOR_OFFSET;
        (is_boolean && is_near).then(|| View::from(signed) - (lit.bound() - 1))
    }
}

/// `scale · signed + offset`: an expression that needs no variable of its own. Variable 0 is always
/// zero, so constants are views too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct View {
    pub signed: Signed,
    /// At least 1.
    pub scale: u32,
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

    /// `factor · self + offset`, unless that is too large for a view.
    pub fn affine(self, factor: i64, offset: i64) -> Option<Self> {
        let signed = if factor < 0 { -self.signed } else { self.signed };
        let scale = u32::try_from(factor.unsigned_abs()).ok()?.checked_mul(self.scale)?;
        let offset = self.offset.checked_mul(factor)?.checked_add(offset)?;
        let fits = scale > 0 && offset.unsigned_abs() <= MAX_OFFSET;
        fits.then_some(View { signed, scale, offset })
    }

    /// Whether it is only its variable plus an offset.
    pub fn is_shift(self) -> bool {
        self.scale == 1 && !self.signed.is_negated()
    }

    /// Whether it leaves room to be put through another such view.
    pub fn is_small(self) -> bool {
        self.scale <= u16::MAX.into() && self.offset.unsigned_abs() <= MAX_OFFSET >> u16::BITS >> 1
    }

    /// The same expression, once its variable is replaced by `view`.
    pub fn through(self, view: View) -> Option<Self> {
        view.affine(self.signed.orient(self.scale.into()), self.offset)
    }

    #[inline]
    pub fn at_least(self, bound: i64) -> Lit {
        self.signed.at_least(self.signed_bound(bound))
    }

    #[inline]
    pub fn at_most(self, bound: i64) -> Lit {
        (-self).at_least(-bound)
    }

    /// The least `bound` for which `self.at_least(bound)` is `lit`.
    pub fn bound_of(self, lit: Lit) -> i64 {
        debug_assert_eq!(self.signed, lit.signed());
        (lit.bound() - 1) * i64::from(self.scale) + self.offset + 1
    }

    /// The value of this view when its variable has `value`.
    #[inline]
    pub fn value_at(self, value: i64) -> i64 {
        self.signed.orient(value) * i64::from(self.scale) + self.offset
    }

    /// The value of the variable at which this view equals `value`, or else first passes it.
    #[inline]
    pub fn underlying(self, value: i64) -> i64 {
        self.signed.orient(self.signed_bound(value))
    }

    /// Whether the scale lets this view equal `value`.
    #[inline]
    pub fn can_equal(self, value: i64) -> bool {
        self.scale == 1 || (value - self.offset) % i64::from(self.scale) == 0
    }

    /// The values from `low` to `high` that the scale allows.
    pub fn steps(self, low: i64, high: i64) -> impl Iterator<Item = i64> {
        (self.value_at(self.underlying(low))..=high).step_by(self.scale as usize)
    }

    #[inline]
    fn signed_bound(self, bound: i64) -> i64 {
        if self.scale == 1 {
            return bound - self.offset;
        }
        std::hint::cold_path();
        num_integer::div_ceil(bound - self.offset, self.scale.into())
    }
}

impl From<Signed> for View {
    fn from(signed: Signed) -> Self {
        View { signed, scale: 1, offset: 0 }
    }
}

impl Neg for View {
    type Output = Self;

    fn neg(self) -> Self {
        View { signed: -self.signed, offset: -self.offset, ..self }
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

    /// The same statement, once its variable is replaced by `view`.
    pub fn through(self, view: View) -> Lit {
        (if self.signed().is_negated() { -view } else { view }).at_least(self.bound())
    }

    pub fn bound(self) -> i64 {
        self.0 >> SIGNED_BITS
    }

    /// Whether it is true when its variable has `value`.
    pub fn holds_at(self, value: i64) -> bool {
        self.signed().orient(value) >= self.bound()
    }

    /// Lets an arena of literals keep a header among them.
    pub fn from_bits(bits: i64) -> Self {
        Lit(bits)
    }

    pub fn to_bits(self) -> i64 {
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
        if self.var() == 0 {
            return write!(out, "{}", self.holds_at(0));
        }
        let relation = if self.signed().is_negated() { "≤" } else { "≥" };
        write!(out, "x{} {relation} {}", self.var(), self.signed().orient(self.bound()))
    }
}
