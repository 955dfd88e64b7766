//! The table of rules.

use anyhow::{Result, ensure};

use super::columns::{ONE_EXAM, RULE, VALUE};
use super::tables::Reader;
use crate::exams::problem::{Problem, Rule, RuleKind};
use crate::io::input::nearest_name;
use crate::io::table::heading::plain;
use crate::io::table::{Row, Table};

const RULES: [&str; 8] =
    ["together", "apart", "before", "in period", "not in period", "by period", "in room", "alone"];

impl Reader {
    pub fn read_rules(&mut self, table: &Table) -> Result<()> {
        for row in table.rows() {
            let exam = self.exams.find(row.get(&ONE_EXAM))?;
            let word = row.get(&RULE).name()?;
            let value = row.get(&VALUE);
            let kind = match plain(word).as_str() {
                "together" => RuleKind::Together(self.exams.find(value)?),
                "apart" => RuleKind::Apart(self.exams.find(value)?),
                "before" => RuleKind::Before(self.exams.find(value)?),
                "inperiod" => RuleKind::InPeriod(self.period(value)?),
                "notinperiod" => RuleKind::NotInPeriod(self.period(value)?),
                "byperiod" => RuleKind::ByPeriod(self.period(value)?),
                "alone" => RuleKind::Alone,
                "inroom" => {
                    self.add_room_rule(exam, row)?;
                    continue;
                }
                _ => {
                    let hint = nearest_name(word, RULES.into_iter());
                    let cause = format!("there is no rule {word:.40?}{hint}");
                    return Err(row
                        .get(&RULE)
                        .error(format!("{cause}. The rules are: {}", RULES.join(", "))));
                }
            };
            self.problem.rules.push(Rule { exam, kind, lines: vec![row.line()] });
        }
        self.book.account.add(table);
        Ok(())
    }

    /// Several rooms for the same students of an exam make one rule, which allows any of them.
    fn add_room_rule(&mut self, exam: usize, row: Row) -> Result<()> {
        let room = self.rooms.find(row.get(&VALUE))?;
        let Problem { exams, rooms, rules, .. } = &mut self.problem;
        let is_usable = exams[exam].students.is_empty()
            || exams[exam].sittings.iter().any(|sitting| sitting.0 == rooms[room].group);
        ensure!(
            is_usable,
            row.get(&VALUE).error("no student of this exam is of this room's group")
        );
        for rule in rules.iter_mut().filter(|rule| rule.exam == exam) {
            if let RuleKind::InRooms(named) = &mut rule.kind
                && rooms[named[0]].group == rooms[room].group
            {
                named.push(room);
                rule.lines.push(row.line());
                return Ok(());
            }
        }
        rules.push(Rule { exam, kind: RuleKind::InRooms(vec![room]), lines: vec![row.line()] });
        Ok(())
    }
}
