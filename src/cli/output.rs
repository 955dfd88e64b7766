//! Results to standard output and to files, and notes to standard error.

use std::fmt::Display;
use std::fs;
use std::io::{self, BufWriter, Stdout, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;
use csp::io::OutputFile;

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic if that is closed.
pub fn note(message: impl Display) {
    let _ = io::stderr().write_all(format!("{message}\n").as_bytes());
}

pub fn is_closed_pipe(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::BrokenPipe
}

/// Commits what a run wrote. If that is no result, an earlier one is kept under another name.
pub fn conclude_file(mut file: OutputFile, is_result: bool) -> Result<()> {
    if !is_result && let Some(kept) = file.keep_earlier_result()? {
        let kept = kept.file_name().unwrap_or_default().display();
        note(format_args!("The earlier {} is kept as {kept}.", file.path().display()));
    }
    Ok(file.commit()?)
}

/// Where a result is streamed.
pub enum Destination {
    Stdout(BufWriter<Stdout>),
    File(OutputFile),
}

impl Destination {
    pub fn stdout() -> Self {
        const BUFFER_BYTES: usize = 1 << 16;
        Destination::Stdout(BufWriter::with_capacity(BUFFER_BYTES, io::stdout()))
    }

    /// As [`conclude_file`]. Standard output needs nothing.
    pub fn conclude(self, is_result: bool) -> Result<()> {
        match self {
            Destination::Stdout(_) => Ok(()),
            Destination::File(file) => conclude_file(file, is_result),
        }
    }
}

impl Write for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Destination::Stdout(out) => out.write(bytes),
            Destination::File(out) => out.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match self {
            Destination::Stdout(out) => out.flush(),
            Destination::File(out) => out.flush(),
        }
    }
}

/// Writes a result to each file and to standard output. One that fails does not cost the others.
/// Unless the run `succeeded`, a closed pipe is passed over, so that it cannot hide the exit status.
pub fn save_and_print<F>(
    files: impl IntoIterator<Item = (OutputFile, F)>,
    format: F,
    succeeded: bool,
    write: impl Fn(F, &mut dyn Write) -> Result<()>,
) -> Result<()> {
    let save = |(mut file, format): (OutputFile, F)| {
        write(format, &mut file).and_then(|()| conclude_file(file, succeeded))
    };
    let saved: Vec<Result<()>> = files.into_iter().map(save).collect();
    let mut out = BufWriter::new(io::stdout().lock());
    let printed = write(format, &mut out).and_then(|()| Ok(out.flush()?));
    saved.into_iter().chain(succeeded.then_some(printed)).collect()
}

/// The outputs that are there when a run begins.
pub struct EarlierOutputs(Vec<(PathBuf, SystemTime)>);

fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).ok().filter(fs::Metadata::is_file)?.modified().ok()
}

impl EarlierOutputs {
    pub fn of(paths: Vec<&PathBuf>) -> Self {
        let with_time = |path: &PathBuf| Some((path.clone(), modified(path)?));
        EarlierOutputs(paths.into_iter().filter_map(with_time).collect())
    }

    /// Names those that the run has not replaced, unless its `error` says so already.
    pub fn name_those_left(self, error: &str) {
        for (path, time) in self.0 {
            let shown = path.display();
            if modified(&path) == Some(time) && !error.starts_with(&format!("cannot write {shown}"))
            {
                note(format_args!("{shown} was not written: it is not this run's result."));
            }
        }
    }
}
