//! `csp queens --check`.

use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::json;

use crate::cli::Exit;
use crate::cli::output::print_verdict;
use csp::queens::board::{Board, squares};
use csp::queens::check::{Checker, MAX_FAULTS};
use csp::queens::read::{Layout, Reader};

/// Checks each solution against `board`, or else against the empty board of the first one's size.
pub fn judge(path: &Path, mut board: Option<Board>, as_json: bool) -> Result<Exit> {
    let (mut reader, mut checker) = (Reader::open(path)?, None);
    let (mut checked, mut invalid, mut faults) = (0_u64, 0_u64, vec![]);
    while let Some(layout) = reader.next_layout()? {
        let size = match &layout {
            Layout::List(columns) => columns.len(),
            Layout::Grid(grid) => grid.n,
        };
        let board = board.get_or_insert_with(|| Board::empty(size));
        let found = if size == board.n {
            let checker = checker.get_or_insert_with(|| Checker::new(size));
            match &layout {
                Layout::List(columns) => {
                    checker.faults(board, squares(columns.iter().map(|&c| c as usize)))
                }
                Layout::Grid(grid) => checker.faults(board, grid.queens.iter().copied()),
            }
        } else {
            vec![format!("it has {size} rows, not {}", board.n)]
        };
        checked += 1;
        invalid += u64::from(!found.is_empty());
        let room = MAX_FAULTS - faults.len();
        faults.extend(found.iter().take(room).map(|fault| format!("solution {checked}: {fault}")));
    }
    ensure!(checked > 0, reader.error(1, "there is no solution in the file"));
    let n = board.map_or(0, |board| board.n);
    let report = match (invalid, checked) {
        _ if as_json => {
            let status = if invalid == 0 { "feasible" } else { "infeasible" };
            json!({ "status": status, "checked": checked, "invalid": invalid, "faults": faults })
                .to_string()
        }
        (0, 1) => format!("The solution is valid, for N = {n}."),
        (0, _) => format!("All {checked} solutions are valid, for N = {n}."),
        _ => format!("Not valid: {invalid} of {checked}.\n  {}", faults.join("\n  ")),
    };
    print_verdict(&report, invalid == 0)?;
    Ok(if invalid == 0 { Exit::Solved } else { Exit::NoSolution })
}
