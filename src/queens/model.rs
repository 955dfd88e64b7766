//! N-Queens as a model on the engine.

use csp::{Model, Solution, Var, all_different};

/// The largest board that the engine is asked to solve.
pub const MAX_N: usize = 2000;

pub struct Queens {
    pub model: Model,
    /// For each row, the column of its queen. So no two queens can share a row.
    pub columns: Vec<Var>,
}

impl Queens {
    pub fn new(n: usize) -> Self {
        let mut model = Model::new();
        let columns = model.ints(n, 0..n as i64);
        // Queens share a column, or one of the two diagonals, when `column + slope · row` is equal.
        for slope in [0, 1, -1] {
            model.require(all_different(
                columns.iter().zip(0..).map(|(column, row)| column + slope * row),
            ));
        }
        Queens { model, columns }
    }

    pub fn board(&self, solution: &Solution) -> Vec<usize> {
        self.columns.iter().map(|&column| solution[column] as usize).collect()
    }
}
