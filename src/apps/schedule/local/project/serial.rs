//! The serial generation scheme, forwards and backwards in time. Passes in turn make
//! forward-backward improvement (Li and Willis, 1992).

use fearless_simd::{Level, Simd, dispatch};
use smallvec::SmallVec;

use crate::apps::meter::Stopped;
use crate::schedule::local::pace::Pace;
use crate::schedule::problem::{Placement, Problem, Schedule};

/// What is left of each resource over time, as tasks are placed one by one.
pub trait Profile {
    fn clear(&mut self);

    /// Books a task at its first possible start from `earliest` on, and adds to `work`.
    fn book<S: Simd>(&mut self, simd: S, task: usize, earliest: i64, work: &mut usize) -> i64;
}

/// Neighbours are read this many at a time, padded with a task that ends at 0, to save branches.
const PADDED: usize = 3;

pub struct Serial<P> {
    profile: P,
    level: Level,
    durations: Vec<i64>,
    /// Each task's predecessors, then each task's successors.
    neighbours: [Vec<SmallVec<[u32; PADDED], 1>>; 2],
    /// The tasks, each after its predecessors in the direction of the next pass.
    pub list: Vec<u32>,
    pub is_backward: bool,
    /// From the last pass, in its direction of time.
    ends: Vec<i64>,
    pub makespan: i64,
    sorted: Vec<u32>,
    places: Vec<u32>,
}

impl<P: Profile> Serial<P> {
    pub fn new(problem: &Problem, profile: P) -> Self {
        let n = problem.tasks.len();
        let mut predecessors = vec![SmallVec::new(); n];
        problem.links.iter().for_each(|link| predecessors[link.after].push(link.before));
        let pad = |chunk: &[usize]| std::array::from_fn(|i| *chunk.get(i).unwrap_or(&n) as u32);
        let neighbours = [predecessors, problem.successors()]
            .map(|lists| lists.iter().map(|list| list.chunks(PADDED).map(pad).collect()).collect());
        Self {
            profile,
            level: Level::new(),
            durations: problem.tasks.iter().map(|task| task.modes[0].duration).collect(),
            neighbours,
            list: vec![],
            is_backward: false,
            ends: vec![0; n + 1],
            makespan: 0,
            sorted: vec![0; n],
            places: vec![],
        }
    }

    /// Places each task of the list as early as it fits. Then lists the tasks for a pass in the
    /// other direction, which cannot come out longer.
    pub fn pass(&mut self, pace: &mut Pace) -> Result<(), Stopped> {
        dispatch!(self.level, simd => self.place_tasks(simd, pace))?;
        self.sort_by_falling_end();
        self.is_backward ^= true;
        Ok(())
    }

    #[inline(always)]
    fn place_tasks<S: Simd>(&mut self, simd: S, pace: &mut Pace) -> Result<(), Stopped> {
        self.profile.clear();
        let neighbours = &self.neighbours[usize::from(self.is_backward)];
        let mut makespan = 0;
        for task in self.list.iter().map(|&task| task as usize) {
            let mut earliest = 0;
            let mut work = 5;
            for others in &neighbours[task] {
                earliest = others
                    .iter()
                    .fold(earliest, |time, &other| time.max(self.ends[other as usize]));
                work += PADDED;
            }
            self.ends[task] =
                self.profile.book(simd, task, earliest, &mut work) + self.durations[task];
            makespan = makespan.max(self.ends[task]);
            pace.spend(work)?;
        }
        self.makespan = makespan;
        Ok(())
    }

    /// Ties are reversed too, which keeps tasks that take no time in their order.
    fn sort_by_falling_end(&mut self) {
        if self.makespan as usize > 16 * self.list.len() {
            self.list.sort_by_key(|&task| self.ends[task as usize]);
            return self.list.reverse();
        }
        // A counting sort: comparisons would take longer than the pass.
        self.places.clear();
        self.places.resize(self.makespan as usize + 1, 0);
        self.list.iter().for_each(|&task| self.places[self.ends[task as usize] as usize] += 1);
        let mut later = 0;
        for place in self.places.iter_mut().rev() {
            later += *place;
            *place = later;
        }
        for &task in &self.list {
            let place = &mut self.places[self.ends[task as usize] as usize];
            *place -= 1;
            self.sorted[*place as usize] = task;
        }
        std::mem::swap(&mut self.list, &mut self.sorted);
    }

    /// The result of the last pass.
    pub fn schedule(&self) -> Schedule {
        let start =
            |(&end, duration)| if self.is_backward { end - duration } else { self.makespan - end };
        self.ends
            .iter()
            .zip(&self.durations)
            .map(|task| Placement { start: start(task), mode: 0 })
            .collect()
    }
}
