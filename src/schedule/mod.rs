//! Resource scheduling: read, model, improve, check and present.

pub mod check;
pub mod problem;
pub mod read;
