//! Cheap lower bounds on the makespan, so that the reported gap means something from the start.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::problem::{Mode, Problem};

/// The least time that precedences put before and after each task.
pub struct Margins {
    pub heads: Vec<i64>,
    pub tails: Vec<i64>,
}

impl Margins {
    pub fn of(problem: &Problem) -> Self {
        let order = problem.topological_order().expect("readers refuse cycles");
        let (successors, tasks) = (problem.successors(), &problem.tasks);
        let (mut heads, mut tails) = (vec![0; tasks.len()], vec![0; tasks.len()]);
        for &task in &order {
            let end = heads[task] + tasks[task].least_duration();
            successors[task].iter().for_each(|&next| heads[next] = heads[next].max(end));
        }
        for &task in order.iter().rev() {
            let after =
                successors[task].iter().map(|&next| tasks[next].least_duration() + tails[next]);
            tails[task] = after.max().unwrap_or(0);
        }
        Margins { heads, tails }
    }
}

/// Work that some resource must do for one task.
#[derive(Clone, Copy)]
struct Job {
    head: i64,
    energy: i128,
    tail: i64,
}

pub fn lower_bound(problem: &Problem, margins: &Margins) -> i64 {
    let resources = &problem.resources;
    // One list for each resource, and a last one for all machines as a pool.
    let mut jobs = vec![vec![]; resources.len() + 1];
    let mut longest_chain = 0;
    for (index, task) in problem.tasks.iter().enumerate() {
        let (head, tail) = (margins.heads[index], margins.tails[index]);
        longest_chain = longest_chain.max(head + task.least_duration() + tail);
        let mut add = |list: usize, amount: &dyn Fn(&Mode) -> i64| {
            let energies = task.modes.iter().map(|mode| i128::from(mode.duration * amount(mode)));
            let energy = energies.min().filter(|&energy| energy > 0);
            jobs[list].extend(energy.map(|energy| Job { head, energy, tail }));
        };
        for &(resource, _) in &task.modes[0].demands {
            add(resource, &|mode| mode.demand(resource));
        }
        add(resources.len(), &|mode| problem.machine(mode).is_some().into());
    }
    let machines = resources.iter().filter(|resource| resource.is_machine).count() as i64;
    let capacities = resources.iter().map(|resource| resource.capacity).chain([machines]);
    let loads =
        jobs.into_iter().zip(capacities).map(|(jobs, capacity)| preemptive_bound(jobs, capacity));
    loads.fold(longest_chain, i64::max)
}

/// The optimum if tasks could be interrupted and use the whole capacity: always serve the longest
/// tail (Jackson's preemptive schedule). Time is scaled by the capacity.
fn preemptive_bound(mut jobs: Vec<Job>, capacity: i64) -> i64 {
    let scale = i128::from(capacity.max(1));
    jobs.sort_unstable_by_key(|job| Reverse(job.head));
    let (mut ready, mut now, mut bound) = (BinaryHeap::new(), 0, 0);
    while let Some(job) = jobs.pop() {
        now = now.max(scale * i128::from(job.head));
        ready.push((job.tail, job.energy));
        let next_arrival = jobs.last().map_or(i128::MAX, |job| scale * i128::from(job.head));
        while now < next_arrival
            && let Some((tail, energy)) = ready.pop()
        {
            let served = energy.min(next_arrival - now);
            now += served;
            if served < energy {
                ready.push((tail, energy - served));
            } else {
                bound = bound.max(((now + scale - 1) / scale) as i64 + tail);
            }
        }
    }
    bound
}
