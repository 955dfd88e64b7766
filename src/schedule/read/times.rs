//! Lengths and moments in a plan's own units. An error completes a sentence that begins with the text.

use anyhow::Result;
use chrono::{NaiveDateTime, NaiveTime, TimeDelta};

use super::MAX_AMOUNT;
use crate::schedule::clock::{Clock, DAY, WEEK};
use crate::table::{DayOrder, Row, Span, date, integer, number, span};

/// What a date without a time of day stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Edge {
    Start,
    End,
}

#[derive(Clone, Copy)]
pub struct Times {
    pub clock: Clock,
    pub day_order: Option<DayOrder>,
}

/// The unit that a heading such as "Duration (hours)" gives to bare numbers.
pub fn unit_in(heading: &str) -> Option<&'static str> {
    let words = heading.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    words.filter_map(|word| span(&format!("1{word}"))).find_map(|unit| match unit {
        Span { weeks: 1.0, .. } => Some("w"),
        Span { days: 1.0, .. } => Some("d"),
        Span { minutes: 60.0, .. } => Some("h"),
        Span { minutes: 1.0, .. } => Some("m"),
        _ => None,
    })
}

pub fn is_whole(text: &str) -> bool {
    integer(text, i64::MIN..=i64::MAX).is_ok()
}

pub fn is_date(text: &str) -> bool {
    date(text, Some(DayOrder::DayFirst)).or(date(text, Some(DayOrder::MonthFirst))).is_ok()
}

impl Span {
    /// In whole minutes, rounded up, if a day and a week have these many.
    pub fn counted(self, (day, week): (i64, i64)) -> i64 {
        (self.minutes + self.days * day as f64 + self.weeks * week as f64 - 1e-6).ceil() as i64
    }
}

impl Times {
    /// With plain numbers, its minutes are the number.
    pub fn span(self, text: &str, heading: &str) -> Result<Span, String> {
        if self.clock == Clock::Plain {
            return integer(text, 0..=MAX_AMOUNT)
                .map(|n| Span { minutes: n as f64, ..Span::default() });
        }
        let parsed = match (number(text), unit_in(heading)) {
            (None | Some(0.0), _) => span(text),
            (Some(_), Some(unit)) => span(&format!("{text}{unit}")),
            (Some(_), None) => {
                return Err("needs a unit (m, h, d or w), here or in the heading".into());
            }
        };
        let parsed = parsed.filter(|span| span.counted((DAY, WEEK)) <= MAX_AMOUNT);
        parsed.ok_or_else(|| "is not a length of time such as 90m, 2h or 3d".into())
    }

    /// A day of waiting has 24 hours.
    pub fn wait(self, text: &str, heading: &str) -> Result<i64, String> {
        Ok(self.span(text, heading)?.counted((DAY, WEEK)))
    }

    pub fn date(self, text: &str, edge: Edge) -> Result<NaiveDateTime, String> {
        let (text, edge) = text
            .strip_suffix("24:00")
            .filter(|day| day.ends_with([' ', 'T']))
            .map_or((text, edge), |day| (day, Edge::End));
        let (day, time) = date(text, self.day_order)?;
        let whole_days = i64::from(time.is_none() && edge == Edge::End);
        Ok(day.and_time(time.unwrap_or(NaiveTime::MIN)) + TimeDelta::days(whole_days))
    }

    pub fn moment(self, text: &str, heading: &str, edge: Edge) -> Result<i64, String> {
        match self.clock {
            Clock::Dated(start) => Ok((self.date(text, edge)? - start).num_minutes()),
            Clock::Plain => integer(text, 0..=csp::MAX_VALUE / 2),
            Clock::Minutes => self.wait(text, heading),
        }
    }

    pub fn cell(self, row: &Row, column: usize, edge: Edge) -> Result<Option<i64>> {
        row.parse(column, |text| self.moment(text, &row.heading(column), edge))
    }
}
