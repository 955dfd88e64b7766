//! The plain checker for schedules. It shares no logic with any search or model: it reads the
//! hours, downtime and setups as they were given, not the calendars and tables made from them.

mod values;
mod working_time;

use std::collections::{BTreeSet, HashMap};

use self::working_time::{Who, WorkingTime};
use super::problem::{Link, Mode, Placement, Problem};
use super::setups::SetupRows;

pub struct Checker<'a> {
    problem: &'a Problem,
    schedule: &'a [Placement],
    working_time: WorkingTime<'a>,
    /// By task.
    ends: Vec<i64>,
    /// By resource: the tasks that hold it in order of start, with their amounts.
    queues: Vec<Vec<(usize, i64)>>,
    /// Everything that the schedule breaks, in words.
    pub faults: Vec<String>,
}

impl<'a> Checker<'a> {
    pub fn judge(problem: &'a Problem, schedule: &'a [Placement]) -> Self {
        let mut checker = Checker {
            problem,
            schedule,
            working_time: WorkingTime::new(problem),
            ends: vec![0; schedule.len()],
            queues: vec![vec![]; problem.resources.len()],
            faults: vec![],
        };
        for (index, task) in problem.tasks.iter().enumerate() {
            match task.modes.get(schedule[index].mode) {
                Some(mode) => checker.task(index, mode),
                None if task.priority.is_some() => {}
                None => checker.faults.push(format!("{} is missing", task.name)),
            }
        }
        for queue in &mut checker.queues {
            queue.sort_by_key(|&(task, _)| schedule[task].start);
        }
        problem.links.iter().for_each(|link| checker.link(link));
        checker.bundles();
        checker.capacities();
        checker.setups();
        checker
    }

    fn is_kept(&self, task: usize) -> bool {
        self.schedule[task].mode < self.problem.tasks[task].modes.len()
    }

    fn task(&mut self, index: usize, mode: &Mode) {
        let clock = self.problem.clock;
        let task = &self.problem.tasks[index];
        let start = self.schedule[index].start;
        let team = Who::Team(&mode.demands);
        let mut report = |fault: String| self.faults.push(format!("{} {fault}", task.name));
        let starts = || format!("starts at {}", clock.moment(start));
        if start < task.release {
            report(format!("{}, before {}", starts(), clock.moment(task.release)));
        }
        if let Some(pin) = task.pin.filter(|&pin| pin != start) {
            report(format!("{}, but is pinned to {}", starts(), clock.moment(pin)));
        }
        let Some(end) = self.working_time.end(team, start, mode.duration) else {
            return report(format!("{}, and does not end within the plan's ten years", starts()));
        };
        self.ends[index] = end;
        if let Some(deadline) = task.deadline.filter(|&deadline| end > deadline) {
            let [end, deadline] = [end, deadline].map(|time| clock.ending(time));
            report(format!("ends at {end}, after its deadline of {deadline}"));
        }
        if mode.duration == 0 {
            return;
        }
        if !self.working_time.is_working(team, start) {
            report(format!("{}, outside working hours", starts()));
        } else if !task.pauses && end - start > mode.duration {
            report(format!("{}, and does not fit before the next break", starts()));
        }
        for &(resource, amount) in &mode.demands {
            self.queues[resource].push((index, amount));
        }
    }

    fn link(&mut self, link: &Link) {
        let problem = self.problem;
        let schedule = self.schedule;
        let clock = self.problem.clock;
        let before = &problem.tasks[link.before].name;
        let after = &problem.tasks[link.after].name;
        if !self.is_kept(link.after) || link.bypassed.is_some_and(|task| self.is_kept(task)) {
            return;
        }
        if !self.is_kept(link.before) {
            let is_pointless = problem.tasks[link.after].priority.is_some();
            let fault = is_pointless.then(|| format!("{after} is kept, but {before} is left out"));
            return self.faults.extend(fault);
        }
        let (event, time) = match link.is_from_start {
            true => ("starts", schedule[link.before].start),
            false => ("ends", self.ends[link.before]),
        };
        let start = schedule[link.after].start;
        let relation = match link.most {
            Some(most) if start > time + most => format!("more than {} after", clock.length(most)),
            _ if self.has_waited(link, time, start) => return,
            _ if link.least == 0 && link.working == 0 => "before".to_owned(),
            _ => format!("less than {} after", link.wait_in_words(clock)),
        };
        let [start, time] = [start, time].map(|time| clock.moment(time));
        self.faults.push(format!(
            "{after} starts at {start}, {relation} its predecessor {before} {event} at {time}"
        ));
    }

    fn has_waited(&self, link: &Link, from: i64, start: i64) -> bool {
        let until = start - link.least;
        let has_worked =
            |from, to, work| self.working_time.has_at_least(Who::Waits, from, to, work);
        match link.working {
            0 => from <= until,
            1.. => has_worked(from, until, link.working),
            ..0 => until >= 0 && !has_worked(until, from, 1 - link.working),
        }
    }

    fn bundles(&mut self) {
        let tasks = &self.problem.tasks;
        let mut firsts = HashMap::new();
        for (task, details) in tasks.iter().enumerate() {
            let Some(bundle) = details.bundle else { continue };
            let first = *firsts.entry(bundle).or_insert(task);
            if self.is_kept(task) != self.is_kept(first) {
                let [kept, dropped] =
                    if self.is_kept(task) { [task, first] } else { [first, task] };
                self.faults.push(format!(
                    "{} is kept without {}, though their job is left out whole or not at all",
                    tasks[kept].name, tasks[dropped].name
                ));
            }
        }
    }

    fn capacities(&mut self) {
        let problem = self.problem;
        let schedule = self.schedule;
        for (resource, queue) in problem.resources.iter().zip(&self.queues) {
            let both = |&(task, amount): &(usize, i64)| {
                [(schedule[task].start, amount, task), (self.ends[task], -amount, task)]
            };
            let mut steps = Vec::from_iter(queue.iter().flat_map(both));
            steps.sort_unstable();
            let mut load = 0;
            let mut running = BTreeSet::new();
            for (time, change, task) in steps {
                let was_within = load <= resource.capacity;
                load += change;
                if !running.remove(&task) {
                    running.insert(task);
                }
                if was_within && load > resource.capacity {
                    let names = running.iter().map(|&task| problem.tasks[task].name.as_str());
                    self.faults.push(format!(
                        "{} has capacity {}, but at {} it needs {} for {}",
                        resource.name,
                        resource.amount_in_words(resource.capacity),
                        problem.clock.moment(time),
                        resource.amount_in_words(load),
                        Vec::from_iter(names).join(", ")
                    ));
                }
            }
        }
    }

    /// Each two tasks in a row on a resource that takes one at a time.
    fn in_a_row(&self) -> impl Iterator<Item = (usize, [usize; 2])> {
        let resources = &self.problem.resources;
        let machines = (0..resources.len()).filter(|&resource| resources[resource].capacity == 1);
        machines.flat_map(|resource| {
            self.queues[resource].windows(2).map(move |pair| (resource, [pair[0].0, pair[1].0]))
        })
    }

    fn setup_time(&self, resource: usize, pair: [usize; 2]) -> i64 {
        let Some(setups) = &self.problem.resources[resource].setups else { return 0 };
        let [from, to] = pair.map(|task| Some(self.problem.tasks[task].family));
        let look_up = |rows: &SetupRows| match rows.get(&(from, to)) {
            Some(&time) => Some(time),
            None if from == to => None,
            None => {
                let fitting = [(from, None), (None, to), (None, None)];
                fitting.iter().filter_map(|change| rows.get(change)).max().copied()
            }
        };
        look_up(&setups.own).or_else(|| look_up(&setups.common)).unwrap_or(0)
    }

    fn setups(&mut self) {
        let problem = self.problem;
        let mut faults = vec![];
        for (resource, [before, after]) in self.in_a_row() {
            let time = self.setup_time(resource, [before, after]);
            let alone = Who::Team(&[(resource, 1)]);
            let needed_from = self.schedule[after].start;
            if !self.working_time.has_at_least(alone, self.ends[before], needed_from, time) {
                faults.push(format!(
                    "{} needs {} of setup between {} and {}",
                    problem.resources[resource].name,
                    problem.clock.length(time),
                    problem.tasks[before].name,
                    problem.tasks[after].name
                ));
            }
        }
        self.faults.extend(faults);
    }
}
