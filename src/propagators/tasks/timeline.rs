//! The tasks of all resources together, and what they mean for a search.

use rustc_hash::FxHashSet;

use super::interval::Interval;
use crate::engine::Store;
use crate::literal::{Lit, View};
use crate::propagators::Structure;

#[derive(Default)]
pub struct Timeline {
    /// One for each use of a resource by a task.
    pub(super) starts: Vec<Start>,
    pub(super) orderings: Vec<Ordering>,
    /// The tasks that have an ordering.
    pub(super) pairs: FxHashSet<[Interval; 2]>,
}

pub(super) struct Start {
    pub view: View,
    /// Whether orderings alone keep the task apart from the others on this resource.
    pub is_ordered: bool,
}

/// A Boolean that orders the two tasks with these start variables.
pub(super) struct Ordering {
    pub var: usize,
    pub starts: [usize; 2],
}

impl Timeline {
    /// `None` if there are no tasks.
    pub fn into_structure(self) -> Option<Box<dyn Structure>> {
        if self.starts.is_empty() {
            return None;
        }
        Some(Box::new(Timeline { pairs: FxHashSet::default(), ..self }))
    }
}

impl Structure for Timeline {
    /// Once their order is chosen, tasks on machines simply start as early as they can.
    fn derived(&self) -> Vec<usize> {
        let unordered = self.starts.iter().filter(|start| !start.is_ordered);
        let unordered = FxHashSet::from_iter(unordered.map(|start| start.view.var()));
        let all = self.starts.iter().map(|start| start.view.var());
        all.filter(|var| !unordered.contains(var)).collect()
    }

    /// Tasks that start early leave room.
    fn best_low(&self) -> Vec<usize> {
        let views = self.starts.iter().map(|start| start.view);
        views.filter(|view| !view.signed.is_negated()).map(View::var).collect()
    }

    /// The starts, in order of time.
    fn sequence(&self, values: &[i64]) -> Vec<usize> {
        let mut starts = Vec::from_iter(self.starts.iter().map(|start| start.view));
        starts.sort_unstable_by_key(|start| (start.value_at(values[start.var()]), start.var()));
        starts.into_iter().map(View::var).collect()
    }

    /// A task keeps its place among the others, not its time, or nothing could move up.
    fn keep(
        &self,
        store: &Store,
        values: &[i64],
        free: &[bool],
        fixed: &mut Vec<usize>,
    ) -> Vec<Lit> {
        let mut is_start = vec![false; store.variables()];
        self.starts.iter().for_each(|start| is_start[start.view.var()] = true);
        // Beside tasks, wide variables are times that follow from them.
        fixed.retain(|&var| !is_start[var] && store.size(var) <= 2);
        let is_kept = |ordering: &&Ordering| ordering.starts.iter().all(|&start| !free[start]);
        fixed.extend(self.orderings.iter().filter(is_kept).map(|ordering| ordering.var));
        let unordered =
            self.starts.iter().filter(|start| !start.is_ordered).map(|start| start.view);
        let no_later = |start: View| start.at_most(start.value_at(values[start.var()]));
        unordered.filter(|start| !free[start.var()]).map(no_later).collect()
    }
}
