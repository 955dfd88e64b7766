//! What a problem's numbers mean. Time 0 is always the start of the plan.

use chrono::{Datelike, NaiveDateTime, TimeDelta, Timelike};

pub const DAY: i64 = 24 * 60;
pub const WEEK: i64 = 7 * DAY;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Clock {
    /// Numbers with no unit.
    #[default]
    Plain,
    Minutes,
    /// Minutes of working time, in a plan with no dates whose days have this many.
    Days(i64),
    /// Minutes on the wall clock since this moment.
    Dated(NaiveDateTime),
}

impl Clock {
    pub fn date(self, time: i64) -> Option<NaiveDateTime> {
        let Clock::Dated(start) = self else { return None };
        start.checked_add_signed(TimeDelta::try_minutes(time)?)
    }

    /// The minutes from the last Monday at midnight to time 0.
    pub fn into_week(self) -> i64 {
        self.date(0).map_or(0, |start| {
            let days = i64::from(start.weekday().num_days_from_monday());
            days * DAY + i64::from(start.num_seconds_from_midnight() / 60)
        })
    }

    /// The minutes that a day and a week of waiting have.
    pub fn day_and_week(self) -> (i64, i64) {
        const WORKING_DAYS: i64 = 5;
        match self {
            Clock::Days(day) if day < DAY => (day, WORKING_DAYS * day),
            Clock::Plain | Clock::Minutes | Clock::Days(_) | Clock::Dated(_) => (DAY, WEEK),
        }
    }

    /// For people.
    pub fn moment(self, time: i64) -> String {
        match self.date(time) {
            Some(date) => date.format("%a %-d %b %Y %R").to_string(),
            None => self.length(time),
        }
    }

    /// Like `moment`, but midnight belongs to the day that it ends.
    pub fn ending(self, time: i64) -> String {
        match self.date(time - DAY).filter(|date| date.num_seconds_from_midnight() == 0) {
            Some(day) => day.format("%a %-d %b %Y 24:00").to_string(),
            None => self.moment(time),
        }
    }

    /// With dates it has no days, which could be working days or whole ones.
    pub fn length(self, length: i64) -> String {
        if let Clock::Days(day) = self {
            match (length / day, length.abs() % day) {
                (days, 0) => return format!("{days}d"),
                (0, _) => {}
                (days, rest) => return format!("{days}d {}", self.length(rest)),
            }
        }
        let sign = if length < 0 { "-" } else { "" };
        let hours = length.abs() / 60;
        let minutes = length.abs() % 60;
        match (self, hours, minutes) {
            (Clock::Plain, ..) => length.to_string(),
            (_, 0, _) => format!("{sign}{minutes}m"),
            (_, _, 0) => format!("{sign}{hours}h"),
            _ => format!("{sign}{hours}h {minutes}m"),
        }
    }
}
