//! What can be wrong with a model.

use std::fmt;
use std::panic::Location;

use super::expr::MAX_DEPTH;
use crate::literal::{MAX_VALUE, MAX_VARIABLES};

/// A mistake in a model. Having no solution is not a mistake: see [`Status`](crate::Status).
/// [`Model::validate`](crate::Model::validate) tells where it is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// A variable, an argument or the objective could pass ±[`MAX_VALUE`], or a sum ±2⁶¹.
    Overflow,
    /// A variable was made by another model.
    ForeignVariable,
    /// A row of a table is not as long as the list of arguments.
    RaggedTable {
        /// The row, from 0.
        row: usize,
        /// Its length.
        length: usize,
        /// The number of arguments.
        expected: usize,
    },
    /// Expressions and conditions are nested more than 200 deep.
    TooDeep,
    /// The model needs more than 16 million variables.
    TooLarge,
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Error::Overflow => {
                write!(out, "a value could pass ±{MAX_VALUE}, or a sum ±2^61: narrow the domains")
            }
            Error::ForeignVariable => write!(out, "a variable belongs to another model"),
            Error::RaggedTable { row, length, expected } => {
                write!(out, "row {row} of a table has {length} values for {expected} arguments")
            }
            Error::TooDeep => write!(out, "an expression is nested more than {MAX_DEPTH} deep"),
            Error::TooLarge => write!(out, "the model needs more than {MAX_VARIABLES} variables"),
        }
    }
}

impl std::error::Error for Error {}

/// The part of a model that a constraint or a mistake comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Origin {
    /// The domain of a variable. They count from 0, in the order in which they were made.
    Variable(usize),
    /// A call of `require` or `rule`. They count together, from 0.
    Requirement(usize),
    /// The objective.
    Objective,
    /// A call of `branch`.
    Branching,
}

/// An [`Error`] with the part of the model that caused it. As text, it gives a requirement's name
/// and its line of source code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mistake {
    /// What is wrong.
    pub error: Error,
    /// Where.
    pub origin: Origin,
    pub(super) rule: Option<String>,
    pub(super) location: Option<&'static Location<'static>>,
}

impl Mistake {
    pub(crate) fn new(error: Error, origin: Origin) -> Self {
        Mistake { error, origin, rule: None, location: None }
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.origin {
            Origin::Variable(index) => write!(out, "variable {index}"),
            Origin::Requirement(_) if let Some(name) = &self.rule => {
                write!(out, "the rule {name:?}")
            }
            Origin::Requirement(index) => write!(out, "requirement {index}"),
            Origin::Objective => write!(out, "the objective"),
            Origin::Branching => write!(out, "a branching"),
        }?;
        if let Some(location) = self.location {
            write!(out, " at {location}")?;
        }
        write!(out, ": {}", self.error)
    }
}

impl std::error::Error for Mistake {}

impl From<Mistake> for Error {
    fn from(mistake: Mistake) -> Self {
        mistake.error
    }
}
