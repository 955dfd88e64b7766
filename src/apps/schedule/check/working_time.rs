//! When people are at work, read from the hours and downtime as they were given.

use std::collections::BTreeMap;

use crate::schedule::calendar::Hours;
use crate::schedule::clock::WEEK;
use crate::schedule::problem::Problem;

/// Each time at which the number of downtimes in force changes, with that number from then on.
type Stoppages = Vec<(i64, i64)>;

pub struct WorkingTime<'a> {
    problem: &'a Problem,
    of_resources: Vec<Stoppages>,
    of_everyone: Stoppages,
}

/// Whose working time counts.
#[derive(Clone, Copy)]
pub enum Who<'a> {
    /// Resources with their amounts. The plan's own hours serve a team of nobody.
    Team(&'a [(usize, i64)]),
    /// The plan as a whole, as waits count it.
    Waits,
}

/// Whether work goes on at a time, and until when at least that stays so.
struct Spell {
    is_working: bool,
    until: i64,
}

impl Spell {
    fn heed_hours(&mut self, hours: &Hours, time: i64, in_week: i64) {
        self.is_working &= hours.shifts.iter().any(|shift| (shift.0..shift.1).contains(&in_week));
        let edges = hours.shifts.iter().flat_map(|shift| [shift.0, shift.1]);
        let next_edge = edges.filter(|&edge| edge > in_week).fold(WEEK, i64::min);
        self.until = self.until.min(time + next_edge - in_week);
    }

    fn heed_stoppages(&mut self, stoppages: &Stoppages, time: i64) {
        let (past, coming) = stoppages.split_at(stoppages.partition_point(|own| own.0 <= time));
        self.is_working &= past.last().is_none_or(|&(_, in_force)| in_force == 0);
        self.until = coming.first().map_or(self.until, |&(next, _)| self.until.min(next));
    }
}

fn running_totals(changes: BTreeMap<i64, i64>) -> Stoppages {
    let mut in_force = 0;
    let add = |(time, change)| {
        in_force += change;
        (time, in_force)
    };
    changes.into_iter().map(add).collect()
}

impl<'a> WorkingTime<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let mut of_resources = vec![BTreeMap::new(); problem.resources.len()];
        let mut of_everyone = BTreeMap::new();
        for downtime in &problem.downtimes {
            let changes = downtime.resource.map_or(&mut of_everyone, |r| &mut of_resources[r]);
            *changes.entry(downtime.during.0).or_default() += 1;
            *changes.entry(downtime.during.1).or_default() -= 1;
        }
        WorkingTime {
            problem,
            of_resources: of_resources.into_iter().map(running_totals).collect(),
            of_everyone: running_totals(of_everyone),
        }
    }

    fn spell(&self, who: Who, time: i64) -> Spell {
        let problem = self.problem;
        let mut spell = Spell { is_working: true, until: i64::MAX };
        let mut heed = |hours: Option<&Hours>, stoppages: &Stoppages| {
            if let Some(hours) = hours {
                spell.heed_hours(hours, time, (time + problem.clock.into_week()).rem_euclid(WEEK));
            }
            spell.heed_stoppages(stoppages, time);
        };
        match who {
            Who::Waits => heed(problem.wait_hours.as_deref(), &self.of_everyone),
            Who::Team([]) => heed(problem.hours.as_deref(), &self.of_everyone),
            Who::Team(team) => {
                heed(None, &self.of_everyone);
                for &(member, _) in team {
                    heed(problem.resources[member].hours.as_deref(), &self.of_resources[member]);
                }
            }
        }
        spell
    }

    pub fn is_working(&self, who: Who, time: i64) -> bool {
        self.spell(who, time).is_working
    }

    /// How much work there is from one time to another, counted up to `enough`, and when it is
    /// reached.
    fn count(&self, who: Who, from: i64, to: i64, enough: i64) -> (i64, i64) {
        let mut time = from;
        let mut worked = 0;
        while time < to && worked < enough {
            let spell = self.spell(who, time);
            let mut length = spell.until.min(to) - time;
            if spell.is_working {
                length = length.min(enough - worked);
                worked += length;
            }
            time += length;
        }
        (worked, time)
    }

    pub fn has_at_least(&self, who: Who, from: i64, to: i64, work: i64) -> bool {
        self.count(who, from, to, work).0 == work
    }

    /// When some work is done, unless that is past the end of the plan.
    pub fn end(&self, who: Who, start: i64, work: i64) -> Option<i64> {
        let last = self.problem.last_end.unwrap_or(i64::MAX / 2);
        let (worked, end) = self.count(who, start, last, work);
        (worked == work && end <= last).then_some(end)
    }
}
