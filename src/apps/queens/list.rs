//! Lists the solutions of an empty board in order, by the bit-mask search.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread;

use anyhow::Result;
use csp::Limit;

use super::count::bitmask::{self, Solutions};
use crate::apps::limits::Limits;
use crate::threads::on_threads;

/// A thread fills this many last rows at a time, which takes some tens of microseconds.
const ROWS_IN_A_PIECE: usize = 11;
const PIECES_PER_THREAD: usize = 100;
/// Smaller boards are listed at once, and on larger ones nearly all pieces are dead ends.
const SHARED_SIZES: std::ops::RangeInclusive<usize> = 13..=22;

/// Returns the limit that stopped it, if any, and the queens placed.
pub fn list(
    n: usize,
    limits: &Limits,
    mut visit: impl FnMut(&[usize]) -> ControlFlow<()>,
) -> Result<(Option<Limit>, u64)> {
    let (mut solutions, mut stopped) = (bitmask::solutions(n)?, None);
    if limits.threads == 1 || limits.work.is_some() || !SHARED_SIZES.contains(&n) {
        let mut is_stopped = |work| {
            stopped = limits.reached(work);
            stopped.is_some()
        };
        while solutions
            .next_unless(&mut is_stopped)
            .map(&mut visit)
            .is_some_and(|flow| flow.is_continue())
        {}
        return Ok((stopped, solutions.work()));
    }
    thread::scope(|scope| {
        let (sender, batches) = sync_channel(1);
        let prefixes = solutions.prefixes(n - ROWS_IN_A_PIECE);
        let search =
            thread::Builder::new().spawn_scoped(scope, || search(prefixes, limits, sender))?;
        let _ = batches
            .into_iter()
            .flatten()
            .try_for_each(|piece: Vec<usize>| piece.chunks(n).try_for_each(&mut visit));
        Ok(search.join().expect("the search did not panic"))
    })
}

/// Sends batches of pieces, each with the columns of its solutions, for as long as they are taken.
fn search(
    mut prefixes: Solutions,
    limits: &Limits,
    sender: SyncSender<Vec<Vec<usize>>>,
) -> (Option<Limit>, u64) {
    let mut placed = 0;
    loop {
        let next = || prefixes.next_unless(|_| false).is_some().then(|| prefixes.completions());
        let pieces =
            Vec::from_iter(std::iter::from_fn(next).take(PIECES_PER_THREAD * limits.threads));
        let taken = AtomicUsize::new(0);
        let complete = |place: usize| {
            let (mut piece, mut columns) = (pieces.get(place)?.clone(), vec![]);
            while let Some(solution) = piece.next_unless(|_| false) {
                columns.extend(solution);
            }
            Some((place, columns, piece.work()))
        };
        let share =
            |_| Vec::from_iter(std::iter::from_fn(|| complete(taken.fetch_add(1, Relaxed))));
        let mut done = Vec::from_iter(on_threads(limits.threads, share).into_iter().flatten());
        done.sort_unstable_by_key(|piece| piece.0);
        placed += done.iter().map(|piece| piece.2).sum::<u64>();
        let is_over = done.is_empty()
            || sender.send(done.into_iter().map(|piece| piece.1).collect()).is_err();
        let stopped = if is_over { None } else { limits.reached(0) };
        if is_over || stopped.is_some() {
            return (stopped, placed + prefixes.work());
        }
    }
}
