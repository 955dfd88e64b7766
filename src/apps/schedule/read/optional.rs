//! Which tasks may be left out, which of them only together, and the order that they leave behind.

use anyhow::{Result, ensure};
use rustc_hash::{FxHashMap, FxHashSet};

use super::MAX_MODES;
use super::columns::OPTIONAL;
use super::links::Tie;
use super::outline::Outline;
use crate::io::table::Row;
use crate::io::table::values::truth;
use crate::schedule::problem::Task;

/// A row that does not say is as optional as its summary. What is under an optional summary makes
/// a bundle, which is numbered as that row for now.
pub fn mark_optional(task: &mut Task, row: usize, rows: &[Row], outline: &Outline) -> Result<()> {
    for outer in outline.lineage(row) {
        match rows[outer].get(&OPTIONAL).parse(truth)? {
            Some(false) => break,
            Some(true) => {
                task.priority = Some(1);
                task.bundle = (outer != row).then_some(outer);
            }
            None => {}
        }
    }
    Ok(())
}

/// Makes a bundle of each job whose tasks are all optional, and numbers all bundles from 0.
pub fn bundle_jobs(tasks: &mut [Task]) {
    #[derive(PartialEq, Eq, Hash)]
    enum Whole {
        Summary(usize),
        Job(usize),
    }
    let required = tasks.iter().filter(|task| !task.is_optional());
    let firm_jobs: FxHashSet<usize> = required.map(|task| task.job).collect();
    let mut numbers = FxHashMap::default();
    for task in tasks.iter_mut().filter(|task| task.is_optional()) {
        let job = (!firm_jobs.contains(&task.job)).then_some(Whole::Job(task.job));
        let next = numbers.len();
        let whole = task.bundle.map(Whole::Summary).or(job);
        task.bundle = whole.map(|whole| *numbers.entry(whole).or_insert(next));
    }
}

/// Ties from each task that must take place to what its optional predecessors follow, as if those
/// took no time. One that could harm a schedule which keeps them comes with the task it bypasses.
pub fn bridges(tasks: &[Task], ties: &[Tie]) -> Result<Vec<(Tie, Option<usize>)>> {
    let mut incoming = vec![vec![]; tasks.len()];
    ties.iter().for_each(|&tie| incoming[tie.after].push(tie));
    let mut bridges = vec![];
    for after in (0..tasks.len()).filter(|&task| !tasks[task].is_optional()) {
        let mut open = Vec::from_iter(incoming[after].iter().map(|&tie| (tie, None)));
        let mut seen = FxHashSet::from_iter(open.iter().copied());
        while let Some((later, bypassed)) = open.pop() {
            let passed = later.before;
            if !tasks[passed].is_optional() {
                continue;
            }
            for &earlier in &incoming[passed] {
                let tie = earlier.then(later);
                let are_alike = [earlier, later].iter().all(|own| own.working == 0)
                    || [earlier, later].iter().all(|own| own.least == 0);
                let is_implied =
                    are_alike && bypassed.is_none() && !earlier.is_to_end && tie.most.is_none();
                // Optional tasks go with those that they follow, so the first speaks for the rest.
                let bridge = (tie, (!is_implied).then_some(passed));
                if seen.insert(bridge) {
                    open.push(bridge);
                    bridges.push(bridge);
                }
            }
            ensure!(bridges.len() <= MAX_MODES, "too many tasks follow chains of optional ones");
        }
    }
    Ok(bridges)
}
