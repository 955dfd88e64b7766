//! Counts solutions by joining half boards.
//!
//! A top and a bottom half make a solution when their columns are complementary and they share no
//! diagonal line. For each way to split the columns, the halves are put together from quadrants,
//! and the pairs that fit are counted without being listed.
//!
//! Code that is generic over vectors is `#[inline(always)]`: only inside the function that
//! `dispatch!` makes is it compiled for the processor's instruction set.

mod block;
mod buckets;
mod join;
mod lines;
mod plan;
mod quadrant;
mod vector;

use fearless_simd::{Level, dispatch, prelude::*};

use super::driver::Pieces;
use crate::apps::meter::{Meter, Stopped};
use join::Join;
use lines::{LINES_PER_DIRECTION, List};
use plan::{Pattern, Plan, Tile};
use quadrant::{Placements, Quadrant};
use vector::Words;

/// The largest board whose lines fit in a word.
pub const MAX_N: usize = LINES_PER_DIRECTION + 1;

/// The count, cut into the tiles of a [`Plan`].
pub struct Halves {
    n: usize,
    plan: Plan,
    level: Level,
}

impl Halves {
    pub fn new(n: usize) -> Self {
        Halves { n, plan: Plan::new(n), level: Level::new() }
    }
}

impl Pieces for Halves {
    type Scratch = Scratch;

    fn len(&self) -> u64 {
        self.plan.len()
    }

    fn subtotal(&self, piece: u64, scratch: &mut Scratch, meter: &Meter) -> Result<u128, Stopped> {
        let tile = self.plan.tile(piece);
        dispatch!(self.level, simd => scratch.count_natively(simd, self.n, &tile, meter))
    }
}

/// The memory of one thread.
#[derive(Default)]
pub struct Scratch {
    partial: Placements,
    top: Half,
    bottom: Half,
    join: Join,
}

impl Scratch {
    #[inline(always)]
    fn count_natively<S: Simd>(
        &mut self,
        simd: S,
        n: usize,
        tile: &Tile,
        meter: &Meter,
    ) -> Result<u128, Stopped> {
        self.count::<S, S::u64s>(simd, n, tile, meter)
    }

    /// The number of solutions that `tile` stands for.
    #[inline(always)]
    fn count<S: Simd, V: Words<S>>(
        &mut self,
        simd: S,
        n: usize,
        tile: &Tile,
        meter: &Meter,
    ) -> Result<u128, Stopped> {
        if tile.is_empty() {
            return Ok(0);
        }
        let Scratch { partial, top, bottom, join } = self;
        for (half, is_top) in [(&mut *top, true), (&mut *bottom, false)] {
            half.place_quadrants::<S, V>(simd, n, tile, is_top, partial, meter)?;
        }
        let mut total = 0;
        for (left, &left_columns) in tile.lefts.iter().enumerate() {
            for (right, &right_columns) in tile.rights.iter().enumerate() {
                let Some(share) = tile.share(left_columns, right_columns) else { continue };
                for half in [&mut *top, &mut *bottom] {
                    half.build::<S, V>(simd, left, right, share.limit);
                }
                meter.spend((top.list.len() + bottom.list.len()) as u64)?;
                let (lower_tops, tied_tops) = top.list.as_slice().split_at(top.below_limit);
                let (lower_bottoms, tied_bottoms) =
                    bottom.list.as_slice().split_at(bottom.below_limit);
                for (tops, bottoms, factor) in [
                    (lower_tops, lower_bottoms, 2),
                    (lower_tops, tied_bottoms, 1),
                    (tied_tops, bottom.list.as_slice(), 1),
                ] {
                    let pairs = join.count::<S, V>(simd, tops, bottoms, meter)?;
                    total += u128::from(factor * share.weight * pairs);
                }
            }
        }
        Ok(total)
    }
}

/// The top or the bottom of the board, within one tile.
#[derive(Default)]
struct Half {
    /// The rank of each of the tile's row patterns.
    ranks: Vec<u64>,
    /// The placements in the left and the right quadrant, for each of the tile's column patterns.
    quadrants: [Vec<Placements>; 2],
    /// The placements in the whole half, for one pair of column patterns.
    list: List,
    /// How many of those, from the start, have a row pattern that ranks below the limit.
    below_limit: usize,
}

impl Half {
    #[inline(always)]
    fn place_quadrants<S: Simd, V: Words<S>>(
        &mut self,
        simd: S,
        n: usize,
        tile: &Tile,
        top: bool,
        partial: &mut Placements,
        meter: &Meter,
    ) -> Result<(), Stopped> {
        // Patterns name the top's columns and the left's rows. The other side has the rest.
        let own =
            |pattern: Pattern, named: bool| if named { pattern } else { tile.complement(pattern) };
        let rows = if top { &tile.tops } else { &tile.bottoms };
        self.ranks = rows.iter().map(|&rows| tile.rank(rows)).collect();
        for (placements, (columns, left)) in
            self.quadrants.iter_mut().zip([(tile.lefts, true), (tile.rights, false)])
        {
            let quadrant = Quadrant::new(
                n,
                tile.middle,
                top,
                left,
                rows.iter().map(|&rows| own(rows, left)).collect(),
            );
            placements.resize_with(placements.len().max(columns.len()), Placements::default);
            for (out, &columns) in placements.iter_mut().zip(columns) {
                quadrant.place::<S, V>(simd, own(columns, top), partial, out, meter)?;
            }
        }
        Ok(())
    }

    /// Lists the halves on the tile's `left`-th and `right`-th column patterns.
    #[inline(always)]
    fn build<S: Simd, V: Words<S>>(&mut self, simd: S, left: usize, right: usize, limit: u64) {
        let (left, right) = (&self.quadrants[0][left], &self.quadrants[1][right]);
        self.list.clear();
        self.below_limit = 0;
        for (index, &rank) in self.ranks.iter().enumerate().take_while(|&(_, &rank)| rank <= limit)
        {
            let (left, padded_left) = left.group(index, V::LEN);
            let (right, padded_right) = right.group(index, V::LEN);
            let (few, many) =
                if left.len() < right.len() { (left, padded_right) } else { (right, padded_left) };
            self.list.extend_with_unions::<S, V>(simd, few, many);
            if rank < limit {
                self.below_limit = self.list.len();
            }
        }
    }
}

#[cfg(test)]
mod tests;
