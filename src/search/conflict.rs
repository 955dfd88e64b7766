//! Which named rules make a model infeasible: assume their guards, trace the failure back, and
//! shrink the set by deletion.

use std::cmp::Reverse;

use super::Solver;
use super::learning::Learner;
use super::prover::{Answer, Prover};
use crate::literal::Lit;
use crate::minimise::{Deletion, Trial, minimise};
use crate::model::{Error, Purpose, Rule};

/// Named rules that cannot all hold together with the model's unnamed requirements.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conflict {
    /// The rules, in the order in which they were added. If the unnamed requirements alone have no
    /// solution, there are none.
    pub rules: Vec<Rule>,
    /// Whether every one of them is needed. It is false if a limit ended the search first.
    pub minimal: bool,
}

impl Solver<'_> {
    /// Explains an infeasible model by a minimal set of its [named rules](crate::Model::rule).
    /// Gives `None` if there is a solution, or if a limit came before any proof.
    ///
    /// ```
    /// # use csp::*;
    /// # let mut model = Model::new();
    /// let hour = model.int(0..24);
    /// model.rule("after lunch", hour.ge(13));
    /// model.rule("not at three", hour.ne(15));
    /// model.rule("before noon", hour.lt(12));
    /// let rules = model.solver().conflict()?.unwrap().rules;
    /// assert!(rules.iter().map(|rule| &rule.name).eq(["after lunch", "before noon"]));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn conflict(&self) -> Result<Option<Conflict>, Error> {
        let job = self.prepare(Purpose::Explain)?;
        let loaded = job.for_learning()?;
        let guards = loaded.rule_guards.clone();
        let mut prover = Prover::new(&job, Learner::new(&job, loaded, 0));
        let Ok(Answer::Infeasible(core)) = prover.solve(&guards) else { return Ok(None) };
        // `minimise` leaves out later items first, and earlier rules are to go first.
        let suspects = within(&core, guards.iter().rev().copied().map(Reverse).collect());
        let deletion = Deletion { first_chunk: 1, is_monotone: true };
        let Ok(conflict) = minimise(suspects, deletion, |rest| {
            let assumed = Vec::from_iter(rest.iter().rev().map(|guard| guard.0));
            Ok::<_, !>(match prover.solve(&assumed) {
                Ok(Answer::Feasible) => Trial::Feasible,
                Ok(Answer::Infeasible(core)) => Trial::Infeasible(within(&core, rest)),
                Err(_) => Trial::Stopped,
            })
        });
        let blamed = conflict.items.iter().rev();
        let indices = blamed.filter_map(|guard| guards.binary_search(&guard.0).ok());
        let rules = indices.map(|index| self.model.rule_at(index)).collect();
        Ok(Some(Conflict { rules, minimal: conflict.is_minimal }))
    }
}

fn within(core: &[Lit], mut suspects: Vec<Reverse<Lit>>) -> Vec<Reverse<Lit>> {
    suspects.retain(|guard| core.binary_search(&guard.0).is_ok());
    suspects
}
