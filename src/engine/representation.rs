//! The ways in which the store keeps a domain, beside its bounds.

use std::collections::BTreeMap;

use crate::literal::Lit;

/// How a variable keeps its holes. Only variables whose constraints remove values pay for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Holes {
    /// Bounds only: removing an inner value has no effect.
    None,
    /// Bounds, and what this place in `Store::sparse` knows of single values.
    Sparse(u32),
    /// One bit per value in a word, from which the bounds are derived.
    Word,
    /// One bit per value in `Store::bitsets`, beside the bounds.
    Bits(u32),
    /// One Boolean per value, from this variable on, so that learning can speak of holes.
    Literals(u32),
    /// Not a kind of hole: marks a Boolean that stands for one value of this variable.
    ValueOf(u32),
    /// The same for a `Sparse` variable.
    SparseValueOf(u32),
}

/// The single values of a domain that may be of any width.
#[derive(Default)]
pub(super) struct Sparse {
    /// If the domain was declared with holes: its values, in order. The bounds skip to them.
    pub declared: Option<Box<[i64]>>,
    /// The literals for `variable = value` that constraints have asked for.
    pub literals: BTreeMap<i64, Lit>,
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
