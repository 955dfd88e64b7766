//! A file of a folder or a sheet of a workbook, and what its title says about it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::io::input::{extension, stem};
use crate::io::table::heading::{Heading, Vocabulary};
use crate::io::table::source::{Page, TEXT_EXTENSIONS, WORKBOOK_EXTENSIONS, Workbook};
use crate::io::table::{Schema, key};

/// Words that may stand beside a table's name in a title, and change nothing.
static FILLER: Vocabulary =
    Vocabulary::new(&["table|list|data|detail|master|info|information|sheet|all|in|input|of"]);
/// Words that mark rows which no longer count.
static STALE: Vocabulary = Vocabulary::new(&[
    "old|copy|backup|bak|previous|archive|draft|dropped|withdrawn|withdrawal|cancelled|waitlist",
]);

pub struct Entry {
    /// As the user sees it, and names it in options.
    pub label: String,
    pub title: Heading,
    pub origin: Origin,
    pub is_hidden: bool,
    /// The one that the user chose, if it is a workbook.
    pub sheet: Option<String>,
    /// If it was opened to see what it holds.
    pub page: Option<Page>,
}

pub enum Origin {
    File(PathBuf),
    Tab(usize),
}

/// How well a title names a table. Less is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct TitleRank {
    /// As in `Task_Table`.
    has_filler: bool,
    synonym: usize,
}

impl TitleRank {
    /// That of the table's own name.
    pub const BEST: TitleRank = TitleRank { has_filler: false, synonym: 0 };
}

impl Entry {
    pub fn of_file(path: PathBuf) -> Self {
        let label = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let title = Heading::new(&stem(&path));
        Entry {
            label,
            title,
            origin: Origin::File(path),
            is_hidden: false,
            sheet: None,
            page: None,
        }
    }

    pub fn all_in_workbook(workbook: &Workbook) -> Vec<Entry> {
        let entries = workbook.tabs.iter().enumerate().map(|(index, tab)| Entry {
            label: tab.title.clone(),
            title: Heading::new(&tab.title),
            origin: Origin::Tab(index),
            is_hidden: tab.is_hidden,
            sheet: None,
            page: None,
        });
        entries.collect()
    }

    pub fn all_in_folder(folder: &Path) -> Result<Vec<Entry>> {
        let files =
            fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?;
        let mut entries = vec![];
        for file in files {
            let entry = Entry::of_file(file?.path());
            if entry.is_table_file() {
                entries.push(entry);
            }
        }
        entries.sort_by(|a, b| a.label.cmp(&b.label));
        Ok(entries)
    }

    pub fn is_table_file(&self) -> bool {
        let extension = extension(self.label.as_ref());
        let mut known = TEXT_EXTENSIONS.iter().chain(&WORKBOOK_EXTENSIONS);
        // Office programs and file managers leave hidden files beside the real ones.
        known.any(|known| *known == extension) && !self.label.starts_with(['.', '~'])
    }

    pub fn is_called(&self, name: &str) -> bool {
        key(&self.label) == key(name) || key(&self.title.text) == key(name)
    }

    pub fn rank(&self, schema: &Schema) -> Option<TitleRank> {
        if let Some(synonym) = schema.titles.rank(&self.title) {
            return Some(TitleRank { has_filler: false, synonym });
        }
        let words = self.title.words.iter().filter(|word| FILLER.rank_of_plain(word).is_none());
        let synonym = schema.titles.rank_of_plain(&words.cloned().collect::<String>())?;
        Some(TitleRank { has_filler: true, synonym })
    }

    pub fn mentions(&self, words: &Vocabulary) -> bool {
        self.title.words.iter().any(|word| words.rank_of_plain(word).is_some())
    }

    pub fn is_stale(&self) -> bool {
        self.mentions(&STALE)
    }
}
