//! A FlatZinc file, read and translated into a model.

use std::path::Path;

use super::bounds::Bounds;
use super::output::Template;
use super::program::Program;
use super::translate::{Translation, translate};
use super::{json, text};
use crate::io::input::Source;
use crate::io::{Error, require};

/// A named array counts in each constraint that uses it, since each gets a copy.
const MAX_ARGUMENTS: usize = 50_000_000;

/// A FlatZinc model that is ready to solve.
pub struct Problem {
    /// For errors.
    pub(super) name: String,
    pub(super) program: Program,
    pub(super) bounds: Bounds,
    pub(super) translation: Translation,
    pub(super) template: Template,
}

impl Problem {
    /// Reads a file of FlatZinc, as text or JSON. An error names its line and column.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        Problem::of_source(Source::read(path.as_ref())?)
    }

    /// As [`read`](Self::read), from memory. Errors call it `name`.
    pub fn parse(name: &str, text: impl Into<String>) -> Result<Self, Error> {
        Problem::of_source(Source { name: name.to_owned(), text: text.into() })
    }

    fn of_source(source: Source) -> Result<Self, Error> {
        let is_json = source.text.trim_start().starts_with('{');
        let mut program = if is_json { json::read(&source) } else { text::read(&source) }?;
        let args = program.constraints.iter().flat_map(|constraint| &constraint.args);
        let items: usize = args.map(|arg| arg.items().len()).sum();
        require!(
            items <= MAX_ARGUMENTS,
            "{}: the constraints have more than {MAX_ARGUMENTS} arguments in all",
            source.name
        );
        let bounds = Bounds::of(&mut program);
        let translation = translate(&source, &program, &bounds)?;
        let template = Template::new(&program, &translation.printed);
        Ok(Problem { name: source.name, program, bounds, translation, template })
    }
}
