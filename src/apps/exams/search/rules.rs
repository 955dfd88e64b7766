//! The rules of a session, sorted by how the local search keeps them.

use crate::exams::problem::{Problem, Rule, RuleKind};

/// The exam of a rule, and the one that it names.
#[derive(Clone, Copy)]
pub struct Pair {
    pub exam: usize,
    pub other: usize,
}

/// What the rules ask of one exam by itself.
#[derive(Clone, Default)]
pub struct OwnRules<'a> {
    /// By period. It is empty if no rule bars any.
    pub is_barred: Vec<bool>,
    /// The students of each list's group sit only in its rooms.
    pub room_lists: Vec<&'a [usize]>,
    pub is_alone: bool,
}

#[derive(Default)]
pub struct Rules<'a> {
    pub together: Vec<Pair>,
    pub apart: Vec<Pair>,
    pub before: Vec<Pair>,
    /// By exam.
    pub own: Vec<OwnRules<'a>>,
}

impl OwnRules<'_> {
    fn bar(&mut self, problem: &Problem, bars: impl Fn(usize) -> bool) {
        self.is_barred.resize(problem.periods.len(), false);
        for (period, is_barred) in self.is_barred.iter_mut().enumerate() {
            *is_barred |= bars(period);
        }
    }
}

impl<'a> Rules<'a> {
    pub fn of(problem: &'a Problem) -> Self {
        let mut rules =
            Rules { own: vec![OwnRules::default(); problem.exams.len()], ..Rules::default() };
        let start = |period: usize| problem.periods[period].timing.start;
        for &Rule { exam, ref kind, lines: _ } in &problem.rules {
            let own = &mut rules.own[exam];
            match *kind {
                RuleKind::Together(other) => rules.together.push(Pair { exam, other }),
                RuleKind::Apart(other) => rules.apart.push(Pair { exam, other }),
                RuleKind::Before(other) => rules.before.push(Pair { exam, other }),
                RuleKind::InPeriod(wanted) => own.bar(problem, |period| period != wanted),
                RuleKind::NotInPeriod(barred) => own.bar(problem, |period| period == barred),
                RuleKind::ByPeriod(last) => own.bar(problem, |period| start(period) > start(last)),
                RuleKind::InRooms(ref rooms) => own.room_lists.push(rooms),
                RuleKind::Alone => own.is_alone = true,
            }
        }
        rules
    }
}
