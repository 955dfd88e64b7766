use chrono::{NaiveDate, NaiveTime};
use csp::Status;
use fastrand::Rng;

use super::changes::Changes;
use super::check::check;
use super::draft::{Draft, SavedExam, Share};
use super::home::Home;
use super::model::Demand;
use super::problem::*;
use super::search::{Clashes, Graph, Starter, anneal};
use super::solve::{Job, Solved};
use super::weights::ByCost;
use crate::apps::limits::Limits;

/// Every rule, groups, extra time, closed rooms, periods that overlap, and missing lengths.
fn random_session(rng: &mut Rng, exams: usize, periods: usize, students: usize) -> Problem {
    let mut problem =
        Problem { weights: ByCost::default_weights(), groups: 1, ..Problem::default() };
    let period = |index: usize| Period {
        name: index.to_string(),
        date: NaiveDate::from_ymd_opt(2027, 5, rng.u32(3..=3 + periods as u32 / 4)),
        start: NaiveTime::from_hms_opt(rng.u32(8..10 + periods as u32 / 2), 30 * rng.u32(..2), 0),
        minutes: [None, None, None, Some(60), Some(120), Some(180)][rng.usize(..6)],
        penalty: rng.i64(0..3),
        ..Period::default()
    };
    let mut list: Vec<Period> = (0..periods).map(period).collect();
    list.sort_by_key(Period::begins);
    problem.set_periods(list);
    problem.exams = (0..exams)
        .map(|index| Exam {
            name: format!("E{index}"),
            minutes: [0, 45, 60, 60, 100][rng.usize(..5)],
            ..Exam::default()
        })
        .collect();
    let room = |index: usize| {
        let seats = rng.u32(1..=students.min(8) as u32);
        let unavailable = vec![rng.usize(..2 * periods)];
        Room {
            name: format!("R{index}"),
            seats,
            penalty: rng.i64(0..4),
            group: index / 2,
            unavailable,
        }
    };
    problem.rooms = (0..3).map(room).collect();
    let student = |index: usize| Student {
        name: format!("S{index}"),
        exams: (0..rng.usize(1..=3)).map(|_| rng.u32(..exams as u32)).collect(),
        group: usize::from(rng.usize(..6) == 0),
        extra_percent: [25.0, 100.0, 0.0, 0.0][rng.usize(..4)],
        extra_minutes: 0,
    };
    problem.students = (0..students).map(student).collect();
    problem.index_students(1);
    for line in 0..rng.usize(..exams) {
        let exam = rng.usize(..exams);
        let period = rng.usize(..periods);
        let other = (exam + rng.usize(1..exams)) % exams;
        let kinds = [
            RuleKind::Together(other),
            RuleKind::Apart(other),
            RuleKind::Before(other),
            RuleKind::InPeriod(period),
            RuleKind::NotInPeriod(period),
            RuleKind::ByPeriod(period),
            RuleKind::InRooms(vec![rng.usize(..2)]),
            RuleKind::Alone,
        ];
        problem.rules.push(Rule { exam, kind: rng.choice(kinds).unwrap(), lines: vec![line] });
    }
    problem
}

/// Every timetable that completes this one, valid or not.
fn each_timetable(
    problem: &Problem,
    timetable: &mut Timetable,
    visit: &mut impl FnMut(&Timetable),
) {
    let Some(exam) = problem.exams.get(timetable.len()) else { return visit(timetable) };
    let size = |group| {
        exam.sittings.iter().find(|sitting| sitting.0 == group).map_or(0, |sitting| sitting.1)
    };
    for period in 0..problem.periods.len() {
        for first in 0..=size(0) {
            let shares = [(0, first), (1, size(0) - first), (2, size(1))];
            let seats = shares.into_iter().filter(|share| share.1 > 0).collect();
            timetable.push(Placement { period, seats });
            each_timetable(problem, timetable, visit);
            timetable.pop();
        }
    }
}

/// The least measure of any valid timetable, given its cost.
fn least<T: Ord>(problem: &Problem, measure: impl Fn(&Timetable, i64) -> T) -> Option<T> {
    let mut measures = vec![];
    each_timetable(problem, &mut vec![], &mut |timetable| {
        let verdict = check(problem, timetable);
        measures.extend(verdict.faults.is_empty().then(|| measure(timetable, verdict.cost)));
    });
    measures.into_iter().min()
}

fn brute_force(problem: &Problem) -> Option<i64> {
    least(problem, |_, cost| cost)
}

/// Without the rules, closures and limits on seats that a conflict does not name.
fn only_with(demands: &[Demand], mut problem: Problem) -> Problem {
    let rules = std::mem::take(&mut problem.rules).into_iter().enumerate();
    let named = rules.filter(|(index, _)| demands.contains(&Demand::Rule(*index)));
    problem.rules = named.map(|(_, rule)| rule).collect();
    for (index, room) in problem.rooms.iter_mut().enumerate() {
        if !demands.contains(&Demand::Unavailable(index)) {
            room.unavailable.clear();
        }
        if !demands.contains(&Demand::Seats(index)) && !demands.contains(&Demand::Pool(room.group))
        {
            room.seats = 100;
        }
    }
    problem
}

fn solve(problem: &Problem, earlier: &[Option<Home>], work: Option<u64>) -> Solved {
    Job { problem, earlier, limits: &Limits { work, ..Limits::default() }, report: &|_| {} }
        .solve(None)
        .unwrap()
}

#[test]
fn tiny_sessions_match_brute_force() {
    let mut possible = 0;
    let mut explained = 0;
    let mut annealed = 0;
    for seed in crate::seeds(150) {
        let problem = random_session(&mut Rng::with_seed(seed), 3 + seed as usize % 2, 4, 3);
        let optimum = brute_force(&problem);
        let solved = solve(&problem, &[], None);
        let status = if optimum.is_some() { Status::Optimal } else { Status::Infeasible };
        assert_eq!(
            (solved.summary.status, solved.summary.objective),
            (status, optimum),
            "{problem:#?}"
        );
        possible += usize::from(optimum.is_some());
        if let Some(conflict) = solved.conflict {
            if !conflict.demands.is_empty() {
                let core = only_with(&conflict.demands, problem);
                assert_eq!(brute_force(&core), None, "{conflict:?}");
                explained += 1;
            }
        } else {
            annealed += usize::from(anneal_alone(&problem, 100_000) == optimum);
        }
    }
    assert!(
        possible > 40 && explained > 10 && annealed >= possible * 9 / 10,
        "{possible}, {explained}, {annealed}"
    );
}

/// The cost that local search reaches without the engine, which must keep to every hard rule.
fn anneal_alone(problem: &Problem, moves: u64) -> Option<i64> {
    let graph = Graph::new(problem, &problem.shared_students(), Clashes::Forbidden, &[]).unwrap();
    let limits = Limits::default();
    let mut starter = Starter::new(&graph, &[], 0);
    starter.run(2000, &limits).then(|| {
        assert_eq!(starter.state.cost(), check(problem, &starter.state.timetable()).cost);
        let verdict = check(problem, &anneal(starter.state, moves, &limits, &|_| {}).0);
        assert!(verdict.faults.is_empty(), "{verdict:?}: {problem:#?}");
        verdict.cost
    })
}

#[test]
fn local_search_keeps_every_rule_in_larger_sessions() {
    let solved = (0..100).filter_map(|seed| {
        anneal_alone(&random_session(&mut Rng::with_seed(seed), 14, 16, 14), 30_000)
    });
    assert!(solved.count() > 20);
}

#[test]
fn planning_again_changes_nothing_that_is_valid() {
    let mut valid = 0;
    for seed in 0..30 {
        let problem = random_session(&mut Rng::with_seed(seed), 14, 16, 14);
        let first = solve(&problem, &[], Some(3000));
        if first.verdict.faults.is_empty() {
            let earlier: Vec<_> =
                first.timetable.iter().map(|own| Some(own.clone().into())).collect();
            assert_eq!(solve(&problem, &earlier, Some(50_000)).timetable, first.timetable);
            valid += 1;
        }
    }
    assert!(valid > 5);
}

/// Goes through the clock, where the checker compares starts and ends.
#[test]
fn clashes_are_those_of_each_students_own_minutes() {
    let mut outcomes = [0; 2];
    for seed in crate::seeds(300) {
        let rng = &mut Rng::with_seed(seed);
        let problem = random_session(rng, 4, 6, 3);
        let placement = |_| Placement { period: rng.usize(..6), ..Placement::default() };
        let timetable: Timetable = problem.exams.iter().map(placement).collect();
        let faults = check(&problem, &timetable).faults;
        for (index, student) in problem.students.iter().enumerate() {
            let minutes = student.exams.iter().flat_map(|&exam| {
                let period = &problem.periods[timetable[exam as usize].period];
                let own = student.minutes_for(&problem.exams[exam as usize]);
                let length = if own == 0 { period.timing.minutes } else { own };
                (0..length).map(|minute| period.timing.start + i64::from(minute))
            });
            let mut busy = std::collections::HashSet::new();
            let has_clash = !minutes.into_iter().all(|minute| busy.insert(minute));
            assert_eq!(faults.iter().any(|fault| fault.students.contains(&index)), has_clash);
            outcomes[usize::from(has_clash)] += 1;
        }
    }
    assert!(outcomes.iter().all(|&count| count > 100), "{outcomes:?}");
}

/// As a staff's file would give it.
fn saved(problem: &Problem, solved: &Solved) -> Draft {
    let exam = |(exam, placement): (usize, &Placement)| {
        let rooms = &solved.seating[exam];
        let share = |&(room, seats): &(usize, u32)| Share {
            room_name: problem.rooms[room].name.clone(),
            room: Some(room),
            seats,
            students: (0..rooms.len()).filter(|&place| rooms[place] == Some(room)).collect(),
            leavers: vec![],
        };
        Some(SavedExam {
            name: problem.exams[exam].name.clone(),
            when: problem.periods[placement.period].when(),
            period: Some(placement.period),
            stand_in: None,
            minutes: None,
            shares: placement.seats.iter().map(share).collect(),
        })
    };
    Draft { exams: solved.timetable.iter().enumerate().map(exam).collect(), ..Draft::default() }
}

/// A late entrant, a room that closes, or one that shrinks.
fn disturb(problem: &mut Problem, timetable: &Timetable, rng: &mut Rng) {
    let room = rng.usize(..2);
    match rng.usize(..3) {
        0 => problem.rooms[room].unavailable.push(rng.choice(timetable).unwrap().period),
        1 => problem.rooms[room].seats -= 1,
        _ => {
            let exams = (0..2).map(|_| rng.u32(..timetable.len() as u32)).collect();
            problem.students.push(Student { name: "A".into(), exams, ..Student::default() });
            problem.exams.iter_mut().for_each(|exam| exam.students.clear());
            problem.index_students(1);
        }
    }
}

#[test]
fn planning_again_changes_the_least_and_lists_all_of_it() {
    let mut moved = 0;
    let mut reseated = 0;
    for seed in crate::seeds(250) {
        let rng = &mut Rng::with_seed(seed);
        let mut problem = random_session(rng, 3, 4, 4);
        let first = solve(&problem, &[], Some(1));
        if !first.verdict.faults.is_empty() {
            continue;
        }
        let draft = saved(&problem, &first);
        disturb(&mut problem, &first.timetable, rng);
        // The exams that move, and the earlier students who cannot keep both time and room.
        let distance = |timetable: &Timetable, _| {
            let mut exams = 0;
            let mut students = 0;
            for (old, new) in first.timetable.iter().zip(timetable) {
                let has_moved =
                    problem.periods[old.period].begins() != problem.periods[new.period].begins();
                exams += usize::from(has_moved);
                for &(room, count) in &old.seats {
                    let kept = new.seats.iter().find(|share| share.0 == room && !has_moved);
                    students += count.saturating_sub(kept.map_or(0, |share| share.1)) as usize;
                }
            }
            (exams, students)
        };
        let second = solve(&problem, &draft.homes(&problem), Some(20_000));
        let found = second.verdict.faults.is_empty().then(|| distance(&second.timetable, 0));
        assert_eq!(found, least(&problem, distance), "{seed}");
        let Some(found) = found else { continue };
        let mut listed = (0, 0);
        for change in Changes::new(&problem, &draft, &second).changed {
            let before = first.seating[change.exam].len();
            listed.0 += usize::from(change.has_new_time);
            listed.1 += if change.has_new_time { before } else { change.reseated.len() };
            assert_eq!(before + change.joined.len(), second.seating[change.exam].len());
        }
        assert_eq!(listed, found, "{seed}");
        moved += found.0;
        reseated += usize::from(found.0 == 0 && found.1 > 0);
    }
    assert!(moved > 5 && reseated > 5, "{moved}, {reseated}");
}
