//! What every output says of a schedule: how busy its resources are, and which tasks are critical.

use crate::schedule::calendar::Stretch;
use crate::schedule::clock::Clock;
use crate::schedule::problem::{Link, Placement, Problem};

pub struct Analysis {
    /// What charts cover.
    pub span: Stretch,
    /// By resource: its tasks in order of start, and the percentage of its working time in use.
    pub users: Vec<Vec<(usize, i64)>>,
    pub busy: Vec<i64>,
    /// By task.
    pub is_critical: Vec<bool>,
    pub has_titles: bool,
}

impl Analysis {
    /// The schedule is valid.
    pub fn of(problem: &Problem, schedule: &[Placement]) -> Self {
        let starts = schedule.iter().filter(|own| !own.is_dropped()).map(|own| own.start);
        let first = match problem.clock {
            Clock::Dated(_) => starts.min().unwrap_or(0),
            Clock::Plain | Clock::Minutes | Clock::Days(_) => 0,
        };
        let span = (first, problem.makespan(schedule));
        let users = problem.users(schedule);
        Analysis {
            span,
            busy: busy_percentages(problem, schedule, &users, span),
            is_critical: critical_chain(problem, schedule, &users),
            users,
            has_titles: problem.tasks.iter().any(|task| !task.title.is_empty()),
        }
    }
}

fn busy_percentages(
    problem: &Problem,
    schedule: &[Placement],
    users: &[Vec<(usize, i64)>],
    span: Stretch,
) -> Vec<i64> {
    let mut setups = vec![0.0; users.len()];
    for change in problem.changeovers(schedule) {
        setups[change.resource] += change.time as f64;
    }
    let load =
        |&(task, amount): &(usize, i64)| (amount * problem.mode(schedule, task).duration) as f64;
    let percentage = |index: usize| {
        let resource = &problem.resources[index];
        let open: i64 =
            problem.calendars[resource.calendar].within(span).map(|(from, to)| to - from).sum();
        let offered = (open as f64 * resource.capacity as f64).max(1.0);
        let work = setups[index] + users[index].iter().map(load).sum::<f64>();
        (100.0 * work / offered).round() as i64
    };
    (0..users.len()).map(percentage).collect()
}

/// When a task lets another start.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Release {
    time: i64,
    task: usize,
}

/// By task: whether it is on the way from the one that ends last, back through those that each had
/// to wait for.
fn critical_chain(
    problem: &Problem,
    schedule: &[Placement],
    users: &[Vec<(usize, i64)>],
) -> Vec<bool> {
    let end = |task: usize| problem.end(schedule, task);
    let is_dropped = |task: usize| schedule[task].is_dropped();
    let incoming = problem.incoming_links();
    let mut by_end = vec![];
    for own in users {
        let ends = own.iter().map(|&(task, _)| Release { time: end(task), task });
        by_end.push_mut(Vec::from_iter(ends)).sort_unstable();
    }
    let mut is_critical = vec![false; schedule.len()];
    let kept = (0..schedule.len()).filter(|&task| !is_dropped(task));
    let mut next = kept.max_by_key(|&task| (end(task), schedule[task].start));
    while let Some(task) = next
        && !is_critical[task]
    {
        is_critical[task] = true;
        let start = schedule[task].start;
        let mode = problem.mode(schedule, task);
        let by_link = |link: &Link| {
            let from =
                if link.is_from_start { schedule[link.before].start } else { end(link.before) };
            Release { time: problem.wait_end(link, from), task: link.before }
        };
        let by_resource = |&(resource, _): &(usize, i64)| {
            let ends = &by_end[resource];
            let before = ends[..ends.partition_point(|own| own.time <= start)].last()?;
            let setup = problem.setup(resource, before.task, task);
            Some(Release {
                time: problem.setup_end(resource, before.time, setup),
                task: before.task,
            })
        };
        let links = incoming[task].iter().filter(|link| link.binds(is_dropped)).map(by_link);
        let last =
            mode.held().iter().filter_map(by_resource).chain(links).max_by_key(|own| own.time);
        let held_it_up =
            |own: &Release| problem.run(&problem.tasks[task], mode, own.time).0 == start;
        next = last.filter(held_it_up).map(|own| own.task);
    }
    is_critical
}
