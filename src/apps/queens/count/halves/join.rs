//! Counts the pairs of placements, one from each of two lists, that share no line.
//!
//! One list is cut into blocks, and the other probes them. Both are first sorted by a key made of
//! the lines on which they clash most, so that most probes never meet most blocks.

use fearless_simd::prelude::*;

use super::block::{Layout, MAX_TABLE_LINES, Probe, TABLES, Tables};
use super::buckets::{Buckets, Key};
use super::lines::Lines;
use super::vector::{Words, extract_bits};
use crate::apps::meter::{Meter, Stopped};

/// Memory that one join leaves to the next.
#[derive(Default)]
pub struct Join {
    tables: Tables,
    probes: Buckets<Probe>,
    blocked: Buckets<Lines>,
}

impl Join {
    /// The number of pairs from `a` and `b` that share no line.
    #[inline(always)]
    pub fn count<S: Simd, V: Words<S>>(
        &mut self,
        simd: S,
        a: &[Lines],
        b: &[Lines],
        meter: &Meter,
    ) -> Result<u64, Stopped> {
        const BLOCKS_IN_A_STEP: usize = 16;
        let (short, long) = if a.len() < b.len() { (a, b) } else { (b, a) };
        if short.is_empty() {
            return Ok(0);
        }
        // More blocks allow a finer key, but a block with few probes does not repay its tables.
        let block_len = 64 * V::LEN;
        let (blocked, probing) =
            if short.len() > 2 * block_len { (long, short) } else { (short, long) };

        let union = |list: &[Lines]| list.iter().fold(0, |union, lines| union | lines);
        let contested = union(a) & union(b);
        let key_len = key_len(blocked.len().div_ceil(block_len), contested);
        let key = Key::choose::<S, V>(simd, blocked, probing, contested, key_len);
        let layout = Layout::new::<S, V>(simd, contested & !key.lines);
        self.blocked.sort(simd, blocked, &key, |lines| lines);
        self.probes.sort(
            simd,
            probing,
            &key,
            #[inline(always)]
            move |lines| layout.probe(simd, lines),
        );

        let mut pairs = V::splat(simd, 0);
        for (members, number) in self.blocked.all().chunks(block_len).zip(1usize..) {
            // A probe on a line that the whole block uses fits none of it.
            let open_lines = key.lines & !members.iter().fold(!0, |common, lines| common & lines);
            let block = self.tables.fill::<S, V>(simd, members, layout, open_lines);
            let open_keys = extract_bits(simd, open_lines, key.lines) as usize;
            let mut bucket = 0;
            for subset in 0..1 << open_lines.count_ones() {
                let candidates: V = block.avoiding(simd, subset);
                if candidates.simd_eq(0).any_false() {
                    pairs += block.count_fits(simd, candidates, self.probes.bucket(bucket));
                }
                // The next larger subset of `open_keys`.
                bucket = bucket.wrapping_sub(open_keys) & open_keys;
            }
            if number.is_multiple_of(BLOCKS_IN_A_STEP) {
                meter.check()?;
            }
        }
        Ok(pairs.reduce_sum())
    }
}

/// Enough key lines for about one bucket a block, and for the tables to hold all the others.
fn key_len(blocks: usize, contested: Lines) -> usize {
    let useful = if blocks == 1 { 0 } else { blocks.ilog2() as usize + 1 };
    let needed = (contested.count_ones() as usize).saturating_sub(TABLES * MAX_TABLE_LINES);
    useful.clamp(needed, MAX_TABLE_LINES)
}
