//! Each format of a schedule, with its writer. A new one needs only a row here.

use std::io::Write;

use anyhow::Result;

use super::Presentation;
use crate::io::Format;

type Writer = fn(&Presentation, &mut dyn Write) -> Result<()>;

const WRITERS: [(Format, Writer); 6] = [
    (Format::Csv, |shown, out| shown.write_csv(out)),
    (Format::Json, |shown, out| Ok(shown.write_json(out)?)),
    (Format::Text, |shown, out| Ok(shown.write_text(out)?)),
    (Format::Xlsx, |shown, out| shown.write_workbook(out)),
    (Format::Svg, |shown, out| Ok(shown.write_picture(out)?)),
    (Format::Html, |shown, out| Ok(shown.write_page(out)?)),
];

/// The formats in which a schedule can be written.
pub const FORMATS: &[Format] = &Format::of_writers(&WRITERS);

pub fn writer(format: Format) -> Result<Writer> {
    let found = WRITERS.into_iter().find(|(own, _)| *own == format);
    found.map(|(_, writer)| writer).ok_or_else(|| format.refusal(FORMATS))
}
