//! A conflict in a planner's words.

use super::{Conflict, Fact};
use crate::io::report::{NOT_MINIMAL, indented};
use crate::schedule::problem::{Link, Problem};

const MAX_LINES: usize = 40;

impl Conflict {
    pub fn words(&self, problem: &Problem) -> String {
        let is_limit = |fact: &&Fact| matches!(fact, Fact::Deadline(_) | Fact::Pin(_));
        let mut facts = &self.facts[..];
        let headline = match Vec::from_iter(self.facts.iter().filter(is_limit))[..] {
            [&Fact::Deadline(task)] if !problem.tasks[task].is_optional() => {
                let task = &problem.tasks[task];
                let deadline = problem.clock.ending(task.deadline.unwrap_or(0));
                facts = &facts[1..];
                format!("{} cannot end by {deadline} (line {}):", task.name, task.line)
            }
            [] if facts.iter().any(|fact| matches!(fact, Fact::Hours(_))) => {
                "No schedule of up to ten years keeps all of these:".to_owned()
            }
            _ => "No schedule keeps all of these:".to_owned(),
        };
        let details = indented(facts.iter().map(|fact| fact.words(problem)), MAX_LINES);
        let caveat = if self.is_minimal { "" } else { NOT_MINIMAL };
        format!("{headline}{details}{caveat}")
    }
}

impl Fact {
    fn words(self, problem: &Problem) -> String {
        let tasks = &problem.tasks;
        let resources = &problem.resources;
        let clock = problem.clock;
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
            Fact::Release(t) if tasks[t].release > tasks[t].arrival => {
                about(t, format!("has not started by {}", clock.moment(tasks[t].release)))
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
                let takes = if tasks[t].is_optional() { "is optional, and takes" } else { "takes" };
                about(t, format!("{takes} {}{more}", Vec::from_iter(ways.take(3)).join(", or ")))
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
                let if_left_out =
                    link.bypassed.map(|task| format!(", if {} is left out", tasks[task].name));
                let if_left_out = if_left_out.unwrap_or_default();
                about(
                    after,
                    format!("starts {wait}after {} {event}{if_left_out}", tasks[before].name),
                )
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
                let from = clock.moment(downtime.during.0);
                let to = clock.ending(downtime.during.1);
                format!("{who} is away from {from} to {to} ({})", downtime.source)
            }
        }
    }
}
