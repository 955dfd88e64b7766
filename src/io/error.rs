//! The error of the front ends.

use std::{fmt, io};

/// Input that a front end cannot take, or output that it cannot write.
///
/// Its message is for people. It names the place, and often the way to go on.
pub struct Error(anyhow::Error);

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:#}", self.0)
    }
}

/// The message, since this is what `main` prints.
impl fmt::Debug for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl std::error::Error for Error {}

impl From<anyhow::Error> for Error {
    fn from(error: anyhow::Error) -> Self {
        Error(error)
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Error(error.into())
    }
}

/// Keeps the kind of an error that came from a reader or a writer, such as a closed pipe.
impl From<Error> for io::Error {
    fn from(Error(error): Error) -> Self {
        error.downcast().unwrap_or_else(|other| io::Error::other(Error(other)))
    }
}

/// As `anyhow::ensure!`, in a function that returns an [`Error`].
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err(anyhow::anyhow!($($message)+).into());
        }
    };
}
pub(crate) use require;
