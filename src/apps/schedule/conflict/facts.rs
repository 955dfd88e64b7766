//! What the rows of a plan say, and the problem that some of them make.
//!
//! Most rows only forbid, so a part that is impossible without them is impossible with them. Two
//! kinds can also help. A task may shorten the setup between two others, and a break may stretch a
//! task towards one that must follow it soon.

use std::collections::BTreeSet;

use anyhow::Result;
use csp::MAX_VALUE;

use crate::schedule::problem::{Link, Mode, Problem, Task};

/// Something that a row says. Later ones are given up first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fact {
    Deadline(usize),
    Pin(usize),
    Task(usize),
    Release(usize),
    Unbroken(usize),
    Link(usize),
    Capacity(usize),
    Setups(usize),
    /// Of a resource, or of tasks that need none.
    Hours(Option<usize>),
    Downtime(usize),
}

/// Lists of facts are always in order.
pub struct Facts<'a> {
    problem: &'a Problem,
    /// By resource: whether a task may shorten the setups of two others.
    has_shortcut: Vec<bool>,
}

fn resources_of(task: &Task) -> impl Iterator<Item = usize> {
    task.modes.iter().flat_map(Mode::held).map(|demand| demand.0)
}

fn holds(facts: &[Fact], fact: Fact) -> bool {
    facts.binary_search(&fact).is_ok()
}

impl<'a> Facts<'a> {
    pub fn of(problem: &'a Problem) -> Self {
        let mut families = vec![BTreeSet::new(); problem.resources.len()];
        for task in &problem.tasks {
            resources_of(task).for_each(|resource| _ = families[resource].insert(task.family));
        }
        let has_shortcut = problem.resources.iter().zip(families).map(|(resource, families)| {
            resource.setups.as_ref().is_some_and(|setups| setups.has_shortcut(&families))
        });
        Facts { problem, has_shortcut: has_shortcut.collect() }
    }

    pub fn all(&self) -> Vec<Fact> {
        let mut facts = Vec::from_iter(self.calendars());
        for (index, task) in self.problem.tasks.iter().enumerate() {
            let Task {
                deadline,
                pin,
                release,
                pauses,
                // These are part of the task's own fact.
                modes: _,
                family: _,
                priority: _,
                bundle: _,
                // These rule no schedule out.
                job: _,
                arrival: _,
                due: _,
                weight: _,
                earlier: _,
                name: _,
                title: _,
                line: _,
                has_actual_end: _,
                note: _,
            } = task;
            facts.push(Fact::Task(index));
            facts.extend(deadline.map(|_| Fact::Deadline(index)));
            facts.extend(pin.map(|_| Fact::Pin(index)));
            facts.extend((*release > 0).then_some(Fact::Release(index)));
            facts.extend((!pauses).then_some(Fact::Unbroken(index)));
        }
        facts.extend((0..self.problem.links.len()).map(Fact::Link));
        for (index, resource) in self.problem.resources.iter().enumerate() {
            facts.push(Fact::Capacity(index));
            facts.extend(resource.setups.as_ref().map(|_| Fact::Setups(index)));
        }
        facts.sort_unstable();
        self.relevant(facts)
    }

    fn calendars(&self) -> impl Iterator<Item = Fact> {
        let problem = self.problem;
        let timed = (0..problem.resources.len()).filter(|&r| problem.resources[r].hours.is_some());
        let hours = problem.hours.iter().map(|_| None).chain(timed.map(Some));
        hours.map(Fact::Hours).chain((0..problem.downtimes.len()).map(Fact::Downtime))
    }

    /// Those about a task or a resource count only while some task that they concern is there.
    pub fn relevant(&self, mut facts: Vec<Fact>) -> Vec<Fact> {
        let problem = self.problem;
        let tasks = BTreeSet::from_iter(self.tasks(&facts));
        let resources = tasks.iter().flat_map(|&task| resources_of(&problem.tasks[task]));
        let resources = BTreeSet::from_iter(resources);
        let named = facts.clone();
        let is_named = |task: usize| holds(&named, Fact::Task(task));
        facts.retain(|&fact| match fact {
            Fact::Task(_) | Fact::Hours(None) => true,
            Fact::Deadline(task) | Fact::Pin(task) | Fact::Release(task) | Fact::Unbroken(task) => {
                is_named(task)
            }
            Fact::Link(link) => {
                let Link { before, after, bypassed, .. } = problem.links[link];
                [before, after].into_iter().chain(bypassed).all(is_named)
            }
            Fact::Capacity(resource) | Fact::Setups(resource) | Fact::Hours(Some(resource)) => {
                resources.contains(&resource)
            }
            Fact::Downtime(downtime) => {
                problem.downtimes[downtime].resource.is_none_or(|own| resources.contains(&own))
            }
        });
        facts
    }

    /// Those that are named, and any others that may shorten a setup. They are in order.
    fn tasks(&self, facts: &[Fact]) -> Vec<usize> {
        let may_be_cut_short =
            |resource: usize| self.has_shortcut[resource] && holds(facts, Fact::Setups(resource));
        let matters = |&task: &usize| {
            holds(facts, Fact::Task(task))
                || resources_of(&self.problem.tasks[task]).any(may_be_cut_short)
        };
        (0..self.problem.tasks.len()).filter(matters).collect()
    }

    /// The problem that some facts make, and the same with every break if a break could help.
    pub fn readings(&self, facts: &[Fact]) -> Result<Vec<Problem>> {
        let part = self.part(facts)?;
        let gains_by_break =
            |link: &Link| link.working < 0 || link.most.is_some() && !link.is_from_start;
        let mut with_breaks = facts.to_vec();
        if part.links.iter().any(gains_by_break) {
            with_breaks.extend(self.calendars().filter(|&fact| !holds(facts, fact)));
            with_breaks.sort_unstable();
        }
        let other = (with_breaks != facts).then(|| self.part(&with_breaks)).transpose()?;
        Ok([part].into_iter().chain(other).collect())
    }

    fn part(&self, facts: &[Fact]) -> Result<Problem> {
        let problem = self.problem;
        let tasks = self.tasks(facts);
        let mut part =
            Problem { clock: problem.clock, families: problem.families, ..Problem::default() };
        part.tasks = tasks.iter().map(|&task| self.task(task, facts)).collect();
        for (index, resource) in problem.resources.iter().enumerate() {
            let mut resource = resource.clone();
            if !holds(facts, Fact::Capacity(index)) {
                resource.capacity = MAX_VALUE;
                resource.is_machine = false;
            }
            if resource.capacity > 1 || !holds(facts, Fact::Setups(index)) {
                resource.setups = None;
            }
            if !holds(facts, Fact::Hours(Some(index))) {
                resource.hours = None;
            }
            part.resources.push(resource);
        }
        let place = |task: usize| tasks.partition_point(|&other| other < task);
        for &fact in facts {
            match fact {
                Fact::Link(link) => {
                    let link = problem.links[link];
                    let [before, after] = [link.before, link.after].map(place);
                    let bypassed = link.bypassed.map(place);
                    part.links.push(Link { before, after, bypassed, ..link });
                    // Searches settle tasks in the order of the links, which may have lost this one.
                    let idle = |before| Link { least: -MAX_VALUE / 2, ..Link::new(before, after) };
                    part.links.extend(bypassed.map(idle));
                }
                Fact::Downtime(downtime) => {
                    part.downtimes.push(problem.downtimes[downtime].clone())
                }
                // These go with their task or resource.
                Fact::Deadline(_)
                | Fact::Pin(_)
                | Fact::Task(_)
                | Fact::Release(_)
                | Fact::Unbroken(_)
                | Fact::Capacity(_)
                | Fact::Setups(_)
                | Fact::Hours(_) => {}
            }
        }
        if holds(facts, Fact::Hours(None)) {
            part.hours.clone_from(&problem.hours);
        }
        if part.links.iter().any(|link| link.working != 0) {
            part.wait_hours.clone_from(&problem.wait_hours);
        }
        part.unroll_calendars().map(|()| part)
    }

    /// One that is not named is free to help, or to stay away.
    fn task(&self, index: usize, facts: &[Fact]) -> Task {
        let whole = &self.problem.tasks[index];
        let mut task = Task::new(whole.name.clone(), whole.modes.clone());
        task.family = whole.family;
        task.priority = Some(1);
        if holds(facts, Fact::Task(index)) {
            task.priority = whole.priority;
            task.bundle = whole.bundle;
        }
        if holds(facts, Fact::Deadline(index)) {
            task.deadline = whole.deadline;
        }
        if holds(facts, Fact::Pin(index)) {
            task.pin = whole.pin;
        }
        if holds(facts, Fact::Release(index)) {
            task.release = whole.release;
        }
        task.pauses = !holds(facts, Fact::Unbroken(index));
        task
    }
}
