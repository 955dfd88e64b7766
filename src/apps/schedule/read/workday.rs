//! How much work a day is, and when a plan in days is worked.

use std::sync::Arc;

use anyhow::{Result, anyhow};

use super::hours::parse_hours;
use super::resources::Resources;
use crate::io::table::values::{span, whole_minutes};
use crate::io::table::{Choices, Topic};
use crate::schedule::calendar::Hours;
use crate::schedule::clock::{Clock, DAY, WEEK};

pub const OFFICE_HOURS: &str = "Mon-Fri 08:00-16:00";
const FULL_TIME_DAY: i64 = 8 * 60;

pub struct Workday {
    /// The hours that stand for the whole plan's, if it has any.
    pub hours: Option<Arc<Hours>>,
    /// The minutes of work in a day and in a week, whoever does it.
    pub day_and_week: (i64, i64),
}

pub fn chosen_day(choices: &Choices) -> Result<Option<i64>> {
    let Some(day) = choices.last(Topic::Day) else { return Ok(None) };
    match whole_minutes(span(&day.value)).map(i64::from) {
        Ok(minutes @ 60..=DAY) => Ok(Some(minutes)),
        _ => Err(anyhow!("{} must be from 1h to 24h", day.origin())),
    }
}

impl Workday {
    /// If work `is_in_days` and nothing says otherwise, it gives hours to those who have none.
    pub fn settle(
        clock: Clock,
        is_in_days: bool,
        choices: &Choices,
        resources: &mut Resources,
        remarks: &mut Vec<String>,
    ) -> Result<Self> {
        if !matches!(clock, Clock::Dated(_)) {
            return Ok(Workday { hours: None, day_and_week: clock.day_and_week() });
        }
        let chosen = chosen_day(choices)?;
        let own = resources.list.iter().filter_map(|resource| resource.hours.as_ref());
        let fullest = own.min_by_key(|hours| (hours.day_and_week().0 - FULL_TIME_DAY).abs());
        let mut hours = resources.hours.as_ref().or(fullest).cloned();
        let is_settled = choices.last(Topic::Hours).is_some()
            || chosen == Some(DAY)
            || hours.is_none() && resources.all_have_own_hours();
        if is_in_days && !is_settled {
            let office = parse_hours(OFFICE_HOURS).ok().flatten().expect("they are hours");
            let assumed = hours.get_or_insert(office);
            remarks.push(format!(
                "Work is in days, so what has no hours of its own works {}. --hours changes that.",
                assumed.words
            ));
            resources.assume_hours(assumed);
        }
        let (day, week) = hours.as_ref().map_or((DAY, WEEK), |hours| hours.day_and_week());
        let has_other_day = |own: &Option<Arc<Hours>>| {
            own.as_ref().map_or(DAY, |hours| hours.day_and_week().0) != day
        };
        let days_differ = resources.list.iter().any(|resource| has_other_day(&resource.hours));
        if is_in_days && days_differ && chosen.is_none() {
            let day = clock.length(day);
            remarks.push(format!("A day of work is {day}, whoever does it. --day changes that."));
        }
        let days_in_week = (week + day / 2) / day;
        let day_and_week = chosen.map_or((day, week), |day| (day, days_in_week * day));
        Ok(Workday { hours, day_and_week })
    }
}
