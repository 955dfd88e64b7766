//! The time axis of a chart. Places are percentages, so that zooming needs no new drawing.

use chrono::Datelike;

use crate::schedule::calendar::Stretch;
use crate::schedule::clock::{Clock, DAY, WEEK};

#[derive(Clone, Copy)]
pub struct Axis {
    pub clock: Clock,
    pub from: i64,
    pub to: i64,
}

impl Axis {
    /// It leaves a margin at both ends.
    pub fn new(clock: Clock, (from, to): Stretch) -> Self {
        let margin = (to - from) / 60;
        Axis { clock, from: (from - margin).max(0), to: (to + margin).max(from + 1) }
    }

    pub fn share(self, length: i64) -> f64 {
        length as f64 / (self.to - self.from) as f64
    }

    pub fn width(self, length: i64) -> String {
        format!("{:.4}%", 100.0 * self.share(length))
    }

    pub fn place(self, time: i64) -> String {
        self.width(time - self.from)
    }

    /// At most about `most` round times, with their labels.
    pub fn ticks(self, most: i64) -> Vec<(i64, String)> {
        let decimal = |unit: i64| {
            (0..12).flat_map(move |power| [1, 2, 5].map(|n| n * unit * 10_i64.pow(power)))
        };
        let natural = [1, 5, 15, 30, 60, 120, 240, 360, 720, DAY, 2 * DAY];
        let fits = |&step: &i64| step * most >= self.to - self.from;
        let step = match self.clock {
            Clock::Plain => decimal(1).find(fits),
            Clock::Minutes => natural[..4].iter().copied().chain(decimal(60)).find(fits),
            Clock::Days(day) => decimal(day).find(fits),
            Clock::Dated(_) => natural.into_iter().chain(decimal(WEEK)).find(fits),
        };
        let step = step.unwrap_or(self.to);
        let first = self.from + (-self.from - self.clock.into_week()).rem_euclid(step);
        let label = |time: i64| match self.clock.date(time) {
            None => self.clock.length(time),
            Some(date) if (time + self.clock.into_week()) % DAY != 0 => {
                date.format(if time == first { "%a %R" } else { "%R" }).to_string()
            }
            Some(date)
                if step >= WEEK && (time == first || i64::from(date.ordinal0()) * DAY < step) =>
            {
                date.format("%-d %b %Y").to_string()
            }
            Some(date) => date.format("%a %-d %b").to_string(),
        };
        (first..self.to).step_by(step as usize).map(|time| (time, label(time))).collect()
    }
}
