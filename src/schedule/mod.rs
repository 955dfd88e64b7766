//! Resource scheduling: read, model, improve, check and present.

mod bounds;
pub mod check;
mod cliques;
pub mod csv;
mod local;
mod model;
pub mod present;
pub mod problem;
pub mod read;
pub mod solve;
