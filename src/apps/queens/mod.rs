//! N-Queens. A solution is the column of each row's queen, counted from 0.

pub mod board;
pub mod check;
mod construct;
pub mod count;
pub mod explain;
mod list;
pub mod model;
pub mod picture;
pub mod print;
pub mod read;
mod repair;
pub mod search;
pub mod symmetry;
pub mod trace;

pub use construct::construct;
