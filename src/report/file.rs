//! Output files that are replaced whole or not at all.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use tempfile::NamedTempFile;

/// A file to be written. Nothing changes under its name before `commit`.
pub struct OutputFile {
    shown: PathBuf,
    /// Where the path leads, so that a symbolic link stays a link.
    target: PathBuf,
    /// Made at the first write, so that a search that is killed leaves nothing behind.
    draft: Option<BufWriter<NamedTempFile>>,
}

impl OutputFile {
    /// Checks that the path can be written, is none of the `inputs`, and has the extension of one
    /// of the `formats`, which it returns too.
    pub fn open<F: Copy>(
        path: &Path,
        formats: &[(&str, F)],
        inputs: &[&Path],
    ) -> Result<(Self, F)> {
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let file = OutputFile { shown: path.to_owned(), target, draft: None };
        let format = file.check(formats, inputs).with_context(|| file.complaint())?;
        Ok((file, format))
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
        match fs::metadata(&self.target) {
            Ok(existing) => {
                ensure!(existing.is_file(), "it is not a plain file");
                fs::OpenOptions::new().write(true).open(&self.target)?;
            }
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => return Err(error.into()),
        }
        self.new_draft()?;
        Ok(format)
    }

    fn complaint(&self) -> String {
        format!("cannot write {}", self.shown.display())
    }

    fn new_draft(&self) -> io::Result<NamedTempFile> {
        let folder = self.target.parent().unwrap_or(Path::new(""));
        // Opened here, so that it gets the usual permissions and errors omit its random name.
        let draft = tempfile::Builder::new()
            .prefix(".csp-")
            .make_in(folder, |path| fs::File::create_new(path))?;
        if let Ok(existing) = fs::metadata(&self.target) {
            draft.as_file().set_permissions(existing.permissions())?;
        }
        Ok(draft)
    }

    fn with_draft<T>(
        &mut self,
        act: impl FnOnce(&mut BufWriter<NamedTempFile>) -> io::Result<T>,
    ) -> io::Result<T> {
        let result = match &mut self.draft {
            Some(draft) => act(draft),
            None => {
                self.new_draft().and_then(|draft| act(self.draft.insert(BufWriter::new(draft))))
            }
        };
        result.map_err(|error| io::Error::other(format!("{}: {}", self.complaint(), error.kind())))
    }

    /// Puts what was written in the file's place.
    pub fn commit(mut self) -> Result<()> {
        self.with_draft(|draft| draft.flush().and_then(|()| draft.get_ref().as_file().sync_all()))?;
        if let Some(draft) = self.draft.take() {
            let persisted = draft.into_parts().0.persist(&self.target);
            persisted.map_err(|failure| failure.error).with_context(|| self.complaint())?;
        }
        Ok(())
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

/// Writes a result to each file and to standard output. One that fails does not cost the others.
/// Unless the run `succeeded`, a closed pipe is passed over, so that it cannot hide the exit status.
pub fn save_and_print<F>(
    files: impl IntoIterator<Item = (OutputFile, F)>,
    format: F,
    succeeded: bool,
    write: impl Fn(F, &mut dyn Write) -> Result<()>,
) -> Result<()> {
    let save =
        |(mut file, format): (OutputFile, F)| write(format, &mut file).and_then(|()| file.commit());
    let saved: Vec<Result<()>> = files.into_iter().map(save).collect();
    let mut out = BufWriter::new(io::stdout().lock());
    let printed = write(format, &mut out).and_then(|()| Ok(out.flush()?));
    saved.into_iter().chain(succeeded.then_some(printed)).collect()
}
