//! The basis as a product L·U·E: sparse triangular factors, and an eta matrix for each column
//! that has changed since (Dantzig and Orchard-Hays, 1954).

use super::etas::{Entry, Etas};
use super::markowitz::Elimination;

/// After this many changes, rounding errors call for new factors.
const MAX_UPDATES: usize = 100;
/// Factorising costs about as much as this many solves with new factors.
const SOLVES_PER_FACTORISATION: usize = 25;

#[derive(Default)]
pub struct Factors {
    lower: Etas,
    /// U is kept both ways, so that either solve can skip zeros.
    upper_columns: Etas,
    upper_rows: Etas,
    updates: Etas,
    /// What solves have spent on `updates`.
    overhead: usize,
    elimination: Elimination,
    transposed: Vec<Vec<Entry>>,
}

impl Factors {
    /// Picks independent columns, and factorises them. Returns for each row the column that takes
    /// its place in the basis. A row with none has a unit column there.
    pub fn factorise(&mut self, rows: usize, columns: &[&[Entry]]) -> Vec<Option<usize>> {
        for etas in [&mut self.lower, &mut self.upper_columns, &mut self.upper_rows] {
            etas.truncate(0);
        }
        self.updates.truncate(0);
        self.overhead = 0;
        let pivots = self.elimination.run(rows, columns, &mut self.lower);

        let mut column_of = vec![None; rows];
        let mut row_of = vec![None; columns.len()];
        for pivot in &pivots {
            column_of[pivot.row] = Some(pivot.column);
            row_of[pivot.column] = Some(pivot.row as u32);
        }
        self.transposed.resize_with(rows, Vec::new);
        for pivot in &pivots {
            let entries = self.elimination.row(pivot.row).iter();
            let entries = entries.filter_map(|&(own, value)| Some((row_of[own as usize]?, value)));
            for (place, value) in entries.clone() {
                self.transposed[place as usize].push((pivot.row as u32, value));
            }
            self.upper_rows.push(pivot.row, pivot.value, entries);
        }
        for pivot in pivots.iter().rev() {
            self.upper_columns.push(pivot.row, pivot.value, self.transposed[pivot.row].drain(..));
        }
        column_of
    }

    /// Replaces the column at `row` by another, which `solve` has turned into `solved`.
    pub fn update(&mut self, row: usize, solved: &[f64]) {
        let others = (0..).zip(solved.iter().copied()).filter(|&(own, _)| own as usize != row);
        self.updates.push(row, solved[row], others);
        self.overhead += self.updates.size();
    }

    pub fn updates(&self) -> usize {
        self.updates.len()
    }

    pub fn undo_updates(&mut self, kept: usize) {
        self.updates.truncate(kept);
    }

    pub fn is_worn(&self) -> bool {
        let fresh = self.lower.size() + self.upper_rows.size() + self.transposed.len();
        self.updates.len() >= MAX_UPDATES || self.overhead > SOLVES_PER_FACTORISATION * fresh
    }

    /// About the steps that one solve takes.
    pub fn size(&self) -> usize {
        self.lower.size() + self.upper_rows.size() + self.updates.size()
    }

    /// The steps that the last factorisation took.
    pub fn effort(&self) -> usize {
        self.elimination.steps + SOLVES_PER_FACTORISATION * (self.size() + self.transposed.len())
    }

    /// Divides a column by the basis.
    pub fn solve(&self, vector: &mut [f64]) {
        self.lower.solve(vector);
        self.upper_columns.solve(vector);
        self.updates.solve(vector);
    }

    /// Divides a row by the basis.
    pub fn solve_transposed(&self, vector: &mut [f64]) {
        self.updates.solve_transposed(vector);
        self.upper_rows.solve(vector);
        self.lower.solve_transposed(vector);
    }
}
