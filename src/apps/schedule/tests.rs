//! Tiny plans that mix every feature, against brute force.

use crate::seeds;
use std::sync::Arc;

use chrono::NaiveDate;
use csp::Status;
use fastrand::Rng;

use super::bounds::HeadsAndTails;
use super::calendar::Hours;
use super::check::Checker;
use super::clock::Clock;
use super::conflict::{Conflict, Fact, Facts};
use super::goal::{Goal, Goals, Stage};
use super::local::{first_schedule, search};
use super::problem::*;
use super::setups::{SetupRows, Setups};
use super::solve::solve;
use crate::apps::limits::Limits;

fn sometimes<T>(rng: &mut Rng, one_in: u32, make: impl FnOnce(&mut Rng) -> T) -> Option<T> {
    (rng.u32(..one_in) == 0).then(|| make(rng))
}

fn faults(problem: &Problem, schedule: &[Placement]) -> Vec<String> {
    Checker::judge(problem, schedule).faults
}

fn random_setups(rng: &mut Rng) -> Arc<Setups> {
    let mut rows = || {
        let family = |rng: &mut Rng| Some(rng.usize(..4)).filter(|&family| family < 3);
        SetupRows::from_iter(
            (0..rng.usize(..6)).map(|_| ((family(rng), family(rng)), rng.i64(0..=4))),
        )
    };
    Setups::new(rows(), rows().into(), 3).into()
}

/// Deadlines and the like lie within `span`.
fn random_plan(rng: &mut Rng, tasks: usize, span: i64) -> Problem {
    let monday = NaiveDate::from_ymd_opt(2027, 3, 1).unwrap();
    let mut problem =
        Problem { clock: Clock::Dated(monday.into()), families: 3, ..Problem::default() };
    let hours = |rng: &mut Rng| {
        let lunch = rng.i64(2..5);
        let words = String::new();
        Arc::new(Hours {
            words,
            shifts: vec![(rng.i64(0..2), lunch), (lunch + rng.i64(1..3), 900)],
        })
    };
    problem.hours = sometimes(rng, 4, hours);
    problem.wait_hours = sometimes(rng, 2, hours);
    for index in 0..rng.usize(1..=3) {
        let capacity = if rng.u32(..4) == 0 { 3 } else { 1 };
        let setups = sometimes(rng, 2, random_setups);
        let name = format!("R{index}");
        let hours = sometimes(rng, 3, hours);
        let setups = setups.filter(|_| capacity == 1);
        problem.resources.push(Resource {
            name,
            capacity,
            is_machine: capacity == 1,
            is_shared: false,
            hours,
            calendar: 0,
            setups,
        });
        let from = rng.i64(-1..span / 2);
        let resource = rng.bool().then_some(index);
        let downtime = |rng: &mut Rng| Downtime {
            resource,
            during: (from, from + rng.i64(1..4)),
            source: String::new(),
        };
        problem.downtimes.extend(sometimes(rng, 4, downtime));
    }
    let rarely = tasks as u32 + 2;
    for index in 0..tasks {
        let mode = |rng: &mut Rng| {
            let demand = |(r, resource): (usize, &Resource)| {
                rng.bool().then(|| (r, rng.i64(1..=resource.capacity)))
            };
            let demands = problem.resources.iter().enumerate().filter_map(demand).collect();
            Mode::new(rng.i64(0..=3).max(rng.i64(0..=1)), demands)
        };
        let modes = (0..rng.usize(1..=2)).map(|_| mode(rng)).collect();
        problem.tasks.push(Task {
            job: rng.usize(..=index),
            family: rng.usize(..3),
            pauses: rng.bool(),
            release: sometimes(rng, 3, |rng| rng.i64(0..span / 3)).unwrap_or(0),
            due: sometimes(rng, 2, |rng| rng.i64(-1..span / 2)),
            deadline: sometimes(rng, rarely, |rng| rng.i64(span / 4..span)),
            weight: rng.i64(0..4),
            pin: sometimes(rng, 2 * rarely, |rng| rng.i64(0..span)),
            priority: sometimes(rng, 3, |rng| rng.i64(1..4)),
            earlier: sometimes(rng, 6, |rng| Placement {
                start: rng.i64(0..span / 2),
                mode: rng.usize(..2),
            }),
            ..Task::new(format!("T{index}"), modes)
        });
        problem.tasks[index].arrival = rng.i64(0..=problem.tasks[index].release);
        for before in index.saturating_sub(3)..index {
            let link = |rng: &mut Rng| {
                let least = sometimes(rng, 3, |rng| rng.i64(-2..=3)).unwrap_or(0);
                let most = sometimes(rng, rarely / 2 + 1, |rng| least.max(0) + rng.i64(0..3));
                let working = sometimes(rng, 3, |rng| rng.i64(-3..=3)).filter(|_| most.is_none());
                let working = working.unwrap_or(0);
                let is_from_start = rng.u32(..4) == 0;
                Link { working, least, most, is_from_start, ..Link::new(before, index) }
            };
            problem.links.extend(sometimes(rng, 3, link));
        }
    }
    for (index, task) in problem.tasks.iter_mut().enumerate().filter(|own| own.1.is_optional()) {
        task.bundle = sometimes(rng, 2, |_| index / 8);
    }
    for place in 0..problem.links.len() {
        let link = problem.links[place];
        let is_passed = |own: &&Link| {
            own.after == link.after && own.bypassed.is_none() && own.before > link.before
        };
        let passed = problem.links.iter().find(is_passed).map(|own| own.before);
        let is_bridge = !problem.tasks[link.after].is_optional();
        problem.links[place].bypassed = if is_bridge { passed } else { None };
    }
    problem.unroll_calendars().unwrap();
    problem
}

/// The best values of the goals, with every start up to `last` tried.
fn brute_force(
    problem: &Problem,
    goals: &[Goal],
    last: i64,
    schedule: &mut Schedule,
    task: usize,
) -> Option<Vec<i64>> {
    // Tasks that are still to come can mend some faults.
    let is_final = |fault: &String| {
        task == schedule.len()
            || !["missing", "setup", "whole"].iter().any(|word| fault.contains(word))
    };
    let checker = Checker::judge(problem, schedule);
    if checker.faults.iter().any(is_final) {
        return None;
    }
    let Some(details) = problem.tasks.get(task) else {
        return Some(goals.iter().map(|&goal| checker.value(goal)).collect());
    };
    let placements = (0..=last)
        .flat_map(|start| (0..details.modes.len()).map(move |mode| Placement { start, mode }));
    let placements = placements.chain(details.priority.map(|_| Placement::DROPPED));
    let best = placements.filter_map(|placement| {
        schedule[task] = placement;
        brute_force(problem, goals, last, schedule, task + 1)
    });
    let best = if goals.is_empty() { best.take(1).min() } else { best.min() };
    schedule[task] = Placement::DROPPED;
    best
}

fn optimum(problem: &Problem, goals: &[Goal], last: i64) -> Option<Vec<i64>> {
    brute_force(problem, goals, last, &mut vec![Placement::DROPPED; problem.tasks.len()], 0)
}

#[test]
fn optima_agree_with_brute_force() {
    let mut feasible = 0;
    let mut infeasible = 0;
    for seed in seeds(400) {
        let rng = &mut Rng::with_seed(seed);
        let tasks = [2, 3, 3, 3, 4][seed as usize % 5];
        let mut problem = random_plan(rng, tasks, 10);
        let last = [0, 0, 40, 14, 9][tasks];
        let listed = Vec::from_iter(
            (0..rng.usize(..=2)).map(|_| rng.choice(Vec::from_iter(Goal::offered())).unwrap()),
        );
        let limits = Limits {
            threads: 1 + usize::from(seed % 7 == 0),
            work: Some(5_000_000),
            ..Limits::default()
        };
        // With two tasks, the horizon is put to the test as well. Handovers are only counted, so
        // their proof tries every start.
        if tasks > 2 || listed.contains(&Goal::Handovers) {
            problem.last_end = Some(last);
        }
        let goals = Goals::new(&listed, &problem);
        let solved = solve(&problem, &goals, &limits, |_| {}).unwrap();
        let found =
            solved.schedule.map(|_| Vec::from_iter(solved.scores.iter().map(|score| score.value)));
        assert_eq!(found, optimum(&problem, &goals.all(), last), "seed {seed}");
        assert_eq!(
            solved.summary.status,
            if found.is_some() { Status::Optimal } else { Status::Infeasible },
            "seed {seed}"
        );
        *(if found.is_some() { &mut feasible } else { &mut infeasible }) += 1;
    }
    assert!(feasible > 200 && infeasible > 30, "{feasible} feasible, {infeasible} infeasible");
}

/// The whole plan, without the times and links that are not among the facts.
fn with_the_rest_there(problem: &Problem, facts: &[Fact]) -> Problem {
    let mut whole = problem.clone();
    for (index, task) in whole.tasks.iter_mut().enumerate() {
        task.deadline.take_if(|_| !facts.contains(&Fact::Deadline(index)));
        task.pin.take_if(|_| !facts.contains(&Fact::Pin(index)));
        task.release *= i64::from(facts.contains(&Fact::Release(index)));
    }
    let links = (0..problem.links.len()).filter(|&link| facts.contains(&Fact::Link(link)));
    whole.links = links.map(|link| problem.links[link]).collect();
    whole
}

/// On one machine, with costly setups that the third family cuts short.
fn crowded_plan(rng: &mut Rng) -> Problem {
    let mut problem = random_plan(rng, 3, 8);
    let setups = SetupRows::from([((Some(0), Some(1)), 9), ((Some(1), Some(0)), 9)]);
    problem.resources[0].capacity = 1;
    problem.resources[0].setups = Some(Setups::new(setups, Arc::default(), 3).into());
    for (family, task) in problem.tasks.iter_mut().enumerate() {
        task.family = family;
        task.modes = [Mode::new(rng.i64(1..=2), [(0, 1)].into())].into();
        task.deadline = sometimes(rng, 1 + family as u32 / 2, |rng| rng.i64(2..10));
    }
    problem.unroll_calendars().unwrap();
    problem
}

/// A long wait from the start and a short one from the end, which only a break can both keep.
fn stretched_plan(rng: &mut Rng) -> Problem {
    let mut task =
        |name: &str| Task::new(name.into(), [Mode::new(rng.i64(1..4), [].into())].into());
    let mut problem =
        Problem { tasks: ["A", "B", "C"].map(&mut task).into(), ..Problem::default() };
    problem.links = vec![
        Link { is_from_start: true, least: rng.i64(2..6), ..Link::new(0, 1) },
        Link { most: Some(0), ..Link::new(0, 1) },
    ];
    problem.tasks[2].pin = Some(rng.i64(2..8));
    // Enough breaks that the search for a conflict gives them up together, and first.
    let downtime =
        |from: i64| Downtime { resource: None, during: (from, from + 4), source: String::new() };
    problem.downtimes = (0..rng.i64(1..9)).map(|index| downtime(3 + 30 * index)).collect();
    problem.unroll_calendars().unwrap();
    problem
}

#[test]
fn conflicts_are_impossible_and_minimal() {
    let mut explained = 0;
    for seed in seeds(360) {
        let rng = &mut Rng::with_seed(seed);
        let problem = match seed % 12 {
            0 => stretched_plan(rng),
            1..=4 => crowded_plan(rng),
            _ => random_plan(rng, 3, 8),
        };
        let limits = Limits { work: Some(50_000), ..Limits::default() };
        let solved = solve(&problem, &Goals::default(), &limits, |_| {}).unwrap();
        if solved.summary.status != Status::Infeasible {
            continue;
        }
        let Conflict { facts, is_minimal } = Conflict::of(&problem, &limits).unwrap();
        let has_schedule = |problem: &Problem| optimum(problem, &[], 24).is_some();
        let plan = Facts::of(&problem);
        let readings = |facts| plan.readings(&plan.relevant(facts)).unwrap();
        assert!(!readings(facts.clone()).iter().any(has_schedule), "seed {seed}");
        assert!(!has_schedule(&with_the_rest_there(&problem, &facts)), "seed {seed}");
        if is_minimal {
            // What the solver returns has passed the checker, and may lie past brute force.
            let is_solved = |part: &Problem| {
                solve(part, &Goals::default(), &Limits::default(), |_| {})
                    .unwrap()
                    .schedule
                    .is_some()
            };
            for place in 0..facts.len() {
                let rest = [&facts[..place], &facts[place + 1..]].concat();
                assert!(readings(rest).iter().any(is_solved), "seed {seed}");
            }
            explained += 1;
        }
    }
    assert!(explained > 40, "{explained}");
}

/// The largest have too many pairs for setups to be modelled.
#[test]
fn annealing_keeps_true_costs_on_larger_plans() {
    let mut improved = 0;
    for seed in seeds(40) {
        let tasks = if seed % 10 == 0 { 500 } else { 40 };
        let mut problem = random_plan(&mut Rng::with_seed(seed), tasks, 10 * tasks as i64);
        problem.tasks.iter_mut().for_each(|task| (task.pin, task.deadline) = (None, None));
        problem.links.iter_mut().filter(|_| seed % 2 == 0).for_each(|link| link.most = None);
        let offered = Vec::from_iter(Goal::offered());
        let goal = offered[seed as usize % offered.len()];
        let start = first_schedule(&problem, &HeadsAndTails::of(&problem), &[goal]);
        if faults(&problem, &start).is_empty() {
            let stage = Stage { goal: Some(goal), ..Stage::default() };
            let mut local = search(&problem, &stage, &start, seed, None);
            (0..4).for_each(|_| local.turn(&mut |_| true));
            let best = local.best();
            assert_eq!(faults(&problem, &best.schedule), [""; 0], "seed {seed}");
            assert_eq!(
                Checker::judge(&problem, &best.schedule).value(goal),
                best.cost,
                "seed {seed}"
            );
            improved += u32::from(best.cost < goal.measure(&problem, &start));
            let limits = Limits { work: Some(300), ..Limits::default() };
            assert!(
                solve(&problem, &Goals::new(&[goal], &problem), &limits, |_| {})
                    .unwrap()
                    .schedule
                    .is_some()
            );
        }
    }
    assert!(improved > 12, "{improved}");
}
