//! A schedule for people and for programs.

mod axis;
mod gantt;
mod page;
mod sheets;
mod strip;
mod summary;

use std::cmp::Reverse;

use super::calendar::Stretch;
use super::clock::Clock;
use super::problem::{Placement, Problem};
use super::solve::Score;
pub use summary::gap;

pub struct Presentation<'a> {
    problem: &'a Problem,
    schedule: &'a [Placement],
    scores: &'a [Score],
    /// What charts cover.
    span: Stretch,
    /// By resource: its tasks in order of start, and the percentage of its working time in use.
    users: Vec<Vec<(usize, i64)>>,
    busy: Vec<i64>,
    /// By task.
    is_critical: Vec<bool>,
    has_titles: bool,
}

impl<'a> Presentation<'a> {
    /// The schedule is valid.
    pub fn new(problem: &'a Problem, schedule: &'a [Placement], scores: &'a [Score]) -> Self {
        let starts = schedule.iter().filter(|p| !p.is_dropped()).map(|placement| placement.start);
        let first =
            if matches!(problem.clock, Clock::Dated(_)) { starts.min().unwrap_or(0) } else { 0 };
        let (span, users) = ((first, problem.makespan(schedule)), problem.users(schedule));
        let mut work = vec![0.0; users.len()];
        problem
            .changeovers(schedule)
            .iter()
            .for_each(|change| work[change.resource] += change.time as f64);
        let busy =
            problem.resources.iter().zip(&users).zip(work).map(|((resource, users), setups)| {
                let load = |&(task, amount): &(usize, i64)| {
                    (amount * problem.mode(schedule, task).duration) as f64
                };
                let open: i64 =
                    problem.calendars[resource.calendar].within(span).map(|s| s.1 - s.0).sum();
                let offered = (open as f64 * resource.capacity as f64).max(1.0);
                (100.0 * (setups + users.iter().map(load).sum::<f64>()) / offered).round() as i64
            });
        let (busy, is_critical) = (busy.collect(), vec![false; schedule.len()]);
        let has_titles = problem.tasks.iter().any(|task| !task.title.is_empty());
        let mut this =
            Presentation { problem, schedule, scores, span, users, busy, is_critical, has_titles };
        this.mark_critical_chain();
        this
    }

    fn end(&self, task: usize) -> i64 {
        self.problem.end(self.schedule, task)
    }

    /// The tasks that take place, in order of start.
    fn kept(&self) -> Vec<usize> {
        let mut tasks =
            Vec::from_iter((0..self.schedule.len()).filter(|&t| !self.schedule[t].is_dropped()));
        tasks.sort_by_key(|&task| self.schedule[task].start);
        tasks
    }

    fn dropped(&self) -> Vec<usize> {
        (0..self.schedule.len()).filter(|&task| self.schedule[task].is_dropped()).collect()
    }

    /// With how late each is, the costliest first.
    fn late(&self) -> Vec<(usize, i64)> {
        let all =
            (0..self.schedule.len()).map(|task| (task, self.problem.lateness(self.schedule, task)));
        let mut late = Vec::from_iter(all.filter(|&(_, lateness)| lateness > 0));
        late.sort_by_key(|&(task, lateness)| Reverse(self.problem.tasks[task].weight * lateness));
        late
    }

    fn moved(&self) -> Vec<usize> {
        let has_moved = |&task: &usize| self.problem.tasks[task].is_moved(self.schedule[task]);
        (0..self.schedule.len()).filter(has_moved).collect()
    }

    /// The busiest resource.
    fn bottleneck(&self) -> Option<usize> {
        (0..self.busy.len()).filter(|&r| self.busy[r] > 0).min_by_key(|&r| Reverse(self.busy[r]))
    }

    fn team(&self, task: usize) -> String {
        let mode = self.problem.tasks[task].modes.get(self.schedule[task].mode);
        mode.map_or(String::new(), |mode| self.problem.team(mode))
    }

    /// From the task that ends last, back through those that each had to wait for.
    fn mark_critical_chain(&mut self) {
        let (problem, schedule, incoming) =
            (self.problem, self.schedule, self.problem.incoming_links());
        let mut by_end = Vec::from_iter(
            self.users.iter().map(|own| Vec::from_iter(own.iter().map(|u| (self.end(u.0), u.0)))),
        );
        by_end.iter_mut().for_each(|own| own.sort_unstable());
        let mut next = self.kept().into_iter().max_by_key(|&task| self.end(task));
        while let Some(task) = next.filter(|&task| !self.is_critical[task]) {
            self.is_critical[task] = true;
            let (start, mode) = (schedule[task].start, problem.mode(schedule, task));
            let links =
                incoming[task].iter().filter(|link| link.binds(|task| schedule[task].is_dropped()));
            let links = links.map(|link| {
                let from = if link.is_from_start {
                    schedule[link.before].start
                } else {
                    self.end(link.before)
                };
                (problem.wait_end(link, from), link.before)
            });
            let rivals = mode.held().iter().filter_map(|&(resource, _)| {
                let ended =
                    &by_end[resource][..by_end[resource].partition_point(|own| own.0 <= start)];
                let &(end, before) = ended.last()?;
                let setup = problem.setup(resource, before, task);
                Some((problem.setup_end(resource, end, setup), before))
            });
            let last = rivals.chain(links).max_by_key(|&(ready, _)| ready);
            let held_it_up = |&(ready, _): &(i64, usize)| {
                problem.run(&problem.tasks[task], mode, ready).0 == start
            };
            next = last.filter(held_it_up).map(|(_, before)| before);
        }
    }
}
