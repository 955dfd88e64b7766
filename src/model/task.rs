//! Tasks, and the resources that they share.

use super::{Condition, Expr, Global};

/// Something that runs without a break, from its start up to (not including) its end.
/// A task that takes no time holds no resource.
///
/// ```
/// # use csp::*;
/// # let mut model = Model::new();
/// let (glue, is_painted) = (Task::new(model.int(0..9), 5), model.bool());
/// let paint = Task::new(model.int(0..3), 2).only_if(is_painted);
/// model.require(glue.before(&paint));
/// assert!(!model.solver().solve()?.solution.unwrap().holds(is_painted));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
pub struct Task {
    start: Expr,
    duration: Expr,
    /// Only if it may lie beyond the start plus the duration.
    end: Option<Expr>,
    presence: Option<Condition>,
}

impl Task {
    /// A task that always takes place.
    pub fn new(start: impl Into<Expr>, duration: impl Into<Expr>) -> Self {
        Task { start: start.into(), duration: duration.into(), end: None, presence: None }
    }

    /// The same task, made optional: it takes place only if `condition` holds.
    pub fn only_if(self, condition: impl Into<Condition>) -> Self {
        let presence = Some(self.present_and(condition.into()));
        Task { presence, ..self }
    }

    /// The same task, holding its resources until `end`, as one does that pauses overnight. Its
    /// duration is then the least that it takes, which [`cumulative`] requires too.
    pub fn until(self, end: impl Into<Expr>) -> Self {
        Task { end: Some(end.into()), ..self }
    }

    /// When it starts.
    pub fn start(&self) -> Expr {
        self.start.clone()
    }

    /// When it ends.
    pub fn end(&self) -> Expr {
        self.end.clone().unwrap_or_else(|| &self.start + &self.duration)
    }

    /// If both take place, this task ends no later than `next` starts.
    pub fn before(&self, next: &Task) -> Condition {
        let presences = self.presence.iter().chain(&next.presence);
        presences.fold(self.end().le(&next.start), |order, presence| order | !presence)
    }

    fn present_and(&self, condition: Condition) -> Condition {
        self.presence.iter().fold(condition, |both, presence| both & presence)
    }

    /// 1 if it takes place and takes time.
    fn active(&self) -> Expr {
        match (self.duration.as_constant(), &self.presence) {
            (Some(1..), None) => 1.into(),
            (Some(1..), Some(presence)) => presence.into(),
            _ => self.present_and(self.duration.gt(0)).into(),
        }
    }
}

impl From<&Task> for Task {
    fn from(task: &Task) -> Self {
        task.clone()
    }
}

/// No two of the tasks overlap.
///
/// ```
/// # use csp::*;
/// # let mut model = Model::new();
/// let tasks = [3, 4].map(|duration| Task::new(model.int(0..20), duration));
/// model.require(disjunctive(&tasks));
/// model.minimise(max(tasks.iter().map(Task::end)));
/// assert_eq!(model.solver().solve()?.objective, Some(7));
/// # Ok::<(), Error>(())
/// ```
pub fn disjunctive(tasks: impl IntoIterator<Item = impl Into<Task>>) -> Condition {
    cumulative(tasks.into_iter().map(|task| (task, 1)), 1)
}

/// At every moment, the demands of the running tasks add up to at most `capacity`.
/// A demand below zero counts as zero.
///
/// ```
/// # use csp::*;
/// # let mut model = Model::new();
/// let tasks = [3, 4, 5].map(|duration| Task::new(model.int(0..20), duration));
/// model.require(cumulative(tasks.iter().zip([2, 1, 2]), 3));
/// model.minimise(max(tasks.iter().map(Task::end)));
/// assert_eq!(model.solver().solve()?.objective, Some(8));
/// # Ok::<(), Error>(())
/// ```
pub fn cumulative(
    demands: impl IntoIterator<Item = (impl Into<Task>, impl Into<Expr>)>,
    capacity: impl Into<Expr>,
) -> Condition {
    let mut args = vec![capacity.into()];
    let mut may_pause = vec![];
    for (task, demand) in demands {
        let task = task.into();
        let end = task.end();
        let active = task.active();
        may_pause.push(task.end.is_some());
        args.extend([task.start, task.duration, end, active, demand.into()]);
    }
    Condition::global(Global::Cumulative { may_pause: may_pause.into() }, args)
}
