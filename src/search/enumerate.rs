//! What the depth-first searches have in common, and how threads share a count: they take disjoint
//! prefixes of the tree from one shared search.

use std::sync::Mutex;

use super::outcome::Stats;
use super::policy::PREFIXES_PER_THREAD;
use crate::engine::Limit;
use crate::model::Error;
use crate::threads::on_threads;

pub trait Enumerate {
    /// A node of the tree.
    type Prefix;

    /// Moves to the next solution, and returns false if there is none.
    fn advance(&mut self) -> Result<bool, Limit>;

    /// In place of `advance`: moves to the next of about `breadth` nodes that cover the tree.
    fn next_prefix(&mut self, breadth: u64) -> Result<Option<Self::Prefix>, Limit>;

    /// Begins again, and looks only below a node that another search of the same model gave.
    fn enter(&mut self, prefix: Self::Prefix) -> Result<(), Limit>;

    fn stats(&self) -> Stats;
}

/// The number of solutions, or what stopped the count, with the effort.
pub struct Tally {
    pub total: Result<u64, Limit>,
    pub stats: Stats,
}

pub fn count<S: Enumerate + Send>(
    threads: usize,
    new_search: impl Fn() -> Result<S, Error> + Sync,
) -> Result<Tally, Error> {
    let mut root = new_search()?;
    if threads == 1 {
        return Ok(Tally { total: count_below(&mut root), stats: root.stats() });
    }
    // Once a limit has stopped the shared search, it must not be advanced again.
    let shared = Mutex::new((root, Ok(())));
    let next_prefix = || {
        let (root, running) = &mut *shared.lock().expect("no search panicked");
        (*running)?;
        root.next_prefix(PREFIXES_PER_THREAD * threads as u64)
            .inspect_err(|&limit| *running = Err(limit))
    };
    let count_share = |search: &mut S| {
        let mut total = 0;
        while let Some(prefix) = next_prefix()? {
            search.enter(prefix)?;
            total += count_below(search)?;
        }
        Ok(total)
    };
    let shares = on_threads(threads, |_| {
        new_search()
            .map(|mut search| Tally { total: count_share(&mut search), stats: search.stats() })
    });
    let (root, _) = shared.into_inner().expect("no search panicked");
    let mut whole = Tally { total: Ok(0), stats: root.stats() };
    for share in shares {
        let Tally { total, stats } = share?;
        whole.total = whole.total.and_then(|sum| Ok(sum + total?));
        whole.stats += stats;
    }
    Ok(whole)
}

fn count_below(search: &mut impl Enumerate) -> Result<u64, Limit> {
    let mut total = 0;
    while search.advance()? {
        total += 1;
    }
    Ok(total)
}
