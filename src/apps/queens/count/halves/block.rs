//! Tests one placement against a whole block of others at once.
//!
//! A block has a placement for each bit of a vector. Tables give the members that avoid any given
//! lines, so the test takes one look-up in each table.

use fearless_simd::prelude::*;

use super::lines::{Lines, PADDING};
use super::vector::{MAX_WORDS, Words, deposit_bits, extract_bits, transpose};
use crate::queens::count::{full_set, members};

/// The number of look-ups in a test.
pub const TABLES: usize = 4;

/// A placement to test against blocks, as an offset in words into each table.
pub type Probe = [u16; TABLES];
const OFFSET_BITS: usize = u16::BITS as usize;

/// The most lines that one table can cover.
pub const MAX_TABLE_LINES: usize = OFFSET_BITS - MAX_WORDS.ilog2() as usize;

/// For each subset of some lines, a vector of the block's members that avoid them all.
///
/// Any offset is in bounds, so look-ups need no check. Pages that go unused cost no memory.
type Table = [u64; TABLE_WORDS];
const TABLE_WORDS: usize = (1 << OFFSET_BITS) + MAX_WORDS;

/// How some lines are dealt to the tables.
#[derive(Clone, Copy)]
pub struct Layout {
    lines: Lines,
    lines_by_table: [Lines; TABLES],
    /// The bits of a probe that stand for the lines, with its offsets read as one word.
    probe_bits: u64,
}

impl Layout {
    #[inline(always)]
    pub fn new<S: Simd, V: Words<S>>(simd: S, lines: Lines) -> Self {
        let per_table = (lines.count_ones() as usize).div_ceil(TABLES);
        let mut layout = Layout { lines, lines_by_table: [0; TABLES], probe_bits: 0 };
        for (table, own) in layout.lines_by_table.iter_mut().enumerate() {
            *own = deposit_bits(simd, full_set(per_table) << (table * per_table), lines);
            layout.probe_bits |= (full_set(per_table) * V::LEN as u64) << (table * OFFSET_BITS);
        }
        layout
    }

    #[inline(always)]
    pub fn probe(self, simd: impl Simd, placement: Lines) -> Probe {
        let offsets =
            deposit_bits(simd, extract_bits(simd, placement, self.lines), self.probe_bits);
        std::array::from_fn(|table| (offsets >> (table * OFFSET_BITS)) as u16)
    }
}

/// Room for the tables of one block.
pub struct Tables {
    words: Vec<u64>,
}

impl Default for Tables {
    fn default() -> Self {
        Tables { words: vec![0; (TABLES + 1) * TABLE_WORDS + MAX_WORDS] }
    }
}

impl Tables {
    /// Makes a block of `placements`, with one more table for `key_lines`.
    #[inline(always)]
    pub fn fill<S: Simd, V: Words<S>>(
        &mut self,
        simd: S,
        placements: &[Lines],
        layout: Layout,
        key_lines: Lines,
    ) -> Block<'_> {
        // Aligned vectors never straddle two cache lines.
        let aligned =
            self.words.as_ptr().align_offset(size_of::<[u64; MAX_WORDS]>()).min(MAX_WORDS);
        let (tables, _) = self.words[aligned..].as_chunks_mut::<TABLE_WORDS>();
        let [tables @ .., key_table]: &mut [Table; TABLES + 1] =
            tables.try_into().expect("as allocated");
        let users = users_by_line::<S, V>(simd, placements);
        for (table, lines) in tables.iter_mut().zip(layout.lines_by_table) {
            fill_table(simd, table, &users, lines);
        }
        fill_table(simd, key_table, &users, key_lines);
        Block { tables, key_table }
    }
}

/// Up to one placement for each bit of a vector, ready for tests.
pub struct Block<'a> {
    tables: &'a [Table; TABLES],
    key_table: &'a Table,
}

impl Block<'_> {
    /// The members that avoid the `subset`-th subset of the key lines, in rising order.
    #[inline(always)]
    pub fn avoiding<S: Simd, V: Words<S>>(&self, simd: S, subset: usize) -> V {
        V::from_slice(simd, &self.key_table[subset * V::LEN..][..V::LEN])
    }

    /// The members that `probe` fits, key lines aside.
    #[inline(always)]
    fn fits<S: Simd, V: Words<S>>(&self, simd: S, probe: &Probe) -> V {
        let mut fits = V::splat(simd, !0);
        for (table, &offset) in self.tables.iter().zip(probe) {
            fits &= V::from_slice(simd, &table[usize::from(offset)..][..V::LEN]);
        }
        fits
    }

    /// Lane by lane, the number of pairs of a probe and one of `candidates` that fit.
    #[inline(always)]
    pub fn count_fits<S: Simd, V: Words<S>>(&self, simd: S, candidates: V, probes: &[Probe]) -> V {
        // Harley and Seal's method: adders, which are cheap, leave one population count in four.
        let [mut ones, mut twos, mut fours] = [V::splat(simd, 0); 3];
        let (groups, rest) = probes.as_chunks();
        for [a, b, c, d] in groups {
            let first = add(&mut ones, self.fits(simd, a), self.fits(simd, b));
            let second = add(&mut ones, self.fits(simd, c), self.fits(simd, d));
            fours += (add(&mut twos, first, second) & candidates).count_ones();
        }
        let mut count = (fours << 2)
            + ((twos & candidates).count_ones() << 1)
            + (ones & candidates).count_ones();
        for probe in rest {
            count += (self.fits::<S, V>(simd, probe) & candidates).count_ones();
        }
        count
    }
}

/// A full adder on every bit: adds `a` and `b` to `sum`, and returns the carries.
#[inline(always)]
fn add<S: Simd, V: Words<S>>(sum: &mut V, a: V, b: V) -> V {
    let carries = a & b | (a ^ b) & *sum;
    *sum ^= a ^ b;
    carries
}

/// For each line, a vector of the members of `block` that use it.
#[inline(always)]
pub fn users_by_line<S: Simd, V: Words<S>>(simd: S, block: &[Lines]) -> [V; 64] {
    let mut rows = [V::splat(simd, PADDING); 64];
    let whole = block.chunks_exact(V::LEN);
    if let rest @ [_, ..] = whole.remainder() {
        rows[whole.len()].as_mut_slice()[..rest.len()].copy_from_slice(rest);
    }
    for (row, words) in rows.iter_mut().zip(whole) {
        *row = V::from_slice(simd, words);
    }
    transpose(&mut rows);
    rows
}

#[inline(always)]
fn fill_table<S: Simd, V: Words<S>>(simd: S, table: &mut Table, users: &[V; 64], lines: Lines) {
    let everyone = !users[PADDING.ilog2() as usize];
    everyone.store_slice(&mut table[..V::LEN]);
    for (done, line) in members(lines).enumerate() {
        let avoiders = !users[line];
        let (without, with) = table.split_at_mut(V::LEN << done);
        for (without, with) in without.chunks_exact(V::LEN).zip(with.chunks_exact_mut(V::LEN)) {
            (V::from_slice(simd, without) & avoiders).store_slice(with);
        }
    }
}
