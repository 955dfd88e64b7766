//! Depth-first search at three strengths: plain backtracking, forward checking, and propagation.

use fastrand::Rng;

use super::branching::Brancher;
use super::budget::Budget;
use super::declared::Declared;
use super::{Event, Method, Observer, Order, Solver, State, Stats};
use crate::engine::{Engine, Halt, Limit, Lit, MAX_TRACKED_SPAN, Reach, Store, View};
use crate::model::{Lowered, Model, Solution};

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

pub struct DepthFirst<'a, O> {
    model: &'a Model,
    engine: Engine,
    method: Method,
    user_variables: usize,
    /// Weaker methods follow no change to the user's variables; they wake constraints by hand.
    reach: Reach,
    brancher: Brancher,
    declared: Declared,
    /// The choice at place `i` lives at level `i + 2`. Level 1 holds the assumption.
    path: Vec<Choice>,
    assigned: Vec<bool>,
    /// Whether the present node is still to be explored.
    fresh: bool,
    rng: Option<Rng>,
    budget: Budget,
    observer: O,
    pub stats: Stats,
}

impl<'a, O: Observer> DepthFirst<'a, O> {
    /// Nothing is found until `restart` is called.
    pub fn new(solver: &Solver<'a>, lowered: Lowered, budget: &Budget, observer: O) -> Self {
        let Lowered { engine, user_variables, mut branchings, .. } = lowered;
        let weak = matches!(solver.method, Method::Backtrack | Method::Forward);
        branchings.retain(|_| !weak && matches!(solver.order, Order::Auto | Order::Declared));
        // A choice of a helper would list a solution twice.
        branchings.iter_mut().for_each(|own| own.items.retain(|view| view.var() <= user_variables));
        DepthFirst {
            declared: Declared::new(branchings, solver.seed.unwrap_or(0)),
            model: solver.model,
            method: if weak { solver.method } else { Method::Propagate },
            user_variables,
            reach: if weak { Reach { muted: user_variables + 1 } } else { Reach::FIXPOINT },
            brancher: Brancher::new(solver.order, &engine, user_variables),
            engine,
            path: vec![],
            assigned: vec![true; user_variables + 1],
            fresh: false,
            rng: solver.seed.map(Rng::with_seed),
            budget: budget.clone(),
            observer,
            stats: Stats::default(),
        }
    }

    /// Begins again from the root, looking only where `assumption` holds and below `prefix`.
    pub fn restart(&mut self, assumption: Lit, prefix: &[Choice]) -> Result<(), Limit> {
        self.path.clear();
        self.declared.forget_above(0);
        self.assigned[1..].fill(false);
        self.engine.backtrack(0);
        let result = self.engine.propagate(self.reach).and_then(|()| {
            self.engine.store.push_level();
            self.engine.store.decide(assumption)?;
            self.engine.propagate(self.reach)?;
            prefix.iter().try_for_each(|&choice| {
                self.push(Choice { next: Next::Nothing, ..choice });
                self.apply(choice)
            })
        });
        self.fresh = Halt::survived(result)?;
        Ok(())
    }

    /// Moves to the next solution, and returns false if there is none.
    pub fn advance(&mut self) -> Result<bool, Limit> {
        self.advance_to_breadth(u64::MAX)
    }

    /// Like `advance`, but stops at any node that is one of about `breadth` nodes at its depth.
    pub fn advance_to_breadth(&mut self, breadth: u64) -> Result<bool, Limit> {
        loop {
            if self.fresh {
                let reached = self.path.last().map_or(1, |choice| choice.breadth);
                let Some(choice) = self.choose(reached).filter(|_| reached <= breadth) else {
                    self.fresh = false;
                    self.notify(Event::Solution);
                    // Other values for helper variables would only repeat this solution.
                    let user_variables = self.user_variables;
                    self.path.retain(|choice| choice.var <= user_variables);
                    return Ok(true);
                };
                self.push(choice);
            } else if !self.next_alternative() {
                return Ok(false);
            }
            self.fresh = self.try_last_choice()?;
        }
    }

    /// The choices that led to where `advance_to_breadth` stopped.
    pub fn path(&self) -> &[Choice] {
        &self.path
    }

    /// The solution at which `advance` stopped.
    pub fn solution(&self) -> Solution {
        self.model.solution_in(&self.engine.store)
    }

    #[inline]
    fn choose(&mut self, breadth: u64) -> Option<Choice> {
        let from = self.path.last().map_or(1, |choice| choice.first_open);
        if !self.declared.is_empty()
            && let Some(choice) = self.choose_as_declared(from, breadth)
        {
            return Some(choice);
        }
        let (store, muted, assigned) = (&mut self.engine.store, self.reach.muted, &self.assigned);
        let (var, first_open) = self.brancher.choose(store, from, |store, var| {
            let size = store.size(var);
            (if var < muted { !assigned[var] } else { size > 1 }).then_some(size)
        })?;
        let (min, size) = (store.min(View::of(var)), store.size(var));
        let mut choice =
            Choice { var, low: min, high: min, next: Next::ValuesUntil(min), first_open, breadth };
        if size > MAX_TRACKED_SPAN as u64 && var >= muted {
            let max = store.max(View::of(var));
            let middle = min + (max - min) / 2;
            (choice.high, choice.next) = (middle, Next::Half(middle + 1, max));
            if self.rng.as_mut().is_some_and(Rng::bool) {
                (choice.low, choice.high, choice.next) = (middle + 1, max, Next::Half(min, middle));
            }
            return Some(Choice { breadth: breadth.saturating_mul(2), ..choice });
        }
        if let Some(rng) = &mut self.rng {
            let first = store.next_value(var, rng.i64(min..=store.max(View::of(var))))?;
            (choice.low, choice.high, choice.next) = (first, first, Next::ValuesUntil(first));
        }
        // Only the user's variables divide the work between threads.
        let factor = if var <= self.user_variables { size } else { 1 };
        Some(Choice { breadth: breadth.saturating_mul(factor), ..choice })
    }

    fn choose_as_declared(&mut self, first_open: usize, breadth: u64) -> Option<Choice> {
        let store = &mut self.engine.store;
        let (view, from, to) = self.declared.decide(store, |var| self.brancher.weight(var))?;
        let (var, [from, to]) = (view.var(), [from, to].map(|value| view.underlying(value)));
        let (low, high, size) = (from.min(to), from.max(to), store.size(var));
        let (min, max) = (store.min(View::of(var)), store.max(View::of(var)));
        let (low, high, next, ways) =
            match (low == high && size <= MAX_TRACKED_SPAN as u64, high < max) {
                (true, true) if store.contains(View::of(var), low) => {
                    (low, high, Next::ValuesUntil(low), size)
                }
                (_, true) => (min, high, Next::Half(high + 1, max), 2),
                (_, false) => (low, max, Next::Half(min, low - 1), 2),
            };
        Some(Choice { var, low, high, next, first_open, breadth: breadth.saturating_mul(ways) })
    }

    #[inline]
    fn push(&mut self, choice: Choice) {
        self.assigned.get_mut(choice.var).into_iter().for_each(|assigned| *assigned = true);
        self.path.push(choice);
    }

    /// Undoes choices until one has a value left to try.
    #[inline]
    fn next_alternative(&mut self) -> bool {
        while let Some(&choice) = self.path.last() {
            let was_kept = self.engine.store.level() > self.path.len();
            self.engine.backtrack(self.path.len());
            self.declared.forget_above(self.path.len());
            if was_kept {
                self.notify_of(choice, Event::Backtrack);
            }
            if self.path.last_mut().and_then(|last| last.advance(&self.engine.store)).is_some() {
                return true;
            }
            self.assigned.get_mut(choice.var).into_iter().for_each(|assigned| *assigned = false);
            self.path.pop();
        }
        false
    }

    /// Returns whether the search can go on below the last choice.
    #[inline]
    fn try_last_choice(&mut self) -> Result<bool, Limit> {
        let choice = self.path[self.path.len() - 1];
        let consistent = Halt::survived(self.apply(choice))?;
        if !consistent {
            self.stats.failures += 1;
            self.brancher.note_failure(&self.engine);
            if self.method == Method::Backtrack {
                self.engine.backtrack(self.path.len());
                self.engine.store.work += 1;
                self.notify_of(choice, Event::Reject);
                return self.engine.poll().map(|()| false);
            }
        }
        self.budget.spend(1)?;
        self.stats.nodes += 1;
        self.notify_of(choice, Event::Assign);
        if !consistent {
            let emptied = self.engine.store.emptied();
            let is_open = (1..=self.user_variables).contains(&emptied);
            self.notify(Event::DeadEnd(is_open.then(|| self.model.variable(emptied))));
        }
        Ok(consistent)
    }

    #[inline]
    fn apply(&mut self, Choice { var, low, high, .. }: Choice) -> Result<(), Halt> {
        let engine = &mut self.engine;
        engine.store.push_level();
        engine.store.decide_range(var, low, high)?;
        if var >= self.reach.muted {
            return engine.propagate(self.reach);
        }
        if self.method == Method::Forward {
            engine.wake_constraints_on(var, false)?;
            return engine.propagate(self.reach);
        }
        if self.path.len() == self.user_variables && engine.store.variables() > self.reach.muted {
            // Helper variables get their values from the complete assignment.
            (1..self.reach.muted).try_for_each(|var| engine.wake_constraints_on(var, false))?;
            return engine.propagate(self.reach);
        }
        // To check is to see whether filtering fails, and to keep nothing that it did.
        let level = engine.store.level();
        engine.store.push_level();
        engine.wake_constraints_on(var, true)?;
        engine.propagate(self.reach)?;
        engine.backtrack(level);
        Ok(())
    }

    #[inline]
    fn notify(&mut self, event: Event) {
        self.observer.observe(event, &State { model: self.model, store: &self.engine.store });
    }

    #[inline]
    fn notify_of(&mut self, choice: Choice, event: fn(crate::Var, i64) -> Event) {
        if choice.var <= self.user_variables && choice.low == choice.high {
            self.notify(event(self.model.variable(choice.var), choice.low));
        }
    }
}
