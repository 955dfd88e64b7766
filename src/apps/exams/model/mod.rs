//! An exam session as a model on the engine.

mod costs;

use std::cell::RefCell;
use std::collections::BTreeSet;

use csp::{
    Condition, Expr, Model, Solution, Task, Var, all_of, any_of, cumulative, element, min, sum,
};

use rustc_hash::FxHashMap;

use super::clique::Shared;
use super::problem::times::{Length, Stage};
use super::problem::{Placement, Problem, Rule, RuleKind, Timetable};

/// Past these sizes, the model leaves things out.
const MAX_PAIRS: usize = 300_000;
const MAX_SEAT_VARIABLES: usize = 2000;

/// What each of the model's named rules stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Demand {
    Rule(usize),
    NoClash(usize, usize),
    Length(usize),
    /// The seats of one room, or the periods in which it is unavailable.
    Seats(usize),
    Unavailable(usize),
    /// The seats of all the rooms of a group.
    Pool(usize),
}

impl Demand {
    pub fn rule(self) -> Option<usize> {
        match self {
            Demand::Rule(rule) => Some(rule),
            Demand::NoClash(..)
            | Demand::Length(_)
            | Demand::Seats(_)
            | Demand::Unavailable(_)
            | Demand::Pool(_) => None,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// Only the exams that rules speak of.
    Rules,
    Session,
}

/// An exam's use of one room.
struct Seats {
    room: usize,
    count: Expr,
    is_used: Condition,
    var: Var,
    /// Until the last student of the room's group ends.
    length: Length,
    /// Each stretch of moments, with the most students who are writing in it.
    stretches: Vec<(Task, u32)>,
}

/// Unless it `is_exact`, the model is a relaxation: it can only prove that there is no timetable.
pub struct ExamModel<'a> {
    pub model: Model,
    pub demands: Vec<Demand>,
    pub is_exact: bool,
    problem: &'a Problem,
    periods: Vec<Var>,
    can_overlap: bool,
    /// By exam: its first moment.
    starts: Vec<Expr>,
    /// By exam and length: the number of moments. Each look-up is made once.
    durations: RefCell<FxHashMap<(usize, Vec<i64>), Expr>>,
    /// By room: whether its closures count. Only its `Demand::Unavailable` makes them.
    has_closures: Vec<Condition>,
    seats: Vec<Vec<Seats>>,
}

impl<'a> ExamModel<'a> {
    pub fn new(problem: &'a Problem, shared: &Shared, scope: Scope) -> Self {
        let mut model = Model::new();
        let periods = model.ints(problem.exams.len(), 0..problem.periods.len() as i64);
        let has_closures = problem.rooms.iter().map(|room| match room.unavailable[..] {
            [] => all_of(None::<Condition>),
            _ => model.int(0..=1).ge(1),
        });
        let has_closures = has_closures.collect();
        let mut this = ExamModel {
            model,
            demands: vec![],
            is_exact: false,
            problem,
            periods,
            can_overlap: problem.can_overlap(),
            starts: vec![],
            durations: RefCell::default(),
            has_closures,
            seats: vec![],
        };
        let start = |exam| this.of_period(exam, |p| problem.periods[p].timing.moment as i64);
        this.starts = (0..problem.exams.len()).map(start).collect();

        let ruled: BTreeSet<usize> = problem.rules.iter().flat_map(Rule::exams).collect();
        let is_whole =
            scope == Scope::Session && shared.iter().map(Vec::len).sum::<usize>() <= 2 * MAX_PAIRS;
        let included: BTreeSet<usize> =
            if is_whole { (0..problem.exams.len()).collect() } else { ruled };
        this.is_exact = is_whole && problem.exams.len() * problem.rooms.len() <= MAX_SEAT_VARIABLES;
        let lengths_beside: Vec<_> = (0..problem.exams.len())
            .map(|exam| this.can_overlap.then(|| problem.lengths_beside(exam)))
            .collect();
        let beside = |exam: usize, other: usize| {
            (exam, lengths_beside[exam].as_ref().map_or(Length::of(0), |length| length(other)))
        };
        for &exam in &included {
            for &(other, _) in shared[exam]
                .iter()
                .filter(|pair| pair.0 as usize > exam && included.contains(&(pair.0 as usize)))
            {
                this.demand(
                    Demand::NoClash(exam, other as usize),
                    this.apart(beside(exam, other as usize), beside(other as usize, exam)),
                );
            }
            this.demand(
                Demand::Length(exam),
                this.only_in(exam, |period| problem.periods[period].fits(&problem.exams[exam])),
            );
        }
        let room_rules = problem.rules.iter().filter(|rule| rule.is_about_rooms());
        let seated: BTreeSet<usize> = match this.is_exact {
            true => included.clone(),
            false => room_rules
                .map(|rule| rule.exam)
                .take(MAX_PAIRS / problem.rooms.len().max(1))
                .collect(),
        };
        for exam in 0..problem.exams.len() {
            let seats = if seated.contains(&exam) { this.add_seats(exam) } else { vec![] };
            this.seats.push(seats);
        }
        (0..problem.rooms.len()).for_each(|room| this.add_room(room));
        (0..=problem.groups).for_each(|group| this.add_pool(group, &included));
        // Each `alone` rule takes a clause for every other exam in every room.
        let mut affordable = MAX_PAIRS / (seated.len() * problem.rooms.len()).max(1);
        for (index, rule) in problem.rules.iter().enumerate() {
            if rule.kind == RuleKind::Alone && affordable == 0 {
                this.is_exact = false;
                continue;
            }
            affordable -= usize::from(rule.kind == RuleKind::Alone);
            this.demand(Demand::Rule(index), this.rule(rule));
        }
        this
    }

    fn demand(&mut self, demand: Demand, condition: Condition) {
        self.model.rule("", condition);
        self.demands.push(demand);
    }

    /// A number that depends on an exam's period. The usual tables need no look-up.
    fn of_period(&self, exam: usize, number: impl Fn(usize) -> i64) -> Expr {
        let table: Vec<i64> = (0..self.problem.periods.len()).map(number).collect();
        match table.first() {
            _ if table.iter().copied().eq(0..table.len() as i64) => self.periods[exam].into(),
            Some(&first) if table.iter().all(|&number| number == first) => first.into(),
            _ => element(table, self.periods[exam]),
        }
    }

    fn only_in(&self, exam: usize, is_allowed: impl Fn(usize) -> bool) -> Condition {
        all_of(
            (0..self.problem.periods.len())
                .filter(|&period| !is_allowed(period))
                .map(|period| self.periods[exam].ne(period as i64)),
        )
    }

    /// By period.
    fn moment_counts(&self, length: Length) -> Vec<i64> {
        let periods = 0..self.problem.periods.len();
        periods.map(|period| self.problem.moments_of(period, length).len() as i64).collect()
    }

    fn duration(&self, exam: usize, counts: Vec<i64>) -> Expr {
        let mut known = self.durations.borrow_mut();
        let look_up = |(_, counts): &(usize, Vec<i64>)| self.of_period(exam, |p| counts[p]);
        known.entry((exam, counts)).or_insert_with_key(look_up).clone()
    }

    /// The moments from an exam's start, for so long.
    fn task(&self, (exam, length): (usize, Length)) -> Task {
        let duration = if self.can_overlap {
            self.duration(exam, self.moment_counts(length))
        } else {
            1.into()
        };
        Task::new(self.starts[exam].clone(), duration)
    }

    /// Stages that end between the same moments in every period make one stretch.
    fn stretches(&self, exam: usize, stages: &[Stage]) -> Vec<(Task, u32)> {
        let mut stretches = vec![(self.task((exam, stages[0].length)), stages[0].students)];
        let stages_that_count = if self.can_overlap { stages } else { &[] };
        for [before, stage] in stages_that_count.array_windows() {
            let [passed, reached] = [before, stage].map(|stage| self.moment_counts(stage.length));
            if passed != reached {
                let counts = reached.iter().zip(passed).map(|(reached, passed)| reached - passed);
                let start = self.task((exam, before.length)).end();
                let duration = self.duration(exam, counts.collect());
                stretches.push((Task::new(start, duration), stage.students));
            }
        }
        stretches
    }

    fn apart(&self, first: (usize, Length), second: (usize, Length)) -> Condition {
        if !self.can_overlap {
            return self.periods[first.0].ne(self.periods[second.0]);
        }
        let [first, second] = [first, second].map(|exam| self.task(exam));
        first.before(&second) | second.before(&first)
    }

    fn add_seats(&mut self, exam: usize) -> Vec<Seats> {
        let mut all = vec![];
        for &(group, size) in &self.problem.exams[exam].sittings {
            // An exam that cannot be split is in a room or not.
            let (most, scale) = if self.problem.can_split() { (size, 1) } else { (1, size) };
            let rooms = (0..self.problem.rooms.len())
                .filter(|&room| self.problem.rooms[room].group == group);
            let stages = self.problem.stages(exam, group);
            let length = stages[stages.len() - 1].length;
            let stretches = self.stretches(exam, &stages);
            let vars: Vec<(usize, Var)> =
                rooms.map(|room| (room, self.model.int(0..=most.into()))).collect();
            self.model.require(sum(vars.iter().map(|pair| pair.1)).eq(i64::from(most)));
            all.extend(vars.into_iter().map(|(room, var)| Seats {
                room,
                count: var * i64::from(scale),
                is_used: var.ge(1),
                var,
                length,
                stretches: stretches.clone(),
            }));
        }
        all
    }

    /// Each exam that may use a room, with that use.
    fn users(&self, room: usize) -> impl Iterator<Item = (usize, &Seats)> {
        self.seats.iter().enumerate().filter_map(move |(exam, seats)| {
            Some((exam, seats.iter().find(|seats| seats.room == room)?))
        })
    }

    fn add_room(&mut self, room: usize) {
        let problem = self.problem;
        let loads = self.users(room).flat_map(|(_, seats)| {
            seats.stretches.iter().enumerate().map(|(place, (task, students))| match place {
                0 => (task, seats.count.clone()),
                _ => (task, min([seats.count.clone(), i64::from(*students).into()])),
            })
        });
        self.demand(Demand::Seats(room), cumulative(loads, i64::from(problem.rooms[room].seats)));
        let closed = BTreeSet::from_iter(problem.closed_moments(room));
        let when_open = |(exam, seats): (usize, &Seats)| {
            let is_open =
                |period| closed.range(problem.moments_of(period, seats.length)).next().is_none();
            seats.is_used.implies(self.only_in(exam, is_open))
        };
        let is_heeded = all_of(self.users(room).map(when_open)) & &self.has_closures[room];
        self.demand(Demand::Unavailable(room), is_heeded);
    }

    /// All the rooms of a group as one. The exact model needs this only to prove faster.
    fn add_pool(&mut self, group: usize, included: &BTreeSet<usize>) {
        let problem = self.problem;
        let mut loads: Vec<(Task, i64)> = vec![];
        for &exam in included {
            if problem.exams[exam].sittings.iter().any(|sitting| sitting.0 == group) {
                let stretches = self.stretches(exam, &problem.stages(exam, group));
                loads.extend(stretches.into_iter().map(|(task, students)| (task, students.into())));
            }
        }
        let mut seats = 0;
        for (index, room) in
            problem.rooms.iter().enumerate().filter(|(_, room)| room.group == group)
        {
            seats += i64::from(room.seats);
            for moment in BTreeSet::from_iter(problem.closed_moments(index)) {
                let closure = Task::new(moment as i64, 1).only_if(&self.has_closures[index]);
                loads.push((closure, room.seats.into()));
            }
        }
        self.demand(Demand::Pool(group), cumulative(loads, seats));
    }

    fn rule(&self, &Rule { exam, ref kind, lines: _ }: &Rule) -> Condition {
        let problem = self.problem;
        let start = |period: usize| problem.periods[period].timing.start;
        let whole = |exam: usize| (exam, problem.exams[exam].length());
        match *kind {
            RuleKind::Together(other) => self.periods[exam].eq(self.periods[other]),
            RuleKind::Apart(other) => self.apart(whole(exam), whole(other)),
            RuleKind::Before(other) => self.task(whole(exam)).end().le(self.starts[other].clone()),
            RuleKind::InPeriod(period) => self.periods[exam].eq(period as i64),
            RuleKind::NotInPeriod(period) => self.periods[exam].ne(period as i64),
            RuleKind::ByPeriod(last) => self.only_in(exam, |period| start(period) <= start(last)),
            RuleKind::InRooms(ref rooms) => {
                let is_barred = |seats: &&Seats| {
                    !rooms.contains(&seats.room)
                        && problem.rooms[seats.room].group == problem.rooms[rooms[0]].group
                };
                !any_of(self.seats[exam].iter().filter(is_barred).map(|seats| &seats.is_used))
            }
            RuleKind::Alone => all_of(self.seats[exam].iter().flat_map(|own| {
                let others = self.users(own.room).filter(|&(other, _)| other != exam);
                others.map(|(other, seats)| {
                    let apart = self.apart((exam, own.length), (other, seats.length));
                    !&own.is_used | !&seats.is_used | apart
                })
            })),
        }
    }

    pub fn assignment(&self, timetable: &[Placement]) -> Vec<(Var, i64)> {
        let mut values = vec![];
        for (exam, placement) in timetable.iter().enumerate() {
            values.push((self.periods[exam], placement.period as i64));
            for seats in &self.seats[exam] {
                let share = placement.seats.iter().find(|share| share.0 == seats.room);
                values.push((
                    seats.var,
                    share.map_or(
                        0,
                        |share| if self.problem.can_split() { share.1.into() } else { 1 },
                    ),
                ));
            }
        }
        values
    }

    pub fn timetable(&self, solution: &Solution) -> Timetable {
        let placement = |(&period, seats): (&Var, &Vec<Seats>)| {
            let used = seats.iter().filter(|seats| solution.holds(&seats.is_used));
            Placement {
                period: solution[period] as usize,
                seats: used
                    .map(|seats| (seats.room, solution.value(&seats.count) as u32))
                    .collect(),
            }
        };
        self.periods.iter().zip(&self.seats).map(placement).collect()
    }
}
