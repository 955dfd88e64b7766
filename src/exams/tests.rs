use chrono::{NaiveDate, NaiveTime};
use csp::Status;
use fastrand::Rng;

use super::check::check;
use super::home::Home;
use super::problem::*;
use super::search::{Clashes, Graph, Starter, anneal};
use super::solve::{Job, Solved};
use super::weights::ByCost;
use crate::limits::Limits;

/// Every rule, groups, extra time, closed rooms, and periods that overlap.
fn random_session(rng: &mut Rng, exams: usize, periods: usize, students: usize) -> Problem {
    let mut problem =
        Problem { weights: ByCost::default_weights(), groups: 1, ..Problem::default() };
    let period = |index: usize| Period {
        name: index.to_string(),
        date: NaiveDate::from_ymd_opt(2027, 5, rng.u32(3..=3 + periods as u32 / 4)),
        start: NaiveTime::from_hms_opt(rng.u32(8..20), 0, 0),
        minutes: Some(60 * rng.u32(1..=3)),
        penalty: rng.i64(0..3),
        ..Period::default()
    };
    let mut list: Vec<Period> = (0..periods).map(period).collect();
    list.sort_by_key(Period::begins);
    problem.set_periods(list);
    problem.exams = (0..exams)
        .map(|index| Exam {
            name: format!("E{index}"),
            minutes: [45, 60, 60, 100][rng.usize(..4)],
            ..Exam::default()
        })
        .collect();
    let room = |index: usize| {
        let (seats, unavailable) =
            (rng.u32(1..=students.min(8) as u32), vec![rng.usize(..2 * periods)]);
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
        extra_percent: [25.0, 0.0, 0.0, 0.0][rng.usize(..4)],
        extra_minutes: 0,
    };
    problem.students = (0..students).map(student).collect();
    problem.index_students(1);
    for line in 0..rng.usize(..exams) {
        let (exam, period) = (rng.usize(..exams), rng.usize(..periods));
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

fn brute_force(problem: &Problem, timetable: &mut Timetable) -> Option<i64> {
    let Some(exam) = problem.exams.get(timetable.len()) else {
        let verdict = check(problem, timetable);
        return verdict.faults.is_empty().then_some(verdict.cost);
    };
    let size = |group| {
        exam.sittings.iter().find(|sitting| sitting.0 == group).map_or(0, |sitting| sitting.1)
    };
    let choices = (0..problem.periods.len())
        .flat_map(|period| (0..=size(0)).map(move |first| (period, first)));
    let cost = |(period, first)| {
        let seats = [(0, first), (1, size(0) - first), (2, size(1))]
            .into_iter()
            .filter(|share| share.1 > 0)
            .collect();
        timetable.push(Placement { period, seats });
        let cost = brute_force(problem, timetable);
        timetable.pop();
        cost
    };
    choices.filter_map(cost).min()
}

fn solve(problem: &Problem, earlier: &[Option<Home>], work: Option<u64>) -> Solved {
    Job { problem, earlier, limits: &Limits { work, ..Limits::default() }, report: &|_| {} }
        .solve(None)
        .unwrap()
}

#[test]
fn tiny_sessions_match_brute_force() {
    let (mut possible, mut explained, mut annealed) = (0, 0, 0);
    for seed in 0..150 {
        let problem = random_session(&mut Rng::with_seed(seed), 3 + seed as usize % 2, 4, 3);
        let (optimum, solved) = (brute_force(&problem, &mut vec![]), solve(&problem, &[], None));
        let status = if optimum.is_some() { Status::Optimal } else { Status::Infeasible };
        assert_eq!(
            (solved.summary.status, solved.summary.objective),
            (status, optimum),
            "{problem:#?}"
        );
        possible += usize::from(optimum.is_some());
        if let Some(obstacle) = solved.obstacle {
            let rules = obstacle.rules().map(|rule| problem.rules[rule].clone()).collect();
            assert_eq!(
                brute_force(&Problem { rules, ..problem }, &mut vec![]),
                None,
                "{obstacle:?}"
            );
            explained += usize::from(obstacle.rules().next().is_some());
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
    let (graph, limits) = (
        Graph::new(problem, &problem.shared_students(), Clashes::Forbidden, &[]).unwrap(),
        Limits::default(),
    );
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
