//! Exam timetabling: read, model, improve, check and present.

pub mod check;
mod clique;
pub mod fewest;
pub mod home;
mod model;
mod obstacle;
pub mod present;
pub mod problem;
pub mod read;
mod search;
pub mod solve;
#[cfg(test)]
mod tests;
mod times;
pub mod weights;
