//! Runs a model on the solver in `forward_checking`, with the solver's options and limits.

mod problem;

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use fastrand::Rng;

use super::branching::Brancher;
use super::budget::Budget;
use super::enumerate::Enumerate;
use super::exchange::{Exchange, NO_SOLUTION};
use super::forward_checking::{Guide, Search, Step};
use super::job::Job;
use super::observer::{Event, Observer, State};
use super::options::Method;
use super::outcome::Stats;
use crate::engine::Limit;
use crate::model::{Model, Solution, Var};
pub use problem::Translation;

/// Without tests, whose cost is unknown, this many steps take only microseconds.
const STEPS_BETWEEN_POLLS: u32 = 256;

pub struct Textbook<'a, O> {
    search: Search,
    guide: Supervisor<'a, O>,
}

struct Supervisor<'a, O> {
    model: &'a Model,
    /// By variable: what its value 0 stands for.
    least: Arc<[i64]>,
    brancher: Brancher,
    /// Every variable below this one has a value.
    first_open: usize,
    /// The number of choices at which the search stops.
    max_depth: usize,
    rng: Option<Rng>,
    budget: Budget,
    steps_between_polls: u32,
    steps_to_poll: u32,
    observer: O,
    stats: Stats,
}

impl<O> Textbook<'_, O> {
    pub fn effort(&self) -> Stats {
        self.guide.stats
    }
}

impl<'a, O: Observer> Textbook<'a, O> {
    pub fn new(job: &Job<'a>, translation: &Translation, observer: O) -> Self {
        let Job { model, options, budget, .. } = job;
        let Translation { problem, least, .. } = translation;
        // Several constraints may join the same two variables.
        let neighbours = |var: usize| {
            let own = &problem.variables[var];
            own.differences.chunk_by(|a, b| a.other == b.other).count() + own.tests.len()
        };
        let guide = Supervisor {
            model,
            least: least.clone(),
            brancher: Brancher::new(options.order, model.projected_variables(), neighbours),
            first_open: 0,
            max_depth: usize::MAX,
            rng: options.seed.map(Rng::with_seed),
            budget: budget.clone(),
            steps_between_polls: if problem.tests.is_empty() { STEPS_BETWEEN_POLLS } else { 1 },
            steps_to_poll: 1,
            observer,
            stats: Stats::default(),
        };
        let search = Search::new(problem.clone(), options.method == Method::Forward);
        Textbook { search, guide }
    }

    /// The solution at which `advance` stopped.
    pub fn solution(&self) -> Solution {
        let values = self.search.values.iter().flatten().zip(self.guide.least.iter());
        self.guide.model.confirm(values.map(|(&value, least)| least + value as i64).collect())
    }

    /// Branch and bound: each solution lowers the cutoff for the rest of the search.
    pub fn optimise(
        &mut self,
        translation: &Translation,
        exchange: &Exchange,
    ) -> Result<(), Limit> {
        while exchange.cost_bound() < exchange.best_cost() {
            if self.search.advance(&mut self.guide)? {
                exchange.accept(self.solution());
                translation.cutoff.store(exchange.best_cost(), Relaxed);
                // Only another value for one of the cost's variables can do better.
                self.search.abandon(|var| translation.cost_scope.binary_search(&var).is_err());
                self.guide.first_open = 0;
            } else {
                exchange.raise_bound(NO_SOLUTION);
            }
        }
        Ok(())
    }
}

impl<O: Observer> Enumerate for Textbook<'_, O> {
    type Prefix = Search;

    fn advance(&mut self) -> Result<bool, Limit> {
        // Other values for helper variables would only repeat the last solution.
        let projected = self.guide.model.projected_variables();
        self.search.abandon(|var| var >= projected);
        self.guide.first_open = self.guide.first_open.min(projected);
        let is_found = self.search.advance(&mut self.guide)?;
        if is_found {
            self.guide.notify(Event::Solution, &self.search);
        }
        Ok(is_found)
    }

    fn next_prefix(&mut self, breadth: u64) -> Result<Option<Search>, Limit> {
        if self.guide.max_depth == usize::MAX {
            let sizes = &self.search.sizes[..self.guide.model.projected_variables()];
            let mut nodes = 1;
            let is_too_few = |&&size: &&usize| {
                let was_too_few = nodes < breadth;
                nodes = nodes.saturating_mul(size as u64);
                was_too_few
            };
            self.guide.max_depth = sizes.iter().take_while(is_too_few).count();
        }
        Ok(self.search.advance(&mut self.guide)?.then(|| self.search.subtree()))
    }

    fn enter(&mut self, prefix: Search) -> Result<(), Limit> {
        self.search = prefix;
        self.guide.first_open = 0;
        Ok(())
    }

    fn stats(&self) -> Stats {
        self.effort()
    }
}

impl<O: Observer> Supervisor<'_, O> {
    #[inline]
    fn notify(&mut self, event: Event, search: &Search) {
        let least = &self.least;
        let remaining = |index: usize| -> Box<dyn Iterator<Item = i64> + '_> {
            let var = index - 1;
            let shifted = move |value: usize| least[var] + value as i64;
            match search.values[var] {
                Some(value) => Box::new(std::iter::once(shifted(value))),
                None => Box::new(search.domains[var].ones().map(shifted)),
            }
        };
        self.observer.observe(event, &State { model: self.model, remaining: &remaining });
    }

    /// Helper variables have no events.
    #[inline]
    fn notify_of(
        &mut self,
        event: fn(Var, i64) -> Event,
        var: usize,
        value: usize,
        search: &Search,
    ) {
        if var < self.model.projected_variables() {
            self.notify(
                event(self.model.variable(var + 1), self.least[var] + value as i64),
                search,
            );
        }
    }

    #[inline]
    fn count_failure(&mut self, culprits: [usize; 2]) {
        self.stats.failures += 1;
        culprits.into_iter().for_each(|var| self.brancher.blame(var));
    }

    #[inline]
    fn count_node(&mut self) -> Result<(), Limit> {
        self.budget.spend(1)?;
        self.stats.nodes += 1;
        Ok(())
    }
}

impl<O: Observer> Guide for Supervisor<'_, O> {
    type Stop = Limit;

    #[inline]
    fn choose(&mut self, search: &Search) -> Option<usize> {
        if search.depth() == self.max_depth {
            return None;
        }
        let open_size = |var: usize| search.values[var].is_none().then(|| search.sizes[var] as u64);
        let chosen = self.brancher.choose(self.first_open..search.values.len(), open_size)?;
        self.first_open = chosen.first_open;
        Some(chosen.var)
    }

    /// With a seed, it starts at a random value, and goes round.
    #[inline]
    fn order(&mut self, values: &mut [usize]) {
        if let Some(rng) = &mut self.rng {
            let start = rng.u64(values[0] as u64..=values[values.len() - 1] as u64);
            values.rotate_left(values.partition_point(|&value| (value as u64) < start));
        }
    }

    #[inline]
    fn observe(&mut self, step: Step, search: &Search) -> Result<(), Limit> {
        self.steps_to_poll -= 1;
        if self.steps_to_poll == 0 {
            self.steps_to_poll = self.steps_between_polls;
            self.budget.interrupt.check()?;
        }
        match step {
            Step::Assign { var, value } => {
                self.count_node()?;
                self.notify_of(Event::Assign, var, value, search);
            }
            Step::DeadEnd { var, value, emptied } => {
                self.count_failure([var, emptied]);
                self.count_node()?;
                self.notify_of(Event::Assign, var, value, search);
                let is_projected = emptied < self.model.projected_variables();
                let emptied = is_projected.then(|| self.model.variable(emptied + 1));
                self.notify(Event::DeadEnd(emptied), search);
            }
            Step::Reject { var, value, other } => {
                self.count_failure([var, other]);
                self.notify_of(Event::Reject, var, value, search);
            }
            Step::Backtrack { var, value } => {
                self.first_open = self.first_open.min(var);
                self.notify_of(Event::Backtrack, var, value, search);
            }
        }
        Ok(())
    }
}
