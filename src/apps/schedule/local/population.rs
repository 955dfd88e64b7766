//! A pool of good schedules that are kept apart.

use fastrand::Rng;

use crate::schedule::problem::{Placement, Problem, Schedule};

#[derive(Clone)]
pub struct Member {
    pub schedule: Schedule,
    /// The value of the goal at hand.
    pub cost: i64,
}

impl Member {
    pub fn new(problem: &Problem, schedule: &[Placement]) -> Self {
        Self { schedule: schedule.to_vec(), cost: problem.makespan(schedule) }
    }

    pub fn keep_better(&mut self, other: &Self) {
        if other.cost < self.cost {
            self.clone_from(other);
        }
    }

    fn distance(&self, other: &Self) -> i64 {
        let pairs = self.schedule.iter().zip(&other.schedule);
        pairs.map(|(ours, theirs)| (ours.start - theirs.start).abs()).sum()
    }
}

pub struct Population {
    members: Vec<Member>,
    size: usize,
}

impl Population {
    pub fn new(size: usize) -> Self {
        Self { members: vec![], size }
    }

    /// Two members, once the pool is full.
    pub fn parents(&self, rng: &mut Rng) -> Option<[&Member; 2]> {
        let first = rng.usize(..self.size);
        let second = (first + rng.usize(1..self.size)) % self.size;
        (self.members.len() == self.size).then(|| [&self.members[first], &self.members[second]])
    }

    pub fn admit(&mut self, child: &Member) {
        if self.members.len() < self.size {
            return self.members.push(child.clone());
        }
        let rivals = self.members.iter_mut().filter(|member| member.cost >= child.cost);
        if let Some(rival) = rivals.min_by_key(|member| member.distance(child)) {
            rival.clone_from(child);
        }
    }
}
