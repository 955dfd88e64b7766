//! Resource scheduling: read, model, improve, check and present.

pub mod bounds;
mod calendar;
pub mod check;
mod cliques;
pub mod clock;
pub mod conflict;
pub mod goal;
mod handovers;
mod improver;
mod local;
mod model;
mod notes;
pub mod present;
pub mod problem;
pub mod read;
mod setups;
pub mod solve;
#[cfg(test)]
mod tests;
