//! `csp queens`.

mod args;
mod outputs;

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Result, ensure};
use csp::io::{Format, OutputFile};
use csp::queens::{self, Board, Effort, Outcome, Search, Shard, Table, Verdict};
use csp::{Limits, Status};

use super::Exit;
use super::output::{conclude_file, is_closed_pipe, note, save_and_print};
use super::progress::Progress;
use super::signals::stop_on_signal;
pub use args::Queens;
use outputs::Outputs;

impl Queens {
    pub(super) fn run(&self) -> Result<Exit> {
        let limits = self.common.limits();
        let board = self.read_board()?;
        if let Some(path) = &self.check {
            return self.judge(path, board.as_ref());
        }
        let board = board.expect("the parser requires N or a board");
        let request = self.request();
        if let Some(sizes) = &self.n
            && sizes.start() < sizes.end()
        {
            let table = Table::of_sizes(sizes.clone(), &request, &limits)?;
            return self.tabulate(table, self.method.name(), &limits);
        }
        if self.compare {
            let table = Table::of_methods(&board, &request, &limits)?;
            return self.tabulate(table, "each in turn", &limits);
        }
        let search = Search::new(&board, &request, &limits)?;
        let mut outputs = Outputs::open(self, &search)?;
        stop_on_signal(&limits);
        if self.trace {
            outputs.trace(&search)?;
        }
        if search.may_take_hours() {
            note(
                "On a board this large, lexicographic order can take hours. --seed 1 gives any order, at once.",
            );
        }
        let mut outcome = if self.count {
            with_progress(|report| search.run_with(|_| Ok(()), report))?
        } else {
            // As an `io::Error`, a closed pipe is still known for one.
            search.run(|solution| outputs.solution(solution)).map_err(io::Error::from)?
        };
        if outcome.summary.status == Status::Infeasible {
            self.explain(&board, &mut outcome, &limits)?;
        }
        let is_finished = outcome.summary.stopped.is_none();
        if is_finished && let Some(Shard { index, of }) = self.shard {
            note(format_args!(
                "Shard {index} of {of} is done. A run without --shard prints the total."
            ));
        }
        outputs.finish(&outcome)?;
        let exit = self.common.conclude(outcome.method.name(), &outcome.summary);
        Ok(if self.count && is_finished { Exit::Solved } else { exit })
    }

    /// `None` only for `--check` without a size.
    fn read_board(&self) -> Result<Option<Board>> {
        let (first, last) = self.n.clone().map(|sizes| sizes.into_inner()).unzip();
        let has_givens = self.board.is_some() || !self.place.is_empty() || !self.block.is_empty();
        let is_plain_count = self.count && !has_givens && !self.compare && self.state.is_none();
        ensure!(
            first == last || is_plain_count,
            "a range of N needs --count, without given squares, --compare or --state"
        );
        let board = match (&self.board, first) {
            (Some(path), _) => Board::read(path)?,
            (None, Some(n)) => Board::new(n)?,
            (None, None) => {
                ensure!(!has_givens, "--place and --block need N");
                return Ok(None);
            }
        };
        ensure!(
            first.is_none_or(|n| n == board.n()),
            "the board file is {0}×{0}, which is not the N given",
            board.n()
        );
        Ok(Some(board.with(&self.place, &self.block)?))
    }

    fn judge(&self, path: &Path, board: Option<&Board>) -> Result<Exit> {
        let verdict = Verdict::of_file(path, board)?;
        let is_valid = verdict.is_valid();
        save_and_print([], self.printed_format(), is_valid, |format, out| {
            Ok(verdict.write(format, out)?)
        })?;
        Ok(if is_valid { Exit::Solved } else { Exit::NoSolution })
    }

    /// Gives the verdict at once, and then looks for the conflict.
    fn explain(&self, board: &Board, outcome: &mut Outcome, limits: &Limits) -> Result<()> {
        if !board.is_empty() {
            note("This board has no completion.");
        } else if !self.count {
            note(format_args!("There is no solution for N = {}.", board.n()));
        }
        let effort = if self.explain { Effort::UntilMinimal } else { Effort::Quick };
        if let Some(conflict) = outcome.explain(effort, limits)? {
            note(conflict);
            if conflict.more_effort_helps {
                note("Add --explain to go on until the set is minimal.");
            }
        }
        Ok(())
    }

    /// Prints text as the rows come, and JSON at the end.
    fn tabulate(&self, mut table: Table, method: &str, limits: &Limits) -> Result<Exit> {
        let files = OutputFile::open_all(&self.common.output, &Table::FORMATS, &self.inputs())?;
        let is_json = self.printed_format() == Format::Json;
        let print = |line: &str| {
            let printed = if is_json { Ok(()) } else { writeln!(io::stdout(), "{line}") };
            match printed {
                Err(error) if is_closed_pipe(&error) && !files.is_empty() => Ok(()),
                printed => printed,
            }
        };
        print(&table.header())?;
        stop_on_signal(limits);
        while let Some(line) = with_progress(|report| table.next_line(report))? {
            print(&line)?;
        }
        for (mut file, format) in files {
            table.write(format, &mut file)?;
            conclude_file(file, table.summary().status != Status::Unknown)?;
        }
        if is_json {
            table.write(Format::Json, io::stdout())?;
        }
        let exit = self.common.conclude(method, table.summary());
        Ok(if self.count && exit == Exit::NoSolution { Exit::Solved } else { exit })
    }
}

/// Runs a count, and shows its news.
fn with_progress<T>(count: impl FnOnce(&(dyn Fn(queens::Progress) + Sync)) -> T) -> T {
    Progress::bar(|draw| {
        count(&|news| match news {
            queens::Progress::Done(fraction) => draw(fraction),
            queens::Progress::Resumed(queens::Parts { all, recorded, wanted, damaged }) => {
                if damaged > 0 {
                    note(format_args!("Damaged records are ignored: {damaged}."));
                }
                note(format_args!(
                    "Parts: {all} in all, {recorded} recorded, {wanted} to count now."
                ));
            }
        })
    })
}
