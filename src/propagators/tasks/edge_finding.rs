//! Reasoning about sets of tasks on one machine, which pairs alone miss: overload checking and edge
//! finding (Carlier and Pinson; in Nuijten's quadratic form).

use super::interval::Interval;
use crate::engine::{Cost, Engine, Fallible, Propagate, Store, Wake};
use crate::literal::Lit;

/// Past this many tasks, one quadratic pass would delay a time limit.
const MAX_TASKS: usize = 2000;

pub fn post(engine: &mut Engine, tasks: &[Interval], guard: Lit) {
    if tasks.len() > MAX_TASKS {
        return;
    }
    let mirrored: Vec<Interval> = tasks.iter().map(|task| task.mirrored()).collect();
    for tasks in [tasks.to_vec(), mirrored] {
        let wakes = tasks.iter().flat_map(|task| {
            [task.start, -task.end, task.duration, task.active.signed().into()].map(Wake::Min)
        });
        let wakes: Vec<Wake> = wakes.collect();
        let windows = (0..tasks.len()).map(|task| Window { task, ..Window::default() }).collect();
        let propagator = EdgeFinding { tasks, windows, possible: vec![] };
        engine.add_propagator(propagator, Cost::High, guard, wakes);
    }
}

/// A task's bounds when the propagator began.
#[derive(Clone, Copy, Default)]
struct Window {
    task: usize,
    earliest_start: i64,
    latest_end: i64,
    duration: i64,
    certain: bool,
}

impl Window {
    fn is_due_by(&self, time: i64) -> bool {
        self.certain & (self.latest_end <= time)
    }
}

struct EdgeFinding {
    tasks: Vec<Interval>,
    /// Every task by earliest start. The order lasts between runs, so that sorting is cheap.
    windows: Vec<Window>,
    /// Those of `windows` that may take place.
    possible: Vec<Window>,
}

/// The earliest time by which all the chosen tasks can end, and the place of the task that this
/// time is counted from.
#[inline]
fn completion(windows: &[Window], chosen: impl Fn(&Window) -> bool) -> (i64, usize) {
    let (mut end, mut first) = (i64::MIN, 0);
    for (place, window) in windows.iter().enumerate() {
        let is_chosen = chosen(window);
        first = if is_chosen & (window.earliest_start >= end) { place } else { first };
        end = if is_chosen { end.max(window.earliest_start) + window.duration } else { end };
    }
    (end, first)
}

impl EdgeFinding {
    fn explain_task(&self, window: &Window, start: i64, end: i64, why: &mut Vec<Lit>) {
        let task = &self.tasks[window.task];
        why.extend([task.start.at_least(start), task.end.at_most(end)]);
        task.explain_duration(window.duration, why);
        task.explain_active(why);
    }

    /// Looks at the tasks that are due by `deadline`, and at each other task beside them.
    fn find_edges(&self, store: &mut Store, deadline: i64, longest: i64) -> Fallible {
        let windows = &self.possible[..];
        let is_due = |window: &Window| window.is_due_by(deadline);
        let (end, first) = completion(windows, is_due);
        if end > deadline {
            let start = windows[first].earliest_start;
            return store.fail_with(|_, why| {
                let due = windows[first..].iter().filter(|window| is_due(window));
                due.for_each(|window| self.explain_task(window, start, end - 1, why));
            });
        }
        if end + longest <= deadline {
            return Ok(());
        }
        let mut load: i64 = windows.iter().map(|w| if is_due(w) { w.duration } else { 0 }).sum();
        // The latest end of all due tasks from some earlier place on, and that place.
        let (mut crowded_end, mut crowded_from) = (i64::MIN, 0);
        for (place, window) in windows.iter().enumerate() {
            let own_end = window.earliest_start + load;
            if is_due(window) {
                if own_end >= crowded_end {
                    (crowded_end, crowded_from) = (own_end, place);
                }
                load -= window.duration;
            } else if window.earliest_start >= end {
                break;
            } else if own_end.max(crowded_end) + window.duration > deadline {
                let from = if own_end >= crowded_end { place } else { crowded_from };
                let limit = own_end.max(crowded_end) + window.duration - 1;
                self.put_last(store, window, &windows[from..], deadline, limit)?;
            }
        }
        Ok(())
    }

    /// `last` and the due tasks of `crowd` cannot all end by `limit`, so `last` follows them.
    fn put_last(
        &self,
        store: &mut Store,
        last: &Window,
        crowd: &[Window],
        deadline: i64,
        limit: i64,
    ) -> Fallible {
        let task = &self.tasks[last.task];
        let start = crowd[0].earliest_start;
        let (end, first) = completion(crowd, |window| window.is_due_by(deadline));
        let explain = |pushed_from: usize, why: &mut Vec<Lit>| {
            for (place, window) in crowd.iter().enumerate().filter(|(_, w)| w.is_due_by(deadline)) {
                let start =
                    if place >= pushed_from { crowd[pushed_from].earliest_start } else { start };
                self.explain_task(window, start, limit, why);
            }
            why.push(task.start.at_least(start));
            task.explain_duration(last.duration, why);
        };
        if last.certain && end > last.earliest_start {
            store.infer_with(task.start.at_least(end), |_, why| {
                explain(first, why);
                task.explain_active(why);
            })
        } else if !last.certain && last.latest_end <= limit {
            store.infer_with(!task.active, |_, why| {
                explain(0, why);
                why.push(task.end.at_most(limit));
            })
        } else {
            Ok(())
        }
    }
}

impl Propagate for EdgeFinding {
    fn propagate(&mut self, store: &mut Store) -> Fallible {
        for window in &mut self.windows {
            let task = &self.tasks[window.task];
            window.earliest_start = store.min(task.start);
            window.latest_end = store.max(task.end);
            window.duration = task.least_duration(store);
            window.certain = store.is_true(task.active);
        }
        self.windows.sort_by_key(|window| window.earliest_start);
        self.possible.clear();
        let may_happen = |window: &&Window| !store.is_false(self.tasks[window.task].active);
        self.possible.extend(self.windows.iter().filter(may_happen));
        store.work += self.possible.len().pow(2) as u64;
        let longest = self.possible.iter().fold(0, |longest, window| window.duration.max(longest));
        for window in self.possible.iter().filter(|window| window.certain) {
            self.find_edges(store, window.latest_end, longest)?;
        }
        Ok(())
    }
}
