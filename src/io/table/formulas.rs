//! Text that a spreadsheet would run as a formula is written with a `'` in front.

/// Whether a spreadsheet would run the text, or would once a reader had taken its `'` away.
pub fn needs_guard(text: &str) -> bool {
    text.trim_start_matches('\'').starts_with(['=', '+', '-', '@', '\t', '\r'])
}

pub fn unguarded(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| needs_guard(rest)).unwrap_or(text)
}
