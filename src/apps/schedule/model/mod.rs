//! A scheduling problem as a model on the engine.

mod goals;
mod handovers;
mod monotone;
mod setups;

use std::ops::RangeInclusive;

use csp::{
    Bool, Condition, Expr, MAX_VALUE, Model, Solution, Task, Var, any_of, cumulative, disjunctive,
    sum,
};
use num_integer::div_ceil;
use smallvec::SmallVec;

use self::monotone::at_least;
use super::bounds::HeadsAndTails;
use super::cliques::heavy_cliques;
use super::goal::{Goal, Stage};
use super::problem::{Mode, Placement, Problem, Schedule};

struct TaskVars {
    start: Var,
    /// Only if the time that it takes can vary.
    end: Option<Var>,
    /// Whether each mode is used. Empty if there is no choice.
    modes: SmallVec<Bool, 2>,
}

/// A task on one resource.
struct User {
    task: usize,
    amount: i64,
    /// The modes in which it holds that amount.
    modes: SmallVec<usize, 2>,
}

pub struct ScheduleModel<'a> {
    pub model: Model,
    problem: &'a Problem,
    stage: &'a Stage,
    tasks: Vec<TaskVars>,
    objective: Var,
    /// The cost that each unit of the objective stands for. It is 1 unless that would pass the
    /// engine's range.
    unit: i64,
    setups: setups::SetupVars,
}

impl<'a> ScheduleModel<'a> {
    /// The best value of the stage's goal is known to lie in `costs`.
    pub fn new(
        problem: &'a Problem,
        heads_and_tails: &HeadsAndTails,
        stage: &'a Stage,
        costs: RangeInclusive<i64>,
    ) -> Self {
        let limits = stage.caps.iter().copied().chain(stage.goal.map(|goal| (goal, *costs.end())));
        let makespan = limits.filter(|limit| limit.0 == Goal::Makespan).map(|limit| limit.1).min();
        let horizon = makespan.unwrap_or_else(|| problem.horizon());
        let mut model = Model::new();
        let window =
            |task: usize| (heads_and_tails.heads[task], horizon - heads_and_tails.tails[task]);
        let tasks = 0..problem.tasks.len();
        let tasks =
            tasks.map(|task| add_variables(&mut model, problem, task, window(task))).collect();
        let unit = 1 + costs.end() / MAX_VALUE;
        let objective = model.int(div_ceil(*costs.start(), unit)..=div_ceil(*costs.end(), unit));
        let setups = setups::SetupVars::default();
        let mut this = ScheduleModel { model, problem, stage, tasks, objective, unit, setups };
        let is_classic = problem.is_classic();
        (0..problem.tasks.len()).for_each(|task| this.add_times(task, is_classic));
        this.add_links();
        this.add_bundles();
        this.add_resources();
        // A clique with much slack never propagates.
        for clique in heavy_cliques(problem, horizon * 3 / 5) {
            this.model.require(disjunctive(clique.iter().map(|&task| this.interval(task, &[0]))));
        }
        stage.caps.iter().for_each(|&(goal, cap)| this.limit(goal, cap.into()));
        if let Some(goal) = stage.goal {
            this.limit(goal, objective * unit);
            this.model.minimise(objective);
        }
        this
    }

    pub fn cost(&self, schedule: &[Placement]) -> i64 {
        self.stage.cost(self.problem, schedule)
    }

    pub fn objective_for(&self, cost: i64) -> i64 {
        div_ceil(cost, self.unit)
    }

    /// The least cost that has an objective.
    pub fn least_cost(&self, objective: i64) -> i64 {
        ((objective - 1) * self.unit + 1).max(0)
    }

    fn end(&self, task: usize) -> Expr {
        let TaskVars { start, end, .. } = self.tasks[task];
        end.map_or_else(|| start + self.problem.tasks[task].least_duration(), Expr::from)
    }

    /// Whether a task runs in one of some modes. `None` if it always does.
    fn runs_in(&self, task: usize, modes: &[usize]) -> Option<Condition> {
        let used = &self.tasks[task].modes;
        let details = &self.problem.tasks[task];
        match modes {
            _ if modes.len() == details.modes.len() && !details.is_optional() => None,
            &[only] => Some(used[only].into()),
            _ => Some(any_of(modes.iter().map(|&mode| used[mode]))),
        }
    }

    fn presence(&self, task: usize) -> Option<Condition> {
        self.problem.tasks[task].is_optional().then(|| any_of(&self.tasks[task].modes))
    }

    fn require_if(&mut self, guards: &[Option<Condition>], condition: Condition) {
        self.model.require(guards.iter().flatten().fold(condition, |c, guard| c | !guard));
    }

    fn interval(&self, task: usize, modes: &[usize]) -> Task {
        let details = || modes.iter().map(|&mode| &self.problem.tasks[task].modes[mode]);
        let least = details().map(|mode| mode.duration).min().unwrap_or(0);
        let mut interval = Task::new(self.tasks[task].start, least);
        if details().any(|mode| can_outlast(mode, least, self.problem.tasks[task].pauses)) {
            interval = interval.until(self.end(task));
        }
        self.runs_in(task, modes).into_iter().fold(interval, Task::only_if)
    }

    /// In a classic problem, nothing gains by an end that is too late, so none is ruled out.
    fn add_times(&mut self, index: usize, is_classic: bool) {
        let problem = self.problem;
        let TaskVars { start, end, modes: _ } = self.tasks[index];
        let task = &problem.tasks[index];
        let present = [self.presence(index)];
        let least = task.least_duration();
        let bounds = [
            end.map(|end| end.ge(start + least)),
            task.pin.map(|pin| start.eq(pin)),
            task.deadline.map(|deadline| self.end(index).le(deadline)),
        ];
        bounds.into_iter().flatten().for_each(|bound| self.require_if(&present, bound));
        for (place, mode) in task.modes.iter().enumerate() {
            let duration = mode.duration;
            let pauses = task.pauses;
            let mut rules = vec![];
            let calendar = &problem.calendars[mode.calendar];
            let run = |part: fn((i64, i64)) -> i64| {
                let calendar = calendar.clone();
                move |from: i64| part(calendar.run(from, duration, pauses))
            };
            if let Some(end) = end
                && duration > least
            {
                rules.push(end.ge(start + duration));
            }
            rules.extend((mode.calendar != 0).then(|| at_least(start, run(|run| run.0), start)));
            match end {
                Some(end) if can_outlast(mode, duration, pauses) => {
                    let finish = run(|run| run.1);
                    rules.push(at_least(end, finish.clone(), start));
                    rules.push(at_least(-end, move |start| -finish(-start), -start));
                }
                Some(end) if !is_classic => rules.push(end.le(start + duration)),
                Some(_) | None => {}
            }
            let used = [self.runs_in(index, &[place])];
            rules.into_iter().for_each(|rule| self.require_if(&used, rule));
        }
    }

    fn add_links(&mut self) {
        for &link in &self.problem.links {
            let [before, after] = [link.before, link.after].map(|task| self.presence(task));
            if let (Some(before), Some(after)) = (&before, &after) {
                self.model.require(after.clone().implies(before));
            }
            let is_open = match link.bypassed.map(|task| self.presence(task)) {
                None => None,
                Some(Some(is_kept)) => Some(!is_kept),
                // The task in between has started, and is no longer optional.
                Some(None) => continue,
            };
            let binds = [before, after, is_open];
            let [first, second] = [link.before, link.after].map(|task| self.tasks[task].start);
            let from = if link.is_from_start { first.into() } else { self.end(link.before) };
            if link.working >= 0 {
                self.require_if(&binds, (&from + link.working + link.least).le(second));
            }
            if link.working != 0 {
                let calendar = self.problem.calendars[self.problem.wait_calendar].clone();
                let wait_end = move |from| calendar.shift(from, link.working) + link.least;
                self.require_if(&binds, at_least(second, wait_end, &from));
            }
            if let Some(most) = link.most {
                self.require_if(&binds, second.le(from + most));
            }
        }
    }

    fn add_bundles(&mut self) {
        for bundle in self.problem.bundles() {
            let present = Vec::from_iter(bundle.iter().filter_map(|&task| self.presence(task)));
            for [one, next] in present.array_windows() {
                self.model.require(one.clone().implies(next) & next.clone().implies(one));
            }
        }
    }

    fn add_resources(&mut self) {
        let problem = self.problem;
        let mut users = Vec::from_iter(problem.resources.iter().map(|_| Vec::<User>::new()));
        for (task, details) in problem.tasks.iter().enumerate() {
            for (place, mode) in details.modes.iter().enumerate() {
                for &(resource, amount) in mode.held() {
                    let mut own = users[resource].iter_mut().rev().take_while(|u| u.task == task);
                    match own.find(|user| user.amount == amount) {
                        Some(user) => user.modes.push(place),
                        None => {
                            users[resource].push(User { task, amount, modes: [place][..].into() })
                        }
                    }
                }
            }
        }
        for (resource, users) in problem.resources.iter().zip(&users) {
            let demands = users.iter().map(|u| (self.interval(u.task, &u.modes), u.amount));
            self.model.require(cumulative(demands, resource.capacity));
        }
        self.add_setups(&users);
    }

    /// The value of every variable in a schedule.
    pub fn assignment(&self, schedule: &[Placement]) -> Vec<(Var, i64)> {
        let mut values = self.setups.assignment(self.problem, schedule);
        values.push((self.objective, self.objective_for(self.cost(schedule))));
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
        let placement = |vars: &TaskVars| {
            let used = vars.modes.iter().position(|&used| solution[used.into()] == 1);
            let mode = used.or(vars.modes.is_empty().then_some(0));
            mode.map_or(Placement::DROPPED, |mode| Placement { start: solution[vars.start], mode })
        };
        self.tasks.iter().map(placement).collect()
    }
}

/// Whether more than `time` can pass between the start and the end.
fn can_outlast(mode: &Mode, time: i64, pauses: bool) -> bool {
    mode.duration > time || pauses && mode.calendar != 0
}

/// The task lies between `earliest` and `latest`, if it takes place.
fn add_variables(
    model: &mut Model,
    problem: &Problem,
    task: usize,
    (earliest, latest): (i64, i64),
) -> TaskVars {
    let task = &problem.tasks[task];
    let least = task.least_duration();
    let varies = task.modes.iter().any(|mode| can_outlast(mode, least, task.pauses));
    let has_choice = task.modes.len() > 1 || task.is_optional();
    // A dropped task rests at 0.
    let (starts, ends) = match task.is_optional() {
        true => (0..=(latest - least).max(0), 0..=latest.max(0)),
        false => (earliest..=latest - least, earliest + least..=latest),
    };
    let start = model.int(starts);
    let modes = model.bools(if has_choice { task.modes.len() } else { 0 });
    let end = varies.then(|| model.int(ends));
    if task.is_optional() {
        model.require(sum(&modes).le(1));
        model.require(any_of(&modes).implies(start.ge(earliest) & start.le(latest - least)));
    } else if has_choice {
        model.require(sum(&modes).eq(1));
    }
    TaskVars { start, end, modes: modes.into() }
}
