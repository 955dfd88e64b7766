//! Setups between tasks that follow each other on a resource.

use std::collections::HashSet;
use std::sync::Arc;

use csp::{Bool, Condition, Domains, Expr, Failure, MAX_VALUE, Propagator, Var, custom, sum};

use super::monotone::at_least;
use super::{ScheduleModel, User};
use crate::schedule::calendar::Calendar;
use crate::schedule::goal::Goal;
use crate::schedule::problem::{Placement, Problem};
use crate::schedule::setups::Setups;

/// Over all resources. With more pairs of tasks, setups are only checked: no proof is in reach.
const MAX_PAIRS: usize = 30_000;

#[derive(Default)]
pub struct SetupVars {
    /// Whether two tasks are neighbours on a resource, and the setup between them.
    neighbours: Vec<(Bool, [usize; 3], i64)>,
    /// For resources without those: the time of all their setups.
    totals: Vec<(Var, usize)>,
}

impl SetupVars {
    pub fn total(&self) -> Expr {
        sum(self.neighbours.iter().map(|&(is_next, _, time)| is_next * time))
            + sum(self.totals.iter().map(|total| total.0))
    }

    pub fn assignment(&self, problem: &Problem, schedule: &[Placement]) -> Vec<(Var, i64)> {
        let (mut pairs, mut totals) = (HashSet::new(), vec![0; problem.resources.len()]);
        if !self.neighbours.is_empty() {
            for (resource, users) in problem.users(schedule).iter().enumerate() {
                pairs.extend(users.windows(2).map(|pair| [resource, pair[0].0, pair[1].0]));
            }
        }
        if !self.totals.is_empty() {
            problem.changeovers(schedule).iter().for_each(|c| totals[c.resource] += c.time);
        }
        let neighbours = self.neighbours.iter().map(|n| (n.0.into(), pairs.contains(&n.1).into()));
        neighbours.chain(self.totals.iter().map(|&(var, r)| (var, totals[r]))).collect()
    }
}

impl ScheduleModel<'_> {
    pub(super) fn add_setups(&mut self, users: &[Vec<User>]) {
        let problem = self.problem;
        let resources = || (0..users.len()).filter(|&r| problem.resources[r].setups.is_some());
        let pairs: usize = resources().map(|resource| users[resource].len().pow(2)).sum();
        let is_counted = self.stage.goals().any(|goal| goal == Goal::Setup);
        for resource in resources() {
            let users = &users[resource];
            let Some(setups) = &problem.resources[resource].setups else { continue };
            if pairs > MAX_PAIRS {
                self.check_sequence(resource, users, setups);
                continue;
            }
            let families = users.iter().map(|user| problem.tasks[user.task].family).collect();
            let has_shortcut = setups.has_shortcut(&families);
            if !has_shortcut {
                self.separate_pairs(resource, users);
            }
            if has_shortcut || is_counted {
                self.chain_neighbours(resource, users);
            }
        }
    }

    /// One task comes after another, with time for their setup.
    fn follows(&self, resource: usize, before: usize, after: usize) -> Condition {
        let end = self.end(before);
        let start = self.tasks[after].start;
        let time = self.problem.setup(resource, before, after);
        let without_breaks = start.ge(&end + time);
        match self.problem.resources[resource].calendar {
            calendar if calendar != 0 && time > 0 => {
                let calendar = self.problem.calendars[calendar].clone();
                without_breaks & at_least(start, move |end| calendar.run(end, time, true).1, end)
            }
            _ => without_breaks,
        }
    }

    fn separate_pairs(&mut self, resource: usize, users: &[User]) {
        let setup = |a: &User, b: &User| self.problem.setup(resource, a.task, b.task);
        let pairs =
            users.iter().enumerate().flat_map(|(i, a)| users[..i].iter().map(move |b| (a, b)));
        for (a, b) in Vec::from_iter(pairs.filter(|(a, b)| setup(a, b) + setup(b, a) > 0)) {
            let either =
                self.follows(resource, a.task, b.task) | self.follows(resource, b.task, a.task);
            self.require_if(&[a, b].map(|user| self.runs_in(user.task, &user.modes)), either);
        }
    }

    /// Time rules out cycles, so links that are one fewer than the tasks make a single chain.
    fn chain_neighbours(&mut self, resource: usize, users: &[User]) {
        let (mut into, mut out_of) = (vec![vec![]; users.len()], vec![vec![]; users.len()]);
        for (first, second) in (0..users.len()).flat_map(|a| (0..users.len()).map(move |b| (a, b)))
        {
            let before = users[first].task;
            let after = users[second].task;
            if before != after {
                let is_next = self.model.bool();
                self.model.require(is_next.implies(self.follows(resource, before, after)));
                let time = self.problem.setup(resource, before, after);
                self.setups.neighbours.push((is_next, [resource, before, after], time));
                out_of[first].push(is_next);
                into[second].push(is_next);
            }
        }
        for links in [into, out_of] {
            let is_end = |(user, links): (&User, &Vec<Bool>)| self.is_there(user) - sum(links);
            let ends = Vec::from_iter(users.iter().zip(&links).map(is_end));
            ends.iter().for_each(|is_end| self.model.require(is_end.ge(0)));
            self.model.require(sum(ends.iter().map(|is_end| is_end.ge(1))).le(1));
        }
    }

    fn is_there(&self, user: &User) -> Expr {
        self.runs_in(user.task, &user.modes).map_or(1.into(), Expr::from)
    }

    fn check_sequence(&mut self, resource: usize, users: &[User], setups: &Arc<Setups>) {
        let problem = self.problem;
        let total = self.model.int(0..=MAX_VALUE);
        self.setups.totals.push((total, resource));
        let times =
            |u: &User| [self.is_there(u), self.tasks[u.task].start.into(), self.end(u.task)];
        let sequence = Sequence {
            own_families: users.iter().map(|user| problem.tasks[user.task].family).collect(),
            setups: setups.clone(),
            calendar: problem.calendars[problem.resources[resource].calendar].clone(),
        };
        self.model.require(custom(users.iter().flat_map(times).chain([total.into()]), sequence));
    }
}

/// The arguments are each task's presence, start and end, and then the most time for setups.
struct Sequence {
    own_families: Vec<usize>,
    setups: Arc<Setups>,
    calendar: Arc<Calendar>,
}

impl Propagator for Sequence {
    fn holds(&self, values: &[i64]) -> bool {
        let tasks = values.as_chunks::<3>().0.iter().zip(&self.own_families);
        let mut total = 0;
        let mut tasks = Vec::from_iter(tasks.filter(|(times, _)| times[0] == 1));
        tasks.sort_unstable();
        let leaves_time = |pair: &[(&[i64; 3], &usize)]| {
            let time = self.setups.between(*pair[0].1, *pair[1].1);
            total += time;
            self.calendar.run(pair[0].0[2], time, true).1 <= pair[1].0[1]
        };
        tasks.windows(2).all(leaves_time) && total <= values[values.len() - 1]
    }

    fn propagate(&self, _: &mut Domains) -> Result<(), Failure> {
        Ok(())
    }
}
