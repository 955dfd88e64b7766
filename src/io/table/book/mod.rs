//! Named tables: the files of a folder, the sheets of a workbook, or one text file.

mod entry;
mod finding;
mod saved;
mod sources;

use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Result, bail};

use super::given::Records;
use super::header::{SAMPLE_BYTES, Start};
use super::heading::Vocabulary;
use super::source::{Content, Page, Workbook, foreign, text};
use super::{Account, Choice, Choices, SETTINGS, Schema, Settings, Table, Topic};
use entry::{Entry, Origin};
pub use saved::View;
pub use sources::Sources;

pub struct Book {
    /// It is empty if a program gives every table.
    path: PathBuf,
    workbook: Option<Workbook>,
    /// Those that have not been taken.
    entries: Vec<Entry>,
    /// The same, of the tables that a program gives.
    given: Vec<Table>,
    /// Every table that the command knows. A file that is opened for one table has none.
    schemas: &'static [&'static Schema],
    /// The titles of tables that would change the answer, but are not read.
    unread: Option<&'static Vocabulary>,
    choices: Rc<Choices>,
    /// Those of each table that was read, as sentences.
    headings: Vec<String>,
    /// Every file that has been read.
    pub files: Vec<PathBuf>,
    pub account: Account,
}

impl Book {
    pub fn open(
        path: &Path,
        schemas: &'static [&'static Schema],
        choices: Choices,
    ) -> Result<Self> {
        Book::without_tables(path, schemas, choices).with_entries()
    }

    /// For a benchmark's file, beside which a table may be read.
    pub fn without_tables(
        path: &Path,
        schemas: &'static [&'static Schema],
        mut choices: Choices,
    ) -> Self {
        choices.tables = schemas.iter().map(|schema| schema.name).collect();
        Book::blank(path, schemas, choices.into())
    }

    pub fn without_files(schemas: &'static [&'static Schema], choices: Choices) -> Self {
        Book { files: vec![], ..Book::without_tables(Path::new(""), schemas, choices) }
    }

    /// For a fault of the whole.
    pub fn name(&self) -> String {
        if self.path.as_os_str().is_empty() {
            "the tables".to_owned()
        } else {
            self.path.display().to_string()
        }
    }

    /// A table from a program, which takes the place of any in the files.
    pub fn add_given(&mut self, records: &Records) -> Result<()> {
        self.given.push(Table::given(records, &self.choices)?);
        Ok(())
    }

    fn take_given(&mut self, schema: &Schema) -> Option<Table> {
        let index = self.given.iter().position(|table| table.schema.name == schema.name)?;
        let table = Table { choices: self.choices.clone(), ..self.given.remove(index) };
        self.headings.push(table.headings());
        Some(table)
    }

    fn blank(path: &Path, schemas: &'static [&'static Schema], choices: Rc<Choices>) -> Self {
        Book {
            path: path.to_owned(),
            workbook: None,
            entries: vec![],
            given: vec![],
            schemas,
            unread: None,
            choices,
            headings: vec![],
            files: vec![path.to_owned()],
            account: Account::default(),
        }
    }

    /// Another file, under the same choices.
    fn open_other(&self, path: &Path) -> Result<Book> {
        Book::blank(path, &[], self.choices.clone()).with_entries()
    }

    fn with_entries(self) -> Result<Self> {
        let path = &self.path;
        foreign::refuse_path(path)?;
        if path.is_dir() {
            return Ok(Book { entries: Entry::all_in_folder(path)?, ..self });
        }
        let workbook = Workbook::open(path)?;
        let entries = match &workbook {
            Some(workbook) => Entry::all_in_workbook(workbook),
            None => vec![Entry { page: Some(text::open(path)?), ..Entry::of_file(path.clone()) }],
        };
        Ok(Book { workbook, entries, ..self })
    }

    /// Whether a text has a row with the headings that a table needs.
    pub fn looks_like(text: &str, schema: &Schema) -> bool {
        let start = Content::Text(text[..text.floor_char_boundary(SAMPLE_BYTES)].to_owned());
        Start::of(&start, schema, &Choices::default())
            .is_some_and(|start| start.fit.is_whole(schema))
    }

    pub fn choices(&self) -> &Choices {
        &self.choices
    }

    /// Reads the settings first of all, since they may say how to read the rest.
    pub fn take_settings(&mut self, topics: &[Topic], own: &[&str]) -> Result<Settings> {
        let settings = Settings(self.take(&SETTINGS)?);
        if let Some(table) = &settings.0 {
            self.account.add(table);
        }
        let saved = settings.choices(&[topics, &Topic::COMMON].concat(), own)?;
        Rc::make_mut(&mut self.choices).fall_back_on(saved);
        Ok(settings)
    }

    /// A table that the book may have.
    pub fn take(&mut self, schema: &'static Schema) -> Result<Option<Table>> {
        if let Some(table) = self.take_given(schema) {
            return Ok(Some(table));
        }
        if let Some(mut chosen) = self.take_chosen(schema)? {
            return Ok(chosen.pop());
        }
        // A lone file or sheet is the main table, whatever it is called.
        let is_main_to_come = self.headings.is_empty();
        if is_main_to_come && !self.path.is_dir() && self.entries.len() == 1 {
            return Ok(None);
        }
        let Some(index) = self.find_named(schema)? else {
            self.check_near_names(schema)?;
            return Ok(None);
        };
        let entries = self.remove(&[index]);
        Ok(self.read(entries, schema)?.pop())
    }

    /// The table that the book must have, in its parts. It needs no name if its headings show it.
    pub fn take_main(&mut self, schema: &'static Schema) -> Result<Vec<Table>> {
        if let Some(table) = self.take_given(schema) {
            return Ok(vec![table]);
        }
        if let Some(chosen) = self.take_chosen(schema)?.filter(|chosen| !chosen.is_empty()) {
            return Ok(chosen);
        }
        let found = match self.find_named(schema)? {
            Some(index) if schema.has_parts => {
                self.check_further_parts(index, schema)?;
                vec![index]
            }
            Some(index) => vec![index],
            None => self.find_by_content(schema)?,
        };
        let entries = self.remove(&found);
        self.read(entries, schema)
    }

    /// What `--table` names: sheets or files of the book, or files elsewhere. `none` is none.
    fn take_chosen(&mut self, schema: &'static Schema) -> Result<Option<Vec<Table>>> {
        let choices = self.choices.clone();
        let is_its = |choice: &&Choice| schema.titles.has_text(choice.parts().0);
        let mut chosen: Vec<&Choice> = choices.of(Topic::Table).filter(is_its).collect();
        chosen.iter().for_each(|choice| choice.mark_used(schema.name));
        if chosen.is_empty() {
            return Ok(None);
        }
        if !schema.has_parts {
            chosen.drain(..chosen.len() - 1);
        }
        let mut entries = vec![];
        for choice in chosen {
            let name = choice.parts().1;
            if let Some(entry) = self.take_called(name).or_else(|| self.take_sheet_of_file(name)) {
                entries.push(entry);
            } else if name.eq_ignore_ascii_case("none") {
                choices.excuse(schema.name);
            } else {
                bail!("{}: there is no such sheet or file. {}", choice.origin(), self.titles());
            }
        }
        self.read(entries, schema).map(Some)
    }

    /// An entry of the book, or a file elsewhere.
    fn take_called(&mut self, name: &str) -> Option<Entry> {
        match self.entries.iter().position(|entry| entry.is_called(name)) {
            Some(index) => Some(self.entries.remove(index)),
            None => Path::new(name).is_file().then(|| Entry::of_file(name.into())),
        }
    }

    /// As in `halls.xlsx [North]`.
    fn take_sheet_of_file(&mut self, name: &str) -> Option<Entry> {
        let (file, sheet) = name.strip_suffix(']')?.rsplit_once('[')?;
        let path = Path::new(file.trim_end());
        let is_in_folder = path.parent() == Some(&self.path);
        let own = if is_in_folder { self.take_called(path.file_name()?.to_str()?) } else { None };
        let entry = own.or_else(|| self.take_called(file.trim_end()))?;
        Some(Entry { sheet: Some(sheet.to_owned()), ..entry })
    }

    /// The indices rise.
    fn remove(&mut self, indices: &[usize]) -> Vec<Entry> {
        let shifted = indices.iter().enumerate().map(|(removed, index)| index - removed);
        shifted.map(|index| self.entries.remove(index)).collect()
    }

    fn take_tab(&mut self, tab: usize) -> Result<Page> {
        self.workbook.as_mut().expect("only a workbook has tabs").take(tab)
    }

    fn read(&mut self, entries: Vec<Entry>, schema: &'static Schema) -> Result<Vec<Table>> {
        let pages = self.pages(entries, schema)?;
        let is_part = pages.len() > 1;
        let start_of = |page: &Page| {
            if is_part { Start::of(&page.content, schema, &self.choices) } else { None }
        };
        let starts: Vec<Option<Start>> = pages.iter().map(start_of).collect();
        let mut tables = vec![];
        for (page, own) in pages.into_iter().zip(&starts) {
            let is_lender = |other: &&Start| own.as_ref().is_some_and(|own| own.continues(other));
            let lent_header = starts.iter().flatten().find(is_lender).map(Start::headings);
            tables.push(Table::read(page, lent_header, schema, &self.choices, is_part)?);
        }
        self.headings.extend(tables.first().map(Table::headings));
        Ok(tables)
    }

    /// A workbook in a folder gives those of its sheets that hold the table.
    fn pages(&mut self, entries: Vec<Entry>, schema: &'static Schema) -> Result<Vec<Page>> {
        let mut pages = vec![];
        for entry in entries {
            if let Origin::File(path) = &entry.origin {
                self.files.push(path.clone());
            }
            match (entry.page, entry.origin) {
                (Some(page), _) => pages.push(page),
                (None, Origin::Tab(tab)) => pages.push(self.take_tab(tab)?),
                (None, Origin::File(path)) => {
                    let mut inner = self.open_other(&path)?;
                    let found = inner.find_within(schema, entry.sheet.as_deref())?;
                    let sheets = inner.remove(&found);
                    pages.extend(inner.pages(sheets, schema)?);
                    for sheet in &inner.entries {
                        self.account.unused.push(format!("{} [{}]", entry.label, sheet.label));
                    }
                }
            }
        }
        Ok(pages)
    }

    /// Ends the reading. A table with one of the `unread` titles would change the answer.
    pub fn close(&mut self, unread: &'static Vocabulary) -> Result<()> {
        self.unread = Some(unread);
        let matters = |entry: &&Entry| !entry.is_hidden && !self.is_ignored(entry);
        if let Some(Entry { label, .. }) =
            self.entries.iter().filter(matters).find(|entry| unread.has(&entry.title))
        {
            let doubt = format!("{label} is not read. Going on without it may change the answer");
            return Err(self.ask(doubt, [Choice::offered(Topic::Ignore, label)]));
        }
        self.account.unused.extend(self.entries.drain(..).map(|entry| entry.label));
        Ok(())
    }
}
