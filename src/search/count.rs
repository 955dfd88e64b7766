//! Counting solutions. Threads take disjoint prefixes of the search tree from one shared search.

use std::sync::Mutex;

use super::budget::Budget;
use super::depth_first::DepthFirst;
use super::{Count, Method, Solver, Stats};
use crate::engine::{Limit, Lit};
use crate::model::{Error, Purpose};
use crate::threads::on_threads;

/// Subtrees differ greatly in size, so each thread needs many to finish with the others.
const PREFIXES_PER_THREAD: u64 = 200;

impl<'a> Solver<'a> {
    /// Counts the solutions, whatever their objective.
    pub fn count(&self) -> Result<Count, Error> {
        if self.method == Method::Learn {
            let mut solutions = self.solutions()?;
            let (total, stopped) = (solutions.by_ref().count() as u64, solutions.stopped());
            return Ok(Count {
                total: stopped.is_none().then_some(total),
                stopped,
                stats: solutions.stats(),
            });
        }
        let budget = self.budget();
        let mut root = self.counter(&budget)?;
        let (total, mut stats) = match root.restart(Lit::TRUE, &[]) {
            Ok(()) if self.threads > 1 => self.count_on_threads(root, &budget)?,
            started => (started.and_then(|()| count_below(&mut root)), root.stats),
        };
        stats.time = budget.started.elapsed();
        Ok(Count { total: total.ok(), stopped: total.err(), stats })
    }

    fn counter(&self, budget: &Budget) -> Result<DepthFirst<'a, ()>, Error> {
        Ok(DepthFirst::new(self, self.lower(false, Purpose::Enumerate, budget)?, budget, ()))
    }

    fn count_on_threads(
        &self,
        root: DepthFirst<()>,
        budget: &Budget,
    ) -> Result<(Result<u64, Limit>, Stats), Error> {
        let breadth = PREFIXES_PER_THREAD * self.threads as u64;
        // Once a limit has stopped the shared search, it must not be advanced again.
        let shared = Mutex::new((root, Ok(true)));
        let next_prefix = || {
            let (root, more) = &mut *shared.lock().expect("no search panicked");
            *more = more.and_then(|_| root.advance_to_breadth(breadth));
            more.map(|more| more.then(|| root.path().to_vec()))
        };
        let count_share = |search: &mut DepthFirst<()>| {
            let mut total = 0;
            while let Some(prefix) = next_prefix()? {
                search.restart(Lit::TRUE, &prefix)?;
                total += count_below(search)?;
            }
            Ok(total)
        };
        let shares = on_threads(self.threads, |_| {
            self.counter(budget).map(|mut search| (count_share(&mut search), search.stats))
        });
        let mut stats = shared.lock().expect("no search panicked").0.stats;
        let mut total = Ok(0);
        for share in shares {
            let (count, effort): (Result<u64, Limit>, Stats) = share?;
            total = total.and_then(|total| Ok(total + count?));
            stats += effort;
        }
        Ok((total, stats))
    }
}

fn count_below(search: &mut DepthFirst<()>) -> Result<u64, Limit> {
    let mut total = 0;
    while search.advance()? {
        total += 1;
    }
    Ok(total)
}
