//! Which clock a plan runs on. Dates anywhere make it dated, and units anywhere make it count
//! minutes.

use std::collections::BTreeSet;
use std::time::SystemTime;

use anyhow::{Result, anyhow};
use chrono::{DateTime, NaiveDate, NaiveDateTime};
use rustc_hash::FxHashSet;

use super::columns::*;
use super::links::waits_in;
use super::resources::Resources;
use super::schema::*;
use super::times::{Edge, Times, date, typed_date};
use super::workday::{OFFICE_HOURS, Workday, chosen_day};
use crate::io::table::lists::items;
use crate::io::table::values::{self, DayOrder, Decimal, Span, Unit};
use crate::io::table::{Choice, Kind, Schema, Table, Topic, Vocabulary};
use crate::schedule::clock::{Clock, DAY};

/// Texts repeat, so this many are remembered as seen.
const MAX_SEEN: usize = 100_000;
/// Longer texts are dates.
const MAX_LENGTH_BYTES: usize = 15;
/// A shop's durations that are mostly this large are more likely minutes than hours.
const MIN_USUAL_MINUTES: u32 = 15;

#[derive(Default)]
struct Survey {
    has_dates: bool,
    has_fractions: bool,
    in_headings: BTreeSet<Unit>,
    in_cells: BTreeSet<Unit>,
}

impl Survey {
    fn table(&mut self, table: &Table, schema: &Schema, kind: Kind) {
        for column in schema.columns().filter(|column| column.kind == kind) {
            let Some(place) = table.place(column) else { continue };
            if table.is_filled(place) || table.place(&DURATION) == Some(place) {
                self.in_headings.extend(table.unit(place));
            }
            self.texts(table.values(place), column.kind == Kind::Moment);
        }
    }

    fn needs(&mut self, tasks: &Table) {
        for place in tasks.places(&NEEDS).chain(tasks.places(&WHO)) {
            let timed = tasks.values(place).filter(|text| text.contains('='));
            let alternatives = timed.flat_map(|text| items(text, &[';', '|', '\n']));
            self.texts(
                alternatives.filter_map(|item| Some(item.rsplit_once('=')?.1.trim())),
                false,
            );
        }
    }

    fn waits(&mut self, tasks: &Table) {
        for place in tasks.places(&AFTER).chain(tasks.places(&BEFORE)) {
            self.texts(tasks.values(place).flat_map(waits_in), false);
        }
    }

    fn texts<'a>(&mut self, texts: impl Iterator<Item = &'a str>, may_be_dates: bool) {
        let mut seen = FxHashSet::default();
        for text in texts.filter(|text| !text.bytes().all(|byte| byte.is_ascii_digit())) {
            if seen.contains(text) || self.has_dates && text.len() > MAX_LENGTH_BYTES {
                continue;
            }
            seen.extend((seen.len() < MAX_SEEN).then_some(text));
            let plain = Decimal::Point.normalise(text);
            if let Some(number) = values::number(&plain) {
                self.has_fractions |= number.fract() != 0.0;
            } else if let Some(Span { minutes, days, weeks }) = values::span(&plain) {
                let parts = [(minutes, Unit::Hour), (days, Unit::Day), (weeks, Unit::Week)];
                self.in_cells
                    .extend(parts.into_iter().filter(|part| part.0 > 0.0).map(|part| part.1));
            } else {
                self.has_dates |= may_be_dates && values::is_date(text);
            }
        }
    }

    fn has_days(&self) -> bool {
        self.units().last().is_some_and(|&unit| unit >= Unit::Day)
    }

    fn units(&self) -> BTreeSet<Unit> {
        self.in_headings.union(&self.in_cells).map(|&unit| unit.max(Unit::Hour)).collect()
    }
}

/// `others` are the tables of downtime and setups. Resources may get hours that they lack.
pub fn settle_times(
    tasks: &Table,
    others: &[(&Table, &Schema)],
    resources: &mut Resources,
    remarks: &mut Vec<String>,
) -> Result<(Times, Workday)> {
    let mut survey = Survey::default();
    let all = || [(tasks, &TASKS)].into_iter().chain(others.iter().copied());
    all().for_each(|(table, schema)| survey.table(table, schema, Kind::Length));
    survey.needs(tasks);
    let is_work_in_days = survey.has_days();
    all().for_each(|(table, schema)| survey.table(table, schema, Kind::Moment));
    survey.waits(tasks);
    let has_hours = resources.have_hours();
    let start = tasks.choices().last(Topic::Start);
    let tables = || others.iter().map(|other| other.0).chain([tasks]);
    let order =
        tables().find_map(Table::shown_day_order).or_else(|| values::day_order(&start?.value));
    tables().for_each(|table| table.assume_day_order(order));
    let clock = match start {
        Some(start) => Clock::Dated(chosen_start(start, order)?),
        None if survey.has_dates || has_hours => {
            let first = first_release(tasks, &survey, has_hours)?;
            let first_in_words = Clock::Dated(first).moment(0);
            remarks.push(format!("The plan starts at its first release or pin, {first_in_words}. --start changes that."));
            Clock::Dated(first)
        }
        None => undated_clock(tasks, &survey)?,
    };
    let workday = Workday::settle(clock, is_work_in_days, tasks.choices(), resources, remarks)?;
    let is_sole = survey.in_headings.len() == 1 && survey.in_cells.is_empty();
    let times = Times {
        clock,
        workday: workday.day_and_week,
        sole_unit: if is_sole { survey.in_headings.first().copied() } else { None },
        duration: tasks.place(&DURATION).or(tasks.place(&EACH)),
        likely_unit: likely_unit(tasks, &survey),
    };
    Ok((times, workday))
}

fn chosen_start(start: &Choice, order: Option<DayOrder>) -> Result<NaiveDateTime> {
    typed_date(&start.value, order).map_err(|fault| {
        let is_open = order.is_none() && values::is_date(&start.value);
        let way_on = if is_open { ": use --dates dmy or mdy" } else { "" };
        anyhow!("{} {fault}{way_on}", start.origin())
    })
}

fn likely_unit(tasks: &Table, survey: &Survey) -> Unit {
    let is_large = |text: &str| text.parse().is_ok_and(|count: u32| count >= MIN_USUAL_MINUTES);
    let are_large = tasks.place(&DURATION).is_some_and(|place| tasks.is_mostly(place, is_large));
    if let Some(&named) = survey.in_headings.first().or(survey.in_cells.first()) {
        named
    } else if tasks.has(&NEEDS) && are_large {
        Unit::Minute
    } else if tasks.has(&EACH) || tasks.has(&NEEDS) && !tasks.has(&AFTER) {
        Unit::Hour
    } else {
        Unit::Day
    }
}

fn undated_clock(tasks: &Table, survey: &Survey) -> Result<Clock> {
    let units = survey.units();
    if let Some(day) = chosen_day(tasks.choices())? {
        return Ok(Clock::Days(day));
    }
    if units.len() > 1 {
        let doubt = "the plan mixes hours, days or weeks, and does not say how long a working day is. \
            For work round the clock, use --day 24h";
        let place = tasks.place(&DURATION).unwrap_or(0);
        return Err(tasks.ask(place, doubt, [Choice::offered(Topic::Day, "8h")]));
    }
    Ok(match units.first() {
        Some(Unit::Day | Unit::Week) => Clock::Days(DAY),
        Some(Unit::Second | Unit::Minute | Unit::Hour) => Clock::Minutes,
        None if survey.has_fractions => Clock::Minutes,
        None => Clock::Plain,
    })
}

fn first_release(tasks: &Table, survey: &Survey, has_hours: bool) -> Result<NaiveDateTime> {
    let mut first = None;
    for cell in tasks.rows().flat_map(|row| [row.get(&RELEASE), row.get(&PIN)]) {
        first = first.into_iter().chain(date(cell, Edge::Start)?).min();
    }
    // What is due by then, and not released, must have been meant to start sooner.
    for row in tasks.rows().filter(|row| row.get(&RELEASE).is_empty() && row.get(&PIN).is_empty()) {
        for cell in [row.get(&DUE), row.get(&DEADLINE)] {
            let end = date(cell, Edge::End)?;
            first.take_if(|first| end.is_some_and(|end| end <= *first));
        }
    }
    first.ok_or_else(|| {
        let start = Choice::offered(Topic::Start, likely_start(tasks));
        let hours =
            (survey.has_days() && !has_hours).then(|| Choice::offered(Topic::Hours, OFFICE_HOURS));
        tasks.ask(
            0,
            "a plan with dates or working hours needs a start",
            [start].into_iter().chain(hours),
        )
    })
}

/// That of the tool that made the table. Failing that, today, or the first date if it is past.
fn likely_start(tasks: &Table) -> NaiveDate {
    static BEGINS: Vocabulary = Vocabulary::new(&["planned|baseline|early| start|begin date|"]);
    let order: DayOrder = tasks.likely_day_order();
    let first = |places: Vec<usize>| {
        let texts = places.into_iter().flat_map(|place| tasks.sample(place));
        texts.filter_map(|text| values::date(text, Some(order)).ok()).min()
    };
    first(tasks.headed(&BEGINS)).unwrap_or_else(|| {
        let today = DateTime::<chrono::Utc>::from(SystemTime::now()).date_naive();
        first(tasks.own_places().collect()).map_or(today, |first| first.min(today))
    })
}
