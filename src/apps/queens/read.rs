//! Board files, and solutions in board, list or matrix form.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::board::{Board, Square};
use crate::io::Error;

/// A longer line can only be a list, and is read in pieces of about this size.
const PIECE_BYTES: usize = 1 << 20;
const MAX_COLUMNS: usize = 200_000_000;
const MAX_GIVEN_SQUARES: usize = 10_000_000;

/// What a file holds, one after another.
pub enum Layout {
    /// The column of each row's queen, from 0.
    List(Vec<u32>),
    Grid(Board),
}

impl Layout {
    /// The number of rows.
    pub fn size(&self) -> usize {
        match self {
            Layout::List(columns) => columns.len(),
            Layout::Grid(grid) => grid.n,
        }
    }
}

enum Line {
    Blank,
    List(Vec<u32>),
    /// `Q`, `.` and `x`.
    Cells(Vec<u8>),
}

/// Reads as it goes, since a file of solutions can be larger than memory.
pub struct Reader {
    name: String,
    input: Box<dyn BufRead>,
    text: Vec<u8>,
    line: usize,
    has_begun: bool,
}

fn is_separator(byte: &u8) -> bool {
    matches!(
        byte,
        b' ' | b'\t' | b'\r' | b'\n' | b',' | b';' | b'|' | b'"' | b'[' | b']' | b'(' | b')'
    )
}

fn cell(byte: u8) -> Option<u8> {
    match byte {
        b'Q' | b'q' | b'1' => Some(b'Q'),
        b'.' | b'0' => Some(b'.'),
        b'x' | b'X' => Some(b'x'),
        _ => None,
    }
}

impl Reader {
    /// `-` stands for standard input.
    pub fn open(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let bytes: Box<dyn Read> = match name.as_str() {
            "-" => Box::new(io::stdin()),
            _ => Box::new(File::open(path).with_context(|| format!("cannot read {name}"))?),
        };
        let decoded =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
        let input = Box::new(BufReader::with_capacity(1 << 16, decoded));
        Ok(Reader { name, input, text: vec![], line: 0, has_begun: false })
    }

    pub fn error(&self, column: usize, cause: impl std::fmt::Display) -> anyhow::Error {
        anyhow!("{}:{}:{column}: {cause}", self.name, self.line.max(1))
    }

    /// Reads up to a line's end, which is `\n`, `\r\n` or `\r`, or else a piece of whole words.
    /// Returns whether the line goes on. At the end of the file, the text is empty.
    fn read_text(&mut self) -> Result<bool> {
        self.text.clear();
        while !self.text.ends_with(b"\n") {
            let bytes =
                self.input.fill_buf().with_context(|| format!("cannot read {}", self.name))?;
            if bytes.is_empty() || self.text.ends_with(b"\r") && bytes[0] != b'\n' {
                break;
            }
            let is_full = self.text.len() >= PIECE_BYTES;
            if is_full
                && (self.text.last().is_some_and(is_separator) || self.text.len() > 2 * PIECE_BYTES)
            {
                return Ok(true);
            }
            let is_end = |byte: &u8| matches!(byte, b'\r' | b'\n') || is_full && is_separator(byte);
            let length = bytes.iter().position(is_end).map_or(bytes.len(), |end| end + 1);
            self.text.extend(&bytes[..length]);
            self.input.consume(length);
        }
        Ok(false)
    }

    fn next_line(&mut self) -> Result<Option<Line>> {
        let goes_on = self.read_text()?;
        if self.text.is_empty() {
            return Ok(None);
        }
        self.line += 1;
        if goes_on {
            return self.list(true).map(Some);
        }
        let marks = || self.text.iter().copied().filter(|byte| !is_separator(byte));
        let is_known =
            |byte: &u8| is_separator(byte) || byte.is_ascii_digit() || cell(*byte).is_some();
        let is_title = || {
            !self.has_begun && marks().filter(|byte| !is_known(byte)).count() > marks().count() / 2
        };
        if marks().next().is_none_or(|first| first == b'#') || is_title() {
            return Ok(Some(Line::Blank));
        }
        self.has_begun = true;
        let mut cells = Vec::with_capacity(self.text.len());
        if marks().all(|byte| cell(byte).map(|cell| cells.push(cell)).is_some()) {
            return Ok(Some(Line::Cells(cells)));
        }
        let odd = self.text.iter().position(|&byte| !is_separator(&byte) && cell(byte).is_none());
        if let Some(odd) = odd
            && marks().any(|byte| matches!(byte, b'Q' | b'q' | b'.' | b'x' | b'X'))
        {
            return Err(
                self.error(odd + 1, "a square is Q for a queen, . if free, or x if blocked")
            );
        }
        self.list(false).map(Some)
    }

    /// The line whose first piece has been read.
    fn list(&mut self, mut goes_on: bool) -> Result<Line> {
        let mut columns = Vec::with_capacity(self.text.len() / 2);
        let mut place = 1;
        let push_digit = |number: u32, &byte: &u8| {
            number.checked_mul(10)?.checked_add(char::from(byte).to_digit(10)?)
        };
        self.has_begun = true;
        loop {
            for word in self.text.split(is_separator) {
                if !word.is_empty() {
                    let column = word.iter().try_fold(0, push_digit).and_then(|c| c.checked_sub(1));
                    columns.push(
                        column.ok_or_else(|| {
                            self.error(place, "expected a column, counted from 1")
                        })?,
                    );
                }
                place += word.len() + 1;
            }
            ensure!(
                columns.len() <= MAX_COLUMNS,
                self.error(1, format!("the limit is {MAX_COLUMNS} queens"))
            );
            if !goes_on {
                return Ok(Line::List(columns));
            }
            goes_on = self.read_text()?;
            place -= 1;
        }
    }

    pub fn next_layout(&mut self) -> Result<Option<Layout>> {
        let mut board = Board::empty(0);
        let mut row = 0;
        while row == 0 || row < board.n {
            let cells = match self.next_line()? {
                Some(Line::Blank) => continue,
                Some(Line::Cells(cells)) => cells,
                Some(Line::List(columns)) if row == 0 => return Ok(Some(Layout::List(columns))),
                None if row == 0 => return Ok(None),
                _ => {
                    return Err(self.error(
                        1,
                        format!(
                            "the board is not square: it has {} columns, but {row} rows",
                            board.n
                        ),
                    ));
                }
            };
            if row == 0 {
                board.n = cells.len();
            } else if cells.len() != board.n {
                let cause = format!(
                    "the board is ragged: row {} has {} squares, but row 1 has {}",
                    row + 1,
                    cells.len(),
                    board.n
                );
                return Err(self.error(1, cause));
            }
            for (column, &cell) in cells.iter().enumerate().filter(|(_, cell)| **cell != b'.') {
                let marked = if cell == b'Q' { &mut board.queens } else { &mut board.blocks };
                marked.insert(Square { row, column });
            }
            let given = board.queens.len() + board.blocks.len();
            ensure!(
                given <= MAX_GIVEN_SQUARES,
                self.error(1, format!("more than {MAX_GIVEN_SQUARES} squares are marked"))
            );
            row += 1;
        }
        Ok(Some(Layout::Grid(board)))
    }
}

impl Board {
    /// Reads a file with rows of `Q` for a queen, `.` for a free square and `x` for a blocked one.
    /// The path `-` stands for standard input.
    pub fn read(path: impl AsRef<Path>) -> Result<Board, Error> {
        let mut reader = Reader::open(path.as_ref())?;
        let Some(Layout::Grid(board)) = reader.next_layout()? else {
            return Err(reader.error(1, "expected a board: rows of Q, . and x").into());
        };
        while let Some(line) = reader.next_line()? {
            let cause =
                format!("the board is not square: it has {} columns, but more rows", board.n);
            if !matches!(line, Line::Blank) {
                return Err(reader.error(1, cause).into());
            }
        }
        Ok(board)
    }
}
