//! Methods side by side, and counts over a range of sizes.

use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::ValueEnum;
use csp::{Limit, Stats, Status};
use serde_json::Value;

use super::Queens;
use crate::cli::output::conclude_file;
use crate::cli::progress::Progress;
use crate::cli::{Exit, is_closed_pipe, stop_on_signal};
use csp::Limits;
use csp::io::report::{OutputFile, Summary};
use csp::queens::board::Board;
use csp::queens::print::Format;
use csp::queens::search::Method;

/// For each method of a comparison, unless a limit is given.
const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(5);

/// Rows that are printed as they come, and kept for JSON and for files.
struct Table {
    is_json: bool,
    files: Vec<(OutputFile, bool)>,
    text: String,
    rows: Vec<Value>,
    overall: Summary,
}

impl Table {
    fn open(args: &Queens, header: String) -> Result<Self> {
        let inputs = Vec::from_iter(args.board.as_deref());
        let formats = [("txt", false), ("json", true)];
        let mut table = Table {
            is_json: args.format == Some(Format::Json),
            files: OutputFile::open_all_by_extension(&args.common.output, &formats, &inputs)?,
            text: String::new(),
            rows: vec![],
            overall: Summary::of_search(false, None, Stats::default()),
        };
        table.print(header).map(|()| table)
    }

    fn print(&mut self, line: String) -> Result<()> {
        self.text += &format!("{line}\n");
        match if self.is_json { Ok(()) } else { writeln!(io::stdout(), "{line}") } {
            Err(error) if is_closed_pipe(&error) && !self.files.is_empty() => Ok(()),
            printed => Ok(printed?),
        }
    }

    fn add(
        &mut self,
        line: String,
        n: usize,
        method: Method,
        count: Option<u128>,
        summary: &Summary,
    ) -> Result<()> {
        let mut row = summary.json();
        row.extend([("n".into(), n.into()), ("method".into(), method.name().into())]);
        // No board with 2⁶⁴ solutions can be counted in one run.
        row.extend(count.map(|count| ("count".into(), u64::try_from(count).ok().into())));
        self.rows.push(row.into());
        self.overall.stats += summary.stats;
        self.print(line)
    }

    fn finish(self, key: &str) -> Result<Summary> {
        let mut object = self.overall.json();
        object.insert(key.into(), self.rows.into());
        let json = format!("{}\n", Value::from(object));
        for (mut file, is_json) in self.files {
            file.write_all(if is_json { &json } else { &self.text }.as_bytes())?;
            conclude_file(file, self.overall.status != csp::Status::Unknown)?;
        }
        if self.is_json {
            io::stdout().write_all(json.as_bytes())?;
        }
        Ok(self.overall)
    }
}

impl Queens {
    pub(super) fn tabulate_sizes(
        &self,
        sizes: RangeInclusive<usize>,
        limits: &Limits,
    ) -> Result<Exit> {
        let largest = Board::empty(*sizes.end());
        // A run that stops at once finds out whether the method takes the largest board.
        let no_time = Limits { deadline: Some(Instant::now()), ..limits.clone() };
        self.search(self.method(&largest), &largest, &no_time)?.count(None, &|_| {})?;
        let header = format!(
            "{:>3}  {:>16}  {:9}  {:>14}  {:>6}  {:>10}",
            "N", "solutions", "method", "nodes", "growth", "time"
        );
        let (mut table, mut previous) = (Table::open(self, header)?, None);
        stop_on_signal(limits);
        for n in sizes {
            let board = Board::empty(n);
            let search = self.search(self.method(&board), &board, limits)?;
            let (total, summary) = Progress::bar(|progress| search.count(None, progress))?;
            (table.overall.status, table.overall.stopped) = (Status::Feasible, summary.stopped);
            let Some(total) = total else {
                table.overall.status = Status::Unknown;
                break;
            };
            let (method, nodes, seconds) =
                (search.method, summary.stats.nodes, summary.stats.time.as_secs_f64());
            let comparable = previous
                .replace((method, nodes))
                .filter(|&(same, fewer)| same == method && fewer > 0);
            let growth = comparable
                .map_or(String::new(), |(_, fewer)| format!("×{:.1}", nodes as f64 / fewer as f64));
            let line = format!(
                "{n:3}  {total:16}  {:9}  {nodes:14}  {growth:>6}  {seconds:8.4} s",
                method.name()
            );
            table.add(line, n, method, Some(total), &summary)?;
        }
        Ok(self.common.conclude(&self.method.name(), &table.finish("counts")?))
    }

    pub(super) fn compare_methods(&self, board: &Board, limits: &Limits) -> Result<Exit> {
        let header = format!(
            "{:9}  {:>12}  {:>14}  {:>14}  {:>10}",
            "method", "solutions", "nodes", "failures", "time"
        );
        let mut table = Table::open(self, header)?;
        (table.overall.status, table.overall.stopped) = (Status::Unknown, None);
        stop_on_signal(limits);
        for &method in &Method::value_variants()[1..] {
            let allowed =
                self.common.time_limit.or(limits.work.is_none().then_some(DEFAULT_TIME_LIMIT));
            let limits = Limits {
                deadline: allowed.and_then(|time| Instant::now().checked_add(time)),
                ..limits.clone()
            };
            let run = self.search(method, board, &limits).and_then(|search| {
                if self.wanted() == u64::MAX {
                    return search.count(None, &|_| {});
                }
                let mut found = 0;
                let summary = self.find(&search, |_| {
                    found += 1;
                    Ok(())
                })?;
                Ok((summary.stopped.is_none().then_some(found), summary))
            });
            // A method that does not suit the job has no row.
            let Ok((found, summary)) = run else { continue };
            let Stats { nodes, failures, time } = summary.stats;
            let shown = found.map_or("stopped".to_owned(), |found| found.to_string());
            let failures = method.on_engine().map_or("-".to_owned(), |_| failures.to_string());
            let line = format!(
                "{:9}  {shown:>12}  {nodes:14}  {failures:>14}  {:8.4} s",
                method.name(),
                time.as_secs_f64()
            );
            table.add(line, board.n, method, found, &summary)?;
            if found.is_some() {
                table.overall.status = summary.status;
            }
            if summary.stopped == Some(Limit::Cancelled) {
                table.overall.stopped = summary.stopped;
                break;
            }
        }
        let exit = self.common.conclude("each in turn", &table.finish("methods")?);
        Ok(if self.count && exit == Exit::NoSolution { Exit::Solved } else { exit })
    }
}
