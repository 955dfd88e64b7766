//! The propagation loop. The trail is its queue of events: edges, clauses and `≠` run straight
//! from it, and propagators run when it is drained.

use super::representation::Removal;
use super::store::NO_CHANGE;
use super::{Engine, Failure, Fallible, Limit};
use crate::literal::{MAX_VALUE, Signed, View};

/// Why a propagation ended before its fixpoint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    Failed,
    /// The search must end too: some changes were not passed on.
    Stopped(Limit),
}

impl Halt {
    /// Whether a propagation ended without a failure.
    #[inline]
    pub fn survived(result: Result<(), Halt>) -> Result<bool, Limit> {
        match result {
            Ok(()) => Ok(true),
            Err(Halt::Failed) => Ok(false),
            Err(Halt::Stopped(limit)) => Err(limit),
        }
    }
}

impl From<Limit> for Halt {
    fn from(limit: Limit) -> Self {
        Halt::Stopped(limit)
    }
}

impl From<Failure> for Halt {
    fn from(_: Failure) -> Self {
        Halt::Failed
    }
}

const WORK_BETWEEN_POLLS: u64 = 1 << 16;
const MAX_TRAIL: usize = 1 << 24;
/// Stands for an old bound when every listener must hear of the present one.
const UNSEEN: i64 = -MAX_VALUE - 1;
const NONE_SKIPPED: i64 = i64::MAX;

/// What waits for the bounds of a variable, beside clauses. Most have nothing, which saves a look.
#[derive(Clone, Copy, Default)]
struct Listeners {
    edges: bool,
    propagators: bool,
}

/// How far the trails have been read.
#[derive(Default)]
pub(super) struct Progress {
    changes: usize,
    removals: usize,
    /// By signed variable: the oldest bound among changes passed over for a later one.
    skipped: Vec<i64>,
    /// By variable: whether anything but `≠` listens to it.
    heard: Vec<bool>,
    /// By variable.
    listeners: Vec<Listeners>,
    next_poll: u64,
    /// Where the last failure arose: the variable being passed on, and the propagator if any.
    source: usize,
    culprit: Option<u32>,
}

impl Progress {
    pub fn add_variable(&mut self) {
        self.skipped.extend([NONE_SKIPPED; 2]);
        self.listeners.push(Listeners::default());
    }

    pub fn note_edge(&mut self, var: usize) {
        self.listeners[var].edges = true;
    }

    pub fn note_propagator(&mut self, var: usize) {
        self.listeners[var].propagators = true;
    }
}

impl Engine {
    /// Ends posting, and propagates every constraint for the first time.
    #[cold]
    fn start(&mut self) -> Result<(), Limit> {
        self.interrupt.check()?;
        let variables = self.store.variables();
        self.store.forget_root();
        // Clauses move their watches, so any variable may come to be heard by one.
        let any_clause = self.clauses.size() > 0;
        self.progress.heard = (0..variables).map(|v| any_clause || self.listeners(v) > 0).collect();
        for signed in self.edges.topological_order() {
            self.infeasible |= self.bound_rose(signed, UNSEEN).is_err();
            if self.is_poll_due() {
                self.poll()?;
            }
        }
        for var in 0..variables {
            if self.store.words[var].is_power_of_two() {
                self.infeasible |= self.not_equal.propagate(&mut self.store, var).is_err();
            }
        }
        Ok(())
    }

    /// Passes on every change since the last call. After the first, only a learning search may
    /// add variables and constraints.
    #[inline]
    pub fn propagate(&mut self) -> Result<(), Halt> {
        if self.progress.heard.is_empty() {
            self.start()?;
        }
        if self.infeasible {
            return Err(Halt::Failed);
        }
        let result = self.run();
        if self.store.level() == 0 {
            self.infeasible = result == Err(Halt::Failed);
            self.store.forget_root();
            (self.progress.changes, self.progress.removals) = (0, 0);
        }
        result
    }

    #[inline]
    fn run(&mut self) -> Result<(), Halt> {
        self.edges.begin_propagation();
        loop {
            self.progress.culprit = None;
            while let Some(&removal) = self.store.removals.get(self.progress.removals) {
                self.progress.removals += 1;
                self.values_removed(removal)?;
            }
            if self.is_poll_due() {
                self.poll_while_propagating()?;
            }
            if self.progress.changes < self.store.trail.len() {
                self.next_change()?;
            } else if let Some(id) = self.queue.pop() {
                self.progress.culprit = Some(id);
                let guard = self.queue.guard(id);
                if self.store.is_true(guard) {
                    self.queue.run(id, &mut self.store)?;
                } else if !self.store.is_false(guard) {
                    self.probe_guard(id)?;
                }
            } else {
                return Ok(());
            }
        }
    }

    /// Counts a step.
    #[inline]
    fn is_poll_due(&mut self) -> bool {
        self.store.work += 1;
        self.store.work > self.progress.next_poll
    }

    /// Looks at the limits.
    fn poll(&mut self) -> Result<(), Limit> {
        self.interrupt.check()?;
        if self.store.trail.len().max(self.store.reasons.len() / 8) > MAX_TRAIL {
            return Err(Limit::Memory);
        }
        self.progress.next_poll = self.store.work + WORK_BETWEEN_POLLS;
        Ok(())
    }

    /// Kept apart, so that the loop stays small.
    #[cold]
    #[inline(never)]
    fn poll_while_propagating(&mut self) -> Result<(), Halt> {
        self.poll()?;
        Ok(self.cut_creep_short()?)
    }

    /// Passes on the next raised bound, unless a later change raises it further.
    fn next_change(&mut self) -> Fallible {
        let position = self.progress.changes;
        self.progress.changes += 1;
        let change = &self.store.trail[position];
        let signed = change.lit.signed();
        let mut old_bound = change.old_bound;
        let skipped = &mut self.progress.skipped[signed.index()];
        // Most changes are the only one of a Boolean, and need not wait for that memory.
        if change.previous != NO_CHANGE {
            old_bound = old_bound.min(std::mem::replace(skipped, NONE_SKIPPED));
        }
        if self.store.latest[signed.index()] as usize != position {
            *skipped = old_bound;
            return Ok(());
        }
        self.bound_rose(signed, old_bound)
    }

    #[inline]
    fn bound_rose(&mut self, signed: Signed, old_bound: i64) -> Fallible {
        self.progress.source = signed.var();
        self.store.work += 4;
        self.store.sync_value_literals(signed, old_bound)?;
        let listeners = self.progress.listeners[signed.var()];
        if listeners.edges {
            self.edges.propagate(&mut self.store, signed)?;
        }
        self.clauses.propagate(&mut self.store, signed, old_bound)?;
        if listeners.propagators {
            self.queue.bound_rose(&self.store, signed);
        }
        let owner = self.store.owner(signed.var());
        if owner != signed.var() {
            self.queue.value_removed(owner);
        }
        Ok(())
    }

    #[inline]
    fn values_removed(&mut self, removal: Removal) -> Fallible {
        let var = removal.var as usize;
        if removal.fixed {
            self.progress.source = var;
            self.not_equal.propagate(&mut self.store, var)?;
        }
        if self.progress.heard[var] { self.announce(removal) } else { Ok(()) }
    }

    fn announce(&mut self, removal: Removal) -> Fallible {
        let view = View::of(removal.var as usize);
        self.queue.value_removed(view.var());
        if self.store.is_word(view) {
            for signed in [view.signed, -view.signed] {
                let old_bound = self.store.lower_in_word(signed, removal.old);
                if self.store.lower(signed) > old_bound {
                    self.bound_rose(signed, old_bound)?;
                }
            }
        }
        Ok(())
    }

    /// Undoes every level above `level`.
    #[inline]
    pub fn backtrack(&mut self, level: usize) {
        if level < self.store.level() {
            self.store.backtrack(level);
            self.progress.changes = self.store.trail.len();
            self.progress.removals = self.store.removals.len();
            self.queue.clear();
        }
    }

    /// At a fixpoint: runs the chosen propagators again, and names one that had something to do.
    #[cfg(test)]
    pub fn find_sleeper(&mut self, is_chosen: impl Fn(&str) -> bool) -> Option<&'static str> {
        let changes = self.store.changes();
        let mut named = (0..).zip(self.queue.names());
        let sleeper = named.find(|&(id, name)| {
            is_chosen(name)
                && self.store.is_true(self.queue.guard(id))
                && (self.queue.run(id, &mut self.store).is_err() || self.store.changes() > changes)
        });
        sleeper.map(|(_, name)| name)
    }

    #[cfg(test)]
    pub fn propagator_names(&self) -> Vec<&'static str> {
        self.queue.names()
    }

    /// Calls `blame` with the variables of the constraint that failed last.
    pub fn blame(&self, mut blame: impl FnMut(usize)) {
        blame(self.store.emptied());
        match self.progress.culprit {
            Some(id) => self.queue.scope(id).iter().map(|&var| var as usize).for_each(blame),
            None => blame(self.progress.source),
        }
    }
}
