//! The job of each task.

use anyhow::Result;

use super::columns::JOB;
use super::groups::Groups;
use crate::io::table::{Names, Row};
use crate::schedule::problem::Problem;

/// Tasks with no job of their own make one with those that they are linked to, named after its last.
pub fn assign_jobs<'a>(rows: impl Iterator<Item = Row<'a>>, problem: &mut Problem) -> Result<()> {
    let mut names = Names::new("job", usize::MAX);
    let job_of = |row: Row| match row.get(&JOB) {
        cell if cell.is_empty() => Ok(None),
        cell => names.get_or_add(cell).map(Some),
    };
    let mut jobs: Vec<Option<usize>> = rows.map(job_of).collect::<Result<_>>()?;
    problem.jobs = names.into_spellings();
    let mut groups = Groups::new(jobs.len());
    for link in &problem.links {
        if jobs[link.before].is_none() && jobs[link.after].is_none() {
            groups.unite(link.before, link.after);
        }
    }
    for task in 0..jobs.len() {
        let last = groups.last(task);
        problem.tasks[task].job = *jobs[last].get_or_insert_with(|| {
            problem.jobs.push(problem.tasks[last].label().to_owned());
            problem.jobs.len() - 1
        });
    }
    Ok(())
}
