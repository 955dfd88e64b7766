//! A user's own propagator, and a constraint that is given only as a test on values.

use std::sync::Arc;

use smallvec::SmallVec;

use super::Builder;
use crate::engine::{
    Cost, Domains, Fact, Failure, Fallible, MAX_TRACKED_SPAN, Propagate, Propagator, Store, Wake,
};
use crate::literal::{Lit, View};
use crate::model::global::Test;

/// The cost of the user's code is unknown, and a time limit must still be noticed.
const WORK_PER_RUN: u64 = 256;

pub fn post(builder: &mut Builder, args: &[View], propagator: Arc<dyn Propagator>, guard: Lit) {
    args.iter().for_each(|&view| builder.track_values(view, args.len()));
    let wakes = args.iter().map(|&view| Wake::Domain(view));
    let custom = Custom { propagator, args: args.into() };
    builder.engine.add_propagator(custom, Cost::Medium, guard, wakes);
}

pub fn post_test(builder: &mut Builder, args: &[View], test: Arc<Test>, guard: Lit) {
    post(builder, args, Arc::new(Predicate(test)), guard);
}

struct Custom {
    propagator: Arc<dyn Propagator>,
    args: Vec<View>,
}

impl Propagate for Custom {
    fn propagate(&mut self, store: &mut Store) -> Fallible {
        let Custom { propagator, args } = self;
        store.work += WORK_PER_RUN;
        let values: Option<SmallVec<i64, 8>> = args.iter().map(|&x| store.value(x)).collect();
        match values {
            None => Domains::run(store, args, propagator.as_ref()),
            Some(values) if propagator.holds(&values) => Ok(()),
            Some(_) => {
                store.fail_with(|store, why| args.iter().for_each(|&x| store.explain_value(x, why)))
            }
        }
    }
}

struct Predicate(Arc<Test>);

impl Propagator for Predicate {
    fn holds(&self, values: &[i64]) -> bool {
        self.0(values)
    }

    /// Once a single argument is open, tries each of its values.
    fn propagate(&self, domains: &mut Domains) -> Result<(), Failure> {
        let mut open = (0..domains.arity()).filter(|&arg| domains.value(arg).is_none());
        let (Some(last), None) = (open.next(), open.next()) else { return Ok(()) };
        let (min, max) = (domains.min(last), domains.max(last));
        if max - min >= MAX_TRACKED_SPAN {
            return Ok(());
        }
        let mut values: SmallVec<i64, 8> = (0..domains.arity()).map(|a| domains.min(a)).collect();
        for value in min..=max {
            values[last] = value;
            if domains.contains(last, value) && !self.0(&values) {
                domains.infer(Fact::Not(last, value))?;
            }
        }
        Ok(())
    }

    fn explain(&self, domains: &Domains, inference: Option<Fact>) -> Option<Vec<Fact>> {
        let Some(Fact::Not(last, _)) = inference else { return None };
        let others = (0..domains.arity()).filter(|&arg| arg != last);
        Some(others.map(|arg| Fact::Is(arg, domains.min(arg))).collect())
    }
}
