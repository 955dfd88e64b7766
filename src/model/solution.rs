//! Solutions, and the checker that judges them by the plain meaning of each condition. It shares
//! no logic with the search.

use std::ops::Index;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::condition::Node;
use super::expr::Term;
use super::{Condition, Expr, Model, Var};

/// A value for every variable of a model, checked against all its conditions.
///
/// `solution[x]` is the value of the variable `x`.
///
/// ```
/// # use csp::*;
/// # let mut model = Model::new();
/// let x = model.int([4]);
/// let solution = model.solver().solve()?.solution.unwrap();
/// assert_eq!((solution[x], solution.value(x * x)), (4, 16));
/// assert!(solution.holds(x.lt(5)));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    model: u32,
    values: Vec<i64>,
    pub(crate) cost: i64,
}

impl Solution {
    /// The value of a variable or an expression.
    ///
    /// # Panics
    /// If it uses a variable of another model, or is undefined here.
    pub fn value(&self, expr: impl Into<Expr>) -> i64 {
        Evaluator::new(self).integer(&expr.into()).expect("the expression has no value here")
    }

    /// The values of several variables or expressions.
    pub fn values(&self, exprs: impl IntoIterator<Item = impl Into<Expr>>) -> Vec<i64> {
        exprs.into_iter().map(|expr| self.value(expr)).collect()
    }

    /// Whether a Boolean variable or a condition is true.
    pub fn holds(&self, condition: impl Into<Condition>) -> bool {
        Evaluator::new(self).truth(&condition.into())
    }

    /// The values in the order in which the variables were made.
    pub(crate) fn as_slice(&self) -> &[i64] {
        &self.values
    }
}

impl Index<Var> for Solution {
    type Output = i64;

    fn index(&self, var: Var) -> &i64 {
        assert_eq!(var.model, self.model, "the variable belongs to another model");
        &self.values[var.index as usize - 1]
    }
}

impl Model {
    /// The solution with the values that a search found.
    pub(crate) fn confirm(&self, values: Vec<i64>) -> Solution {
        self.check(values).expect("the checker rejects what the search found: please report this")
    }

    /// The solution with these values, one per variable, if they meet every condition.
    pub(crate) fn check(&self, values: Vec<i64>) -> Option<Solution> {
        let in_domains = self.domains.iter().zip(&values).all(|(domain, &v)| domain.contains(v));
        let solution = Solution { model: self.id, values, cost: 0 };
        let mut evaluator = Evaluator::new(&solution);
        if !in_domains || !self.requirements.iter().all(|r| evaluator.truth(&r.condition)) {
            return None;
        }
        let cost = self.objective.as_ref().map_or(Some(0), |o| evaluator.integer(&o.cost))?;
        Some(Solution { cost, ..solution })
    }
}

struct Evaluator<'a> {
    solution: &'a Solution,
    /// The values of parts that several expressions share, by address.
    shared: FxHashMap<usize, Option<i64>>,
}

impl<'a> Evaluator<'a> {
    fn new(solution: &'a Solution) -> Self {
        Evaluator { solution, shared: FxHashMap::default() }
    }

    /// Evaluates a shared part only once. What nothing else holds cannot come up again.
    fn once<T>(
        &mut self,
        part: &Arc<T>,
        evaluate: impl FnOnce(&mut Self) -> Option<i64>,
    ) -> Option<i64> {
        if Arc::strong_count(part) == 1 {
            return evaluate(self);
        }
        let address = Arc::as_ptr(part).addr();
        self.shared.get(&address).copied().unwrap_or_else(|| {
            let value = evaluate(self);
            self.shared.insert(address, value);
            value
        })
    }

    fn sum(&mut self, expr: &Expr) -> Option<i128> {
        expr.terms.iter().try_fold(i128::from(expr.constant), |total, (coefficient, term)| {
            let value = match term {
                Term::Var(var) if var.model != self.solution.model => return None,
                Term::Var(var) => self.solution[*var],
                Term::Truth(condition) => self.truth(condition).into(),
                Term::Call(call) => {
                    self.once(call, |e| call.function.value(&e.all(&call.args)?))?
                }
            };
            total.checked_add(i128::from(*coefficient) * i128::from(value))
        })
    }

    fn integer(&mut self, expr: &Expr) -> Option<i64> {
        self.sum(expr)?.try_into().ok()
    }

    fn all(&mut self, exprs: &[Expr]) -> Option<SmallVec<i64, 32>> {
        exprs.iter().map(|expr| self.integer(expr)).collect()
    }

    fn truth(&mut self, condition: &Condition) -> bool {
        let evaluate = |evaluator: &mut Self| {
            let holds = match &*condition.node {
                Node::Compare(expr, comparison) => comparison.holds(evaluator.sum(expr)?),
                Node::All(parts) => parts.iter().all(|part| evaluator.truth(part)),
                Node::Iff(left, right) => evaluator.truth(left) == evaluator.truth(right),
                Node::Global(global, args) => global.holds(&evaluator.all(args)?),
                Node::Invalid(_) => false,
            };
            Some(holds.into())
        };
        let value = match &*condition.node {
            // One variable is quicker to compare than to look up.
            Node::Compare(expr, _) if expr.depth == 0 && expr.terms.len() == 1 => evaluate(self),
            _ => self.once(&condition.node, evaluate),
        };
        (value == Some(1)) != condition.negated
    }
}
