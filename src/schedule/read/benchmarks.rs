//! Readers for the benchmark formats: OR-Library job shops, flexible job shops and PSPLIB.

use std::collections::HashMap;
use std::path::Path;

use anyhow::Result;
use smallvec::{SmallVec, smallvec};

use super::{MAX_AMOUNT, MAX_MODES, MAX_RESOURCES, MAX_TASKS, cycle_in_words};
use crate::input::{Line, Source, extension};
use crate::schedule::problem::{Link, Mode, Problem, Resource, Task};

/// Reads a problem in the format that the file's extension names.
pub fn read(path: &Path, source: &Source) -> Result<Problem> {
    let problem = match extension(path).as_str() {
        "sm" => read_project(source)?,
        "fjs" => read_shop(source, true)?,
        _ => read_shop(source, false)?,
    };
    Ok(Problem { is_benchmark: true, ..problem })
}

fn read_shop(source: &Source, flexible: bool) -> Result<Problem> {
    let mut lines = source.lines().filter(|line| !line.text().starts_with('#'));
    // Collections print an instance's name and description above it.
    let Some(mut header) = lines.find(Line::starts_with_number) else {
        return Err(source.error_at_end("no line gives the numbers of jobs and machines"));
    };
    let jobs = header.number("the number of jobs", 1..=MAX_TASKS)?;
    let machines = header.number("the number of machines", 1..=MAX_RESOURCES)?;
    let first = i64::from(flexible);
    let machine = |k| Resource {
        name: format!("M{k}"),
        capacity: 1,
        is_machine: true,
        ..Resource::default()
    };
    let resources = (first..first + machines).map(machine).collect();
    let (mut problem, mut total_modes) = (Problem { resources, ..Problem::default() }, 0);
    for job in 1..=jobs {
        let Some(mut line) = lines.next() else {
            return Err(
                source.error_at_end(format!("the file ends after {} of {jobs} jobs", job - 1))
            );
        };
        let operations = if flexible {
            line.number("the number of operations", 1..=MAX_TASKS)?
        } else {
            machines
        };
        for operation in 1..=operations {
            let choices = if flexible {
                line.number("the number of machines to choose from", 1..=MAX_RESOURCES)?
            } else {
                1
            };
            let mut modes = SmallVec::new();
            for _ in 0..choices {
                let machine = line.number("a machine", first..=first + machines - 1)?;
                let duration = line.number("a duration", 0..=MAX_AMOUNT)?;
                modes.push(Mode::new(duration, smallvec![((machine - first) as usize, 1)]));
            }
            let task = problem.tasks.len();
            total_modes += modes.len();
            if task as i64 == MAX_TASKS || total_modes > MAX_MODES {
                return Err(line.error(format!(
                    "the limit is {MAX_TASKS} operations with {MAX_MODES} choices in all"
                )));
            }
            problem.links.extend((operation > 1).then(|| Link::new(task - 1, task)));
            let task = Task::new(format!("J{job}.{operation}"), modes);
            problem.tasks.push(Task { job: problem.jobs.len(), line: line.line(), ..task });
        }
        problem.jobs.push(format!("J{job}"));
        line.end()?;
    }
    match lines.find(Line::starts_with_number) {
        Some(line) => Err(line.error(format!("the header says that there are only {jobs} jobs"))),
        None => Ok(problem),
    }
}

/// The rows of numbers between a title and the next line of stars.
fn section<'a>(source: &'a Source, title: &str) -> Result<Vec<Line<'a>>> {
    let is_title = |line: &Line| line.text().to_ascii_uppercase().starts_with(title);
    let mut lines = source.lines().skip_while(|line| !is_title(line));
    let Some(heading) = lines.next() else {
        return Err(source.error_at_end(format!("the file has no section {title}")));
    };
    let mut rows = vec![];
    for line in lines.take_while(|line| !line.text().starts_with('*')) {
        if line.starts_with_number() {
            rows.push(line);
        } else if !rows.is_empty() {
            return Err(line.error("expected a row of numbers, or a line of stars"));
        }
    }
    if rows.is_empty() || rows.len() as i64 > MAX_TASKS {
        return Err(heading.error(format!("the section {title} needs 1 to {MAX_TASKS} rows")));
    }
    Ok(rows)
}

fn read_project(source: &Source) -> Result<Problem> {
    let links = section(source, "PRECEDENCE RELATIONS")?;
    let requests = section(source, "REQUESTS/DURATIONS")?;
    let mut problem = Problem { resources: read_pools(source)?, ..Problem::default() };
    let mut places = HashMap::new();
    problem.jobs.push("Project".to_owned());
    for mut row in requests.iter().cloned() {
        let job = row.number("a job number", 0..=MAX_AMOUNT)?;
        if places.insert(job, problem.tasks.len()).is_some() {
            return Err(row.error(format!("job {job} is listed twice")));
        }
        row.number("the mode (only single-mode projects are read)", 1..=1)?;
        let duration = row.number("a duration", 0..=MAX_AMOUNT)?;
        let mut demands = SmallVec::new();
        for resource in 0..problem.resources.len() {
            let amount = row.number("a demand", 0..=MAX_AMOUNT)?;
            demands.extend((amount > 0).then_some((resource, amount)));
        }
        row.end()?;
        let task = Task::new(job.to_string(), smallvec![Mode::new(duration, demands)]);
        problem.tasks.push(Task { line: row.line(), ..task });
    }
    let mut linked = vec![false; problem.tasks.len()];
    for mut row in links {
        let task = |row: &mut Line| {
            let job = row.number("a job number", 0..=MAX_AMOUNT)?;
            let missing = || row.error(format!("job {job} has no row under REQUESTS/DURATIONS"));
            places.get(&job).copied().ok_or_else(missing)
        };
        let before = task(&mut row)?;
        linked[before] = true;
        row.number("the number of modes (only single-mode projects are read)", 1..=1)?;
        for _ in 0..row.number("the number of successors", 0..=MAX_TASKS)? {
            problem.links.push(Link::new(before, task(&mut row)?));
        }
        row.end()?;
    }
    if let Err(cycle) = problem.topological_order() {
        return Err(requests[cycle[0]].error(cycle_in_words(&problem, &cycle)));
    }
    match linked.iter().position(|&linked| !linked) {
        Some(task) => Err(requests[task].error("this job has no row under PRECEDENCE RELATIONS")),
        None => Ok(problem),
    }
}

fn read_pools(source: &Source) -> Result<Vec<Resource>> {
    for line in source.lines() {
        let text = line.text().to_ascii_lowercase();
        let Some((kind, count)) = text.split_once(':') else { continue };
        let consumed = kind.contains("nonrenewable") || kind.contains("doubly constrained");
        if consumed && count.split_whitespace().next() != Some("0") {
            return Err(line.error("only renewable resources are read"));
        }
    }
    let mut row = section(source, "RESOURCEAVAILABILITIES")?.swap_remove(0);
    let mut pools = vec![];
    while !row.text().is_empty() && (pools.len() as i64) < MAX_RESOURCES {
        let capacity = row.number("a capacity", 0..=MAX_AMOUNT)?;
        pools.push(Resource {
            name: format!("R{}", pools.len() + 1),
            capacity,
            ..Resource::default()
        });
    }
    row.end().map(|()| pools)
}
