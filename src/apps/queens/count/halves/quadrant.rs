//! Lists the placements of queens within one quadrant of the board.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::lines::{Lines, List, lines_through};
use super::plan::{Middle, Pattern};
use super::vector::Words;
use crate::apps::meter::{Meter, Stopped};
use crate::queens::count::members;

/// One quadrant, with the sets of rows on which its placements are wanted.
///
/// Rows and columns are numbered from the centre of the board outwards, below `side`. The middle
/// row and column of an odd board both have the number `side`.
pub struct Quadrant {
    side: usize,
    middle: Middle,
    /// The lines through each square, row by row.
    squares: Vec<Lines>,
    /// The lines that reach another quadrant.
    shared_lines: Lines,
    wanted: Vec<Pattern>,
    /// The wanted row sets and all that they are built from, each after its subsets.
    needed: Vec<Pattern>,
}

/// A quadrant's placements on one set of columns, for each wanted set of rows.
#[derive(Default)]
pub struct Placements {
    list: List,
    groups: Vec<Range<usize>>,
}

impl Placements {
    /// The placements on the `index`-th wanted set of rows, without and with their padding.
    #[inline(always)]
    pub fn group(&self, index: usize, words: usize) -> (&[Lines], &[Lines]) {
        let Range { start, end } = self.groups[index];
        let list = self.list.as_slice();
        (&list[start..end], &list[start..end.next_multiple_of(words)])
    }

    fn clear(&mut self) {
        self.list.clear();
        self.groups.clear();
    }
}

impl Quadrant {
    /// Under [`Middle::Arms`], the top right quadrant also holds the two queens on the arms.
    pub fn new(n: usize, middle: Middle, top: bool, left: bool, mut wanted: Vec<Pattern>) -> Self {
        let side = n / 2;
        let has_arms = middle == Middle::Arms && top && !left;
        let on_board = |index: usize, before_centre: bool| match index {
            _ if index == side => side,
            _ if before_centre => side - 1 - index,
            _ => n - side + index,
        };
        let mut squares = vec![0; (side + 1) * (side + 1)];
        let mut shared_lines = 0;
        let extent = side + usize::from(has_arms);
        for row in 0..extent {
            for column in 0..extent {
                let lines = |min_length| {
                    lines_through(n, on_board(row, top), on_board(column, left), min_length)
                };
                squares[row * (side + 1) + column] = lines(1);
                shared_lines |= lines(side + 1);
            }
        }

        for rows in &mut wanted {
            *rows |= Pattern::from(has_arms) << side;
        }
        let needed = nonempty_subsets(&wanted, extent);
        Quadrant { side, middle, squares, shared_lines, wanted, needed }
    }

    /// Lists the placements on `columns`, with only their shared lines.
    ///
    /// A placement on k rows and the first k columns is one on k − 1 of those rows, and a queen
    /// on the remaining row and the k-th column. `partial` keeps these lists for every row set.
    #[inline(always)]
    pub fn place<S: Simd, V: Words<S>>(
        &self,
        simd: S,
        columns: Pattern,
        partial: &mut Placements,
        out: &mut Placements,
        meter: &Meter,
    ) -> Result<(), Stopped> {
        const LONG_LIST: usize = 1 << 10;
        let middle_row: Pattern = 1 << self.side;
        let square = |row: usize, column: usize| self.squares[row * (self.side + 1) + column];
        let columns: Vec<usize> = members(columns).collect();
        let Placements { list, groups } = partial;
        list.clear();
        list.extend([0].into_iter());
        list.pad(V::LEN);
        groups.resize(2 << self.side, 0..0);
        groups[0] = 0..1;
        for &rows in &self.needed {
            let start = list.len();
            let without = |taken: Pattern| {
                let Range { start, end } = groups[(rows ^ taken) as usize];
                start..end.next_multiple_of(V::LEN)
            };
            let own_rows = rows & !middle_row;
            for row in members(own_rows) {
                let column = columns[own_rows.count_ones() as usize - 1];
                // A queen in the centre attacks the quadrant's own diagonal.
                if self.middle != Middle::Centre || row != column {
                    list.extend_from_within::<S, V>(simd, square(row, column), without(1 << row));
                }
                // The two queens on the arms fill a row and a column as one queen would.
                if rows & middle_row != 0 && row < column {
                    let arms = square(row, self.side) | square(self.side, column);
                    list.extend_from_within::<S, V>(simd, arms, without(1 << row | middle_row));
                }
            }
            groups[rows as usize] = start..list.len();
            list.pad(V::LEN);
            if list.len() - start > LONG_LIST {
                meter.check()?;
            }
        }

        out.clear();
        for &rows in &self.wanted {
            let start = out.list.len();
            let group = &list.as_slice()[groups[rows as usize].clone()];
            out.list.extend(group.iter().map(|lines| lines & self.shared_lines));
            out.groups.push(start..out.list.len());
            out.list.pad(V::LEN);
        }
        Ok(())
    }
}

/// Every nonempty subset of any of `sets`, whose members are below `extent`, in rising order.
fn nonempty_subsets(sets: &[Pattern], extent: usize) -> Vec<Pattern> {
    let mut is_subset = vec![false; 1 << extent];
    sets.iter().for_each(|&set| is_subset[set as usize] = true);
    let mut subsets = Vec::new();
    for set in (1..1 << extent).rev() {
        if is_subset[set as usize] {
            subsets.push(set);
            members(set).for_each(|member| is_subset[(set ^ 1 << member) as usize] = true);
        }
    }
    subsets.reverse();
    subsets
}
