//! The options that say how to read tables.

use clap::Args;
use csp::io::Topic;

/// An option and its value.
#[derive(Clone)]
pub struct Choice {
    pub topic: Topic,
    pub value: String,
}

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
    move |text| match topic.check(text) {
        Ok(()) => Ok(Choice { topic, value: text.to_owned() }),
        Err(fault) => Err(format!("it {fault}")),
    }
}

/// This run as it was typed, for a refusal that ends with a command to paste.
pub fn command() -> impl Iterator<Item = String> {
    let typed = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    ["csp".to_owned()].into_iter().chain(typed)
}

impl Reading {
    pub fn choices(&self) -> impl Iterator<Item = &Choice> {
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
        all.into_iter().flatten()
    }
}
