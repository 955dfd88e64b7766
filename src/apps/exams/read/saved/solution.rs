//! A timetable in a benchmark's solution format.

use anyhow::{Result, ensure};

use crate::exams::draft::{Draft, SavedExam, Share};
use crate::exams::problem::{MAX_PERIODS, Origin, Problem};
use crate::io::input::Source;
use crate::io::table::Names;

pub fn read(problem: &Problem, source: &Source) -> Result<Draft> {
    ensure!(
        problem.origin != Origin::Tables,
        "a .sol file goes with a Toronto or ITC2007 instance"
    );
    let is_toronto = problem.origin == Origin::Toronto;
    let exams = Names::of("exam", problem.exams.iter().map(|exam| &exam.name));
    let mut draft = Draft::default();
    draft.exams.resize_with(problem.exams.len(), || None);
    for (index, mut line) in source.lines().enumerate() {
        let number = if is_toronto { line.number("an exam", 0..=i64::MAX)? } else { index as i64 };
        let name = number.to_string();
        let exam =
            exams.get(&name).ok_or_else(|| line.error(format!("there is no exam {name}")))?;
        let period = line.number("a period", 0..=MAX_PERIODS as i64)? as usize;
        let room = if is_toronto {
            None
        } else {
            Some(line.number("a room", 0..=problem.rooms.len() as i64 - 1)? as usize)
        };
        line.end()?;
        let Some(details) = problem.periods.get(period) else {
            draft.faults.push(format!("line {}: there is no period {period}", line.line()));
            continue;
        };
        let share = Share {
            room_name: room.map_or(String::new(), |room| problem.rooms[room].name.clone()),
            room,
            seats: problem.exams[exam].students.len() as u32,
            students: vec![],
            leavers: vec![],
        };
        let saved = SavedExam {
            name,
            when: details.when(),
            period: Some(period),
            stand_in: None,
            minutes: None,
            shares: vec![share],
        };
        if draft.exams[exam].replace(saved).is_some() {
            draft.faults.push(format!("line {}: exam {number} is listed twice", line.line()));
        }
    }
    Ok(draft)
}
