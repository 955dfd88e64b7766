//! Text files in, with errors that name their place.

use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::{Context, Error, Result, anyhow, ensure};

pub const MAX_BYTES: u64 = 256 << 20;
const MAX_LINES_TO_DETECT: usize = 2_000;

pub struct Source {
    pub name: String,
    pub text: String,
}

pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = vec![];
    File::open(path)?.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= MAX_BYTES, "it is larger than {} MB", MAX_BYTES >> 20);
    Ok(bytes)
}

impl Source {
    pub fn read(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let bytes = read_bytes(path).with_context(|| format!("cannot read {name}"))?;
        let mut detector = chardetng::EncodingDetector::new(chardetng::Iso2022JpDetection::Deny);
        // The detector is slow, and lines that are UTF-8 tell it nothing.
        let suspect = if str::from_utf8(&bytes).is_ok() { &[] } else { &bytes[..] };
        let lines = suspect.split_inclusive(|&byte| byte == b'\n');
        let not_utf8 = lines.filter(|line| str::from_utf8(line).is_err()).take(MAX_LINES_TO_DETECT);
        detector.feed(&Vec::from_iter(not_utf8).concat(), true);
        let text =
            detector.guess(None, chardetng::Utf8Detection::Allow).decode(&bytes).0.into_owned();
        Ok(Source { name, text })
    }

    /// The lines that hold more than separators.
    pub fn lines(&self) -> impl Iterator<Item = Line<'_>> + Clone {
        let ends = if self.text.contains('\n') { '\n' } else { '\r' };
        let lines = self.text.split(ends).zip(1..).map(|(whole, number)| {
            let rest = whole.trim_start_matches(is_separator);
            Line { source: self, number, whole, rest, last: rest }
        });
        lines.filter(|line| !line.rest.is_empty())
    }

    pub fn error(&self, line: usize, column: usize, cause: impl Display) -> Error {
        anyhow!("{}:{line}:{column}: {cause}", self.name)
    }

    pub fn error_at(&self, byte: usize, cause: impl Display) -> Error {
        let before = &self.text[..byte];
        let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
        self.error(before.matches('\n').count() + 1, column, cause)
    }

    pub fn error_at_end(&self, cause: impl Display) -> Error {
        let last = self.lines().last().map(|line| (line.number, line.whole.chars().count() + 1));
        let (line, column) = last.unwrap_or((1, 1));
        self.error(line, column, cause)
    }
}

/// The name of a file, without its extension.
pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// In lower case.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || c == ',' || c == ';'
}

/// A line that is read number by number.
#[derive(Clone)]
pub struct Line<'a> {
    source: &'a Source,
    number: usize,
    whole: &'a str,
    rest: &'a str,
    /// The text from the word read last, which errors point at.
    last: &'a str,
}

impl<'a> Line<'a> {
    /// What is still unread.
    pub fn text(&self) -> &'a str {
        self.rest
    }

    pub fn starts_with_number(&self) -> bool {
        self.clone().word().parse::<f64>().is_ok_and(f64::is_finite)
    }

    /// Counted from 1.
    pub fn line(&self) -> usize {
        self.number
    }

    pub fn word(&mut self) -> &'a str {
        let (word, rest) = self.rest.split_once(is_separator).unwrap_or((self.rest, ""));
        (self.last, self.rest) = (self.rest, rest.trim_start_matches(is_separator));
        word
    }

    /// The next word, as a whole number in `range`. `what` names it in errors.
    pub fn number(&mut self, what: &str, range: RangeInclusive<i64>) -> Result<i64> {
        let word = self.word();
        word.parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
            let (min, max) = range.into_inner();
            let allowed = if min == max {
                format!("{min}")
            } else {
                format!("a whole number from {min} to {max}")
            };
            match word {
                "" => self.error(format!("the line ends where {what} should follow")),
                _ => self.error(format!("{what} must be {allowed}, not {word:.40?}")),
            }
        })
    }

    pub fn end(&mut self) -> Result<()> {
        match self.word() {
            "" => Ok(()),
            word => Err(self.error(format!("the line should end before {word:.40?}"))),
        }
    }

    pub fn error(&self, cause: impl Display) -> Error {
        let column = self.whole[..self.whole.len() - self.last.len()].chars().count() + 1;
        self.source.error(self.number, column, cause)
    }
}

/// A suggestion to end an error with, if one of the names is close to `typed`.
pub fn nearest_name<'a>(typed: &str, names: impl Iterator<Item = &'a str>) -> String {
    let typed: String = typed.to_lowercase().chars().take(100).collect();
    let distances = names.map(|name| (strsim::osa_distance(&typed, &name.to_lowercase()), name));
    let nearest = distances.min_by_key(|&(distance, _)| distance);
    let close = nearest.filter(|&(distance, _)| distance <= 1 + typed.chars().count() / 3);
    close.map_or(String::new(), |(_, name)| format!(" (did you mean {name:?}?)"))
}
