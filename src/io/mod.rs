//! Tables, pages, formats and atomic files, once for all front ends.

mod error;
mod format;
pub mod input;
pub mod json;
pub mod report;
pub(crate) mod table;

pub use error::Error;
pub use format::Format;
pub use report::OutputFile;
pub use table::Topic;
