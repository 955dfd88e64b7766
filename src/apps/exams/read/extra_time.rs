//! A student's extra time: a share of each exam, or minutes.

use anyhow::Result;

use crate::io::table::Cell;
use crate::io::table::values::{Unit, number, span, truth, whole_minutes};

const MAX_PERCENT: f64 = 1000.0;
/// A bare number below this may multiply the length.
const MAX_FACTOR: f64 = 5.0;
const PER_HOUR: [&str; 6] = ["per hour", "per hr", "an hour", "/hour", "/hr", "/h"];

#[derive(Default)]
pub struct ExtraTime {
    pub percent: f64,
    pub minutes: u32,
}

pub fn read_extra_time(cell: Cell) -> Result<ExtraTime> {
    let Some(place) = cell.place else { return Ok(ExtraTime::default()) };
    if cell.is_empty() || truth(cell.text) == Ok(false) {
        return Ok(ExtraTime::default());
    }
    let table = cell.table();
    let text = cell.normalised()?.to_lowercase();
    let text = text.trim_start_matches('+');
    let heading = table.heading(place);
    let says_per_hour = |text: &str| {
        PER_HOUR.iter().any(|words| text.to_lowercase().replace('_', " ").contains(words))
    };
    let percent =
        |percent: Option<f64>| match percent {
            Some(percent) if (0.0..=MAX_PERCENT).contains(&percent) => {
                Ok(ExtraTime { percent, minutes: 0 })
            }
            _ => Err(cell
                .error(cell.described("is not extra time such as 25%, 30 min or 15 min per hour"))),
        };
    if let Some(digits) = text.strip_suffix('%') {
        return percent(number(digits));
    }
    if let Some(factor) = text.strip_suffix(['x', '×']).or(text.strip_prefix(['x', '×'])) {
        return percent(number(factor).map(|factor| 100.0 * (factor - 1.0)));
    }
    let chosen = table.chosen_unit(place);
    if says_per_hour(text) || says_per_hour(&heading.text) && chosen.is_none() {
        let amount = PER_HOUR.iter().find_map(|words| text.strip_suffix(words)).unwrap_or(text);
        return percent(
            whole_minutes(span(amount.trim()))
                .ok()
                .map(|minutes| 100.0 * f64::from(minutes) / 60.0),
        );
    }
    let length = match (number(text), table.unit(place)) {
        (None, _) => span(text),
        (Some(bare), _) if chosen == Some("%") => return percent(Some(bare)),
        (Some(bare), Some(unit)) => Some(unit.times(bare)),
        (Some(bare), None) if heading.has_word(&["multiplier"]) => {
            return percent(Some(100.0 * (bare - 1.0)));
        }
        // A program that drops a cell's format leaves 25% as 0.25.
        (Some(share), None) if share < 1.0 => return percent(Some(100.0 * share)),
        (Some(bare), None)
            if heading.has_word(&["percent", "percentage", "pct"]) && bare >= MAX_FACTOR =>
        {
            return percent(Some(bare));
        }
        (Some(bare), None) if bare < MAX_FACTOR => {
            let fault = "could be a share, a factor or minutes: write it as 125%, 1.25x or 2 min";
            return Err(cell.error(cell.described(fault)));
        }
        (Some(_), None) => {
            let minutes = table.choose_unit(place, Unit::Minute.symbol());
            let doubt = format!("could be a percentage or minutes. For minutes, use {minutes}");
            return Err(cell.ask(cell.described(doubt), [table.choose_unit(place, "%")]));
        }
    };
    let minutes = cell.parse(|_| whole_minutes(length))?.unwrap_or(0);
    Ok(ExtraTime { percent: 0.0, minutes })
}
