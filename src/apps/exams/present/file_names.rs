//! Names for students' files that every system can unpack.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

/// Systems allow 255 for a name, but Windows only 260 for its whole path.
const MAX_BYTES: usize = 100;

/// Those given so far, without regard to case, and how often.
#[derive(Default)]
pub struct FileNames(HashMap<String, usize>);

/// Windows takes these for devices, whatever their extension.
fn is_reserved(name: &str) -> bool {
    matches!(
        name.to_ascii_uppercase().as_bytes(),
        b"CON"
            | b"PRN"
            | b"AUX"
            | b"NUL"
            | [b'C', b'O', b'M', b'0'..=b'9']
            | [b'L', b'P', b'T', b'0'..=b'9']
    )
}

impl FileNames {
    /// One that has not been given, without its extension.
    pub fn next(&mut self, wanted: &str) -> String {
        let plain = |c: char| if c.is_alphanumeric() || c == '-' { c } else { '_' };
        let mut name: String = wanted.nfkc().map(plain).collect();
        name.truncate(name.floor_char_boundary(MAX_BYTES));
        if is_reserved(&name) {
            name.push('_');
        }
        let copies = self.0.entry(name.to_uppercase().to_lowercase()).or_default();
        *copies += 1;
        if *copies == 1 { name } else { format!("{name} ({copies})") }
    }
}
