//! The front ends. They reach the solver as any other program does, by the name `csp`.

mod annealing;
pub mod exams;
pub mod flatzinc;
pub mod limits;
mod meter;
mod named;
pub mod queens;
pub mod schedule;
