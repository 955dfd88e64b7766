//! Counting solutions.

use super::depth_first::DepthFirst;
use super::enumerate::{Tally, count};
use super::textbook::{Textbook, Translation};
use super::{Count, Method, Solver, Stats};
use crate::model::{Error, Purpose};

impl Solver<'_> {
    /// Counts the solutions, whatever their objective.
    pub fn count(&self) -> Result<Count, Error> {
        let options = &self.options;
        if options.method == Method::Learn {
            let mut solutions = self.solutions()?;
            let total = solutions.by_ref().count() as u64;
            let stopped = solutions.stopped();
            let total = stopped.is_none().then_some(total);
            return Ok(Count { total, stopped, stats: solutions.stats() });
        }
        let job = self.prepare(Purpose::Enumerate)?;
        let Tally { total, stats } = match Translation::of(&job)? {
            Some(translation) => {
                count(options.threads, || Ok(Textbook::new(&job, &translation, ())))
            }
            None => count(options.threads, || DepthFirst::new(&job, ())),
        }?;
        let stats = Stats { time: job.budget.started.elapsed(), ..stats };
        Ok(Count { total: total.ok(), stopped: total.err(), stats })
    }
}
