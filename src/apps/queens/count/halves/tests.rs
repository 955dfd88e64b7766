use fearless_simd::{Fallback, u64x8};

use super::lines::{Lines, lines_through};
use super::vector::{deposit_bits, extract_bits};
use super::*;
use crate::queens::count::tests::{TOTALS, unlimited};
use crate::queens::count::{driver, members};

/// Every instruction set that this machine has, and last the portable code.
fn levels() -> Vec<Level> {
    let best = Level::new();
    let mut levels = vec![best];
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    {
        levels.extend(best.as_avx2().map(Level::Avx2));
        levels.extend(best.as_sse4_2().map(Level::Sse4_2));
        levels.extend(best.as_sse2().map(Level::Sse2));
    }
    levels.push(Level::fallback());
    levels
}

fn random_words() -> impl FnMut() -> u64 {
    let mut state = 0x2545_f491_4f6c_dd1d_u64;
    move || {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        state
    }
}

/// Each piece's subtotal, and the work for all of them.
fn subtotals(halves: &Halves) -> (Vec<u128>, u64) {
    let (mut scratch, meter) = (Scratch::default(), unlimited());
    let subtotals =
        (0..halves.len()).map(|piece| halves.subtotal(piece, &mut scratch, &meter).unwrap());
    (subtotals.collect(), meter.work())
}

#[test]
fn every_level_gives_the_portable_subtotals() {
    for n in [1, 6, 9, 14, 15] {
        let portable = subtotals(&Halves { level: Level::fallback(), ..Halves::new(n) });
        assert_eq!(portable.0.iter().sum::<u128>(), TOTALS[n]);
        for level in levels() {
            assert_eq!(
                subtotals(&Halves { level, ..Halves::new(n) }),
                portable,
                "{n} on {level:?}"
            );
        }
    }
}

#[test]
fn emulated_512_bit_vectors_give_the_same_subtotals() {
    for n in [7, 14, 15] {
        let (halves, mut scratch, meter) = (Halves::new(n), Scratch::default(), unlimited());
        let wide = (0..halves.len()).map(|piece| {
            scratch
                .count::<_, u64x8<_>>(Fallback::new(), n, &halves.plan.tile(piece), &meter)
                .unwrap()
        });
        assert_eq!(wide.collect::<Vec<_>>(), subtotals(&halves).0);
    }
}

/// Large boards take shapes that these sizes would not.
#[test]
fn every_shape_of_tile_gives_the_total() {
    for (n, &total) in TOTALS.iter().enumerate().take(12).skip(1) {
        for tile_size in [1, 3] {
            for fixed_rows in 0..=n / 2 {
                let halves =
                    Halves { plan: Plan::with_shape(n, tile_size, fixed_rows), ..Halves::new(n) };
                assert_eq!(driver::sum(&halves, 1, &unlimited(), &|_| ()), Ok(total));
            }
        }
    }
}

/// The halves on one split of the columns and rows, by plain search, with a bit for every line.
fn plain_halves(n: usize, rows: &[(usize, u64)], free: u64, taken: u128, out: &mut Vec<u128>) {
    let Some((&(row, allowed), rest)) = rows.split_first() else { return out.push(taken) };
    for column in members(free & allowed) {
        let lines = 1 << (row + column) | 1 << (64 + row + n - 1 - column);
        if taken & lines == 0 {
            plain_halves(n, rest, free ^ 1 << column, taken | lines, out);
        }
    }
}

#[test]
fn a_tile_of_a_large_board_matches_a_plain_search() {
    // Large enough for lines to share bits.
    let n = 20;
    let side = n / 2;
    let plan = Plan::with_shape(n, 1, side);
    let (order, mut scratch) = (driver::PartOrder::new(plan.len()), Scratch::default());
    let tiles = (0..).map(|part| plan.tile(order.piece(part))).filter(|tile| !tile.is_empty());
    let mut found = 0;
    for tile in tiles.take(100) {
        let (left, right) = (tile.lefts[0], tile.rights[0]);
        let left_side = (1 << side) - 1;
        let top_columns = left.reverse_bits() >> (64 - side) | right << side;
        let [tops, bottoms] =
            [(tile.tops[0], true), (tile.bottoms[0], false)].map(|(pattern, top)| {
                let row = |i: usize| if top { side - 1 - i } else { side + i };
                let allowed = |i: usize| left_side << if pattern >> i & 1 == 1 { 0 } else { side };
                let rows: Vec<_> = (0..side).map(|i| (row(i), allowed(i))).collect();
                let mut halves = Vec::new();
                plain_halves(
                    n,
                    &rows,
                    if top { top_columns } else { !top_columns },
                    0,
                    &mut halves,
                );
                halves
            });
        let pairs =
            tops.iter().map(|top| bottoms.iter().filter(|&bottom| top & bottom == 0).count());
        let share = tile.share(left, right).unwrap();
        let tied = tile.rank(tile.tops[0]).max(tile.rank(tile.bottoms[0])) == share.limit;
        let expected =
            pairs.sum::<usize>() as u128 * u128::from(share.weight) * if tied { 1 } else { 2 };
        assert_eq!(scratch.count_natively(Fallback::new(), n, &tile, &unlimited()), Ok(expected));
        found += expected;
    }
    assert!(found > 0);
}

#[test]
fn squares_share_a_bit_just_when_they_share_a_diagonal() {
    for n in 1..=MAX_N {
        let side = n / 2;
        // The top right quadrant has the middle row and column, of which only its arms are used.
        let quadrant = |(row, column): (usize, usize)| (row < n - side, column >= side);
        let is_used = |&(row, column): &(usize, usize)| {
            n % 2 == 0 || (row != side && column != side) || quadrant((row, column)) == (true, true)
        };
        let squares: Vec<_> = (0..n * n).map(|i| (i / n, i % n)).filter(is_used).collect();
        for &a in &squares {
            for &b in &squares {
                let min_length = if quadrant(a) == quadrant(b) { 1 } else { side + 1 };
                let shared =
                    lines_through(n, a.0, a.1, min_length) & lines_through(n, b.0, b.1, min_length);
                assert_eq!(shared != 0, a.0.abs_diff(b.0) == a.1.abs_diff(b.1), "{n}: {a:?} {b:?}");
            }
        }
    }
}

#[test]
fn join_matches_testing_every_pair() {
    let mut random = random_words();
    let mut join = Join::default();
    for lines in [0, 3, 38, 2 * LINES_PER_DIRECTION] {
        for (a, b) in [(0, 5), (1, 1), (256, 257), (3, 2000), (1100, 3000)] {
            let [a, b] = [a, b].map(|len| -> Vec<Lines> {
                (0..len).map(|_| random() & random() & ((1 << lines) - 1)).collect()
            });
            let pairs = a.iter().map(|a| b.iter().filter(|&b| a & b == 0).count() as u64).sum();
            for level in levels() {
                let wide =
                    dispatch!(level, simd => join.count::<_, u64x8<_>>(simd, &a, &b, &unlimited()));
                assert_eq!(wide, Ok(pairs), "{lines} lines on {level:?}");
            }
        }
    }
}

#[test]
fn bits_are_extracted_and_deposited_in_order() {
    let mut random = random_words();
    for mask in [0, 1, 1 << 63, !0, random(), random() & random(), random() | random()] {
        let word = random();
        let packed = members(mask).enumerate().map(|(to, from)| (word >> from & 1) << to).sum();
        for level in levels() {
            assert_eq!(dispatch!(level, simd => extract_bits(simd, word, mask)), packed);
            assert_eq!(dispatch!(level, simd => deposit_bits(simd, packed, mask)), word & mask);
        }
    }
}
