//! Results that are right by default, edits that are kept, and outputs that give nothing away.

mod commands;
