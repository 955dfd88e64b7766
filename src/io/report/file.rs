//! Output files that are replaced whole or not at all.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use atomic_write_file::AtomicWriteFile;

use super::earlier::keep_result;
use super::note;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// Where a path leads, even through a link whose target is not there yet.
fn destination(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else { break };
        let folder = fs::canonicalize(folder)?;
        let own = folder.join(name);
        match fs::read_link(&own) {
            Ok(target) => path = folder.join(target),
            Err(_) => return Ok(fs::canonicalize(&own).unwrap_or(own)),
        }
    }
    fs::canonicalize(path)
}

pub(super) fn complaint(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// A file to be written. Nothing changes under its name before `commit`.
pub struct OutputFile {
    shown: PathBuf,
    /// Where the path leads, so that a symbolic link stays a link.
    target: PathBuf,
    /// Made at the first write. Where the system allows, it has no name, so a kill leaves no trace.
    draft: Option<BufWriter<AtomicWriteFile>>,
}

impl OutputFile {
    /// Checks that the path can be written, is none of the `inputs`, and has the extension of one
    /// of the `formats`, which it returns too.
    pub fn open<F: Copy>(
        path: &Path,
        formats: &[(&str, F)],
        inputs: &[&Path],
    ) -> Result<(Self, F)> {
        let target = destination(path).with_context(|| complaint(path))?;
        let file = OutputFile { shown: path.to_owned(), target, draft: None };
        let format = file.check(formats, inputs).with_context(|| complaint(path))?;
        Ok((file, format))
    }

    /// Opens each path. No two may lead to one file, since the second would replace the first.
    pub fn open_all<'a, F: Copy>(
        paths: impl IntoIterator<Item = &'a PathBuf>,
        formats: &[(&str, F)],
        inputs: &[&Path],
    ) -> Result<Vec<(Self, F)>> {
        let mut files: Vec<(Self, F)> = vec![];
        for path in paths {
            let (file, format) = OutputFile::open(path, formats, inputs)?;
            let is_new = files.iter().all(|(other, _)| other.target != file.target);
            ensure!(is_new, "{}: another output goes to the same file", complaint(path));
            files.push((file, format));
        }
        Ok(files)
    }

    /// As the user gave it.
    pub fn path(&self) -> &Path {
        &self.shown
    }

    pub fn target(&self) -> &Path {
        &self.target
    }

    fn check<F: Copy>(&self, formats: &[(&str, F)], inputs: &[&Path]) -> Result<F> {
        let is_target = |input: &&Path| fs::canonicalize(input).is_ok_and(|i| i == self.target);
        ensure!(!inputs.iter().any(is_target), "it is an input");
        let extension = self.shown.extension().unwrap_or_default();
        let known = formats.iter().find(|(name, _)| extension.eq_ignore_ascii_case(name));
        let &(_, format) = known.ok_or_else(|| {
            let names: Vec<String> = formats.iter().map(|(name, _)| format!(".{name}")).collect();
            anyhow!("its extension must be one of {}", names.join(", "))
        })?;
        // By the path as given, so that the system can refuse a link that another user planted.
        match fs::metadata(&self.shown) {
            Ok(existing) => {
                ensure!(existing.is_file(), "it is not a plain file");
                fs::OpenOptions::new().write(true).open(&self.target)?;
            }
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => return Err(error.into()),
        }
        AtomicWriteFile::open(&self.target)?;
        Ok(format)
    }

    fn with_draft<T>(
        &mut self,
        act: impl FnOnce(&mut BufWriter<AtomicWriteFile>) -> io::Result<T>,
    ) -> io::Result<T> {
        let result = match &mut self.draft {
            Some(draft) => act(draft),
            None => AtomicWriteFile::open(&self.target)
                .and_then(|draft| act(self.draft.insert(BufWriter::new(draft)))),
        };
        result.map_err(|error| {
            io::Error::other(format!("{}: {}", complaint(&self.shown), error.kind()))
        })
    }

    /// Puts what was written in the file's place.
    pub fn commit(mut self) -> Result<()> {
        self.with_draft(Write::flush)?;
        let committed = self.draft.take().map_or(Ok(()), |draft| draft.into_parts().0.commit());
        committed.with_context(|| complaint(&self.shown))
    }

    /// Commits what a run wrote. If that is no result, an earlier one is kept under another name.
    pub fn conclude(mut self, is_result: bool) -> Result<()> {
        self.with_draft(Write::flush)?;
        if !is_result
            && let Some(kept) = keep_result(&self.target).with_context(|| complaint(&self.shown))?
        {
            let kept = kept.file_name().unwrap_or_default().display();
            note(format_args!("The earlier {} is kept as {kept}.", self.shown.display()));
        }
        self.commit()
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.with_draft(|draft| draft.write(bytes))
    }

    /// Nobody can read a draft, so there is no hurry.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Prints the verdict of a check. A closed pipe cannot turn a failed one into a pass.
pub fn print_verdict(verdict: &str, passed: bool) -> Result<()> {
    save_and_print([], (), passed, |(), out| Ok(writeln!(out, "{verdict}")?))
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
        write(format, &mut file).and_then(|()| file.conclude(succeeded))
    };
    let saved: Vec<Result<()>> = files.into_iter().map(save).collect();
    let mut out = BufWriter::new(io::stdout().lock());
    let printed = write(format, &mut out).and_then(|()| Ok(out.flush()?));
    saved.into_iter().chain(succeeded.then_some(printed)).collect()
}
