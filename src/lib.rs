//! A small, readable and very fast finite-domain constraint solver.
//!
//! Describe a problem as a [`Model`], then ask its [`Solver`] for one solution, the best, all of
//! them, or their number:
//!
//! ```
//! use csp::{Model, all_different};
//!
//! let mut model = Model::new();
//! let columns = model.ints(8, 1..=8);
//! for slope in [0, 1, -1] {
//!     model.require(all_different(columns.iter().zip(0..).map(|(column, row)| column + slope * row)));
//! }
//! let solution = model.solver().solve()?.solution.expect("eight queens fit");
//! println!("{:?}", solution.values(&columns));
//! assert_eq!(model.solver().count()?.total, Some(92));
//! # Ok::<(), csp::Error>(())
//! ```

#![warn(missing_docs)]

#[cfg(feature = "apps")]
extern crate self as csp;

#[cfg(feature = "apps")]
mod apps;
mod clique;
mod engine;
#[cfg(feature = "apps")]
pub mod io;
mod literal;
mod minimise;
mod model;
mod presolve;
mod propagators;
mod relaxation;
mod search;
mod threads;

#[cfg(test)]
mod harness;

#[cfg(doctest)]
#[doc = concat!(include_str!("../README.md"), include_str!("../docs/library.md"))]
struct Guides;

#[cfg(all(doctest, feature = "apps"))]
#[doc = include_str!("../docs/front-ends.md")]
struct FrontEndGuide;

#[cfg(feature = "apps")]
pub use apps::{exams, flatzinc, limits::Limits, queens, schedule};
pub use engine::{Cancel, Domains, Fact, Failure, Limit, Propagator};
#[cfg(feature = "apps")]
pub use io::report::Summary;
pub use literal::MAX_VALUE;
pub use model::global::*;
pub use model::{
    Automaton, Bool, Condition, Domain, Error, Expr, Mistake, Model, Origin, Pick, Rectangle, Rule,
    Select, Solution, Task, Var, all_of, any_of, cumulative, disjunctive, element, max, min,
    no_overlap, regular, sum,
};
pub use search::{
    Conflict, Count, Event, Exchange, Method, Observer, Order, Outcome, Progress, Solutions,
    Solver, State, Stats, Status, Worker,
};

/// Those of a property test. `CSP_CASES` asks for more.
#[cfg(test)]
fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("CSP_CASES").map_or(usual, |cases| cases.parse().unwrap())
}
