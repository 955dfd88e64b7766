use fastrand::Rng;

use super::greedy::greedy;
use super::search;
use crate::apps::limits::Limits;
use crate::schedule::bounds::{HeadsAndTails, lower_bound};
use crate::schedule::check::Checker;
use crate::schedule::goal::{Goal, Goals, Stage};
use crate::schedule::problem::{Link, Mode, Placement, Problem, Resource, Task};
use crate::schedule::solve::solve;

/// Some durations are zero. A large `scale` takes a project past what byte slots can hold.
fn random_problem(rng: &mut Rng, tasks: usize, scale: i64) -> Problem {
    let is_shop = rng.bool();
    let resources = rng.usize(1..=6);
    let capacity = if is_shop { 1 } else { 4 };
    let resource = |r| Resource {
        name: format!("R{r}"),
        capacity,
        is_machine: is_shop,
        ..Resource::default()
    };
    let mut problem =
        Problem { resources: (0..resources).map(resource).collect(), ..Problem::default() };
    for task in 0..tasks {
        let mode = |rng: &mut Rng| {
            let pools = (0..resources)
                .map(|r| (r, rng.i64(-1..=4)))
                .filter(|demand| demand.1 > 0)
                .collect();
            let machine = [(rng.usize(..resources), 1)][..].into();
            Mode::new(scale * rng.i64(0..=4), if is_shop { machine } else { pools })
        };
        let modes = (0..if is_shop { rng.usize(1..=2) } else { 1 }).map(|_| mode(rng)).collect();
        problem.tasks.push(Task::new(task.to_string(), modes));
        let earlier = if is_shop { task.saturating_sub(1)..task } else { 0..task };
        problem.links.extend(
            earlier
                .filter(|_| rng.usize(..if is_shop { 2 } else { task + 1 }) == 0)
                .map(|before| Link::new(before, task)),
        );
    }
    problem
}

/// Some optimal schedule starts each task at 0 or at the end of a task that starts no later.
fn brute_force(problem: &Problem, placed: &mut Vec<(usize, Placement)>) -> i64 {
    let known: Vec<usize> = placed.iter().map(|&(task, _)| task).collect();
    let place_of = |task| known.iter().position(|&other| other == task);
    let part = Problem {
        tasks: known.iter().map(|&task| problem.tasks[task].clone()).collect(),
        resources: problem.resources.clone(),
        links: problem
            .links
            .iter()
            .filter_map(|l| Some(Link::new(place_of(l.before)?, place_of(l.after)?)))
            .collect(),
        ..Problem::default()
    };
    let schedule: Vec<Placement> = placed.iter().map(|&(_, placement)| placement).collect();
    if !Checker::judge(&part, &schedule).faults.is_empty() {
        return i64::MAX;
    }
    let mut best =
        if known.len() == problem.tasks.len() { part.makespan(&schedule) } else { i64::MAX };
    let mut starts: Vec<i64> =
        (0..known.len()).map(|task| part.end(&schedule, task)).chain([0]).collect();
    starts.retain(|&start| schedule.last().is_none_or(|last| start >= last.start));
    starts.sort_unstable();
    starts.dedup();
    for task in (0..problem.tasks.len()).filter(|task| !known.contains(task)) {
        for (mode, &start) in
            (0..problem.tasks[task].modes.len()).flat_map(|m| starts.iter().map(move |s| (m, s)))
        {
            placed.push((task, Placement { start, mode }));
            best = best.min(brute_force(problem, placed));
            placed.pop();
        }
    }
    best
}

#[test]
fn optima_and_bounds_agree_with_brute_force() {
    for seed in 0..150 {
        let problem = random_problem(
            &mut Rng::with_seed(seed),
            1 + seed as usize % 5,
            [1, 1000][seed as usize % 2],
        );
        let optimum = brute_force(&problem, &mut vec![]);
        assert!(
            lower_bound(&problem, &HeadsAndTails::of(&problem), Goal::Makespan) <= optimum,
            "{problem:?}"
        );
        let limits = Limits { threads: [1, 2, 8][seed as usize % 3], ..Limits::default() };
        let summary = solve(&problem, &Goals::new(&[], &problem), &limits, |_| {}).unwrap().summary;
        assert_eq!(
            (summary.objective, summary.bound),
            (Some(optimum), Some(optimum)),
            "{problem:?}"
        );
    }
}

#[test]
fn local_search_stays_valid_and_mostly_meets_the_engine() {
    let cases = 60;
    let mut optimal = 0;
    let mut improved = 0;
    for seed in 0..cases {
        let problem =
            random_problem(&mut Rng::with_seed(seed), 14, [1, 16, 1000][seed as usize % 3]);
        let start = greedy(&problem, &HeadsAndTails::of(&problem));
        assert_eq!(Checker::judge(&problem, &start).faults, [""; 0], "{problem:?}");
        let stage = Stage { goal: Some(Goal::Makespan), ..Stage::default() };
        let mut local = search(&problem, &stage, &start, seed, None);
        local.turn(&mut |_| true);
        assert_eq!(Checker::judge(&problem, &local.best().schedule).faults, [""; 0], "{problem:?}");
        assert_eq!(problem.makespan(&local.best().schedule), local.best().cost);
        let optimum = solve(&problem, &Goals::new(&[], &problem), &Limits::default(), |_| {})
            .unwrap()
            .summary
            .objective;
        optimal += u64::from(optimum == Some(local.best().cost));
        improved += u64::from(local.best().cost < problem.makespan(&start));
    }
    assert!(optimal >= cases - 3 && improved >= 10, "{optimal} optimal, {improved} improved");
}
