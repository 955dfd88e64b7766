//! Where tables come from: a text file, a folder of files, or the sheets of a workbook.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, anyhow, bail, ensure};
use calamine::{Data, Reader, Sheets};
use csv::{ReaderBuilder, StringRecord, Trim};

use super::packed::{MAX_CELLS, check_size};
use super::{Column, plain};
use crate::input::{MAX_BYTES, Source, extension};

const TEXTS: [&str; 3] = ["csv", "tsv", "txt"];
const WORKBOOKS: [&str; 4] = ["xlsx", "xlsm", "xls", "ods"];
const MAX_COLUMNS: u32 = 200;
const MAX_LINE_BYTES: usize = 1 << 20;

type Workbook = Sheets<BufReader<File>>;

/// Rows of cells, before any is known to be the header.
pub struct Sheet {
    pub(super) name: String,
    cells: Cells,
}

enum Cells {
    Text(String),
    /// By line.
    Grid(BTreeMap<usize, StringRecord>),
}

fn cell_text(cell: &Data) -> String {
    match cell {
        Data::DateTime(time) if time.is_duration() || time.as_f64() < 1.0 => {
            let minutes = (time.as_f64() * 1440.0).round() as i64;
            format!("{}:{:02}", minutes / 60, minutes % 60)
        }
        Data::DateTime(time) => time
            .as_datetime()
            .map_or_else(|| cell.to_string(), |time| time.format("%F %R").to_string()),
        _ => cell.to_string().trim().to_owned(),
    }
}

impl Sheet {
    fn of_text(path: &Path) -> Result<Self> {
        let source = Source::read(path)?;
        let is_long = |line: &&str| line.len() > MAX_LINE_BYTES;
        let mut lines = source.text.split('\n').filter(is_long).flat_map(|line| line.split('\r'));
        if let Some(line) = lines.find(is_long) {
            let start = line.as_ptr().addr() - source.text.as_ptr().addr();
            return Err(source.error_at(start, "the line is longer than 1 MB"));
        }
        Ok(Sheet { name: source.name, cells: Cells::Text(source.text) })
    }

    fn of_workbook(path: &Path, workbook: &mut Workbook, title: &str) -> Result<Self> {
        let name = format!("{} [{title}]", path.display());
        let (mut rows, mut cells, mut bytes) = (BTreeMap::<usize, StringRecord>::new(), 0, 0);
        let mut add = |(row, column): (u32, u32), cell: &Data| {
            if column < MAX_COLUMNS && *cell != Data::Empty {
                let record = rows.entry(row as usize + 1).or_default();
                cells += (column as usize + 1).saturating_sub(record.len());
                (record.len()..column as usize).for_each(|_| record.push_field(""));
                let text = cell_text(cell);
                bytes += text.len() as u64;
                record.push_field(&text);
            }
            ensure!(cells <= MAX_CELLS, "it has more than {MAX_CELLS} cells");
            ensure!(bytes <= MAX_BYTES, "it has more than {} MB of text", MAX_BYTES >> 20);
            Ok(())
        };
        let mut read = || -> Result<()> {
            // One stray cell in a far corner would make a whole range fill the memory.
            if let Sheets::Xlsx(workbook) = workbook {
                let mut reader = workbook.worksheet_cells_reader(title)?;
                while let Some(cell) = reader.next_cell()? {
                    add(cell.get_position(), &cell.get_value().clone().into())?;
                }
                return Ok(());
            }
            let range = workbook.worksheet_range(title)?;
            let (top, left) = range.start().unwrap_or_default();
            range.used_cells().try_for_each(|(row, column, cell)| {
                add((top + row as u32, left + column as u32), cell)
            })
        };
        read().with_context(|| format!("cannot read {name}"))?;
        Ok(Sheet { name, cells: Cells::Grid(rows) })
    }

    /// A text file, or a workbook's first sheet.
    pub fn open(path: &Path) -> Result<Self> {
        let Some(mut workbook) = open_workbook(path)? else { return Sheet::of_text(path) };
        let first = workbook.sheet_names().into_iter().next().unwrap_or_default();
        Sheet::of_workbook(path, &mut workbook, &first)
    }

    pub(super) fn is_text(&self) -> bool {
        matches!(self.cells, Cells::Text(_))
    }

    pub(super) fn separators(&self) -> &'static [u8] {
        if self.is_text() { b",;\t|" } else { b"," }
    }

    /// Each record with its line.
    pub(super) fn records(
        &self,
        separator: u8,
    ) -> Box<dyn Iterator<Item = (usize, StringRecord)> + '_> {
        let text = match &self.cells {
            Cells::Grid(rows) => {
                return Box::new(rows.iter().map(|(&line, cells)| (line, cells.clone())));
            }
            Cells::Text(text) => text.as_bytes(),
        };
        let mut builder = ReaderBuilder::new();
        builder.delimiter(separator).has_headers(false).flexible(true).trim(Trim::All);
        // Reading valid text from memory, with rows of any length, cannot fail.
        Box::new(builder.from_reader(text).into_records().flatten().map(move |record| {
            // A position lies before any line ends that precede the record.
            let (line, byte) = record.position().map_or((1, 0), |at| (at.line(), at.byte()));
            let ends = text[byte as usize..].iter().take_while(|byte| b"\r\n".contains(byte));
            (line as usize + ends.filter(|&&byte| byte == b'\n').count(), record)
        }))
    }

    pub(super) fn error(&self, line: usize, column: usize, cause: impl Display) -> Error {
        anyhow!("{}:{line}:{column}: {cause}", self.name)
    }
}

/// `None` if the file's extension is not a workbook's.
fn open_workbook(path: &Path) -> Result<Option<Workbook>> {
    let open = || check_size(path).and_then(|()| Ok(calamine::open_workbook_auto(path)?));
    let workbook = WORKBOOKS.contains(&extension(path).as_str()).then(open);
    workbook.transpose().with_context(|| format!("cannot read {}", path.display()))
}

/// Named tables: the files of a folder, or the sheets of a workbook.
pub struct Book {
    path: PathBuf,
    workbook: Option<Workbook>,
    /// The titles of sheets, or the names of files, that have not been taken.
    unread: Vec<String>,
    /// Every file that has been read.
    pub files: Vec<PathBuf>,
}

impl Book {
    /// A lone text file is a book with no named table.
    pub fn open(path: &Path) -> Result<Self> {
        let mut book = Book {
            path: path.to_owned(),
            workbook: None,
            unread: vec![],
            files: vec![path.to_owned()],
        };
        if path.is_dir() {
            for entry in
                fs::read_dir(path).with_context(|| format!("cannot read {}", path.display()))?
            {
                let name = entry?.file_name().to_string_lossy().into_owned();
                let is_table =
                    [&TEXTS[..], &WORKBOOKS].concat().contains(&extension(name.as_ref()).as_str());
                // Office programs and file managers leave hidden files beside the real ones.
                book.unread.extend((is_table && !name.starts_with(['.', '~'])).then_some(name));
            }
            book.unread.sort();
        } else {
            book.workbook = open_workbook(path)?;
            book.unread = book.workbook.as_ref().map_or(vec![], Reader::sheet_names);
        }
        Ok(book)
    }

    /// Says which tables have not been taken, if any.
    pub fn remark(&self) -> Option<String> {
        let unread = Some(self.unread.join(", ")).filter(|names| !names.is_empty())?;
        Some(format!("These tables are not used: {unread}."))
    }

    /// The table with one of these names, in the plural or not.
    pub fn take(&mut self, names: Column) -> Result<Option<Sheet>> {
        let is_workbook = self.workbook.is_some();
        let is_wanted = |title: &mut String| {
            let stem = plain(
                title.rsplit_once('.').filter(|_| !is_workbook).map_or(title, |parts| parts.0),
            );
            names.iter().any(|name| name.trim_end_matches('s') == stem.trim_end_matches('s'))
        };
        match (&Vec::from_iter(self.unread.extract_if(.., is_wanted))[..], &mut self.workbook) {
            ([], _) => Ok(None),
            ([title], Some(workbook)) => Sheet::of_workbook(&self.path, workbook, title).map(Some),
            ([name], None) => {
                self.files.push(self.path.join(name));
                Sheet::open(&self.path.join(name)).map(Some)
            }
            ([first, second, ..], _) => bail!(
                "{}: both {first} and {second} could be the {}",
                self.path.display(),
                names[0]
            ),
        }
    }

    /// The table that the book must have. A file with only one needs no name for it.
    pub fn take_main(&mut self, names: Column) -> Result<Sheet> {
        if let Some(sheet) = self.take(names)? {
            return Ok(sheet);
        }
        let (path, name) = (self.path.display(), names[0]);
        ensure!(!self.path.is_dir(), "{path} has no file {name}.csv");
        ensure!(
            self.unread.len() <= 1,
            "{path} has no sheet named {name:?}, only {}",
            self.unread.join(", ")
        );
        self.unread.clear();
        Sheet::open(&self.path)
    }
}
