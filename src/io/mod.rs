//! What the front ends share for files: formats, atomic outputs, choices about tables, and errors.

mod error;
mod format;
pub(crate) mod input;
pub(crate) mod json;
pub(crate) mod report;
pub(crate) mod table;

pub use error::Error;
pub(crate) use error::require;
pub use format::Format;
pub use report::OutputFile;
pub use table::Topic;
