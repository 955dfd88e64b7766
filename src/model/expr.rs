//! Integer expressions.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{Bool, Condition, Error, Function, Var};

/// Deeper nesting is an error, so that no walk over a model can overflow the stack.
pub(super) const MAX_DEPTH: u16 = 200;

/// An integer that depends on variables, built with `+ - * / %` and functions such as [`max`].
///
/// Division rounds towards zero. A zero divisor, an index out of range or an empty [`max`] leaves
/// the expression undefined, and the comparison or constraint that holds it is then false.
///
/// ```
/// # use csp::*;
/// # let mut model = Model::new();
/// let (x, y) = (model.int(1..10), model.int(1..10));
/// model.require((x * y).eq(24) & (x - 2 * y).abs().le(2));
/// assert_eq!(model.solver().count()?.total, Some(2));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
pub struct Expr {
    pub(super) terms: SmallVec<(i64, Term), 1>,
    pub(super) constant: i64,
    pub(super) depth: u16,
}

#[derive(Clone)]
pub(super) enum Term {
    Var(Var),
    /// 1 if the condition holds, and 0 if not.
    Truth(Condition),
    Call(Arc<Call>),
}

pub(super) struct Call {
    pub function: Function,
    pub args: Vec<Expr>,
}

pub(super) fn depth_above(args: &[Expr]) -> u16 {
    args.iter().map(|arg| arg.depth).max().unwrap_or(0) + 1
}

pub(super) fn exprs(items: impl IntoIterator<Item = impl Into<Expr>>) -> Vec<Expr> {
    items.into_iter().map(Into::into).collect()
}

impl Expr {
    fn of(term: Term, depth: u16) -> Self {
        Expr { terms: [(1, term)].into(), constant: 0, depth }
    }

    /// Carries a mistake along until the model is solved.
    fn invalid(error: Error) -> Self {
        Condition::invalid(error).into()
    }

    pub(super) fn call(function: Function, args: Vec<Expr>) -> Self {
        match depth_above(&args) {
            depth @ ..=MAX_DEPTH => Expr::of(Term::Call(Arc::new(Call { function, args })), depth),
            _ => Expr::invalid(Error::TooDeep),
        }
    }

    pub(super) fn as_constant(&self) -> Option<i64> {
        self.terms.is_empty().then_some(self.constant)
    }

    pub(super) fn plus(mut self, other: Expr) -> Self {
        let Some(constant) = self.constant.checked_add(other.constant) else {
            return Expr::invalid(Error::Overflow);
        };
        self.terms.extend(other.terms);
        Expr { terms: self.terms, constant, depth: self.depth.max(other.depth) }
    }

    pub(super) fn scaled(mut self, factor: i64) -> Self {
        let numbers = self.terms.iter_mut().map(|(a, _)| a).chain([&mut self.constant]);
        for number in numbers {
            match number.checked_mul(factor) {
                Some(product) => *number = product,
                None => return Expr::invalid(Error::Overflow),
            }
        }
        self
    }

    pub(super) fn times(self, other: Expr) -> Self {
        match (self.as_constant(), other.as_constant()) {
            (Some(factor), _) => other.scaled(factor),
            (_, Some(factor)) => self.scaled(factor),
            _ => Expr::call(Function::Product, vec![self, other]),
        }
    }
}

impl From<i64> for Expr {
    fn from(constant: i64) -> Self {
        Expr { terms: SmallVec::new(), constant, depth: 0 }
    }
}

impl From<Var> for Expr {
    fn from(var: Var) -> Self {
        Expr::of(Term::Var(var), 0)
    }
}

impl From<Bool> for Expr {
    fn from(boolean: Bool) -> Self {
        boolean.0.into()
    }
}

impl From<Condition> for Expr {
    fn from(condition: Condition) -> Self {
        let depth = condition.depth;
        Expr::of(Term::Truth(condition), depth)
    }
}

impl<T: Clone + Into<Expr>> From<&T> for Expr {
    fn from(item: &T) -> Self {
        item.clone().into()
    }
}

/// The sum of the items. Booleans and conditions count as 0 or 1.
///
/// ```
/// # use csp::*;
/// # let mut model = Model::new();
/// let dice = model.ints(3, 1..=6);
/// model.require(sum(dice.iter().map(|die| die.eq(6))).eq(2));
/// assert_eq!(model.solver().count()?.total, Some(15));
/// # Ok::<(), Error>(())
/// ```
pub fn sum(items: impl IntoIterator<Item = impl Into<Expr>>) -> Expr {
    items.into_iter().fold(Expr::from(0), |total, item| total.plus(item.into()))
}

/// The least of the items.
pub fn min(items: impl IntoIterator<Item = impl Into<Expr>>) -> Expr {
    Expr::call(Function::Minimum, exprs(items))
}

/// The greatest of the items.
///
/// ```
/// # use csp::*;
/// # let mut model = Model::new();
/// let shares = model.ints(3, 0..=10);
/// model.require(sum(&shares).eq(10));
/// model.minimise(max(&shares) - min(&shares));
/// assert_eq!(model.solver().solve()?.objective, Some(1));
/// # Ok::<(), Error>(())
/// ```
pub fn max(items: impl IntoIterator<Item = impl Into<Expr>>) -> Expr {
    Expr::call(Function::Maximum, exprs(items))
}

/// The item at `index`, counted from 0.
///
/// ```
/// # use csp::*;
/// # let mut model = Model::new();
/// let index = model.int(0..3);
/// model.require(element([5, 8, 13], index).eq(8));
/// assert_eq!(model.solver().solve()?.solution.unwrap()[index], 1);
/// # Ok::<(), Error>(())
/// ```
pub fn element(items: impl IntoIterator<Item = impl Into<Expr>>, index: impl Into<Expr>) -> Expr {
    let items = items.into_iter().map(Into::into);
    Expr::call(Function::Element, std::iter::once(index.into()).chain(items).collect())
}
