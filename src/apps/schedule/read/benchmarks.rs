//! Readers for the benchmark formats: job shops in the layouts of the OR-Library and of Taillard,
//! flexible job shops and PSPLIB.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Result, ensure};
use smallvec::SmallVec;

use super::{MAX_AMOUNT, MAX_MODES, MAX_RESOURCES, MAX_TASKS, cycle_in_words};
use crate::io::input::{Line, Source, extension};
use crate::schedule::problem::{Link, Mode, Problem, Resource, Task};

const SEVERAL_INSTANCES: &str = "a second instance starts here: give each a file of its own";

/// Reads a problem in the format that the file's extension names.
pub fn read(path: &Path, source: &Source) -> Result<Problem> {
    let problem = match extension(path).as_str() {
        "sm" => read_project(source)?,
        // Most files count machines from 1. One that names machine 0 counts from there.
        "fjs" => read_shop(source, Layout::Flexible { first_machine: 1 }).or_else(|error| {
            read_shop(source, Layout::Flexible { first_machine: 0 }).map_err(|_| error)
        })?,
        _ if source.lines().any(|line| is_title(&line, "MACHINES")) => read_taillard(source)?,
        _ => read_shop(source, Layout::Classic)?,
    };
    Ok(Problem { is_benchmark: true, ..problem })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Layout {
    Classic,
    Flexible { first_machine: i64 },
}

fn is_title(line: &Line, title: &str) -> bool {
    line.text().trim_end_matches([':', ' ', '\r']).eq_ignore_ascii_case(title)
}

/// The numbers of jobs and machines. Collections print an instance's name above them.
fn read_sizes<'a>(source: &Source, lines: &mut impl Iterator<Item = Line<'a>>) -> Result<[i64; 2]> {
    let Some(mut header) = lines.find(Line::starts_with_number) else {
        let cause = "no line gives the numbers of jobs and machines";
        return Err(
            source.error_at_end(format!("{cause}. For a table, name its columns with --column"))
        );
    };
    let jobs = header.number("the number of jobs", 1..=MAX_TASKS)?;
    Ok([jobs, header.number("the number of machines", 1..=MAX_RESOURCES)?])
}

fn empty_shop(first: i64, machines: i64) -> Problem {
    let machine = |k| Resource {
        name: format!("M{k}"),
        capacity: 1,
        is_machine: true,
        ..Resource::default()
    };
    Problem { resources: (first..first + machines).map(machine).collect(), ..Problem::default() }
}

/// To the job that is being read. Both count from 1.
fn add_operation(problem: &mut Problem, operation: i64, modes: SmallVec<Mode, 1>, line: &Line) {
    let task = problem.tasks.len();
    let job = problem.jobs.len();
    problem.links.extend((operation > 1).then(|| Link::new(task - 1, task)));
    let task = Task::new(format!("J{}.{operation}", job + 1), modes);
    problem.tasks.push(Task { job, line: line.line(), ..task });
}

/// More numbers after the last job are more jobs, or under a title another instance.
fn check_end<'a>(mut lines: impl Iterator<Item = Line<'a>> + Clone, jobs: i64) -> Result<()> {
    let has_title = lines.clone().next().is_some_and(|line| !line.starts_with_number());
    match lines.find(Line::starts_with_number) {
        Some(line) if has_title => Err(line.error(SEVERAL_INSTANCES)),
        Some(line) => Err(line.error(format!("the header says that there are only {jobs} jobs"))),
        None => Ok(()),
    }
}

/// A row of times for each job, and then a row of machines for each, counted from 1.
fn read_taillard(source: &Source) -> Result<Problem> {
    let mut lines = source.lines();
    let [jobs, machines] = read_sizes(source, &mut lines)?;
    ensure!(
        jobs * machines <= MAX_TASKS,
        source.error_at_end(format!("the limit is {MAX_TASKS} operations"))
    );
    let mut block = |title: &str| {
        let rows = lines.by_ref().skip_while(|line| !is_title(line, title)).skip(1);
        let rows: Vec<Line> = rows.take(jobs as usize).collect();
        let cause = format!("the file needs {jobs} rows under {title}");
        if rows.len() == jobs as usize { Ok(rows) } else { Err(source.error_at_end(cause)) }
    };
    let times = block("Times")?;
    let routes = block("Machines")?;
    let mut problem = empty_shop(1, machines);
    for (mut times, mut route) in times.into_iter().zip(routes) {
        for operation in 1..=machines {
            let duration = times.number("a duration", 0..=MAX_AMOUNT)?;
            let machine = route.number("a machine", 1..=machines)? as usize - 1;
            let modes = [Mode::new(duration, [(machine, 1)].into())].into();
            add_operation(&mut problem, operation, modes, &times);
        }
        problem.jobs.push(format!("J{}", problem.jobs.len() + 1));
        times.end()?;
        route.end()?;
    }
    check_end(lines, jobs).map(|()| problem)
}

fn read_shop(source: &Source, layout: Layout) -> Result<Problem> {
    if let Some(line) = source.lines().find(|line| is_title(line, "processing times")) {
        let cause = "this is a flow shop in Taillard's layout, which is not read";
        return Err(
            line.error(format!("{cause}: write it as a table of job, step, machine and duration"))
        );
    }
    let mut lines = source.lines().filter(|line| !line.text().starts_with('#'));
    let [jobs, machines] = read_sizes(source, &mut lines)?;
    let flexible = layout != Layout::Classic;
    let first = match layout {
        Layout::Classic => 0,
        Layout::Flexible { first_machine } => first_machine,
    };
    let mut problem = empty_shop(first, machines);
    let mut total_modes = 0;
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
                modes.push(Mode::new(duration, [((machine - first) as usize, 1)].into()));
            }
            let task = problem.tasks.len();
            total_modes += modes.len();
            if task as i64 == MAX_TASKS || total_modes > MAX_MODES {
                return Err(line.error(format!(
                    "the limit is {MAX_TASKS} operations with {MAX_MODES} choices in all"
                )));
            }
            add_operation(&mut problem, operation, modes, &line);
        }
        problem.jobs.push(format!("J{job}"));
        line.end()?;
    }
    check_end(lines, jobs).map(|()| problem)
}

/// The rows of numbers between a title and the next line of stars.
fn section<'a>(source: &'a Source, title: &str) -> Result<Vec<Line<'a>>> {
    let is_title = |line: &Line| line.text().to_ascii_uppercase().starts_with(title);
    let mut lines = source.lines().skip_while(|line| !is_title(line));
    let Some(heading) = lines.next() else {
        return Err(source.error_at_end(format!("the file has no section {title}")));
    };
    if let Some(second) = lines.clone().find(is_title) {
        return Err(second.error(SEVERAL_INSTANCES));
    }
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
        let task = Task::new(job.to_string(), [Mode::new(duration, demands)].into());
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
