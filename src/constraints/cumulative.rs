//! Tasks share a resource of limited capacity. A machine that does one task at a time is the case
//! in which no two tasks fit together.

use std::sync::Arc;

use super::{Builder, Relation, time_table};
use crate::engine::{Lit, Store, View};

/// The arguments are the capacity and then, for each task, its start, duration, end, whether it
/// takes place and takes time (0 or 1), and its demand.
pub struct Cumulative;

const ARGS_PER_TASK: usize = 5;

impl Relation for Cumulative {
    fn holds(&self, values: &[i64]) -> bool {
        let mut steps = vec![];
        for &[start, _, end, active, demand] in values[1..].as_chunks::<ARGS_PER_TASK>().0 {
            if active == 1 && demand > 0 {
                steps.extend([(start, demand), (end, -demand)]);
            }
        }
        // At equal times, ends sort first.
        steps.sort_unstable();
        let mut load = 0;
        let within_capacity = |&(_, change): &(i64, i64)| {
            load += change;
            load <= values[0]
        };
        values[0] >= 0 && steps.iter().all(within_capacity)
    }

    fn post(self: Arc<Self>, builder: &mut Builder, args: &[View], guard: Lit) {
        let capacity = args[0];
        builder.engine.add_clause([!guard, capacity.at_least(0)]);
        let mut users = vec![];
        for &[start, duration, end, active, demand] in args[1..].as_chunks::<ARGS_PER_TASK>().0 {
            let (store, active) = (&builder.engine.store, active.at_least(1));
            if !store.is_false(active) && store.max(demand) > 0 {
                let active = if store.is_true(active) { Lit::TRUE } else { active };
                users.push((Interval { start, duration, end, active }, demand));
            }
        }
        for &(task, demand) in &users {
            let in_force = builder.conjunction(&[guard, task.active]);
            builder.engine.add_at_most(demand, capacity, in_force);
        }
        let store = &builder.engine.store;
        let large =
            users.iter().filter(|&&(_, demand)| 2 * store.min(demand) > store.max(capacity));
        let large: Vec<Interval> = large.map(|&(task, _)| task).collect();
        let settled = builder.post_disjunctive(&large, guard) && large.len() == users.len();
        builder.starts.extend(users.iter().map(|(task, _)| (task.start, settled)));
        if !settled {
            time_table::post(&mut builder.engine, users, capacity, guard);
        }
    }
}

/// A task as the propagators see it. While `active` is true, its duration is positive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Interval {
    pub start: View,
    pub duration: View,
    pub end: View,
    pub active: Lit,
}

impl Interval {
    /// The same task with time running backwards, so that each rule is written for starts only.
    pub fn mirrored(self) -> Self {
        Interval { start: -self.end, end: -self.start, ..self }
    }

    /// The least time that it takes if it is active.
    pub fn least_duration(&self, store: &Store) -> i64 {
        store.min(self.duration).max(1)
    }

    /// Adds the reason for `least_duration`, which is `active` itself for a duration of 1.
    pub fn explain_duration(&self, duration: i64, why: &mut Vec<Lit>) {
        if duration > 1 && self.duration.var() != 0 {
            why.push(self.duration.at_least(duration));
        }
    }

    pub fn explain_active(&self, why: &mut Vec<Lit>) {
        if self.active != Lit::TRUE {
            why.push(self.active);
        }
    }
}
