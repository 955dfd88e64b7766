//! A session from an exam office's own tables.

use anyhow::{Result, ensure};

use super::Input;
use super::columns::*;
use super::enrolments::Enrolments;
use super::extra_time::read_extra_time;
use super::periods::read_periods;
use super::schema::*;
use crate::exams::problem::*;
use crate::exams::weights::{ByCost, Cost};
use crate::io::table::lists::items;
use crate::io::table::{Book, Cell, Names, Row, Settings, Table, Topic};

const EXAMS_PER_LARGE_EXAM: usize = 10;
/// Beside the common ones.
pub const TOPICS: [Topic; 1] = [Topic::Layout];

pub struct Reader {
    pub book: Book,
    pub problem: Problem,
    pub exams: Names,
    pub rooms: Names,
    students: Names,
    periods: Names,
    groups: Names,
}

pub fn read(book: Book) -> Result<Input> {
    let mut reader = Reader {
        book,
        problem: Problem { weights: ByCost::default_weights(), ..Problem::default() },
        exams: Names::new("exam", MAX_EXAMS),
        rooms: Names::new("room", MAX_ROOMS),
        students: Names::new("student", MAX_STUDENTS),
        periods: Names::new("period", MAX_PERIODS),
        groups: Names::new("room for the group", MAX_ROOMS),
    };
    let own = Cost::adjustable().map(Cost::name).chain(["title", "time zone"]);
    let settings = reader.book.take_settings(&TOPICS, &Vec::from_iter(own))?;
    reader.read_settings(&settings)?;
    let enrolments = reader.book.take_main(&ENROLMENTS)?;
    reader.read_exams_and_enrolments(&enrolments)?;
    if let Some(table) = reader.book.take(&PERIODS)? {
        reader.read_periods(&table)?;
    }
    if let Some(table) = reader.book.take(&ROOMS)? {
        reader.read_rooms(&table)?;
    }
    if let Some(table) = reader.book.take(&STUDENTS)? {
        reader.read_students(table)?;
    }
    enrolments.iter().try_for_each(|part| reader.check_lengths_beside(part))?;
    reader.problem.index_students(reader.problem.exams.len() / EXAMS_PER_LARGE_EXAM);
    if let Some(table) = reader.book.take(&RULES)? {
        reader.read_rules(&table)?;
    }
    let Reader { mut book, problem, .. } = reader;
    book.close(&UNREAD_TABLES)?;
    let mut unattended = problem.exams.iter().filter(|exam| exam.students.is_empty());
    if let Some(first) = unattended.next() {
        let count = 1 + unattended.count();
        let remark = format!("Exams with no enrolment: {count}, the first being {}.", first.name);
        book.account.remarks.push(remark);
    }
    let has_extra_time = |&student: &u32| problem.students[student as usize].has_extra_time();
    let unmeasured = |exam: &&Exam| exam.minutes == 0 && exam.students.iter().any(has_extra_time);
    let count = problem.exams.iter().filter(unmeasured).count();
    if count > 0 {
        let remark = format!("Exams with no length, to which extra time cannot be added: {count}.");
        book.account.remarks.push(remark);
    }
    Ok(Input { problem, book })
}

impl Reader {
    fn read_settings(&mut self, settings: &Settings) -> Result<()> {
        for cost in Cost::adjustable() {
            if let Some(cell) = settings.value(cost.name())? {
                self.problem.weights[cost] = cell.required(cell.integer(0..=Cost::MAX_WEIGHT)?)?;
            }
        }
        self.problem.title = settings.value("title")?.map(|cell| cell.text.to_owned());
        if let Some(cell) = settings.value("time zone")? {
            self.problem.time_zone = cell.parse(time_zone)?;
        }
        Ok(())
    }

    fn read_exams_and_enrolments(&mut self, parts: &[Table]) -> Result<()> {
        let mut listed = self.book.take(&EXAMS)?;
        if let Some(table) = &mut listed {
            let cells = parts[0].places(&EXAM).flat_map(|place| parts[0].sample(place));
            let used: Vec<String> = cells
                .flat_map(|text| items(text, &[';', ',']).chain([text]))
                .map(str::to_owned)
                .collect();
            let used = Names::of("exam", used.iter());
            table.prefer_known(&ONE_EXAM, |name| used.get(name).is_some());
            table.rows().try_for_each(|row| self.read_exam(row))?;
        }
        let exams = std::mem::replace(&mut self.exams, Names::new("exam", 0));
        let enrolments = Enrolments::read(parts, exams)?;
        enrolments.account_for(self.book.account.add_parts(parts), &parts[0]);
        if let Some(table) = &listed {
            self.book.account.add(table);
        }
        let Enrolments { students, exams, taken, .. } = enrolments;
        self.book
            .account
            .remarks
            .extend(exams.remark().into_iter().chain(students.discreet_remark()));
        for exam in self.problem.exams.len()..exams.len() {
            self.problem
                .exams
                .push(Exam { name: exams.spelling(exam).to_owned(), ..Exam::default() });
        }
        let student = |(index, exams)| Student {
            name: students.spelling(index).to_owned(),
            exams,
            ..Student::default()
        };
        self.problem.students = taken.into_iter().enumerate().map(student).collect();
        self.exams = exams;
        self.students = students;
        Ok(())
    }

    fn read_exam(&mut self, row: Row) -> Result<()> {
        self.exams.add(row.get(&ONE_EXAM))?;
        self.problem.exams.push(Exam {
            name: row.get(&ONE_EXAM).text.to_owned(),
            title: row.get(&TITLE).text.to_owned(),
            minutes: row.get(&MINUTES).minutes()?.unwrap_or(0),
            ..Exam::default()
        });
        Ok(())
    }

    fn read_periods(&mut self, table: &Table) -> Result<()> {
        let periods = read_periods(table)?;
        self.periods = Names::of("period", periods.iter().map(|period| &period.name));
        self.problem.set_periods(periods);
        self.book.account.add(table);
        Ok(())
    }

    /// Without a table, periods are numbered from 1 once it is known how many there are.
    pub fn period(&self, cell: Cell) -> Result<usize> {
        match cell.text.parse::<usize>() {
            Ok(number @ 1..=MAX_PERIODS) if self.problem.periods.is_empty() => Ok(number - 1),
            _ => self.periods.find(cell),
        }
    }

    /// Commas part them too, unless they belong to a name.
    fn listed_periods(&self, cell: Cell) -> Result<Vec<usize>> {
        let mut periods = vec![];
        for item in items(cell.text, &[';', '\n']) {
            let separators: &[char] = if self.periods.get(item).is_some() { &[] } else { &[','] };
            for name in items(item, separators) {
                periods.push(self.period(cell.part(name))?);
            }
        }
        Ok(periods)
    }

    fn read_rooms(&mut self, table: &Table) -> Result<()> {
        for row in table.rows() {
            self.rooms.add(row.get(&ROOM))?;
            let count = |column| row.get(column).required(row.get(column).integer(0..=MAX_SEATS)?);
            let seats = if table.has(&SEATS) {
                count(&SEATS)?
            } else {
                (count(&ROWS)? * count(&PER_ROW)?).min(MAX_SEATS)
            };
            let group = row.get(&GROUP);
            let group = if group.is_empty() { 0 } else { 1 + self.groups.get_or_add(group)? };
            let closures = row.each(&UNAVAILABLE).map(|cell| self.listed_periods(cell));
            self.problem.rooms.push(Room {
                name: row.get(&ROOM).text.to_owned(),
                seats: seats as u32,
                penalty: row.get(&PENALTY).integer(0..=MAX_PENALTY)?.unwrap_or(0),
                group,
                unavailable: closures.collect::<Result<Vec<_>>>()?.concat(),
            });
        }
        ensure!(!self.problem.rooms.is_empty(), "{} has no rooms", table.name());
        self.problem.groups = self.groups.len();
        let seats = self.problem.rooms.iter().map(|room| room.seats as usize).sum();
        self.book.account.add(table).count(seats, "seat");
        Ok(())
    }

    fn read_students(&mut self, mut table: Table) -> Result<()> {
        table.prefer_known(&ONE_STUDENT, |name| self.students.get(name).is_some());
        let mut is_listed = vec![false; self.students.len()];
        let mut strangers = vec![];
        for row in table.rows() {
            let cell = row.get(&ONE_STUDENT);
            let extra = read_extra_time(row.get(&EXTRA_TIME))?;
            let Some(place) = self.students.get(cell.name()?) else {
                strangers.push(cell);
                continue;
            };
            let twice = || cell.error(format!("the student {:.60?} is listed twice", cell.text));
            ensure!(!std::mem::replace(&mut is_listed[place], true), twice());
            let student = &mut self.problem.students[place];
            if !row.get(&GROUP).is_empty() && !self.problem.rooms.is_empty() {
                student.group = 1 + self.groups.find(row.get(&GROUP))?;
            }
            student.extra_percent = extra.percent;
            student.extra_minutes = extra.minutes;
        }
        if let Some(first) = strangers.first() {
            if strangers.len() == table.row_count() && (table.has(&GROUP) || table.has(&EXTRA_TIME))
            {
                let doubt =
                    "none of these students has an enrolment, so their arrangements would be lost";
                let doubt = format!("{doubt}: name them as the enrolments do");
                return Err(first.ask(doubt, [table.choice(Topic::Table, "students=none")]));
            }
            self.book
                .account
                .remarks
                .push(format!("The first student with no enrolment is at {}.", first.address()));
        }
        self.book.account.add(&table).leave_out(strangers.len(), "with no enrolment");
        Ok(())
    }

    /// Lengths and extra time have tables of their own, and matter if periods have a length or
    /// a time.
    fn check_lengths_beside(&self, enrolments: &Table) -> Result<()> {
        let Problem { periods, exams, students, .. } = &self.problem;
        let is_given = |home: &str| match home {
            "exams" => exams.iter().any(|exam| exam.minutes > 0),
            _ => students.iter().any(Student::has_extra_time),
        };
        for (headings, home) in &LENGTHS_IN_ENROLMENTS {
            if let Some(&place) = enrolments.headed(headings).first()
                && periods
                    .iter()
                    .any(|period| period.minutes.is_some() || period.begins().is_some())
                && !is_given(home)
            {
                let doubt = format!(
                    "{:?} is not read here: give it in a table of {home}. Going on without it may change the answer",
                    enrolments.label(place)
                );
                return Err(enrolments.ask(place, doubt, [enrolments.ignore(place)]));
            }
        }
        Ok(())
    }
}
