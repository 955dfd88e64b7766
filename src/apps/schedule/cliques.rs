//! Sets of tasks in a project of which no two can run together. Each acts as a hidden machine,
//! about which the engine reasons more strongly than about a pool.

use fixedbitset::FixedBitSet;

use super::problem::Problem;
use crate::clique::Adjacency;

/// The search is cubic in the number of tasks at worst.
const MAX_TASKS: usize = 500;
const MAX_CLIQUES: usize = 20;

/// Cliques with at least `least_work` of duration, heaviest first.
pub fn heavy_cliques(problem: &Problem, least_work: i64) -> Vec<Vec<usize>> {
    let n = problem.tasks.len();
    let is_project = problem.is_classic()
        && problem.resources.iter().any(|resource| !resource.is_machine)
        && problem.tasks.iter().all(|task| task.modes.len() == 1);
    if !is_project || n > MAX_TASKS {
        return vec![];
    }
    let apart = incompatible_pairs(problem);
    let duration = |task: usize| problem.tasks[task].least_duration();
    let work = |clique: &[usize]| clique.iter().map(|&task| duration(task)).sum::<i64>();
    let grow = |seed| {
        apart.grow_clique(seed, |task, own, all| {
            2 * duration(task) + all.intersection(own).map(duration).sum::<i64>()
        })
    };
    let seeds = (0..n).filter(|&task| duration(task) > 0).step_by(1 + n * n * n / 2_000_000);
    let mut cliques: Vec<Vec<usize>> =
        seeds.map(grow).filter(|c| c.len() > 2 && work(c) >= least_work).collect();
    cliques.sort_by_cached_key(|clique| (-work(clique), clique.clone()));
    cliques.dedup();
    cliques.truncate(MAX_CLIQUES);
    cliques
}

/// For each task that takes time, those that a resource or a chain of precedences keeps from it.
fn incompatible_pairs(problem: &Problem) -> Adjacency {
    let n = problem.tasks.len();
    let successors = problem.successors();
    let mut later = vec![FixedBitSet::with_capacity(n); n];
    for task in problem.topological_order().expect("readers refuse cycles").into_iter().rev() {
        for &next in &successors[task] {
            later[task] = &later[task] | &later[next];
            later[task].insert(next);
        }
    }
    let are_apart = |a: usize, b: usize| {
        let first = &problem.tasks[a].modes[0];
        let second = &problem.tasks[b].modes[0];
        let overloads =
            |&(r, amount): &(usize, i64)| amount + second.demand(r) > problem.resources[r].capacity;
        let are_real = a != b && first.duration > 0 && second.duration > 0;
        are_real && (later[a][b] || later[b][a] || first.demands.iter().any(overloads))
    };
    Adjacency::new(n, |a| (0..n).filter(move |&b| are_apart(a, b)))
}
