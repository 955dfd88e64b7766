//! Sends each solution to standard output and to every `-o` file.

use std::io;
use std::time::{Duration, Instant};

use anyhow::Result;
use csp::Status;
use csp::io::{Format, OutputFile};
use csp::queens::{MAX_PICTURED, Outcome, Search, Solution, Trace, Writer};

use super::args::Queens;
use crate::cli::output::{Destination, is_closed_pipe, note};

/// A reader sees solutions about this promptly, without a system call for each.
const FLUSH_INTERVAL: Duration = Duration::from_millis(20);

pub struct Outputs<'a> {
    /// Text and JSON. Standard output comes last.
    texts: Vec<Writer<'a, Destination>>,
    pictures: Vec<Writer<'a, Destination>>,
    pages: Vec<OutputFile>,
    next_flush: Instant,
}

impl<'a> Outputs<'a> {
    pub fn open(args: &Queens, search: &'a Search) -> Result<Self> {
        let writer = |format, out| Writer::new(search, format, args.style(), out);
        let printed = writer(args.printed_format(), Destination::stdout())?;
        let mut outputs =
            Outputs { texts: vec![], pictures: vec![], pages: vec![], next_flush: Instant::now() };
        let files = OutputFile::open_all(&args.common.output, search.formats(), &args.inputs())?;
        for (file, format) in files {
            match format {
                Format::Html => outputs.pages.push(file),
                Format::Svg => outputs.pictures.push(writer(format, Destination::File(file))?),
                _ => outputs.texts.push(writer(format, Destination::File(file))?),
            }
        }
        outputs.texts.push(printed);
        Ok(outputs)
    }

    /// A page replaces the narration in text.
    pub fn trace(&mut self, search: &Search) -> Result<()> {
        let trace = search.trace()?;
        let has_page = !self.pages.is_empty();
        self.each_text(|writer| {
            if has_page && writer.format() == Format::Text { Ok(()) } else { writer.trace(&trace) }
        })?;
        if has_page && trace.is_cut() {
            note(format_args!("The trace stops at {} steps.", Trace::MAX_STEPS));
        }
        for mut page in self.pages.drain(..) {
            search.write_page(&mut page)?;
            page.commit()?;
        }
        Ok(())
    }

    fn each_text(
        &mut self,
        write: impl FnMut(&mut Writer<'a, Destination>) -> io::Result<()>,
    ) -> io::Result<()> {
        let has_files = self.texts.len() + self.pictures.len() > 1;
        match self.texts.iter_mut().try_for_each(write) {
            // The files are still wanted.
            Err(error) if is_closed_pipe(&error) && has_files => {
                self.texts.pop();
                Ok(())
            }
            result => result,
        }
    }

    pub fn solution(&mut self, solution: Solution) -> io::Result<()> {
        self.each_text(|writer| writer.solution(solution))?;
        for picture in &mut self.pictures {
            picture.solution(solution)?;
        }
        let now = Instant::now();
        if now >= self.next_flush {
            self.next_flush = now + FLUSH_INTERVAL;
            self.each_text(Writer::flush)?;
        }
        Ok(())
    }

    /// Prints the ending, and saves the files. A run without an answer leaves them as they were.
    pub fn finish(mut self, outcome: &Outcome) -> Result<()> {
        self.each_text(|writer| writer.finish(outcome))?;
        let status = outcome.summary.status;
        if status == Status::Unknown {
            return Ok(());
        }
        if self.pictures.iter().any(Writer::omits_solutions) {
            note(format_args!("The picture shows the first {MAX_PICTURED} solutions."));
        }
        let is_result = status != Status::Infeasible;
        for mut picture in self.pictures {
            picture.finish(outcome)?;
            picture.into_inner().conclude(is_result)?;
        }
        self.texts.into_iter().try_for_each(|text| text.into_inner().conclude(is_result))
    }
}
