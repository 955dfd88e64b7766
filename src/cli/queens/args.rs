//! The options of `csp queens`.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValue, TypedValueParser};
use clap::{ArgGroup, Args, ValueEnum, value_parser};

use csp::io::Format;
use csp::queens::{Board, Goal, Method, Order, Request, Shard, Square, State, Style};

use crate::cli::Common;
use crate::cli::values::one_of;

/// Place N queens on an N×N board so that none attacks another
#[derive(Args)]
#[command(group(ArgGroup::new("many").args(["all", "limit", "count"]).multiple(true)))]
#[command(group(ArgGroup::new("givens").args(["place", "block", "board"]).multiple(true).conflicts_with_all(["unique", "state"])))]
#[command(
    after_help = "Rows and columns count from 1. -o writes .txt, .json and .svg, and with --trace .html.

Examples:
  csp queens 8
  csp queens 6 --all --format list
  csp queens 4 --trace -o search.html
  csp queens 8 --place 1,4 --block 2,1
  csp queens 18 --count"
)]
pub struct Queens {
    /// The size of the board. With --count it may be a range, such as 4..16
    #[arg(value_parser = sizes, allow_negative_numbers = true, required_unless_present_any = ["board", "check"])]
    pub n: Option<RangeInclusive<usize>>,
    /// Print every solution
    #[arg(long)]
    pub all: bool,
    /// Print the first K solutions
    #[arg(long, value_name = "K", value_parser = value_parser!(u64).range(1..))]
    pub limit: Option<u64>,
    /// Print the number of solutions
    #[arg(long, conflicts_with_all = ["all", "limit"])]
    pub count: bool,
    /// With --all, --limit or --count: one solution per class under rotation and reflection
    #[arg(long, requires = "many")]
    pub unique: bool,
    /// How to search
    #[arg(long, value_name = "M", default_value = "auto", ignore_case = true, value_parser = methods())]
    pub method: Method,
    /// Which row the engine takes next [default: rows]
    #[arg(long, ignore_case = true, value_parser = orders())]
    pub order: Option<Order>,
    /// Place one queen in each row, or in each column
    #[arg(long, default_value = "rows", ignore_case = true)]
    by: By,
    /// How to print solutions [default: board, or list above N = 40]
    #[arg(long, ignore_case = true, value_parser = formats())]
    format: Option<Printed>,
    /// Show every step of the search
    #[arg(long, conflicts_with = "count")]
    pub trace: bool,
    /// Set the nodes, failures and time of each method side by side
    #[arg(long, conflicts_with_all = ["trace", "method", "state"])]
    pub compare: bool,
    /// A queen that is given; repeatable
    #[arg(long, value_name = "R,C")]
    pub place: Vec<Square>,
    /// A square that no queen may take; repeatable
    #[arg(long, value_name = "R,C")]
    pub block: Vec<Square>,
    /// A board to complete: Q for a queen, . for a free square, x for a blocked one
    #[arg(long, value_name = "FILE")]
    pub board: Option<PathBuf>,
    /// If there is no completion, go on until the cause is minimal, however long it takes
    #[arg(long, requires = "givens")]
    pub explain: bool,
    /// Verify the solutions in a file (- for standard input), instead of searching
    #[arg(long, value_name = "FILE", conflicts_with_all = ["many", "trace", "compare", "output"])]
    pub check: Option<PathBuf>,
    /// With --count: record finished parts in this folder, and skip those already there
    #[arg(long, value_name = "DIR", requires = "count")]
    pub state: Option<PathBuf>,
    /// With --state: count only share I of K
    #[arg(long, value_name = "I/K", requires = "state", conflicts_with = "output")]
    pub shard: Option<Shard>,
    #[command(flatten)]
    pub(in crate::cli) common: Common,
}

fn methods() -> impl TypedValueParser<Value = Method> {
    let methods = [
        (Method::Auto, "The best method for the job"),
        (Method::Backtrack, "The textbook solver, only checking each queen"),
        (Method::Forward, "The textbook solver, with forward checking"),
        (Method::Propagate, "The general engine, propagating to a fixpoint"),
        (Method::Learn, "The general engine, with clause learning"),
        (Method::Bitmask, "The classic search on three bit masks"),
        (Method::Halves, "Counts by joining half boards"),
        (Method::Repair, "One random solution, by local search"),
        (Method::Construct, "One solution, from a formula"),
    ];
    one_of(methods.map(|(method, help)| (method, PossibleValue::new(method.name()).help(help))))
}

fn orders() -> impl TypedValueParser<Value = Order> {
    let value = |name: &'static str, help: &'static str| PossibleValue::new(name).help(help);
    let dom_wdeg = "The row with the fewest free squares for the dead ends that it has caused";
    one_of([
        (Order::Rows, value("rows", "From the top").alias("columns")),
        (Order::FirstFail, value("first-fail", "The row with the fewest free squares")),
        (Order::DomWdeg, value("dom-wdeg", dom_wdeg)),
        (
            Order::Activity,
            value("activity", "With --method learn: the squares of recent conflicts"),
        ),
    ])
}

/// A style of text, or JSON.
#[derive(Clone, Copy)]
enum Printed {
    Text(Style),
    Json,
}

fn formats() -> impl TypedValueParser<Value = Printed> {
    let formats = [
        (Printed::Text(Style::Board), "board", "Rows of Q and dots"),
        (
            Printed::Text(Style::List),
            "list",
            "One line per solution: the column of each row's queen",
        ),
        (Printed::Text(Style::Matrix), "matrix", "Rows of 1 and 0"),
        (Printed::Json, Format::Json.name(), "One object, with the status and statistics"),
    ];
    one_of(formats.map(|(printed, name, help)| (printed, PossibleValue::new(name).help(help))))
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum By {
    Rows,
    Columns,
}

fn sizes(text: &str) -> Result<RangeInclusive<usize>, String> {
    let size = |text: &str| {
        let n =
            text.replace(['_', ','], "").parse().ok().filter(|n| (1..=Board::MAX_N).contains(n));
        n.ok_or(format!("N must be a whole number from 1 to {}", Board::MAX_N))
    };
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let range = size(first)?..=size(last.strip_prefix('=').unwrap_or(last))?;
    if range.is_empty() { Err("a range must not fall".to_owned()) } else { Ok(range) }
}

impl Queens {
    pub fn request(&self) -> Request {
        let goal = match self.limit {
            Some(limit) => Goal::First(limit),
            None if self.all => Goal::All,
            None if self.count => Goal::Count,
            None => Goal::One,
        };
        Request {
            goal,
            unique: self.unique,
            method: self.method,
            order: self.order,
            by_columns: self.by == By::Columns,
            trace: self.trace,
            state: self.state.clone().map(|folder| State { folder, shard: self.shard }),
        }
    }

    /// The files that no output may replace.
    pub fn inputs(&self) -> Vec<&Path> {
        Vec::from_iter(self.board.as_deref())
    }

    /// That of standard output.
    pub fn printed_format(&self) -> Format {
        match self.format {
            None | Some(Printed::Text(_)) => Format::Text,
            Some(Printed::Json) => Format::Json,
        }
    }

    /// That of all text. Beside JSON, a file of text gets lists.
    pub fn style(&self) -> Option<Style> {
        self.format.map(|printed| match printed {
            Printed::Text(style) => style,
            Printed::Json => Style::List,
        })
    }
}
