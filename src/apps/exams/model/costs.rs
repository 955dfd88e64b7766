//! The model's objective.

use std::collections::BTreeSet;

use csp::{Expr, any_of, element, max, sum};

use super::ExamModel;
use crate::exams::clique::Shared;
use crate::exams::home::Home;
use crate::exams::weights::Cost;

impl ExamModel<'_> {
    /// What it costs that an exam differs from its home.
    fn change_cost(&self, exam: usize, home: &Home) -> Expr {
        let seats = &self.seats[exam];
        let problem = self.problem;
        let moves = !self.only_in(exam, |period| home.keeps_time(problem, period));
        let newcomers = sum(seats.iter().map(|seats| {
            max([seats.count.clone() - i64::from(home.kept_in(seats.room)), 0.into()])
        }));
        let size = problem.exams[exam].students.len() as i64;
        // A move is priced with all its students.
        let reseated = max([newcomers - size * moves, 0.into()]);
        self.of_period(exam, |period| home.period_cost(problem, exam, period))
            + home.student_cost() * reseated
            + sum(seats.iter().map(|seats| home.room_cost(seats.room) * seats.is_used.clone()))
    }

    /// Adds the objective to an exact model. `homes` is empty unless it plans again.
    pub fn minimise_cost(&mut self, shared: &Shared, homes: &[Option<Home>]) {
        let problem = self.problem;
        let change =
            |(exam, home): (usize, &Option<Home>)| Some(self.change_cost(exam, home.as_ref()?));
        let mut costs: Vec<Expr> = homes.iter().enumerate().filter_map(change).collect();
        let count = problem.periods.len();
        let weights = problem.weights;
        let pair_costs: Vec<i64> =
            (0..count * count).map(|cell| problem.pair_cost(cell / count, cell % count)).collect();
        for (exam, seats) in self.seats.iter().enumerate() {
            for &(other, students) in shared[exam].iter().filter(|pair| pair.0 as usize > exam) {
                costs.push(
                    i64::from(students)
                        * element(
                            &pair_costs,
                            self.periods[exam] * count as i64 + self.periods[other as usize],
                        ),
                );
            }
            costs.push(self.of_period(exam, |period| problem.period_cost(exam, period)));
            costs.extend(seats.iter().map(|seats| {
                weights[Cost::Room] * problem.rooms[seats.room].penalty * seats.is_used.clone()
            }));
            let extra_rooms = sum(seats.iter().map(|seats| &seats.is_used))
                - problem.exams[exam].sittings.len() as i64;
            costs.push(weights[Cost::Split] * max([extra_rooms, 0.into()]));
        }
        for (exams, students) in problem.cohorts() {
            for date in BTreeSet::from_iter(problem.periods.iter().map(|period| period.date)) {
                let that_day = exams.iter().map(|&exam| {
                    self.only_in(exam as usize, |period| problem.periods[period].date == date)
                });
                costs.push(weights[Cost::ThreeInADay] * students * sum(that_day).ge(3));
            }
        }
        let lengths = BTreeSet::from_iter(problem.exams.iter().map(|exam| exam.minutes));
        for (room, period) in (0..problem.rooms.len())
            .flat_map(|room| (0..count as i64).map(move |period| (room, period)))
        {
            let is_there = |&minutes: &u32| {
                let users =
                    self.users(room).filter(|&(exam, _)| problem.exams[exam].minutes == minutes);
                any_of(users.map(|(exam, seats)| self.periods[exam].eq(period) & &seats.is_used))
            };
            costs.push(
                weights[Cost::MixedDurations]
                    * max([sum(lengths.iter().map(is_there)) - 1, 0.into()]),
            );
        }
        self.model.minimise(sum(costs));
    }
}
