//! The eight rotations and reflections of a board.

/// A way to move the board onto itself: transpose or not, and then flip either axis or not.
#[derive(Clone, Copy)]
pub struct Symmetry {
    name: &'static str,
    transpose: bool,
    flip_rows: bool,
    flip_columns: bool,
}

pub const TRANSPOSE: Symmetry = Symmetry::new("mirrored in the ↘ diagonal", true, false, false);

/// All but the identity. Turns are clockwise.
const MOVES: [Symmetry; 7] = [
    Symmetry::new("turned 90°", true, false, true),
    Symmetry::new("turned 180°", false, true, true),
    Symmetry::new("turned 270°", true, true, false),
    Symmetry::new("mirrored left to right", false, false, true),
    Symmetry::new("mirrored top to bottom", false, true, false),
    TRANSPOSE,
    Symmetry::new("mirrored in the ↙ diagonal", true, true, true),
];

impl Symmetry {
    const fn new(name: &'static str, transpose: bool, flip_rows: bool, flip_columns: bool) -> Self {
        Symmetry { name, transpose, flip_rows, flip_columns }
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
    let mut image = smallvec::SmallVec::<usize, 32>::from(columns);
    MOVES.iter().all(|symmetry| {
        symmetry.apply(columns, &mut image);
        *columns <= *image
    })
}

/// The other solutions of a class, each once, with the first move that gives it.
pub fn relatives(columns: &[usize]) -> Vec<(&'static str, Vec<usize>)> {
    let mut relatives: Vec<(&str, Vec<usize>)> = vec![];
    for symmetry in MOVES {
        let mut image = columns.to_vec();
        symmetry.apply(columns, &mut image);
        if image != columns && relatives.iter().all(|(_, known)| *known != image) {
            relatives.push((symmetry.name, image));
        }
    }
    relatives
}
