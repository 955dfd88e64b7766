//! A shop schedule as a disjunctive graph: the order on each machine, with heads and tails.

use crate::schedule::problem::{Placement, Problem};

/// An operation's neighbours on one side, in its job and on its machine.
#[derive(Clone, Copy)]
pub struct Links {
    pub job: u32,
    pub machine: u32,
}

/// The graph as seen from the start of the schedule, or from its end.
pub struct Side {
    pub links: Vec<Links>,
    /// The longest path from this side up to and including each operation.
    pub reach: Vec<i64>,
}

impl Side {
    pub fn by_job(&self, op: usize) -> i64 {
        self.reach[self.links[op].job as usize]
    }

    pub fn by_machine(&self, op: usize) -> i64 {
        self.reach[self.links[op].machine as usize]
    }

    fn update<'a>(&mut self, order: impl Iterator<Item = &'a u32>, durations: &[i64]) {
        let links = &self.links[..durations.len()];
        let reach = &mut self.reach[..durations.len()];
        for op in order.map(|&op| op as usize) {
            let Links { job, machine } = links[op];
            reach[op] = reach[job as usize].max(reach[machine as usize]) + durations[op];
        }
    }
}

/// One way to run an operation.
#[derive(Clone, Copy)]
pub struct Choice {
    pub machine: usize,
    pub duration: i64,
}

/// Takes an operation off its machine, then inserts it at a place on the machine of a mode.
#[derive(Clone, Copy)]
pub struct Move {
    pub op: usize,
    pub mode: usize,
    pub place: usize,
}

/// Operations are numbered as tasks are. One that can take no time always does, and is left out
/// of the graph, so every path is strictly longer than its parts. One more number, `none`, stands
/// for a missing neighbour and has no reach.
pub struct Graph {
    pub none: usize,
    pub choices: Vec<Vec<Choice>>,
    pub modes: Vec<usize>,
    pub durations: Vec<i64>,
    pub sequences: Vec<Vec<u32>>,
    /// Where each operation is in its machine's sequence.
    pub places: Vec<usize>,
    pub before: Side,
    pub after: Side,
    pub makespan: i64,
    /// A topological order, and where each operation is in it.
    order: Vec<u32>,
    ranks: Vec<u32>,
    is_dragged: Vec<bool>,
    dragged: Vec<u32>,
}

impl Graph {
    /// The jobs alone. `load` adds the machines.
    pub fn new(problem: &Problem) -> Self {
        let none = problem.tasks.len();
        let side = || Side {
            links: vec![Links { job: none as u32, machine: none as u32 }; none + 1],
            reach: vec![0; none + 1],
        };
        let mut before = side();
        let mut after = side();
        let mut order = vec![];
        let (successors, mut modes) = (problem.successors(), vec![0; none]);
        for op in problem.topological_order().expect("precedences are acyclic") {
            let mut last_timed = before.links[op].job;
            match problem.tasks[op].modes.iter().position(|mode| mode.duration == 0) {
                Some(instant) => modes[op] = instant,
                None => {
                    after.links[last_timed as usize].job = op as u32;
                    last_timed = op as u32;
                    order.push(last_timed);
                }
            }
            successors[op].iter().for_each(|&next| before.links[next].job = last_timed);
        }
        let choices = problem.tasks.iter().map(|task| {
            let modes = task.modes.iter();
            modes
                .map(|mode| Choice { machine: mode.demands[0].0, duration: mode.duration })
                .collect()
        });
        Self {
            none,
            choices: choices.collect(),
            modes,
            durations: vec![0; none + 1],
            sequences: vec![vec![]; problem.resources.len()],
            places: vec![0; none],
            before,
            after,
            makespan: 0,
            order,
            ranks: vec![0; none + 1],
            is_dragged: vec![false; none + 1],
            dragged: vec![],
        }
    }

    /// Orders each machine by start. The starts need only rise along each job.
    pub fn load(&mut self, schedule: &[Placement]) {
        self.order.sort_by_cached_key(|&op| schedule[op as usize].start);
        self.sequences.iter_mut().for_each(Vec::clear);
        for rank in 0..self.order.len() {
            let op = self.order[rank] as usize;
            let mode = schedule[op].mode;
            let place = self.sequences[self.choices[op][mode].machine].len();
            self.insert(Move { op, mode, place });
            self.ranks[op] = rank as u32;
        }
        self.update(0, self.order.len());
    }

    pub fn store(&self, schedule: &mut [Placement]) {
        for (op, placement) in schedule.iter_mut().enumerate() {
            let start = self.before.by_job(op).max(self.before.by_machine(op));
            *placement = Placement { start, mode: self.modes[op] };
        }
    }

    pub fn machine(&self, op: usize) -> usize {
        self.choices[op][self.modes[op]].machine
    }

    /// False only if there is no path from one operation to the other. `to` may be `none`.
    pub fn may_reach(&self, from: usize, to: usize) -> bool {
        let ends = &self.before.reach;
        let tails = &self.after.reach;
        from == to
            || (ends[from] + self.durations[to] <= ends[to])
                & (tails[to] + self.durations[from] <= tails[from])
                & (to != self.none)
    }

    /// Makes a move, which must leave the graph acyclic. Returns how many reaches were updated.
    pub fn apply(&mut self, step: Move) -> usize {
        self.remove(step.op);
        self.insert(step);
        let rank = self.ranks[step.op] as usize;
        let rank_of =
            |op: u32| (op as usize != self.none).then(|| self.ranks[op as usize] as usize);
        let previous = rank_of(self.before.links[step.op].machine).unwrap_or(rank).max(rank);
        let next = rank_of(self.after.links[step.op].machine).unwrap_or(rank).min(rank);
        if previous > rank {
            self.drag::<true>(rank, previous - rank);
        } else if next < rank {
            self.drag::<false>(rank, rank - next);
        }
        self.update(next, previous + 1)
    }

    fn remove(&mut self, op: usize) {
        let machine = self.machine(op);
        self.sequences[machine].remove(self.places[op]);
        self.sequences[machine][self.places[op]..]
            .iter()
            .for_each(|&o| self.places[o as usize] -= 1);
        self.link(self.before.links[op].machine, self.after.links[op].machine);
    }

    fn insert(&mut self, Move { op, mode, place }: Move) {
        let Choice { machine, duration } = self.choices[op][mode];
        (self.modes[op], self.durations[op], self.places[op]) = (mode, duration, place);
        let [previous, next] = self.around(machine, place);
        self.sequences[machine][place..].iter().for_each(|&o| self.places[o as usize] += 1);
        self.sequences[machine].insert(place, op as u32);
        self.link(previous as u32, op as u32);
        self.link(op as u32, next as u32);
    }

    /// The operations on both sides of a gap in a machine's sequence.
    pub fn around(&self, machine: usize, place: usize) -> [usize; 2] {
        let at =
            |place| self.sequences[machine].get(place).map_or(self.none, |&op: &u32| op as usize);
        [at(place.wrapping_sub(1)), at(place)]
    }

    fn link(&mut self, first: u32, second: u32) {
        self.after.links[first as usize].machine = second;
        self.before.links[second as usize].machine = first;
    }

    /// Repairs the order: the operation at `rank` passes the next `distance` ones, and drags along
    /// those that depend on it (Marchetti-Spaccamela, Nanni and Rohnert, 1996).
    fn drag<const LATER: bool>(&mut self, rank: usize, distance: usize) {
        let at = |offset: usize| if LATER { rank + offset } else { rank - offset };
        let links = if LATER { &self.before.links } else { &self.after.links };
        let mut passed = 0;
        for offset in 0..=distance {
            let op = self.order[at(offset)];
            let Links { job, machine } = links[op as usize];
            if (offset == 0) | self.is_dragged[job as usize] | self.is_dragged[machine as usize] {
                self.is_dragged[op as usize] = true;
                self.dragged.push(op);
            } else {
                (self.order[at(passed)], self.ranks[op as usize]) = (op, at(passed) as u32);
                passed += 1;
            }
        }
        for (op, offset) in self.dragged.drain(..).zip(passed..) {
            (self.order[at(offset)], self.ranks[op as usize]) = (op, at(offset) as u32);
            self.is_dragged[op as usize] = false;
        }
    }

    /// Only heads from rank `first` on, and tails below rank `end`, can have changed.
    fn update(&mut self, first: usize, end: usize) -> usize {
        self.before.update(self.order[first..].iter(), &self.durations);
        self.after.update(self.order[..end].iter().rev(), &self.durations);
        self.makespan = self.last_ops().map(|op| self.before.reach[op]).max().unwrap_or(0);
        self.order.len() + end - first
    }

    /// The last operation of each machine.
    pub fn last_ops(&self) -> impl Iterator<Item = usize> {
        self.sequences.iter().filter_map(|sequence| sequence.last()).map(|&op| op as usize)
    }
}
