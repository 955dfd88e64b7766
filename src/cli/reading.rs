//! The options that say how to read tables.

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;

use csp::io::report::OutputFile;
use csp::io::table::{Book, Choice, Choices, Topic, with_way_on};

#[derive(Args)]
#[command(next_help_heading = "Reading tables (each is repeatable, and can be a row of settings)")]
pub struct Reading {
    /// Which heading holds a column: student="Roll No", exam=Subject+Course, rooms.room=Venue
    #[arg(long, value_name = "NAME=HEADING", value_parser = choice(Topic::Column))]
    column: Vec<Choice>,
    /// Keep only the rows with one of these values, as in Status=RE,RW; != leaves them out
    #[arg(long = "where", value_name = "HEADING=VALUE", value_parser = choice(Topic::Where))]
    filter: Vec<Choice>,
    /// A column, sheet or file that does not matter
    #[arg(long, value_name = "HEADING", value_parser = choice(Topic::Ignore))]
    ignore: Vec<Choice>,
    /// Which sheet or file holds a table, as in rooms=halls.xlsx
    #[arg(long, value_name = "TABLE=SHEET", value_parser = choice(Topic::Table))]
    table: Vec<Choice>,
    /// The line of the header, or none
    #[arg(long, value_name = "LINE", value_parser = choice(Topic::Header))]
    header: Vec<Choice>,
    /// A column whose empty cells stand for the one above
    #[arg(long, value_name = "HEADING", value_parser = choice(Topic::Fill))]
    fill: Vec<Choice>,
    /// What a column's bare numbers count: s, m, h, d, w or %
    #[arg(long, value_name = "HEADING=UNIT", value_parser = choice(Topic::Unit))]
    unit: Vec<Choice>,
    /// What a column's commas mean: and, or, or name if they belong to one
    #[arg(long, value_name = "HEADING=WORD", value_parser = choice(Topic::Commas))]
    commas: Vec<Choice>,
    /// The order of day and month
    #[arg(long, value_name = "dmy|mdy", value_parser = choice(Topic::Dates))]
    dates: Vec<Choice>,
    /// The decimal mark, for numbers such as 1,200
    #[arg(long, value_name = "point|comma", value_parser = choice(Topic::Decimal))]
    decimal: Vec<Choice>,
    /// Whether 1:30 is in the afternoon (12) or at night (24)
    #[arg(long, value_name = "12|24", value_parser = choice(Topic::Clock))]
    clock: Vec<Choice>,
}

/// A parser for an option's value.
pub fn choice(topic: Topic) -> impl Fn(&str) -> Result<Choice, String> + Clone {
    move |text| Choice::new(topic, text).map_err(|fault| format!("it {fault}"))
}

/// Opens outputs that are no input of this run, and would be none of the next.
pub fn open_outputs<'a, F: Copy>(
    paths: impl IntoIterator<Item = &'a PathBuf>,
    formats: &[(&str, F)],
    book: &Book,
) -> Result<Vec<(OutputFile, F)>> {
    let inputs = Vec::from_iter(book.files.iter().map(PathBuf::as_path));
    let files = OutputFile::open_all_by_extension(paths, formats, &inputs)?;
    for (file, _) in &files {
        if [file.path(), file.target()].into_iter().any(|path| book.would_read(path)) {
            bail!(
                "cannot write {}: the next run would take it for one of the tables in its folder. Give it another name or folder",
                file.path().display()
            );
        }
    }
    Ok(files)
}

impl Reading {
    /// Reads with these choices and the command's `own`. A refusal ends with a command to paste.
    pub fn run<'a, T>(
        &'a self,
        own: impl IntoIterator<Item = &'a Choice>,
        read: impl Fn(Choices) -> Result<T>,
    ) -> Result<T> {
        let Reading {
            column,
            filter,
            ignore,
            table,
            header,
            fill,
            unit,
            commas,
            dates,
            decimal,
            clock,
        } = self;
        let all =
            [column, filter, ignore, table, header, fill, unit, commas, dates, decimal, clock];
        let choices = all.into_iter().flatten().chain(own).cloned().collect();
        let typed = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
        with_way_on(&Vec::from_iter(["csp".to_owned()].into_iter().chain(typed)), &choices, read)
    }
}
