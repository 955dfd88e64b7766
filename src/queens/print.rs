//! Solutions as text, written one at a time.

use std::io::{self, Write};

use clap::ValueEnum;
use serde_json::Value;

use crate::report::Summary;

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
    format: Format,
    text: Vec<u8>,
    printed: u64,
}

impl<W: Write> Printer<W> {
    pub fn new(out: W, format: Format) -> Self {
        Printer { out, format, text: vec![], printed: 0 }
    }

    pub fn solution(&mut self, columns: impl ExactSizeIterator<Item = usize>) -> io::Result<()> {
        self.printed += 1;
        match self.format {
            Format::Board => self.grid(columns, b'Q', b'.'),
            Format::Matrix => self.grid(columns, b'1', b'0'),
            Format::List => self.numbers(columns, b' ', b'\n'),
            Format::Json => {
                self.text.extend(if self.printed == 1 { &b"{\"solutions\":[["[..] } else { b",[" });
                self.numbers(columns, b',', b']')
            }
        }
    }

    fn grid(
        &mut self,
        columns: impl ExactSizeIterator<Item = usize>,
        queen: u8,
        empty: u8,
    ) -> io::Result<()> {
        self.text.extend((self.printed > 1).then_some(b'\n'));
        let mut blank = [empty, b' '].repeat(columns.len());
        blank[2 * columns.len() - 1] = b'\n';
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
    pub fn finish(&mut self, summary: &Summary) -> io::Result<()> {
        if self.format == Format::Json {
            let opening = if self.printed == 0 { "{\"solutions\":[" } else { "" };
            // The solutions were streamed, so the other fields join the object that they began.
            writeln!(self.text, "{opening}],{}", &Value::from(summary.json()).to_string()[1..])?;
        }
        self.flush()
    }

    /// Prints a count instead of solutions. An unfinished count has no number.
    pub fn count(&mut self, total: Option<u128>, summary: &Summary) -> io::Result<()> {
        if self.format == Format::Json {
            let count = total.map_or(String::new(), |total| format!("\"count\":{total},"));
            writeln!(self.text, "{{{count}{}", &Value::from(summary.json()).to_string()[1..])?;
        } else if let Some(total) = total {
            writeln!(self.text, "{total}")?;
        }
        self.flush()
    }
}
