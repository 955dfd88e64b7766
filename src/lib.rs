//! A finite-domain constraint solver.

#[cfg(feature = "cli")]
pub mod queens;
