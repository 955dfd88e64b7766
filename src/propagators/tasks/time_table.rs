//! Time-table propagation for a cumulative resource, with the pointwise reasons of Schutt, Feydy,
//! Stuckey and Wallace (2011).

use super::interval::{Interval, User};
use crate::engine::{Cost, Engine, Fallible, Propagate, Store, Wake};
use crate::literal::{Lit, View};

/// A task is pushed past a stretch in steps of its own length, each with a reason about one moment,
/// unless that takes more steps than this.
const MAX_POINTWISE_STEPS: i64 = 4;

pub fn post(engine: &mut Engine, mut users: Vec<User>, capacity: View, guard: Lit) {
    // Large demands first make for short reasons.
    users.sort_by_key(|user| -engine.store.min(user.demand));
    let wakes = users.iter().flat_map(|&User { task, demand }| {
        let rising = [task.end, -task.start, task.duration, task.active.signed().into(), demand];
        rising.map(Wake::Min)
    });
    let wakes: Vec<Wake> = wakes.chain([Wake::Min(-capacity)]).collect();
    let propagator = TimeTable { users, capacity, parts: vec![], steps: vec![], profile: vec![] };
    engine.add_propagator(propagator, Cost::Medium, guard, wakes);
}

/// A time `from..to` during which `load` is certainly in use.
#[derive(Clone, Copy, Default)]
struct Stretch {
    from: i64,
    to: i64,
    load: i64,
}

impl Stretch {
    fn mirrored(self) -> Self {
        Stretch { from: -self.to, to: -self.from, ..self }
    }

    fn covers(&self, other: &Stretch) -> bool {
        self.from <= other.from && other.to <= self.to
    }
}

/// A user whose start is being moved, with its own compulsory part.
struct Pushed {
    user: usize,
    task: Interval,
    own: Stretch,
}

struct TimeTable {
    users: Vec<User>,
    capacity: View,
    /// The users that have a compulsory part, from their latest start to their earliest end.
    parts: Vec<(usize, Stretch)>,
    /// The times at which the load changes, and by how much.
    steps: Vec<(i64, i64)>,
    /// The sum of the parts in order of time, where it is high enough to matter.
    profile: Vec<Stretch>,
}

impl TimeTable {
    /// Sums the compulsory parts, and returns the highest stretch.
    fn build_profile(&mut self, store: &Store) -> Stretch {
        self.parts.clear();
        self.steps.clear();
        self.profile.clear();
        let mut largest = 0;
        for (user, &User { task, demand }) in self.users.iter().enumerate() {
            let (from, to) = (store.max(task.start), store.min(task.end));
            let load = store.min(demand);
            largest = largest.max(load);
            if from < to && load > 0 && store.is_true(task.active) {
                self.parts.push((user, Stretch { from, to, load }));
                self.steps.extend([(from, load), (to, -load)]);
            }
        }
        self.steps.sort_unstable_by_key(|&(time, _)| time);
        let harmless = store.max(self.capacity) - largest;
        let mut load = 0;
        let mut peak = Stretch::default();
        for pair in self.steps.windows(2) {
            load += pair[0].1;
            let stretch = Stretch { from: pair[0].0, to: pair[1].0, load };
            if stretch.from < stretch.to {
                peak = if load > peak.load { stretch } else { peak };
                if load > harmless {
                    self.profile.push(stretch);
                }
            }
        }
        peak
    }

    /// Shows that users other than `except` take at least `during.load` throughout `during`.
    fn explain_load(&self, during: Stretch, except: Option<usize>, why: &mut Vec<Lit>) {
        let mut missing = during.load;
        for &(user, part) in &self.parts {
            if missing > 0 && part.covers(&during) && Some(user) != except {
                let User { task, demand } = self.users[user];
                why.extend([task.start.at_most(during.from), task.end.at_least(during.to)]);
                task.explain_active(why);
                why.extend((demand.var() != 0).then(|| demand.at_least(part.load)));
                missing -= part.load;
            }
        }
    }

    /// Moves a user's start past each stretch that leaves it no room. `orient` is the identity, or
    /// mirrors time, in which case `task`, `own` and `profile` are mirrored too.
    #[inline]
    fn push(
        &self,
        store: &mut Store,
        Pushed { user, task, own }: Pushed,
        profile: impl Iterator<Item = Stretch>,
        orient: impl Fn(Stretch) -> Stretch,
    ) -> Fallible {
        let demand = self.users[user].demand;
        let capacity = store.max(self.capacity);
        let mut start = store.min(task.start);
        let duration = task.least_duration(store);
        for stretch in profile {
            if stretch.from >= start + duration {
                break;
            }
            if stretch.load + own.load <= capacity || own.covers(&stretch) {
                continue;
            }
            while start < stretch.to {
                let moment = stretch.to.min(start + duration) - 1;
                let is_long = stretch.to - start > MAX_POINTWISE_STEPS * duration;
                start = if is_long { stretch.to } else { moment + 1 };
                let during = Stretch { from: moment, to: start, load: capacity - own.load + 1 };
                store.infer_with(task.start.at_least(start), |_, why| {
                    why.push(task.start.at_least(moment + 1 - duration));
                    task.explain_duration(duration, why);
                    task.explain_active(why);
                    why.extend([demand.at_least(own.load), self.capacity.at_most(capacity)]);
                    self.explain_load(orient(during), Some(user), why);
                })?;
            }
        }
        Ok(())
    }

    /// Drops an optional user whose would-be compulsory part meets a stretch without room.
    fn drop_if_crowded(&self, store: &mut Store, user: usize, own: Stretch) -> Fallible {
        let User { task, demand } = self.users[user];
        let capacity = store.max(self.capacity);
        let crowded = self.profile.iter().find(|stretch| {
            stretch.from.max(own.from) < stretch.to.min(own.to)
                && stretch.load + own.load > capacity
        });
        let Some(moment) = crowded.map(|stretch| stretch.from.max(own.from)) else { return Ok(()) };
        store.infer_with(!task.active, |_, why| {
            why.extend([task.start.at_most(moment), task.end.at_least(moment + 1)]);
            why.extend([demand.at_least(own.load), self.capacity.at_most(capacity)]);
            let during = Stretch { from: moment, to: moment + 1, load: capacity - own.load + 1 };
            self.explain_load(during, Some(user), why);
        })
    }
}

impl Propagate for TimeTable {
    fn propagate(&mut self, store: &mut Store) -> Fallible {
        let peak = self.build_profile(store);
        store.work += (self.steps.len() * 4) as u64;
        let capacity = store.max(self.capacity);
        let middle = peak.from.midpoint(peak.to - 1);
        let load = peak.load.min(capacity + 1);
        store.infer_with(self.capacity.at_least(load), |_, why| {
            self.explain_load(Stretch { from: middle, to: middle + 1, load }, None, why);
        })?;
        let mut parts = self.parts.iter().peekable();
        for (user, &User { task, demand }) in self.users.iter().enumerate() {
            let counted = parts.next_if(|&&(owner, _)| owner == user).map(|&(_, part)| part);
            let load = counted.map_or(store.min(demand), |part| part.load);
            if peak.load + load <= capacity {
                continue;
            }
            let (start, end) = (store.min(task.start), store.max(task.end));
            if store.is_true(task.active) {
                let own = counted.unwrap_or(Stretch { from: 0, to: 0, load });
                if (own.from, own.to) == (start, end) {
                    continue;
                }
                let ahead = &self.profile[self.profile.partition_point(|s| s.to <= start)..];
                self.push(store, Pushed { user, task, own }, ahead.iter().copied(), |stretch| {
                    stretch
                })?;
                let behind = &self.profile[..self.profile.partition_point(|s| s.from < end)];
                let behind = behind.iter().rev().map(|stretch| stretch.mirrored());
                self.push(
                    store,
                    Pushed { user, task: task.mirrored(), own: own.mirrored() },
                    behind,
                    Stretch::mirrored,
                )?;
            } else if !store.is_false(task.active) {
                let own = Stretch { from: store.max(task.start), to: store.min(task.end), load };
                self.drop_if_crowded(store, user, own)?;
            }
        }
        Ok(())
    }
}
