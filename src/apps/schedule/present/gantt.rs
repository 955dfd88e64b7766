//! The rows of a Gantt chart, each a strip of SVG that fills whatever width it is given.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use maud::{Html, html};

use super::Presentation;
use super::axis::Axis;
use crate::schedule::problem::Changeover;

pub const LANE: usize = 22;
const PADDING: usize = 3;
/// Up to this many tasks, or in a job with this many, each task has a row of its own.
const MAX_TASKS_APART: usize = 60;
const HUES: [u32; 12] = [212, 28, 135, 275, 50, 180, 325, 92, 240, 8, 160, 300];

pub struct Row {
    pub label: String,
    /// Shown small, beside the label.
    pub detail: String,
    pub height: usize,
    pub strip: Html,
}

pub struct Gantt<'a> {
    shown: &'a Presentation<'a>,
    pub axis: Axis,
    /// The most pixels that the axis may come to have.
    widest: f64,
}

impl<'a> Gantt<'a> {
    pub fn new(shown: &'a Presentation<'a>, widest: f64) -> Self {
        let (first, last) = shown.analysis.span;
        // A due date far beyond the end would squeeze the work out of sight.
        let dues = shown.problem.tasks.iter().filter_map(|task| task.due);
        let last = dues.filter(|&due| due <= last + (last - first) / 4).fold(last, i64::max);
        Gantt { shown, axis: Axis::new(shown.problem.clock, (first, last)), widest }
    }

    /// The breaks of each calendar, drawn once for all the rows that use them.
    pub fn definitions(&self) -> Html {
        let problem = self.shown.problem;
        let Axis { from, to, .. } = self.axis;
        let of_tasks = self
            .shown
            .kept()
            .into_iter()
            .map(|task| problem.mode(self.shown.schedule, task).calendar);
        let used =
            BTreeSet::from_iter(problem.resources.iter().map(|r| r.calendar).chain(of_tasks));
        let path = |calendar: usize| -> String {
            let breaks = problem.calendars[calendar].breaks(to).into_iter().filter(|b| b.1 > from);
            breaks
                .map(|(start, end)| format!("M{} 0H{}V1H{0}z", start - from, end - from))
                .collect()
        };
        html! { defs {
            @for calendar in used.into_iter().filter(|&calendar| calendar > 0) {
                symbol id={ "c" (calendar) } viewBox={ "0 0 " (to - from) " 1" } preserveAspectRatio="none" { path d=(path(calendar)) {} }
            }
        } }
    }

    /// The labels of the axis, with lines that reach down `depth` pixels.
    pub fn ruler(&self, ticks: i64, depth: usize) -> Html {
        html! { @for (time, label) in self.axis.ticks(ticks) {
            @let x = self.axis.place(time);
            line.tick x1=(x) x2=(x) y1="4" y2=(depth) {}
            text.when x=(x) dx="4" y="15" { (label) }
        } }
    }

    pub fn by_resource(&self) -> Vec<Row> {
        let problem = self.shown.problem;
        let mut setups = BTreeMap::<usize, Vec<Changeover>>::new();
        problem
            .changeovers(self.shown.schedule)
            .into_iter()
            .for_each(|c| setups.entry(c.resource).or_default().push(c));
        let row = |(index, resource): (usize, &crate::schedule::problem::Resource)| {
            let setups = html! { @for change in setups.get(&index).into_iter().flatten() {
                @let from = self.shown.end(change.before);
                @let to = problem.setup_end(index, from, change.time);
                @for (from, to) in problem.calendars[resource.calendar].within((from, to)) {
                    rect.setup x=(self.axis.place(from)) width=(self.axis.width(to - from)) y=(PADDING + 5) height=(LANE - 12) {
                        title { "Setup for " (problem.tasks[change.after].name) ": " (problem.clock.length(change.time)) }
                    }
                }
            } };
            let tasks = Vec::from_iter(self.shown.analysis.users[index].iter().map(|user| user.0));
            let size = if resource.capacity == 1 {
                String::new()
            } else {
                format!("×{} ", resource.amount_in_words(resource.capacity))
            };
            let row = self.row(&resource.name, &tasks, Some(resource.calendar), setups);
            Row { detail: format!("{size}{}%", self.shown.analysis.busy[index]), ..row }
        };
        problem.resources.iter().enumerate().map(row).collect()
    }

    pub fn by_job(&self) -> Vec<Row> {
        let problem = self.shown.problem;
        let schedule = self.shown.schedule;
        let (mut jobs, mut rows) = (vec![vec![]; problem.jobs.len()], vec![]);
        self.shown.kept().into_iter().for_each(|task| jobs[problem.tasks[task].job].push(task));
        let mut jobs =
            Vec::from_iter(problem.jobs.iter().zip(jobs).filter(|job| !job.1.is_empty()));
        jobs.sort_by_key(|(_, tasks)| schedule[tasks[0]].start);
        for (job, tasks) in jobs {
            let is_apart = schedule.len() <= MAX_TASKS_APART || tasks.len() > MAX_TASKS_APART;
            for own in tasks.chunks(if is_apart { 1 } else { tasks.len() }) {
                let mut calendars = own.iter().map(|&task| problem.mode(schedule, task).calendar);
                let calendar =
                    calendars.next().filter(|&first| calendars.all(|other| other == first));
                let label = if is_apart { problem.tasks[own[0]].label() } else { job };
                let lateness = own
                    .iter()
                    .map(|&task| problem.lateness(schedule, task))
                    .max()
                    .filter(|&by| by > 0);
                let detail =
                    lateness.map_or(String::new(), |by| format!("+{}", problem.clock.length(by)));
                let row = self.row(label, own, calendar, html! {});
                let strip =
                    html! { (row.strip) @for &task in own { (self.limits(task, row.height)) } };
                rows.push(Row { detail, strip, ..row });
            }
        }
        rows
    }

    /// The tasks are in order of start. Those that overlap get lanes of their own.
    fn row(&self, label: &str, tasks: &[usize], calendar: Option<usize>, under: Html) -> Row {
        let mut taken = BinaryHeap::new();
        let mut free = BTreeSet::new();
        let mut lanes = 0;
        let bars = html! { @for &task in tasks { ({
            while let Some(&Reverse((end, lane))) = taken.peek() && end <= self.shown.schedule[task].start {
                free.insert(lane);
                taken.pop();
            }
            let lane = free.pop_first().unwrap_or(lanes);
            lanes = lanes.max(lane + 1);
            taken.push(Reverse((self.shown.end(task), lane)));
            self.bar(task, lane)
        }) } };
        let breaks = calendar.filter(|&calendar| calendar > 0);
        let strip =
            html! { @if let Some(c) = breaks { use.breaks href={ "#c" (c) } {} } (under) (bars) };
        Row {
            label: label.to_owned(),
            detail: String::new(),
            height: lanes.max(1) * LANE + 2 * PADDING - 2,
            strip,
        }
    }

    /// Solid while there is work, and pale through a pause.
    fn bar(&self, index: usize, lane: usize) -> Html {
        let shown = self.shown;
        let axis = self.axis;
        let problem = self.shown.problem;
        let task = &problem.tasks[index];
        let start = shown.schedule[index].start;
        let end = shown.end(index);
        let calendar = &problem.calendars[problem.mode(shown.schedule, index).calendar];
        let worked = Vec::from_iter(calendar.within((start, end)));
        let y = PADDING + lane * LANE;
        let part = |length: i64| format!("{:.2}%", 100.0 * length as f64 / (end - start) as f64);
        let is_late = problem.lateness(shown.schedule, index) > 0;
        html! {
            g.bar.critical[shown.analysis.is_critical[index]].late[is_late] data-job=(task.job) fill={ "hsl(" (HUES[task.job % HUES.len()]) ",62%," (76 - 8 * (task.job / HUES.len() % 2)) "%)" } {
                title { (self.details(index)) }
                @if start == end {
                    circle cx=(axis.place(start)) cy=(y + LANE / 2 - 1) r="6" {}
                } @else {
                    svg x=(axis.place(start)) y=(y) width=(axis.width(end - start)) height=(LANE - 2) {
                        @if worked.len() > 1 {
                            rect.pause width="100%" height="100%" {}
                            @for (from, to) in &worked { rect.work x=(part(from - start)) width=(part(to - from)) height="100%" {} }
                        }
                        rect.edge.hollow[worked.len() > 1] width="100%" height="100%" {}
                        @if axis.share(end - start) * self.widest > 24.0 { text x="4" y="14" { (task.label()) } }
                    }
                }
            }
        }
    }

    fn limits(&self, index: usize, height: usize) -> Html {
        let task = &self.shown.problem.tasks[index];
        let clock = self.axis.clock;
        let limits = [("due", task.due), ("deadline", task.deadline)];
        html! { @for (kind, time) in limits {
            @if let Some(time) = time.filter(|&time| time <= self.axis.to) {
                @let x = self.axis.place(time.max(self.axis.from));
                line class=(kind) x1=(x) x2=(x) y2=(height) { title { (task.name) ": " (kind) " " (clock.ending(time)) } }
            }
        } }
    }

    fn details(&self, index: usize) -> String {
        let shown = self.shown;
        let problem = self.shown.problem;
        let clock = self.axis.clock;
        let task = &problem.tasks[index];
        let lateness = problem.lateness(shown.schedule, index);
        let start = clock.moment(shown.schedule[index].start);
        let end = clock.ending(shown.end(index));
        let work = clock.length(problem.mode(shown.schedule, index).duration);
        let lines = [
            Some(task.in_words()),
            Some(format!("Job: {}", problem.jobs[task.job])),
            Some(format!("{start} to {end} ({work} of work)")),
            Some(shown.team(index)).filter(|team| !team.is_empty()),
            task.due.map(|due| format!("Due {}", clock.ending(due))),
            (lateness > 0).then(|| format!("Late by {}", clock.length(lateness))),
            task.deadline.map(|deadline| format!("Deadline {}", clock.ending(deadline))),
            shown.analysis.is_critical[index].then(|| "On the critical chain".to_owned()),
        ];
        Vec::from_iter(lines.into_iter().flatten()).join("\n")
    }
}
