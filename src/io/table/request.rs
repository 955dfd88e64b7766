//! What a front end is asked to read: files, rows from a program, or both.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};

use super::given::{Record, Records};
use super::refusal::with_way_on;
use super::{Book, Choice, Choices, Schema, Topic};

#[derive(Clone, Default)]
pub struct Request {
    pub path: Option<PathBuf>,
    /// Each takes the place of any file or sheet for its table.
    given: Vec<Records>,
    /// They are checked when they are read.
    choices: Vec<(Topic, String)>,
    /// The words that a refusal puts before the options that would settle it.
    pub command: Vec<String>,
}

/// A result that was saved, or that a program holds.
#[derive(Clone)]
pub enum Saved<R> {
    File(PathBuf),
    Rows(Vec<R>),
}

impl Request {
    #[cfg(test)]
    pub fn of_path(path: &Path) -> Self {
        Request { path: Some(path.to_owned()), ..Request::default() }
    }

    pub fn add(&mut self, schema: &'static Schema, row: Record) {
        match self.given.iter_mut().find(|table| table.schema.name == schema.name) {
            Some(table) => table.rows.push(row),
            None => self.given.push(Records { schema, rows: vec![row] }),
        }
    }

    pub fn choose(&mut self, topic: Topic, value: String) {
        self.choices.push((topic, value));
    }

    /// Calls `read` with the choices, which may be on the common topics or on the front end's `own`.
    /// If it refuses, the error holds every doubt, and the choices that would settle them.
    pub fn read<T>(&self, own: &[Topic], read: impl Fn(Choices) -> Result<T>) -> Result<T> {
        let choice = |(topic, value): &(Topic, String)| {
            let origin = || Choice::offered(*topic, value).origin();
            let is_known = Topic::COMMON.contains(topic) || own.contains(topic);
            ensure!(is_known, "{} is not a choice about these tables", origin());
            Choice::new(*topic, value).map_err(|fault| anyhow!("{} {fault}", origin()))
        };
        let choices = self.choices.iter().map(choice).collect::<Result<Choices>>()?;
        with_way_on(&self.command, self.path.is_some(), &choices, read)
    }

    /// The first of the `schemas` is that of the main table.
    pub fn open(&self, schemas: &'static [&'static Schema], choices: Choices) -> Result<Book> {
        let mut book = match &self.path {
            Some(path) => Book::open(path, schemas, choices)?,
            None => {
                let main = schemas[0].name;
                let has_main = self.given.iter().any(|table| table.schema.name == main);
                ensure!(has_main, "there are no {main}: add some, or read them from a file");
                Book::without_files(schemas, choices)
            }
        };
        self.given.iter().try_for_each(|records| book.add_given(records))?;
        Ok(book)
    }

    /// For a file that is a whole problem in itself.
    pub fn open_benchmark(
        &self,
        path: &Path,
        schemas: &'static [&'static Schema],
        choices: Choices,
    ) -> Result<Book> {
        ensure!(self.given.is_empty(), "{}: nothing can be added to a benchmark", path.display());
        Ok(Book::without_tables(path, schemas, choices))
    }
}
