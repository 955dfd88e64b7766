//! Output files that are replaced whole or not at all.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use atomic_write_file::AtomicWriteFile;

use super::earlier::keep_result;
use crate::io::{Error, Format, require};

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

fn complaint(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// A file to be written. Nothing changes under its name before [`commit`](Self::commit).
///
/// ```
/// use std::io::Write;
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("answer.txt");
/// let mut file = csp::io::OutputFile::create(&path)?;
/// writeln!(file, "92")?;
/// assert!(!path.exists());
/// file.commit()?;
/// assert_eq!(std::fs::read_to_string(&path)?, "92\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct OutputFile {
    shown: PathBuf,
    /// Where the path leads, so that a symbolic link stays a link.
    target: PathBuf,
    /// Made at the first write. Where the system allows, it has no name, so a kill leaves no trace.
    draft: Option<BufWriter<AtomicWriteFile>>,
}

impl OutputFile {
    /// Checks that the path can be written.
    pub fn create(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let file = OutputFile::at(path)?;
        file.check_writable().with_context(|| complaint(path))?;
        Ok(file)
    }

    /// Checks that each path can be written, is none of the `inputs`, and has the extension of one
    /// of the `formats`. No two may lead to one file, since the second would replace the first.
    pub fn open_all(
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
        formats: &[Format],
        inputs: &[&Path],
    ) -> Result<Vec<(Self, Format)>, Error> {
        let mut files: Vec<(Self, Format)> = vec![];
        for path in paths {
            let path = path.as_ref();
            let file = OutputFile::at(path)?;
            let format = file.check(formats, inputs).with_context(|| complaint(path))?;
            let is_new = files.iter().all(|(other, _)| other.target != file.target);
            require!(is_new, "{}: another output goes to the same file", complaint(path));
            files.push((file, format));
        }
        Ok(files)
    }

    fn at(path: &Path) -> Result<Self> {
        let target = destination(path).with_context(|| complaint(path))?;
        Ok(OutputFile { shown: path.to_owned(), target, draft: None })
    }

    /// As the user gave it.
    pub fn path(&self) -> &Path {
        &self.shown
    }

    /// Where the path leads, through any symbolic links.
    pub fn target(&self) -> &Path {
        &self.target
    }

    fn check(&self, formats: &[Format], inputs: &[&Path]) -> Result<Format> {
        let is_target = |input: &&Path| fs::canonicalize(input).is_ok_and(|i| i == self.target);
        ensure!(!inputs.iter().any(is_target), "it is an input");
        let format = Format::of_path(&self.shown, formats).with_context(|| {
            let names = Vec::from_iter(formats.iter().map(|own| format!(".{}", own.extension())));
            format!("its extension must be one of {}", names.join(", "))
        })?;
        self.check_writable()?;
        Ok(format)
    }

    fn check_writable(&self) -> Result<()> {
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
        Ok(())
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
    pub fn commit(mut self) -> Result<(), Error> {
        self.with_draft(Write::flush)?;
        let committed = self.draft.take().map_or(Ok(()), |draft| draft.into_parts().0.commit());
        Ok(committed.with_context(|| complaint(&self.shown))?)
    }

    /// For a run that has written why it has no result: if the file that is there may hold one,
    /// copies it to the first free name of `plan.old.csv`, `plan.old-2.csv` and so on.
    pub fn keep_earlier_result(&mut self) -> Result<Option<PathBuf>, Error> {
        self.with_draft(Write::flush)?;
        Ok(keep_result(&self.target).with_context(|| complaint(&self.shown))?)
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
