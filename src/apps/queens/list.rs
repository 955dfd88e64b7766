//! Lists the solutions of an empty board in order, by the bit-mask search.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread;

use anyhow::Result;

use super::count::bitmask::{self, Solutions};
use crate::apps::limits::Limits;
use crate::apps::meter::Meter;
use crate::threads::on_threads;

/// A thread fills this many last rows at a time, which takes some tens of microseconds.
const ROWS_IN_A_PIECE: usize = 11;
const PIECES_PER_THREAD: usize = 100;
/// Smaller boards are listed at once, and on larger ones nearly all pieces are dead ends.
const SHARED_SIZES: std::ops::RangeInclusive<usize> = 13..=22;

/// The meter gets the queens placed.
pub fn list(
    n: usize,
    limits: &Limits,
    meter: &Meter,
    mut visit: impl FnMut(&[usize]) -> ControlFlow<()>,
) -> Result<()> {
    let mut solutions = bitmask::solutions(n)?;
    let threads = limits.threads;
    if threads <= 1 || limits.work.is_some() || !SHARED_SIZES.contains(&n) {
        let is_stopped = |placed| meter.spend(placed - meter.work()).is_err();
        while let Some(columns) = solutions.next_unless(is_stopped) {
            if visit(columns).is_break() {
                break;
            }
        }
        meter.record(solutions.work() - meter.work());
        return Ok(());
    }
    thread::scope(|scope| {
        let (sender, batches) = sync_channel(1);
        let prefixes = solutions.prefixes(n - ROWS_IN_A_PIECE);
        let search = thread::Builder::new()
            .spawn_scoped(scope, || search(prefixes, threads, meter, sender))?;
        let _ = batches
            .into_iter()
            .flatten()
            .try_for_each(|piece: Vec<usize>| piece.chunks(n).try_for_each(&mut visit));
        search.join().expect("the search did not panic");
        Ok(())
    })
}

/// The solutions that begin with one prefix.
struct Piece {
    /// Among the prefixes of its batch.
    place: usize,
    /// Those of each solution in turn.
    columns: Vec<usize>,
    placed: u64,
}

/// Sends batches of pieces, each with the columns of its solutions, for as long as they are taken.
fn search(
    mut prefixes: Solutions,
    threads: usize,
    meter: &Meter,
    sender: SyncSender<Vec<Vec<usize>>>,
) {
    loop {
        let next = || prefixes.next_unless(|_| false).is_some().then(|| prefixes.completions());
        let searches = Vec::from_iter(std::iter::from_fn(next).take(PIECES_PER_THREAD * threads));
        let taken = AtomicUsize::new(0);
        let complete = |place: usize| {
            let mut search = searches.get(place)?.clone();
            let mut columns = vec![];
            while let Some(solution) = search.next_unless(|_| false) {
                columns.extend(solution);
            }
            Some(Piece { place, columns, placed: search.work() })
        };
        let share =
            |_| Vec::from_iter(std::iter::from_fn(|| complete(taken.fetch_add(1, Relaxed))));
        let mut pieces = Vec::from_iter(on_threads(threads, share).into_iter().flatten());
        pieces.sort_unstable_by_key(|piece| piece.place);
        meter.record(pieces.iter().map(|piece| piece.placed).sum());
        let batch = Vec::from_iter(pieces.into_iter().map(|piece| piece.columns));
        if batch.is_empty() || sender.send(batch).is_err() || meter.check().is_err() {
            return meter.record(prefixes.work());
        }
    }
}
