//! Exam timetabling: read, model, improve, check and present.

pub mod changes;
pub mod check;
mod clique;
mod conflict;
pub mod draft;
pub mod fewest;
pub mod home;
mod model;
pub mod present;
pub mod problem;
pub mod read;
mod search;
mod seating;
pub mod solve;
mod stamp;
#[cfg(test)]
mod tests;
pub mod weights;
