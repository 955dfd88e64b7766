//! Dates, with or without a time of day.

use chrono::{Datelike, Days, NaiveDate, Weekday};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DayOrder {
    DayFirst,
    MonthFirst,
}

/// A text without its time of day, and that time.
pub fn split_clock(text: &str) -> (&str, Option<&str>) {
    let Some(colon) = text.find(':') else { return (text, None) };
    let start = text[..colon].trim_end_matches(|c: char| c.is_ascii_digit()).len();
    (text[..start].trim_end_matches(['T', ' ']), Some(&text[start..]))
}

/// The date if it is read in one order. A year or a month's name in front settles the order.
fn date_in_order(text: &str, order: DayOrder) -> Option<NaiveDate> {
    let is_plausible = |date: &NaiveDate| (1900..3000).contains(&date.year());
    if let Some(date) = text.parse().ok().filter(is_plausible) {
        return Some(date);
    }
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let words: Vec<&str> =
        words.filter(|word| word.parse::<Weekday>().is_err()).map(without_ordinal).collect();
    if words.len() != 3 && words.concat().len() != 8 {
        return None;
    }
    let formats = match order {
        _ if words[0].len() > 2 => ["%Y %m %d", "%Y%m%d", "%B %d %y", "%B %d %Y"],
        DayOrder::DayFirst => ["%d %m %y", "%d %m %Y", "%d %B %y", "%d %B %Y"],
        DayOrder::MonthFirst => ["%m %d %y", "%m %d %Y", "%d %B %y", "%d %B %Y"],
    };
    let words = words.join(" ");
    let dates = formats.iter().filter_map(|format| NaiveDate::parse_from_str(&words, format).ok());
    dates.into_iter().find(is_plausible)
}

fn without_ordinal(word: &str) -> &str {
    if word.starts_with(char::is_numeric) {
        word.trim_end_matches(char::is_alphabetic)
    } else {
        word
    }
}

pub fn is_date(text: &str) -> bool {
    let day = split_clock(text).0;
    let read = |order| date_in_order(day, order);
    read(DayOrder::DayFirst).or_else(|| read(DayOrder::MonthFirst)).is_some()
}

/// The order that a date shows, if only one gives a date that falls on the weekday in front.
pub fn day_order(text: &str) -> Option<DayOrder> {
    let day = split_clock(text).0;
    let weekday = day.split([' ', ',']).next()?.parse::<Weekday>().ok();
    let fits = |order| {
        date_in_order(day, order).is_some_and(|date| weekday.is_none_or(|w| w == date.weekday()))
    };
    match [DayOrder::DayFirst, DayOrder::MonthFirst].map(fits) {
        [true, false] => Some(DayOrder::DayFirst),
        [false, true] => Some(DayOrder::MonthFirst),
        _ => None,
    }
}

/// Any time of day is passed over.
pub fn date(text: &str, order: Option<DayOrder>) -> Result<NaiveDate, &'static str> {
    let day = split_clock(text).0;
    let read = date_in_order(day, order.unwrap_or(DayOrder::DayFirst));
    // Dates with dots have the day first wherever they are used.
    if order.is_none() && !day.contains('.') && read != date_in_order(day, DayOrder::MonthFirst) {
        return Err("could have the day or the month first");
    }
    if day.split_once('.').is_some_and(|(whole, _)| serial_date(whole).is_some()) {
        return Err("is a spreadsheet's number for a date and time: format its column as dates");
    }
    read.ok_or("is not a date such as 2027-05-17, spelt like the others")
}

/// The day that a spreadsheet's number such as `46511` stands for, if it is in this century.
pub fn serial_date(text: &str) -> Option<NaiveDate> {
    let epoch = NaiveDate::from_ymd_opt(1899, 12, 30)?;
    let date = epoch.checked_add_days(Days::new(text.trim_end_matches(".0").parse().ok()?))?;
    (2000..2100).contains(&date.year()).then_some(date)
}

#[test]
fn spellings_of_dates() {
    let day = |text, order| date(text, order).map(|day| day.to_string());
    for text in [
        "2027-05-04",
        "2027/5/4",
        "20270504",
        "4.5.2027",
        "04-May-27",
        "Tue 4th May 2027",
        "May 4, 2027",
        "May 04 '27",
        "2027-05-04T00:00:00",
    ] {
        assert_eq!(day(text, None).as_deref(), Ok("2027-05-04"), "{text}");
    }
    assert_eq!(day("04/05/27", day_order("13/05/27")).as_deref(), Ok("2027-05-04"));
    assert_eq!(day("5/4/2027", day_order("5/13/2027")).as_deref(), Ok("2027-05-04"));
    assert_eq!(day("5/4/27", day_order("Tue 5/4/27")).as_deref(), Ok("2027-05-04"));
    for text in ["04/05/2027", "46511", "4 May", "2027-02-30", "soon", ":"] {
        assert!(day(text, None).is_err(), "{text}");
    }
    assert_eq!(serial_date("46511"), NaiveDate::from_ymd_opt(2027, 5, 4));
    assert_eq!(serial_date("120"), None);
    assert!(day("5/13/2027", day_order("13/5/2027")).is_err());
}
