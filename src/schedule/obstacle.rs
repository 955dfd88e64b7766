//! Why there is no schedule, in a planner's words: rows are left out for as long as the rest is
//! still proved to be impossible.

use std::collections::BTreeSet;

use anyhow::Result;
use csp::Status;

use super::goal::Goals;
use super::problem::{Link, Problem};
use super::solve::solve;
use crate::limits::Limits;

const MAX_LINES: usize = 40;
/// For each attempt to do without some rows.
const NODES: u64 = 200_000;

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

/// Facts that cannot all hold.
pub struct Obstacle {
    pub facts: Vec<Fact>,
    /// Whether each of them is proved to be needed.
    pub is_minimal: bool,
}

/// A demand that no capacity meets. Tables refuse one as they are read.
pub fn excessive_demand(problem: &Problem) -> Option<String> {
    problem.tasks.iter().find_map(|task| {
        let excesses = task.modes.iter().map(|mode| {
            mode.held().iter().find(|&&(r, amount)| amount > problem.resources[r].capacity)
        });
        let &(resource, amount) = *excesses.collect::<Option<Vec<_>>>()?.first()?;
        let (name, capacity) =
            (&problem.resources[resource].name, problem.resources[resource].capacity);
        Some(format!("task {} needs {amount} of {name}, whose capacity is {capacity}", task.name))
    })
}

/// Those about a task or a resource count only while some task that they concern is there.
fn relevant(problem: &Problem, tasks: &BTreeSet<usize>) -> Vec<Fact> {
    let (mut facts, mut resources) = (vec![], BTreeSet::new());
    for &index in tasks {
        let task = &problem.tasks[index];
        facts.push(Fact::Task(index));
        facts.extend(task.deadline.map(|_| Fact::Deadline(index)));
        facts.extend(task.pin.map(|_| Fact::Pin(index)));
        facts.extend((task.release > 0).then_some(Fact::Release(index)));
        facts.extend((!task.pauses).then_some(Fact::Unbroken(index)));
        resources.extend(task.modes.iter().flat_map(|mode| mode.held()).map(|demand| demand.0));
    }
    let binds = |link: &Link| tasks.contains(&link.before) && tasks.contains(&link.after);
    facts.extend((0..problem.links.len()).filter(|&l| binds(&problem.links[l])).map(Fact::Link));
    for &index in &resources {
        let resource = &problem.resources[index];
        facts.push(Fact::Capacity(index));
        facts.extend(resource.setups.as_ref().map(|_| Fact::Setups(index)));
        facts.extend(resource.hours.as_ref().map(|_| Fact::Hours(Some(index))));
    }
    facts.extend(problem.hours.as_ref().map(|_| Fact::Hours(None)));
    let matters = |&d: &usize| problem.downtimes[d].resource.is_none_or(|r| resources.contains(&r));
    facts.extend((0..problem.downtimes.len()).filter(matters).map(Fact::Downtime));
    facts.sort_unstable();
    facts
}

fn tasks_in(facts: &[Fact]) -> BTreeSet<usize> {
    facts
        .iter()
        .filter_map(|fact| if let Fact::Task(task) = fact { Some(*task) } else { None })
        .collect()
}

/// The problem that some facts make alone. They are in order.
pub fn reduced(problem: &Problem, facts: &[Fact]) -> Result<Problem> {
    let (holds, kept) =
        (|fact| facts.binary_search(&fact).is_ok(), Vec::from_iter(tasks_in(facts)));
    let mut part =
        Problem { clock: problem.clock, families: problem.families, ..Problem::default() };
    for &index in &kept {
        let mut task = problem.tasks[index].clone();
        task.deadline.take_if(|_| !holds(Fact::Deadline(index)));
        task.pin.take_if(|_| !holds(Fact::Pin(index)));
        task.release *= i64::from(holds(Fact::Release(index)));
        task.pauses = !holds(Fact::Unbroken(index));
        (task.job, task.earlier) = (0, None);
        part.tasks.push(task);
    }
    for (index, resource) in problem.resources.iter().enumerate() {
        let mut resource = resource.clone();
        if !holds(Fact::Capacity(index)) {
            (resource.capacity, resource.is_machine) = (csp::MAX_VALUE, false);
        }
        resource.setups.take_if(|_| resource.capacity > 1 || !holds(Fact::Setups(index)));
        resource.hours.take_if(|_| !holds(Fact::Hours(Some(index))));
        part.resources.push(resource);
    }
    for &fact in facts {
        match fact {
            Fact::Link(link) => {
                let link = problem.links[link];
                let ends =
                    kept.binary_search(&link.before).ok().zip(kept.binary_search(&link.after).ok());
                part.links.extend(ends.map(|(before, after)| Link { before, after, ..link }));
            }
            Fact::Hours(None) => part.hours.clone_from(&problem.hours),
            Fact::Downtime(downtime) => part.downtimes.push(problem.downtimes[downtime].clone()),
            _ => {}
        }
    }
    part.unroll_calendars().map(|()| part)
}

impl Obstacle {
    /// The problem is proved to have no schedule. An optional task can play no part in that.
    pub fn of(problem: &Problem, limits: &Limits) -> Result<Self> {
        let required = (0..problem.tasks.len()).filter(|&task| !problem.tasks[task].is_optional());
        let mut facts = relevant(problem, &required.collect());
        let limits = Limits { threads: 1, work: Some(NODES), ..limits.clone() };
        // Halving the share to leave out takes few attempts when few facts are needed.
        let mut share = facts.len().div_ceil(2).max(1);
        loop {
            let (mut end, mut is_minimal, before) = (facts.len(), true, facts.len());
            while end > 0 {
                if limits.reached(0).is_some() {
                    return Ok(Obstacle { facts, is_minimal: false });
                }
                let start = end.saturating_sub(share);
                let mut rest = [&facts[..start], &facts[end..]].concat();
                let status = solve(&reduced(problem, &rest)?, &Goals::default(), &limits, |_| {})?
                    .summary
                    .status;
                is_minimal &= status != Status::Unknown;
                end = start;
                if status == Status::Infeasible {
                    let relevant = relevant(problem, &tasks_in(&rest));
                    rest.retain(|fact| relevant.binary_search(fact).is_ok());
                    end = rest.partition_point(|&fact| fact < facts[start]);
                    facts = rest;
                }
            }
            if share == 1 && facts.len() == before {
                return Ok(Obstacle { facts, is_minimal });
            }
            share = share.min(facts.len()).div_ceil(2).max(1);
        }
    }

    pub fn words(&self, problem: &Problem) -> String {
        let is_limit = |fact: &&Fact| matches!(fact, Fact::Deadline(_) | Fact::Pin(_));
        let (mut lines, mut facts) = (vec![], &self.facts[..]);
        match Vec::from_iter(self.facts.iter().filter(is_limit))[..] {
            [&Fact::Deadline(task)] => {
                let task = &problem.tasks[task];
                let deadline = problem.clock.ending(task.deadline.unwrap_or(0));
                lines.push(format!("{} cannot end by {deadline} (line {}):", task.name, task.line));
                facts = &facts[1..];
            }
            [] if facts.iter().any(|fact| matches!(fact, Fact::Hours(_))) => {
                lines.push("No schedule of up to ten years keeps all of these:".to_owned());
            }
            _ => lines.push("No schedule keeps all of these:".to_owned()),
        }
        lines.extend(facts.iter().take(MAX_LINES).map(|fact| fact.words(problem)));
        lines.extend(
            (facts.len() > MAX_LINES).then(|| format!("… and {} more", facts.len() - MAX_LINES)),
        );
        let caveat = "(Some of these may play no part: the search was cut short.)";
        lines.extend((!self.is_minimal).then(|| caveat.to_owned()));
        lines.join("\n  ")
    }
}

impl Fact {
    fn words(self, problem: &Problem) -> String {
        let (tasks, resources, clock) = (&problem.tasks, &problem.resources, problem.clock);
        let about =
            |t: usize, words: String| format!("{} {words} (line {})", tasks[t].name, tasks[t].line);
        match self {
            Fact::Deadline(t) => {
                about(t, format!("must end by {}", clock.ending(tasks[t].deadline.unwrap_or(0))))
            }
            Fact::Pin(t) => {
                let verb = if tasks[t].earlier.is_some_and(|e| Some(e.start) == tasks[t].pin) {
                    "stays at"
                } else {
                    "is pinned to"
                };
                about(t, format!("{verb} {}", clock.moment(tasks[t].pin.unwrap_or(0))))
            }
            Fact::Release(t) => {
                about(t, format!("cannot start before {}", clock.moment(tasks[t].release)))
            }
            Fact::Unbroken(t) => about(t, "must fit between two breaks".to_owned()),
            Fact::Task(t) => {
                let ways = tasks[t].modes.iter().map(|mode| match problem.team(mode) {
                    team if team.is_empty() => clock.length(mode.duration),
                    team => format!("{} with {team}", clock.length(mode.duration)),
                });
                let more = if tasks[t].modes.len() > 3 { ", or the like" } else { "" };
                about(t, format!("takes {}{more}", Vec::from_iter(ways.take(3)).join(", or ")))
            }
            Fact::Link(link) => {
                let link = problem.links[link];
                let Link { before, after, is_from_start, working, least, most, .. } = link;
                let wait = match most {
                    Some(most) => format!("{} to {} ", clock.length(least), clock.length(most)),
                    None if least != 0 || working != 0 => {
                        format!("at least {} ", link.wait_in_words(clock))
                    }
                    None => String::new(),
                };
                let event = if is_from_start { "starts" } else { "ends" };
                about(after, format!("starts {wait}after {} {event}", tasks[before].name))
            }
            Fact::Capacity(r) if resources[r].capacity == 1 => {
                format!("{} does one task at a time", resources[r].name)
            }
            Fact::Capacity(r) => {
                format!(
                    "{} has capacity {}",
                    resources[r].name,
                    resources[r].amount_in_words(resources[r].capacity)
                )
            }
            Fact::Setups(r) => format!("{} needs setups between families", resources[r].name),
            Fact::Hours(resource) => {
                let (who, hours) = resource.map_or(("The plan", &problem.hours), |r| {
                    (&resources[r].name, &resources[r].hours)
                });
                format!("{who} works {}", hours.as_ref().map_or("", |hours| &hours.words))
            }
            Fact::Downtime(downtime) => {
                let downtime = &problem.downtimes[downtime];
                let who = downtime.resource.map_or("Everyone", |r| &resources[r].name);
                let (from, to) = (clock.moment(downtime.during.0), clock.ending(downtime.during.1));
                format!("{who} is away from {from} to {to} ({})", downtime.source)
            }
        }
    }
}
