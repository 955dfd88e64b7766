//! Sends each solution to standard output and to every `-o` file.

use std::io::{self, StdoutLock, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use csp::Status;

use crate::cli::is_closed_pipe;
use crate::queens::print::{Format, Printer};
use crate::report::OutputFile;

/// A reader sees solutions about this promptly, without a system call for each.
const FLUSH_INTERVAL: Duration = Duration::from_millis(20);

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

pub struct Outputs {
    /// Standard output comes last.
    printers: Vec<Printer<Destination>>,
    next_flush: Instant,
}

impl Outputs {
    pub fn open(format: Format, paths: &[PathBuf]) -> Result<Self> {
        let text = if format == Format::Json { Format::List } else { format };
        let mut printers = vec![];
        for path in paths {
            let (file, format) =
                OutputFile::open(path, &[("txt", text), ("json", Format::Json)], &[])?;
            printers.push(Printer::new(Destination::File(file), format));
        }
        printers.push(Printer::new(Destination::Stdout(io::stdout().lock()), format));
        Ok(Outputs { printers, next_flush: Instant::now() })
    }

    fn each(
        &mut self,
        print: impl FnMut(&mut Printer<Destination>) -> io::Result<()>,
    ) -> io::Result<()> {
        match self.printers.iter_mut().try_for_each(print) {
            // The files are still wanted.
            Err(error) if is_closed_pipe(&error) && self.printers.len() > 1 => {
                self.printers.pop();
                Ok(())
            }
            result => result,
        }
    }

    pub fn solution(&mut self, columns: &[usize]) -> io::Result<()> {
        self.each(|printer| printer.solution(columns.iter().copied()))?;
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
        for printer in self.printers.into_iter().filter(|_| status != Status::Unknown) {
            if let Destination::File(file) = printer.out {
                file.commit()?;
            }
        }
        Ok(())
    }
}
