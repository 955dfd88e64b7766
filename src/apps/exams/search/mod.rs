//! Local search for timetables: ejection finds a valid one, and annealing improves it.

mod anneal;
mod attempt;
mod graph;
mod moves;
mod rooms;
mod rules;
mod start;
mod state;

pub use anneal::anneal;
pub use graph::{Clashes, Graph};
pub use start::Starter;
pub use state::State;
