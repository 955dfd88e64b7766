//! Solutions as text, written one at a time.

use std::io::{self, Write};

use clap::ValueEnum;
use serde_json::{Map, Value};

use super::symmetry::relatives;
use crate::io::report::Summary;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// Rows of Q and dots
    Board,
    /// One line per solution: the column of each row's queen
    List,
    /// Rows of 1 and 0
    Matrix,
    /// One object, with the status and statistics
    Json,
}

/// Text is handed on in pieces of about this size.
const CHUNK: usize = 1 << 16;

pub struct Printer<W> {
    pub out: W,
    pub format: Format,
    /// Whether a board is followed by its rotations and reflections.
    by_class: bool,
    text: Vec<u8>,
    printed: u64,
}

impl<W: Write> Printer<W> {
    pub fn new(out: W, format: Format, by_class: bool) -> Self {
        Printer { out, format, by_class, text: vec![], printed: 0 }
    }

    pub fn solution(&mut self, n: usize, columns: impl Iterator<Item = usize>) -> io::Result<()> {
        self.printed += 1;
        match self.format {
            Format::Board if self.by_class => self.class(&Vec::from_iter(columns)),
            Format::Board => self.grid(n, columns, b'Q', b'.'),
            Format::Matrix => self.grid(n, columns, b'1', b'0'),
            Format::List => self.numbers(columns, b' ', b'\n'),
            Format::Json => {
                self.text.extend(if self.printed == 1 { &b"{\"solutions\":[["[..] } else { b",[" });
                self.numbers(columns, b',', b']')
            }
        }
    }

    /// The lines after the board are comments to `--check`.
    fn class(&mut self, columns: &[usize]) -> io::Result<()> {
        self.grid(columns.len(), columns.iter().copied(), b'Q', b'.')?;
        for (name, image) in [("as shown", columns.to_vec())].into_iter().chain(relatives(columns))
        {
            write!(self.text, "# {name:28}")?;
            self.numbers(image.into_iter(), b' ', b'\n')?;
        }
        Ok(())
    }

    fn grid(
        &mut self,
        n: usize,
        columns: impl Iterator<Item = usize>,
        queen: u8,
        empty: u8,
    ) -> io::Result<()> {
        self.text.extend((self.printed > 1).then_some(b'\n'));
        let mut blank = [empty, b' '].repeat(n);
        blank[2 * n - 1] = b'\n';
        for column in columns {
            self.make_room()?;
            let start = self.text.len();
            self.text.extend(&blank);
            self.text[start + 2 * column] = queen;
        }
        Ok(())
    }

    fn numbers(
        &mut self,
        columns: impl Iterator<Item = usize>,
        between: u8,
        after: u8,
    ) -> io::Result<()> {
        let mut digits = itoa::Buffer::new();
        for column in columns {
            self.make_room()?;
            self.text.extend(digits.format(column + 1).as_bytes());
            self.text.push(between);
        }
        self.text.pop();
        self.text.push(after);
        Ok(())
    }

    #[inline]
    fn make_room(&mut self) -> io::Result<()> {
        if self.text.len() >= CHUNK { self.flush() } else { Ok(()) }
    }

    pub fn flush(&mut self) -> io::Result<()> {
        let written = self.out.write_all(&self.text);
        self.text.clear();
        written.and_then(|()| self.out.flush())
    }

    /// Ends a list of solutions.
    pub fn finish(&mut self, summary: &Summary, fields: &Map<String, Value>) -> io::Result<()> {
        if self.format == Format::Json {
            let opening = if self.printed == 0 { "{\"solutions\":[" } else { "" };
            writeln!(self.text, "{opening}],{}", rest_of_object(summary, fields))?;
        }
        self.flush()
    }

    /// Prints a count instead of solutions. An unfinished count has no number.
    pub fn count(
        &mut self,
        total: Option<u128>,
        summary: &Summary,
        fields: &Map<String, Value>,
    ) -> io::Result<()> {
        if self.format == Format::Json {
            let count = total.map_or(String::new(), |total| format!("\"count\":{total},"));
            writeln!(self.text, "{{{count}{}", rest_of_object(summary, fields))?;
        } else if let Some(total) = total {
            writeln!(self.text, "{total}")?;
        }
        self.flush()
    }
}

/// The fields that follow the result, which is written first so that it can be streamed.
fn rest_of_object(summary: &Summary, fields: &Map<String, Value>) -> String {
    Value::from_iter(summary.json().into_iter().chain(fields.clone())).to_string().split_off(1)
}
