//! A few letters that tell one version of a timetable from another, as in `KXQBTM`.
//!
//! They follow from its rows, so they also tell whether a saved CSV file has been edited. Where
//! students do not fill the rooms in order of name, more letters follow a hyphen.

use super::problem::When;
use crate::io::table::{checksum, key};

/// No vowels, so no words; and no digits, which a spreadsheet would take for a number.
const LETTERS: &[u8; 20] = b"BCDFGHJKLMNPQRSTVWXZ";
const ROW_LETTERS: u32 = 6;
const SEATING_LETTERS: u32 = 3;

/// What counts of one exam in one room.
pub struct StampedRow<'a> {
    pub exam: &'a str,
    pub when: &'a When,
    pub minutes: u32,
    pub room: &'a str,
    pub seats: u32,
}

fn letters(sum: u32, count: u32) -> String {
    let base = LETTERS.len() as u32;
    (0..count).map(|place| char::from(LETTERS[(sum / base.pow(place) % base) as usize])).collect()
}

pub fn stamp_of_rows<'a>(rows: impl Iterator<Item = StampedRow<'a>>) -> String {
    let cells = |StampedRow { exam, when, minutes, room, seats }| {
        let date = when.date.map_or(String::new(), |date| date.to_string());
        let start = when.start.map_or(String::new(), |start| start.format("%R").to_string());
        let [minutes, seats] = [minutes, seats].map(|number| number.to_string());
        [key(exam), key(&when.period), date, start, minutes, key(room), seats].into_iter()
    };
    letters(checksum(rows.map(cells)), ROW_LETTERS)
}

/// `reseated` has an exam, a student and a room for each who is not seated in order of name.
pub fn with_seating(stamp: String, reseated: &[[&str; 3]]) -> String {
    if reseated.is_empty() {
        return stamp;
    }
    let sum = checksum(reseated.iter().map(|cells| cells.iter()));
    format!("{stamp}-{}", letters(sum, SEATING_LETTERS))
}

/// The part that follows from the rows, and whether students were seated in order of name.
pub fn split_stamp(stamp: &str) -> (&str, bool) {
    stamp.split_once('-').map_or((stamp, true), |(rows, _)| (rows, false))
}
