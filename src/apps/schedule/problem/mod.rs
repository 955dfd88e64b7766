//! One description of a scheduling problem, whatever file it came from.

mod changeovers;
mod unroll;

pub use changeovers::Changeover;

use std::sync::Arc;

use smallvec::SmallVec;

use super::calendar::{Calendar, Hours, Stretch};
use super::clock::Clock;
use super::setups::Setups;

/// Tasks to place in time, on resources.
#[derive(Clone, Debug)]
pub struct Problem {
    pub tasks: Vec<Task>,
    pub resources: Vec<Resource>,
    /// They form no cycle.
    pub links: Vec<Link>,
    pub jobs: Vec<String>,
    pub families: usize,
    pub clock: Clock,
    /// The working hours of tasks that need no resource.
    pub hours: Option<Arc<Hours>>,
    /// The hours that waits in working time count.
    pub wait_hours: Option<Arc<Hours>>,
    pub wait_calendar: usize,
    pub downtimes: Vec<Downtime>,
    /// Derived from the hours and downtime. The first is always open.
    pub calendars: Vec<Arc<Calendar>>,
    /// A deadline for every task: where the calendars end.
    pub last_end: Option<i64>,
    pub is_benchmark: bool,
}

/// A task runs in exactly one of its modes, and holds its resources from its start to its end.
#[derive(Clone, Debug)]
pub struct Task {
    pub name: String,
    /// What people call it, if its name is an identifier.
    pub title: Box<str>,
    pub modes: SmallVec<Mode, 1>,
    /// In the table of tasks.
    pub line: usize,
    pub job: usize,
    pub family: usize,
    /// Whether it waits through a break. If not, it must fit between two.
    pub pauses: bool,
    pub release: i64,
    /// The release as the table gave it, before any replanning. Flow time counts from it.
    pub arrival: i64,
    pub due: Option<i64>,
    pub deadline: Option<i64>,
    /// What each unit of lateness costs.
    pub weight: i64,
    /// A start that is fixed.
    pub pin: Option<i64>,
    /// If the task is optional: the cost of leaving it out.
    pub priority: Option<i64>,
    /// Optional tasks with the same number take place all, or none.
    pub bundle: Option<usize>,
    /// Its place in an earlier plan, in a mode that it may no longer have.
    pub earlier: Option<Placement>,
    /// Whether its duration comes from an end that was entered in that plan.
    pub has_actual_end: bool,
    /// What the user wrote beside it there.
    pub note: Box<str>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mode {
    /// Resources, each with a positive amount.
    pub demands: SmallVec<(usize, i64), 1>,
    /// In working time. A task that takes no time holds no resource.
    pub duration: i64,
    pub calendar: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Resource {
    pub name: String,
    pub capacity: i64,
    /// A machine is chosen for a task. A pool is only drawn on.
    pub is_machine: bool,
    /// Whether tasks take shares of it, so that its capacity and their demands are percentages.
    pub is_shared: bool,
    pub hours: Option<Arc<Hours>>,
    pub calendar: usize,
    /// Only with capacity 1.
    pub setups: Option<Arc<Setups>>,
}

/// The wait from the end of one task, or its start, to the start of another. It binds if both
/// take place, and an optional task is left out with any that it follows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Link {
    pub before: usize,
    pub after: usize,
    pub is_from_start: bool,
    /// The least wait is first this much working time, and then `least` with breaks counted too.
    pub working: i64,
    pub least: i64,
    /// Never negative.
    pub most: Option<i64>,
    /// An optional task in between. If there is one, the link binds only while that is left out.
    pub bypassed: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Downtime {
    /// `None` stops all work.
    pub resource: Option<usize>,
    pub during: Stretch,
    /// The reason, if one is given, and the row that says so.
    pub source: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Placement {
    pub start: i64,
    pub mode: usize,
}

/// One placement for each task.
pub type Schedule = Vec<Placement>;

impl Placement {
    pub const DROPPED: Placement = Placement { start: 0, mode: usize::MAX };

    pub fn is_dropped(&self) -> bool {
        self.mode == usize::MAX
    }
}

impl Link {
    pub fn new(before: usize, after: usize) -> Self {
        Link { before, after, ..Link::default() }
    }

    pub fn wait_in_words(&self, clock: Clock) -> String {
        match (self.working, self.least) {
            (0, least) => clock.length(least),
            (working, 0) => format!("{} of working time", clock.length(working)),
            (working, least) => {
                format!("{} of working time and {}", clock.length(working), clock.length(least))
            }
        }
    }

    /// Whether it binds, if the task that it leads to takes place.
    #[inline]
    pub fn binds(&self, is_dropped: impl Fn(usize) -> bool) -> bool {
        !is_dropped(self.before) && self.bypassed.is_none_or(is_dropped)
    }
}

impl Resource {
    fn is_classic(&self) -> bool {
        let Resource {
            setups,
            name: _,
            capacity: _,
            is_machine: _,
            is_shared: _,
            hours: _,
            calendar: _,
        } = self;
        setups.is_none()
    }

    pub fn amount_in_words(&self, amount: i64) -> String {
        format!("{amount}{}", if self.is_shared { "%" } else { "" })
    }
}

impl Mode {
    pub fn new(duration: i64, demands: SmallVec<(usize, i64), 1>) -> Self {
        Mode { duration, demands, calendar: 0 }
    }

    pub fn demand(&self, resource: usize) -> i64 {
        self.demands.iter().find(|demand| demand.0 == resource).map_or(0, |demand| demand.1)
    }

    /// The demands that bind.
    pub fn held(&self) -> &[(usize, i64)] {
        if self.duration > 0 { &self.demands } else { &[] }
    }
}

impl Task {
    pub fn new(name: String, modes: SmallVec<Mode, 1>) -> Self {
        Task {
            name,
            title: Box::default(),
            modes,
            line: 0,
            job: 0,
            family: 0,
            pauses: true,
            release: 0,
            arrival: 0,
            due: None,
            deadline: None,
            weight: 1,
            pin: None,
            priority: None,
            bundle: None,
            earlier: None,
            has_actual_end: false,
            note: Box::default(),
        }
    }

    fn is_classic(&self) -> bool {
        let Task {
            release,
            deadline,
            pin,
            priority,
            // These bind only with calendars, setups or optional tasks.
            pauses: _,
            family: _,
            bundle: _,
            // These count only in goals other than the makespan.
            job: _,
            arrival: _,
            due: _,
            weight: _,
            earlier: _,
            // Every search keeps to the modes, and the rest is only shown.
            modes: _,
            name: _,
            title: _,
            line: _,
            has_actual_end: _,
            note: _,
        } = self;
        *release == 0 && deadline.is_none() && pin.is_none() && priority.is_none()
    }

    pub fn label(&self) -> &str {
        if self.title.is_empty() { &self.name } else { &self.title }
    }

    /// Its name, and its title if it has one.
    pub fn in_words(&self) -> String {
        format!("{} {}", self.name, self.title).trim_end().to_owned()
    }

    pub fn least_duration(&self) -> i64 {
        self.modes.iter().map(|mode| mode.duration).min().unwrap_or(0)
    }

    /// Whether an earlier plan had it elsewhere.
    #[inline]
    pub fn is_moved(&self, placement: Placement) -> bool {
        self.earlier.is_some_and(|earlier| earlier != placement)
    }

    pub fn is_optional(&self) -> bool {
        self.priority.is_some()
    }
}

impl Default for Problem {
    fn default() -> Self {
        Problem {
            tasks: vec![],
            resources: vec![],
            links: vec![],
            jobs: vec![],
            families: 1,
            clock: Clock::Plain,
            hours: None,
            wait_hours: None,
            wait_calendar: 0,
            downtimes: vec![],
            calendars: vec![Calendar::always().into()],
            last_end: None,
            is_benchmark: false,
        }
    }
}

impl Problem {
    /// Whether it has only what benchmarks have: durations, demands and plain precedences.
    pub fn is_classic(&self) -> bool {
        // No `..` here, so that a new feature cannot be forgotten. Hours and downtime show in the
        // calendars.
        let Problem {
            tasks,
            resources,
            links,
            calendars,
            jobs: _,
            families: _,
            clock: _,
            hours: _,
            wait_hours: _,
            wait_calendar: _,
            downtimes: _,
            last_end: _,
            is_benchmark: _,
        } = self;
        calendars.len() == 1
            && tasks.iter().all(Task::is_classic)
            && links.iter().all(|link| *link == Link::new(link.before, link.after))
            && resources.iter().all(Resource::is_classic)
    }

    pub fn is_replan(&self) -> bool {
        self.tasks.iter().any(|task| task.earlier.is_some())
    }

    pub fn mode(&self, schedule: &[Placement], task: usize) -> &Mode {
        &self.tasks[task].modes[schedule[task].mode]
    }

    /// The first start and end of a task in a mode, from a time on.
    #[inline]
    pub fn run(&self, task: &Task, mode: &Mode, from: i64) -> Stretch {
        self.calendars[mode.calendar].run(from, mode.duration, task.pauses)
    }

    /// When a mode that starts at a time has had its work, with pauses if need be.
    #[inline]
    pub fn end_from(&self, mode: &Mode, start: i64) -> i64 {
        match mode.calendar {
            0 => start + mode.duration,
            calendar => self.calendars[calendar].run(start, mode.duration, true).1,
        }
    }

    /// When the least wait of a link is over.
    #[inline]
    pub fn wait_end(&self, link: &Link, from: i64) -> i64 {
        match link.working {
            0 => from + link.least,
            working => self.calendars[self.wait_calendar].shift(from, working) + link.least,
        }
    }

    /// 0 for a task that is dropped.
    pub fn end(&self, schedule: &[Placement], task: usize) -> i64 {
        let Placement { start, mode } = schedule[task];
        self.tasks[task].modes.get(mode).map_or(0, |mode| self.end_from(mode, start))
    }

    pub fn makespan(&self, schedule: &[Placement]) -> i64 {
        (0..self.tasks.len()).map(|task| self.end(schedule, task)).max().unwrap_or(0)
    }

    pub fn lateness(&self, schedule: &[Placement], task: usize) -> i64 {
        if schedule[task].is_dropped() {
            return 0;
        }
        self.tasks[task].due.map_or(0, |due| (self.end(schedule, task) - due).max(0))
    }

    /// For each resource, the tasks that hold it in order of start, with their amounts.
    pub fn users(&self, schedule: &[Placement]) -> Vec<Vec<(usize, i64)>> {
        let mut users = vec![vec![]; self.resources.len()];
        for task in (0..schedule.len()).filter(|&task| !schedule[task].is_dropped()) {
            let demands = self.mode(schedule, task).held();
            demands.iter().for_each(|&(resource, amount)| users[resource].push((task, amount)));
        }
        users.iter_mut().for_each(|own| own.sort_by_key(|user| schedule[user.0].start));
        users
    }

    pub fn is_within_job(&self, link: &Link) -> bool {
        self.tasks[link.before].job == self.tasks[link.after].job
    }

    /// For each task that nothing in its job follows: the first release in that job.
    pub fn flow_starts(&self) -> Vec<Option<i64>> {
        let mut releases = vec![i64::MAX; self.tasks.len()];
        for task in &self.tasks {
            releases[task.job] = releases[task.job].min(task.arrival);
        }
        let mut starts = Vec::from_iter(self.tasks.iter().map(|task| Some(releases[task.job])));
        for link in self.links.iter().filter(|link| self.is_within_job(link)) {
            starts[link.before] = None;
        }
        starts
    }

    /// If there is a schedule, a best one ends by this time: once nothing is fixed any more, idle
    /// time can be cut out.
    pub fn horizon(&self) -> i64 {
        let fixed = |task: &Task| [Some(task.release), task.pin, task.earlier.map(|e| e.start)];
        let changes = self.calendars.iter().map(|calendar| calendar.last_change());
        let settled = self.tasks.iter().flat_map(fixed).flatten().chain(changes).max().unwrap_or(0);
        let setups = self.resources.iter().filter_map(|resource| resource.setups.as_deref());
        let setup = setups.map(Setups::longest).max().unwrap_or(0);
        let longest = |task: &Task| task.modes.iter().map(|mode| mode.duration + setup).max();
        let work = self.tasks.iter().filter_map(longest);
        let waits = self.links.iter().map(|link| link.least.max(0) + link.working.max(0));
        let end = work.chain(waits).fold(settled, i64::saturating_add);
        self.last_end.map_or(end, |last| end.min(last))
    }

    /// What a mode needs, as a table of tasks spells it. For a benchmark, only its machine.
    pub fn team(&self, mode: &Mode) -> String {
        let named =
            mode.demands.iter().filter(|d| !self.is_benchmark || self.resources[d.0].is_machine);
        let item = |&(resource, amount): &(usize, i64)| match amount {
            100 if self.resources[resource].is_shared => self.resources[resource].name.clone(),
            _ if self.resources[resource].is_shared => {
                format!("{}[{amount}%]", self.resources[resource].name)
            }
            1 => self.resources[resource].name.clone(),
            _ => format!("{}*{amount}", self.resources[resource].name),
        };
        Vec::from_iter(named.map(item)).join("; ")
    }

    /// The machine that a mode runs on, if any.
    pub fn machine(&self, mode: &Mode) -> Option<usize> {
        mode.demands.iter().map(|&(resource, _)| resource).find(|&r| self.resources[r].is_machine)
    }

    /// The tasks of each bundle.
    pub fn bundles(&self) -> Vec<Vec<usize>> {
        let mut bundles = vec![];
        for (task, bundle) in
            self.tasks.iter().enumerate().filter_map(|(i, t)| Some((i, t.bundle?)))
        {
            bundles.resize(bundles.len().max(bundle + 1), vec![]);
            bundles[bundle].push(task);
        }
        bundles
    }

    pub fn successors(&self) -> Vec<SmallVec<usize, 2>> {
        let mut successors = vec![SmallVec::new(); self.tasks.len()];
        self.links.iter().for_each(|link| successors[link.before].push(link.after));
        successors
    }

    pub fn incoming_links(&self) -> Vec<SmallVec<Link, 1>> {
        let mut incoming = vec![SmallVec::new(); self.tasks.len()];
        self.links.iter().for_each(|&link| incoming[link.after].push(link));
        incoming
    }

    /// The tasks, each after its predecessors; or else a cycle of precedences.
    pub fn topological_order(&self) -> Result<Vec<usize>, Vec<usize>> {
        let successors = self.successors();
        let mut waiting = vec![0; self.tasks.len()];
        self.links.iter().for_each(|link| waiting[link.after] += 1);
        let mut order: Vec<usize> = (0..waiting.len()).filter(|&task| waiting[task] == 0).collect();
        let mut next = 0;
        while let Some(&task) = order.get(next) {
            next += 1;
            for &after in &successors[task] {
                waiting[after] -= 1;
                order.extend((waiting[after] == 0).then_some(after));
            }
        }
        let Some(stuck) = waiting.iter().position(|&count| count > 0) else { return Ok(order) };

        // Every stuck task has a stuck predecessor, so a long walk back ends on a cycle.
        let mut previous = vec![0; waiting.len()];
        for link in self.links.iter().filter(|link| waiting[link.before] > 0) {
            previous[link.after] = link.before;
        }
        let first = (0..waiting.len()).fold(stuck, |task, _| previous[task]);
        let back = |&task: &usize| Some(previous[task]).filter(|&before| before != first);
        let mut cycle: Vec<usize> = std::iter::successors(Some(first), back).collect();
        cycle.reverse();
        let lowest = (0..cycle.len()).min_by_key(|&place| cycle[place]).unwrap_or(0);
        cycle.rotate_left(lowest);
        Err(cycle)
    }
}
