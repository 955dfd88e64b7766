//! Handovers, which the engine only counts: the local search reduces them.

use csp::{Domains, Expr, Failure, Propagator, custom, sum};

use super::ScheduleModel;
use crate::schedule::handovers::Handovers;
use crate::schedule::problem::{Placement, Problem};

impl ScheduleModel<'_> {
    pub(super) fn limit_handovers(&mut self, most: Expr) {
        let mut arguments = vec![most];
        for vars in &self.tasks {
            let numbered = vars.modes.iter().zip(1..).map(|(&is_used, number)| is_used * number);
            let number = if vars.modes.is_empty() { 1.into() } else { sum(numbered) };
            arguments.extend([vars.start.into(), number]);
        }
        let count =
            Count { handovers: Handovers::new(self.problem), problem: self.problem.clone() };
        self.model.require(custom(arguments, count));
    }
}

/// The arguments are the most handovers, and then each task's start and the number of its mode.
/// That counts from 1, and is 0 if the task is left out.
struct Count {
    problem: Problem,
    handovers: Handovers,
}

impl Propagator for Count {
    fn holds(&self, values: &[i64]) -> bool {
        let mut schedule = vec![];
        for (&[start, number], task) in values[1..].as_chunks().0.iter().zip(&self.problem.tasks) {
            // Two modes at once, which another constraint forbids, may give a number too large.
            let has_mode = (1..=task.modes.len() as i64).contains(&number);
            schedule.push(match has_mode {
                true => Placement { start, mode: number as usize - 1 },
                false => Placement::DROPPED,
            });
        }
        self.handovers.count(&self.problem, &schedule) <= values[0]
    }

    fn propagate(&self, _: &mut Domains) -> Result<(), Failure> {
        Ok(())
    }
}
