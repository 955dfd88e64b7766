//! A result that was saved, and may have been edited on any of its sheets.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::Book;
use super::entry::{Entry, Origin};
use crate::io::table::given::Records;
use crate::io::table::seal::{SEALS, Seal};
use crate::io::table::source::{Content, Page, Sheet};
use crate::io::table::{Choice, Schema, Table, Topic};

/// A sheet that shows a result in a form that can be read back.
pub struct View {
    pub title: &'static str,
    pub schema: &'static Schema,
}

impl Book {
    /// The tables of a saved file, each with its `seal`. The first is that of the first view, which
    /// is the first sheet unless another has its title. Those of the other views follow, if they
    /// are there and not ignored. An edit to any other sheet of ours is refused.
    pub fn read_saved(&mut self, path: &Path, views: &[View]) -> Result<Vec<Table>> {
        ensure!(!path.is_dir(), "{} is a folder, not a table", path.display());
        let mut saved = self.open_other(path)?;
        let seals = saved.take_seals()?;
        let first = saved.take_sheet(views[0].title);
        let first = first.or_else(|| saved.take_first(|_| true));
        let first = first.with_context(|| format!("{} has no sheet", path.display()))?;
        let mut tables = vec![saved.read_sealed(first, views[0].schema, &seals)?];
        for view in &views[1..] {
            if let Some(entry) = saved.take_sheet(view.title) {
                tables.push(saved.read_sealed(entry, view.schema, &seals)?);
            }
        }
        for mut entry in std::mem::take(&mut saved.entries) {
            let label = entry.label.clone();
            if !saved.is_ignored(&entry) {
                match saved.seal_of(&mut entry, &seals)? {
                    Seal::Intact => continue,
                    Seal::Missing => {}
                    Seal::Broken => {
                        let doubt = format!(
                            "the sheet {label:?} was edited, but is not read. Going on would drop the edit"
                        );
                        return Err(saved.ask(doubt, [Choice::offered(Topic::Ignore, label)]));
                    }
                }
            }
            self.account.unused.push(format!("{} [{label}]", path.display()));
        }
        for alike in tables.chunk_by(|a, b| std::ptr::eq(a.schema, b.schema)) {
            self.account.add_parts(alike);
        }
        self.headings.push(tables[0].headings());
        self.files.push(path.to_owned());
        Ok(tables)
    }

    /// A saved result that a program gives.
    pub fn read_given(&mut self, records: &Records) -> Result<Table> {
        let table = Table::given(records, &self.choices)?;
        self.account.add(&table);
        Ok(table)
    }

    fn take_sheet(&mut self, title: &str) -> Option<Entry> {
        self.take_first(|entry| entry.is_called(title))
    }

    /// Of those that are not ignored.
    fn take_first(&mut self, is_it: impl Fn(&Entry) -> bool) -> Option<Entry> {
        let index =
            self.entries.iter().position(|entry| is_it(entry) && !self.is_ignored(entry))?;
        Some(self.entries.remove(index))
    }

    /// It is empty if there are none.
    fn take_seals(&mut self) -> Result<Sheet> {
        if self.workbook.is_some()
            && let Some(Entry { origin: Origin::Tab(tab), .. }) = self.take_sheet(SEALS)
            && let Content::Cells(seals) = self.take_tab(tab)?.content
        {
            return Ok(seals);
        }
        Ok(Sheet::default())
    }

    /// Leaves the entry open.
    fn seal_of(&mut self, entry: &mut Entry, seals: &Sheet) -> Result<Seal> {
        if let Origin::Tab(tab) = entry.origin
            && seals.row_count() > 0
            && let Page { content: Content::Cells(sheet), .. } =
                entry.page.insert(self.take_tab(tab)?)
        {
            return Ok(Seal::of(sheet, &entry.label, seals));
        }
        Ok(Seal::Missing)
    }

    fn read_sealed(
        &mut self,
        mut entry: Entry,
        schema: &'static Schema,
        seals: &Sheet,
    ) -> Result<Table> {
        let seal = self.seal_of(&mut entry, seals)?;
        let table = self.read(vec![entry], schema)?.pop().expect("a sheet is one table");
        Ok(Table { seal, ..table })
    }
}

impl Table {
    /// Whether it has changed since we wrote it.
    pub fn seal(&self) -> Seal {
        self.seal
    }

    /// The choice to pass over this sheet of a saved workbook.
    pub fn ignore_sheet(&self) -> Choice {
        Choice::offered(Topic::Ignore, &self.title)
    }
}

#[cfg(test)]
mod tests {
    use std::fs::File;

    use chrono::NaiveDate;

    use super::*;
    use crate::io::table::write::{Cell, Grid, write_workbook};
    use crate::io::table::{Choices, Column, Kind};

    static ITEM: Column = Column::new("item", Kind::Text, &[]);
    static ITEMS: Schema = Schema { required: &[&ITEM], ..Schema::new("items", &[]) };
    const TITLES: [&str; 3] = ["First", "Second", "Remarks"];

    /// Each sheet has the same cells, unless `edit` changes those of its title.
    fn seals_after(edit: impl Fn(&str, &mut Vec<[&str; 3]>)) -> Result<Vec<Seal>> {
        let folder = tempfile::tempdir()?;
        let path = folder.path().join("saved.xlsx");
        let midnight = NaiveDate::from_ymd_opt(2027, 3, 1).unwrap().into();
        let row = |item| vec![Cell::text(item), Cell::Number(-7), Cell::Moment(midnight)];
        let grid = |title| Grid::new(title, &["item", "n", "at"], [row(" 007 "), row("=B")]);
        write_workbook(&TITLES.map(grid), "", File::create(&path)?)?;
        let views = [0, 1].map(|sheet| View { title: TITLES[sheet], schema: &ITEMS });
        let read = || {
            let mut book = Book::without_tables(&path, &[], Choices::default());
            Ok(book.read_saved(&path, &views)?.iter().map(Table::seal).collect())
        };
        assert_eq!(read().ok(), Some(vec![Seal::Intact; 2]));

        let seals = Book::open(&path, &[], Choices::default())?.take_seals()?;
        let mut edited = rust_xlsxwriter::Workbook::new();
        for title in TITLES {
            let mut rows = Vec::from(["007", "=B"].map(|item| [item, "-7", "2027-03-01 00:00"]));
            edit(title, &mut rows);
            rows.insert(0, ["item", "n", "at"]);
            edited.add_worksheet().set_name(title)?.write_row_matrix(0, 0, rows)?;
        }
        let seals = (0..seals.row_count()).map(|row| seals.cells(row));
        edited.add_worksheet().set_name(SEALS)?.write_row_matrix(0, 0, seals)?;
        edited.save(&path)?;
        read()
    }

    #[test]
    fn seals_tell_which_sheet_was_edited() {
        let edit = |edited: &'static str| {
            seals_after(|title, rows| rows[0][1] = if title == edited { "8" } else { "-7" })
        };
        assert_eq!(seals_after(|_, rows| rows.reverse()).unwrap(), [Seal::Intact; 2]);
        assert_eq!(edit("First").unwrap(), [Seal::Broken, Seal::Intact]);
        assert_eq!(edit("Second").unwrap(), [Seal::Intact, Seal::Broken]);
        assert!(edit("Remarks").unwrap_err().to_string().contains("would drop the edit"));
    }
}
