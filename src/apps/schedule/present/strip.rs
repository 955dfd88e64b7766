//! A Gantt chart for a terminal, with one row for each resource: the job on a machine, or how full
//! a pool is.

use std::io::{self, Write};

use super::Presentation;
use crate::schedule::calendar::joined;

const CHART_WIDTH: i64 = 64;
const MAX_CHART_ROWS: usize = 32;
const JOB_MARKS: &[u8] = b"123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
const LOAD_MARKS: [char; 9] = ['·', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

impl Presentation<'_> {
    pub(super) fn write_strip(&self, mut out: impl Write) -> io::Result<()> {
        let problem = self.problem;
        let (first, last) = self.analysis.span;
        let shown = &problem.resources[..problem.resources.len().min(MAX_CHART_ROWS)];
        // Nights and weekends would take most of the room.
        let worked = |task: usize| {
            let calendar = &problem.calendars[problem.mode(self.schedule, task).calendar];
            calendar.within((self.schedule[task].start, self.end(task)))
        };
        let active = joined(self.kept().into_iter().flat_map(worked).collect());
        let length: i64 = active.iter().map(|(from, to)| to - from).sum();
        if length == 0 || shown.is_empty() {
            return Ok(());
        }
        // A short schedule gets the same whole number of cells for each unit of time.
        let width = if length <= CHART_WIDTH {
            length * (CHART_WIDTH / length).min(4)
        } else {
            CHART_WIDTH
        };
        let middle = |cell: i64| {
            let mut left = (2 * cell + 1) * length / (2 * width);
            active.iter().find_map(|&(from, to)| {
                left -= to - from;
                (left < 0).then_some(to + left)
            })
        };
        let middles = Vec::from_iter((0..width).filter_map(middle));
        let cell = |time: i64| middles.partition_point(|&middle| middle < time);
        let margin = shown.iter().map(|resource| resource.name.chars().count()).max().unwrap_or(0);
        let left = problem.clock.moment(first);
        let right = problem.clock.ending(last);
        let room = (width as usize).saturating_sub(left.len() + 1);
        writeln!(out, "\n{:margin$}  {left} {right:>room$}  busy", "")?;
        for (index, resource) in shown.iter().enumerate() {
            // By cell: the load, and the job of the last task.
            let mut cells = vec![None; width as usize];
            for (from, to) in problem.calendars[resource.calendar].within(self.analysis.span) {
                cells[cell(from)..cell(to)].fill(Some((0, 0)));
            }
            for &(task, amount) in &self.analysis.users[index] {
                let own = &mut cells[cell(self.schedule[task].start)..cell(self.end(task))];
                own.iter_mut()
                    .flatten()
                    .for_each(|cell| *cell = (cell.0 + amount, problem.tasks[task].job));
            }
            let mark = |cell: Option<(i64, usize)>| match cell {
                None => ' ',
                Some((1.., job)) if resource.is_machine => JOB_MARKS[job % JOB_MARKS.len()].into(),
                Some((load, _)) => {
                    LOAD_MARKS[(8 * load / resource.capacity.max(1)).max(load.min(1)) as usize]
                }
            };
            let marks = String::from_iter(cells.into_iter().map(mark));
            writeln!(out, "{:margin$}  {marks}  {:3}%", resource.name, self.analysis.busy[index])?;
        }
        if shown.len() < problem.resources.len() {
            writeln!(out, "… and {} more", problem.resources.len() - shown.len())?;
        }
        let legend = if shown.iter().any(|resource| resource.is_machine) {
            "Each mark is a job: 1 to 9, then letters."
        } else {
            "Each bar shows how much of a resource is in use."
        };
        let gaps = if length < last - first { " Times without any work are left out." } else { "" };
        writeln!(
            out,
            "\n{legend}{gaps}\nFor a full chart or every task's times, add -o plan.html or -o plan.csv."
        )
    }
}
