//! Lengths of time, and the words for their units.

use super::number::{Decimal, number, without_exponent};

/// Of any one unit.
const MAX_COUNT: f64 = 1e9;
const MAX_MINUTES: f64 = 1e6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unit {
    Second,
    Minute,
    Hour,
    Day,
    Week,
}

impl Unit {
    /// From a word in lower case.
    pub fn named(word: &str) -> Option<Unit> {
        Some(match word {
            "s" | "sec" | "secs" | "second" | "seconds" => Unit::Second,
            "m" | "min" | "mins" | "minute" | "minutes" | "minuten" | "minutos" | "мин"
            | "分钟" => Unit::Minute,
            "h" | "hr" | "hrs" | "hour" | "hours" | "hora" | "horas" | "heure" | "heures"
            | "std" | "stunde" | "stunden" | "ч" | "час" | "часов" | "小时" => {
                Unit::Hour
            }
            "d" | "dy" | "dys" | "day" | "days" | "día" | "días" | "dia" | "dias" | "jour"
            | "jours" | "tag" | "tage" | "giorni" | "gün" | "gun" | "hari" | "д" | "дн" | "дня"
            | "дней" | "день" | "天" | "个工作日" | "日" | "일" => Unit::Day,
            "w" | "wk" | "wks" | "week" | "weeks" | "semana" | "semanas" | "semaine"
            | "semaines" | "woche" | "wochen" => Unit::Week,
            _ => return None,
        })
    }

    pub fn symbol(self) -> &'static str {
        match self {
            Unit::Second => "s",
            Unit::Minute => "m",
            Unit::Hour => "h",
            Unit::Day => "d",
            Unit::Week => "w",
        }
    }

    pub fn times(self, count: f64) -> Span {
        let none = Span::default();
        match self {
            Unit::Second => Span { minutes: count / 60.0, ..none },
            Unit::Minute => Span { minutes: count, ..none },
            Unit::Hour => Span { minutes: count * 60.0, ..none },
            Unit::Day => Span { days: count, ..none },
            Unit::Week => Span { weeks: count, ..none },
        }
    }

    /// What a number without a unit counts when it follows this one, as in `1h30`.
    fn next(self) -> Option<Unit> {
        match self {
            Unit::Hour => Some(Unit::Minute),
            Unit::Minute => Some(Unit::Second),
            Unit::Second | Unit::Day | Unit::Week => None,
        }
    }
}

/// A length of time. How long its days and weeks are depends on who works them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Span {
    pub minutes: f64,
    pub days: f64,
    pub weeks: f64,
}

impl Span {
    pub fn plus(self, other: Span, times: f64) -> Span {
        Span {
            minutes: self.minutes + other.minutes * times,
            days: self.days + other.days * times,
            weeks: self.weeks + other.weeks * times,
        }
    }
}

/// `90`, `1:30`, `1:30:00`, `2h`, `1h30`, `1.5 hours`, `PT1H30M`, `1 day 4h` or `2w`. A bare number
/// is minutes. MS Project's `?` for an estimate is passed over.
pub fn span(text: &str) -> Option<Span> {
    let text = without_exponent(text).to_lowercase();
    let mut rest = text.trim_start_matches("pt").trim_start_matches('p').trim_end_matches('?');
    let mut implied = Some(if rest.contains(':') { Unit::Hour } else { Unit::Minute });
    let mut span = None;
    while !rest.is_empty() {
        let is_in_number = |c: char| c.is_ascii_digit() || c == '.' || c == ',';
        let (digits, after) = rest.split_at(rest.find(|c| !is_in_number(c)).unwrap_or(rest.len()));
        let (word, after) =
            after.split_at(after.find(|c: char| c.is_ascii_digit()).unwrap_or(after.len()));
        let count = number(&Decimal::Point.normalise(digits)).filter(|&n| n <= MAX_COUNT)?;
        let (unit, count) = match word.trim().trim_end_matches('.') {
            ":" => (implied?, count),
            "" if after.is_empty() => (implied?, count),
            // MS Project's month has 20 working days.
            "mon" | "mons" => (Unit::Week, 4.0 * count),
            word => (Unit::named(word)?, count),
        };
        span = Some(unit.times(count).plus(span.unwrap_or_default(), 1.0));
        implied = unit.next();
        rest = after;
    }
    span
}

/// For the length of an exam or a period.
pub fn whole_minutes(span: Option<Span>) -> Result<u32, &'static str> {
    let is_whole = |span: &Span| {
        span.days + span.weeks == 0.0
            && span.minutes <= MAX_MINUTES
            && (span.minutes - span.minutes.round()).abs() < 1e-6
    };
    let minutes = span.filter(is_whole).map(|span| span.minutes.round() as u32);
    minutes.ok_or("is not a duration such as 90, 1:30 or 2h")
}

#[test]
fn spellings_of_lengths() {
    for text in [
        "90",
        "90.0",
        "9.0E+01",
        "1:30",
        "01:30:00",
        "1h30",
        "1 h 30 min",
        "1.5h",
        "1,5 Hours",
        "90 mins.",
        "PT01H30M00S",
    ] {
        assert_eq!(whole_minutes(span(text)), Ok(90), "{text}");
    }
    for text in ["", "?", "1 30", "h", "-90", "90 days", "1.234h", "1e9", "1E+02"] {
        assert!(whole_minutes(span(text)).is_err(), "{text}");
    }
    for text in ["2d", "2 days?", "2 días", "P2D"] {
        assert_eq!(span(text), Some(Unit::Day.times(2.0)), "{text}");
    }
}
