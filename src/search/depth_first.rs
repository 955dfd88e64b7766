//! Depth-first search on the engine: each choice is propagated to a fixpoint.

use fastrand::Rng;

use super::branching::Brancher;
use super::budget::Budget;
use super::declared::{Declared, Suggestion};
use super::enumerate::Enumerate;
use super::job::Job;
use super::observer::{Event, Observer, State};
use super::options::Order;
use super::outcome::Stats;
use crate::engine::{Engine, Halt, Limit, MAX_TRACKED_SPAN, Store};
use crate::literal::{Lit, View};
use crate::model::{Error, Model, Solution, Var};
use crate::propagators::{Loaded, Mapping};

/// A variable, the values that it is being tried with, and so the values still to try.
#[derive(Clone, Copy)]
pub struct Choice {
    var: usize,
    low: i64,
    high: i64,
    next: Next,
    /// Every variable below this one was already settled.
    first_open: usize,
    /// The product of the alternatives at this choice and those above it.
    breadth: u64,
}

#[derive(Clone, Copy)]
enum Next {
    /// Each later value, and then each value before this one, which was tried first.
    ValuesUntil(i64),
    /// The other half of a wide domain.
    Half(i64, i64),
    Nothing,
}

impl Choice {
    #[inline]
    fn advance(&mut self, store: &Store) -> Option<()> {
        match self.next {
            Next::ValuesUntil(first) => {
                let value = match store.next_value(self.var, self.low + 1) {
                    Some(later) if self.low >= first => later,
                    None if self.low < first => return None,
                    later => later
                        .or_else(|| store.next_value(self.var, store.min(View::of(self.var))))
                        .filter(|&value| value < first)?,
                };
                (self.low, self.high) = (value, value);
            }
            Next::Half(low, high) => (self.low, self.high, self.next) = (low, high, Next::Nothing),
            Next::Nothing => return None,
        }
        Some(())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Node {
    /// Nothing has been propagated yet.
    Root,
    /// Consistent, and still to be explored.
    Fresh,
    /// Failed, or explored.
    Spent,
}

pub struct DepthFirst<'a, O> {
    model: &'a Model,
    engine: Engine,
    mapping: Mapping,
    pub cost: View,
    /// The variables up to this one tell solutions apart.
    projected: usize,
    brancher: Brancher,
    declared: Declared,
    /// The choice at place `i` lives at level `i + 2`. Level 1 holds the assumption.
    path: Vec<Choice>,
    node: Node,
    rng: Option<Rng>,
    budget: Budget,
    observer: O,
    pub stats: Stats,
}

impl<O: Observer> Enumerate for DepthFirst<'_, O> {
    type Prefix = Vec<Choice>;

    fn advance(&mut self) -> Result<bool, Limit> {
        self.advance_to_breadth(u64::MAX)
    }

    fn next_prefix(&mut self, breadth: u64) -> Result<Option<Vec<Choice>>, Limit> {
        Ok(self.advance_to_breadth(breadth)?.then(|| self.path.clone()))
    }

    fn enter(&mut self, prefix: Vec<Choice>) -> Result<(), Limit> {
        self.restart(Lit::TRUE, &prefix)
    }

    fn stats(&self) -> Stats {
        self.stats
    }
}

impl<'a, O: Observer> DepthFirst<'a, O> {
    pub fn new(job: &Job<'a>, observer: O) -> Result<Self, Error> {
        let Loaded { engine, mapping, cost, mut branchings, .. } = job.for_depth_first()?;
        let options = &job.options;
        let projected = mapping.projected();
        if !matches!(options.order, Order::Auto | Order::Declared) {
            branchings.clear();
        }
        // A choice of a helper would list a solution twice.
        branchings.iter_mut().for_each(|own| own.items.retain(|view| view.var() <= projected));
        Ok(DepthFirst {
            model: job.model,
            brancher: Brancher::new(options.order, projected + 1, |var| engine.degree(var)),
            engine,
            mapping,
            cost,
            projected,
            declared: Declared::new(branchings, options.seed.unwrap_or(0)),
            path: vec![],
            node: Node::Root,
            rng: options.seed.map(Rng::with_seed),
            budget: job.budget.clone(),
            observer,
            stats: Stats::default(),
        })
    }

    /// Begins again from the root, looking only where `assumption` holds and below `prefix`.
    pub fn restart(&mut self, assumption: Lit, prefix: &[Choice]) -> Result<(), Limit> {
        self.path.clear();
        self.declared.forget_above(0);
        self.engine.backtrack(0);
        let result = self.engine.propagate().and_then(|()| {
            self.engine.store.push_level();
            self.engine.store.decide(assumption)?;
            self.engine.propagate()?;
            prefix.iter().try_for_each(|&choice| {
                self.path.push(Choice { next: Next::Nothing, ..choice });
                self.apply(choice)
            })
        });
        self.node = if Halt::survived(result)? { Node::Fresh } else { Node::Spent };
        Ok(())
    }

    /// Moves to the next solution, or to a node that is one of about `breadth` at its depth.
    fn advance_to_breadth(&mut self, breadth: u64) -> Result<bool, Limit> {
        if self.node == Node::Root {
            self.restart(Lit::TRUE, &[])?;
        }
        loop {
            if self.node == Node::Fresh {
                let reached = self.path.last().map_or(1, |choice| choice.breadth);
                let choice = if reached <= breadth { self.choose(reached) } else { None };
                let Some(choice) = choice else {
                    self.node = Node::Spent;
                    self.notify(Event::Solution);
                    // Other values for helper variables would only repeat this solution.
                    self.path.retain(|choice| choice.var <= self.projected);
                    return Ok(true);
                };
                self.path.push(choice);
            } else if !self.next_alternative() {
                return Ok(false);
            }
            self.node = self.try_last_choice()?;
        }
    }

    /// The solution at which `advance` stopped.
    pub fn solution(&self) -> Solution {
        self.model.confirm(self.mapping.values(&self.engine.store))
    }

    #[inline]
    fn choose(&mut self, breadth: u64) -> Option<Choice> {
        let from = self.path.last().map_or(1, |choice| choice.first_open);
        if !self.declared.is_empty()
            && let Some(choice) = self.choose_as_declared(from, breadth)
        {
            return Some(choice);
        }
        let store = &mut self.engine.store;
        let open_size = |var| Some(store.size(var)).filter(|&size| size > 1);
        let chosen = self.brancher.choose(from..store.variables(), open_size)?;
        store.work += chosen.work;
        let var = chosen.var;
        let (min, max) = (store.min(View::of(var)), store.max(View::of(var)));
        let size = store.size(var);
        let (low, high, next) = if size > MAX_TRACKED_SPAN as u64 {
            let middle = min + (max - min) / 2;
            match self.rng.as_mut().is_some_and(Rng::bool) {
                true => (middle + 1, max, Next::Half(min, middle)),
                false => (min, middle, Next::Half(middle + 1, max)),
            }
        } else {
            let first = match &mut self.rng {
                Some(rng) => store.next_value(var, rng.i64(min..=max))?,
                None => min,
            };
            (first, first, Next::ValuesUntil(first))
        };
        // Only the projected variables divide the work between threads.
        let ways = match next {
            _ if var > self.projected => 1,
            Next::ValuesUntil(_) => size,
            Next::Half(..) | Next::Nothing => 2,
        };
        let breadth = breadth.saturating_mul(ways);
        Some(Choice { var, low, high, next, first_open: chosen.first_open, breadth })
    }

    fn choose_as_declared(&mut self, first_open: usize, breadth: u64) -> Option<Choice> {
        let store = &mut self.engine.store;
        let Suggestion { var, low, high } =
            self.declared.decide(store, |var| self.brancher.weight(var))?;
        let view = View::of(var);
        let (min, max) = (store.min(view), store.max(view));
        let size = store.size(var);
        let is_one_value =
            low == high && size <= MAX_TRACKED_SPAN as u64 && store.contains(view, low);
        let (low, high, next, ways) = if high == max {
            (low, max, Next::Half(min, low - 1), 2)
        } else if is_one_value {
            (low, high, Next::ValuesUntil(low), size)
        } else {
            (min, high, Next::Half(high + 1, max), 2)
        };
        Some(Choice { var, low, high, next, first_open, breadth: breadth.saturating_mul(ways) })
    }

    /// Undoes choices until one has a value left to try.
    #[inline]
    fn next_alternative(&mut self) -> bool {
        while let Some(&choice) = self.path.last() {
            self.engine.backtrack(self.path.len());
            self.declared.forget_above(self.path.len());
            self.notify_of(choice, Event::Backtrack);
            if self.path.last_mut().and_then(|last| last.advance(&self.engine.store)).is_some() {
                return true;
            }
            self.path.pop();
        }
        false
    }

    #[inline]
    fn try_last_choice(&mut self) -> Result<Node, Limit> {
        let choice = self.path[self.path.len() - 1];
        let is_consistent = Halt::survived(self.apply(choice))?;
        self.budget.spend(1)?;
        self.stats.nodes += 1;
        self.notify_of(choice, Event::Assign);
        if is_consistent {
            return Ok(Node::Fresh);
        }
        self.stats.failures += 1;
        if self.brancher.counts_failures() {
            self.engine.blame(|var| self.brancher.blame(var));
        }
        self.notify(Event::DeadEnd(self.original(self.engine.store.emptied())));
        Ok(Node::Spent)
    }

    #[inline]
    fn apply(&mut self, Choice { var, low, high, .. }: Choice) -> Result<(), Halt> {
        self.engine.store.push_level();
        self.engine.store.decide_range(var, low, high)?;
        self.engine.propagate()
    }

    /// The model's variable for a projected one of the engine.
    #[inline]
    fn original(&self, var: usize) -> Option<Var> {
        let is_projected = (1..=self.projected).contains(&var);
        is_projected.then(|| self.model.variable(self.mapping.original(var)))
    }

    #[inline]
    fn notify(&mut self, event: Event) {
        let remaining = |index| self.mapping.remaining(&self.engine.store, index);
        self.observer.observe(event, &State { model: self.model, remaining: &remaining });
    }

    #[inline]
    fn notify_of(&mut self, choice: Choice, event: fn(Var, i64) -> Event) {
        if choice.low == choice.high
            && let Some(var) = self.original(choice.var)
        {
            self.notify(event(var, choice.low));
        }
    }
}
