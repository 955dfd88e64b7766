//! Fails if more work must be done after some time than the resource has room for until the last
//! deadline. A time-table misses that: it sees no waste in the gaps that early tasks leave.

use std::cmp::Reverse;

use super::interval::User;
use crate::engine::{Cost, Engine, Fallible, Propagate, Store, Wake};
use crate::literal::{Lit, View};
use crate::propagators::backoff::Backoff;

/// Only with learning.
pub fn post(engine: &mut Engine, users: &[User], capacity: View, guard: Lit) {
    if !engine.store.is_learning() || users.len() < 3 {
        return;
    }
    let wakes = users.iter().flat_map(|&User { task, demand }| {
        [task.start, -task.end, task.duration, task.active.signed().into(), demand].map(Wake::Min)
    });
    let wakes = Vec::from_iter(wakes.chain([Wake::Min(-capacity)]));
    let mirrored = users.iter().map(|user| User { task: user.task.mirrored(), ..*user }).collect();
    let sides = [users.to_vec(), mirrored];
    let propagator = Energy { sides, capacity, steps: vec![], backoff: Backoff::default() };
    engine.add_propagator(propagator, Cost::High, guard, wakes);
}

struct Energy {
    /// The users, and the same with time running backwards.
    sides: [Vec<User>; 2],
    capacity: View,
    steps: Vec<(i64, i64)>,
    backoff: Backoff,
}

fn certain(users: &[User], store: &Store) -> impl Iterator<Item = User> {
    let is_certain = |user: &User| store.is_true(user.task.active) && store.min(user.demand) > 0;
    users.iter().copied().filter(is_certain)
}

/// With every task as early as it can be, it adds up the work from the deadline backwards.
fn check(
    users: &[User],
    capacity: View,
    steps: &mut Vec<(i64, i64)>,
    store: &mut Store,
) -> Fallible {
    steps.clear();
    let mut deadline = i64::MIN;
    for User { task, demand } in certain(users, store) {
        let (start, demand) = (store.min(task.start), store.min(demand));
        steps.extend([(start + task.least_duration(store), demand), (start, -demand)]);
        deadline = deadline.max(store.max(task.end));
    }
    steps.sort_unstable_by_key(|&(time, _)| Reverse(time));
    store.work += 4 * steps.len() as u64;
    let room = store.max(capacity);
    // The work after `now`, less the room for it.
    let mut excess = 0_i128;
    let (mut now, mut load) = (deadline, 0);
    for &(time, change) in steps.iter() {
        excess += i128::from(now - time.min(now)) * i128::from(load - room);
        (now, load) = (time.min(now), load + change);
        if excess > 0 {
            return store.fail_with(|store, why| {
                why.push(capacity.at_most(room));
                explain(users, [now, deadline], excess - 1, store, why);
            });
        }
    }
    Ok(())
}

/// Shows the work between two times, but for what the `slack` can spare.
fn explain(
    users: &[User],
    [from, to]: [i64; 2],
    mut slack: i128,
    store: &Store,
    why: &mut Vec<Lit>,
) {
    for User { task, demand } in certain(users, store) {
        let (duration, least_demand) = (task.least_duration(store), store.min(demand));
        let overlap = (store.min(task.start) + duration - from).clamp(0, duration);
        let work = i128::from(overlap) * i128::from(least_demand);
        if work <= slack {
            slack -= work;
            continue;
        }
        why.extend([task.start.at_least(from + overlap - duration), task.end.at_most(to)]);
        why.push(demand.at_least(least_demand));
        task.explain_duration(duration, why);
        task.explain_active(why);
    }
}

impl Propagate for Energy {
    fn propagate(&mut self, store: &mut Store) -> Fallible {
        let Energy { sides, capacity, steps, backoff } = self;
        backoff.run(store, |store| {
            sides.iter().try_for_each(|users| check(users, *capacity, steps, store))
        })
    }
}
