//! Random changes to a draft's list and choices.

use std::ops::Range;

use fastrand::Rng;
use smallvec::SmallVec;

use super::draft::Draft;
use crate::schedule::problem::{Mode, Problem};

/// How far along the list a task looks for others on its resources.
const MAX_REACH: usize = 600;
const MAX_CHAIN: usize = 8;
const MAX_BUNDLE_SHIFTED: usize = 50;

pub struct Mover<'a> {
    problem: &'a Problem,
    /// Each task's predecessors, then each task's successors.
    neighbours: [Vec<SmallVec<usize, 2>>; 2],
    bundles: Vec<Vec<usize>>,
    is_dragged: Vec<bool>,
    dragged: Vec<usize>,
    /// The places that the present move has changed.
    changed: Range<usize>,
    pub rng: Rng,
}

fn share_a_resource(first: &Mode, second: &Mode) -> bool {
    first.demands.iter().any(|&(resource, _)| second.demand(resource) > 0)
}

impl<'a> Mover<'a> {
    pub fn new(problem: &'a Problem, seed: u64) -> Self {
        let incoming = problem.incoming_links();
        let predecessors =
            incoming.iter().map(|own| own.iter().map(|l| l.before).collect()).collect();
        Mover {
            problem,
            neighbours: [predecessors, problem.successors()],
            bundles: problem.bundles(),
            is_dragged: vec![false; problem.tasks.len()],
            dragged: vec![],
            changed: 0..0,
            rng: Rng::with_seed(seed),
        }
    }

    /// Changes something about the task at a place. Returns the places that differ, if any do.
    pub fn change(&mut self, draft: &mut Draft, place: usize) -> Option<Range<usize>> {
        let index = draft.list[place];
        let is_later = self.rng.bool();
        let task = &self.problem.tasks[index];
        let entry = &mut draft.entries[index];
        self.changed = place..place + 1;
        match self.rng.u32(..100) {
            0..10 if task.is_optional() => self.skip_or_take(draft, index),
            10..20 if task.earlier.is_some() => entry.stays ^= true,
            20..55 if task.modes.len() > 1 => self.change_mode(draft, index, is_later),
            55..65 => self.shift_chain(draft, index, is_later)?,
            _ => {
                let target = self.rival(draft, index, is_later)?;
                let other = draft.list[target];
                self.shift(draft, index, target);
                if self.rng.u32(..4) == 0 {
                    self.shift(draft, other, place);
                }
            }
        }
        Some(self.changed.clone())
    }

    /// Leaves a task out, or takes it in again, with the rest of its bundle.
    fn skip_or_take(&mut self, draft: &mut Draft, task: usize) {
        let mut members: SmallVec<usize, MAX_CHAIN> = match self.problem.tasks[task].bundle {
            Some(bundle) => self.bundles[bundle][..].into(),
            None => [task].into(),
        };
        let is_taken = draft.entries[task].is_dropped;
        for &member in &members {
            draft.entries[member].is_skipped = !is_taken;
            self.note(draft.entries[member].place);
        }
        if is_taken && members.len() <= MAX_BUNDLE_SHIFTED {
            // It was as late as could be, and needs time to wait for its resources.
            members.sort_by_key(|&member| draft.entries[member].place);
            let reach = MAX_REACH >> self.rng.u32(..=MAX_REACH.ilog2());
            let mut distance = self.rng.usize(..=reach);
            for member in members {
                self.shift(draft, member, draft.entries[member].place.saturating_sub(distance));
                distance = self.rng.usize(distance / 2..=distance);
            }
        }
    }

    fn mode(&self, draft: &Draft, task: usize) -> &'a Mode {
        &self.problem.tasks[task].modes[draft.entries[task].mode]
    }

    /// The place of a nearby task that shares a resource, and at times the family too.
    fn rival(&mut self, draft: &Draft, task: usize, is_later: bool) -> Option<usize> {
        let tasks = &self.problem.tasks;
        let mode = self.mode(draft, task);
        let place = draft.entries[task].place;
        let wants_family = self.problem.families > 1 && self.rng.u32(..4) == 0;
        let room = if is_later { draft.list.len() - 1 - place } else { place };
        let places =
            (1..=room.min(MAX_REACH)).map(|far| if is_later { place + far } else { place - far });
        let passed = self.rng.u32(..).trailing_zeros() as usize;
        let rivals = places.filter(|&place| {
            let other = draft.list[place];
            (!wants_family || tasks[other].family == tasks[task].family)
                && share_a_resource(mode, self.mode(draft, other))
        });
        rivals.take(passed + 1).last()
    }

    fn change_mode(&mut self, draft: &mut Draft, task: usize, is_later: bool) {
        let old = self.mode(draft, task);
        let modes = self.problem.tasks[task].modes.len();
        draft.entries[task].mode = (draft.entries[task].mode + self.rng.usize(1..modes)) % modes;
        let kind = self.rng.u32(..3);
        let Some(target) = (kind > 0).then(|| self.rival(draft, task, is_later)).flatten() else {
            return;
        };
        if kind == 1 {
            return self.shift(draft, task, target);
        }
        // The rival takes what this task has left.
        let other = draft.list[target];
        let place = draft.entries[task].place;
        let own = &self.problem.tasks[other].modes;
        let first = self.rng.usize(..own.len());
        let mut choices = (first..own.len()).chain(0..first);
        if let Some(mode) = choices.find(|&mode| share_a_resource(&own[mode], old)) {
            draft.entries[other].mode = mode;
            self.note(target);
            if self.rng.bool() {
                self.shift(draft, task, target);
                self.shift(draft, other, place);
            }
        }
    }

    /// Moves a task and those that follow it, or that it follows, by the same distance.
    fn shift_chain(&mut self, draft: &mut Draft, task: usize, is_later: bool) -> Option<()> {
        let distance = self.rival(draft, task, is_later)?.abs_diff(draft.entries[task].place);
        let next = |&task: &usize| self.neighbours[usize::from(is_later)][task].first().copied();
        let chain: SmallVec<usize, MAX_CHAIN> =
            std::iter::successors(Some(task), next).take(MAX_CHAIN).collect();
        for &member in chain.iter().rev() {
            let place = draft.entries[member].place;
            let target = if is_later { place + distance } else { place.saturating_sub(distance) };
            self.shift(draft, member, target.min(draft.list.len() - 1));
        }
        Some(())
    }

    fn note(&mut self, place: usize) {
        self.changed = self.changed.start.min(place)..self.changed.end.max(place + 1);
    }

    /// Takes a task past the one at `target`, with those on the way that are linked to it.
    fn shift(&mut self, draft: &mut Draft, task: usize, target: usize) {
        let place = draft.entries[task].place;
        [place, target].into_iter().for_each(|place| self.note(place));
        let at = |offset: usize| if target > place { place + offset } else { place - offset };
        let behind = &self.neighbours[usize::from(target < place)];
        let mut passed = 0;
        for offset in 0..=place.abs_diff(target) {
            let other = draft.list[at(offset)];
            if offset == 0 || behind[other].iter().any(|&linked| self.is_dragged[linked]) {
                self.is_dragged[other] = true;
                self.dragged.push(other);
            } else {
                (draft.list[at(passed)], draft.entries[other].place) = (other, at(passed));
                passed += 1;
            }
        }
        for (other, offset) in self.dragged.drain(..).zip(passed..) {
            (draft.list[at(offset)], draft.entries[other].place) = (other, at(offset));
            self.is_dragged[other] = false;
        }
    }
}
