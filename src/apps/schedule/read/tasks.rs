//! The table of tasks.

use anyhow::{Result, ensure};

use super::assignments::Assignments;
use super::columns::*;
use super::doubts::check_columns;
use super::jobs::assign_jobs;
use super::links::Tie;
use super::naming::FullNames;
use super::needs::{Needs, Work};
use super::network::Network;
use super::optional::{bridges, bundle_jobs, mark_optional};
use super::outline::Outline;
use super::priorities::weigh;
use super::resources::Resources;
use super::times::{Edge, Times};
use super::{MAX_AMOUNT, MAX_MODES, cycle_in_words};
use crate::io::table::values::{Span, truth};
use crate::io::table::{Account, Column, Names, Row, Table};
use crate::schedule::problem::{Link, Problem, Task};

const MAX_FAMILIES: usize = 1_000;

pub struct TaskReader<'a> {
    pub table: &'a Table,
    pub assignments: Option<&'a Table>,
    pub times: Times,
    /// Whether any resource ever stops work.
    pub has_calendar: bool,
}

impl TaskReader<'_> {
    /// Adds the tasks, their links and their jobs. Returns the names of the families from 1 on.
    pub fn read(
        &self,
        resources: &mut Resources,
        problem: &mut Problem,
        account: &mut Account,
    ) -> Result<Names> {
        let table = self.table;
        ensure!(table.row_count() > 0, "{} has no tasks", table.name());
        check_columns(table, self.assignments.is_some())?;
        let rows: Vec<Row> = table.rows().chain(table.filtered_rows()).collect();
        let names = FullNames::read(table, &rows)?;
        let network = Network { table, rows: &rows, names: &names, times: self.times };
        let outline = Outline::read(&network)?;
        let assignments = Assignments::read(self.assignments, &network, &outline)?;
        let work: Vec<usize> = (0..table.row_count()).filter(|&row| outline.is_work(row)).collect();
        ensure!(!work.is_empty(), "{} has only summaries", table.name());
        let mut families = Names::new("family", MAX_FAMILIES);
        let mut needs = Needs::new(self.times);
        let mut demands = 0;
        problem.tasks.reserve(work.len());
        for &index in &work {
            let row = rows[index];
            let modes = needs.modes(row, assignments.of(index), self.work(row)?, resources)?;
            demands += modes.iter().map(|mode| mode.demands.len().max(1)).sum::<usize>();
            let excess =
                || format!("the limit is {MAX_MODES} resources over all ways to run tasks");
            ensure!(demands <= MAX_MODES, row.get(&NEEDS).error(excess()));
            let mut task = Task::new(String::new(), modes);
            self.fill_in(&mut task, row, &mut families)?;
            mark_optional(&mut task, index, &rows, &outline)?;
            for summary in outline.lineage(index).skip(1) {
                self.inherit(&mut task, rows[summary])?;
            }
            task.arrival = task.release;
            problem.tasks.push(task);
        }
        problem.families = families.len() + 1;
        needs.finish(resources, problem)?;
        let ties = network.ties()?;
        let reading = account.add(table);
        reading
            .count(work.len(), "task")
            .count(ties.iter().filter(|tie| tie.after < table.row_count()).count(), "link")
            .count(resources.list.len(), "resource");
        reading.leave_out(table.row_count() - work.len(), "of summaries");
        let mut tasks = vec![0; rows.len()];
        work.iter().enumerate().for_each(|(task, &row)| tasks[row] = task);
        let mut ties = outline.flatten(&network, ties)?;
        for tie in &mut ties {
            tie.before = tasks[tie.before];
            tie.after = tasks[tie.after];
        }
        let mut names = names.all.into_spellings();
        for (task, &row) in problem.tasks.iter_mut().zip(&work) {
            task.name = std::mem::take(&mut names[row]);
        }
        self.add_links(&ties, problem, |task| rows[work[task]])?;
        assign_jobs(work.iter().map(|&row| rows[row]), problem)?;
        bundle_jobs(&mut problem.tasks);
        // A summary's cell serves the rows under it that have none.
        let cell = |task: usize, column: &'static Column| {
            let mut cells = outline.lineage(work[task]).map(|row| rows[row].get(column));
            cells.find(|cell| !cell.is_empty()).unwrap_or(rows[work[task]].get(column))
        };
        account.remarks.extend(weigh(table, &mut problem.tasks, cell)?);
        Ok(families)
    }

    fn work(&self, row: Row) -> Result<Work> {
        let setup = self.times.span(row.get(&SETUP))?;
        let mut work = Work { setup: setup.unwrap_or_default(), count: 1.0, time: None };
        if !self.table.has(&EACH) {
            work.time = self.times.span(row.get(&DURATION))?;
            return Ok(work);
        }
        // A step may be all setup.
        work.time = self.times.span(row.get(&EACH))?.or(setup.map(|_| Span::default()));
        if self.table.has(&QUANTITY) {
            let cell = row.get(&QUANTITY);
            let count = cell.bare_number()?.filter(|&count| count <= MAX_AMOUNT as f64);
            work.count = cell.required(cell.parse(|_| count.ok_or("must be a number"))?)?;
        }
        Ok(work)
    }

    fn fill_in(&self, task: &mut Task, row: Row, families: &mut Names) -> Result<()> {
        let times = self.times;
        task.line = row.line();
        task.title = row.get(&NAME).text.into();
        if !row.get(&FAMILY).is_empty() {
            task.family = 1 + families.get_or_add(row.get(&FAMILY))?;
        }
        task.pauses = row.get(&PAUSE).parse(truth)?.unwrap_or(true);
        task.release = times.moment(row.get(&RELEASE), Edge::Start)?.unwrap_or(0).max(0);
        task.due = times.moment(row.get(&DUE), Edge::End)?;
        task.deadline = times.moment(row.get(&DEADLINE), Edge::End)?;
        task.pin = times.moment(row.get(&PIN), Edge::Start)?;
        if task.pin.is_some_and(|pin| pin < 0) {
            let cause = format!("this is before the plan starts, on {}", times.clock.moment(0));
            return Err(row.get(&PIN).error(cause));
        }
        Ok(())
    }

    /// A summary's dates bind all that is under it. Its formulas may give numbers that are none.
    fn inherit(&self, task: &mut Task, summary: Row) -> Result<()> {
        let moment = |column, edge| match summary.get(column) {
            cell if cell.text.parse::<i64>().is_ok_and(|number| number <= 0) => Ok(None),
            cell => self.times.moment(cell, edge),
        };
        let starts = [moment(&RELEASE, Edge::Start)?, moment(&PIN, Edge::Start)?];
        task.release = starts.into_iter().flatten().fold(task.release, i64::max);
        task.due = task.due.into_iter().chain(moment(&DUE, Edge::End)?).min();
        task.deadline = task.deadline.into_iter().chain(moment(&DEADLINE, Edge::End)?).min();
        Ok(())
    }

    fn add_links<'r>(
        &self,
        ties: &[Tie],
        problem: &mut Problem,
        row_of: impl Fn(usize) -> Row<'r>,
    ) -> Result<()> {
        let link = |tie: Tie| self.link(tie, &problem.tasks[tie.after], row_of(tie.after));
        problem.links = ties.iter().copied().map(link).collect::<Result<_>>()?;
        let runs_forward = ties.iter().all(|tie| tie.before < tie.after);
        if !runs_forward && let Err(cycle) = problem.topological_order() {
            return Err(row_of(cycle[0]).get(&AFTER).error(cycle_in_words(problem, &cycle)));
        }
        if problem.tasks.iter().any(Task::is_optional) {
            for (tie, bypassed) in bridges(&problem.tasks, ties)? {
                problem.links.push(Link { bypassed, ..link(tie)? });
            }
        }
        Ok(())
    }

    /// A wait until a task's end is one until its start, less a duration that cannot vary.
    fn link(&self, tie: Tie, after: &Task, row: Row) -> Result<Link> {
        let Tie { before, is_from_start, mut working, mut least, most, .. } = tie;
        if !self.has_calendar {
            least += std::mem::take(&mut working);
        }
        if tie.is_to_end {
            let duration = after.least_duration();
            let is_fixed = after.modes.iter().all(|mode| mode.duration == duration)
                && (duration == 0 || !self.has_calendar);
            let fault = "FF and SF need a task of one duration, no longest wait, and no working hours or \
                downtime: write this link as FS or SS";
            ensure!(is_fixed && most.is_none(), row.get(&AFTER).error(fault));
            least -= duration;
        }
        Ok(Link { before, after: tie.after, is_from_start, working, least, most, bypassed: None })
    }
}
