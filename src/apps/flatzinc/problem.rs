//! A FlatZinc file, read and translated into a model.

use std::path::Path;

use super::bounds::{Assumptions, fold_memberships, translate_bounded};
use super::output::Template;
use super::program::{Constraint, Program};
use super::translate::{Fault, Translation};
use super::{json, text};
use crate::io::input::Source;
use crate::io::{Error, require};

/// A named array counts in each constraint that gets a copy of it.
const MAX_ARGUMENTS: usize = 50_000_000;

/// A FlatZinc model that is ready to solve.
pub struct Problem {
    /// For errors.
    pub(super) source: Source,
    pub(super) program: Program,
    pub(super) assumptions: Option<Assumptions>,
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
        let items: usize = program.constraints.iter().map(Constraint::copied_items).sum();
        require!(
            items <= MAX_ARGUMENTS,
            "{}: the constraints have more than {MAX_ARGUMENTS} arguments in all",
            source.name
        );
        fold_memberships(&mut program);
        let (translation, assumptions) =
            translate_bounded(&program).map_err(|fault| locate(&source, &program, fault))?;
        let template = Template::new(&program, &translation.vars);
        Ok(Problem { source, program, assumptions, translation, template })
    }

    /// The solver's error, with the constraint that caused it.
    pub(super) fn explain(&self, error: csp::Error) -> anyhow::Error {
        match self.translation.model.validate().map_err(|mistake| Fault::of(&mistake)) {
            Err(fault) if fault.constraint.is_some() => locate(&self.source, &self.program, fault),
            _ => anyhow::Error::new(error).context(self.source.name.clone()),
        }
    }
}

fn locate(
    source: &Source,
    program: &Program,
    Fault { constraint, message }: Fault,
) -> anyhow::Error {
    let constraint = constraint.and_then(|index| program.constraints.get(index));
    let Some(Constraint { name, place, .. }) = constraint else {
        return source.error_at_end(message);
    };
    let place = place.or_else(|| source.text.find(&format!("\"{name}\"")));
    source.error_at(place.unwrap_or(0), format!("{name:.60}: {message}"))
}
