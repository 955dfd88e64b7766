//! Counters of N-Queens solutions. `docs/counting.md` explains the methods.

pub mod bitmask;
mod driver;
mod halves;
mod ledger;
mod resume;
mod unique;

use std::fmt;

use crate::apps::meter::{Meter, Stopped};
pub use resume::{Parts, Resumable, Shard};

/// A way to count solutions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// Backtracking on three bit masks, with mirror symmetry.
    Bitmask,
    /// Joining lists of top and bottom half boards, with all eight symmetries.
    Halves,
}

impl Method {
    /// The largest board that this method accepts.
    pub const fn max_n(self) -> usize {
        match self {
            Method::Bitmask => bitmask::MAX_COUNTED_N,
            Method::Halves => halves::MAX_N,
        }
    }

    /// The method that counts a board of side `n` soonest.
    pub const fn fastest(n: usize) -> Method {
        // On smaller boards, setting up the lists takes longer than the whole search.
        const MIN_HALVES_N: usize = 11;
        if n < MIN_HALVES_N { Method::Bitmask } else { Method::Halves }
    }
}

/// The result of a finished count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Count {
    /// The number of solutions.
    pub total: u128,
    /// The number of solutions that differ by more than a rotation or reflection, if asked for.
    pub unique: Option<u128>,
    /// Queens placed by [`Method::Bitmask`], or half boards built by [`Method::Halves`], to find
    /// the total. It depends on neither the threads nor the processor.
    pub work: u64,
}

/// A board size that a method does not accept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SizeError {
    /// The size that was asked for.
    pub n: usize,
    /// The largest size that the method accepts. The smallest is 1.
    pub max_n: usize,
}

impl SizeError {
    fn check(n: usize, max_n: usize) -> Result<(), SizeError> {
        if (1..=max_n).contains(&n) { Ok(()) } else { Err(SizeError { n, max_n }) }
    }
}

impl fmt::Display for SizeError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "this method takes N from 1 to {}, not {}", self.max_n, self.n)
    }
}

impl std::error::Error for SizeError {}

/// Counts the solutions on a board of side `n`, or returns `Ok(None)` if the meter stops it.
///
/// At least one thread runs. `progress` gets the finished fraction, which never falls and grows
/// about evenly with time.
pub fn count(
    n: usize,
    method: Method,
    unique: bool,
    threads: usize,
    meter: &Meter,
    progress: &(dyn Fn(f64) + Sync),
) -> Result<Option<Count>, SizeError> {
    SizeError::check(n, method.max_n())?;
    let run = || -> Result<Count, Stopped> {
        let total = match method {
            Method::Bitmask => driver::sum(&bitmask::Prefixes::new(n), threads, meter, progress),
            Method::Halves => driver::sum(&halves::Halves::new(n), threads, meter, progress),
        }?;
        let unique = unique.then(|| unique::from_total(n, total, threads, meter)).transpose()?;
        Ok(Count { total, unique, work: meter.work() })
    };
    Ok(run().ok())
}

/// The positions of the ones in `set`, lowest first.
#[inline(always)]
fn members(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}

/// The set of all positions below `size`, which is at most 64.
#[inline(always)]
fn full_set(size: usize) -> u64 {
    ((1u128 << size) - 1) as u64
}

#[cfg(test)]
mod tests;
