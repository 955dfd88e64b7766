//! For tests: checks the relaxation's rows and cuts one by one, against known solutions.

use std::fmt::Display;

use super::learning::Learner;
use super::{Job, Solver};
use crate::literal::View;
use crate::model::Purpose;
use crate::presolve::Keep;

const ROUNDS: usize = 5;

impl Solver<'_> {
    /// Panics if a row, a cut or a lemma at the root rules out one of these solutions. Returns the
    /// number of cuts.
    pub(crate) fn audit_relaxation<'s>(
        &self,
        solutions: impl Iterator<Item = &'s Vec<i64>>,
        name: impl Display,
    ) -> usize {
        let job = Job::new(self.model, &self.options, Purpose::Optimise, Keep::Solutions);
        let Some(job) = job.ok().filter(|job| job.for_learning().is_ok()) else { return 0 };
        let mut learner = Learner::guided(&job, 0).unwrap();
        let mut relaxation = learner.guide.take().unwrap().relaxation;
        let mut rounds = 0;
        while learner.settle().unwrap() && rounds < ROUNDS {
            if relaxation.catch_up(&mut learner.engine) {
                relaxation.add_cuts(&mut learner.engine.store);
                rounds += 1;
            }
        }
        let rows = Vec::from_iter(relaxation.inequalities());
        let projected = self.model.projected_variables();
        for solution in solutions {
            let views = (1..=projected).map(|index| learner.mapping.view(index));
            let known = views.zip(solution).filter_map(|(view, &value)| Some((view?, value)));
            let lits = known.flat_map(|(view, value)| [view.at_least(value), view.at_most(value)]);
            let is_left = learner.solve(&Vec::from_iter(lits)).unwrap();
            assert!(is_left, "a lemma rules out {solution:?}: {name}");
            let store = &learner.engine.store;
            let values = Vec::from_iter((0..store.variables()).map(|var| store.min(View::of(var))));
            for (sum, _) in &rows {
                assert!(sum.value(&values) <= 0, "{sum:?} rules out {solution:?}: {name}");
            }
        }
        rows.iter().filter(|(_, is_cut)| *is_cut).count()
    }
}
