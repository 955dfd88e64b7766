//! Each goal in the model's variables.

use csp::{Expr, max, sum};

use super::ScheduleModel;
use crate::schedule::goal::Goal;
use crate::schedule::problem::Link;

impl ScheduleModel<'_> {
    /// Keeps a goal at or below `most`.
    pub(super) fn limit(&mut self, goal: Goal, most: Expr) {
        let problem = self.problem;
        let tasks = 0..self.tasks.len();
        let total = match goal {
            Goal::Makespan => return self.limit_makespan(&most),
            Goal::Handovers => return self.limit_handovers(most),
            Goal::Setup => self.setups.total(),
            Goal::Flow => {
                let flow = |(task, from): (usize, Option<i64>)| {
                    Some(self.if_kept(task, self.end(task) - from?))
                };
                sum(problem.flow_starts().into_iter().enumerate().filter_map(flow))
            }
            Goal::Tardiness
            | Goal::FirmTardiness
            | Goal::Late
            | Goal::Dropped
            | Goal::Moves
            | Goal::Shift => sum(tasks.filter_map(|task| self.share(goal, task))),
        };
        self.model.require(total.le(most));
    }

    fn limit_makespan(&mut self, most: &Expr) {
        let (problem, mut is_last) = (self.problem, vec![true; self.tasks.len()]);
        for link in problem.links.iter().filter(|link| !problem.tasks[link.after].is_optional()) {
            is_last[link.before] &= *link != Link::new(link.before, link.after);
        }
        for task in (0..is_last.len()).filter(|&task| is_last[task]) {
            self.require_if(&[self.presence(task)], self.end(task).le(most));
        }
    }

    fn if_kept(&self, task: usize, cost: Expr) -> Expr {
        self.presence(task).into_iter().fold(cost, |cost, present| cost * present)
    }

    /// What one task adds to a goal, if it can add anything.
    fn share(&self, goal: Goal, index: usize) -> Option<Expr> {
        let task = &self.problem.tasks[index];
        let start = self.tasks[index].start;
        let end = self.end(index);
        Some(match goal {
            Goal::FirmTardiness if task.is_optional() => return None,
            Goal::Tardiness | Goal::FirmTardiness => {
                self.if_kept(index, max([end - task.due?, 0.into()])) * task.weight
            }
            Goal::Late => self.if_kept(index, end.gt(task.due?).into()),
            Goal::Dropped => !self.presence(index)? * task.priority?,
            Goal::Shift => self.if_kept(index, (start - task.earlier?.start).abs()),
            Goal::Moves if task.earlier?.mode >= task.modes.len() => 1.into(),
            Goal::Moves => {
                let earlier = task.earlier?;
                let stays = start.ge(earlier.start) & start.le(earlier.start);
                (!self.runs_in(index, &[earlier.mode]).into_iter().fold(stays, |a, b| a & b)).into()
            }
            Goal::Makespan | Goal::Setup | Goal::Flow | Goal::Handovers => return None,
        })
    }
}
