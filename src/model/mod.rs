//! What users write: variables, expressions, conditions, named rules and an objective. `flatten`
//! turns that into the flat model of `flat`, which is what gets solved.

mod automaton;
mod bounds;
mod branching;
mod condition;
mod error;
mod expr;
mod flat;
mod flatten;
mod function;
pub mod global;
mod helpers;
mod operators;
mod rectangle;
mod solution;
mod sum;
mod task;
mod variable;
mod violation;

use std::panic::Location;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

pub use automaton::{Automaton, regular};
pub(crate) use bounds::{Bounds, Infeasible};
pub(crate) use branching::Branching;
pub use branching::{Pick, Select};
pub use condition::{Condition, all_of, any_of};
pub use error::{Error, Mistake, Origin};
pub use expr::{Expr, element, max, min, sum};
pub(crate) use flat::{Constraint, Flat, Guard, Kind, values_of};
pub(crate) use flatten::Purpose;
pub(crate) use function::Function;
pub(crate) use global::{Global, Usage};
pub(crate) use helpers::Helpers;
pub use rectangle::{Rectangle, no_overlap};
pub use solution::Solution;
pub(crate) use sum::{Comparison, Reduced, Sum};
pub use task::{Task, cumulative, disjunctive};
pub use variable::{Bool, Domain, Var};

/// A problem: variables, the conditions that they must meet, and perhaps an objective.
///
/// Mistakes in a model, such as an overflow, are reported as an [`Error`] when it is solved.
///
/// ```
/// # use csp::*;
/// let mut model = Model::new();
/// let (chairs, tables) = (model.int(0..=20), model.int(0..=20));
/// model.require((2 * chairs + 7 * tables).le(31));
/// model.maximise(3 * chairs + 11 * tables);
/// let best = model.solver().solve()?.solution.unwrap();
/// assert_eq!((best[chairs], best[tables]), (5, 3));
/// # Ok::<(), Error>(())
/// ```
pub struct Model {
    id: u32,
    domains: Vec<Domain>,
    requirements: Vec<Requirement>,
    rule_names: Vec<String>,
    objective: Option<Objective>,
    branchings: Vec<Branching<Expr>>,
    /// If there are helper variables: the number of those before them.
    projected: Option<usize>,
}

struct Requirement {
    condition: Condition,
    rule: Option<usize>,
    location: &'static Location<'static>,
}

struct Objective {
    /// What the search minimises: the objective, times `sign`.
    cost: Expr,
    sign: i64,
}

/// A named rule of a model.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule {
    /// Its place among the model's rules, from 0.
    pub index: usize,
    /// The name that it was given.
    pub name: String,
}

impl Model {
    /// A model with no variables.
    pub fn new() -> Self {
        static NEXT_ID: AtomicU32 = AtomicU32::new(0);
        Model {
            id: NEXT_ID.fetch_add(1, Relaxed),
            domains: vec![],
            requirements: vec![],
            rule_names: vec![],
            objective: None,
            branchings: vec![],
            projected: None,
        }
    }

    /// A new integer variable over a range (`1..=9`, `0..n`) or a set of values (`[2, 3, 5]`).
    pub fn int(&mut self, domain: impl Into<Domain>) -> Var {
        self.domains.push(domain.into());
        Var { model: self.id, index: self.domains.len() as u32 }
    }

    /// `count` new integer variables over the same domain.
    pub fn ints(&mut self, count: usize, domain: impl Into<Domain>) -> Vec<Var> {
        let domain = domain.into();
        (0..count).map(|_| self.int(domain.clone())).collect()
    }

    /// A new Boolean variable.
    pub fn bool(&mut self) -> Bool {
        Bool(self.int(0..=1))
    }

    /// `count` new Boolean variables.
    pub fn bools(&mut self, count: usize) -> Vec<Bool> {
        (0..count).map(|_| self.bool()).collect()
    }

    /// Makes all later variables helpers: solutions that differ only in helpers are listed and
    /// counted once.
    ///
    /// ```
    /// # use csp::*;
    /// # let mut model = Model::new();
    /// let number = model.int(2..=12);
    /// model.begin_helpers();
    /// let factors = model.ints(2, 2..=6);
    /// model.require(number.eq(factors[0] * factors[1]));
    /// assert_eq!(model.solver().count()?.total, Some(6));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn begin_helpers(&mut self) {
        self.projected.get_or_insert(self.domains.len());
    }

    /// Every solution must meet the condition.
    #[track_caller]
    pub fn require(&mut self, condition: impl Into<Condition>) {
        self.add_requirement(condition.into(), None);
    }

    /// Like [`require`](Self::require), with a name by which
    /// [`Solver::conflict`](crate::Solver::conflict) can blame it. Returns the rule's index.
    #[track_caller]
    pub fn rule(&mut self, name: impl Into<String>, condition: impl Into<Condition>) -> usize {
        let index = self.rule_names.len();
        self.rule_names.push(name.into());
        self.add_requirement(condition.into(), Some(index));
        index
    }

    /// Asks for a solution with the least value of `objective`. This replaces any earlier objective.
    pub fn minimise(&mut self, objective: impl Into<Expr>) {
        self.objective = Some(Objective { cost: objective.into(), sign: 1 });
    }

    /// Asks for a solution with the greatest value of `objective`.
    pub fn maximise(&mut self, objective: impl Into<Expr>) {
        self.objective = Some(Objective { cost: -objective.into(), sign: -1 });
    }

    #[track_caller]
    fn add_requirement(&mut self, condition: Condition, rule: Option<usize>) {
        self.requirements.push(Requirement { condition, rule, location: Location::caller() });
    }

    /// Adds the name and the source line of the requirement that has the mistake.
    pub(crate) fn locate(&self, mistake: Mistake) -> Mistake {
        let Origin::Requirement(index) = mistake.origin else { return mistake };
        let Requirement { rule, location, .. } = self.requirements[index];
        let rule = rule.map(|rule| self.rule_names[rule].clone());
        Mistake { rule, location: Some(location), ..mistake }
    }

    /// The number of its own variables. In a flat model they are the variables from 1 on.
    pub(crate) fn variables(&self) -> usize {
        self.domains.len()
    }

    /// The number of those that tell solutions apart.
    pub(crate) fn projected_variables(&self) -> usize {
        self.projected.unwrap_or(self.variables())
    }

    pub(crate) fn variable(&self, index: usize) -> Var {
        Var { model: self.id, index: index as u32 }
    }

    pub(crate) fn index_of(&self, var: Var) -> Result<usize, Error> {
        if var.model == self.id { Ok(var.index as usize) } else { Err(Error::ForeignVariable) }
    }

    pub(crate) fn rule_at(&self, index: usize) -> Rule {
        Rule { index, name: self.rule_names[index].clone() }
    }

    /// The objective that has this cost, if there is an objective.
    pub(crate) fn objective_at(&self, cost: i64) -> Option<i64> {
        self.objective.as_ref().map(|objective| objective.sign * cost)
    }
}

impl Default for Model {
    fn default() -> Self {
        Self::new()
    }
}
