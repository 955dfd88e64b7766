//! A board, or a sheet of boards, as SVG.

use std::io::{self, Write};

use super::board::{Board, Square, squares};
use super::symmetry::relatives;

pub const MAX_N: usize = 1000;
/// The most solutions that a picture shows.
pub const MAX_SOLUTIONS: usize = 200;

/// A crown in a square of side 1.
pub const CROWN: &str =
    "M.24.69.13.29.32.52.34.21.44.49.5.16.56.49.66.21.68.52.87.29.76.69ZM.24.73H.76V.83H.24Z";
const MARGIN: usize = 24;
const CAPTION: usize = 24;
const MAX_ACROSS: f64 = 8.0;

/// The size of a board, in pixels.
struct Scale {
    square: usize,
    least_side: usize,
}

const ALONE: Scale = Scale { square: 6, least_side: 480 };
const ON_A_SHEET: Scale = Scale { square: 4, least_side: 168 };

pub struct Sheet<'a> {
    board: &'a Board,
    /// Each class gets a row, with its rotations and reflections.
    by_class: bool,
    solutions: Vec<Vec<usize>>,
    pub total: u64,
}

impl<'a> Sheet<'a> {
    pub fn new(board: &'a Board, by_class: bool) -> Self {
        Sheet { board, by_class, solutions: vec![], total: 0 }
    }

    pub fn add(&mut self, columns: impl Iterator<Item = usize>) {
        self.total += 1;
        if self.solutions.len() < MAX_SOLUTIONS {
            self.solutions.push(columns.collect());
        }
    }

    /// Each board with its caption.
    fn rows(&self) -> Vec<Vec<(String, Vec<usize>)>> {
        let noun = if self.by_class { "Class" } else { "Solution" };
        let caption = |number| {
            if self.total > 1 || self.by_class { format!("{noun} {number}") } else { String::new() }
        };
        let numbered: Vec<_> = (1..).map(caption).zip(self.solutions.iter().cloned()).collect();
        if numbered.is_empty() {
            return vec![vec![(String::new(), vec![])]];
        }
        if !self.by_class {
            return numbered
                .chunks((numbered.len() as f64).sqrt().ceil().clamp(1.0, MAX_ACROSS) as usize)
                .map(<[_]>::to_vec)
                .collect();
        }
        let with_relatives = |first: (String, Vec<usize>)| {
            let others =
                relatives(&first.1).into_iter().map(|(name, image)| (name.to_owned(), image));
            [first].into_iter().chain(others).collect()
        };
        numbered.into_iter().map(with_relatives).collect()
    }

    pub fn write(&self, mut out: impl Write) -> io::Result<()> {
        let n = self.board.n;
        let rows = self.rows();
        let shown = self.solutions.len();
        let is_alone = self.total == 0 || self.total == 1 && !self.by_class;
        let scale = if is_alone { ALONE } else { ON_A_SHEET };
        let side = (scale.square * n).max(scale.least_side);
        let across = rows.iter().map(Vec::len).max().unwrap_or(2);
        let row_height = side + CAPTION + MARGIN / 2;
        let width = MARGIN + across * (side + MARGIN);
        let height = 2 * MARGIN + rows.len() * row_height + MARGIN / 2;
        let noun =
            if self.by_class { "classes under rotation and reflection" } else { "solutions" };
        let title = match self.total {
            0 => format!("{n} queens: no solution"),
            1 => format!("{n} queens"),
            total if total == shown as u64 => format!("{n} queens: {total} {noun}"),
            total => format!("{n} queens: the first {shown} of {total} {noun}"),
        };
        writeln!(
            out,
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12" fill="#222">
<title>{title}</title>
<defs>
<pattern id="squares" width="2" height="2" patternUnits="userSpaceOnUse"><path d="M0 0H2V2H0Z" fill="#f0e4cc"/><path d="M1 0H2V1H0V2H1Z" fill="#c4a57b"/></pattern>
<path id="queen" d="{CROWN}"/>
<g id="board"><rect width="{n}" height="{n}" fill="url(#squares)" stroke="#6b5638" stroke-width=".04"/>"##
        )?;
        let crosses: String = self
            .board
            .blocks
            .iter()
            .map(|b| format!("M{}.3 {}.3l.4.4m0-.4-.4.4", b.column, b.row))
            .collect();
        writeln!(out, r##"<path d="{crosses}" stroke="#6b5638" stroke-width=".07"/></g></defs>"##)?;
        writeln!(
            out,
            r##"<rect width="100%" height="100%" fill="#fff"/><text x="{MARGIN}" y="34" font-size="20">{title}</text>"##
        )?;
        for (down, row) in rows.iter().enumerate() {
            for (across, (caption, columns)) in row.iter().enumerate() {
                let x = MARGIN + across * (side + MARGIN);
                let y = 2 * MARGIN + down * row_height + CAPTION;
                write!(out, r#"<text x="{x}" y="{}">{caption}</text>"#, y - 6)?;
                write!(
                    out,
                    r##"<g transform="translate({x} {y}) scale({:.4})"><use href="#board"/>"##,
                    side as f64 / n as f64
                )?;
                let queens = if columns.is_empty() {
                    Vec::from_iter(self.board.queens.iter().copied())
                } else {
                    Vec::from_iter(squares(columns.iter().copied()))
                };
                for square @ Square { row, column } in queens {
                    let colour = if self.board.queens.contains(&square) {
                        r##" fill="#1d5fb0""##
                    } else {
                        ""
                    };
                    write!(out, r##"<use href="#queen" x="{column}" y="{row}"{colour}/>"##)?;
                }
                writeln!(out, "</g>")?;
            }
        }
        writeln!(out, "</svg>")
    }
}
