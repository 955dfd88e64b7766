//! Tables, pages, formats and atomic files, once for all front ends.

mod format;
pub mod input;
pub mod json;
pub mod report;
pub mod table;

pub use format::Format;
pub use report::OutputFile;
