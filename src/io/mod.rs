//! Tables, pages, formats and atomic files, once for all front ends.

pub mod input;
pub mod report;
pub mod table;
