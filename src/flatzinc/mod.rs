//! FlatZinc, the language that MiniZinc compiles models to: read, translate, search and print.

mod bounds;
mod builtins;
pub mod install;
mod json;
pub mod output;
pub mod program;
pub mod search;
mod set;
mod text;
mod translate;

use anyhow::Result;

use crate::input::Source;
use program::Program;

/// Reads text or JSON.
pub fn read(source: &Source) -> Result<Program> {
    if source.text.trim_start().starts_with('{') { json::read(source) } else { text::read(source) }
}
