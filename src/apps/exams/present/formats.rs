//! Each format of a timetable, with its writer. A new one needs only a row here.

use std::io::Write;

use anyhow::Result;

use super::{Detail, Presentation};
use crate::io::Format;

type Writer = fn(&Presentation, &mut dyn Write) -> Result<()>;

const WRITERS: [(Format, Writer); 8] = [
    (Format::Html, |shown, out| Ok(shown.write_page(out)?)),
    (Format::Xlsx, |shown, out| shown.write_workbook(out)),
    (Format::Csv, |shown, out| shown.write_csv(out)),
    (Format::Json, |shown, out| Ok(shown.write_json(out)?)),
    (Format::Ics, |shown, out| shown.write_calendar(out).map(|()| shown.revision.wait_out())),
    (Format::Text, |shown, out| Ok(shown.write_text(out, Detail::Whole)?)),
    (Format::Sol, |shown, out| Ok(shown.write_solution(out)?)),
    (Format::Zip, |shown, out| {
        shown.write_personal_calendars(out).map(|()| shown.revision.wait_out())
    }),
];

/// The formats in which a timetable can be written.
pub const FORMATS: &[Format] = &Format::of_writers(&WRITERS);

pub fn writer(format: Format) -> Result<Writer> {
    let found = WRITERS.into_iter().find(|(own, _)| *own == format);
    found.map(|(_, writer)| writer).ok_or_else(|| format.refusal(FORMATS))
}
