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

use anyhow::{Result, ensure};

use crate::io::input::Source;
use program::Program;

/// A named array counts in each constraint that uses it, since each gets a copy.
const MAX_ARGUMENTS: usize = 50_000_000;

/// Reads text or JSON.
pub fn read(source: &Source) -> Result<Program> {
    let is_json = source.text.trim_start().starts_with('{');
    let program = if is_json { json::read(source) } else { text::read(source) }?;
    let args = program.constraints.iter().flat_map(|constraint| &constraint.args);
    let items: usize = args.map(|arg| arg.items().len()).sum();
    ensure!(
        items <= MAX_ARGUMENTS,
        "{}: the constraints have more than {MAX_ARGUMENTS} arguments in all",
        source.name
    );
    Ok(program)
}
