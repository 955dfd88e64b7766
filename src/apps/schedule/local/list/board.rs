//! What is booked on each resource. A task always goes after what is already there, so a booking
//! is a push, and undoing it is a pop.

use std::cmp::Reverse;

use crate::schedule::problem::{Mode, Problem};

#[derive(Clone, Copy, Default)]
struct Booking {
    task: usize,
    end: i64,
    amount: i64,
    /// The latest end of this booking and those below it.
    latest_end: i64,
    /// Before this time, the resource has no room.
    opens: i64,
}

/// When a task would run, and the setups before it.
#[derive(Clone, Copy)]
pub struct Slot {
    pub start: i64,
    pub end: i64,
    pub setup: i64,
}

pub struct Board<'a> {
    problem: &'a Problem,
    /// For each resource, and then for each bundle, whose tasks are noted as they take their turns.
    stacks: Vec<Vec<Booking>>,
    /// The stack of each booking, and the length of this log before each task.
    log: Vec<u32>,
    marks: Vec<u32>,
    running: Vec<(i64, i64)>,
}

impl<'a> Board<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let stacks = vec![vec![]; problem.resources.len() + problem.bundles().len()];
        Board { problem, stacks, log: vec![], marks: vec![], running: vec![] }
    }

    /// The number of tasks booked.
    pub fn len(&self) -> usize {
        self.marks.len()
    }

    pub fn truncate(&mut self, tasks: usize) {
        let Some(&mark) = self.marks.get(tasks) else { return };
        self.log.drain(mark as usize..).for_each(|r| _ = self.stacks[r as usize].pop());
        self.marks.truncate(tasks);
    }

    /// The last task on a resource, if that takes one at a time.
    pub fn last_on(&self, resource: usize) -> Option<usize> {
        let last = self.stacks[resource].last()?;
        (self.problem.resources[resource].capacity == 1).then_some(last.task)
    }

    pub fn first_of_bundle(&self, bundle: usize) -> Option<usize> {
        self.stacks[self.problem.resources.len() + bundle].first().map(|booking| booking.task)
    }

    /// The first slot of a task in a mode, from a time on.
    #[inline(always)]
    pub fn slot(&mut self, task: usize, mode: &Mode, mut from: i64) -> Slot {
        let problem = self.problem;
        let mut setup = 0;
        for &(resource, amount) in mode.held() {
            let Some(last) = self.stacks[resource].last() else { continue };
            if problem.resources[resource].capacity == 1 {
                let time = problem.setup(resource, last.task, task);
                from = from.max(problem.setup_end(resource, last.end, time));
                setup += time;
            } else {
                from = self.room_from(resource, amount, from.max(last.opens));
            }
        }
        let (start, end) = problem.run(&problem.tasks[task], mode, from);
        Slot { start, end, setup }
    }

    /// The first time at which the bookings that are not over leave room in a pool.
    fn room_from(&mut self, resource: usize, amount: i64, from: i64) -> i64 {
        let recent = self.stacks[resource].iter().rev().take_while(|b| b.latest_end > from);
        self.running.clear();
        self.running.extend(recent.filter(|b| b.end > from).map(|b| (b.end, b.amount)));
        self.running.sort_unstable_by_key(|&(end, _)| Reverse(end));
        let mut room = self.problem.resources[resource].capacity - amount;
        let overflows = |&&(_, amount): &&(i64, i64)| {
            room -= amount;
            room < 0
        };
        self.running.iter().find(overflows).map_or(from, |&(end, _)| end)
    }

    /// Takes a turn in the order of tasks. One that is dropped holds nothing.
    #[inline(always)]
    pub fn book(&mut self, task: usize, held: &[(usize, i64)], end: i64) {
        self.marks.push(self.log.len() as u32);
        for &(resource, amount) in held {
            let below = self.stacks[resource].last();
            let (latest_end, mut opens) =
                below.map_or((end, 0), |b| (b.latest_end.max(end), b.opens));
            if self.problem.resources[resource].capacity > 1 {
                opens = self.room_from(resource, 1, opens);
            }
            self.stacks[resource].push(Booking { task, end, amount, latest_end, opens });
            self.log.push(resource as u32);
        }
        if self.stacks.len() > self.problem.resources.len()
            && let Some(bundle) = self.problem.tasks[task].bundle
        {
            let stack = self.problem.resources.len() + bundle;
            self.stacks[stack].push(Booking { task, ..Booking::default() });
            self.log.push(stack as u32);
        }
    }
}
