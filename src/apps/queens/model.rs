//! N-Queens as a model on the engine.

use std::iter::zip;

use anyhow::{Result, ensure};
use csp::{Model, Solution, Var, all_different};

use super::board::Board;

/// The most queens that the engine is asked to place.
pub const MAX_QUEENS: usize = 2000;

pub struct Queens {
    pub model: Model,
    /// The rows that have no given queen.
    pub rows: Vec<usize>,
    /// For each of them, the column of its queen. So no two queens can share a row.
    pub columns: Vec<Var>,
}

impl Queens {
    /// The given queens must not contradict each other.
    pub fn new(board: &Board) -> Result<Self> {
        ensure!(
            board.missing() <= MAX_QUEENS,
            "the general engine places at most {MAX_QUEENS} queens"
        );
        let mut model = Model::new();
        let open_rows = board.open_rows().into_iter();
        let (rows, columns): (Vec<_>, Vec<_>) =
            open_rows.map(|(row, free)| (row, model.int(free))).unzip();
        // Queens share a column, or one of the two diagonals, when `column + slope · row` is equal.
        for slope in [0, 1, -1] {
            model.require(all_different(
                zip(&rows, &columns).map(|(&row, column)| column + slope * row as i64),
            ));
        }
        Ok(Queens { model, rows, columns })
    }

    /// Writes the open rows of a solution into a whole board's columns.
    pub fn fill(&self, solution: &Solution, columns: &mut [usize]) {
        zip(&self.rows, &self.columns)
            .for_each(|(&row, &column)| columns[row] = solution[column] as usize);
    }
}
