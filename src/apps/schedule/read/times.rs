//! Lengths and moments in a plan's own units.

use anyhow::Result;
use chrono::{NaiveDateTime, NaiveTime, TimeDelta};

use super::MAX_AMOUNT;
use crate::io::table::values::{self, DayOrder, Decimal, Span, Unit};
use crate::io::table::{Cell, Hours, Kind, Place};
use crate::schedule::clock::{Clock, DAY, WEEK};

/// What a date without a time of day stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Edge {
    Start,
    End,
}

#[derive(Clone, Copy)]
pub struct Times {
    pub clock: Clock,
    /// The minutes of work in a day and in a week.
    pub workday: (i64, i64),
    /// Of every bare number, if the plan names only one unit and only in headings.
    pub sole_unit: Option<Unit>,
    /// The field of durations, whose unit serves the bare numbers in `needs` and `after`.
    pub duration: Option<Place>,
    /// To offer where a unit is missing.
    pub likely_unit: Unit,
}

impl Span {
    /// In whole minutes, rounded up, if a day and a week have these many.
    pub fn counted(self, (day, week): (i64, i64)) -> i64 {
        (self.minutes + self.days * day as f64 + self.weeks * week as f64 - 1e-6).ceil() as i64
    }
}

fn at(day: chrono::NaiveDate, time: Option<NaiveTime>, edge: Edge) -> NaiveDateTime {
    let whole_days = i64::from(time.is_none() && edge == Edge::End);
    day.and_time(time.unwrap_or(NaiveTime::MIN)) + TimeDelta::days(whole_days)
}

fn is_end_of_day(clock: &str) -> bool {
    ["24:00", "24:00:00"].contains(&clock)
}

/// A moment in an option. An error completes a sentence that begins with the text.
pub fn typed_date(text: &str, order: Option<DayOrder>) -> Result<NaiveDateTime, &'static str> {
    let day = values::date(text, order)?;
    Ok(match values::split_clock(text).1 {
        Some(clock) if is_end_of_day(clock) => at(day, None, Edge::End),
        clock => at(day, clock.map(values::time).transpose()?, Edge::Start),
    })
}

pub fn date(cell: Cell, edge: Edge) -> Result<Option<NaiveDateTime>> {
    Ok(match cell.date()? {
        Some((day, clock)) if is_end_of_day(clock.text) => Some(at(day, None, Edge::End)),
        Some((day, clock)) => Some(at(day, clock.time(Hours::Any)?, edge)),
        None => None,
    })
}

impl Times {
    /// For cells that hold no durations.
    pub fn of(clock: Clock) -> Self {
        let workday = clock.day_and_week();
        Times { clock, workday, sole_unit: None, duration: None, likely_unit: Unit::Minute }
    }

    /// With plain numbers, its minutes are the number.
    pub fn span(self, cell: Cell) -> Result<Option<Span>> {
        if cell.is_empty() {
            return Ok(None);
        }
        if self.clock == Clock::Plain {
            return Ok(cell.integer(0..=MAX_AMOUNT)?.map(|count| Unit::Minute.times(count as f64)));
        }
        let table = cell.table();
        let field = if cell.column.kind == Kind::List { self.duration } else { cell.place };
        let unit = field.and_then(|place| table.unit(place)).or(self.sole_unit);
        if unit.is_none() && cell.bare_number()?.is_some_and(|bare| bare != 0.0) {
            let offer = field.map(|place| table.choose_unit(place, self.likely_unit.symbol()));
            return Err(cell.ask(
                cell.described("needs a unit (m, h, d or w), here or in the heading"),
                offer,
            ));
        }
        let span = cell.span(unit.unwrap_or(Unit::Minute))?;
        let span = span.filter(|span| span.counted((DAY, WEEK)) <= MAX_AMOUNT);
        cell.parse(|_| span.ok_or("is not a length of time such as 90m, 2h or 3d"))
    }

    /// In working time.
    pub fn work(self, cell: Cell) -> Result<Option<i64>> {
        Ok(self.span(cell)?.map(|span| span.counted(self.workday)))
    }

    /// MS Project's `2 edays` or `4eh`, in which breaks count too.
    pub fn elapsed(self, text: &str) -> Option<i64> {
        let (count, unit) = text.split_once(['e', 'E'])?;
        let unit = Unit::named(&unit.trim_end_matches('?').to_lowercase())?;
        let count = values::number(&Decimal::Point.normalise(count.trim()))?;
        let length = unit.times(count).counted(self.clock.day_and_week());
        (self.clock != Clock::Plain && length <= MAX_AMOUNT).then_some(length)
    }

    /// Breaks count in it too.
    pub fn wait(self, cell: Cell) -> Result<Option<i64>> {
        Ok(self.span(cell)?.map(|span| span.counted(self.clock.day_and_week())))
    }

    /// The end of the day that a cell's date names. Exports give a bare date the time 00:00.
    pub fn end_of_day(self, cell: Cell) -> Result<Option<i64>> {
        let day = cell.text.trim_end_matches(":00:00").trim_end_matches(":00");
        let day = day.strip_suffix(" 00").or(day.strip_suffix(" 0")).or(day.strip_suffix("T00"));
        self.moment(cell.part(day.unwrap_or(cell.text)), Edge::End)
    }

    pub fn moment(self, cell: Cell, edge: Edge) -> Result<Option<i64>> {
        match self.clock {
            _ if cell.is_empty() => Ok(None),
            Clock::Dated(start) => Ok(date(cell, edge)?.map(|date| (date - start).num_minutes())),
            Clock::Plain => cell.integer(0..=csp::MAX_VALUE / 2),
            Clock::Minutes | Clock::Days(_) => self.wait(cell),
        }
    }
}
