//! FlatZinc, the language that MiniZinc compiles models to.
//!
//! Read a [`Problem`], solve it, and hand its solutions to a [`Writer`]:
//!
//! ```
//! use csp::Limits;
//! use csp::flatzinc::{Problem, Request, Writer};
//! use csp::io::Format;
//!
//! let text = "var 1..3: x :: output_var; constraint int_lt(x, 3); solve maximize x;";
//! let problem = Problem::parse("small.fzn", text)?;
//! let mut writer = Writer::new(Format::Text, vec![])?;
//! let outcome = problem.solve(&Request::default(), &Limits::default(), |solution| {
//!     writer.solution(solution).expect("memory takes any text");
//! })?;
//! writer.finish(&outcome)?;
//! assert_eq!(outcome.summary.objective, Some(2));
//! assert!(writer.into_inner().ends_with(b"x = 2;\n----------\n==========\n"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The solver checks each solution against every constraint before it is handed on.

mod annotations;
mod bounds;
mod builtins;
mod globals;
mod install;
mod json;
mod output;
mod problem;
mod program;
mod search;
mod set;
mod terms;
mod text;
mod translate;
mod write;

pub use install::install;
pub use problem::Problem;
pub use search::{Outcome, Request, Solution};
pub use write::{FORMATS, Writer};
