//! The propagation loop. The trail is its queue of events: edges, clauses and `≠` run straight
//! from it, and propagators run when it is drained.

use super::holes::Removal;
use super::{Engine, Failure, Fallible, Limit, MAX_VALUE, Signed, View};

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

/// How far the consequences of a change are followed.
#[derive(Clone, Copy)]
pub struct Reach {
    /// Changes to variables below this one wake nothing.
    pub muted: usize,
}

impl Reach {
    pub const FIXPOINT: Reach = Reach { muted: 0 };
}

const WORK_BETWEEN_POLLS: u64 = 1 << 16;
const MAX_TRAIL: usize = 1 << 24;
/// Stands for an old bound when every listener must hear of the present one.
const UNSEEN: i64 = -MAX_VALUE - 1;
const NONE_SKIPPED: i64 = i64::MAX;

/// How far the trails have been read.
#[derive(Default)]
pub(super) struct Progress {
    changes: usize,
    removals: usize,
    /// By signed variable: the oldest bound among changes passed over for a later one.
    skipped: Vec<i64>,
    /// By variable: whether anything but `≠` listens to it.
    heard: Vec<bool>,
    /// By variable: whether it has edges, and propagators. Most have neither, which saves a look.
    kinds: Vec<[bool; 2]>,
    next_poll: u64,
    /// Where the last failure arose: the variable being passed on, and the propagator if any.
    source: usize,
    culprit: Option<u32>,
}

impl Progress {
    pub fn add_variable(&mut self) {
        self.skipped.extend([NONE_SKIPPED; 2]);
        self.kinds.push([false; 2]);
    }

    pub fn note_edge(&mut self, var: usize) {
        self.kinds[var][0] = true;
    }

    pub fn note_propagator(&mut self, var: usize) {
        self.kinds[var][1] = true;
    }
}

impl Engine {
    /// Ends posting, and propagates every constraint for the first time.
    #[cold]
    fn start(&mut self, reach: Reach) -> Result<(), Limit> {
        self.interrupt.check()?;
        let variables = self.store.variables();
        self.store.forget_root();
        // Clauses move their watches, so any variable may come to be heard by one.
        let any_clause = self.clauses.size() > 0;
        self.progress.heard = (0..variables).map(|v| any_clause || self.listeners(v) > 0).collect();
        for signed in self.edges.topological_order() {
            self.infeasible |= self.bound_rose(signed, UNSEEN).is_err();
            self.poll()?;
        }
        for var in reach.muted..variables {
            if self.store.words[var].is_power_of_two() {
                self.infeasible |= self.not_equal.propagate(&mut self.store, var).is_err();
            }
        }
        Ok(())
    }

    /// Passes on every change since the last call. After the first, only a learning search may
    /// add variables and constraints.
    #[inline]
    pub fn propagate(&mut self, reach: Reach) -> Result<(), Halt> {
        if self.progress.heard.is_empty() {
            self.start(reach)?;
        }
        if self.infeasible {
            return Err(Halt::Failed);
        }
        let result = self.run(reach);
        if self.store.level() == 0 {
            self.infeasible = result == Err(Halt::Failed);
            self.store.forget_root();
            (self.progress.changes, self.progress.removals) = (0, 0);
        }
        result
    }

    #[inline]
    fn run(&mut self, reach: Reach) -> Result<(), Halt> {
        self.edges.begin_propagation();
        loop {
            self.progress.culprit = None;
            while let Some(&removal) = self.store.removals.get(self.progress.removals) {
                self.progress.removals += 1;
                if removal.var as usize >= reach.muted {
                    self.values_removed(removal)?;
                }
            }
            self.poll()?;
            if self.progress.changes < self.store.trail.len() {
                self.next_change(reach)?;
            } else if let Some(id) = self.queue.pop() {
                self.progress.culprit = Some(id);
                self.queue.run(id, &mut self.store)?;
            } else {
                return Ok(());
            }
        }
    }

    #[inline]
    pub fn poll(&mut self) -> Result<(), Limit> {
        if self.store.work >= self.progress.next_poll {
            self.interrupt.check()?;
            if self.store.trail.len().max(self.store.reasons.len() / 8) > MAX_TRAIL {
                return Err(Limit::Memory);
            }
            self.progress.next_poll = self.store.work + WORK_BETWEEN_POLLS;
        }
        self.store.work += 1;
        Ok(())
    }

    fn next_change(&mut self, reach: Reach) -> Fallible {
        let position = self.progress.changes;
        self.progress.changes += 1;
        let change = &self.store.trail[position];
        let signed = change.lit.signed();
        let skipped = &mut self.progress.skipped[signed.index()];
        let old_bound = change.old_bound.min(*skipped);
        if self.store.latest[signed.index()] as usize != position {
            *skipped = old_bound;
            return Ok(());
        }
        *skipped = NONE_SKIPPED;
        if signed.var() < reach.muted { Ok(()) } else { self.bound_rose(signed, old_bound) }
    }

    #[inline]
    fn bound_rose(&mut self, signed: Signed, old_bound: i64) -> Fallible {
        self.progress.source = signed.var();
        self.store.work += 4;
        self.store.sync_value_literals(signed, old_bound)?;
        let [has_edges, has_propagators] = self.progress.kinds[signed.var()];
        if has_edges {
            self.edges.propagate(&mut self.store, signed)?;
        }
        self.clauses.propagate(&mut self.store, signed, old_bound)?;
        if has_propagators {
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

    /// Wakes every constraint on a fixed variable whose changes are muted. With `check_only`,
    /// `≠` leaves open domains alone.
    #[inline]
    pub fn wake_constraints_on(&mut self, var: usize, check_only: bool) -> Fallible {
        (self.progress.source, self.progress.culprit) = (var, None);
        if check_only {
            self.not_equal.check(&mut self.store, var)?;
        } else {
            self.not_equal.propagate(&mut self.store, var)?;
        }
        if self.progress.heard[var] {
            self.bound_rose(Signed::of(var), UNSEEN)?;
            self.bound_rose(-Signed::of(var), UNSEEN)?;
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
        (0..self.queue.len()).find_map(|id| {
            let name = Some(self.queue.propagator(id).name()).filter(|name| is_chosen(name))?;
            (self.queue.run(id, &mut self.store).is_err() || self.store.changes() > changes)
                .then_some(name)
        })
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
