//! What can be wrong with a model.

use std::fmt;

use super::expr::MAX_DEPTH;
use crate::constraints::Overflow;
use crate::engine::{MAX_VALUE, MAX_VARIABLES};

/// A mistake in a model. Having no solution is not a mistake: see [`Status`](crate::Status).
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

impl From<Overflow> for Error {
    fn from(_: Overflow) -> Self {
        Error::Overflow
    }
}
