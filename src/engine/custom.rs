//! How a user's own constraint sees and narrows the store.

use super::{Failure, Fallible, Store};
use crate::literal::{Lit, View, saturate};

/// A constraint of your own, for [`custom`](crate::custom). It works under every method.
///
/// ```
/// use csp::{Domains, Fact, Failure, Model, Propagator, custom};
///
/// /// The second argument is at least twice the first.
/// struct Double;
///
/// impl Propagator for Double {
///     fn holds(&self, values: &[i64]) -> bool {
///         values[1] >= 2 * values[0]
///     }
///
///     fn propagate(&self, domains: &mut Domains) -> Result<(), Failure> {
///         domains.infer(Fact::AtLeast(1, 2 * domains.min(0)))
///     }
/// }
///
/// let mut model = Model::new();
/// let pair = model.ints(2, 1..=4);
/// model.require(custom(&pair, Double));
/// assert_eq!(model.solver().count()?.total, Some(4));
/// # Ok::<(), csp::Error>(())
/// ```
pub trait Propagator: Send + Sync {
    /// What the constraint means. It is asked whenever all the arguments are fixed.
    fn holds(&self, values: &[i64]) -> bool;

    /// Removes values that no solution has. It runs again after any argument changes.
    fn propagate(&self, domains: &mut Domains) -> Result<(), Failure>;

    /// Facts that hold now and imply `inference` (`None` stands for a failure). Only learning asks.
    ///
    /// The default, `None`, blames the whole domain of every argument. That is always right; a
    /// shorter reason makes learning stronger.
    fn explain(&self, domains: &Domains, inference: Option<Fact>) -> Option<Vec<Fact>> {
        let _ = (domains, inference);
        None
    }
}

/// A statement about one argument of a [`Propagator`]: its position, and a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fact {
    /// The argument is this value or more.
    AtLeast(usize, i64),
    /// The argument is this value or less.
    AtMost(usize, i64),
    /// The argument has this value.
    Is(usize, i64),
    /// The argument has another value. In a very wide domain, this acts only at a bound.
    Not(usize, i64),
}

/// The current domains of a [`Propagator`]'s arguments, by position.
pub struct Domains<'a> {
    store: &'a mut Store,
    args: &'a [View],
    propagator: &'a dyn Propagator,
    failed: bool,
}

impl Domains<'_> {
    /// The number of arguments.
    pub fn arity(&self) -> usize {
        self.args.len()
    }

    /// The least value left.
    pub fn min(&self, arg: usize) -> i64 {
        self.store.min(self.args[arg])
    }

    /// The greatest value left.
    pub fn max(&self, arg: usize) -> i64 {
        self.store.max(self.args[arg])
    }

    /// The value, if only one is left.
    pub fn value(&self, arg: usize) -> Option<i64> {
        self.store.value(self.args[arg])
    }

    /// Whether the value is still possible.
    pub fn contains(&self, arg: usize, value: i64) -> bool {
        self.store.contains(self.args[arg], value)
    }

    /// Whether the fact is certain.
    pub fn entails(&self, fact: Fact) -> bool {
        match fact {
            Fact::AtLeast(arg, bound) => self.min(arg) >= bound,
            Fact::AtMost(arg, bound) => self.max(arg) <= bound,
            Fact::Is(arg, value) => self.value(arg) == Some(value),
            Fact::Not(arg, value) => !self.contains(arg, value),
        }
    }

    /// Makes a fact true, or fails if it cannot be.
    pub fn infer(&mut self, fact: Fact) -> Result<(), Failure> {
        if self.failed {
            return Err(Failure);
        }
        if self.entails(fact) {
            return Ok(());
        }
        let reason = self.reason(Some(fact));
        let explain = |_: &Store, why: &mut Vec<Lit>| why.extend(&reason);
        let Domains { args, store, .. } = self;
        let mut bound = |lit| store.infer_with(lit, explain);
        let result = match fact {
            Fact::AtLeast(arg, min) => bound(args[arg].at_least(saturate(min))),
            Fact::AtMost(arg, max) => bound(args[arg].at_most(saturate(max))),
            Fact::Is(arg, value) => bound(args[arg].at_least(saturate(value)))
                .and_then(|()| bound(args[arg].at_most(saturate(value)))),
            Fact::Not(arg, value) => store.remove(args[arg], value, explain),
        };
        self.failed = result.is_err();
        result
    }

    fn reason(&self, inference: Option<Fact>) -> Vec<Lit> {
        let store = &*self.store;
        let mut why = vec![];
        if !store.is_learning() {
            return why;
        }
        let facts = self.propagator.explain(self, inference);
        let Some(facts) = facts.filter(|facts| facts.iter().all(|&fact| self.entails(fact))) else {
            self.args.iter().for_each(|&view| store.explain_domain(view, &mut why));
            return why;
        };
        for fact in facts {
            match fact {
                Fact::AtLeast(arg, min) => why.push(self.args[arg].at_least(saturate(min))),
                Fact::AtMost(arg, max) => why.push(self.args[arg].at_most(saturate(max))),
                Fact::Is(arg, _) => store.explain_value(self.args[arg], &mut why),
                Fact::Not(arg, value) => why.push(store.absence(self.args[arg], saturate(value))),
            }
        }
        why
    }
}

impl<'a> Domains<'a> {
    /// Runs a user's propagator once.
    pub(crate) fn run(
        store: &'a mut Store,
        args: &'a [View],
        propagator: &'a dyn Propagator,
    ) -> Fallible {
        let mut domains = Domains { store, args, propagator, failed: false };
        let result = propagator.propagate(&mut domains);
        if domains.failed {
            return Err(Failure);
        }
        result.or_else(|Failure| {
            let reason = domains.reason(None);
            domains.store.fail_with(|_, why| why.extend(reason))
        })
    }
}
