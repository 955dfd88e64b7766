//! What users write: variables, expressions, conditions, named rules and an objective. A model is
//! plain data, which each search lowers to an engine of its own.

mod branching;
mod condition;
mod error;
mod expr;
mod lower;
mod operators;
mod solution;
mod task;
mod variable;

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

pub(crate) use branching::Branching;
pub use branching::{Pick, Select};
pub use condition::{
    Condition, all_different, all_of, any_of, circuit, custom, predicate, subcircuit, table,
};
pub use error::Error;
pub use expr::{Expr, element, max, min, sum};
pub(crate) use lower::{Lowered, Purpose};
pub use solution::Solution;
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
    telling: Option<usize>,
}

struct Requirement {
    condition: Condition,
    rule: Option<usize>,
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
        let id = NEXT_ID.fetch_add(1, Relaxed);
        let (domains, requirements, rule_names, objective, branchings, telling) =
            Default::default();
        Model { id, domains, requirements, rule_names, objective, branchings, telling }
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
        self.telling.get_or_insert(self.domains.len());
    }

    /// Every solution must meet the condition.
    pub fn require(&mut self, condition: impl Into<Condition>) {
        self.requirements.push(Requirement { condition: condition.into(), rule: None });
    }

    /// Like [`require`](Self::require), with a name by which
    /// [`Solver::conflict`](crate::Solver::conflict) can blame it. Returns the rule's index.
    pub fn rule(&mut self, name: impl Into<String>, condition: impl Into<Condition>) -> usize {
        let index = self.rule_names.len();
        self.rule_names.push(name.into());
        self.requirements.push(Requirement { condition: condition.into(), rule: Some(index) });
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

    /// The number of the user's variables. In an engine they are the variables from 1 on.
    pub(crate) fn variables(&self) -> usize {
        self.domains.len()
    }

    /// The number of those that tell solutions apart.
    pub(crate) fn telling_variables(&self) -> usize {
        self.telling.unwrap_or(self.variables())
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
