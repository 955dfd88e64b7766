//! Turns a list into times: each task starts as early as those before it allow.

use std::ops::Range;

use smallvec::SmallVec;

use super::board::Board;
use super::draft::{Draft, Entry, Totals};
use crate::schedule::goal::Goal;
use crate::schedule::handovers::Handovers;
use crate::schedule::problem::{Link, Problem};

/// How often a task's predecessors are put off, to keep a longest wait.
const MAX_RETRIES: u8 = 6;

pub struct Decoder<'a> {
    pub problem: &'a Problem,
    pub board: Board<'a>,
    pub incoming: Vec<SmallVec<Link, 1>>,
    horizon: i64,
    /// Only if they are a goal, since they are slow to count.
    handovers: Option<Handovers>,
    flow_starts: Vec<Option<i64>>,
    /// By task, during one decoding: the time that it is put off to, and its retries.
    delays: Vec<(i64, u8)>,
    delayed: Vec<usize>,
    /// The first place of a bundle that was booked in part, and then given up.
    undone: Option<usize>,
    /// Tasks placed so far.
    pub steps: usize,
}

impl Link {
    /// When the wait begins.
    fn origin(&self, before: &Entry) -> i64 {
        if self.is_from_start { before.start } else { before.end }
    }
}

impl<'a> Decoder<'a> {
    pub fn new(problem: &'a Problem, goals: &[Goal]) -> Self {
        Decoder {
            problem,
            board: Board::new(problem),
            incoming: problem.incoming_links(),
            horizon: problem.horizon(),
            handovers: goals.contains(&Goal::Handovers).then(|| Handovers::new(problem)),
            flow_starts: problem.flow_starts(),
            delays: vec![(0, 0); problem.tasks.len()],
            delayed: vec![],
            undone: None,
            steps: 0,
        }
    }

    /// The least start that a task's own times and its predecessors allow.
    #[inline(always)]
    pub fn ready(&self, entries: &[Entry], index: usize) -> i64 {
        let task = &self.problem.tasks[index];
        let links =
            self.incoming[index].iter().filter(|link| link.binds(|task| entries[task].is_dropped));
        let waits =
            links.map(|link| self.problem.wait_end(link, link.origin(&entries[link.before])));
        waits.fold(task.release.max(task.pin.unwrap_or(0)), i64::max)
    }

    pub fn decode_all(&mut self, draft: &mut Draft) {
        self.decode(draft, 0, |_, _| true);
    }

    /// Times the tasks from a place on, while `go_on` accepts the totals before each place.
    /// Returns the places that it wrote. The board must agree with the draft up to `from`.
    #[inline]
    pub fn decode(
        &mut self,
        draft: &mut Draft,
        from: usize,
        mut go_on: impl FnMut(usize, &Totals) -> bool,
    ) -> Range<usize> {
        self.board.truncate(from);
        self.steps += (from - self.board.len()) / 4;
        for &task in &draft.list[self.board.len()..from] {
            self.book(task, &draft.entries[task]);
        }
        let mut place = from;
        let mut written = from..from;
        let length = draft.list.len();
        let last_retry = self.steps + 8 * length;
        while place < length && go_on(place, &draft.totals[place]) {
            self.steps += 1;
            place = match self.place(draft, place, self.steps < last_retry) {
                Ok(()) => place + 1,
                Err(earlier) => earlier,
            };
            written.end = written.end.max(place);
            // Going back for each bundle at once is exact, but could take quadratic time.
            let may_go_back = place == length || self.steps < last_retry;
            if may_go_back && let Some(undone) = self.undone.take() {
                place = place.min(undone);
                self.board.truncate(place);
            }
            written.start = written.start.min(place);
        }
        written.start = written.start.min(self.undone.take().unwrap_or(from));
        self.delayed.drain(..).for_each(|task| self.delays[task] = (0, 0));
        written.start..if place < length { (written.end + 1).min(length) } else { length }
    }

    #[inline(always)]
    pub fn book(&mut self, task: usize, entry: &Entry) {
        let held = self.problem.tasks[task].modes[entry.mode].held();
        self.board.book(task, if entry.is_dropped { &[] } else { held }, entry.end);
    }

    /// From the tasks before one that is about to be booked.
    #[inline]
    fn handovers_to(&self, entries: &[Entry], task: usize) -> i64 {
        let Some(handovers) = &self.handovers else { return 0 };
        let problem = self.problem;
        let links = self.incoming[task].iter().filter(|link| problem.is_within_job(link));
        let linked = links.map(|link| link.before).filter(|&before| !entries[before].is_dropped);
        let held = problem.tasks[task].modes[entries[task].mode].held();
        let queued = held.iter().filter_map(|&(resource, _)| self.board.last_on(resource));
        let turn = |task: usize| (task, entries[task].mode);
        let hands_over = |&before: &usize| handovers.is_between(problem, turn(before), turn(task));
        linked.chain(queued).filter(hands_over).count() as i64
    }

    /// Places one task, or else puts off a predecessor, and returns the place to go back to.
    #[inline]
    fn place(&mut self, draft: &mut Draft, place: usize, may_retry: bool) -> Result<(), usize> {
        let index = draft.list[place];
        let entries = &mut draft.entries;
        let task = &self.problem.tasks[index];
        let mut entry = entries[index];
        let kept_start =
            if entry.stays { task.earlier.map_or(0, |earlier| earlier.start) } else { 0 };
        let from = self.ready(entries, index).max(self.delays[index].0).max(kept_start);
        let slot = self.board.slot(index, &task.modes[entry.mode], from);
        let deadline = task.deadline.unwrap_or(i64::MAX).min(self.horizon);
        let mut broken = (slot.end - deadline).max(0) + task.pin.map_or(0, |pin| slot.start - pin);
        let is_orphan = || self.incoming[index].iter().any(|link| entries[link.before].is_dropped);
        entry.is_dropped = task.is_optional() && (entry.is_skipped || broken > 0 || is_orphan());
        if let Some(first) = task.bundle.and_then(|bundle| self.board.first_of_bundle(bundle)) {
            let first = &mut entries[first];
            if entry.is_dropped && !first.is_dropped {
                first.is_skipped = true;
                self.undone = Some(self.undone.unwrap_or(place).min(first.place));
            }
            entry.is_dropped = first.is_dropped || first.is_skipped;
        }
        let links = if entry.is_dropped { &[] } else { &self.incoming[index][..] };
        for link in links {
            let Some(most) = link.most else { continue };
            let before = entries[link.before];
            let excess = slot.start - link.origin(&before) - most;
            if excess > 0 && link.binds(|task| entries[task].is_dropped) {
                if may_retry && self.delays[index].1 < MAX_RETRIES {
                    self.delays[index].1 += 1;
                    self.delays[link.before].0 = before.start + excess;
                    self.delayed.extend([index, link.before]);
                    self.board.truncate(before.place);
                    return Err(before.place);
                }
                broken += excess;
            }
        }
        (entry.place, entry.start, entry.end) = (place, slot.start, slot.end);
        entries[index] = entry;
        let handovers = self.handovers_to(entries, index);
        self.book(index, &entry);

        let mut totals = draft.totals[place];
        // In the order of `Goal`. A new goal lengthens the totals, so it cannot be forgotten here.
        let [
            makespan,
            tardiness,
            firm_tardiness,
            late,
            flow,
            setup,
            dropped,
            moves,
            shift,
            all_handovers,
            all_broken,
            ends,
        ] = &mut totals;
        if entry.is_dropped {
            *dropped += task.priority.unwrap_or(0);
        } else {
            let lateness = task.due.map_or(0, |due| (slot.end - due).max(0));
            *makespan = slot.end.max(*makespan);
            *tardiness += task.weight * lateness;
            *firm_tardiness += if task.is_optional() { 0 } else { task.weight * lateness };
            *late += i64::from(lateness > 0);
            *flow += self.flow_starts[index].map_or(0, |from| slot.end - from);
            *setup += slot.setup;
            *shift += task.earlier.map_or(0, |earlier| (slot.start - earlier.start).abs());
            *all_handovers += handovers;
            *all_broken += broken;
            *ends += slot.end;
        }
        *moves += i64::from(task.is_moved(entry.placement()));
        draft.totals[place + 1] = totals;
        Ok(())
    }
}
