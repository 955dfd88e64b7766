//! What is kept of a book once it has been read.

use std::fs;
use std::path::{Path, PathBuf, absolute};

use anyhow::{Result, ensure};

use super::Book;
use super::entry::Entry;
use crate::io::table::{Account, Schema, Vocabulary};
use crate::io::{Format, OutputFile};

pub struct Sources {
    pub account: Account,
    path: PathBuf,
    files: Vec<PathBuf>,
    schemas: &'static [&'static Schema],
    unread: Option<&'static Vocabulary>,
}

impl Book {
    /// Once every table has been read, and any that is read beside the book.
    pub fn finish(self) -> Result<Sources> {
        self.choices.check_used(&self.headings.join("\n"))?;
        let Book { account, path, files, schemas, unread, .. } = self;
        Ok(Sources { account, path, files, schemas, unread })
    }
}

impl Sources {
    /// Opens outputs that are no input of this run, and would be none of the next.
    pub fn open_outputs(
        &self,
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
        formats: &[Format],
    ) -> Result<Vec<(OutputFile, Format)>> {
        let inputs = Vec::from_iter(self.files.iter().map(PathBuf::as_path));
        let files = OutputFile::open_all(paths, formats, &inputs)?;
        for (file, _) in &files {
            ensure!(
                !self.would_read(file.path()) && !self.would_read(file.target()),
                "cannot write {}: the next run would take it for one of the tables in its folder. Give it another name or folder",
                file.path().display()
            );
        }
        Ok(files)
    }

    /// Whether a file of this name would be read with the book, or would stop the reading.
    fn would_read(&self, path: &Path) -> bool {
        let folder = absolute(path).ok().and_then(|path| fs::canonicalize(path.parent()?).ok());
        let entry = Entry::of_file(path.to_owned());
        let is_named_for = |schema: &&Schema| {
            let is_sought = !self.account.has_read(schema) && !entry.is_stale();
            entry.rank(schema).is_some() || is_sought && entry.mentions(&schema.titles)
        };
        let is_unread = self.unread.is_some_and(|titles| titles.has(&entry.title));
        folder.is_some_and(|folder| fs::canonicalize(&self.path).is_ok_and(|own| own == folder))
            && entry.is_table_file()
            && (is_unread || self.schemas.iter().any(is_named_for))
    }
}
