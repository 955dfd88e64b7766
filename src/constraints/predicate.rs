//! A constraint given only as a test on values.

use smallvec::SmallVec;

use super::custom::{Domains, Fact, Propagator};
use crate::engine::{Failure, MAX_TRACKED_SPAN};

pub struct Predicate<F>(pub F);

impl<F: Fn(&[i64]) -> bool + Send + Sync> Propagator for Predicate<F> {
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
