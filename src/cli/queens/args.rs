//! The options of `csp queens`, and the method and order that they come to.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{ArgGroup, Args, ValueEnum, value_parser};

use crate::cli::Common;
use csp::queens::board::{Board, Square};
use csp::queens::count::{self, Shard};
use csp::queens::print::Format;
use csp::queens::search::Method;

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
    #[arg(long, value_name = "M", default_value = "auto", ignore_case = true)]
    pub method: Method,
    /// Which row the engine takes next [default: rows]
    #[arg(long, ignore_case = true)]
    pub order: Option<Order>,
    /// Place one queen in each row, or in each column
    #[arg(long, default_value = "rows", ignore_case = true)]
    pub by: By,
    /// How to print solutions [default: board, or list above N = 40]
    #[arg(long, ignore_case = true)]
    pub format: Option<Format>,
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

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Order {
    /// From the top
    #[value(alias = "columns")]
    Rows,
    /// The row with the fewest free squares
    FirstFail,
    /// The row with the fewest free squares for the dead ends that it has caused
    DomWdeg,
    /// With --method learn: the squares of recent conflicts
    Activity,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum By {
    Rows,
    Columns,
}

const MAX_N: usize = 1_000_000_000_000;
/// Up to this size, one solution is the lexicographically first.
const MAX_TEXTBOOK_N: usize = 20;
/// Up to this size a row is one word, and depth-first search beats learning on hard boards.
pub const MAX_WORD_N: usize = 64;
/// With more queens than this to place, local search tries a board before the engine does.
const MAX_ENGINE_FIRST: usize = 100;

fn sizes(text: &str) -> Result<RangeInclusive<usize>, String> {
    let size = |text: &str| {
        let n = text.replace(['_', ','], "").parse().ok().filter(|n| (1..=MAX_N).contains(n));
        n.ok_or(format!("N must be a whole number from 1 to {MAX_N}"))
    };
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let range = size(first)?..=size(last.strip_prefix('=').unwrap_or(last))?;
    if range.is_empty() { Err("a range must not fall".to_owned()) } else { Ok(range) }
}

impl Queens {
    /// How many solutions to find.
    pub fn wanted(&self) -> u64 {
        self.limit.unwrap_or(if self.all || self.count { u64::MAX } else { 1 })
    }

    fn automatic_method(&self, board: &Board) -> Method {
        let (wants_one, is_small) =
            (self.wanted() == 1 && !self.unique, board.missing() <= MAX_TEXTBOOK_N);
        let is_shuffled = self.common.seed.is_some() && !self.count;
        match self.order {
            _ if self.trace => Method::Forward,
            _ if self.state.is_some() => Method::Halves,
            Some(Order::Activity) => Method::Learn,
            None if wants_one && !board.is_empty() && board.missing() > MAX_ENGINE_FIRST => {
                Method::Repair
            }
            None if wants_one && !board.is_empty() => Method::Learn,
            _ if !board.is_empty() && (is_small || board.n <= MAX_WORD_N) => Method::Propagate,
            _ if !board.is_empty() => Method::Learn,
            Some(_) => Method::Forward,
            None if wants_one && is_small => Method::Forward,
            None if wants_one && is_shuffled => Method::Repair,
            None if wants_one && self.limit.is_none() => Method::Construct,
            None if is_shuffled => {
                if is_small {
                    Method::Forward
                } else {
                    Method::Learn
                }
            }
            None if self.count && count::Method::fastest(board.n) == count::Method::Halves => {
                Method::Halves
            }
            None if !self.count && board.n > count::bitmask::MAX_N => Method::Forward,
            None => Method::Bitmask,
        }
    }

    pub fn method(&self, board: &Board) -> Method {
        if self.method == Method::Auto { self.automatic_method(board) } else { self.method }
    }

    /// The order for a method, or else why the method does not suit the job.
    pub fn order(&self, method: Method, board: &Board) -> Result<csp::Order> {
        let name = method.name();
        ensure!(
            !method.finds_only_one() || self.wanted() == 1 && !self.unique,
            "{name} finds only one solution"
        );
        ensure!(board.is_empty() || method.takes_given_squares(), "{name} takes no given squares");
        ensure!(
            self.state.is_none() || method == Method::Halves,
            "--state needs the method halves"
        );
        let is_plain = self.order.is_none_or(|order| order == Order::Rows);
        ensure!(
            is_plain || method.on_engine().is_some(),
            "--order is for the general engine, not for {name}"
        );
        let is_listed = self.all || self.limit.is_some();
        let needs_no_order = self.common.seed.is_some() || !is_listed;
        Ok(match self.order {
            None if method == Method::Learn && needs_no_order && board.n > MAX_TEXTBOOK_N => {
                csp::Order::Auto
            }
            None if self.method == Method::Auto
                && !self.compare
                && method == Method::Propagate
                && needs_no_order =>
            {
                csp::Order::DomWdeg
            }
            None | Some(Order::Rows) => csp::Order::Given,
            Some(Order::FirstFail) => csp::Order::FirstFail,
            Some(Order::DomWdeg) => csp::Order::DomWdeg,
            Some(Order::Activity) => {
                ensure!(method == Method::Learn, "--order activity needs --method learn");
                csp::Order::Auto
            }
        })
    }
}
