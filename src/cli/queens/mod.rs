//! `csp queens`.

mod outputs;
mod progress;

use std::ops::ControlFlow;

use anyhow::{Result, ensure};
use clap::{ArgGroup, Args, ValueEnum, value_parser};
use csp::Status;

use super::{Common, Exit, note, stop_on_signal};
use crate::queens::count;
use crate::queens::print::Format;
use crate::queens::search::{Method, Search};
use outputs::Outputs;

/// Place N queens on an N×N board so that none attacks another
#[derive(Args)]
#[command(group(ArgGroup::new("many").args(["all", "limit", "count"]).multiple(true)))]
#[command(after_help = "Examples:
  csp queens 8
  csp queens 6 --all --format list
  csp queens 18 --count")]
pub struct Queens {
    /// The size of the board
    #[arg(value_parser = size, allow_negative_numbers = true)]
    n: usize,
    /// Print every solution
    #[arg(long)]
    all: bool,
    /// Print the first K solutions
    #[arg(long, value_name = "K", value_parser = value_parser!(u64).range(1..))]
    limit: Option<u64>,
    /// Print the number of solutions
    #[arg(long, conflicts_with_all = ["all", "limit"])]
    count: bool,
    /// With --all, --limit or --count: one solution per class under rotation and reflection
    #[arg(long, requires = "many")]
    unique: bool,
    /// How to search
    #[arg(long, value_name = "M", default_value = "auto", ignore_case = true)]
    method: Method,
    /// Which row the engine takes next [default: rows]
    #[arg(long, ignore_case = true)]
    order: Option<Order>,
    /// How to print solutions [default: board, or list above N = 40]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    #[command(flatten)]
    common: Common,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Order {
    /// From the top
    Rows,
    /// The row with the fewest free squares
    FirstFail,
    /// The row with the fewest free squares for the dead ends that it has caused
    DomWdeg,
    /// With --method learn: the squares of recent conflicts
    Activity,
}

/// Up to this size, one solution is the lexicographically first.
const MAX_TEXTBOOK_N: usize = 20;
const MAX_BOARD_FORMAT_N: usize = 40;

fn size(text: &str) -> Result<usize, &'static str> {
    text.parse().ok().filter(|&n| n > 0).ok_or("N must be a whole number, 1 or more")
}

impl Queens {
    pub(super) fn run(&self) -> Result<Exit> {
        let limits = self.common.limits();
        let method = self.method();
        let search = Search {
            n: self.n,
            method,
            order: self.order(method)?,
            unique: self.unique,
            limits: &limits,
        };
        let default_format =
            if self.n <= MAX_BOARD_FORMAT_N { Format::Board } else { Format::List };
        let outputs = Outputs::open(self.format.unwrap_or(default_format), &self.common.output)?;
        stop_on_signal(&limits);
        if self.count { self.count(&search, outputs) } else { self.list(&search, outputs) }
    }

    fn wants_one(&self) -> bool {
        !self.count && !self.all && self.limit.is_none()
    }

    fn method(&self) -> Method {
        let shuffled = self.common.seed.is_some() && !self.count;
        match self.method {
            Method::Auto if self.order == Some(Order::Activity) => Method::Learn,
            Method::Auto if self.wants_one() && self.n > MAX_TEXTBOOK_N => Method::Learn,
            Method::Auto if self.wants_one() || self.order.is_some() || shuffled => Method::Forward,
            Method::Auto if !self.count && self.n > count::bitmask::MAX_N => Method::Forward,
            Method::Auto
                if self.count && count::Method::fastest(self.n) == count::Method::Halves =>
            {
                Method::Halves
            }
            Method::Auto => Method::Bitmask,
            chosen => chosen,
        }
    }

    fn order(&self, method: Method) -> Result<csp::Order> {
        let is_plain = self.order.is_none_or(|order| order == Order::Rows);
        ensure!(
            is_plain || method.on_engine().is_some(),
            "--order is for the general engine, not for {}",
            method.name()
        );
        Ok(match self.order {
            None if method == Method::Learn && self.wants_one() && self.n > MAX_TEXTBOOK_N => {
                csp::Order::Auto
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

    fn list(&self, search: &Search, mut outputs: Outputs) -> Result<Exit> {
        let mut left = self.limit.unwrap_or(if self.all { u64::MAX } else { 1 });
        let mut written = Ok(());
        let summary = search.list(|columns| {
            written = outputs.solution(columns);
            left -= 1;
            if left == 0 || written.is_err() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        })?;
        written?;
        outputs.finish(summary.status, |printer| printer.finish(&summary))?;
        if summary.status == Status::Infeasible {
            note(format_args!("There is no solution for N = {}.", self.n));
        }
        Ok(self.common.conclude(&search.method.name(), &summary))
    }

    fn count(&self, search: &Search, outputs: Outputs) -> Result<Exit> {
        let (total, summary) = progress::show(|progress| search.count(progress))?;
        outputs.finish(summary.status, |printer| printer.count(total, &summary))?;
        let exit = self.common.conclude(&search.method.name(), &summary);
        Ok(if total.is_some() { Exit::Solved } else { exit })
    }
}
