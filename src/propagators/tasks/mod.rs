//! Tasks share a resource of limited capacity. A machine that does one task at a time is the case
//! in which no two tasks fit together.

mod disjunctive;
mod edge_finding;
mod energy;
mod interval;
mod time_table;
mod timeline;

pub use timeline::Timeline;

use super::Builder;
use crate::literal::{Lit, View};
use crate::model::{Comparison, Sum, Usage};
use interval::{Interval, User};
use timeline::Start;

pub fn post(builder: &mut Builder, args: &[View], may_pause: &[bool], guard: Lit) {
    let capacity = args[0];
    builder.engine.add_clause([!guard, capacity.at_least(0)]);
    let mut users = vec![];
    for (usage, &may_pause) in Usage::all(args).zip(may_pause) {
        let Usage { start, duration, end, active, demand } = usage;
        let store = &builder.engine.store;
        let active = if store.min(active) == 1 { Lit::TRUE } else { active.at_least(1) };
        if store.is_false(active) {
            continue;
        }
        let in_force = builder.both(guard, active);
        if may_pause {
            let missing = Sum::new([(1, start), (1, duration), (-1, end)], 0);
            builder.compare(missing.expect("the views are in range"), Comparison::AtMost, in_force);
        }
        if builder.engine.store.max(demand) > 0 {
            builder.at_most(demand, capacity, in_force);
            users.push(User { task: Interval { start, duration, end, active }, demand });
        }
    }
    let store = &builder.engine.store;
    let is_large = |user: &&User| 2 * store.min(user.demand) > store.max(capacity);
    let large = Vec::from_iter(users.iter().filter(is_large).map(|user| user.task));
    let is_ordered = disjunctive::post(builder, &large, guard) && large.len() == users.len();
    let starts = users.iter().map(|user| Start { view: user.task.start, is_ordered });
    builder.timeline.starts.extend(starts);
    if !is_ordered {
        energy::post(builder.engine, &users, capacity, guard);
        time_table::post(builder.engine, users, capacity, guard);
    }
}
