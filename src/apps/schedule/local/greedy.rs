//! A first schedule: whenever resources fall free, start the ready tasks with the most work after
//! them. This is the parallel generation scheme for projects, and non-delay dispatch for shops.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::shop::is_shop;
use crate::schedule::bounds::HeadsAndTails;
use crate::schedule::problem::{Mode, Placement, Problem, Schedule};

/// How many tasks that do not fit are passed over at one time. It keeps the run near linear.
const LOOKAHEAD: usize = 16;

/// A good valid schedule for a classic problem, in which each demand fits its capacity.
pub fn greedy(problem: &Problem, heads_and_tails: &HeadsAndTails) -> Schedule {
    let tasks = &problem.tasks;
    let successors = problem.successors();
    let mut waiting = vec![0_u32; tasks.len()];
    problem.links.iter().for_each(|link| waiting[link.after] += 1);
    let mut ready: Vec<usize> = (0..tasks.len()).filter(|&task| waiting[task] == 0).collect();
    let mut free: Vec<i64> = problem.resources.iter().map(|resource| resource.capacity).collect();

    // In a shop each machine has its own queue. Otherwise all tasks share one.
    let is_shop = is_shop(problem);
    let queue_of = |mode: &Mode| if is_shop { mode.demands[0].0 } else { 0 };
    let lookahead = if is_shop { 1 } else { LOOKAHEAD };
    let mut queues = vec![BinaryHeap::new(); free.len().max(1)];
    let mut booked_until = vec![0; queues.len()];

    let mut schedule = vec![Placement::default(); tasks.len()];
    let mut now = 0;
    let mut running = BinaryHeap::new();
    let mut stirred = vec![];
    let mut passed_over = vec![];
    loop {
        for task in ready.drain(..) {
            let modes = &tasks[task].modes;
            let end = |mode: &Mode| match mode.duration {
                0 => now,
                duration => booked_until[queue_of(mode)].max(now) + duration,
            };
            // The duration counts twice, since a slow mode also delays the tasks behind it.
            let cost = |&mode: &usize| end(&modes[mode]) + modes[mode].duration;
            let mode = (0..modes.len()).min_by_key(cost).expect("a task has a mode");
            schedule[task] = Placement { start: now, mode };
            if modes[mode].duration == 0 {
                running.push(Reverse((now, task)));
            } else {
                let queue = queue_of(&modes[mode]);
                booked_until[queue] = end(&modes[mode]);
                queues[queue]
                    .push((tasks[task].least_duration() + heads_and_tails.tails[task], task));
                stirred.push(queue);
            }
        }
        stirred.dedup();
        for queue in stirred.drain(..) {
            while passed_over.len() < lookahead
                && let Some((tail, task)) = queues[queue].pop()
            {
                let mode = problem.mode(&schedule, task);
                if mode.demands.iter().all(|&(resource, amount)| amount <= free[resource]) {
                    mode.demands.iter().for_each(|&(resource, amount)| free[resource] -= amount);
                    running.push(Reverse((now + mode.duration, task)));
                    schedule[task].start = now;
                } else {
                    passed_over.push((tail, task));
                }
            }
            queues[queue].extend(passed_over.drain(..));
        }
        let Some(&Reverse((next_end, _))) = running.peek() else { return schedule };
        now = next_end;
        while let Some(&Reverse((end, task))) = running.peek()
            && end == now
        {
            running.pop();
            let mode = problem.mode(&schedule, task);
            if mode.duration > 0 {
                mode.demands.iter().for_each(|&(resource, amount)| free[resource] += amount);
                stirred.push(queue_of(mode));
            }
            for &after in &successors[task] {
                waiting[after] -= 1;
                ready.extend((waiting[after] == 0).then_some(after));
            }
        }
    }
}
