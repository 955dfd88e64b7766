//! The eight rotations and reflections of a board.

/// A way to move the board onto itself: transpose or not, and then flip either axis or not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry {
    transpose: bool,
    flip_rows: bool,
    flip_columns: bool,
}

impl Symmetry {
    pub fn all() -> impl Iterator<Item = Symmetry> {
        (0..8).map(|bits| Symmetry {
            flip_columns: bits & 1 != 0,
            flip_rows: bits & 2 != 0,
            transpose: bits & 4 != 0,
        })
    }

    /// Writes the moved solution to `image`, which is as long as `columns`.
    pub fn apply(self, columns: &[usize], image: &mut [usize]) {
        let flip =
            |flipped: bool, line: usize| if flipped { columns.len() - 1 - line } else { line };
        for (row, &column) in columns.iter().enumerate() {
            let (row, column) = if self.transpose { (column, row) } else { (row, column) };
            image[flip(self.flip_rows, row)] = flip(self.flip_columns, column);
        }
    }
}

/// Whether a solution stands for its class: no rotation or reflection of it comes earlier.
pub fn is_first_of_class(columns: &[usize]) -> bool {
    let mut image = smallvec::SmallVec::<[usize; 32]>::from_slice(columns);
    Symmetry::all().skip(1).all(|symmetry| {
        symmetry.apply(columns, &mut image);
        *columns <= *image
    })
}
