//! The plain checker for schedules. It shares no logic with any search.

use std::collections::BTreeSet;

use super::problem::{Placement, Problem};

/// Everything that the schedule breaks, in words.
pub fn faults(problem: &Problem, schedule: &[Placement]) -> Vec<String> {
    let name = |task: usize| &problem.tasks[task].name;
    let early = (0..schedule.len()).filter(|&task| schedule[task].start < 0);
    let mut faults: Vec<String> =
        early.map(|task| format!("{} starts before time 0", name(task))).collect();
    for &(before, after) in &problem.precedences {
        let (end, start) = (problem.end(schedule, before), schedule[after].start);
        if start < end {
            let (before, after) = (name(before), name(after));
            faults.push(format!(
                "{after} starts at {start}, before its predecessor {before} ends at {end}"
            ));
        }
    }
    let mut steps = vec![vec![]; problem.resources.len()];
    for task in (0..schedule.len()).filter(|&task| problem.mode(schedule, task).duration > 0) {
        for &(resource, amount) in &problem.mode(schedule, task).demands {
            let (start, end) = (schedule[task].start, problem.end(schedule, task));
            steps[resource].extend([(start, amount, task), (end, -amount, task)]);
        }
    }
    for (resource, mut steps) in problem.resources.iter().zip(steps) {
        steps.sort_unstable();
        let (mut load, mut running) = (0, BTreeSet::new());
        for (time, change, task) in steps {
            let was_within = load <= resource.capacity;
            load += change;
            if !running.remove(&task) {
                running.insert(task);
            }
            if was_within && load > resource.capacity {
                let names: Vec<&str> = running.iter().map(|&task| name(task).as_str()).collect();
                faults.push(format!(
                    "{} has capacity {}, but at time {time} it needs {load} for {}",
                    resource.name,
                    resource.capacity,
                    names.join(", ")
                ));
            }
        }
    }
    faults
}
