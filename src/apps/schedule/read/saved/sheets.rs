//! The sheets of a saved workbook that repeat its first. An edit to one is refused, not dropped.

use anyhow::Result;

use super::SavedPlan;
use super::listing::members;
use crate::io::table::{Row, Seal, Table};
use crate::schedule::clock::Clock;
use crate::schedule::read::columns::{END, RESOURCE, START, TASK};
use crate::schedule::read::times::Edge;

impl SavedPlan {
    pub(super) fn check_repeat(&self, sheet: &Table, clock: Clock) -> Result<()> {
        let way_on = "Only the first sheet is read, so going on drops any edit to this one";
        match sheet.seal() {
            Seal::Intact => return Ok(()),
            Seal::Broken => {
                let doubt = format!("this sheet was edited. {way_on}");
                return Err(sheet.ask(0, doubt, [sheet.ignore_sheet()]));
            }
            Seal::Missing => {}
        }
        let mut first_rows = vec![None; self.names.len()];
        for row in self.table.rows() {
            if let Some(task) = self.names.get(row.get(&TASK).text) {
                first_rows[task] = Some(row);
            }
        }
        for row in sheet.rows() {
            let task = row.get(&TASK);
            let Some(first) = self.names.get(task.text).and_then(|task| first_rows[task]) else {
                continue;
            };
            if !self.agree(first, row, clock)? {
                let doubt = format!("the sheets disagree about {:?}. {way_on}", task.text);
                return Err(task.ask(doubt, [sheet.ignore_sheet()]));
            }
        }
        Ok(())
    }

    fn agree(&self, first: Row, repeat: Row, clock: Clock) -> Result<bool> {
        for column in [&START, &END] {
            let time = |row: Row| self.time(clock, row.get(column), Edge::Start);
            if time(first)? != time(repeat)? {
                return Ok(false);
            }
        }
        // The list by resource gives each amount in a column of its own.
        let team = members(first.get(&RESOURCE).text);
        let is_in_team = |name: &String| {
            let mut rests = team.iter().filter_map(|member| member.strip_prefix(name));
            rests.any(|rest| rest.is_empty() || rest.starts_with(['*', '[']))
        };
        Ok(team.is_empty() || members(repeat.get(&RESOURCE).text).iter().all(is_in_team))
    }
}
