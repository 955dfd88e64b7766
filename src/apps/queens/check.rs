//! The plain checker for boards. It shares no logic with any search.

use fixedbitset::FixedBitSet;

use super::board::{Board, Square, squares};

/// Naming an attacker takes a pass over the board, so only a few are named.
pub const MAX_FAULTS: usize = 10;

/// Up to ten reasons why these columns, one for each row and from 0, do not complete the board.
/// A solution has none.
///
/// ```
/// use csp::queens::{Board, check};
///
/// let faults = check(&Board::new(2)?, &[0, 1]);
/// assert_eq!(faults, ["the queens at (1,1) and (2,2) attack each other along a diagonal"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn check(board: &Board, columns: &[usize]) -> Vec<String> {
    if columns.len() != board.n {
        return vec![wrong_size(columns.len(), board)];
    }
    Checker::new(board.n).faults(board, squares(columns.iter().copied()))
}

pub fn wrong_size(rows: usize, board: &Board) -> String {
    format!("it has {rows} rows, not {}", board.n)
}

/// Given squares that contradict each other outright, as a board of their own.
pub fn contradiction(board: &Board) -> Option<Board> {
    if let Some(&square) = board.queens.intersection(&board.blocks).next() {
        return Some(Board { n: board.n, queens: [square].into(), blocks: [square].into() });
    }
    // A checker takes memory, and a board without queens may be of any size.
    if board.queens.is_empty() {
        return None;
    }
    let pair = Checker::new(board.n).attacks(board.queens.iter().copied()).next()?;
    Some(Board { queens: pair.into(), ..Board::empty(board.n) })
}

/// Finds attacks in linear time. One checker serves any number of boards of its size.
pub struct Checker {
    n: usize,
    /// The rows, columns, diagonals and anti-diagonals that hold a queen.
    taken: FixedBitSet,
}

impl Checker {
    pub fn new(n: usize) -> Self {
        Checker { n, taken: FixedBitSet::with_capacity(6 * n) }
    }

    /// Each queen that an earlier one attacks, after that one. The queens must be on the board.
    pub fn attacks(
        &mut self,
        queens: impl Iterator<Item = Square> + Clone,
    ) -> impl Iterator<Item = [Square; 2]> {
        let n = self.n;
        self.taken.clear();
        let attacked = queens.clone().filter(move |&Square { row, column }| {
            let lines = [row, n + column, 2 * n + row + column, 5 * n + row - column];
            lines.into_iter().fold(false, |attacked, line| attacked | self.taken.put(line))
        });
        attacked.filter_map(move |queen| {
            Some([queens.clone().find(|other| other.shared_line(queen).is_some())?, queen])
        })
    }

    /// Panics unless a solution completes the board.
    pub fn confirm(&mut self, board: &Board, columns: impl Iterator<Item = usize> + Clone) {
        let faults = self.faults(board, squares(columns));
        assert!(faults.is_empty(), "the checker rejects a board: please report this: {faults:?}");
    }

    /// Up to `MAX_FAULTS` reasons why the queens, in order of rows, do not complete the board.
    pub fn faults(
        &mut self,
        board: &Board,
        queens: impl Iterator<Item = Square> + Clone,
    ) -> Vec<String> {
        let n = self.n;
        if let Some(stray) = queens.clone().find(|queen| queen.row.max(queen.column) >= n) {
            return vec![format!("the queen at {stray} is off the {n}×{n} board")];
        }
        let mut faults: Vec<String> =
            self.attacks(queens.clone()).take(MAX_FAULTS).map(attack_in_words).collect();
        if let Some(row) = self.taken.zeroes().next()
            && row < n
        {
            faults.push(format!("row {} has no queen", row + 1));
        }
        if !board.is_empty() {
            let queens: Vec<Square> = queens.collect();
            let is_placed = |square: &&Square| queens.binary_search(square).is_ok();
            let lost = board.queens.iter().filter(|given| !is_placed(given));
            faults.extend(lost.map(|given| format!("the given queen at {given} is missing")));
            let blocked = queens.iter().filter(|queen| board.blocks.contains(queen));
            faults.extend(
                blocked.map(|queen| format!("the queen at {queen} is on a blocked square")),
            );
        }
        faults.truncate(MAX_FAULTS);
        faults
    }
}

pub fn attack_in_words([first, second]: [Square; 2]) -> String {
    let line = first.shared_line(second).unwrap_or("line");
    format!("the queens at {first} and {second} attack each other along a {line}")
}
