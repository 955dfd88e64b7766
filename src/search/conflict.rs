//! Which named rules make a model infeasible: assume their guards, trace the failure back, and
//! shrink the set by deletion.

use super::Solver;
use super::learning::Learner;
use crate::engine::Lit;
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
        let budget = self.budget();
        let lowered = self.lower(true, Purpose::Explain, &budget)?;
        let guards = lowered.rule_guards.clone();
        let mut learner = Learner::new(self, lowered, &budget, 0);
        if learner.solve(&guards) != Ok(false) {
            return Ok(None);
        }
        let mut suspects = guards.clone();
        keep_core(&mut learner, &mut suspects);
        // The first `needed` suspects are known to be in every conflict among the suspects.
        let mut needed = 0;
        while needed < suspects.len() {
            let mut others = suspects.clone();
            others.remove(needed);
            match learner.solve(&others) {
                Ok(true) => needed += 1,
                Ok(false) => {
                    suspects = others;
                    keep_core(&mut learner, &mut suspects);
                }
                Err(_) => break,
            }
        }
        let indices = suspects.iter().filter_map(|guard| guards.binary_search(guard).ok());
        let rules = indices.map(|index| self.model.rule_at(index)).collect();
        Ok(Some(Conflict { rules, minimal: needed >= suspects.len() }))
    }
}

fn keep_core(learner: &mut Learner, suspects: &mut Vec<Lit>) {
    let mut core = learner.core();
    core.sort_unstable();
    suspects.retain(|guard| core.binary_search(guard).is_ok());
}
