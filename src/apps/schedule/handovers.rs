//! Changes of operator or machine that could have been avoided.

use smallvec::SmallVec;

use super::problem::{Placement, Problem};

/// A task, and the mode that it runs in.
pub type Turn = (usize, usize);

/// Two tasks are in a row if a link joins them within a job, or if one follows the other on a
/// resource of capacity 1. They make a handover if only one has a resource that both could have.
pub struct Handovers {
    /// By task, in order: the resources of all its modes.
    candidates: Vec<SmallVec<usize, 4>>,
}

impl Handovers {
    pub fn new(problem: &Problem) -> Self {
        let candidates = problem.tasks.iter().map(|task| {
            let demands = task.modes.iter().flat_map(|mode| mode.held());
            let mut resources = SmallVec::from_iter(demands.map(|demand| demand.0));
            resources.sort_unstable();
            resources.dedup();
            resources
        });
        Handovers { candidates: candidates.collect() }
    }

    pub fn is_between(&self, problem: &Problem, first: Turn, second: Turn) -> bool {
        let held = |(task, mode): Turn| problem.tasks[task].modes[mode].held();
        let passes_over = |one: Turn, other: Turn| {
            held(one).iter().any(|&(resource, _)| {
                held(other).iter().all(|demand| demand.0 != resource)
                    && self.candidates[other.0].binary_search(&resource).is_ok()
            })
        };
        passes_over(first, second) || passes_over(second, first)
    }

    pub fn count(&self, problem: &Problem, schedule: &[Placement]) -> i64 {
        let links = problem.links.iter().filter(|link| problem.is_within_job(link));
        let mut pairs = Vec::from_iter(links.map(|link| [link.before, link.after]));
        pairs.retain(|pair| pair.iter().all(|&task| !schedule[task].is_dropped()));
        for (resource, users) in problem.resources.iter().zip(problem.users(schedule)) {
            if resource.capacity == 1 {
                pairs.extend(users.windows(2).map(|pair| [pair[0].0, pair[1].0]));
            }
        }
        let turn = |task: usize| (task, schedule[task].mode);
        pairs.iter().filter(|&&[a, b]| self.is_between(problem, turn(a), turn(b))).count() as i64
    }
}
