//! Schedules of tasks on machines and people, around working hours and due dates.
//!
//! Read or build a [`Plan`], solve it, and inspect or write the [`Outcome`]:
//!
//! ```
//! use csp::io::Format;
//! use csp::schedule::{Plan, Task};
//! use csp::{Limits, Status};
//!
//! let plan = Plan::builder()
//!     .task(Task::new("Cut").duration(3).needs("Saw"))
//!     .task(Task::new("Trim").duration(1).needs("Saw"))
//!     .task(Task::new("Weld").duration(4).needs("Ann | Bob").after("Cut"))
//!     .build()?;
//! let outcome = plan.solve(&Limits::default())?;
//! assert_eq!(outcome.summary().status, Status::Optimal);
//! assert_eq!(outcome.summary().objective, Some(7));
//! outcome.write(Format::Csv, std::io::stdout())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod booking;
mod bounds;
mod builder;
mod calendar;
mod check;
mod cliques;
mod clock;
mod conflict;
mod goal;
mod handovers;
mod improver;
mod local;
mod model;
mod notes;
mod outcome;
mod parts;
mod plan;
mod present;
mod problem;
mod read;
mod setups;
mod solve;
#[cfg(test)]
mod tests;

pub use booking::Booking;
pub use builder::Builder;
pub use goal::Goal;
pub use outcome::Outcome;
pub use parts::{Downtime, Resource, Setup, Task};
pub use plan::Plan;
pub use present::FORMATS;
pub use solve::Score;
