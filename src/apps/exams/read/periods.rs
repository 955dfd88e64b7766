//! The table of periods.

use anyhow::{Result, ensure};
use chrono::NaiveTime;

use super::columns::{DATE, END, MINUTES, PENALTY, PERIOD, START};
use crate::exams::problem::{MAX_PENALTY, MAX_PERIODS, Period};
use crate::io::table::{Cell, Hours, Names, Row, Table};

/// In order of time.
pub fn read_periods(table: &Table) -> Result<Vec<Period>> {
    let mut names = Names::new("period", MAX_PERIODS);
    let mut periods: Vec<Period> = vec![];
    for row in table.rows() {
        names.add(row.get(&PERIOD))?;
        let period = read_period(row)?;
        if let Some(first) = periods.first() {
            let fault = "fill this column for every period, or for none";
            ensure!(period.date.is_some() == first.date.is_some(), row.get(&DATE).error(fault));
            ensure!(period.start.is_some() == first.start.is_some(), row.get(&START).error(fault));
        }
        periods.push(period);
    }
    ensure!(!periods.is_empty(), "{} has no periods", table.name());
    periods.sort_by_key(|period| (period.date, period.begins()));
    Ok(periods)
}

fn read_period(row: Row) -> Result<Period> {
    let (date, clock) = row.get(&DATE).date()?.unzip();
    let (start, end) = split_range(row.get(&START)).unwrap_or((row.get(&START), row.get(&END)));
    let start = match (start.time(Hours::Daytime)?, clock) {
        // Exports give a bare date the time 00:00, and no exam starts then.
        (None, Some(clock)) => clock.time(Hours::Daytime)?.filter(|&time| time != NaiveTime::MIN),
        (start, _) => start,
    };
    let between = match start.zip(end.time(Hours::Daytime)?) {
        Some((start, finish)) => {
            let minutes = u32::try_from((finish - start).num_minutes());
            Some(minutes.map_err(|_| end.error("the period ends before it starts"))?)
        }
        None => None,
    };
    Ok(Period {
        name: row.get(&PERIOD).text.to_owned(),
        date,
        start,
        minutes: row.get(&MINUTES).minutes()?.or(between),
        penalty: row.get(&PENALTY).integer(0..=MAX_PENALTY)?.unwrap_or(0),
        ..Period::default()
    })
}

/// The halves of `9:00 - 12:00` or `9 am to 12 pm`.
fn split_range(cell: Cell) -> Option<(Cell, Cell)> {
    let (start, end) = ["-", "–", " to "].iter().find_map(|dash| cell.text.split_once(dash))?;
    Some((cell.part(start.trim()), cell.part(end.trim())))
}
