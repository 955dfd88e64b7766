//! Files as cells, the way that their user sees them. Nothing here knows what a table means.

mod excel;
pub mod foreign;
mod grid;
mod open_document;
mod sheet;
mod shown;
pub mod text;
mod workbook;
mod xls_formats;

pub use sheet::Sheet;
pub use workbook::Workbook;

pub const TEXT_EXTENSIONS: [&str; 3] = ["csv", "tsv", "txt"];
pub const WORKBOOK_EXTENSIONS: [&str; 4] = ["xlsx", "xlsm", "xls", "ods"];

/// Stands in a cell whose formula was saved without its result.
pub const UNCALCULATED: &str = "#UNCALCULATED!";

/// A sheet of a workbook, before it is read.
pub struct Tab {
    pub title: String,
    pub is_hidden: bool,
}

/// One file or sheet, before its header is known.
pub struct Page {
    /// As messages give it.
    pub name: String,
    /// That of the sheet if it tells it from others, or else the file's without its extension.
    pub title: String,
    pub content: Content,
}

pub enum Content {
    /// Its separator is chosen together with its header.
    Text(String),
    Cells(Sheet),
}

/// Whether a cell holds a spreadsheet's error, such as `#REF!`, in any language.
pub fn is_error(cell: &str) -> bool {
    let Some(code) = cell.strip_prefix('#') else { return cell.starts_with("Err:5") };
    let is_overflow = code.len() > 3 && code.bytes().all(|byte| byte == b'#');
    let is_shouted = code.ends_with(['!', '?']) && !code.contains(char::is_lowercase);
    is_overflow || is_shouted || ["N/A", "NV", "N/D", "N/B", "Н/Д"].contains(&code)
}
