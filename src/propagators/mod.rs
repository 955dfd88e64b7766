//! How the engine enforces each constraint of a flat model: by clauses, edges or a propagator.
//! A new global constraint gets a file here, and an arm in `post_global`.

mod all_different;
mod backoff;
mod builder;
mod circuit;
mod custom;
mod division;
mod element;
mod equals;
mod hall_sets;
mod linear;
mod load;
mod maximum;
mod negation;
mod product;
mod regular;
mod structure;
mod supports;
mod table;
mod tasks;

pub use builder::{Builder, Thresholds};
pub use load::{Loaded, Mapping, Record, load, load_with_record};
pub use structure::Structure;

use crate::literal::{Lit, View};
use crate::model::{Error, Function, Global};

impl Builder<'_> {
    /// Requires `guard → global(args)`.
    fn post_global(&mut self, global: &Global, args: &[View], guard: Lit) -> Result<(), Error> {
        match global {
            Global::AllDifferent => all_different::post(self, args, guard),
            Global::Circuit { may_skip } => circuit::post(self, args, *may_skip, guard),
            Global::Table(rows) => table::post(self, args, rows, guard),
            Global::Regular(automaton) => regular::post(self, args, automaton, guard)?,
            Global::Cumulative { may_pause } => tasks::post(self, args, may_pause, guard),
            Global::Predicate(test) => custom::post_test(self, args, test.clone(), guard),
            Global::Custom(propagator) => custom::post(self, args, propagator.clone(), guard),
        }
        Ok(())
    }

    /// Requires `guard → result = function(args)`. Presolve has given `result` its range.
    fn post_function(
        &mut self,
        function: Function,
        args: &[View],
        result: View,
        guard: Lit,
    ) -> Result<(), Error> {
        match function {
            Function::Maximum => maximum::post(self, args.to_vec(), result, guard),
            Function::Minimum => {
                maximum::post(self, args.iter().map(|&view| -view).collect(), -result, guard);
            }
            Function::Absolute => maximum::post_absolute(self, args[0], result, guard),
            Function::Product => product::post(self, [args[0], args[1]], result, guard),
            Function::Quotient => division::post_quotient(self, args[0], args[1], result, guard)?,
            Function::Remainder => division::post_remainder(self, args[0], args[1], result, guard)?,
            Function::Element => element::post(self, args[0], &args[1..], result, guard),
        }
        Ok(())
    }
}
