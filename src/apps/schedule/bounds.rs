//! Cheap lower bounds, so that the reported gap means something from the start.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::goal::Goal;
use super::problem::{Link, Mode, Problem};

/// The least time before and after each task, if it takes place.
pub struct HeadsAndTails {
    pub heads: Vec<i64>,
    pub tails: Vec<i64>,
}

impl HeadsAndTails {
    pub fn of(problem: &Problem) -> Self {
        let order = problem.topological_order().expect("readers refuse cycles");
        let incoming = problem.incoming_links();
        let tasks = &problem.tasks;
        let (mut heads, mut tails) = (vec![0; tasks.len()], vec![0; tasks.len()]);
        for &task in &order {
            let binding = incoming[task]
                .iter()
                .filter(|link| !tasks[link.before].is_optional() && link.bypassed.is_none());
            let ready = binding.map(|link| {
                let head = heads[link.before];
                let from =
                    if link.is_from_start { head } else { least_end(problem, link.before, head) };
                problem.wait_end(link, from)
            });
            heads[task] = ready.chain(tasks[task].pin).fold(tasks[task].release, i64::max);
        }
        for &task in order.iter().rev().filter(|&&task| !tasks[task].is_optional()) {
            // An overlap in working time may reach back over any break.
            let is_sure = |link: &&Link| link.working >= 0 && link.bypassed.is_none();
            for link in incoming[task].iter().filter(is_sure).filter(|link| !link.is_from_start) {
                let tail = link.working + link.least + tasks[task].least_duration() + tails[task];
                tails[link.before] = tails[link.before].max(tail);
            }
        }
        HeadsAndTails { heads, tails }
    }

    /// Whether links alone make some task miss its pin or deadline.
    pub fn rule_out(&self, problem: &Problem) -> bool {
        let mut required = problem.tasks.iter().enumerate().filter(|(_, task)| !task.is_optional());
        required.any(|(index, task)| {
            let head = self.heads[index];
            task.pin.is_some_and(|pin| pin < head)
                || task.deadline.is_some_and(|deadline| deadline < least_end(problem, index, head))
        })
    }
}

/// A demand that no capacity meets. Tables refuse one as they are read.
pub fn excessive_demand(problem: &Problem) -> Option<String> {
    problem.tasks.iter().find_map(|task| {
        let excesses = task.modes.iter().map(|mode| {
            mode.held().iter().find(|&&(r, amount)| amount > problem.resources[r].capacity)
        });
        let &(resource, amount) = *excesses.collect::<Option<Vec<_>>>()?.first()?;
        let name = &problem.resources[resource].name;
        let capacity = problem.resources[resource].capacity;
        Some(format!("task {} needs {amount} of {name}, whose capacity is {capacity}", task.name))
    })
}

fn least_end(problem: &Problem, task: usize, head: i64) -> i64 {
    let task = &problem.tasks[task];
    task.modes.iter().map(|mode| problem.run(task, mode, head).1).min().unwrap_or(head)
}

/// Work that some resource must do for one task.
#[derive(Clone, Copy)]
struct Job {
    head: i64,
    energy: i128,
    tail: i64,
}

pub fn lower_bound(problem: &Problem, heads_and_tails: &HeadsAndTails, goal: Goal) -> i64 {
    let required = problem.tasks.iter().enumerate().filter(|(_, task)| !task.is_optional());
    let ends = required.map(|(i, task)| (i, task, least_end(problem, i, heads_and_tails.heads[i])));
    let lateness = ends.clone().filter_map(|(_, task, end)| Some((task.weight, end - task.due?)));
    let late = lateness.filter(|&(_, lateness)| lateness > 0);
    match goal {
        Goal::Makespan => least_makespan(problem, heads_and_tails),
        Goal::Tardiness | Goal::FirmTardiness => {
            late.map(|(weight, lateness)| weight * lateness).sum()
        }
        Goal::Late => late.count() as i64,
        Goal::Flow => {
            let starts = problem.flow_starts();
            ends.filter_map(|(task, _, end)| Some(end - starts[task]?)).sum()
        }
        Goal::Setup | Goal::Dropped | Goal::Moves | Goal::Shift | Goal::Handovers => 0,
    }
}

fn least_makespan(problem: &Problem, heads_and_tails: &HeadsAndTails) -> i64 {
    let resources = &problem.resources;
    // One list for each resource, and a last one for all machines as a pool.
    let mut jobs = vec![vec![]; resources.len() + 1];
    let mut longest_chain = 0;
    for (index, task) in problem.tasks.iter().enumerate().filter(|(_, task)| !task.is_optional()) {
        let head = heads_and_tails.heads[index];
        let tail = heads_and_tails.tails[index];
        longest_chain = longest_chain.max(least_end(problem, index, head) + tail);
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
    let calendars = resources.iter().map(|resource| resource.calendar).chain([0]);
    let loads =
        jobs.into_iter().zip(capacities.zip(calendars)).map(|(jobs, (capacity, calendar))| {
            let head = jobs.iter().map(|job| job.head).min().unwrap_or(0);
            let work =
                jobs.iter().map(|job| job.energy).sum::<i128>() / i128::from(capacity.max(1));
            let with_breaks = problem.calendars[calendar].run(head, work as i64, true).1;
            preemptive_bound(jobs, capacity).max(with_breaks)
        });
    loads.fold(longest_chain, i64::max)
}

/// The optimum if tasks could be interrupted and use the whole capacity: always serve the longest
/// tail (Jackson's preemptive schedule). Time is scaled by the capacity.
fn preemptive_bound(mut jobs: Vec<Job>, capacity: i64) -> i64 {
    let scale = i128::from(capacity.max(1));
    jobs.sort_unstable_by_key(|job| Reverse(job.head));
    let mut ready = BinaryHeap::new();
    let mut now = 0;
    let mut bound = 0;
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
