//! The plain checker for timetables. It shares no logic with any search.

use std::collections::{BTreeMap, BTreeSet};

use super::problem::{Placement, Problem, Rule, RuleKind};
use super::weights::{ByCost, Cost};
use crate::report::counted;

/// A hard rule that is broken. Its words name no student.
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
    /// By room and period: each exam there, with its students.
    occupants: BTreeMap<(usize, usize), Vec<(usize, u32)>>,
    verdict: Verdict,
}

pub fn check(problem: &Problem, timetable: &[Placement]) -> Verdict {
    let mut checker =
        Checker { problem, timetable, occupants: BTreeMap::new(), verdict: Verdict::default() };
    checker.check_students();
    (0..timetable.len()).for_each(|exam| checker.check_exam(exam));
    checker.check_rooms();
    for rule in &problem.rules {
        if !checker.is_kept(rule) {
            checker.fault(
                format!("a rule is broken: {}", problem.rule_in_words(rule)),
                vec![rule.exam],
            );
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
        let (problem, mut clashes) = (self.problem, BTreeMap::<[usize; 2], Vec<usize>>::new());
        for (index, student) in problem.students.iter().enumerate() {
            let sat: Vec<(usize, usize)> = student
                .exams
                .iter()
                .map(|&e| (e as usize, self.timetable[e as usize].period))
                .collect();
            let mut own = ByCost::default();
            for (place, &(exam, period)) in sat.iter().enumerate() {
                for &(other, other_period) in &sat[..place] {
                    if problem.periods[period].overlaps(&problem.periods[other_period]) {
                        clashes.entry([other, exam]).or_default().push(index);
                    }
                    problem
                        .closeness(period, other_period)
                        .into_iter()
                        .for_each(|cost| own[cost] += 1);
                    own[Cost::Spread] += problem.spread(period, other_period);
                }
                let date = problem.periods[period].date;
                let earlier_that_day =
                    sat[..place].iter().filter(|other| problem.periods[other.1].date == date);
                own[Cost::ThreeInADay] +=
                    i64::from(date.is_some() && earlier_that_day.count() == 2);
            }
            for cost in Cost::all() {
                self.verdict.occurrences[cost] += own[cost];
                self.verdict.students[cost] += own[cost].min(1);
            }
        }
        for (exams, students) in clashes {
            let [first, second] = exams.map(|exam| &problem.exams[exam].name);
            let period = &problem.periods[self.timetable[exams[0]].period].name;
            let words = format!(
                "{first} and {second} clash in period {period}, for {}",
                counted(students.len(), "student")
            );
            self.verdict.faults.push(Fault { words, exams: exams.into(), students });
        }
    }

    fn check_exam(&mut self, index: usize) {
        let (problem, Placement { period: place, seats }) = (self.problem, &self.timetable[index]);
        let (exam, period) = (&problem.exams[index], &problem.periods[*place]);
        if let Some(minutes) = period.minutes.filter(|&minutes| exam.minutes_needed > minutes) {
            let why = if exam.minutes_needed > exam.minutes { " with extra time" } else { "" };
            self.fault(
                format!(
                    "{} needs {} minutes{why}, but period {} has {minutes}",
                    exam.name, exam.minutes_needed, period.name
                ),
                vec![index],
            );
        }
        self.verdict.occurrences[Cost::Period] += period.penalty;
        self.verdict.occurrences[Cost::LargeLate] += i64::from(problem.is_late(index, *place));
        // By group: the students, the seats and the rooms.
        let mut groups: BTreeMap<usize, [u64; 3]> =
            exam.sittings.iter().map(|&(group, size)| (group, [size.into(), 0, 0])).collect();
        for &(room, count) in seats {
            let [_, placed, rooms] = groups.entry(problem.rooms[room].group).or_default();
            (*placed, *rooms) = (*placed + u64::from(count), *rooms + 1);
            self.verdict.occurrences[Cost::Room] += problem.rooms[room].penalty;
            self.occupants.entry((room, *place)).or_default().push((index, count));
            if problem.rooms[room].unavailable.contains(place) {
                self.fault(
                    format!(
                        "{} is in {}, which is unavailable in period {}",
                        exam.name, problem.rooms[room].name, period.name
                    ),
                    vec![index],
                );
            }
        }
        for (group, [size, placed, rooms]) in groups {
            self.verdict.occurrences[Cost::Split] += rooms.saturating_sub(1) as i64;
            if placed != size {
                let students = counted(size as usize, "student") + &problem.group_in_words(group);
                self.fault(
                    format!(
                        "{} has {students}, but {} for them",
                        exam.name,
                        counted(placed as usize, "seat")
                    ),
                    vec![index],
                );
            } else if !problem.can_split() && rooms != 1 {
                self.fault(format!("{} must have exactly one room", exam.name), vec![index]);
            }
        }
    }

    /// The exams in a room during any period that passes the test.
    fn in_room(&self, room: usize, test: impl Fn(usize) -> bool) -> Vec<(usize, u32)> {
        let held =
            self.occupants.range((room, 0)..(room + 1, 0)).filter(|((_, period), _)| test(*period));
        held.flat_map(|(_, exams)| exams.iter().copied()).collect()
    }

    fn check_rooms(&mut self) {
        let problem = self.problem;
        for ((room, period), exams) in self.occupants.clone() {
            let lengths: BTreeSet<u32> =
                exams.iter().map(|&(exam, _)| problem.exams[exam].minutes).collect();
            self.verdict.occurrences[Cost::MixedDurations] += lengths.len() as i64 - 1;
            // A room is at its fullest when some period begins.
            let present = self.in_room(room, |other| {
                other <= period && problem.periods[other].overlaps(&problem.periods[period])
            });
            let (load, room) = (
                present.iter().map(|&(_, count)| u64::from(count)).sum::<u64>(),
                &problem.rooms[room],
            );
            if load > room.seats.into() {
                let words = format!(
                    "{} has {}, but {load} students in period {}",
                    room.name,
                    counted(room.seats as usize, "seat"),
                    problem.periods[period].name
                );
                self.fault(words, present.iter().map(|&(exam, _)| exam).collect());
            }
        }
    }

    fn is_kept(&self, rule: &Rule) -> bool {
        let (problem, Placement { period: place, seats }) =
            (self.problem, &self.timetable[rule.exam]);
        let (own, period_of) =
            (&problem.periods[*place], |exam: usize| &problem.periods[self.timetable[exam].period]);
        match &rule.kind {
            RuleKind::Together(other) => *place == self.timetable[*other].period,
            RuleKind::Apart(other) => !own.overlaps(period_of(*other)),
            RuleKind::Before(other) => own.rank < period_of(*other).rank,
            RuleKind::InPeriod(period) => place == period,
            RuleKind::NotInPeriod(period) => place != period,
            RuleKind::ByPeriod(period) => own.rank <= problem.periods[*period].rank,
            RuleKind::InRooms(rooms) => seats.iter().all(|(room, _)| {
                rooms.contains(room) || problem.rooms[*room].group != problem.rooms[rooms[0]].group
            }),
            RuleKind::Alone => seats.iter().all(|&(room, _)| {
                self.in_room(room, |other| own.overlaps(&problem.periods[other])).len() == 1
            }),
        }
    }
}
