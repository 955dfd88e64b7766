//! A random solution by local search (after Sosič and Gu, 1994). A greedy pass places all but a few
//! dozen queens, however large the board. The rest push their way in. No two queens on the board
//! ever attack each other.

use csp::Limit;
use fastrand::Rng;

use super::board::{Board, Square};
use crate::apps::limits::Limits;
use crate::apps::meter::{Batch, Meter, Stopped};

const EMPTY: u32 = u32::MAX;
/// The rows that one unaligned word covers.
const WINDOW: u64 = (1 << 56) - 1;
const MOVES_BETWEEN_CHECKS: u64 = 1 << 12;
/// Local search cannot prove that a board has no completion, so it gives up after this many moves
/// and a few for each row.
const PATIENCE: u64 = 2_000_000;
const PATIENCE_PER_ROW: u64 = 20;
/// An attempt makes this many moves for each empty row, and one more for each row of the board up
/// to `MAX_EXTRA_PUSHES`. Then it starts again.
const PUSHES_PER_GAP: usize = 200;
const MAX_EXTRA_PUSHES: usize = 2000;

/// A set of lines, from which any 56 neighbours can be read at once.
struct Lines(Vec<u8>);

impl Lines {
    fn new(count: usize) -> Self {
        Lines(vec![0; count / 8 + 16])
    }

    fn from(&self, first: usize) -> u64 {
        u64::from_le_bytes(*self.0[first / 8..].first_chunk().expect("there is padding"))
            >> (first % 8)
    }

    fn toggle(&mut self, line: usize) {
        self.0[line / 8] ^= 1 << (line % 8);
    }
}

struct Attempt<'a> {
    board: &'a Board,
    columns: Vec<u32>,
    rows: Lines,
    rising: Lines,
    falling: Lines,
}

impl<'a> Attempt<'a> {
    fn new(board: &'a Board) -> Self {
        let [rows, rising, falling] = [1, 2, 2].map(|times| Lines::new(times * board.n));
        let mut attempt = Attempt { board, columns: vec![EMPTY; board.n], rows, rising, falling };
        board.queens.iter().for_each(|queen| attempt.toggle(queen.row, queen.column));
        (board.n..board.n + 64).for_each(|past_the_end| attempt.rows.toggle(past_the_end));
        attempt
    }

    /// Places a queen, or takes it away again.
    fn toggle(&mut self, row: usize, column: usize) {
        self.columns[row] ^= EMPTY ^ column as u32;
        self.rows.toggle(row);
        self.rising.toggle(row + column);
        self.falling.toggle(row + self.board.n - column);
    }

    /// Among the 56 rows from `first` on, those that are empty and safe in an empty column.
    fn safe_rows(&self, first: usize, column: usize) -> u64 {
        let diagonals =
            self.rising.from(first + column) | self.falling.from(first + self.board.n - column);
        !(self.rows.from(first) | diagonals) & WINDOW
    }

    fn is_blocked(&self, row: usize, column: usize) -> bool {
        !self.board.blocks.is_empty() && self.board.blocks.contains(&Square { row, column })
    }

    fn place_if_safe(&mut self, row: usize, column: usize) -> bool {
        let is_safe = self.safe_rows(row, column) & 1 == 1 && !self.is_blocked(row, column);
        if is_safe {
            self.toggle(row, column);
        }
        is_safe
    }

    /// Gives each spare column the first safe row near the top, and keeps those that find none.
    fn place_greedily(&mut self, spare: &mut Vec<u32>, moves: &mut Moves) -> Result<(), Stopped> {
        // A row that no column takes is left for later, or it would hold up all the others.
        const MAX_WAIT: u32 = 256;
        let mut first = 0;
        let mut waited = 0;
        while !spare.is_empty() && first < self.board.n {
            let mut kept = 0;
            for place in 0..spare.len() {
                moves.spend()?;
                waited += 1;
                while first < self.board.n
                    && (self.rows.0[first / 8] == u8::MAX || waited > MAX_WAIT)
                {
                    first += 8;
                    waited = 0;
                }
                let column = spare[place] as usize;
                let safe = self.safe_rows(first, column);
                let row = first + safe.trailing_zeros() as usize;
                if safe != 0 && !self.is_blocked(row, column) {
                    self.toggle(row, column);
                } else {
                    spare[kept] = column as u32;
                    kept += 1;
                }
            }
            spare.truncate(kept);
        }
        Ok(())
    }

    /// An empty row takes the column of a random queen, whose own row then tries a spare column.
    fn push_in(
        &mut self,
        spare: &mut Vec<u32>,
        rng: &mut Rng,
        moves: &mut Moves,
    ) -> Result<(), Stopped> {
        let n = self.board.n;
        let mut empty: Vec<usize> = (0..n).filter(|&row| self.columns[row] == EMPTY).collect();
        for _ in 0..(PUSHES_PER_GAP + n.min(MAX_EXTRA_PUSHES)) * empty.len() {
            moves.spend()?;
            if empty.is_empty() {
                break;
            }
            let gap = rng.usize(..empty.len());
            let choice = rng.usize(..spare.len());
            let other = rng.usize(..n);
            let column = self.columns[other] as usize;
            if column != EMPTY as usize
                && !self.board.queens.contains(&Square { row: other, column })
            {
                self.toggle(other, column);
                if self.place_if_safe(empty[gap], column) {
                    empty[gap] = other;
                } else if self.place_if_safe(other, spare[choice] as usize) {
                    spare[choice] = column as u32;
                } else {
                    self.toggle(other, column);
                }
            }
            if self.place_if_safe(empty[gap], spare[choice] as usize) {
                empty.swap_remove(gap);
                spare.swap_remove(choice);
            }
        }
        Ok(())
    }
}

/// Counts moves, and checks the limits now and then.
struct Moves {
    meter: Meter,
    batch: Batch,
}

impl Moves {
    #[inline]
    fn spend(&mut self) -> Result<(), Stopped> {
        self.batch.add(1).map_or(Ok(()), |moves| self.meter.spend(moves))
    }
}

/// A solution that keeps the given queens, which must not contradict each other, and the moves made.
pub fn repair(board: &Board, limits: &Limits) -> (Result<Vec<usize>, Limit>, u64) {
    let mut rng = Rng::with_seed(limits.seed.unwrap_or(0));
    let patience = limits.work.unwrap_or(PATIENCE + PATIENCE_PER_ROW * board.n as u64);
    let meter = Meter::new(&Limits { work: Some(patience), ..limits.clone() });
    let mut moves = Moves { meter, batch: Batch::new(MOVES_BETWEEN_CHECKS) };
    let mut search = || loop {
        let mut attempt = Attempt::new(board);
        let mut spare = Vec::from_iter(0..board.n as u32);
        board.queens.iter().for_each(|queen| spare[queen.column] = EMPTY);
        spare.retain(|&column| column != EMPTY);
        for place in 1..spare.len() {
            moves.spend()?;
            spare.swap(place, rng.usize(..=place));
        }
        attempt.place_greedily(&mut spare, &mut moves)?;
        attempt.push_in(&mut spare, &mut rng, &mut moves)?;
        if spare.is_empty() {
            return Ok(attempt.columns.into_iter().map(|column| column as usize).collect());
        }
    };
    let found: Result<_, Stopped> = search();
    let Moves { meter, mut batch } = moves;
    meter.record(batch.take());
    (found.map_err(|Stopped| meter.stopped().expect("only the meter stops it")), meter.work())
}
