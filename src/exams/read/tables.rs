//! A session from an exam office's own tables.

use std::path::Path;

use anyhow::{Result, ensure};

use super::Session;
use crate::exams::problem::*;
use crate::exams::weights::ByCost;
use crate::input::nearest_name;
use crate::table::{Book, Column, Names, Row, Sheet, Table, duration, number, plain};

const STUDENT: Column = &[
    "student",
    "student id",
    "student number",
    "student no",
    "student code",
    "candidate",
    "candidate number",
    "candidate id",
    "pupil",
    "id",
    "student name",
    "name",
];
pub const EXAM: Column = &[
    "exam",
    "exam code",
    "exam id",
    "module code",
    "module id",
    "module",
    "course code",
    "course id",
    "course",
    "paper code",
    "paper",
    "subject code",
    "subject",
    "unit code",
    "code",
    "exam name",
];
pub const PERIOD: Column = &["period", "period id", "period name", "slot", "timeslot", "session"];
pub const ROOM: Column = &["room", "room id", "room name", "venue", "hall", "location"];
pub const SEATS: Column = &["seats", "capacity", "size", "places"];
const MINUTES: Column =
    &["minutes", "duration", "length", "mins", "duration minutes", "duration mins", "hours"];
const PENALTY: Column = &["penalty", "cost"];
const GROUP: Column = &["group", "seating group"];
const RULES: [&str; 8] =
    ["together", "apart", "before", "in period", "not in period", "by period", "in room", "alone"];

struct Reader {
    book: Book,
    problem: Problem,
    remarks: Vec<String>,
    exams: Names,
    students: Names,
    periods: Names,
    rooms: Names,
    groups: Names,
}

pub fn read(path: &Path) -> Result<Session> {
    let mut reader = Reader {
        book: Book::open(path)?,
        problem: Problem { weights: ByCost::default_weights(), ..Problem::default() },
        remarks: vec![],
        exams: Names::new("exam", MAX_EXAMS),
        students: Names::new("student", MAX_STUDENTS),
        periods: Names::new("period", MAX_PERIODS),
        rooms: Names::new("room", MAX_ROOMS),
        groups: Names::new("room for the group", MAX_ROOMS),
    };
    let enrolments =
        reader.book.take_main(&["enrolments", "enrollments", "registrations", "entries"])?;
    reader.read_exams()?;
    reader.read_enrolments(enrolments)?;
    reader.read_periods()?;
    reader.read_rooms()?;
    reader.read_students()?;
    reader.problem.index_students(reader.problem.exams.len() / 10);
    reader.read_rules()?;
    let Reader { book, problem, mut remarks, .. } = reader;
    let mut unattended = problem.exams.iter().filter(|exam| exam.students.is_empty());
    if let Some(first) = unattended.next() {
        remarks.push(format!(
            "Exams with no enrolment: {}, the first being {}.",
            1 + unattended.count(),
            first.name
        ));
    }
    remarks.extend(book.remark());
    Ok(Session { problem, files: book.files, remarks })
}

/// The items of a cell that holds a list.
fn items(text: &str) -> impl Iterator<Item = &str> {
    text.split(';').map(str::trim).filter(|item| !item.is_empty())
}

impl Reader {
    fn table(&mut self, sheet: Sheet, required: &[Column], optional: &[Column]) -> Result<Table> {
        let table = Table::new(sheet, required, optional)?;
        self.remarks.extend(table.remark());
        Ok(table)
    }

    fn optional_table(
        &mut self,
        names: Column,
        required: &[Column],
        optional: &[Column],
    ) -> Result<Option<Table>> {
        self.book.take(names)?.map(|sheet| self.table(sheet, required, optional)).transpose()
    }

    fn read_exams(&mut self) -> Result<()> {
        const TITLE: Column =
            &["title", "exam title", "module title", "course title", "name", "description"];
        let table =
            self.optional_table(&["exams", "modules", "courses"], &[EXAM], &[MINUTES, TITLE])?;
        for row in table.iter().flat_map(Table::rows) {
            self.exams.add(row.name(0)?, &row, 0)?;
            let (name, title) = (row.text(0).to_owned(), row.text(2).to_owned());
            self.problem.exams.push(Exam {
                name,
                title,
                minutes: row.minutes(1)?.unwrap_or(0),
                ..Exam::default()
            });
        }
        Ok(())
    }

    fn read_enrolments(&mut self, sheet: Sheet) -> Result<()> {
        let (table, are_exams_listed) =
            (self.table(sheet, &[STUDENT, EXAM], &[])?, !self.problem.exams.is_empty());
        for row in table.rows() {
            let (name, cell) = (row.name(0)?, row.name(1)?);
            let student = self.students.get_or_add(name, &row, 0)?;
            if student == self.problem.students.len() {
                self.problem.students.push(Student { name: name.to_owned(), ..Student::default() });
            }
            let is_list = cell.contains(';') && self.exams.get(cell).is_none();
            for name in if is_list { items(cell).collect() } else { vec![cell] } {
                if !are_exams_listed && self.exams.get(name).is_none() {
                    self.exams.add(name, &row, 1)?;
                    self.problem.exams.push(Exam { name: name.to_owned(), ..Exam::default() });
                }
                let (exam, own) = (
                    self.exams.find(name, &row, 1)? as u32,
                    &mut self.problem.students[student].exams,
                );
                if !own.contains(&exam) {
                    own.push(exam);
                }
                ensure!(
                    own.len() <= MAX_EXAMS_OF_A_STUDENT,
                    row.error(
                        0,
                        format!("the limit is {MAX_EXAMS_OF_A_STUDENT} exams for a student")
                    )
                );
            }
        }
        ensure!(
            !self.problem.students.is_empty() && !self.problem.exams.is_empty(),
            "{} has no enrolments",
            table.name()
        );
        Ok(())
    }

    fn read_periods(&mut self) -> Result<()> {
        let optional: [Column; 5] = [
            &["date", "exam date"],
            &["start", "start time", "time", "from"],
            MINUTES,
            &["end", "end time", "finish", "to"],
            PENALTY,
        ];
        let Some(table) = self.optional_table(
            &["periods", "slots", "timeslots", "sessions"],
            &[PERIOD],
            &optional,
        )?
        else {
            return Ok(());
        };
        let (order, mut seen, mut periods) =
            (table.day_order(1), Names::new("period", MAX_PERIODS), Vec::<Period>::new());
        for row in table.rows() {
            seen.add(row.name(0)?, &row, 0)?;
            let (date, time) = row.date(1, order)?.unzip();
            let start = row.time(2)?.or(time.flatten());
            let between = start
                .zip(row.time(4)?)
                .map(|(start, end)| u32::try_from((end - start).num_minutes()));
            let minutes = row.minutes(3)?.or(between
                .transpose()
                .map_err(|_| row.error(4, "the period ends before it starts"))?);
            for (column, has, first_has) in periods.first().iter().flat_map(|first| {
                [
                    (1, date.is_some(), first.date.is_some()),
                    (2, start.is_some(), first.start.is_some()),
                ]
            }) {
                ensure!(
                    has == first_has,
                    row.error(column, "fill this column for every period, or for none")
                );
            }
            let penalty = row.integer(5, 0..=MAX_PENALTY)?.unwrap_or(0);
            periods.push(Period {
                name: row.text(0).to_owned(),
                date,
                start,
                minutes,
                penalty,
                ..Period::default()
            });
        }
        ensure!(!periods.is_empty(), "{} has no periods", table.name());
        periods.sort_by_key(|period| (period.date, period.begins()));
        self.periods = Names::of("period", periods.iter().map(|period| &period.name));
        self.problem.set_periods(periods);
        Ok(())
    }

    /// Without a table, periods are numbered from 1 once it is known how many there are.
    fn period(&self, name: &str, row: &Row, column: usize) -> Result<usize> {
        let numbered = name
            .parse()
            .ok()
            .filter(|number| self.problem.periods.is_empty() && (1..=MAX_PERIODS).contains(number));
        numbered
            .map_or_else(|| self.periods.find(name, row, column), |number: usize| Ok(number - 1))
    }

    fn read_rooms(&mut self) -> Result<()> {
        let optional: [Column; 3] =
            [PENALTY, GROUP, &["unavailable", "unavailable periods", "not available", "closed"]];
        let table =
            self.optional_table(&["rooms", "venues", "halls"], &[ROOM, SEATS], &optional)?;
        for row in table.iter().flat_map(Table::rows) {
            self.rooms.add(row.name(0)?, &row, 0)?;
            let group = row.text(3);
            if !group.is_empty() && self.groups.get(group).is_none() {
                self.groups.add(group, &row, 3)?;
                self.problem.groups.push(group.to_owned());
            }
            self.problem.rooms.push(Room {
                name: row.text(0).to_owned(),
                seats: row.required(1, row.integer(1, 0..=MAX_SEATS)?)? as u32,
                penalty: row.integer(2, 0..=MAX_PENALTY)?.unwrap_or(0),
                group: self.groups.get(group).map_or(0, |named| named + 1),
                unavailable: items(row.text(4))
                    .map(|name| self.period(name, &row, 4))
                    .collect::<Result<_>>()?,
            });
        }
        table.map_or(Ok(()), |table| {
            ensure!(!self.problem.rooms.is_empty(), "{} has no rooms", table.name());
            Ok(())
        })
    }

    fn read_students(&mut self) -> Result<()> {
        let optional: [Column; 2] = [
            GROUP,
            &["extra time", "extra", "additional time", "extra minutes", "extra time percent"],
        ];
        let table = self.optional_table(&["students", "candidates"], &[STUDENT], &optional)?;
        let (mut seen, mut strangers) = (Names::new("student", MAX_STUDENTS), vec![]);
        for row in table.iter().flat_map(Table::rows) {
            seen.add(row.name(0)?, &row, 0)?;
            let Some(student) =
                self.students.get(row.text(0)).map(|place| &mut self.problem.students[place])
            else {
                strangers.push(row.line());
                continue;
            };
            if !row.text(1).is_empty() && !self.problem.rooms.is_empty() {
                student.group = self.groups.find(row.text(1), &row, 1)? + 1;
            }
            (student.extra_percent, student.extra_minutes) =
                row.parse(2, |text| extra_time(text, &row.heading(2)))?.unwrap_or_default();
        }
        if let (Some(table), Some(line)) = (table, strangers.first()) {
            self.remarks.push(format!(
                "Students in {} with no enrolment: {}, the first on line {line}.",
                table.name(),
                strangers.len()
            ));
        }
        Ok(())
    }

    fn read_rules(&mut self) -> Result<()> {
        let table = self.optional_table(
            &["rules", "constraints"],
            &[EXAM, &["rule", "constraint", "type"]],
            &[&["value", "other", "target"]],
        )?;
        for row in table.iter().flat_map(Table::rows) {
            let (exam, word) = (self.exams.find(row.name(0)?, &row, 0)?, row.name(1)?);
            let (other, period) =
                (|| self.exams.find(row.name(2)?, &row, 2), || self.period(row.name(2)?, &row, 2));
            let kind = match plain(word).as_str() {
                "together" => RuleKind::Together(other()?),
                "apart" => RuleKind::Apart(other()?),
                "before" => RuleKind::Before(other()?),
                "inperiod" => RuleKind::InPeriod(period()?),
                "notinperiod" => RuleKind::NotInPeriod(period()?),
                "byperiod" => RuleKind::ByPeriod(period()?),
                "alone" => RuleKind::Alone,
                "inroom" => {
                    self.add_room_rule(exam, &row)?;
                    continue;
                }
                _ => {
                    let hint = nearest_name(word, RULES.into_iter());
                    return Err(row.error(
                        1,
                        format!(
                            "there is no rule {word:.40?}{hint}. The rules are: {}",
                            RULES.join(", ")
                        ),
                    ));
                }
            };
            self.problem.rules.push(Rule { exam, kind, lines: vec![row.line()] });
        }
        Ok(())
    }

    /// Several rooms for the same students of an exam make one rule, which allows any of them.
    fn add_room_rule(&mut self, exam: usize, row: &Row) -> Result<()> {
        let (room, Problem { exams, rooms, rules, .. }) =
            (self.rooms.find(row.name(2)?, row, 2)?, &mut self.problem);
        let is_usable = exams[exam].students.is_empty()
            || exams[exam].sittings.iter().any(|sitting| sitting.0 == rooms[room].group);
        ensure!(is_usable, row.error(2, "no student of this exam is of this room's group"));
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

/// A percentage, or minutes. A workbook stores 25% as 0.25.
fn extra_time(text: &str, heading: &str) -> Result<(f64, u32), &'static str> {
    let is_percent =
        (heading.contains('%') || heading.contains("percent")) && number(text) > Some(1.0);
    match (text.strip_suffix('%').or(is_percent.then_some(text)).map(number), number(text)) {
        (Some(percent), _) => percent
            .filter(|&percent| percent <= 1000.0)
            .map(|percent| (percent, 0))
            .ok_or("is not a percentage up to 1000%"),
        (_, Some(share)) if share < 1.0 => Ok((100.0 * share, 0)),
        (_, Some(small)) if small < 10.0 => {
            Err("could be a share or minutes: write it as text, such as 100% or 5 min")
        }
        _ => duration(text).map(|minutes| (0.0, minutes)),
    }
}
