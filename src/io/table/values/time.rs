//! Times of day.

use chrono::{NaiveTime, Timelike};

/// Little happens before this hour, so people leave out "pm" for those that are lower.
const FIRST_MORNING_HOUR: u32 = 7;

pub fn time(text: &str) -> Result<NaiveTime, &'static str> {
    const FORMATS: [&str; 10] = [
        "%H:%M",
        "%H:%M:%S%.f",
        "%Hh%M",
        "%I:%M%p",
        "%I:%M:%S%p",
        "%I.%M%p",
        "PT%HH%MM%SS",
        "%H.%M",
        "%H%M",
        "%I%p%M",
    ];
    if let Ok(time) = text.parse() {
        return Ok(time);
    }
    let mut text = text.replace(char::is_whitespace, "").replace(".m.", "m");
    // 9.5 or 930 could be read in two ways.
    let is_unclear = match text.split_once('.') {
        Some((_, minutes)) => minutes.len() == 1,
        None => text.len() < 4 && text.parse::<u32>().is_ok(),
    };
    // A lone hour has no minutes to parse.
    if !text.contains([':', '.']) && text.ends_with(['m', 'M', 'h']) {
        text += "00";
    }
    match FORMATS.iter().find_map(|format| NaiveTime::parse_from_str(&text, format).ok()) {
        Some(time) if !is_unclear => Ok(time),
        _ => Err("is not a time such as 09:30 or 2pm"),
    }
}

/// Whether a time such as `1:30` could be on a 12-hour clock, with its "pm" left out.
pub fn could_be_afternoon(text: &str) -> bool {
    !text.contains(char::is_alphabetic)
        && time(text).is_ok_and(|time| (1..FIRST_MORNING_HOUR).contains(&time.hour()))
}

#[test]
fn spellings_of_times() {
    for text in [
        "14:00",
        "14:00:00",
        "14.00",
        "1400",
        "14h",
        "14h00",
        "2pm",
        "2 PM",
        "2:00 p.m.",
        "2:00:00\u{202f}PM",
        "PT14H00M00S",
    ] {
        assert_eq!(time(text).ok(), NaiveTime::from_hms_opt(14, 0, 0), "{text}");
    }
    for text in ["9.5", "130", "9", "25:00", "morning", "0.375"] {
        assert!(time(text).is_err(), "{text}");
    }
}
