//! The numbered steps of a job, which run in the order of their numbers.

use anyhow::{Result, ensure};

use super::MAX_MODES;
use super::columns::{JOB, STEP};
use super::groups::Groups;
use super::links::Tie;
use crate::io::table::{Names, Row, Table, key};

struct Step {
    /// Steps without one make a job together.
    job: Option<usize>,
    number: f64,
    row: usize,
}

fn read_steps(table: &Table) -> Result<Vec<Step>> {
    let mut jobs = Names::new("job", usize::MAX);
    let mut steps = vec![];
    for (index, row) in table.rows().enumerate() {
        let cell = row.get(&STEP);
        let number = cell.bare_number()?;
        if let Some(number) = cell.parse(|_| number.ok_or("must be a number"))? {
            let job = row.get(&JOB);
            let job = if job.is_empty() { None } else { Some(jobs.get_or_add(job)?) };
            steps.push(Step { job, number, row: index });
        }
    }
    Ok(steps)
}

/// Each step follows all of its job that have the next lower number, unless the `given` links
/// within that job already join the two.
pub fn ties(table: &Table, rows: &[Row], given: &[Tie]) -> Result<Vec<Tie>> {
    if !table.has(&STEP) {
        return Ok(vec![]);
    }
    let mut steps = read_steps(table)?;
    steps.sort_by(|a, b| a.job.cmp(&b.job).then(a.number.total_cmp(&b.number)));
    let job_of = |row: usize| key(rows[row].get(&JOB).text);
    let mut groups = Groups::new(rows.len());
    for tie in given.iter().filter(|tie| job_of(tie.before) == job_of(tie.after)) {
        groups.unite(tie.before, tie.after);
    }
    let mut ties = vec![];
    let mut pairs = 0;
    for job in steps.chunk_by(|a, b| a.job == b.job) {
        let stages = job.chunk_by(|a, b| a.number == b.number);
        for (earlier, later) in stages.clone().zip(stages.skip(1)) {
            pairs += earlier.len() * later.len();
            ensure!(pairs <= MAX_MODES, "too many steps share their numbers");
            for before in earlier {
                let all = later.iter().map(|after| Tie::new(before.row, after.row));
                ties.extend(all.filter(|tie| groups.last(tie.before) != groups.last(tie.after)));
            }
        }
    }
    Ok(ties)
}
