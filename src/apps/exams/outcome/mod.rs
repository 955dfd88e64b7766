//! How a search or a check ended.

mod write;

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use csp::{Limits, Stats, Summary};

use super::check::check;
use super::draft::Draft;
use super::fewest::choose_periods;
use super::present::{Revision, sittings, stamp};
use super::problem::{Problem, Timetable};
use super::session::Session;
use super::sitting::Sitting;
use super::solve::{Job, Solved};
use super::weights::Cost;
use crate::io::Error;

/// A timetable, with all that is known of it.
///
/// A search always gives one: if none is valid, then the least bad that it found. A check gives
/// none if the rows do not make a whole timetable.
pub struct Outcome {
    session: Session,
    /// The session's, with any periods that the search chose.
    problem: Arc<Problem>,
    summary: Summary,
    /// Or else the ways in which the rows that were checked do not make one.
    timetable: Result<Stamped, Vec<String>>,
}

struct Stamped {
    solved: Solved,
    stamp: String,
    revision: Revision,
    /// If the number of periods was chosen: a lower bound on it.
    periods_bound: Option<usize>,
}

/// The best valid timetable so far, during a search.
pub struct Progress<'a> {
    problem: &'a Problem,
    timetable: &'a Timetable,
}

impl Progress<'_> {
    /// It is worked out afresh, which takes a pass over every enrolment.
    pub fn cost(&self) -> i64 {
        check(self.problem, self.timetable).cost
    }
}

impl Session {
    /// Searches for the cheapest timetable. It plans for the whole of any limit on time or work.
    /// Without one, the effort grows with the session, up to about half a minute.
    pub fn solve(&self, limits: &Limits) -> Result<Outcome, Error> {
        self.solve_with(limits, |_| {})
    }

    /// Like [`solve`](Self::solve). `report` hears of the first valid timetable, and then of the
    /// best one about a hundred times.
    pub fn solve_with(
        &self,
        limits: &Limits,
        report: impl Fn(Progress) + Sync,
    ) -> Result<Outcome, Error> {
        let mut problem = self.problem.clone();
        let homes = self.saved.as_ref().map_or(vec![], |draft| draft.homes(&problem));
        let mut start = None;
        let mut periods_bound = None;
        if self.chooses_periods {
            let fewest = choose_periods(Arc::make_mut(&mut problem), &homes, limits)?;
            if problem.periods.len() > self.problem.periods.len() {
                periods_bound = Some(fewest.bound);
            }
            if self.saved.is_none() {
                start = fewest.timetable;
            }
        }
        let report = |timetable: &Timetable| report(Progress { problem: &problem, timetable });
        let solved =
            Job { problem: &problem, earlier: &homes, limits, report: &report }.solve(start)?;
        Ok(Outcome::new(self.clone(), problem, solved, periods_bound))
    }
}

/// The timetable as it stands, unless its rows do not make a whole one.
fn judge(problem: &Problem, draft: &Draft) -> Result<Solved, Vec<String>> {
    let mut faults = draft.faults.clone();
    let missing = problem.exams.iter().zip(&draft.exams).filter(|(_, saved)| saved.is_none());
    faults.extend(missing.map(|(exam, _)| format!("{} is missing", exam.name)));
    if !faults.is_empty() {
        return Err(faults);
    }
    let saved = || draft.exams.iter().flatten();
    let timetable = saved().filter_map(|saved| saved.placement()).collect();
    let shares = saved()
        .zip(&problem.exams)
        .map(|(saved, exam)| saved.shares_by_student(exam.students.len()));
    let shares = Vec::from_iter(shares);
    Ok(Solved::judge(problem, timetable, |exam, place| shares[exam][place]?.room))
}

impl Outcome {
    fn new(
        session: Session,
        problem: Arc<Problem>,
        solved: Solved,
        periods_bound: Option<usize>,
    ) -> Self {
        let summary = solved.summary;
        let stamp = stamp(&problem, &solved);
        let stamped = Stamped { solved, stamp, revision: Revision::now(), periods_bound };
        Outcome { session, problem, summary, timetable: Ok(stamped) }
    }

    /// Judges the session's saved timetable, which is then no longer one to start from.
    pub(super) fn of_check(mut session: Session) -> Self {
        let draft = session.saved.take().expect("a check has read a timetable");
        let problem = session.problem.clone();
        match judge(&problem, &draft) {
            Ok(solved) => Outcome::new(session, problem, solved, None),
            Err(faults) => {
                let summary = Summary::of_search(false, None, Stats::default());
                Outcome { session, problem, summary, timetable: Err(faults) }
            }
        }
    }

    fn solved(&self) -> Option<&Solved> {
        self.timetable.as_ref().ok().map(|stamped| &stamped.solved)
    }

    /// The session that it is for.
    pub fn session(&self) -> &Session {
        &self.session
    }

    /// The status, the cost of a valid timetable as its objective, and the statistics.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    /// Whether there is a timetable, even one that breaks rules.
    pub fn has_timetable(&self) -> bool {
        self.timetable.is_ok()
    }

    /// Whether there is a timetable that keeps every hard rule.
    pub fn is_valid(&self) -> bool {
        self.solved().is_some_and(|solved| solved.verdict.faults.is_empty())
    }

    /// Each hard rule that is broken, in words that name no student.
    pub fn faults(&self) -> Vec<&str> {
        match &self.timetable {
            Ok(stamped) => {
                stamped.solved.verdict.faults.iter().map(|fault| fault.words.as_str()).collect()
            }
            Err(faults) => faults.iter().map(String::as_str).collect(),
        }
    }

    /// The students whom those faults concern.
    pub fn students_affected(&self) -> BTreeSet<&str> {
        let faults = self.solved().into_iter().flat_map(|solved| &solved.verdict.faults);
        let students = faults.flat_map(|fault| &fault.students);
        students.map(|&student| self.problem.students[student].name.as_str()).collect()
    }

    /// Why no timetable is valid, if the search proved that.
    pub fn conflict(&self) -> Option<&str> {
        Some(&self.solved()?.conflict.as_ref()?.words)
    }

    /// The timetable, by period and then by exam. It names no students if
    /// [`Session::check_audience`] refuses staff.
    pub fn sittings(&self) -> Vec<Sitting> {
        let with_students = self.session.file_without_seating.is_none();
        self.solved().map_or(vec![], |solved| sittings(&self.problem, solved, with_students))
    }

    /// How many periods the session has, or was given by the search.
    pub fn periods(&self) -> usize {
        self.problem.periods.len()
    }

    /// How often a cost arises in the timetable.
    pub fn occurrences(&self, cost: Cost) -> i64 {
        self.solved().map_or(0, |solved| solved.verdict.occurrences[cost])
    }

    /// The few letters by which every output tells this version of the timetable from others.
    pub fn stamp(&self) -> Option<&str> {
        self.timetable.as_ref().ok().map(|stamped| stamped.stamp.as_str())
    }
}

impl fmt::Debug for Outcome {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Outcome")
            .field("summary", &self.summary)
            .field("faults", &self.faults())
            .finish_non_exhaustive()
    }
}
