//! Placements of queens, known only by the diagonal lines that they take.

use fearless_simd::prelude::*;

use super::vector::{MAX_WORDS, Words};

/// A set of diagonals and antidiagonals.
pub type Lines = u64;

/// The bit that marks filler at the end of a vector. It stands for no line.
pub const PADDING: Lines = 1 << 63;

/// Lines of one direction share a bit if they are this far apart.
///
/// That is harmless while neither the lines through one quadrant nor the lines that join
/// quadrants are more in number.
pub const LINES_PER_DIRECTION: usize = 31;

/// The two lines through a square of a board of side `n`, if they have `min_length` squares.
pub fn lines_through(n: usize, row: usize, column: usize, min_length: usize) -> Lines {
    let bit = |line: usize| {
        Lines::from(n - line.abs_diff(n - 1) >= min_length) << (line % LINES_PER_DIRECTION)
    };
    bit(row + column) | bit(row + n - 1 - column) << LINES_PER_DIRECTION
}

/// A list of placements with room past its end, so that whole vectors can be written to it.
#[derive(Default)]
pub struct List {
    slots: Vec<Lines>,
    len: usize,
}

impl List {
    pub fn as_slice(&self) -> &[Lines] {
        &self.slots[..self.len]
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// Makes room for `extra` placements and their padding.
    #[inline(always)]
    fn reserve(&mut self, extra: usize) {
        let needed = self.len + extra + MAX_WORDS;
        if self.slots.len() < needed {
            self.slots.resize(needed, 0);
        }
    }

    #[inline(always)]
    pub fn extend(&mut self, placements: impl ExactSizeIterator<Item = Lines>) {
        let extra = placements.len();
        self.reserve(extra);
        for (slot, placement) in self.slots[self.len..].iter_mut().zip(placements) {
            *slot = placement;
        }
        self.len += extra;
    }

    /// Pads the list to a whole number of vectors of `words` words.
    #[inline(always)]
    pub fn pad(&mut self, words: usize) {
        self.reserve(0);
        self.slots[self.len..][..words].fill(PADDING);
        self.len = self.len.next_multiple_of(words);
    }

    /// Appends every union of one of `few` with one of `padded` that shares no line with it.
    #[inline(always)]
    pub fn extend_with_unions<S: Simd, V: Words<S>>(
        &mut self,
        simd: S,
        few: &[Lines],
        padded: &[Lines],
    ) {
        self.reserve(few.len() * padded.len());
        let mut len = self.len;
        for &one in few {
            len = write_unions::<S, V>(simd, one, padded, &mut self.slots, len);
        }
        self.len = len;
    }

    /// As [`List::extend_with_unions`], for one placement and a padded range of this same list.
    #[inline(always)]
    pub fn extend_from_within<S: Simd, V: Words<S>>(
        &mut self,
        simd: S,
        one: Lines,
        padded: std::ops::Range<usize>,
    ) {
        self.reserve(padded.len());
        let (old, room) = self.slots.split_at_mut(self.len);
        self.len += write_unions::<S, V>(simd, one, &old[padded], room, 0);
    }
}

/// Writes to `out` from `end` on, and returns the new end.
#[inline(always)]
fn write_unions<S: Simd, V: Words<S>>(
    simd: S,
    one: Lines,
    padded: &[Lines],
    out: &mut [Lines],
    mut end: usize,
) -> usize {
    for others in padded.chunks_exact(V::LEN) {
        let others = V::from_slice(simd, others);
        let fits = (others & (one | PADDING)).simd_eq(0);
        (others | one).compress(fits).store_slice(&mut out[end..end + V::LEN]);
        end += fits.to_bitmask().count_ones() as usize;
    }
    end
}
