//! What a planner wants to know first, in words.

use std::io::{self, Write};

use super::Presentation;
use crate::io::report::abridged;
use crate::schedule::clock::Clock;
use crate::schedule::goal::Goal;
use crate::schedule::solve::Score;

const MAX_NAMED: usize = 12;
/// Before the number of those that are not named.
const GAP: &str = " … ";
const MAX_TASKS_LISTED: usize = 40;

impl Presentation<'_> {
    fn score_in_words(&self, score: Score, is_first: bool) -> String {
        let goal = score.goal;
        let clock = self.problem.clock;
        let is_dated = goal == Goal::Makespan && matches!(clock, Clock::Dated(_));
        let shown = |value: i64| match goal.is_time() {
            true if is_dated => clock.ending(value),
            true => clock.length(value),
            false => value.to_string(),
        };
        let name = match goal {
            Goal::Makespan if is_dated => "Ends",
            Goal::Makespan => "Makespan",
            Goal::Tardiness => "Weighted tardiness",
            Goal::FirmTardiness => "Weighted tardiness of firm tasks",
            Goal::Late => "Late tasks",
            Goal::Flow => "Flow time",
            Goal::Setup => "Setup time",
            Goal::Dropped => "Priority left out",
            Goal::Moves => "Tasks moved",
            Goal::Shift => "Total shift",
            Goal::Handovers => "Handovers",
        };
        let [value, bound] = [score.value, score.bound].map(shown);
        let given = if is_first { "" } else { " given the above" };
        match score.bound == score.value {
            _ if score.value == 0 && goal == Goal::Dropped => "No task is left out.".to_owned(),
            true => format!("{name} {value}, proved optimal{given}."),
            false if score.bound == 0 || score.is_tie_break => {
                format!("{name} {value}, the best found.")
            }
            false if is_dated => format!("{name} {value}. No schedule ends before {bound}{given}."),
            false => format!(
                "{name} {value}. No schedule has less than {bound}{given} (gap {:.1}%).",
                score.gap()
            ),
        }
    }

    /// Sentences, the most important first.
    pub(super) fn findings(&self) -> Vec<String> {
        let problem = self.problem;
        let clock = problem.clock;
        let name = |task: usize| problem.tasks[task].in_words();
        let mut lines = vec![];
        let mut is_first = true;
        for &score in self.scores.iter().filter(|score| !score.is_tie_break || score.value > 0) {
            lines.push(self.score_in_words(score, is_first));
            is_first &= (score.goal, score.value) == (Goal::Dropped, 0);
        }
        lines.push(format!(
            "Tasks: {}. Resources: {}.",
            problem.tasks.len(),
            problem.resources.len()
        ));
        let mut add = |label: &str, list: String| {
            lines.extend((!list.is_empty()).then(|| format!("{label}: {list}.")))
        };
        if self.scores.iter().all(|score| score.goal != Goal::Makespan) {
            add("End", clock.ending(self.analysis.span.1));
        }
        let late = self
            .late()
            .into_iter()
            .map(|(task, by)| format!("{} by {}", name(task), clock.length(by)));
        let has_due_dates = problem.tasks.iter().any(|task| task.due.is_some());
        add(
            "Late",
            if has_due_dates && late.len() == 0 {
                "none".into()
            } else {
                abridged(late, MAX_NAMED, ", ", GAP)
            },
        );
        add("Left out", abridged(self.dropped().into_iter().map(name), MAX_NAMED, ", ", GAP));
        add("Moved", abridged(self.moved().into_iter().map(name), MAX_NAMED, ", ", GAP));
        let busiest = self.bottleneck().map(|r| {
            format!(
                "{}, busy for {}% of its working time",
                problem.resources[r].name, self.analysis.busy[r]
            )
        });
        add("Bottleneck", busiest.unwrap_or_default());
        let chain =
            Vec::from_iter(self.kept().into_iter().filter(|&task| self.analysis.is_critical[task]));
        add("Critical chain", abridged(chain.into_iter().map(name), MAX_NAMED, " → ", GAP));
        lines
    }

    /// A small plan of the user's own comes with its tasks.
    pub fn write_text(&self, mut out: impl Write) -> io::Result<()> {
        let problem = self.problem;
        let clock = problem.clock;
        writeln!(out, "{}", self.findings().join("\n"))?;
        if !problem.is_benchmark && problem.tasks.len() <= MAX_TASKS_LISTED {
            let row = |task: usize| {
                [
                    problem.tasks[task].in_words(),
                    clock.moment(self.schedule[task].start),
                    clock.ending(self.end(task)),
                    self.team(task),
                ]
            };
            let mut rows = vec![["Task", "Start", "End", "Resource"].map(String::from)];
            rows.extend(self.kept().into_iter().map(row));
            let [a, b, c] =
                [0, 1, 2].map(|i| rows.iter().map(|row| row[i].chars().count()).max().unwrap_or(0));
            writeln!(out)?;
            for [task, start, end, team] in rows {
                writeln!(out, "{}", format!("{task:a$}  {start:b$}  {end:c$}  {team}").trim_end())?;
            }
        }
        self.write_strip(out)
    }
}
