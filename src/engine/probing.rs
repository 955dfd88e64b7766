//! Makes a guard false once its constraint cannot hold. It works for any propagator, by trying it.

use rustc_hash::FxHashSet;

use super::{Engine, Fallible};
use crate::literal::Lit;

impl Engine {
    /// Supposes that the open guard of a propagator is true, runs that once, and undoes the result.
    #[inline(never)]
    pub(super) fn probe_guard(&mut self, id: u32) -> Fallible {
        let guard = self.queue.guard(id);
        let level = self.store.level();
        let start = self.store.changes();
        self.store.push_level();
        let result = self.suppose(guard).and_then(|()| self.queue.run(id, &mut self.store));
        let needs_reason = result.is_err() && self.store.is_learning();
        let causes = if needs_reason { self.causes_before(start) } else { vec![] };
        self.store.backtrack(level);
        result.or_else(|_| self.store.infer_with(!guard, |_, why| why.extend(causes)))
    }

    /// Propagators count on bounds and value literals being in step.
    fn suppose(&mut self, guard: Lit) -> Fallible {
        let mut position = self.store.changes();
        self.store.decide(guard)?;
        while let Some(&change) = self.store.trail.get(position) {
            self.store.sync_value_literals(change.lit.signed(), change.old_bound)?;
            position += 1;
        }
        Ok(())
    }

    /// The literals from before trail position `start` that led to the last failure.
    fn causes_before(&self, start: usize) -> Vec<Lit> {
        let mut causes = vec![];
        let mut seen = FxHashSet::default();
        let mut open = vec![];
        self.explain_failure(&mut open);
        while let Some(lit) = open.pop() {
            let Some(position) = self.store.position_of(lit) else { continue };
            if !seen.insert(lit) {
                continue;
            }
            if position < start {
                causes.push(lit);
            } else {
                self.explain(lit, self.store.trail[position].reason, position, &mut open);
            }
        }
        causes
    }
}
