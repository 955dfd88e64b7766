//! Reads a cell as a value. What it leaves open, such as its decimal mark, is settled by the user
//! or by the rest of its column, or else is asked.

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::ops::RangeInclusive;

use anyhow::Result;
use chrono::{NaiveDate, NaiveTime, TimeDelta, Timelike};
use rustc_hash::{FxHashMap, FxHashSet};

use super::values::{self, DayOrder, Decimal, Span, Unit};
use super::{Cell, Choice, Place, Table, Topic};

/// A bare number below this could be hours as well as minutes.
const MIN_BARE_MINUTES: f64 = 10.0;
const MAX_REMEMBERED: usize = 20_000;

/// What is known of how a field is written. Each part is worked out when it is first needed.
#[derive(Default)]
pub struct Spelling {
    decimal: OnceCell<Option<Decimal>>,
    has_24_hours: OnceCell<bool>,
    /// As `--unit` gives it.
    unit: OnceCell<Option<String>>,
    /// Dates and amounts repeat, and are slow to parse.
    days: RefCell<FxHashMap<String, NaiveDate>>,
    amounts: RefCell<FxHashMap<String, Amount>>,
}

#[derive(Clone, Copy)]
enum Amount {
    Bare(f64),
    Length(Span),
    Other,
}

/// When the times of a column may fall.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hours {
    Daytime,
    Any,
}

impl Table {
    fn decimal(&self, place: Place) -> Option<Decimal> {
        *self.fields[place].spelling.decimal.get_or_init(|| {
            if self.is_given {
                return Some(Decimal::Point);
            }
            if self.choices.last(Topic::Decimal).is_some() {
                let is_comma = self.choices.says(Topic::Decimal, "comma");
                return Some(if is_comma { Decimal::Comma } else { Decimal::Point });
            }
            let mut numerals = self.values(place).filter_map(Decimal::marked_numeral);
            if let Some(shown) = numerals.clone().find_map(Decimal::shown_by) {
                return Some(shown);
            }
            // Files with decimal commas are saved with another separator. But 1.200 beside 950
            // is unlikely to be a fraction, whose zeros would be dropped.
            let has_whole = self.values(place).any(|text| Decimal::marked_numeral(text).is_none());
            let is_padded = numerals.any(|numeral| numeral.contains('.') && numeral.ends_with('0'));
            let has_point = self.sheet.separator.is_none_or(|separator| separator == b',');
            (has_point && !(has_whole && is_padded)).then_some(Decimal::Point)
        })
    }

    /// What `--unit` says that a field's bare numbers count.
    pub fn chosen_unit(&self, place: Place) -> Option<&str> {
        let unit = self.fields[place].spelling.unit.get_or_init(|| {
            let chosen = self.choices.for_table(Topic::Unit, self.schema.name);
            let own = chosen.filter(|unit| self.find_all(unit.subject).contains(&place));
            own.inspect(|unit| unit.choice.mark_used(self.schema.name))
                .last()
                .map(|unit| unit.said.to_lowercase())
        });
        unit.as_deref()
    }

    /// That of a field's bare numbers.
    pub fn unit(&self, place: Place) -> Option<Unit> {
        self.chosen_unit(place).map_or(self.heading(place).unit, Unit::named)
    }

    pub fn choose_unit(&self, place: Place, unit: &str) -> Choice {
        self.choice(Topic::Unit, format_args!("{}={unit}", self.reference(place)))
    }

    fn date_places(&self) -> impl Iterator<Item = Place> {
        self.own_places().filter(|&place| self.values(place).next().is_some_and(values::is_date))
    }

    /// The order of day and month, as the user says or as any date in the table shows. Columns
    /// that are read come first.
    pub fn shown_day_order(&self) -> Option<DayOrder> {
        if self.choices.last(Topic::Dates).is_some() {
            let is_day_first = self.choices.says(Topic::Dates, "dmy");
            return Some(if is_day_first { DayOrder::DayFirst } else { DayOrder::MonthFirst });
        }
        let mut places: Vec<Place> = self.date_places().collect();
        places.sort_by_key(|&place| !self.is_read(place));
        let mut seen = FxHashSet::default();
        let dates = places.into_iter().flat_map(|place| self.values(place));
        dates.filter(|text| seen.insert(values::split_clock(text).0)).find_map(values::day_order)
    }

    /// For dates that this table leaves open.
    pub fn assume_day_order(&self, order: Option<DayOrder>) {
        self.day_order.get_or_init(|| self.shown_day_order().or(order));
    }

    pub fn day_order(&self) -> Option<DayOrder> {
        *self.day_order.get_or_init(|| self.shown_day_order())
    }

    /// The order that brings the dates closest together.
    pub fn likely_day_order(&self) -> DayOrder {
        let spread = |order| {
            let texts = self.date_places().flat_map(|place| self.sample(place));
            let days: Vec<NaiveDate> =
                texts.filter_map(|text| values::date(text, Some(order)).ok()).collect();
            days.iter().max().zip(days.iter().min()).map(|(&last, &first)| last - first)
        };
        self.day_order().unwrap_or_else(|| {
            if spread(DayOrder::MonthFirst) < spread(DayOrder::DayFirst) {
                DayOrder::MonthFirst
            } else {
                DayOrder::DayFirst
            }
        })
    }

    fn has_24_hours(&self, place: Place) -> bool {
        *self.fields[place].spelling.has_24_hours.get_or_init(|| {
            let clocks = self.values(place).map(|text| values::split_clock(text).1.unwrap_or(text));
            let mut bare = clocks.filter(|clock| !clock.contains(char::is_alphabetic));
            bare.any(|clock| values::time(clock).is_ok_and(|time| time.hour() > 12))
        })
    }
}

impl<'a> Cell<'a> {
    /// The text, with the number that it starts with in plain digits.
    pub fn normalised(self) -> Result<Cow<'a, str>> {
        let depends_on_mark = Decimal::marked_numeral(self.text).is_some_and(Decimal::decides);
        let (Some(place), true) = (self.place, depends_on_mark) else {
            return Ok(Decimal::Point.normalise(self.text));
        };
        let Some(decimal) = self.table().decimal(place) else {
            let is_tabbed = self.table().sheet.separator == Some(b'\t');
            let [likely, other] = if is_tabbed { ["point", "comma"] } else { ["comma", "point"] };
            let doubt = format!(
                "could be thousands or a fraction. If the decimal mark is a {other}, use --decimal {other}"
            );
            return Err(self.ask(self.described(doubt), [Choice::offered(Topic::Decimal, likely)]));
        };
        Ok(decimal.normalise(self.text))
    }

    pub fn integer(self, range: RangeInclusive<i64>) -> Result<Option<i64>> {
        if self.is_empty() {
            return Ok(None);
        }
        let text = self.normalised()?;
        self.parse(|_| values::integer(&text, range))
    }

    fn amount(self) -> Result<Amount> {
        let Some(place) = self.place else { return Ok(Amount::Other) };
        if self.text.starts_with(|c: char| c.is_ascii_digit())
            && let Ok(whole) = self.text.parse::<u32>()
        {
            return Ok(Amount::Bare(whole.into()));
        }
        let mut known = self.table().fields[place].spelling.amounts.borrow_mut();
        if let Some(&amount) = known.get(self.text) {
            return Ok(amount);
        }
        let text = self.normalised()?;
        let length = || values::span(&text).map_or(Amount::Other, Amount::Length);
        let amount = values::number(&text).map_or_else(length, Amount::Bare);
        if known.len() < MAX_REMEMBERED {
            known.insert(self.text.to_owned(), amount);
        }
        Ok(amount)
    }

    /// The number, if that is all that it holds.
    pub fn bare_number(self) -> Result<Option<f64>> {
        Ok(match self.amount()? {
            Amount::Bare(number) => Some(number),
            Amount::Length(_) | Amount::Other => None,
        })
    }

    pub fn unit(self) -> Option<Unit> {
        self.table().unit(self.place?)
    }

    /// A length of time, unless it is something else. A bare number counts `unit`.
    pub fn span(self, unit: Unit) -> Result<Option<Span>> {
        Ok(match self.amount()? {
            Amount::Bare(count) => Some(unit.times(count)),
            Amount::Length(span) => Some(span),
            Amount::Other => None,
        })
    }

    /// The length of an exam or a period.
    pub fn minutes(self) -> Result<Option<u32>> {
        let is_small =
            self.bare_number()?.is_some_and(|bare| 0.0 < bare && bare < MIN_BARE_MINUTES);
        // Our own heading is typed over hours too.
        if let Some(place) = self.place
            && is_small
            && self.table().chosen_unit(place).is_none()
            && matches!(self.unit(), None | Some(Unit::Minute))
        {
            let doubt = self.described("could be hours or minutes");
            return Err(self.ask(doubt, [self.table().choose_unit(place, "h")]));
        }
        let span = self.span(self.unit().unwrap_or(Unit::Minute))?;
        self.parse(|_| values::whole_minutes(span))
    }

    pub fn time(self, hours: Hours) -> Result<Option<NaiveTime>> {
        let Some((time, place)) = self.parse(values::time)?.zip(self.place) else {
            return Ok(None);
        };
        let is_padded = self.text.starts_with('0');
        let choices = self.table().choices();
        if is_padded && hours == Hours::Any || !values::could_be_afternoon(self.text) {
            return Ok(Some(time));
        }
        let has_24_hours = self.table().has_24_hours(place);
        let is_afternoon = match (hours, is_padded, has_24_hours) {
            _ if choices.last(Topic::Clock).is_some() => choices.says(Topic::Clock, "12"),
            (Hours::Daytime, false, false) => true,
            (Hours::Daytime, true, true) | (Hours::Any, _, true) => false,
            _ => {
                let doubt = "could be in the afternoon. If it is at night, use --clock 24";
                return Err(self.ask(self.described(doubt), [Choice::offered(Topic::Clock, "12")]));
            }
        };
        Ok(Some(time + TimeDelta::hours(if is_afternoon { 12 } else { 0 })))
    }

    /// Its date, and the part of it that gives the time of day.
    pub fn date(self) -> Result<Option<(NaiveDate, Cell<'a>)>> {
        let Some(place) = self.place else { return Ok(None) };
        if self.is_empty() {
            return Ok(None);
        }
        let (written, clock) = values::split_clock(self.text);
        let clock = self.part(clock.unwrap_or_default());
        let mut days = self.table().fields[place].spelling.days.borrow_mut();
        if let Some(day) = days.get(written).copied().or_else(|| values::serial_date(written)) {
            return Ok(Some((day, clock)));
        }
        let day = values::date(written, self.table().day_order()).map_err(|fault| {
            if self.table().day_order().is_some() || !values::is_date(written) {
                return self.error(self.described(fault));
            }
            let is_day_first = self.table().likely_day_order() == DayOrder::DayFirst;
            let [likely, other] = if is_day_first { ["dmy", "mdy"] } else { ["mdy", "dmy"] };
            let doubt =
                self.described(format_args!("{fault}. The other choice is --dates {other}"));
            self.ask(doubt, [Choice::offered(Topic::Dates, likely)])
        })?;
        days.insert(written.to_owned(), day);
        Ok(Some((day, clock)))
    }
}
