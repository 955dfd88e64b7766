//! The plain checker for boards. It shares no logic with any search.

use fixedbitset::FixedBitSet;

/// Finds attacks in linear time. One checker serves any number of boards of its size.
pub struct Checker {
    n: usize,
    /// The columns, diagonals and anti-diagonals that hold a queen.
    taken: FixedBitSet,
}

impl Checker {
    pub fn new(n: usize) -> Self {
        Checker { n, taken: FixedBitSet::with_capacity(5 * n) }
    }

    pub fn is_solution(&mut self, columns: &[usize]) -> bool {
        let n = self.n;
        self.taken.clear();
        let is_safe = |(row, &column): (usize, &usize)| {
            column < n
                && [column, n + row + column, 4 * n + row - column]
                    .iter()
                    .all(|&line| !self.taken.put(line))
        };
        columns.len() == n && columns.iter().enumerate().all(is_safe)
    }
}
