//! Exam timetables with no clashes, that are kind to students.
//!
//! Read or build a [`Session`], solve it, and inspect or write the [`Outcome`]:
//!
//! ```
//! use csp::Limits;
//! use csp::exams::{Audience, Rule, Session};
//! use csp::io::Format;
//!
//! let session = Session::builder()
//!     .enrol("Ann", ["Art", "Biology"])
//!     .enrol("Bob", ["Biology", "Chemistry"])
//!     .rule("Biology", Rule::Before("Art"))
//!     .build()?;
//! let outcome = session.solve(&Limits::default())?;
//! assert!(outcome.is_valid());
//! assert_eq!(outcome.periods(), 2);
//! assert_eq!(outcome.sittings()[0].exam, "Biology");
//! outcome.write(Format::Csv, Audience::Public, std::io::stdout())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod builder;
mod changes;
mod check;
mod clique;
mod conflict;
mod draft;
mod fewest;
mod home;
mod model;
mod outcome;
mod parts;
mod present;
mod problem;
mod read;
mod search;
mod seating;
mod session;
mod sitting;
mod solve;
mod stamp;
#[cfg(test)]
mod tests;
mod weights;

pub use builder::Builder;
pub use outcome::{Outcome, Progress};
pub use parts::{Exam, Period, Room, Rule, Student, TimeZone};
pub use present::FORMATS;
pub use problem::MAX_PERIODS;
pub use session::{Audience, Session};
pub use sitting::Sitting;
pub use weights::Cost;
