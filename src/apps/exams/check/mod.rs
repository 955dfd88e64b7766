//! The plain checker for timetables. It works from the tables as they were read, and shares no
//! logic with the search or the model.

mod clock;
mod rooms;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::problem::{Placement, Problem, Rule, RuleKind};
use super::weights::{ByCost, Cost};
use crate::io::report::counted;
use clock::{Clock, Span, minutes_allowed, overlap};
use rooms::Booking;
pub use rooms::check_seating;

/// A hard rule that is broken. Its words name no student or group.
#[derive(Debug)]
pub struct Fault {
    pub words: String,
    pub exams: Vec<usize>,
    pub students: Vec<usize>,
}

#[derive(Debug, Default)]
pub struct Verdict {
    pub faults: Vec<Fault>,
    /// How often each kind of cost arises, and how many students have it at least once.
    pub occurrences: ByCost,
    pub students: ByCost,
    pub cost: i64,
}

struct Checker<'a> {
    problem: &'a Problem,
    timetable: &'a [Placement],
    clock: Clock<'a>,
    /// By exam: until its last student ends.
    spans: Vec<Span>,
    /// By room.
    bookings: Vec<Vec<Booking>>,
    verdict: Verdict,
}

/// One student in one exam.
struct Sitting {
    exam: usize,
    period: usize,
    span: Span,
}

pub fn check(problem: &Problem, timetable: &[Placement]) -> Verdict {
    let mut checker = Checker {
        problem,
        timetable,
        clock: Clock::new(problem),
        spans: vec![],
        bookings: problem.rooms.iter().map(|_| vec![]).collect(),
        verdict: Verdict::default(),
    };
    checker.check_students();
    for exam in 0..timetable.len() {
        checker.check_length(exam);
        if !problem.rooms.is_empty() {
            checker.check_seats(exam);
        }
    }
    (0..problem.rooms.len()).for_each(|room| checker.check_room(room));
    checker.count_period_costs();
    for rule in &problem.rules {
        if !checker.is_kept(rule) {
            let words = format!("a rule is broken: {}", problem.rule_in_words(rule));
            checker.fault(words, vec![rule.exam]);
        }
    }
    let mut verdict = checker.verdict;
    verdict.cost = Cost::all().map(|cost| verdict.occurrences[cost] * problem.weights[cost]).sum();
    verdict
}

impl Checker<'_> {
    fn fault(&mut self, words: String, exams: Vec<usize>) {
        self.verdict.faults.push(Fault { words, exams, students: vec![] });
    }

    fn check_students(&mut self) {
        let problem = self.problem;
        let mut clashes = BTreeMap::<[usize; 2], Vec<usize>>::new();
        for (index, student) in problem.students.iter().enumerate() {
            let sitting = |&exam: &u32| {
                let exam = exam as usize;
                let period = self.timetable[exam].period;
                let minutes = minutes_allowed(student, &problem.exams[exam]);
                Sitting { exam, period, span: self.clock.sitting(period, minutes) }
            };
            let mut sittings: Vec<Sitting> = student.exams.iter().map(sitting).collect();
            sittings.sort_by_key(|sitting| sitting.period);
            let mut own = ByCost::default();
            for (place, late) in sittings.iter().enumerate() {
                for early in &sittings[..place] {
                    if overlap(&early.span, &late.span) {
                        clashes.entry([early.exam, late.exam]).or_default().push(index);
                    } else {
                        let closeness = self.clock.closeness(early.period, late.period);
                        closeness.into_iter().for_each(|cost| own[cost] += 1);
                        let between = late.period - early.period - 1;
                        own[Cost::Spread] += problem.spread.get(between).unwrap_or(&0);
                    }
                }
            }
            let date = |sitting: &Sitting| problem.periods[sitting.period].date;
            let days = sittings.chunk_by(|a, b| date(a).is_some() && date(a) == date(b));
            own[Cost::ThreeInADay] = days.filter(|day| day.len() >= 3).count() as i64;
            for cost in Cost::all() {
                self.verdict.occurrences[cost] += own[cost];
                self.verdict.students[cost] += own[cost].min(1);
            }
        }
        for (exams, students) in clashes {
            let words =
                format!("{}, for {}", self.clash(exams), counted(students.len(), "student"));
            self.verdict.faults.push(Fault { words, exams: exams.into(), students });
        }
    }

    fn clash(&self, exams: [usize; 2]) -> String {
        let [first, second] = exams.map(|exam| &self.problem.exams[exam]);
        let [early, late] = exams.map(|exam| self.timetable[exam].period);
        let name = |period: usize| &self.problem.periods[period].name;
        if early == late {
            return format!("{} and {} clash in period {}", first.name, second.name, name(early));
        }
        let usual = self.clock.sitting(early, first.minutes.into());
        let why = if overlap(&usual, &self.clock.spans[late]) { "" } else { " with extra time" };
        format!(
            "{} in period {} and {} in period {} clash{why}",
            first.name,
            name(early),
            second.name,
            name(late)
        )
    }

    fn check_length(&mut self, index: usize) {
        let problem = self.problem;
        let exam = &problem.exams[index];
        let place = self.timetable[index].period;
        let students = exam.students.iter().map(|&student| &problem.students[student as usize]);
        let allowed = students.map(|student| minutes_allowed(student, exam));
        let needed = allowed.fold(exam.minutes.into(), i64::max);
        self.spans.push(self.clock.sitting(place, needed));
        let period = &problem.periods[place];
        if let Some(minutes) = period.minutes.filter(|&minutes| needed > minutes.into()) {
            let why = if needed > exam.minutes.into() { " with extra time" } else { "" };
            let words = format!(
                "{} needs {needed} minutes{why}, but period {} has {minutes}",
                exam.name, period.name
            );
            self.fault(words, vec![index]);
        }
    }

    fn count_period_costs(&mut self) {
        let problem = self.problem;
        let mut by_size: Vec<usize> = (0..self.timetable.len()).collect();
        by_size.sort_by_key(|&exam| Reverse(problem.exams[exam].students.len()));
        for (rank, exam) in by_size.into_iter().enumerate() {
            let period = self.timetable[exam].period;
            let periods_left = problem.periods.len() - period;
            let is_late = rank < problem.large_exams && periods_left <= problem.late_periods;
            self.verdict.occurrences[Cost::LargeLate] += i64::from(is_late);
            self.verdict.occurrences[Cost::Period] += problem.periods[period].penalty;
        }
    }

    fn is_kept(&self, rule: &Rule) -> bool {
        let rooms = &self.problem.rooms;
        let Placement { period, seats } = &self.timetable[rule.exam];
        let span = &self.spans[rule.exam];
        match &rule.kind {
            RuleKind::Together(other) => *period == self.timetable[*other].period,
            RuleKind::Apart(other) => !overlap(span, &self.spans[*other]),
            RuleKind::Before(other) => span.end <= self.spans[*other].start,
            RuleKind::InPeriod(wanted) => period == wanted,
            RuleKind::NotInPeriod(barred) => period != barred,
            RuleKind::ByPeriod(last) => span.start <= self.clock.spans[*last].start,
            RuleKind::InRooms(named) => seats.iter().all(|(room, _)| {
                named.contains(room) || rooms[*room].group != rooms[named[0]].group
            }),
            RuleKind::Alone => seats.iter().all(|&(room, _)| {
                let (own, others): (Vec<&Booking>, Vec<&Booking>) =
                    self.bookings[room].iter().partition(|booking| booking.exam == rule.exam);
                others.iter().all(|other| !overlap(&own[0].span, &other.span))
            }),
        }
    }
}
