//! Cuts the count into tiles, and uses the board's eight symmetries to leave most of it out.
//!
//! A solution has four [`Pattern`]s: the left and the right columns whose queen is in the top
//! half, and the top and the bottom rows whose queen is in the left half. A symmetry of the board
//! permutes the four and complements some of them.

use crate::queens::count::full_set;

/// A set of rows or columns on one side of the centre, with bit 0 nearest to the centre.
pub type Pattern = u64;

/// Where the queens of the middle row and column are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Middle {
    /// An even board has no middle.
    Absent,
    /// One queen in the centre.
    Centre,
    /// One queen right of the centre, and one above the centre and nearer to it.
    ///
    /// The two cannot be equally far out, since they would share a diagonal. So exactly one of the
    /// eight images of a solution with an empty centre is of this kind.
    Arms,
}

/// All tiles with one kind of middle and one number of queens in the top left quadrant.
struct Family {
    middle: Middle,
    lefts: Vec<Pattern>,
    rights: Vec<Pattern>,
    /// For each run of left patterns, and once more at the end: the number of earlier pairs of a
    /// left and a right run. Pairs that count nothing get no number, or shards would be uneven.
    pairs_before: Vec<u64>,
}

/// The numbering of the tiles for one board.
pub struct Plan {
    side: usize,
    /// How many left patterns, and how many right ones, a tile has.
    tile_size: usize,
    /// How many of each half's outermost rows a tile assigns to the left or the right.
    fixed_rows: usize,
    families: Vec<Family>,
}

/// The solutions whose four patterns come from four lists, each sorted by [`rank`].
pub struct Tile<'a> {
    side: usize,
    pub middle: Middle,
    pub lefts: &'a [Pattern],
    pub rights: &'a [Pattern],
    pub tops: Vec<Pattern>,
    pub bottoms: Vec<Pattern>,
}

/// How the solutions on one pair of column patterns count towards the total.
pub struct Share {
    /// How many solutions each stands for, or half that if both row patterns rank below `limit`.
    pub weight: u64,
    /// The highest rank of a row pattern that is counted at all.
    pub limit: u64,
}

/// An order on patterns in which each ties with its complement and with nothing else.
fn rank(side: usize, pattern: Pattern) -> u64 {
    pattern.min(pattern ^ full_set(side))
}

/// The patterns of `size` members whose outermost `fixed` bits are `outer`, sorted by rank.
fn patterns(side: usize, size: usize, fixed: usize, outer: Pattern) -> Vec<Pattern> {
    let free = side - fixed;
    let all = (0..1 << free).map(|inner| outer << free | inner);
    let mut patterns: Vec<Pattern> =
        all.filter(|pattern| pattern.count_ones() as usize == size).collect();
    patterns.sort_by_key(|&pattern| rank(side, pattern));
    patterns
}

impl Plan {
    pub fn new(n: usize) -> Self {
        let side = n / 2;
        // A tile builds its quadrants once for all its joins. That matters less as the joins grow.
        let tile_size = 1 << 12usize.saturating_sub(side).min(3);
        // One more row makes a list of halves about ten times as long, and each fixed row halves it.
        let fixed_rows = (4 * side.saturating_sub(11)).min(side);
        Plan::with_shape(n, tile_size, fixed_rows)
    }

    pub fn with_shape(n: usize, tile_size: usize, fixed_rows: usize) -> Self {
        let side = n / 2;
        let middles: &[Middle] =
            if n % 2 == 1 { &[Middle::Arms, Middle::Centre] } else { &[Middle::Absent] };
        let mut families = Vec::new();
        for &middle in middles {
            for size in 0..=side {
                let mut lefts = patterns(side, size, 0, 0);
                // Turning the board upside down complements both column patterns.
                lefts.retain(|&left| middle == Middle::Arms || left <= left ^ full_set(side));
                let rights = patterns(side, side - size, 0, 0);
                let mut pairs_before = vec![0];
                for run in lefts.chunks(tile_size) {
                    let limit = if middle == Middle::Arms {
                        u64::MAX
                    } else {
                        rank(side, run[run.len() - 1])
                    };
                    let counted = rights.partition_point(|&right| rank(side, right) <= limit);
                    pairs_before.push(
                        pairs_before[pairs_before.len() - 1] + counted.div_ceil(tile_size) as u64,
                    );
                }
                families.push(Family { middle, lefts, rights, pairs_before });
            }
        }
        Plan { side, tile_size, fixed_rows, families }
    }

    fn tiles_in(&self, family: &Family) -> u64 {
        family.pairs_before[family.pairs_before.len() - 1] << (2 * self.fixed_rows)
    }

    pub fn len(&self) -> u64 {
        self.families.iter().map(|family| self.tiles_in(family)).sum()
    }

    pub fn tile(&self, mut index: u64) -> Tile<'_> {
        let mut families = self.families.iter();
        let family = loop {
            let family = families.next().expect("the index is below the number of tiles");
            match index.checked_sub(self.tiles_in(family)) {
                Some(rest) => index = rest,
                None => break family,
            }
        };
        let mut digit = |base: u64| {
            let digit = index % base;
            index /= base;
            digit
        };
        let size = family.lefts[0].count_ones() as usize;
        let [tops, bottoms] = [size, self.side - size]
            .map(|size| patterns(self.side, size, self.fixed_rows, digit(1 << self.fixed_rows)));
        let left_run = family.pairs_before.partition_point(|&before| before <= index) - 1;
        let right_run = (index - family.pairs_before[left_run]) as usize;
        let [lefts, rights] = [(&family.lefts, left_run), (&family.rights, right_run)]
            .map(|(patterns, run)| patterns.chunks(self.tile_size).nth(run).unwrap_or_default());
        let mut tile =
            Tile { side: self.side, middle: family.middle, lefts, rights, tops, bottoms };
        tile.trim();
        tile
    }
}

impl Tile<'_> {
    pub fn rank(&self, pattern: Pattern) -> u64 {
        rank(self.side, pattern)
    }

    pub fn complement(&self, pattern: Pattern) -> Pattern {
        pattern ^ full_set(self.side)
    }

    pub fn is_empty(&self) -> bool {
        self.rights.is_empty() || self.tops.is_empty() || self.bottoms.is_empty()
    }

    /// Drops the patterns that no [`Share`] of this tile counts.
    fn trim(&mut self) {
        if let (Middle::Absent | Middle::Centre, Some(&last)) = (self.middle, self.lefts.last()) {
            let side = self.side;
            let counted = |&pattern: &Pattern| rank(side, pattern) <= rank(side, last);
            self.rights = &self.rights[..self.rights.partition_point(counted)];
            self.tops.retain(counted);
            self.bottoms.retain(counted);
        }
    }

    /// The share of a pair of column patterns, or `None` if an image of the pair stands for it.
    ///
    /// Unless the arms have settled the symmetry, the left pattern must rank highest of the four.
    /// Transposing swaps column and row patterns. So a solution whose row patterns both rank lower
    /// also stands for its transpose, but one with a tie does not: its transpose is counted too.
    pub fn share(&self, left: Pattern, right: Pattern) -> Option<Share> {
        if self.middle == Middle::Arms {
            // No rank reaches this limit, so the weight always doubles.
            return Some(Share { weight: 4, limit: u64::MAX });
        }
        let limit = self.rank(left);
        let (other_left, other_right) = (self.complement(left), self.complement(right));
        let images =
            [(left, right), (right, left), (other_left, other_right), (other_right, other_left)];
        let unmoved = images.iter().filter(|&&image| image == (left, right)).count() as u64;
        (self.rank(right) <= limit).then_some(Share { weight: 4 / unmoved, limit })
    }
}
