//! A scheduling problem as a model on the engine.

use std::ops::RangeInclusive;

use csp::{Bool, Expr, Model, Solution, Task, Var, cumulative, disjunctive, sum};
use smallvec::SmallVec;

use super::bounds::Margins;
use super::cliques::heavy_cliques;
use super::problem::{self, Placement, Problem, Schedule};

struct TaskVars {
    start: Var,
    /// Only if the modes differ in duration.
    end: Option<Var>,
    /// Whether each mode is used. Empty if there is no choice.
    modes: SmallVec<[Bool; 2]>,
}

pub struct ScheduleModel<'a> {
    pub model: Model,
    problem: &'a Problem,
    tasks: Vec<TaskVars>,
    makespan: Var,
}

impl<'a> ScheduleModel<'a> {
    /// The optimum is known to lie in `makespans`.
    pub fn new(problem: &'a Problem, margins: &Margins, makespans: RangeInclusive<i64>) -> Self {
        let mut model = Model::new();
        let window = |task: usize| margins.heads[task]..=makespans.end() - margins.tails[task];
        let tasks = problem.tasks.iter().enumerate();
        let tasks = tasks.map(|(index, task)| add_task(&mut model, task, window(index))).collect();
        let makespan = model.int(makespans.clone());
        model.minimise(makespan);
        let mut this = ScheduleModel { model, problem, tasks, makespan };
        this.add_precedences();
        this.add_resources();
        // A clique with much slack never propagates.
        for clique in heavy_cliques(problem, makespans.end() * 3 / 5) {
            this.model.require(disjunctive(clique.iter().map(|&task| this.in_mode(task, 0))));
        }
        this
    }

    fn end(&self, task: usize) -> Expr {
        let TaskVars { start, end, .. } = self.tasks[task];
        end.map_or_else(|| start + self.problem.tasks[task].least_duration(), Expr::from)
    }

    fn in_mode(&self, task: usize, mode: usize) -> Task {
        let vars = &self.tasks[task];
        let always = Task::new(vars.start, self.problem.tasks[task].modes[mode].duration);
        vars.modes.get(mode).into_iter().fold(always, Task::only_if)
    }

    fn add_precedences(&mut self) {
        let mut is_last = vec![true; self.tasks.len()];
        for &(before, after) in &self.problem.precedences {
            self.model.require(self.end(before).le(self.tasks[after].start));
            is_last[before] = false;
        }
        for task in (0..is_last.len()).filter(|&task| is_last[task]) {
            self.model.require(self.end(task).le(self.makespan));
        }
    }

    fn add_resources(&mut self) {
        let mut users = vec![vec![]; self.problem.resources.len()];
        for (index, task) in self.problem.tasks.iter().enumerate() {
            for (mode, details) in task.modes.iter().enumerate() {
                details
                    .demands
                    .iter()
                    .for_each(|&(r, amount)| users[r].push((index, mode, amount)));
            }
        }
        for (resource, users) in self.problem.resources.iter().zip(users) {
            let demands =
                users.iter().map(|&(task, mode, amount)| (self.in_mode(task, mode), amount));
            self.model.require(cumulative(demands, resource.capacity));
        }
    }

    /// The value of every variable in a schedule.
    pub fn assignment(&self, schedule: &[Placement]) -> Vec<(Var, i64)> {
        let mut values = vec![(self.makespan, self.problem.makespan(schedule))];
        for (task, (vars, placement)) in self.tasks.iter().zip(schedule).enumerate() {
            values.push((vars.start, placement.start));
            values.extend(vars.end.map(|end| (end, self.problem.end(schedule, task))));
            let modes = vars.modes.iter().enumerate();
            values.extend(
                modes.map(|(mode, &used)| (used.into(), i64::from(mode == placement.mode))),
            );
        }
        values
    }

    pub fn schedule(&self, solution: &Solution) -> Schedule {
        let placement = |vars: &TaskVars| Placement {
            start: solution[vars.start],
            mode: vars.modes.iter().position(|&used| solution[used.into()] == 1).unwrap_or(0),
        };
        self.tasks.iter().map(placement).collect()
    }
}

/// `window` holds the whole task.
fn add_task(model: &mut Model, task: &problem::Task, window: RangeInclusive<i64>) -> TaskVars {
    let ((earliest, latest), least) = (window.into_inner(), task.least_duration());
    let start = model.int(earliest..=latest - least);
    if task.modes.len() == 1 {
        return TaskVars { start, end: None, modes: SmallVec::new() };
    }
    let modes = model.bools(task.modes.len());
    model.require(sum(&modes).eq(1));
    let varies = task.modes.iter().any(|mode| mode.duration > least);
    let end = varies.then(|| model.int(earliest + least..=latest));
    if let Some(end) = end {
        model.require(end.ge(start + least));
        for (mode, used) in task.modes.iter().zip(&modes).filter(|(mode, _)| mode.duration > least)
        {
            model.require(used.implies(end.ge(start + mode.duration)));
        }
    }
    TaskVars { start, end, modes: modes.into() }
}
