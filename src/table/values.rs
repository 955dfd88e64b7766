//! Numbers, durations, times and dates as people spell them. An error completes a sentence that
//! begins with the text.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use chrono::{Datelike, NaiveDate, NaiveTime, Weekday};

type Parsed<T> = Result<T, &'static str>;

const MAX_MINUTES: f64 = 1_000_000.0;

/// `1.80E+02` as `180`, unless the spreadsheet that wrote it may have dropped digits.
fn without_exponent(text: &str) -> Cow<'_, str> {
    let plain = text.split_once("E+").and_then(|(mantissa, _)| {
        let plain = text.parse::<f64>().ok()?.to_string();
        (plain.len() <= mantissa.replace('.', "").len()).then_some(plain)
    });
    plain.map_or(text.into(), Cow::Owned)
}

pub fn integer(text: &str, range: RangeInclusive<i64>) -> Result<i64, String> {
    // Spreadsheets add decimals. Three zeros could be thousands, and are not guessed at.
    let text = &*without_exponent(text);
    let whole = [".0", ".00", ",0", ",00"].iter().find_map(|zeros| text.strip_suffix(zeros));
    let number =
        whole.unwrap_or(text).parse().map_err(|_| "must be a whole number in plain digits")?;
    if range.contains(&number) {
        Ok(number)
    } else {
        Err(format!("must be from {} to {}", range.start(), range.end()))
    }
}

/// With a decimal point or a decimal comma.
pub fn number(text: &str) -> Option<f64> {
    text.trim()
        .replace(',', ".")
        .parse()
        .ok()
        .filter(|number: &f64| (0.0..=MAX_MINUTES).contains(number))
}

/// In minutes: `90`, `1:30`, `1:30:00`, `2h`, `1h30`, `1.5 hours`, `90 min` or `PT1H30M`.
pub fn duration(text: &str) -> Parsed<u32> {
    if number(text).is_some_and(|bare| 0.0 < bare && bare < 10.0) {
        return Err("could be hours or minutes: add h or min");
    }
    let span = span(text).filter(|span| span.days + span.weeks == 0.0);
    let minutes = span.map(|span| span.minutes).filter(|m| (m - m.round()).abs() < 1e-6);
    minutes.map(|m| m.round() as u32).ok_or("is not a duration such as 90, 1:30 or 2h")
}

/// A length of time. How long its days and weeks are depends on who works them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Span {
    pub minutes: f64,
    pub days: f64,
    pub weeks: f64,
}

/// As `duration` reads it, or with days and weeks: `3d`, `1 day 4h`, `2w`.
pub fn span(text: &str) -> Option<Span> {
    let text = without_exponent(text).to_lowercase();
    let (mut rest, mut span) = (text.trim_start_matches("pt"), Span::default());
    // The minutes in the unit that a number without one has.
    let mut implied = Some(if rest.contains(':') { 60.0 } else { 1.0 });
    while !rest.is_empty() {
        let (digits, after) = rest.split_at(
            rest.find(|c: char| !c.is_ascii_digit() && c != '.' && c != ',').unwrap_or(rest.len()),
        );
        let (unit, after) =
            after.split_at(after.find(|c: char| c.is_ascii_digit()).unwrap_or(after.len()));
        let (part, minutes) = match unit.trim().trim_end_matches('.') {
            "w" | "wk" | "wks" | "week" | "weeks" => (&mut span.weeks, None),
            "d" | "day" | "days" => (&mut span.days, None),
            "h" | "hr" | "hrs" | "hour" | "hours" => (&mut span.minutes, Some(60.0)),
            "m" | "min" | "mins" | "minute" | "minutes" => (&mut span.minutes, Some(1.0)),
            "s" => (&mut span.minutes, Some(1.0 / 60.0)),
            ":" => (&mut span.minutes, Some(implied?)),
            "" if after.is_empty() => (&mut span.minutes, Some(implied?)),
            _ => return None,
        };
        *part += minutes.unwrap_or(1.0) * number(digits)?;
        (rest, implied) = (after, minutes.map(|minutes| minutes / 60.0));
    }
    (!text.is_empty() && span.minutes.max(span.days).max(span.weeks) <= MAX_MINUTES).then_some(span)
}

pub fn time(text: &str) -> Parsed<NaiveTime> {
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
    let mut text = text.replace(char::is_whitespace, "").replace(".m.", "m");
    // A lone hour has no minutes to parse, and 9.5 or 930 could be read in two ways.
    let is_unclear = text
        .split_once('.')
        .map_or(text.len() < 4 && text.parse::<u32>().is_ok(), |(_, rest)| rest.len() == 1);
    if !text.contains([':', '.']) && text.ends_with(['m', 'M', 'h']) {
        text += "00";
    }
    let time = FORMATS.iter().find_map(|format| NaiveTime::parse_from_str(&text, format).ok());
    time.filter(|_| !is_unclear).ok_or("is not a time such as 09:30 or 2pm")
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DayOrder {
    DayFirst,
    MonthFirst,
}

/// The words of a date without its weekday and ordinal endings, and the time that follows.
fn date_words(text: &str) -> (Vec<&str>, Option<&str>) {
    let clock = text
        .find(':')
        .map(|colon| text[..colon].trim_end_matches(|c: char| c.is_ascii_digit()).len());
    let (date, time) = clock
        .map_or((text, None), |start| (text[..start].trim_end_matches('T'), Some(&text[start..])));
    let words = date
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty() && word.parse::<Weekday>().is_err());
    let words = words.map(|word| {
        if word.starts_with(char::is_numeric) {
            word.trim_end_matches(char::is_alphabetic)
        } else {
            word
        }
    });
    (words.collect(), time)
}

/// The date if it is read in one order. A year or a month's name in front settles the order.
fn date_in_order(words: &[&str], order: DayOrder) -> Option<NaiveDate> {
    let numeric = if order == DayOrder::DayFirst {
        ["%d %m %y", "%d %m %Y"]
    } else {
        ["%m %d %y", "%m %d %Y"]
    };
    let formats = ["%Y %m %d", "%Y%m%d", "%d %B %y", "%d %B %Y", "%B %d %y", "%B %d %Y"];
    let parse = |format: &&str| NaiveDate::parse_from_str(&words.join(" "), format).ok();
    let is_whole = words.len() == 3 || words.concat().len() == 8;
    let formats = if words.first()?.len() > 2 {
        &formats[..]
    } else {
        &[&numeric[..], &formats[2..]].concat()
    };
    formats.iter().filter_map(parse).find(|date| is_whole && (1900..3000).contains(&date.year()))
}

/// The order that a date shows, if it can be read in only one.
pub fn day_order(text: &str) -> Option<DayOrder> {
    match [DayOrder::DayFirst, DayOrder::MonthFirst]
        .map(|order| date_in_order(&date_words(text).0, order))
    {
        [Some(_), None] => Some(DayOrder::DayFirst),
        [None, Some(_)] => Some(DayOrder::MonthFirst),
        _ => None,
    }
}

pub fn date(text: &str, order: Option<DayOrder>) -> Parsed<(NaiveDate, Option<NaiveTime>)> {
    let (words, clock) = date_words(text);
    let read = |default| date_in_order(&words, order.unwrap_or(default));
    // Dates with dots have the day first wherever they are used.
    if read(DayOrder::DayFirst) != read(DayOrder::MonthFirst) && !text.contains('.') {
        return Err("could have the day or the month first: write it as year-month-day");
    }
    let date = read(DayOrder::DayFirst)
        .ok_or("is not a date such as 2027-05-17, spelt like the others")?;
    Ok((date, clock.map(time).transpose()?.filter(|&time| time != NaiveTime::MIN)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations() {
        for text in [
            "90",
            "90.0",
            "9.0E+01",
            "1:30",
            "01:30:00",
            "1h30",
            "1 h 30 min",
            "1.5h",
            "1,5 Hours",
            "90 mins.",
            "PT01H30M00S",
        ] {
            assert_eq!(duration(text), Ok(90), "{text}");
        }
        for text in ["2", "1.5", "1 30", "h", "-90", "90 days", "1.234h", "1e9", "1E+02"] {
            assert!(duration(text).is_err(), "{text}");
        }
    }

    #[test]
    fn times() {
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

    #[test]
    fn dates() {
        let day = |text, order| date(text, order).map(|(date, _)| date.to_string());
        for text in [
            "2027-05-04",
            "2027/5/4",
            "20270504",
            "4.5.2027",
            "04-May-27",
            "Tue 4th May 2027",
            "May 4, 2027",
            "2027-05-04T00:00:00",
        ] {
            assert_eq!(day(text, None).as_deref(), Ok("2027-05-04"), "{text}");
        }
        assert_eq!(day("04/05/27", day_order("13/05/27")).as_deref(), Ok("2027-05-04"));
        assert_eq!(day("5/4/2027", day_order("5/13/2027")).as_deref(), Ok("2027-05-04"));
        for text in ["04/05/2027", "46511", "4 May", "2027-02-30", "soon", ":"] {
            assert!(day(text, None).is_err(), "{text}");
        }
        assert!(day("5/13/2027", day_order("13/5/2027")).is_err());
    }
}
