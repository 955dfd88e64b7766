//! The forms in which names are compared.

use smallvec::SmallVec;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

use super::heading::without_accents;

/// Most names are short, and there may be millions.
pub type Key = SmallVec<u8, 16>;

/// Neither case, nor the kind and number of spaces, nor how an accent is stored tells names apart.
pub fn key(name: &str) -> String {
    if name.bytes().all(|byte| byte.is_ascii_graphic()) {
        return name.to_ascii_lowercase();
    }
    let words =
        name.split(|c: char| c.is_whitespace() || ['\0', '\u{200b}', '\u{feff}'].contains(&c));
    let name = Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ").to_lowercase();
    if is_nfc_quick(name.chars()) == IsNormalized::Yes { name } else { name.nfc().collect() }
}

pub fn packed_key(name: &str) -> Key {
    // One pass, since every name in a table gets it.
    let mut packed = Key::from(name.trim_ascii().as_bytes());
    let mut is_plain = true;
    let mut previous = 0;
    for byte in packed.as_mut_slice() {
        is_plain &= byte.is_ascii_graphic() || *byte == b' ' && previous != b' ';
        previous = *byte;
        byte.make_ascii_lowercase();
    }
    if is_plain {
        return packed;
    }
    key(name).into_bytes().into()
}

/// A key without what programs and typists add or drop: the zeros of `00123` and `123.0`, the
/// space of `MATH 101`, a full stop at the end, and accents. `None` if it has none of these.
pub fn loose_key(key: &[u8]) -> Option<Key> {
    let is_loose_already = key.iter().all(u8::is_ascii_graphic)
        && !key.starts_with(b"0")
        && !key.ends_with(b".")
        && !key.ends_with(b".0");
    if is_loose_already {
        return None;
    }
    let text = str::from_utf8(key).ok()?;
    let digits = text.strip_suffix(".0").unwrap_or(text);
    let mut loose = Key::new();
    if digits.bytes().all(|byte| byte.is_ascii_digit()) {
        let zeros =
            digits.bytes().take(digits.len().saturating_sub(1)).take_while(|&byte| byte == b'0');
        loose.extend(&digits.as_bytes()[zeros.count()..]);
    } else {
        let unaccented = (!text.is_ascii()).then(|| without_accents(text));
        let bytes = unaccented.as_deref().unwrap_or(text).trim_end_matches('.').as_bytes();
        let is_gap_before_number = |place: usize| {
            let around = bytes.get(place.wrapping_sub(1)..place + 2);
            matches!(around, Some([letter, b' ', b'0'..=b'9']) if letter.is_ascii_alphabetic())
        };
        let kept = (0..bytes.len()).filter(|&place| !is_gap_before_number(place));
        loose.extend(kept.map(|place| bytes[place]));
    }
    (loose[..] != *key).then_some(loose)
}
