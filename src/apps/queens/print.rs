//! Solutions as text or JSON, written one at a time.

use std::fmt::Display;
use std::io::{self, Write};

use serde_json::{Map, Value};

use super::symmetry::relatives;
use crate::io::json::JsonStream;

/// How a solution looks in text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Rows of Q and dots.
    Board,
    /// One line: the column of each row's queen, from 1.
    List,
    /// Rows of 1 and 0.
    Matrix,
}

/// Text is handed on in pieces of about this size.
const CHUNK: usize = 1 << 16;

#[derive(Clone, Copy)]
enum Form {
    Text(Style),
    /// A board, followed by its rotations and reflections.
    Class,
    Json,
}

pub struct Printer {
    n: usize,
    form: Form,
    text: Vec<u8>,
    json: JsonStream,
    is_first: bool,
}

impl Printer {
    pub fn text(n: usize, style: Style, by_class: bool) -> Self {
        let is_class = by_class && style == Style::Board;
        Printer::new(n, if is_class { Form::Class } else { Form::Text(style) })
    }

    pub fn json(n: usize) -> Self {
        Printer::new(n, Form::Json)
    }

    fn new(n: usize, form: Form) -> Self {
        Printer { n, form, text: vec![], json: JsonStream::default(), is_first: true }
    }

    pub fn solution(
        &mut self,
        columns: impl Iterator<Item = usize>,
        out: &mut impl Write,
    ) -> io::Result<()> {
        match self.form {
            Form::Text(Style::Board) => self.grid(columns, b'Q', b'.', out)?,
            Form::Text(Style::Matrix) => self.grid(columns, b'1', b'0', out)?,
            Form::Text(Style::List) => self.list(columns, out)?,
            Form::Class => self.class(&Vec::from_iter(columns), out)?,
            Form::Json => self.array(columns, out)?,
        }
        self.is_first = false;
        Ok(())
    }

    /// The lines after the board are comments to `--check`.
    fn class(&mut self, columns: &[usize], out: &mut impl Write) -> io::Result<()> {
        self.grid(columns.iter().copied(), b'Q', b'.', out)?;
        for (name, image) in [("as shown", columns.to_vec())].into_iter().chain(relatives(columns))
        {
            write!(self.text, "# {name:28}")?;
            self.list(image.into_iter(), out)?;
        }
        Ok(())
    }

    fn grid(
        &mut self,
        columns: impl Iterator<Item = usize>,
        queen: u8,
        empty: u8,
        out: &mut impl Write,
    ) -> io::Result<()> {
        if !self.is_first {
            self.text.push(b'\n');
        }
        let mut blank = [empty, b' '].repeat(self.n);
        blank[2 * self.n - 1] = b'\n';
        for column in columns {
            self.make_room(out)?;
            let start = self.text.len();
            self.text.extend(&blank);
            self.text[start + 2 * column] = queen;
        }
        Ok(())
    }

    fn list(
        &mut self,
        columns: impl Iterator<Item = usize>,
        out: &mut impl Write,
    ) -> io::Result<()> {
        let mut digits = itoa::Buffer::new();
        for column in columns {
            self.make_room(out)?;
            self.text.extend(digits.format(column + 1).as_bytes());
            self.text.push(b' ');
        }
        self.text.pop();
        self.text.push(b'\n');
        Ok(())
    }

    fn array(
        &mut self,
        columns: impl Iterator<Item = usize>,
        out: &mut impl Write,
    ) -> io::Result<()> {
        if self.is_first {
            self.begin_json_solutions()?;
        }
        self.json.open_array(&mut self.text)?;
        for column in columns {
            self.make_room(out)?;
            self.json.integer(&mut self.text, column + 1)?;
        }
        self.json.close_array(&mut self.text)
    }

    #[inline]
    fn make_room(&mut self, out: &mut impl Write) -> io::Result<()> {
        if self.text.len() >= CHUNK { self.flush(out) } else { Ok(()) }
    }

    pub fn flush(&mut self, out: &mut impl Write) -> io::Result<()> {
        let written = out.write_all(&self.text);
        self.text.clear();
        written.and_then(|()| out.flush())
    }

    pub fn line(&mut self, line: impl Display) -> io::Result<()> {
        writeln!(self.text, "{line}")
    }

    /// Solutions come first in the object, so that they can be streamed.
    fn begin_json_solutions(&mut self) -> io::Result<()> {
        self.json.open_object(&mut self.text)?;
        self.json.key(&mut self.text, "solutions")?;
        self.json.open_array(&mut self.text)
    }

    pub fn end_json_solutions(&mut self, fields: &Map<String, Value>) -> io::Result<()> {
        if self.is_first {
            self.begin_json_solutions()?;
        }
        self.json.close_array(&mut self.text)?;
        self.end_json(fields)
    }

    /// An unfinished count has no number.
    pub fn json_count(
        &mut self,
        total: Option<u128>,
        fields: &Map<String, Value>,
    ) -> io::Result<()> {
        self.json.open_object(&mut self.text)?;
        if let Some(total) = total {
            self.json.key(&mut self.text, "count")?;
            self.json.integer(&mut self.text, total)?;
        }
        self.end_json(fields)
    }

    fn end_json(&mut self, fields: &Map<String, Value>) -> io::Result<()> {
        self.json.fields(&mut self.text, fields)?;
        self.json.close_object(&mut self.text)?;
        self.line("")
    }
}
