//! Job shops, flexible or not: tabu search from points on the paths between good schedules
//! (after Peng, Lü and Cheng, 2015).

mod graph;
mod moves;
mod tabu;

use fastrand::Rng;

use self::graph::Graph;
use self::tabu::Tabu;
use super::LocalSearch;
use super::pace::Pace;
use super::population::{Member, Population};
use crate::schedule::problem::{Link, Mode, Placement, Problem};
use std::mem::replace;

/// Whether each mode takes up one whole resource, and the precedences are chains.
pub fn is_shop(problem: &Problem) -> bool {
    let takes_one_machine = |Mode { demands, duration: _, calendar: _ }: &Mode| {
        let is_whole = |&(resource, amount): &(usize, i64)| {
            amount == 1 && problem.resources[resource].capacity == 1
        };
        demands.len() == 1 && is_whole(&demands[0])
    };
    let mut has_successor = vec![false; problem.tasks.len()];
    let mut has_predecessor = has_successor.clone();
    let extends_chain = |link: &Link| {
        !replace(&mut has_successor[link.before], true)
            && !replace(&mut has_predecessor[link.after], true)
    };
    problem.tasks.iter().flat_map(|task| &task.modes).all(takes_one_machine)
        && problem.links.iter().all(extends_chain)
}

pub struct ShopSearch<'a> {
    problem: &'a Problem,
    graph: Graph,
    tabu: Tabu,
    population: Population,
    /// The best schedule of the current tabu run, and the moves made since.
    child: Member,
    stalled: u64,
    runs: u64,
    best: Member,
    rng: Rng,
}

impl<'a> ShopSearch<'a> {
    pub fn new(problem: &'a Problem, start: &[Placement], seed: u64) -> Self {
        let mut graph = Graph::new(problem);
        let best = Member::new(problem, start);
        graph.load(start);
        let child = Member { cost: i64::MAX, ..best.clone() };
        let tabu = Tabu::new();
        let population = Population::new(8);
        let rng = Rng::with_seed(seed);
        Self { problem, graph, tabu, population, child, stalled: 0, runs: 0, best, rng }
    }

    fn step(&mut self) -> usize {
        let mut work = 0;
        if self.graph.makespan < self.child.cost {
            self.graph.store(&mut self.child.schedule);
            (self.child.cost, self.stalled) = (self.graph.makespan, 0);
            self.best.keep_better(&self.child);
            work += 3 * self.graph.none;
        }
        self.stalled += 1;
        if self.stalled < 2000 + 100 * self.runs
            && let Some(more) = self.tabu.step(&mut self.graph, self.child.cost, &mut self.rng)
        {
            return work + more;
        }
        self.population.admit(&self.child);
        self.runs += 1;
        self.conceive();
        work + 100 * (self.graph.none + 1)
    }

    fn conceive(&mut self) {
        let rng = &mut self.rng;
        match self.population.parents(rng) {
            Some([father, mother]) => {
                let share = rng.i64(30..=70);
                for (op, child) in self.child.schedule.iter_mut().enumerate() {
                    let father = father.schedule[op];
                    let mother = mother.schedule[op];
                    child.start = share * father.start + (100 - share) * mother.start;
                    child.mode = if rng.i64(0..100) < share { father.mode } else { mother.mode };
                }
            }
            None => {
                for op in self.problem.topological_order().expect("precedences are acyclic") {
                    let previous =
                        self.child.schedule.get(self.graph.before.links[op].job as usize);
                    self.child.schedule[op].start =
                        previous.map_or(0, |p| p.start) + rng.i64(1..1000);
                }
            }
        }
        self.graph.load(&self.child.schedule);
        self.child.cost = i64::MAX;
    }
}

impl LocalSearch for ShopSearch<'_> {
    fn turn(&mut self, go_on: &mut dyn FnMut(u64) -> bool) {
        Pace::turn(go_on, |pace| pace.spend(self.step()));
    }

    fn best(&mut self) -> &mut Member {
        &mut self.best
    }
}
