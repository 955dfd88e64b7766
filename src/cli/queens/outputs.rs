//! Sends each solution to standard output and to every `-o` file.

use std::io::{self, StdoutLock, Write};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use csp::{Limit, Status};

use super::Queens;
use crate::cli::output::conclude_file;
use crate::cli::{is_closed_pipe, note};
use csp::Limits;
use csp::io::report::OutputFile;
use csp::queens::board::Board;
use csp::queens::picture::{self, Sheet};
use csp::queens::print::{Format, Printer};
use csp::queens::search::Search;
use csp::queens::trace::{MAX_STEPS, Trace, write_page};

/// A reader sees solutions about this promptly, without a system call for each.
const FLUSH_INTERVAL: Duration = Duration::from_millis(20);
const ROWS_BETWEEN_CHECKS: usize = 1 << 16;
const MAX_BOARD_FORMAT_N: usize = 40;
const MAX_GRID_N: usize = 20_000;

pub enum Destination {
    Stdout(StdoutLock<'static>),
    File(OutputFile),
}

impl Destination {
    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Destination::Stdout(out) => out,
            Destination::File(out) => out,
        }
    }
}

impl Write for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}

#[derive(Clone, Copy)]
enum Kind {
    Text(Format),
    Picture,
    Page,
}

pub struct Outputs<'a> {
    /// Standard output comes last.
    printers: Vec<Printer<Destination>>,
    sheet: Sheet<'a>,
    pictures: Vec<OutputFile>,
    pages: Vec<OutputFile>,
    next_flush: Instant,
}

impl<'a> Outputs<'a> {
    pub fn open(args: &Queens, board: &'a Board) -> Result<Self> {
        let format = args.format.unwrap_or(if board.n <= MAX_BOARD_FORMAT_N {
            Format::Board
        } else {
            Format::List
        });
        let is_grid = matches!(format, Format::Board | Format::Matrix) && !args.count;
        ensure!(
            !is_grid || board.n <= MAX_GRID_N,
            "a grid is printed for N up to {MAX_GRID_N}: use --format list"
        );
        let text = if format == Format::Json { Format::List } else { format };
        let mut kinds = vec![("txt", Kind::Text(text)), ("json", Kind::Text(Format::Json))];
        kinds.extend((!args.count).then_some(("svg", Kind::Picture)));
        kinds.extend(args.trace.then_some(("html", Kind::Page)));
        let (mut printers, mut pictures, mut pages) = (vec![], vec![], vec![]);
        let inputs = Vec::from_iter(args.board.as_deref());
        for opened in OutputFile::open_all_by_extension(&args.common.output, &kinds, &inputs)? {
            match opened {
                (file, Kind::Text(format)) => {
                    printers.push(Printer::new(Destination::File(file), format, args.unique))
                }
                (file, Kind::Picture) => pictures.push(file),
                (file, Kind::Page) => pages.push(file),
            }
        }
        ensure!(
            pictures.is_empty() || board.n <= picture::MAX_N,
            "a picture is drawn for N up to {}",
            picture::MAX_N
        );
        printers.push(Printer::new(Destination::Stdout(io::stdout().lock()), format, args.unique));
        Ok(Outputs {
            printers,
            sheet: Sheet::new(board, args.unique),
            pictures,
            pages,
            next_flush: Instant::now(),
        })
    }

    /// Writes the pages, or else narrates the trace in every text.
    pub fn trace(&mut self, trace: &Trace, search: &Search, wanted: u64) -> Result<()> {
        if self.pages.is_empty() {
            return Ok(self.each(|printer| {
                if printer.format == Format::Json {
                    Ok(())
                } else {
                    trace.write_text(&mut printer.out)
                }
            })?);
        }
        if trace.is_cut {
            note(format_args!("The trace stops at {MAX_STEPS} steps."));
        }
        self.pages.drain(..).try_for_each(|mut page| {
            write_page(search, wanted, &mut page).and_then(|()| page.commit())
        })
    }

    /// Streams one solution, unless a limit comes first.
    pub fn formula(
        &mut self,
        columns: impl ExactSizeIterator<Item = usize> + Clone,
        limits: &Limits,
    ) -> io::Result<Option<Limit>> {
        let mut stopped = None;
        self.each(|printer| {
            let in_time = columns.clone().enumerate().take_while(|&(row, _)| {
                if row % ROWS_BETWEEN_CHECKS == ROWS_BETWEEN_CHECKS - 1 {
                    stopped = limits.reached(row as u64);
                }
                stopped.is_none()
            });
            printer.solution(columns.len(), in_time.map(|(_, column)| column))
        })?;
        if !self.pictures.is_empty() {
            self.sheet.add(columns);
        }
        Ok(stopped)
    }

    fn each(
        &mut self,
        print: impl FnMut(&mut Printer<Destination>) -> io::Result<()>,
    ) -> io::Result<()> {
        match self.printers.iter_mut().try_for_each(print) {
            // The files are still wanted.
            Err(error)
                if is_closed_pipe(&error) && self.printers.len() + self.pictures.len() > 1 =>
            {
                self.printers.pop();
                Ok(())
            }
            result => result,
        }
    }

    pub fn solution(&mut self, columns: &[usize]) -> io::Result<()> {
        self.each(|printer| printer.solution(columns.len(), columns.iter().copied()))?;
        if !self.pictures.is_empty() {
            self.sheet.add(columns.iter().copied());
        }
        let now = Instant::now();
        if now >= self.next_flush {
            self.next_flush = now + FLUSH_INTERVAL;
            self.each(Printer::flush)?;
        }
        Ok(())
    }

    /// Prints the ending, and saves the files. A run without an answer leaves them as they were.
    pub fn finish(
        mut self,
        status: Status,
        ending: impl FnMut(&mut Printer<Destination>) -> io::Result<()>,
    ) -> Result<()> {
        self.each(ending)?;
        if status == Status::Unknown {
            return Ok(());
        }
        if self.sheet.total > picture::MAX_SOLUTIONS as u64 {
            note(format_args!("The picture shows the first {} solutions.", picture::MAX_SOLUTIONS));
        }
        let is_result = status != Status::Infeasible;
        for mut picture in self.pictures {
            self.sheet.write(&mut picture)?;
            conclude_file(picture, is_result)?;
        }
        for printer in self.printers {
            if let Destination::File(file) = printer.out {
                conclude_file(file, is_result)?;
            }
        }
        Ok(())
    }
}
