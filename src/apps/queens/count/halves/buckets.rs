//! Sorts placements by a few well-chosen lines.

use fearless_simd::prelude::*;

use super::block::MAX_TABLE_LINES;
use super::lines::Lines;
use super::vector::{Words, extract_bits, transpose};
use crate::queens::count::members;

/// The lines by which both lists are sorted.
pub struct Key {
    pub lines: Lines,
    /// The lines as single bits of a packed key, from the fewest clashes to the most.
    bits: [usize; MAX_TABLE_LINES],
}

impl Key {
    /// The `len` lines of `contested` on which samples of the two lists clash most.
    #[inline(always)]
    pub fn choose<S: Simd, V: Words<S>>(
        simd: S,
        a: &[Lines],
        b: &[Lines],
        contested: Lines,
        len: usize,
    ) -> Key {
        let mut key = Key { lines: 0, bits: [0; MAX_TABLE_LINES] };
        if len == 0 {
            return key;
        }
        let (in_a, in_b) = (sample::<S, V>(simd, a), sample::<S, V>(simd, b));
        // The line rides in the low bits of its number of clashes.
        let mut ranked = [0; 64];
        for (slot, line) in ranked.iter_mut().zip(members(contested)) {
            let clashes =
                in_a[line].count_ones().reduce_sum() * in_b[line].count_ones().reduce_sum();
            *slot = (clashes * 64) as u32 + line as u32;
        }
        let ranked = &mut ranked[..contested.count_ones() as usize];
        ranked.sort_unstable();
        let chosen = &ranked[ranked.len().saturating_sub(len)..];
        key.lines = chosen.iter().map(|entry| 1 << (entry % 64)).sum();
        for (bit, entry) in key.bits.iter_mut().zip(chosen) {
            *bit = extract_bits(simd, 1 << (entry % 64), key.lines) as usize;
        }
        key
    }
}

/// For each line, a vector of its users among one block of placements from all over `list`.
#[inline(always)]
fn sample<S: Simd, V: Words<S>>(simd: S, list: &[Lines]) -> [V; 64] {
    let mut rows = [V::splat(simd, 0); 64];
    for (index, row) in rows.iter_mut().enumerate() {
        for (lane, word) in row.as_mut_slice().iter_mut().enumerate() {
            *word = list[(index * V::LEN + lane) * list.len() / (64 * V::LEN)];
        }
    }
    transpose(&mut rows);
    rows
}

/// A list sorted by key.
#[derive(Default)]
pub struct Buckets<T> {
    sorted: Vec<T>,
    /// Each placement's position within its bucket.
    places: Vec<u32>,
    sizes: Vec<u32>,
    starts: Vec<u32>,
}

impl<T: Copy + Default> Buckets<T> {
    /// A counting sort, which keeps `encode` of each placement.
    #[inline(always)]
    pub fn sort(
        &mut self,
        simd: impl Simd,
        list: &[Lines],
        key: &Key,
        encode: impl Fn(Lines) -> T,
    ) {
        let key_lines = key.lines;
        let buckets = 1 << key.lines.count_ones();
        if self.sorted.len() < list.len() {
            self.sorted.resize(list.len(), T::default());
            self.places.resize(list.len(), 0);
        }
        self.sizes.clear();
        self.sizes.resize(buckets, 0);
        self.starts.resize(buckets, 0);
        let (sorted, sizes, starts) =
            (&mut self.sorted[..], &mut self.sizes[..], &mut self.starts[..]);
        if key_lines == 0 {
            (sizes[0], starts[0]) = (list.len() as u32, 0);
            for (slot, &lines) in sorted.iter_mut().zip(list) {
                *slot = encode(lines);
            }
            return;
        }
        // Noting the places now frees the second pass from waiting on its own writes.
        for (&lines, place) in list.iter().zip(&mut self.places) {
            let size = &mut sizes[extract_bits(simd, lines, key_lines) as usize];
            *place = *size;
            *size += 1;
        }
        // In Gray code order, a block that spans two buckets loses only one common line.
        let mut bucket = 0;
        let mut start = 0;
        for step in 0..buckets {
            if step > 0 {
                bucket ^= key.bits[step.trailing_zeros() as usize];
            }
            starts[bucket] = start;
            start += sizes[bucket];
        }
        for (&lines, place) in list.iter().zip(&self.places) {
            let start = starts[extract_bits(simd, lines, key_lines) as usize];
            sorted[(start + place) as usize] = encode(lines);
        }
    }

    /// The whole list, bucket after bucket.
    #[inline(always)]
    pub fn all(&self) -> &[T] {
        &self.sorted[..self.sizes.iter().sum::<u32>() as usize]
    }

    /// The placements whose key lines pack to `key`.
    #[inline(always)]
    pub fn bucket(&self, key: usize) -> &[T] {
        &self.sorted[self.starts[key] as usize..][..self.sizes[key] as usize]
    }
}
