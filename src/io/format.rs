//! The formats in which results are written.

use std::fmt;
use std::path::Path;

/// A format in which a result can be written. Each front end lists those that it writes.
///
/// ```
/// use csp::io::Format;
///
/// assert_eq!(Format::of_path("plan.HTML", &[Format::Csv, Format::Html]), Some(Format::Html));
/// assert_eq!((Format::Text.name(), Format::Text.extension()), ("text", "txt"));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Plain text.
    Text,
    /// Comma-separated rows.
    Csv,
    /// One JSON object.
    Json,
    /// An Excel workbook.
    Xlsx,
    /// A web page that needs no other file.
    Html,
    /// A picture.
    Svg,
    /// An iCalendar file.
    Ics,
    /// An archive, such as one of personal calendars.
    Zip,
    /// A benchmark's own format for solutions.
    Sol,
}

impl Format {
    /// Without its dot.
    pub fn extension(self) -> &'static str {
        match self {
            Format::Text => "txt",
            Format::Csv => "csv",
            Format::Json => "json",
            Format::Xlsx => "xlsx",
            Format::Html => "html",
            Format::Svg => "svg",
            Format::Ics => "ics",
            Format::Zip => "zip",
            Format::Sol => "sol",
        }
    }

    /// As in `--format`.
    pub fn name(self) -> &'static str {
        if self == Format::Text { "text" } else { self.extension() }
    }

    /// The one of `formats` that a file's extension stands for, in upper or lower case.
    pub fn of_path(path: impl AsRef<Path>, formats: &[Format]) -> Option<Format> {
        let extension = path.as_ref().extension()?;
        formats.iter().copied().find(|format| extension.eq_ignore_ascii_case(format.extension()))
    }

    /// Those in a front end's table of writers.
    pub(crate) const fn of_writers<W, const N: usize>(writers: &[(Format, W); N]) -> [Format; N] {
        let mut formats = [Format::Text; N];
        let mut place = 0;
        while place < N {
            formats[place] = writers[place].0;
            place += 1;
        }
        formats
    }

    /// The error of a front end that writes only the `supported` formats.
    pub(crate) fn refusal(self, supported: &[Format]) -> anyhow::Error {
        let names = Vec::from_iter(supported.iter().map(|format| format.name()));
        anyhow::anyhow!("this cannot be written as {self}, only as {}", names.join(", "))
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}
