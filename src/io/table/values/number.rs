//! Numbers, with either decimal mark and with their thousands grouped or not.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use unicode_normalization::UnicodeNormalization;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Decimal {
    #[default]
    Point,
    Comma,
}

/// Between thousands, whatever the decimal mark.
const GAPS: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '’'];

/// Digits, with the marks that may stand between them.
pub fn is_numeral(text: &str) -> bool {
    let is_mark = |c: char| c == '.' || c == ',' || GAPS.contains(&c);
    text.contains(|c: char| c.is_ascii_digit())
        && text.chars().all(|c| c.is_ascii_digit() || is_mark(c))
}

impl Decimal {
    fn marks(self) -> [char; 2] {
        match self {
            Decimal::Point => ['.', ','],
            Decimal::Comma => [',', '.'],
        }
    }

    /// A numeral in plain digits with a point, if it can be read with this mark.
    fn plain(self, numeral: &str) -> Option<String> {
        let [mark, grouping] = self.marks();
        let (whole, fraction) = numeral.split_once(mark).unwrap_or((numeral, ""));
        let groups: Vec<&str> = whole.split(|c| c == grouping || GAPS.contains(&c)).collect();
        let is_grouped_well = groups.len() == 1
            || (1..=3).contains(&groups[0].len())
                && !groups[0].starts_with('0')
                && groups[1..].iter().all(|group| group.len() == 3);
        let is_sound = is_grouped_well && fraction.bytes().all(|byte| byte.is_ascii_digit());
        let point = if fraction.is_empty() { "" } else { "." };
        is_sound.then(|| format!("{}{point}{fraction}", groups.concat()))
    }

    /// The mark that a numeral shows, if it can be read with only one.
    pub fn shown_by(numeral: &str) -> Option<Decimal> {
        match [Decimal::Point, Decimal::Comma].map(|decimal| decimal.plain(numeral)) {
            [Some(_), None] => Some(Decimal::Point),
            [None, Some(_)] => Some(Decimal::Comma),
            _ => None,
        }
    }

    /// Whether a numeral such as `1,200` has two readings.
    pub fn decides(numeral: &str) -> bool {
        let readings = [Decimal::Point, Decimal::Comma].map(|decimal| decimal.plain(numeral));
        matches!(readings, [Some(point), Some(comma)] if point != comma)
    }

    /// The text with its leading numeral in plain digits. This mark serves where the numeral does
    /// not show its own.
    pub fn normalise(self, text: &str) -> Cow<'_, str> {
        if text.starts_with(|c| ('０'..='９').contains(&c)) {
            return self.normalise(&String::from_iter(text.nfkc())).into_owned().into();
        }
        let numeral = leading_numeral(text);
        if numeral.bytes().all(|byte| byte.is_ascii_digit()) {
            return text.into();
        }
        match Decimal::shown_by(numeral).unwrap_or(self).plain(numeral) {
            Some(plain) => (plain + &text[numeral.len()..]).into(),
            None => text.into(),
        }
    }

    /// The numeral at the start of a text, if it has a point or a comma.
    pub fn marked_numeral(text: &str) -> Option<&str> {
        Some(leading_numeral(text)).filter(|numeral| numeral.contains(['.', ',']))
    }
}

fn leading_numeral(text: &str) -> &str {
    let is_part = |c: char| c.is_ascii_digit() || c == '.' || c == ',' || GAPS.contains(&c);
    let run = &text[..text.find(|c| !is_part(c)).unwrap_or(text.len())];
    run.trim_end_matches(|c: char| !c.is_ascii_digit())
}

/// `1.80E+02` as `180`, unless the spreadsheet that wrote it may have dropped digits.
pub fn without_exponent(text: &str) -> Cow<'_, str> {
    let plain = text.split_once("E+").and_then(|(mantissa, _)| {
        let plain = text.parse::<f64>().ok()?.to_string();
        (plain.len() <= mantissa.replace('.', "").len()).then_some(plain)
    });
    plain.map_or(text.into(), Cow::Owned)
}

/// From a normalised text.
pub fn integer(text: &str, range: RangeInclusive<i64>) -> Result<i64, String> {
    let number = text.parse().or_else(|_| {
        let text = without_exponent(text);
        let whole = text.split_once('.').filter(|(_, zeros)| zeros.bytes().all(|b| b == b'0'));
        whole.map_or(&*text, |(whole, _)| whole).parse()
    });
    match number {
        Ok(number) if range.contains(&number) => Ok(number),
        Ok(_) => Err(format!("must be from {} to {}", range.start(), range.end())),
        Err(_) => Err("must be a whole number in plain digits".to_owned()),
    }
}

/// From a normalised text. It is never negative.
pub fn number(text: &str) -> Option<f64> {
    let text = without_exponent(text.trim());
    if text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.') {
        text.parse().ok()
    } else {
        None
    }
}

#[test]
fn a_numeral_shows_its_mark_or_takes_that_of_its_column() {
    for (text, with_point, with_comma) in [
        ("1,200", "1200", "1.200"),
        ("1.200 h", "1.200 h", "1200 h"),
        ("1,5h", "1.5h", "1.5h"),
        ("0,125", "0.125", "0.125"),
        ("1,200.5", "1200.5", "1200.5"),
        ("1.200.000", "1200000", "1200000"),
        ("1\u{202f}200", "1200", "1200"),
        ("１２０ min", "120 min", "120 min"),
        ("1 30", "1 30", "1 30"),
        ("1,2,3", "1,2,3", "1,2,3"),
    ] {
        assert_eq!(Decimal::Point.normalise(text), with_point);
        assert_eq!(Decimal::Comma.normalise(text), with_comma);
    }
}
