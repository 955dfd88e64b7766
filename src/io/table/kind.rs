//! What the cells of a column hold.

use super::values::{Decimal, is_date, is_numeral, serial_date, span, time};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Taken as it stands.
    Text,
    /// A name or a code. Words for nothing, such as `NULL`, are empty cells.
    Name,
    /// Names, which may go on in numbered columns.
    List,
    Count,
    Length,
    /// A length, or a share of another.
    Allowance,
    Time,
    Date,
    /// A date, or a length of time from the start.
    Moment,
}

impl Kind {
    pub fn is_name(self) -> bool {
        matches!(self, Kind::Text | Kind::Name | Kind::List)
    }

    /// Whether a unit of time may stand in its heading.
    pub fn has_unit(self) -> bool {
        matches!(self, Kind::Length | Kind::Allowance | Kind::Moment)
    }

    /// Whether a cell could be of this kind.
    pub fn admits(self, text: &str) -> bool {
        let is_length = || span(&Decimal::Point.normalise(text)).is_some();
        match self {
            Kind::Text | Kind::Name | Kind::List | Kind::Allowance => true,
            Kind::Count => is_numeral(text.trim_end_matches('%')),
            Kind::Length => is_length(),
            Kind::Time => time(text).is_ok() || text.contains(':'),
            Kind::Date => is_date(text) || serial_date(text).is_some(),
            Kind::Moment => is_length() || is_date(text),
        }
    }
}
