//! For tests: saves a table in one of the many ways that people do, and reads it as they would.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use fastrand::Rng;
use rust_xlsxwriter::Workbook;

use super::{Choices, Refusal};

/// By column: a heading, and then a cell for each row.
#[derive(Clone, Debug, Default)]
pub struct Draft(pub Vec<Vec<String>>);

pub fn pick<'a>(rng: &mut Rng, options: &[&'a str]) -> &'a str {
    options[rng.usize(..options.len())]
}

fn respell(rng: &mut Rng, heading: &str) -> String {
    match rng.u8(..6) {
        0 => heading.to_uppercase(),
        1 => heading.to_lowercase().replace(' ', "_"),
        2 => format!(" {heading} "),
        _ => heading.to_owned(),
    }
}

impl Draft {
    /// The heading is one of these, in some spelling.
    pub fn add(&mut self, rng: &mut Rng, headings: &[&str], cells: impl Iterator<Item = String>) {
        let heading = pick(rng, headings);
        self.add_exactly(&respell(rng, heading), cells);
    }

    pub fn add_exactly(&mut self, heading: &str, cells: impl Iterator<Item = String>) {
        self.0.push([heading.to_owned()].into_iter().chain(cells).collect());
    }

    pub fn row_count(&self) -> usize {
        self.0[0].len() - 1
    }

    pub fn add_harmless_columns(&mut self, rng: &mut Rng) {
        let rows = 0..self.row_count();
        if rng.bool() {
            self.add(rng, &["Term", "Semester"], rows.clone().map(|_| "Spring".to_owned()));
        }
        if rng.bool() {
            let notes = ["", "", "see \"file\", p. 2", "déjà vu; twice", "two\nlines"];
            let cells = Vec::from_iter(rows.map(|_| pick(rng, &notes).to_owned()));
            self.add(rng, &["Notes", "Comments"], cells.into_iter());
        }
    }

    /// With a title and empty rows, perhaps.
    fn rows(&self, rng: &mut Rng) -> Vec<Vec<String>> {
        let width = self.0.len();
        let mut rows = vec![];
        if rng.u8(..3) == 0 {
            let mut title = vec![String::new(); width];
            title[0] = "Northfield College, second term".to_owned();
            rows.extend([title, vec![String::new(); width]]);
        }
        for row in 0..=self.row_count() {
            rows.push(self.0.iter().map(|column| column[row].clone()).collect());
            if rng.u8(..20) == 0 {
                rows.push(vec![String::new(); width]);
            }
        }
        rows
    }

    /// Returns the file's path.
    pub fn save(&self, rng: &mut Rng, folder: &Path, stem: &str) -> PathBuf {
        let rows = self.rows(rng);
        if rng.u8(..4) == 0 {
            let path = folder.join(format!("{stem}.xlsx"));
            workbook(&rows).save(&path).unwrap();
            return path;
        }
        let path = folder.join(format!("{stem}.csv"));
        fs::write(&path, text(rng, &rows)).unwrap();
        path
    }
}

/// Numbers are stored as numbers, in a format that shows any zeros in front.
fn workbook(rows: &[Vec<String>]) -> Workbook {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    for (row, cells) in (0..).zip(rows) {
        for (column, text) in (0..).zip(cells).filter(|(_, text)| !text.is_empty()) {
            if text.bytes().all(|byte| byte.is_ascii_digit()) {
                let format = rust_xlsxwriter::Format::new().set_num_format("0".repeat(text.len()));
                sheet.write_number_with_format(row, column, text.parse::<f64>().unwrap(), &format)
            } else {
                sheet.write_string(row, column, text)
            }
            .unwrap();
        }
    }
    workbook
}

fn text(rng: &mut Rng, rows: &[Vec<String>]) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new()
        .delimiter(b",,;\t|"[rng.usize(..5)])
        .terminator(if rng.bool() { csv::Terminator::CRLF } else { csv::Terminator::Any(b'\n') })
        .quote_style(if rng.u8(..4) == 0 {
            csv::QuoteStyle::Always
        } else {
            csv::QuoteStyle::Necessary
        })
        .from_writer(vec![]);
    rows.iter().for_each(|row| writer.write_record(row).unwrap());
    let text = String::from_utf8(writer.into_inner().unwrap()).unwrap();
    let marked = format!("\u{feff}{text}");
    match rng.u8(..6) {
        0 => marked.into_bytes(),
        1 => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        2 => encoding_rs::WINDOWS_1252.encode(&text).0.into_owned(),
        _ => text.into_bytes(),
    }
}

/// Takes each offer. Returns what was read, and whether any question was asked.
pub fn read_with_offers<T>(read: impl Fn(Choices) -> Result<T>) -> Result<(T, bool)> {
    let mut choices = Choices::default();
    let mut was_asked = false;
    loop {
        let error = match read(choices.clone()) {
            Ok(read) => return Ok((read, was_asked)),
            Err(error) => error,
        };
        let offer = error.downcast_ref::<Refusal>().map(|refusal| refusal.new_offer(&choices));
        let Some(offer) = offer.filter(|offer| !offer.is_empty()) else { return Err(error) };
        offer.into_iter().for_each(|choice| choices.push(choice));
        was_asked = true;
    }
}
