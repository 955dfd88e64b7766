//! One call of the solver: the presolved model, from which each of its searches starts.

use std::sync::Arc;

use super::budget::Budget;
use super::options::Options;
use crate::engine::Engine;
use crate::model::{Error, Model, Purpose};
use crate::presolve::{Keep, Presolved};
use crate::propagators::{Loaded, Record, load, load_with_record};
use crate::relaxation::linearity;

pub struct Job<'a> {
    pub model: &'a Model,
    pub options: Options,
    pub budget: Budget,
    pub purpose: Purpose,
    pub presolved: Arc<Presolved>,
}

impl<'a> Job<'a> {
    pub fn new(
        model: &'a Model,
        options: &Options,
        purpose: Purpose,
        keep: Keep,
    ) -> Result<Self, Error> {
        let budget = Budget::new(options.time_limit, options.node_limit, options.cancel.clone());
        let presolved = Arc::new(model.presolve(purpose, keep)?);
        Ok(Job { model, options: options.clone(), budget, purpose, presolved })
    }

    /// No solution costs less.
    pub fn least_cost(&self) -> i64 {
        let flat = &self.presolved.flat;
        flat.bounds.min(flat.cost) as i64
    }

    pub fn linearity(&self) -> f64 {
        linearity(&self.presolved.flat)
    }

    pub fn for_depth_first(&self) -> Result<Loaded, Error> {
        self.load(Engine::new(false, self.budget.interrupt.clone()))
    }

    pub fn for_learning(&self) -> Result<Loaded, Error> {
        self.load(Engine::new(true, self.budget.interrupt.clone()))
    }

    pub fn with_record(&self, record: &mut Record) -> Result<Loaded, Error> {
        let engine = Engine::new(true, self.budget.interrupt.clone());
        load_with_record(&self.presolved, engine, self.options.thresholds, Some(record))
    }

    fn load(&self, engine: Engine) -> Result<Loaded, Error> {
        load(&self.presolved, engine, self.options.thresholds)
    }
}
