//! Values as people spell them: one reader for each type. An error completes a sentence that
//! begins with the text.

mod date;
mod length;
mod number;
mod time;

use unicode_normalization::char::is_combining_mark;

pub use date::{DayOrder, date, day_order, is_date, serial_date, split_clock};
pub use length::{Span, Unit, span, whole_minutes};
pub use number::{Decimal, integer, is_numeral, number};
pub use time::{could_be_afternoon, time};

/// Whether a cell says that there is nothing, as people and programs write it.
pub fn is_blank(text: &str) -> bool {
    const MAX_BYTES: usize = 5;
    let is_invisible = |c: char| is_combining_mark(c) || ('\u{200b}'..='\u{200f}').contains(&c);
    match text {
        "" | "-" | "--" | "---" | "–" | "—" | "_" | "[]" | "set()" => true,
        "NA" | "N/A" | "n/a" | "NaN" | "nan" | "NaT" | "NULL" | "null" => true,
        "None" | "none" | "NONE" | "Nil" | "nil" | "NIL" => true,
        _ => text.len() <= MAX_BYTES && !text.is_ascii() && text.chars().all(is_invisible),
    }
}

/// Yes or no, as a word or a tick.
pub fn truth(text: &str) -> Result<bool, &'static str> {
    match text.to_lowercase().trim_end_matches(['.', '\u{fe0f}']) {
        "yes" | "y" | "true" | "1" | "1.0" | "x" | "✓" | "✔" | "√" | "☑" | "✅" | "*" => {
            Ok(true)
        }
        "no" | "n" | "false" | "0" | "0.0" | "☐" => Ok(false),
        _ => Err("must be yes or no"),
    }
}
