//! Builds a list by a rule: of the most urgent tasks that are ready, take the one whose start,
//! setup, duration and urgency weigh least.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap, VecDeque};

use fastrand::Rng;
use smallvec::SmallVec;

use super::board::Slot;
use super::decode::Decoder;
use super::draft::{Draft, Entry};
use crate::schedule::bounds::HeadsAndTails;
use crate::schedule::problem::Problem;

/// About this many slots are tried in all, which keeps a run near linear.
const SLOTS: usize = 2_000_000;
const MAX_CANDIDATES: usize = 200;
/// Of a task with more modes, only some are tried each time.
const MAX_MODES_TRIED: usize = 12;
/// Outweighs any time.
const DECISIVE: f64 = 1e15;

#[derive(Clone, Copy)]
pub struct Rule {
    /// What setup, duration, urgency and a job's work for each unit of weight count, beside the
    /// start.
    weights: [f64; 4],
    /// The share of the optional work that is tried. Too much of it makes all of it late.
    pub admitted: f64,
}

impl Rule {
    pub const USUAL: Rule = Rule { weights: [1.0, 0.3, 0.05, 1.0], admitted: 1.0 };

    pub fn varied(self, rng: &mut Rng) -> Rule {
        let mut factor = || if rng.bool() { (3.0 * rng.f64() - 1.5).exp() } else { 1.0 };
        let weights = self.weights.map(|weight| weight * factor());
        Rule { weights, admitted: (self.admitted * factor().sqrt()).min(1.0) }
    }
}

/// For each task, the share of the optional work that has more priority for its time.
fn admission_ranks(problem: &Problem) -> Vec<f64> {
    let tasks = &problem.tasks;
    let mut groups = problem.bundles();
    let is_alone = |&task: &usize| tasks[task].is_optional() && tasks[task].bundle.is_none();
    groups.extend((0..tasks.len()).filter(is_alone).map(|task| vec![task]));
    let worth = |group: Vec<usize>| {
        let priority: i64 = group.iter().filter_map(|&task| tasks[task].priority).sum();
        let work: i64 = group.iter().map(|&task| tasks[task].least_duration()).sum();
        (priority as f64 / work.max(1) as f64, group)
    };
    let mut groups = Vec::from_iter(groups.into_iter().map(worth));
    groups.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut ranks = vec![0.0; tasks.len()];
    for (place, (_, group)) in groups.iter().enumerate() {
        group.iter().for_each(|&task| ranks[task] = place as f64 / groups.len() as f64);
    }
    ranks
}

pub struct Dispatcher {
    /// By task: when it should start so that nothing after it is late, and its job's work for
    /// each unit of weight.
    urgencies: Vec<(i64, f64)>,
    successors: Vec<SmallVec<usize, 2>>,
    admission_ranks: Vec<f64>,
    candidates: usize,
}

impl Dispatcher {
    /// Due dates count only if `minds_due_dates`.
    pub fn new(problem: &Problem, heads_and_tails: &HeadsAndTails, minds_due_dates: bool) -> Self {
        let tasks = &problem.tasks;
        let incoming = problem.incoming_links();
        let due = |task: usize| if minds_due_dates { tasks[task].due } else { None };
        let limit = |task: usize| due(task).into_iter().chain(tasks[task].deadline).min();
        let chain = |task: usize| heads_and_tails.heads[task] + tasks[task].least_duration();
        let last =
            (0..tasks.len()).map(|task| limit(task).unwrap_or(chain(task))).max().unwrap_or(0);
        // Tasks with a deadline must not wait for those that merely have much to follow them.
        let has_deadlines = tasks.iter().any(|task| task.deadline.is_some());
        let last = if has_deadlines { 2 * last.max(0) } else { last };
        let mut latest = Vec::from_iter((0..tasks.len()).map(|task| limit(task).unwrap_or(last)));
        let mut jobs = vec![(0, 1); tasks.len()];
        for task in problem.topological_order().expect("readers refuse cycles").into_iter().rev() {
            let details = &tasks[task];
            let duration = tasks[task].least_duration();
            latest[task] = details.pin.unwrap_or(latest[task] - duration);
            for link in &incoming[task] {
                latest[link.before] =
                    latest[link.before].min(latest[task] - link.working - link.least);
            }
            let job = &mut jobs[details.job];
            *job = (job.0 + duration, job.1.max(details.weight));
        }
        let burden =
            |job: (i64, i64)| if minds_due_dates { job.0 as f64 / job.1 as f64 } else { 0.0 };
        let urgencies = tasks.iter().zip(latest).map(|(task, at)| (at, burden(jobs[task.job])));
        let modes: usize = tasks.iter().map(|task| task.modes.len().min(MAX_MODES_TRIED)).sum();
        let candidates = (SLOTS / modes.max(1)).clamp(4, MAX_CANDIDATES);
        Dispatcher {
            urgencies: urgencies.collect(),
            successors: problem.successors(),
            admission_ranks: admission_ranks(problem),
            candidates,
        }
    }

    /// A decoded draft.
    pub fn dispatch(&self, decoder: &mut Decoder, Rule { weights, admitted }: Rule) -> Draft {
        let problem = decoder.problem;
        let tasks = &problem.tasks;
        let urgency = |t: usize| self.urgencies[t].0 + (weights[3] * self.urgencies[t].1) as i64;
        let mut waiting = Vec::from_iter(decoder.incoming.iter().map(|links| links.len()));
        let mut queue = BinaryHeap::new();
        let mut candidates = vec![];
        let mut list = vec![];
        let mut entries = vec![Entry::default(); tasks.len()];
        let mut pins = Pins::new(problem);
        let mut freed = VecDeque::from_iter((0..tasks.len()).filter(|&task| waiting[task] == 0));
        let mut close =
            |task: usize, list: &mut Vec<_>, freed: &mut VecDeque<_>, pins: &mut Pins| {
                pins.remove(task);
                list.push(task);
                for &after in &self.successors[task] {
                    waiting[after] -= 1;
                    freed.extend((waiting[after] == 0).then_some(after));
                }
            };
        decoder.board.truncate(0);
        loop {
            while let Some(task) = freed.pop_front() {
                if self.admission_ranks[task] > admitted {
                    entries[task] =
                        Entry { is_skipped: true, is_dropped: true, ..Entry::default() };
                    close(task, &mut list, &mut freed, &mut pins);
                    continue;
                }
                let has_longest_wait =
                    decoder.incoming[task].iter().any(|link| link.most.is_some());
                let bias =
                    weights[2] * urgency(task) as f64 - f64::from(has_longest_wait) * DECISIVE;
                let candidate = (task, decoder.ready(&entries, task), bias);
                if has_longest_wait || tasks[task].pin.is_some() {
                    candidates.push(candidate);
                } else {
                    queue.push(Reverse((urgency(task), task)));
                }
            }
            let room = self
                .candidates
                .saturating_sub(candidates.len())
                .max(usize::from(candidates.len() < 2 * self.candidates));
            for Reverse((urgency, task)) in std::iter::from_fn(|| queue.pop()).take(room) {
                candidates.push((task, decoder.ready(&entries, task), weights[2] * urgency as f64));
            }
            let mut best: Option<(f64, usize, usize, Slot)> = None;
            for (place, &(task, ready, bias)) in candidates.iter().enumerate() {
                let modes = &tasks[task].modes;
                let stride = modes.len().div_ceil(MAX_MODES_TRIED);
                for mode in (list.len() % stride..modes.len()).step_by(stride) {
                    let slot = decoder.board.slot(task, &modes[mode], ready);
                    let [start, setup, length] =
                        [slot.start, slot.setup, modes[mode].duration].map(|time| time as f64);
                    let is_in_the_way = pins.are_hit(task, mode, slot);
                    let score = start
                        + weights[0] * setup
                        + weights[1] * length
                        + bias
                        + f64::from(is_in_the_way) * 2.0 * DECISIVE;
                    if best.is_none_or(|best| score < best.0) {
                        best = Some((score, place, mode, slot));
                    }
                    decoder.steps += 1;
                }
            }
            // Without a cycle of links, there is a candidate until all are listed.
            let Some((_, place, mode, Slot { start, end, .. })) = best else { break };
            let task = candidates.swap_remove(place).0;
            let is_too_late = tasks[task].deadline.is_some_and(|deadline| end > deadline);
            let is_dropped = tasks[task].is_optional() && is_too_late;
            entries[task] = Entry { mode, start, end, is_dropped, ..Entry::default() };
            decoder.book(task, &entries[task]);
            close(task, &mut list, &mut freed, &mut pins);
        }
        let mut draft = Draft { totals: vec![[0; _]; list.len() + 1], list, entries };
        decoder.decode_all(&mut draft);
        draft
    }
}

/// For each resource, the pinned tasks that may need it and are still to be listed.
struct Pins<'a>(&'a Problem, Vec<BTreeSet<(i64, usize)>>);

impl<'a> Pins<'a> {
    fn new(problem: &'a Problem) -> Self {
        let mut pins = Pins(problem, vec![BTreeSet::new(); problem.resources.len()]);
        for (task, (resource, pin)) in (0..problem.tasks.len())
            .flat_map(|task| Self::of(problem, task).map(move |own| (task, own)))
        {
            pins.1[resource].insert((pin, task));
        }
        pins
    }

    fn of(problem: &Problem, task: usize) -> impl Iterator<Item = (usize, i64)> {
        let task = &problem.tasks[task];
        let resources = || task.modes.iter().flat_map(|mode| mode.held());
        task.pin.into_iter().flat_map(move |pin| resources().map(move |demand| (demand.0, pin)))
    }

    fn remove(&mut self, task: usize) {
        Self::of(self.0, task)
            .for_each(|(resource, pin)| _ = self.1[resource].remove(&(pin, task)));
    }

    /// Whether a task in this slot would keep a pinned one from starting.
    fn are_hit(&self, task: usize, mode: usize, slot: Slot) -> bool {
        self.0.tasks[task].modes[mode].held().iter().any(|&(resource, _)| {
            self.1[resource].first().is_some_and(|&(pin, other)| {
                other != task
                    && self.0.setup_end(resource, slot.end, self.0.setup(resource, task, other))
                        > pin
            })
        })
    }
}
