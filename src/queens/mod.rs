//! N-Queens. A solution is the column of each row's queen, counted from 0.

pub mod check;
pub mod count;
pub mod model;
pub mod print;
pub mod search;
pub mod symmetry;
