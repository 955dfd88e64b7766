//! The number of solutions up to rotation and reflection.

use super::driver::{self, Pieces};
use super::{full_set, members};
use crate::apps::meter::{Meter, Stopped};

/// Burnside's lemma: the number of classes is the mean, over the eight symmetries of the board,
/// of the number of solutions that each leaves unchanged.
pub fn from_total(n: usize, total: u128, threads: usize, meter: &Meter) -> Result<u128, Stopped> {
    if n == 1 {
        return Ok(total);
    }
    // With two queens or more no reflection keeps a solution, as a queen attacks its own image.
    let half_turn = driver::sum(&Symmetric::<2> { n }, threads, meter, &|_| ())?;
    let quarter_turn = driver::sum(&Symmetric::<4> { n }, threads, meter, &|_| ())?;
    Ok((total + half_turn + 2 * quarter_turn) / 8)
}

/// The solutions that a turn by 1/`ORDER` of a circle leaves unchanged, cut up by the column of
/// the first row's queen. Those right of the middle are mirror images, and the middle is
/// impossible, because the last row's queen would be there too.
struct Symmetric<const ORDER: usize> {
    n: usize,
}

/// The lines that hold a queen.
#[derive(Clone, Copy, Default)]
struct Taken {
    rows: u64,
    columns: u64,
    diagonals: u64,
    antidiagonals: u64,
}

impl<const ORDER: usize> Symmetric<ORDER> {
    fn safe_columns(&self, taken: Taken, row: usize) -> u64 {
        let attacked =
            taken.columns | taken.diagonals >> (self.n - 1 - row) | taken.antidiagonals >> row;
        full_set(self.n) & !attacked
    }

    fn place(&self, taken: Taken, row: usize, column: usize) -> Taken {
        Taken {
            rows: taken.rows | 1 << row,
            columns: taken.columns | 1 << column,
            diagonals: taken.diagonals | 1 << (column + self.n - 1 - row),
            antidiagonals: taken.antidiagonals | 1 << (column + row),
        }
    }

    /// Places a queen with all its images under the turn, unless one of them is attacked.
    fn place_with_images(
        &self,
        mut taken: Taken,
        mut row: usize,
        mut column: usize,
    ) -> Option<Taken> {
        for _ in 0..ORDER {
            if taken.rows >> row & 1 == 1 || self.safe_columns(taken, row) >> column & 1 == 0 {
                return None;
            }
            taken = self.place(taken, row, column);
            for _ in 0..4 / ORDER {
                (row, column) = (column, self.n - 1 - row);
            }
        }
        Some(taken)
    }

    fn completions(&self, taken: Taken, meter: &Meter) -> Result<u128, Stopped> {
        const ROWS_IN_A_STEP: u32 = 12;
        let free_rows = full_set(self.n) & !taken.rows;
        if free_rows == 0 {
            return Ok(1);
        }
        if free_rows.count_ones() > ROWS_IN_A_STEP {
            meter.check()?;
        }
        let row = free_rows.trailing_zeros() as usize;
        members(self.safe_columns(taken, row))
            .filter_map(|column| self.place_with_images(taken, row, column))
            .map(|taken| self.completions(taken, meter))
            .sum()
    }
}

impl<const ORDER: usize> Pieces for Symmetric<ORDER> {
    type Scratch = ();

    fn len(&self) -> u64 {
        self.n as u64 / 2
    }

    fn subtotal(&self, column: u64, _: &mut (), meter: &Meter) -> Result<u128, Stopped> {
        let mut taken = Taken::default();
        // The other queens come in even numbers, so an odd board has one in its centre.
        if self.n % 2 == 1 {
            taken = self.place(taken, self.n / 2, self.n / 2);
        }
        match self.place_with_images(taken, 0, column as usize) {
            Some(taken) => Ok(2 * self.completions(taken, meter)?),
            None => Ok(0),
        }
    }
}
