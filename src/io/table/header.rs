//! Finds a table's separator and header: the pair that has most of its columns.

use std::cmp::Reverse;

use anyhow::{Result, anyhow, bail};

use super::heading::{Heading, plain};
use super::source::{Content, Sheet, text};
use super::{Choices, Column, Kind, Schema, Topic};

/// Enough of a text to hold its header.
pub const SAMPLE_BYTES: usize = 1 << 16;
const MAX_HEADINGS_WEIGHED: usize = 1_000;
/// Spaces also stand inside cells, so as separators they must part this share of the rows alike.
const MIN_SHARE_OF_EVEN_ROWS: f64 = 0.9;

/// How well a row serves as the header. More is better, field by field.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fit {
    /// Whether it is not a title, which fills one cell above rows that fill more.
    is_full: bool,
    pub required: usize,
    optional: usize,
    /// Of two rows with the same headings, the narrower is a title.
    pub width: usize,
}

impl Fit {
    /// Whether it has every column that the table needs.
    pub fn is_whole(self, schema: &Schema) -> bool {
        self.required == schema.required.len()
    }
}

#[derive(Clone, Copy)]
struct Candidate {
    row: usize,
    fit: Fit,
}

/// The number of cells that most rows fill, and how many rows do.
fn usual_width(sheet: &Sheet) -> (usize, usize) {
    let width = |row| if sheet.separator.is_some() { sheet.width(row) } else { sheet.filled(row) };
    let widths: Vec<usize> = sheet.first_rows().map(width).collect();
    let count = |&width: &usize| (widths.iter().filter(|&&other| other == width).count(), width);
    widths.iter().map(count).max().map_or((0, 0), |(rows, width)| (width, rows))
}

/// The headings that `--column` gives a column, in plain form.
fn chosen_headings(column: &Column, schema: &Schema, choices: &Choices) -> Vec<String> {
    let chosen =
        choices.for_table(Topic::Column, schema.name).filter(|chosen| chosen.is_about(column.name));
    chosen.flat_map(|chosen| chosen.said.split('+').chain([chosen.said])).map(plain).collect()
}

fn names(heading: &Heading, column: &Column, chosen: &[String]) -> bool {
    let is_numbered =
        column.kind == Kind::List && column.headings.rank_in_series(heading).is_some();
    column.rank(heading).is_some() || is_numbered || chosen.iter().any(|own| own == heading.whole())
}

fn fit(sheet: &Sheet, row: usize, schema: &Schema, choices: &Choices, usual: usize) -> Fit {
    let cells = sheet.cells(row).filter(|cell| cell.contains(char::is_alphabetic));
    let mut headings: Vec<Heading> = cells.take(MAX_HEADINGS_WEIGHED).map(Heading::new).collect();
    let mut take = |column: &&&Column| {
        let chosen = chosen_headings(column, schema, choices);
        let found = headings.iter().position(|heading| names(heading, column, &chosen));
        found.map(|place| headings.swap_remove(place)).is_some()
    };
    let required = schema.required.iter().filter(&mut take).count();
    let optional = schema.optional.iter().filter(&mut take).count();
    let width = sheet.filled(row);
    let is_alone = schema.required.len() == 1 && required == 1;
    Fit { is_full: width > 1 || usual <= 1 || is_alone, required, optional, width }
}

fn best_row(sheet: &Sheet, schema: &Schema, choices: &Choices) -> Option<Candidate> {
    let rows = sheet.first_rows().filter(|&row| sheet.filled(row) > 0);
    let usual = match usual_width(sheet).0 {
        // One column may be far longer than the rest.
        ..=1 => rows.clone().nth(1).map_or(1, |second| sheet.filled(second)),
        usual => usual,
    };
    let candidates: Vec<Candidate> =
        rows.map(|row| Candidate { row, fit: fit(sheet, row, schema, choices, usual) }).collect();
    let is_full =
        |candidate: &&Candidate| candidate.fit.is_full && 2 * candidate.fit.width >= usual;
    let first = candidates.iter().find(is_full).or(candidates.first())?;
    // With little to go by, a cell such as "Name" or "Task 1" far down is more likely a value.
    let is_plausible = |Candidate { row, fit }: &&Candidate| {
        let is_under_title = fit.required > 0 && fit.width > first.fit.width;
        *row == first.row
            || is_under_title
            || fit.is_whole(schema)
            || fit.required + fit.optional > 1
    };
    let plausible = candidates.iter().filter(is_plausible);
    plausible.max_by_key(|candidate| (candidate.fit, Reverse(candidate.row))).copied()
}

/// A separator, and what it makes of the first rows.
struct Trial {
    separator: u8,
    rows: Sheet,
    header: Option<Candidate>,
    /// The rows that it parts into the same number of cells.
    even_rows: usize,
}

impl Trial {
    /// `None` if the separator cannot be the one.
    fn new(text: &str, separator: u8, schema: &Schema, choices: &Choices) -> Option<Trial> {
        let rows = text::sample(text, separator);
        let (width, even) = usual_width(&rows);
        let header = best_row(&rows, schema, choices);
        if separator != b' ' {
            let even_rows = if width > 1 { even } else { 0 };
            return Some(Trial { separator, rows, header, even_rows });
        }
        let is_even = width > 1 && even as f64 >= MIN_SHARE_OF_EVEN_ROWS * rows.row_count() as f64;
        let splits_heading =
            header.is_some_and(|header| header.fit.required > 0 && !header.fit.is_whole(schema));
        (is_even && !splits_heading).then_some(Trial { separator, rows, header, even_rows: 1 })
    }

    fn merit(&self) -> impl Ord + use<> {
        let fit = self.header.map(|header| header.fit).unwrap_or_default();
        (fit.required, fit.optional, self.even_rows)
    }
}

/// The separator under which a row fits best, or else under which the rows are most alike.
fn best_separator(text: &str, schema: &Schema, choices: &Choices) -> Trial {
    let start = &text.as_bytes()[..text.len().min(SAMPLE_BYTES)];
    let mut present: Vec<u8> =
        text::SEPARATORS.into_iter().filter(|separator| start.contains(separator)).collect();
    if present != b" " {
        present.retain(|&separator| separator != b' ');
    }
    let all = std::iter::once(b',').chain(present.into_iter().filter(|&other| other != b','));
    let trials = all.filter_map(|separator| Trial::new(text, separator, schema, choices));
    trials.min_by_key(|trial| Reverse(trial.merit())).expect("a comma always serves")
}

/// The first rows of a file or sheet, and the one that would best serve as a table's header.
pub struct Start {
    pub rows: Sheet,
    pub header: usize,
    pub fit: Fit,
}

impl Start {
    /// `None` if there are no rows.
    pub fn of(content: &Content, schema: &Schema, choices: &Choices) -> Option<Start> {
        let (rows, best) = match content {
            Content::Text(text) => {
                let Trial { rows, header, .. } = best_separator(text, schema, choices);
                (rows, header?)
            }
            Content::Cells(sheet) => (sheet.copy_first_rows(), best_row(sheet, schema, choices)?),
        };
        Some(Start { rows, header: best.row, fit: best.fit })
    }
}

/// The cells, and the row of them that is the header.
pub fn find(
    name: &str,
    content: Content,
    lent_header: Option<Vec<String>>,
    schema: &Schema,
    choices: &Choices,
) -> Result<(Sheet, Option<usize>)> {
    let (mut sheet, best) = match content {
        Content::Text(text) => {
            let Trial { separator, header, .. } = best_separator(&text, schema, choices);
            (text::split(&text, separator).map_err(|fault| anyhow!("{name}:{fault}"))?, header)
        }
        Content::Cells(sheet) => {
            let best = best_row(&sheet, schema, choices);
            (sheet, best)
        }
    };
    if let Some(headings) = lent_header {
        sheet.put_on_top(&headings);
        return Ok((sheet, Some(0)));
    }
    if let Some(reshaped) = (schema.reshape)(&sheet, choices) {
        return Ok((reshaped, Some(0)));
    }
    let Some(best) = best else { bail!("{name}:1:1: the table is empty") };
    let chosen = choices
        .for_table(Topic::Header, schema.name)
        .filter(|chosen| chosen.is_addressed || schema.is_main);
    let header = match chosen.last().map(|chosen| chosen.said.parse::<usize>()) {
        None => Some(best.row),
        Some(Err(_)) => None,
        Some(Ok(line)) => {
            let row = (0..sheet.row_count()).find(|&row| sheet.line(row) == line);
            Some(row.ok_or_else(|| anyhow!("{name}:{line}:1: this line holds no header"))?)
        }
    };
    Ok((sheet, header))
}
