//! What the counter needs from a processor. Nothing else in it depends on the instruction set.

use fearless_simd::prelude::*;

/// A vector of 64-bit words, of any width.
pub trait Words<S: Simd>: SimdInt<S, Element = u64> {}

impl<S: Simd, V: SimdInt<S, Element = u64>> Words<S> for V {}

/// The number of words in the widest vector.
pub const MAX_WORDS: usize = 8;

/// Packs the bits of `word` that `mask` selects into the low end.
#[inline(always)]
pub fn extract_bits(simd: impl Simd, word: u64, mask: u64) -> u64 {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        fearless_simd::kernel!(
            #[inline(always)]
            fn pext(avx2: Avx2, word: u64, mask: u64) -> u64 {
                std::arch::x86_64::_pext_u64(word, mask)
            }
        );
        return pext(avx2, word, mask);
    }
    let _ = simd;
    portable_moves(mask)
        .into_iter()
        .enumerate()
        .fold(word & mask, |word, (step, moving)| word & !moving | (word & moving) >> (1 << step))
}

/// The inverse of [`extract_bits`]: spreads the low bits of `word` over the ones of `mask`.
#[inline(always)]
pub fn deposit_bits(simd: impl Simd, word: u64, mask: u64) -> u64 {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        fearless_simd::kernel!(
            #[inline(always)]
            fn pdep(avx2: Avx2, word: u64, mask: u64) -> u64 {
                std::arch::x86_64::_pdep_u64(word, mask)
            }
        );
        return pdep(avx2, word, mask);
    }
    let _ = simd;
    mask & portable_moves(mask)
        .into_iter()
        .enumerate()
        .rev()
        .fold(word, |word, (step, moving)| word & !moving | word << (1 << step) & moving)
}

/// The bits that move right by 1, 2, 4, … 32 places in turn to pack `mask` into the low end.
///
/// This is the parallel-suffix method from Warren's *Hacker's Delight*. It has no branch, so the
/// compiler can lift it out of a loop over words.
#[inline(always)]
fn portable_moves(mut mask: u64) -> [u64; 6] {
    let mut gaps = !mask << 1;
    let mut moves = [0; 6];
    for (step, moving) in moves.iter_mut().enumerate() {
        let odd_gaps_below = (0..6).fold(gaps, |parity, round| parity ^ parity << (1 << round));
        *moving = odd_gaps_below & mask;
        mask = mask ^ *moving | *moving >> (1 << step);
        gaps &= !odd_gaps_below;
    }
    moves
}

/// Transposes the 64 × 64 bit matrix that each lane of `rows` holds.
#[inline(always)]
pub fn transpose<S: Simd, V: Words<S>>(rows: &mut [V; 64]) {
    // Three rounds touch eight rows, which stay in registers.
    for first in 0..8 {
        swap_blocks::<S, V, 8>(rows, first);
    }
    for first in 0..8 {
        swap_blocks::<S, V, 1>(rows, 8 * first);
    }
}

/// Transposes the 8 × 8 matrices of `WIDTH`-bit cells in every `WIDTH`-th row from `first` on.
#[inline(always)]
fn swap_blocks<S: Simd, V: Words<S>, const WIDTH: usize>(rows: &mut [V; 64], first: usize) {
    let mut held = [rows[first]; 8];
    for i in 0..8 {
        held[i] = rows[first + WIDTH * i];
    }
    for distance in [4, 2, 1] {
        let shift = (distance * WIDTH) as u32;
        let low_cells = u64::MAX / ((1 << shift) + 1);
        for pair in 0..4 {
            let i = pair + pair / distance * distance;
            let difference = (held[i] >> shift ^ held[i + distance]) & low_cells;
            held[i] ^= difference << shift;
            held[i + distance] ^= difference;
        }
    }
    for i in 0..8 {
        rows[first + WIDTH * i] = held[i];
    }
}
