//! N-Queens: place N queens on an N×N board so that none attacks another.
//!
//! A solution is the column of each row's queen. Rows and columns count from 0 in code, and from 1
//! in text. [`solve`] and [`count`] choose the best method for a [`Board`]:
//!
//! ```
//! use csp::Limits;
//! use csp::queens::{self, Board, Square};
//!
//! let board = Board::new(8)?.with(&[Square { row: 0, column: 3 }], &[])?;
//! let columns = queens::solve(&board, &Limits::default())?.solution.expect("there is one");
//! assert_eq!(columns[0], 3);
//! assert!(queens::check(&board, &columns).is_empty());
//! assert_eq!(queens::count(&board, &Limits::default())?.total, Some(18));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Search`] does any other [`Request`], and a [`Writer`] writes its results as they come.

mod board;
mod check;
mod choice;
mod conflict;
mod construct;
mod count;
mod list;
mod method;
mod model;
mod outcome;
mod picture;
mod print;
mod read;
mod repair;
mod request;
mod run;
mod search;
mod solution;
mod symmetry;
mod table;
mod trace;
mod verdict;
mod write;

pub use board::{Board, Square};
pub use check::check;
pub use conflict::{Conflict, Effort};
pub use count::{Parts, Shard};
pub use method::{Method, Order};
pub use outcome::Outcome;
pub use picture::MAX_SOLUTIONS as MAX_PICTURED;
pub use print::Style;
pub use request::{Goal, Request, State};
pub use search::{Progress, Search, count, solve};
pub use solution::Solution;
pub use table::Table;
pub use trace::Trace;
pub use verdict::Verdict;
pub use write::Writer;
