//! A tiny model is solved before most searches get a turn, so the harness runs each of them alone.

use super::cores::Cores;
use super::exchange::{Exchange, Progress};
use super::job::Job;
use super::local::LocalSearch;
use super::neighbourhoods::Neighbourhoods;
use super::{Outcome, Solver, Stats};
use crate::model::Purpose;

const WORK_PER_TURN: u64 = 500;

impl Solver<'_> {
    fn solve_by(&self, search: impl FnOnce(&Job, &Exchange)) -> Outcome {
        let mut report = |_: Progress| {};
        let job = self.prepare(Purpose::Optimise).unwrap();
        let exchange = Exchange::new(self.model, job.budget.clone(), &mut report);
        exchange.raise_bound(job.least_cost());
        search(&job, &exchange);
        exchange.outcome(Stats::default())
    }

    pub(crate) fn solve_by_cores(&self) -> Outcome {
        self.solve_by(|job, exchange| {
            let mut cores = Cores::new(job, exchange.cost_bound());
            while cores.step(exchange, 100).is_ok() {}
        })
    }

    pub(crate) fn solve_by_local_search(&self, turns: usize) -> Outcome {
        self.solve_by(|job, exchange| {
            let Some(mut search) = LocalSearch::new(job, 0) else { return };
            for _ in 0..turns {
                search.step(exchange, WORK_PER_TURN).unwrap();
                search.audit();
            }
        })
    }

    /// From a solution, which has a value for each variable.
    pub(crate) fn improve_by_neighbourhoods(&self, start: &[i64], turns: usize) -> Outcome {
        self.solve_by(|job, exchange| {
            exchange.accept(self.model.confirm(start.to_vec()));
            let Ok(mut search) = Neighbourhoods::new(job, 0, exchange) else { return };
            let _ = (0..turns).try_for_each(|_| search.step(exchange, WORK_PER_TURN).map(drop));
        })
    }
}
