//! The text that a workbook shows for a value, without the digits that its format hides.

use calamine::{DataRef, ExcelDateTime};
use chrono::{NaiveDateTime, NaiveTime, SubsecRound};
use ssfmt::{FormatOptions, NumberFormat};

/// Far above any real one. Excel's own limit is 255.
const MAX_FORMAT_BYTES: usize = 300;

/// How a cell is formatted.
#[derive(Default)]
pub struct Look {
    /// `None` shows a number as it is.
    number: Option<NumberFormat>,
    has_clock: bool,
    pub indent: usize,
}

impl Look {
    pub fn new(code: &str, indent: usize) -> Self {
        let is_plain = code.eq_ignore_ascii_case("general") || code.len() > MAX_FORMAT_BYTES;
        let number = if is_plain { None } else { NumberFormat::parse(code).ok() };
        Look { number, has_clock: code.contains(':'), indent }
    }

    pub fn show(&self, value: &DataRef) -> String {
        match value {
            DataRef::Int(number) => self.number(*number as f64),
            DataRef::Float(number) => self.number(*number),
            DataRef::String(text) | DataRef::DurationIso(text) => text.clone(),
            DataRef::SharedString(text) => (*text).to_owned(),
            DataRef::Bool(truth) => truth.to_string(),
            DataRef::DateTime(time) => self.time(time),
            DataRef::DateTimeIso(text) => iso_moment(text, self.has_clock),
            DataRef::Error(error) => error.to_string(),
            DataRef::Empty => String::new(),
        }
    }

    fn number(&self, number: f64) -> String {
        let options = FormatOptions::default();
        let format = self.number.as_ref().filter(|format| !format.is_date_format());
        match format.and_then(|format| format.try_format(number, &options).ok()) {
            Some(shown) => faithful(&shown, number),
            None => plain_number(number),
        }
    }

    fn time(&self, time: &ExcelDateTime) -> String {
        let days = time.as_f64();
        if time.is_duration() || days < 1.0 {
            return clock((days * 86_400.0).round() as i64);
        }
        time.as_datetime().map_or_else(|| plain_number(days), |at| moment(at, self.has_clock))
    }
}

/// To the 15 digits that a spreadsheet keeps.
pub fn plain_number(number: f64) -> String {
    if number.fract() == 0.0 {
        return number.to_string();
    }
    format!("{number:.14e}").parse().unwrap_or(number).to_string()
}

/// What is shown, such as `0101`, `1.10`, `150%` or `3 days`. Where that rounds the number or
/// groups its thousands, the whole number takes the place of its digits.
pub fn faithful(shown: &str, number: f64) -> String {
    let is_digit = |c: char| c.is_ascii_digit();
    let (Some(first), Some(last)) = (shown.find(is_digit), shown.rfind(is_digit)) else {
        return plain_number(number);
    };
    let first = if shown[..first].ends_with('.') && number < 1.0 { first - 1 } else { first };
    let digits = &shown[first..=last];
    let exact = plain_number(number.abs() * if shown.contains('%') { 100.0 } else { 1.0 });
    let is_exact = |digits: String| digits.parse::<f64>() == exact.parse();
    let could_be_grouped = digits.rfind(',').is_some_and(|comma| digits.len() - comma == 4);
    let is_whole = is_exact(digits.replace(',', ".")) || is_exact(digits.replace('-', ""));
    if is_whole && !could_be_grouped && !digits.contains('E') {
        shown.trim().to_owned()
    } else {
        format!("{}{exact}{}", shown[..first].trim_start(), &shown[last + 1..])
    }
}

/// A time of day, or a length of time.
pub fn clock(seconds: i64) -> String {
    let sign = if seconds < 0 { "-" } else { "" };
    let seconds = seconds.unsigned_abs();
    let hours_and_minutes = format!("{sign}{}:{:02}", seconds / 3600, seconds / 60 % 60);
    match seconds % 60 {
        0 => hours_and_minutes,
        rest => format!("{hours_and_minutes}:{rest:02}"),
    }
}

/// A date is stored as its first midnight, so only the format tells the day from that moment.
fn moment(at: NaiveDateTime, has_clock: bool) -> String {
    let at = at.round_subsecs(0);
    at.format(if has_clock || at.time() != NaiveTime::MIN { "%F %R" } else { "%F" }).to_string()
}

pub fn iso_moment(text: &str, has_clock: bool) -> String {
    let at = text.parse().or_else(|_| format!("{text}T00:00:00").parse());
    at.map_or_else(|_| text.to_owned(), |at| moment(at, has_clock))
}

#[test]
fn numbers_keep_their_look_and_all_their_digits() {
    for (code, number, shown) in [
        ("General", 110.000_000_000_000_01, "110"),
        ("General", 123_456_789_012.0, "123456789012"),
        ("0000", 101.0, "0101"),
        ("0.00", 1.1, "1.10"),
        ("0%", 1.5, "150%"),
        ("0%", 0.335, "33.5%"),
        ("0", 1.5, "1.5"),
        ("#,##0", 1200.0, "1200"),
        ("0.00E+00", 123_456_789_012.0, "123456789012"),
        ("0 \"days\"", 2.5, "2.5 days"),
        ("\"S\"000", 7.0, "S007"),
        ("000-00-0000", 123_456_789.0, "123-45-6789"),
        ("#.##", 0.5, ".5"),
        ("0;-0;\"-\"", 0.0, "0"),
        ("@", 12.5, "12.5"),
    ] {
        assert_eq!(Look::new(code, 0).show(&DataRef::Float(number)), shown, "{code}");
    }
}
