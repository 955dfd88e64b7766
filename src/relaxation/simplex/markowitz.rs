//! Gaussian elimination that keeps a sparse matrix sparse: each pivot is in a short column and a
//! short row (Markowitz, 1957), and is not much smaller than the rest of its column.

use std::mem::take;

use super::etas::{Entry, Etas};

/// A pivot is at least this share of the largest entry in its column.
const THRESHOLD: f64 = 0.1;
/// A column with nothing larger depends on those before it.
const MIN_PIVOT: f64 = 1e-10;

pub struct Pivot {
    pub row: usize,
    pub column: usize,
    pub value: f64,
}

/// It is kept between runs for its memory.
#[derive(Default)]
pub struct Elimination {
    rows: Vec<Vec<Entry>>,
    is_row_done: Vec<bool>,
    /// By column: the rows that have an entry in it, and how many of those are not done.
    holders: Vec<Vec<u32>>,
    counts: Vec<u32>,
    is_column_done: Vec<bool>,
    /// The columns that are left, and some that are done.
    columns: Vec<u32>,
    /// Columns that had an entry which was alone in its column or its row. It causes no fill.
    singletons: Vec<u32>,
    /// By column: the pivot row's entry, and the last row that was seen to have one.
    spread: Vec<f64>,
    last_holder: Vec<u32>,
    multipliers: Vec<Entry>,
    pub steps: usize,
}

fn remove_entry(row: &mut Vec<Entry>, column: usize) -> f64 {
    let place = row.iter().position(|entry| entry.0 as usize == column);
    row.swap_remove(place.expect("a holder has the entry")).1
}

impl Elimination {
    /// Adds the row operations to `lower`, and returns the pivots in order.
    pub fn run(&mut self, rows: usize, columns: &[&[Entry]], lower: &mut Etas) -> Vec<Pivot> {
        self.load(rows, columns);
        let mut pivots = Vec::with_capacity(rows);
        while let Some(column) = self.next_column() {
            self.is_column_done[column] = true;
            // The column leaves the matrix, whether or not it has a pivot.
            let mut entries = take(&mut self.multipliers);
            entries.clear();
            for &row in self.holders[column].iter().filter(|&&row| !self.is_row_done[row as usize])
            {
                entries.push((row, remove_entry(&mut self.rows[row as usize], column)));
            }
            if let Some(place) = self.choose_pivot(&entries) {
                let (row, value) = entries.swap_remove(place);
                entries.iter_mut().for_each(|entry| entry.1 /= value);
                self.eliminate(row as usize, &entries);
                lower.push(row as usize, 1.0, entries.iter().copied());
                pivots.push(Pivot { row: row as usize, column, value });
            }
            self.multipliers = entries;
        }
        pivots
    }

    /// After `run`: a row of U without its pivot, by column.
    pub fn row(&self, row: usize) -> &[Entry] {
        &self.rows[row]
    }

    fn load(&mut self, rows: usize, columns: &[&[Entry]]) {
        self.rows.resize_with(rows, Vec::new);
        self.rows.iter_mut().for_each(Vec::clear);
        self.holders.resize_with(columns.len(), Vec::new);
        for ((column, entries), holders) in (0..).zip(columns).zip(&mut self.holders) {
            holders.clear();
            holders.extend(entries.iter().map(|entry| entry.0));
            entries.iter().for_each(|&(row, value)| self.rows[row as usize].push((column, value)));
        }
        self.counts = columns.iter().map(|entries| entries.len() as u32).collect();
        self.is_row_done = vec![false; rows];
        self.is_column_done = vec![false; columns.len()];
        self.spread = vec![0.0; columns.len()];
        self.last_holder = vec![u32::MAX; columns.len()];
        self.columns = (0..columns.len() as u32).collect();
        self.singletons.extend(self.rows.iter().filter(|row| row.len() == 1).map(|row| row[0].0));
        self.singletons.extend(self.columns.iter().filter(|&&own| self.counts[own as usize] == 1));
        self.steps = 0;
    }

    fn next_column(&mut self) -> Option<usize> {
        while let Some(column) = self.singletons.pop() {
            if !self.is_column_done[column as usize] {
                return Some(column as usize);
            }
        }
        self.steps += self.columns.len();
        self.columns.retain(|&column| !self.is_column_done[column as usize]);
        self.columns.iter().map(|&column| column as usize).min_by_key(|&column| self.counts[column])
    }

    /// A place among a column's entries.
    fn choose_pivot(&self, entries: &[Entry]) -> Option<usize> {
        let largest = entries.iter().map(|entry| entry.1.abs()).fold(0.0, f64::max);
        let least = (THRESHOLD * largest).max(MIN_PIVOT);
        let stable = (0..entries.len()).filter(|&place| entries[place].1.abs() >= least);
        stable.min_by_key(|&place| self.rows[entries[place].0 as usize].len())
    }

    /// Takes these multiples of the pivot row from other rows.
    fn eliminate(&mut self, row: usize, multipliers: &[Entry]) {
        self.is_row_done[row] = true;
        let pivot_row = take(&mut self.rows[row]);
        pivot_row.iter().for_each(|&(column, value)| self.spread[column as usize] = value);
        for &(other, multiplier) in multipliers {
            let entries = &mut self.rows[other as usize];
            if !pivot_row.is_empty() {
                self.steps += 2 * (entries.len() + pivot_row.len());
                for (column, value) in entries.iter_mut() {
                    *value -= multiplier * self.spread[*column as usize];
                    self.last_holder[*column as usize] = other;
                }
            }
            for &(column, value) in &pivot_row {
                if self.last_holder[column as usize] != other {
                    entries.push((column, -multiplier * value));
                    self.holders[column as usize].push(other);
                    self.counts[column as usize] += 1;
                }
            }
            if let [(column, _)] = entries[..] {
                self.singletons.push(column);
            }
        }
        for &(column, _) in &pivot_row {
            self.spread[column as usize] = 0.0;
            self.counts[column as usize] -= 1;
            if self.counts[column as usize] == 1 {
                self.singletons.push(column);
            }
        }
        self.rows[row] = pivot_row;
    }
}
