//! Tasks with precedences onto machines and time slots, to finish as early as possible.
//!
//!     cargo run --example resources

use std::error::Error;

use csp::{Model, Task, disjunctive, max, sum};

const MACHINES: [&str; 4] = ["Saw", "Drill A", "Drill B", "Bench"];

/// Each task's name, its length in slots, the machines that can do it, and what it waits for.
const TASKS: [(&str, i64, &[&str], &[&str]); 8] = [
    ("Cut frame", 3, &["Saw"], &[]),
    ("Cut panels", 2, &["Saw"], &[]),
    ("Cut shelves", 2, &["Saw"], &[]),
    ("Drill frame", 4, &["Drill A", "Drill B"], &["Cut frame"]),
    ("Drill panels", 3, &["Drill A", "Drill B"], &["Cut panels"]),
    ("Sand shelves", 2, &["Bench"], &["Cut shelves"]),
    ("Assemble", 3, &["Bench"], &["Drill frame", "Drill panels"]),
    ("Fit shelves", 1, &["Bench"], &["Assemble", "Sand shelves"]),
];

fn schedule() -> Result<String, Box<dyn Error>> {
    let mut model = Model::new();
    let horizon = TASKS.iter().map(|&(_, length, ..)| length).sum();
    let tasks = TASKS.map(|(_, length, ..)| Task::new(model.int(0..horizon), length));

    // A choice is a task on one of its machines. Exactly one for each task is taken.
    let mut choices = vec![];
    for ((name, _, machines, after), task) in TASKS.iter().zip(&tasks) {
        let taken = model.bools(machines.len());
        model.require(sum(&taken).eq(1));
        choices.extend(
            machines.iter().zip(taken).map(|(&machine, taken)| (name, task, machine, taken)),
        );
        for ((other, ..), earlier) in TASKS.iter().zip(&tasks) {
            if after.contains(other) {
                model.require(earlier.before(task));
            }
        }
    }
    for machine in MACHINES {
        let here = choices.iter().filter(|choice| choice.2 == machine);
        model.require(disjunctive(here.map(|&(_, task, _, taken)| task.clone().only_if(taken))));
    }
    model.minimise(max(tasks.iter().map(Task::end)));

    let outcome = model.solver().solve()?;
    let (solution, slots) =
        outcome.solution.zip(outcome.objective).ok_or("there is no schedule")?;
    let mut text = format!("{:?}: {slots} slots\n", outcome.status);
    for (name, task, machine, _) in choices.iter().filter(|choice| solution.holds(choice.3)) {
        let running = solution.value(task.start())..solution.value(task.end());
        let bar: String =
            (0..slots).map(|slot| if running.contains(&slot) { '#' } else { '.' }).collect();
        text += &format!("{name:12}  {machine:7}  {bar}\n");
    }
    Ok(text)
}

fn main() -> Result<(), Box<dyn Error>> {
    print!("{}", schedule()?);
    Ok(())
}

#[test]
fn prints_the_shortest_schedule() {
    insta::assert_snapshot!(schedule().unwrap());
}
