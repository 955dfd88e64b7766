//! The few variables from whose values propagation gives the rest of a solution. A neighbourhood
//! holds only those: to hold what follows from a free variable would hold that too.

use crate::engine::{Halt, Limit, Store};
use crate::literal::{LowerBounds, Signed, View};
use crate::search::learning::Learner;

pub struct Candidates {
    /// First the variables of each declared branching, and then the model's others.
    stages: Vec<Vec<usize>>,
}

/// Whether it is a Boolean that is false. One that is true mostly makes many others false.
pub fn is_off(store: &Store, var: usize, value: i64) -> bool {
    store.width(Signed::of(var)) == 1 && value == store.lower(Signed::of(var))
}

impl Candidates {
    pub fn new(learner: &Learner) -> Self {
        let mut stages = learner.declared.variables();
        stages.push(Vec::from_iter(1..=learner.mapping.decisions()));
        for stage in &mut stages {
            stage.retain(|&var| var != learner.cost.var());
        }
        Candidates { stages }
    }

    /// At the root: the basis of the solution that the learner's phases hold, in order.
    pub fn basis(&self, learner: &mut Learner) -> Result<Vec<usize>, Limit> {
        let values = &learner.activity.phases;
        let engine = &mut learner.engine;
        let mut order = vec![];
        for stage in &self.stages {
            let is_late = |var: &&usize| is_off(&engine.store, **var, values[**var]);
            order.extend(stage.iter().filter(|var| !is_late(var)));
            order.extend(stage.iter().filter(is_late));
        }
        engine.store.push_level();
        let mut basis = vec![];
        // Another search's solution may lie outside the domains that presolve left for this one.
        let mut is_consistent = true;
        for var in order {
            if engine.store.value(View::of(var)).is_none() {
                basis.push(var);
                is_consistent = is_consistent
                    && engine.store.decide_range(var, values[var], values[var]).is_ok()
                    && Halt::survived(engine.propagate())?;
            }
        }
        // No variable has left the heap, so the activities need not hear of this.
        engine.backtrack(0);
        basis.sort_unstable();
        basis.dedup();
        Ok(basis)
    }
}
