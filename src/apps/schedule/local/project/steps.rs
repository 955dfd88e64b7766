//! What is left of each resource over time, for any durations and capacities.

use fearless_simd::Simd;

use super::serial::Profile;
use crate::schedule::problem::{Mode, Problem};

/// A step function for each resource.
pub struct Steps<'a> {
    problem: &'a Problem,
    /// From each time on, the amount in use. The first time is 0, and the last amount is 0.
    steps: Vec<Vec<(i64, i64)>>,
}

impl<'a> Steps<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        Self { problem, steps: vec![vec![]; problem.resources.len()] }
    }
}

fn step_at(steps: &[(i64, i64)], time: i64) -> usize {
    steps.partition_point(|&(from, _)| from <= time) - 1
}

/// The step that begins at `time`, made if need be.
fn split(steps: &mut Vec<(i64, i64)>, time: i64) -> usize {
    let step = step_at(steps, time);
    if steps[step].0 == time {
        return step;
    }
    steps.insert(step + 1, (time, steps[step].1));
    step + 1
}

impl Profile for Steps<'_> {
    fn clear(&mut self) {
        self.steps.iter_mut().for_each(|steps| steps.splice(.., [(0, 0)]).for_each(drop));
    }

    fn book<S: Simd>(&mut self, _: S, task: usize, earliest: i64, work: &mut usize) -> i64 {
        let Mode { duration, ref demands, .. } = self.problem.tasks[task].modes[0];
        if duration == 0 || demands.is_empty() {
            return earliest;
        }
        let mut start = earliest;
        let mut agreed = 0;
        for &(resource, amount) in demands.iter().cycle() {
            let steps = &self.steps[resource];
            let room = self.problem.resources[resource].capacity - amount;
            let mut step = step_at(steps, start);
            while step + 1 < steps.len() && steps[step].0 < start + duration {
                if steps[step].1 > room {
                    (start, agreed) = (steps[step + 1].0, 0);
                }
                step += 1;
                *work += 2;
            }
            *work += 15;
            agreed += 1;
            if agreed == demands.len() {
                break;
            }
        }
        for &(resource, amount) in demands {
            let steps = &mut self.steps[resource];
            let first = split(steps, start);
            let end = split(steps, start + duration);
            steps[first..end].iter_mut().for_each(|(_, used)| *used += amount);
            *work += 30 + (steps.len() - first) / 2;
        }
        start
    }
}
