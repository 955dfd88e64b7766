//! Weekly hours, such as `Mon-Fri 08:00-12:00, 13:00-17:00; Sat 08:00-12:00`.

use std::sync::Arc;

use chrono::{Timelike, Weekday};

use crate::io::table::heading::plain;
use crate::io::table::values::time;
use crate::schedule::calendar::{Hours, joined};
use crate::schedule::clock::{DAY, WEEK};

const NOON: i64 = 12 * 60;
/// A shift that starts before this, and ends before noon, is unusual.
const EARLIEST_START: i64 = 6 * 60;
const EXAMPLE: &str = "as in Mon-Fri 08:00-12:00, 13:00-17:00; Sat 08:00-12:00";

/// `None` is round the clock. An error completes a sentence that begins with the text.
pub fn parse_hours(words: &str) -> Result<Option<Arc<Hours>>, String> {
    if ["always", "247", "24x7"].contains(&plain(words).as_str()) {
        return Ok(None);
    }
    let mut text = words.to_lowercase().replace(['–', '—'], "-").replace([',', ';', '&'], " ");
    text = Vec::from_iter(text.split_whitespace()).join(" ");
    for (loose, tight) in
        [(" to ", "-"), (" -", "-"), ("- ", "-"), (" am", "am"), (" pm", "pm"), (" and ", " ")]
    {
        text = text.replace(loose, tight);
    }
    let mut days = vec![];
    let mut shifts = vec![];
    let mut has_times = false;
    let mut last_end = 0;
    for word in text.split(' ') {
        if word.starts_with(char::is_numeric) {
            let previous_end = has_times.then_some(last_end);
            let (from, to) = shift(word, previous_end)
                .map_err(|fault| format!("has {word:?}, which {fault}"))?;
            last_end = to;
            if days.is_empty() {
                return Err(format!("must name days before times, {EXAMPLE}"));
            }
            shifts.extend(days.iter().map(|day| (day * DAY + from, day * DAY + to)));
            has_times = true;
        } else {
            days.retain(|_| !has_times);
            days.extend(
                weekdays(word).ok_or(format!("has {word:?} where days should be, {EXAMPLE}"))?,
            );
            has_times = false;
        }
    }
    if !has_times {
        return Err(format!("must end with times, {EXAMPLE}"));
    }
    // Sunday's night shift ends on Monday.
    let wrapped = shifts.iter().flat_map(|&(from, to)| [(from, to.min(WEEK)), (0, to - WEEK)]);
    let shifts = joined(wrapped.filter(|(from, to)| from < to).collect());
    Ok(Some(Arc::new(Hours { words: words.to_owned(), shifts })))
}

fn weekdays(word: &str) -> Option<Vec<i64>> {
    let number = |name: &str| {
        let name = name.trim_end_matches([':', '.']);
        let known =
            [("tues", "tue"), ("thur", "thu"), ("thurs", "thu")].into_iter().find(|n| n.0 == name);
        Some(i64::from(known.map_or(name, |n| n.1).parse::<Weekday>().ok()?.num_days_from_monday()))
    };
    let (first, last) = match word.split_once('-').unwrap_or((word, word)) {
        ("daily", _) => (0, 6),
        ("weekdays", _) => (0, 4),
        ("weekends", _) => (5, 6),
        (first, last) => (number(first)?, number(last)?),
    };
    Some((first..=first + (last - first).rem_euclid(7)).map(|day| day % 7).collect())
}

/// In minutes from the midnight before it starts. After a morning, `1:00-5:00` is the afternoon.
fn shift(word: &str, previous_end: Option<i64>) -> Result<(i64, i64), &'static str> {
    const FAULT: &str = "is not a shift such as 08:00-17:00";
    let minutes = |text: &str| match text.parse::<i64>() {
        Ok(hour @ 0..=24) if text.len() <= 2 => Ok(60 * hour),
        _ if text == "24:00" => Ok(DAY),
        _ => time(text).map(|time| i64::from(time.num_seconds_from_midnight() / 60)).or(Err(FAULT)),
    };
    let (first, last) = word.split_once('-').ok_or(FAULT)?;
    let from = minutes(first)?;
    let to = minutes(last)?;
    let is_open = |text: &str| !text.starts_with('0') && !text.ends_with('m');
    if is_open(first) && is_open(last) && from < to && to < NOON && from < EARLIEST_START {
        return match previous_end {
            Some(end) if from < end && end <= from + NOON => Ok((from + NOON, to + NOON)),
            _ => Err("could be in the afternoon: use a 24-hour clock, as in 01:00 or 13:00"),
        };
    }
    let is_in_half_days =
        to <= from && from < 13 * 60 && !last.starts_with('0') && !last.ends_with('m');
    if is_in_half_days || last.ends_with("pm") && !first.ends_with('m') && from + NOON < to {
        return Err("could be meant on a 12-hour clock: use a 24-hour one");
    }
    Ok((from % DAY, if to > from { to } else { to + DAY - from / DAY * DAY }))
}

#[test]
fn spellings_of_hours() {
    let shifts = |text| parse_hours(text).map(|hours| hours.unwrap().shifts.clone());
    let office = Vec::from_iter((0..5).map(|day| (day * DAY + 540, day * DAY + 1020)));
    for text in
        ["Mon-Fri 9:00-17:00", "weekdays 9 am to 5 pm", "Mon, Tues & Wed – Friday: 9-13, 13-17"]
    {
        assert_eq!(shifts(text), Ok(office.clone()), "{text}");
    }
    assert_eq!(shifts("Mon 8:00-12:00, 1:00-5:00"), Ok(vec![(480, 720), (780, 1020)]));
    assert_eq!(shifts("Mon 01:00-05:00"), Ok(vec![(60, 300)]));
    assert!(shifts("Mon 1:00-5:00").is_err());
    assert_eq!(shifts("Sun 22:00-06:00"), Ok(vec![(0, 360), (WEEK - 120, WEEK)]));
    assert_eq!(shifts("Sat-Mon 0-24"), Ok(vec![(0, DAY), (5 * DAY, WEEK)]));
    for text in ["Mon-Fri 9-5", "Mon 9:00-5:00", "Mon 1-5pm", "8:00-17:00", "Mon-Fri", "Mo-Fr 8-16"]
    {
        assert!(shifts(text).is_err(), "{text}");
    }
}
