//! A user's own search, beside the engine.

use super::exchange::Exchange;

/// A search of your own, such as a local search, that runs beside the engine.
/// See [`Solver::worker`](crate::Solver::worker).
///
/// ```
/// # use csp::*;
/// # let mut model = Model::new();
/// struct Guess(Var);
///
/// impl Worker for Guess {
///     fn step(&mut self, exchange: &Exchange) {
///         exchange.offer([(self.0, 31_337)]);
///         exchange.spend(1);
///     }
/// }
///
/// let x = model.int(0..1_000_000);
/// model.require(predicate([x], |values| values[0] == 31_337));
/// let outcome = model.solver().worker(0.5, |_| Guess(x)).solve()?;
/// assert_eq!(outcome.solution.unwrap()[x], 31_337);
/// # Ok::<(), Error>(())
/// ```
pub trait Worker {
    /// Takes one turn of a few milliseconds. To keep runs repeatable, measure it by counting moves,
    /// not by the clock.
    fn step(&mut self, exchange: &Exchange);
}

type MakeWorker<'a> = dyn Fn(usize) -> Box<dyn Worker + 'a> + Sync + 'a;

pub(super) struct PlugIn<'a> {
    pub share: f64,
    pub make: Box<MakeWorker<'a>>,
}
