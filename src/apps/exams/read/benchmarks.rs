//! The Toronto format (Carter, Laporte and Lee, 1996), and that of ITC2007's examination track.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use chrono::{NaiveDate, NaiveTime};

use crate::exams::problem::*;
use crate::exams::weights::{ByCost, Cost};
use crate::io::input::{Line, Source};
use crate::io::table::{Choice, Refusal, Topic};

const ANY_NUMBER: std::ops::RangeInclusive<i64> = 0..=i64::MAX;

fn numbers(line: &mut Line, what: &str, limit: usize) -> Result<Vec<i64>> {
    let next = || (!line.text().is_empty()).then(|| line.number(what, ANY_NUMBER));
    let numbers: Vec<i64> = std::iter::from_fn(next).take(limit).collect::<Result<_>>()?;
    ensure!(line.word().is_empty(), line.error(format!("the limit for a line is {limit} numbers")));
    Ok(numbers)
}

/// One line for each student. A blank line is a student without exams, who counts in the mean.
pub fn read_toronto(source: &Source) -> Result<Problem> {
    let mut enrolments = vec![];
    let mut places = BTreeMap::new();
    for mut line in source.lines() {
        let exams = numbers(&mut line, "an exam", MAX_EXAMS_OF_A_STUDENT)?;
        places.extend(exams.iter().map(|&exam| (exam, 0)));
        let is_within = line.line() <= MAX_STUDENTS && places.len() <= MAX_EXAMS;
        ensure!(
            is_within,
            line.error(format!("the limits are {MAX_STUDENTS} students and {MAX_EXAMS} exams"))
        );
        enrolments.resize(line.line() - 1, vec![]);
        enrolments.push(exams);
    }
    ensure!(!places.is_empty(), source.error_at_end("the file has no students"));
    if are_pairs(&enrolments) {
        let doubt = "each line seems to hold a student and an exam, but in a Toronto file it holds one student's exams";
        let offer =
            [(Topic::Header, "none"), (Topic::Column, "student=#1"), (Topic::Column, "exam=#2")];
        let refusal = Refusal::new(source.error(1, 1, doubt).to_string());
        return Err(refusal
            .offering(offer.map(|(topic, value)| Choice::offered(topic, value)))
            .into());
    }
    places.values_mut().zip(0..).for_each(|(place, index)| *place = index);
    let student = |(exams, line): (Vec<i64>, usize)| Student {
        name: line.to_string(),
        exams: exams.iter().map(|exam| places[exam]).collect(),
        ..Student::default()
    };
    let mut problem = Problem {
        origin: Origin::Toronto,
        exams: places
            .keys()
            .map(|number| Exam { name: number.to_string(), ..Exam::default() })
            .collect(),
        students: enrolments.into_iter().zip(1..).map(student).collect(),
        weights: ByCost::of(&[(Cost::Spread, 1)]),
        spread: vec![16, 8, 4, 2, 1],
        ..Problem::default()
    };
    problem.index_students(0);
    Ok(problem)
}

/// Whether every line has two numbers, of which the first counts up and repeats as students would.
/// A sorted list of pairs of exams does so too, but names the lower exam of each first.
fn are_pairs(lines: &[Vec<i64>]) -> bool {
    if lines.iter().any(|line| line.len() != 2) {
        return false;
    }
    let steps = || lines.windows(2).map(|pair| pair[1][0] - pair[0][0]);
    let last_student = lines[lines.len() - 1][0];
    let are_both_exams = lines.iter().all(|line| line[0] < line[1])
        && lines.iter().any(|line| line[1] <= last_student);
    steps().all(|step| step >= 0)
        && steps().any(|step| step == 0)
        && steps().any(|step| step > 0)
        && !are_both_exams
}

/// The lines under `[name]` or `[name:count]`.
fn section<'a>(source: &'a Source, name: &str, limit: usize) -> Result<Vec<Line<'a>>> {
    let parts = |line: &Line<'a>| {
        line.text()
            .strip_prefix('[')
            .map(|heading| heading.trim_end_matches([']', ' ', '\r']).split(':'))
    };
    let mut lines = source.lines().skip_while(|line| {
        !parts(line)
            .and_then(|mut parts| parts.next())
            .is_some_and(|own| own.eq_ignore_ascii_case(name))
    });
    let heading = lines
        .next()
        .ok_or_else(|| source.error_at_end(format!("the file has no section [{name}]")))?;
    let rows: Vec<Line> = lines.take_while(|line| parts(line).is_none()).take(limit + 1).collect();
    ensure!(rows.len() <= limit, heading.error(format!("the limit here is {limit} lines")));
    if let Some(count) = parts(&heading).and_then(|mut parts| parts.nth(1)) {
        let is_whole = count.trim().parse() == Ok(rows.len()) && !rows.is_empty();
        ensure!(
            is_whole,
            heading.error(format!(
                "the section should have {count} lines, and at least one, but has {}",
                rows.len()
            ))
        );
    }
    Ok(rows)
}

pub fn read_itc2007(source: &Source) -> Result<Problem> {
    let mut problem = Problem { origin: Origin::Itc2007, ..Problem::default() };
    let mut students = BTreeMap::<i64, Vec<u32>>::new();
    for (mut line, index) in section(source, "Exams", MAX_EXAMS)?.into_iter().zip(0..) {
        let minutes = line.number("a duration", 0..=MAX_PENALTY)? as u32;
        problem.exams.push(Exam { name: index.to_string(), minutes, ..Exam::default() });
        for student in numbers(&mut line, "a student", MAX_STUDENTS)? {
            let exams = students.entry(student).or_default();
            exams.push(index);
            let is_within = exams.len() <= MAX_EXAMS_OF_A_STUDENT && students.len() <= MAX_STUDENTS;
            ensure!(
                is_within,
                line.error(format!(
                    "the limit is {MAX_STUDENTS} students, with {MAX_EXAMS_OF_A_STUDENT} exams each"
                ))
            );
        }
    }
    problem.students = students
        .into_iter()
        .map(|(name, exams)| Student { name: name.to_string(), exams, ..Student::default() })
        .collect();
    let mut periods = vec![];
    for mut line in section(source, "Periods", MAX_PERIODS)? {
        let date = NaiveDate::parse_from_str(line.word(), "%d:%m:%Y")
            .map_err(|_| line.error("expected a date such as 15:04:2005"))?;
        let start = NaiveTime::parse_from_str(line.word(), "%H:%M:%S")
            .map_err(|_| line.error("expected a time such as 09:30:00"))?;
        let minutes = line.number("a duration", 0..=MAX_PENALTY)? as u32;
        let penalty = line.number("a penalty", 0..=MAX_PENALTY)?;
        periods.push(Period {
            name: periods.len().to_string(),
            date: Some(date),
            start: Some(start),
            minutes: Some(minutes),
            penalty,
            ..Period::default()
        });
    }
    for mut line in section(source, "Rooms", MAX_ROOMS)? {
        let seats = line.number("a capacity", 0..=MAX_SEATS)? as u32;
        let penalty = line.number("a penalty", 0..=MAX_PENALTY)?;
        problem.rooms.push(Room {
            name: problem.rooms.len().to_string(),
            seats,
            penalty,
            ..Room::default()
        });
    }
    ensure!(
        problem.exams.len() * periods.len() * problem.rooms.len() > 0,
        source.error_at_end("there must be exams, periods and rooms")
    );
    problem.set_periods(periods);
    for name in ["PeriodHardConstraints", "RoomHardConstraints"] {
        for line in section(source, name, MAX_STUDENTS)? {
            problem.rules.push(read_rule(line, problem.exams.len())?);
        }
    }
    let large_exams = read_weights(source, &mut problem)?;
    problem.index_students(large_exams);
    Ok(problem)
}

fn read_rule(mut line: Line, exams: usize) -> Result<Rule> {
    let exam =
        |line: &mut Line| line.number("an exam", 0..=exams as i64 - 1).map(|exam| exam as usize);
    let first = exam(&mut line)?;
    let (exam, kind) = match line.word().to_ascii_uppercase().as_str() {
        "AFTER" => (exam(&mut line)?, RuleKind::Before(first)),
        "EXAM_COINCIDENCE" => (first, RuleKind::Together(exam(&mut line)?)),
        "EXCLUSION" => (first, RuleKind::Apart(exam(&mut line)?)),
        "ROOM_EXCLUSIVE" => (first, RuleKind::Alone),
        _ => {
            return Err(line.error("expected AFTER, EXAM_COINCIDENCE, EXCLUSION or ROOM_EXCLUSIVE"));
        }
    };
    Ok(Rule { exam, kind, lines: vec![line.line()] })
}

/// Returns the number of large exams.
fn read_weights(source: &Source, problem: &mut Problem) -> Result<usize> {
    let lines = section(source, "InstitutionalWeightings", 100)?;
    let line = |key: &str| {
        let found = lines
            .iter()
            .cloned()
            .find_map(|mut line| line.word().eq_ignore_ascii_case(key).then_some(line));
        found.ok_or_else(|| source.error_at_end(format!("the weighting {key} is missing")))
    };
    problem.weights = ByCost::of(&[(Cost::Spread, 1), (Cost::Period, 1), (Cost::Room, 1)]);
    for (key, cost) in [
        ("TWOINAROW", Cost::BackToBack),
        ("TWOINADAY", Cost::TwoInADay),
        ("NONMIXEDDURATIONS", Cost::MixedDurations),
    ] {
        problem.weights[cost] = line(key)?.number("a weight", 0..=Cost::MAX_WEIGHT)?;
    }
    problem.spread = vec![
        1;
        line("PERIODSPREAD")?.number("a number of periods", 0..=MAX_PERIODS as i64)?
            as usize
    ];
    let mut front = line("FRONTLOAD")?;
    let large_exams = front.number("a number of exams", 0..=MAX_EXAMS as i64)? as usize;
    problem.late_periods = front.number("a number of periods", 0..=MAX_PERIODS as i64)? as usize;
    problem.weights[Cost::LargeLate] = front.number("a weight", 0..=Cost::MAX_WEIGHT)?;
    Ok(large_exams)
}
