//! Listing solutions one at a time.

use std::time::Instant;

use super::depth_first::DepthFirst;
use super::enumerate::Enumerate;
use super::learning::Learner;
use super::textbook::{Textbook, Translation};
use super::{Method, Observer, Solver, Stats};
use crate::engine::Limit;
use crate::model::{Error, Purpose, Solution};

impl<'a> Solver<'a> {
    /// Every solution once, whatever its objective. The search runs as the iterator is advanced.
    ///
    /// ```
    /// # use csp::*;
    /// # let mut model = Model::new();
    /// let x = model.int([2, 3, 5]);
    /// let values = Vec::from_iter(model.solver().solutions()?.map(|solution| solution[x]));
    /// assert_eq!(values, [2, 3, 5]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn solutions(&self) -> Result<Solutions<'a>, Error> {
        self.observe(())
    }

    /// Like [`solutions`](Self::solutions), and tells `observer` of each step. A learning search
    /// has no such steps, and tells nothing.
    ///
    /// ```
    /// # use csp::*;
    /// # let mut model = Model::new();
    /// let x = model.int(1..=2);
    /// let mut events = vec![];
    /// model.solver().observe(|event, _: &State| events.push(event))?.next();
    /// assert_eq!(events, [Event::Assign(x, 1), Event::Solution]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn observe<O: Observer>(&self, observer: O) -> Result<Solutions<'a, O>, Error> {
        let job = self.prepare(Purpose::Enumerate)?;
        let driver = if self.options.method == Method::Learn {
            Driver::Learning(Box::new(Learner::new(&job, job.for_learning()?, 0)))
        } else if let Some(translation) = Translation::of(&job)? {
            let search = Textbook::new(&job, &translation, observer);
            Driver::Textbook(Box::new(search))
        } else {
            Driver::DepthFirst(Box::new(DepthFirst::new(&job, observer)?))
        };
        Ok(Solutions { driver, stopped: None, started: job.budget.started })
    }
}

/// A lazy iterator over solutions. When it ends, [`stopped`](Self::stopped) tells whether it
/// had listed them all.
pub struct Solutions<'a, O = ()> {
    driver: Driver<'a, O>,
    stopped: Option<Limit>,
    started: Instant,
}

enum Driver<'a, O> {
    Textbook(Box<Textbook<'a, O>>),
    DepthFirst(Box<DepthFirst<'a, O>>),
    Learning(Box<Learner<'a>>),
}

impl<O> Solutions<'_, O> {
    /// The limit that ended the list early, if any.
    pub fn stopped(&self) -> Option<Limit> {
        self.stopped
    }

    /// The effort so far.
    pub fn stats(&self) -> Stats {
        let stats = match &self.driver {
            Driver::Textbook(search) => search.effort(),
            Driver::DepthFirst(search) => search.stats,
            Driver::Learning(search) => search.stats,
        };
        Stats { time: self.started.elapsed(), ..stats }
    }
}

impl<O: Observer> Iterator for Solutions<'_, O> {
    type Item = Solution;

    fn next(&mut self) -> Option<Solution> {
        if self.stopped.is_some() {
            return None;
        }
        let found = match &mut self.driver {
            Driver::Textbook(search) => {
                search.advance().map(|more| more.then(|| search.solution()))
            }
            Driver::DepthFirst(search) => {
                search.advance().map(|more| more.then(|| search.solution()))
            }
            Driver::Learning(search) => search.next_solution(),
        };
        self.stopped = found.as_ref().err().copied();
        found.ok()?
    }
}
