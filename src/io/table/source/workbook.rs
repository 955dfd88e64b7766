//! Workbooks of each format behind one face.

use std::cell::Cell;
use std::fs::File;
use std::io::{BufReader, Read};
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::Once;

use anyhow::{Context, Result, bail, ensure};
use zip::ZipArchive;

use super::excel::{Archive, NewExcel, OldExcel};
use super::{Content, Page, Sheet, Tab, WORKBOOK_EXTENSIONS, open_document};
use crate::io::input::{extension, stem};

const MAX_UNPACKED_BYTES: u64 = 512 << 20;

pub struct Workbook {
    name: String,
    /// The file's name, without its extension.
    stem: String,
    pub tabs: Vec<Tab>,
    format: Format,
}

enum Format {
    New(Box<NewExcel>),
    Old(Box<OldExcel>),
    /// One for each tab.
    OpenDocument(Vec<Sheet>),
}

impl Workbook {
    /// `None` for a text file. Exports often bear the extension of another format than their own,
    /// so the first bytes decide.
    pub fn open(path: &Path) -> Result<Option<Self>> {
        if !WORKBOOK_EXTENSIONS.contains(&extension(path).as_str()) {
            return Ok(None);
        }
        let name = path.display().to_string();
        let opened =
            contain_panic(|| open_format(path)).with_context(|| format!("cannot read {name}"))?;
        Ok(opened.map(|(tabs, format)| Workbook { name, stem: stem(path), tabs, format }))
    }

    /// Each tab can be taken once.
    pub fn take(&mut self, tab: usize) -> Result<Page> {
        let title = self.tabs[tab].title.clone();
        let name = format!("{} [{title}]", self.name);
        let sheet = contain_panic(|| match &mut self.format {
            Format::New(workbook) => workbook.sheet(&title),
            Format::Old(workbook) => workbook.sheet(&title),
            Format::OpenDocument(sheets) => Ok(std::mem::take(&mut sheets[tab])),
        });
        let sheet = sheet.with_context(|| format!("cannot read {name}"))?;
        let title = if self.tabs.len() == 1 || is_default_title(&title) && tab == 0 {
            self.stem.clone()
        } else {
            title
        };
        Ok(Page { name, title, content: Content::Cells(sheet) })
    }
}

/// `calamine` panics on some damaged files. Such a panic becomes an error, and prints nothing.
fn contain_panic<T>(read: impl FnOnce() -> Result<T>) -> Result<T> {
    thread_local!(static IS_READING: Cell<bool> = const { Cell::new(false) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_READING.get() {
                report(panic);
            }
        }));
    });
    IS_READING.set(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(read));
    IS_READING.set(false);
    outcome.unwrap_or_else(|_| bail!("it is damaged: open it in a spreadsheet, and save it again"))
}

fn is_default_title(title: &str) -> bool {
    title.to_lowercase().trim_end_matches(['1', ' ']) == "sheet"
}

fn open_format(path: &Path) -> Result<Option<(Vec<Tab>, Format)>> {
    let mut signature = vec![];
    File::open(path)?.take(4).read_to_end(&mut signature)?;
    match &signature[..] {
        [0xD0, 0xCF, 0x11, 0xE0] => {
            let workbook = OldExcel::open(path)?;
            Ok(Some((workbook.tabs(), Format::Old(workbook.into()))))
        }
        [b'P', b'K', 3, 4] => {
            let mut archive = open_archive(path)?;
            if let Ok(content) = archive.by_name("content.xml") {
                let (tabs, sheets) = open_document::read(BufReader::new(content))?;
                return Ok(Some((tabs, Format::OpenDocument(sheets))));
            }
            let workbook = NewExcel::open(path, &mut archive)?;
            Ok(Some((workbook.tabs(), Format::New(workbook.into()))))
        }
        [] => bail!("it is empty"),
        _ => Ok(None),
    }
}

/// Refuses a small file that would unpack to a huge one.
fn open_archive(path: &Path) -> Result<Archive> {
    let mut archive = ZipArchive::new(BufReader::new(File::open(path)?))?;
    let mut bytes = 0_u64;
    for index in 0..archive.len() {
        bytes = bytes.saturating_add(archive.by_index_raw(index)?.size());
    }
    ensure!(bytes <= MAX_UNPACKED_BYTES, "it unpacks to more than {} MB", MAX_UNPACKED_BYTES >> 20);
    Ok(archive)
}
