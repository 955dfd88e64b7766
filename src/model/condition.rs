//! Conditions: statements that are true or false in each assignment.

use std::sync::Arc;

use super::expr::{MAX_DEPTH, depth_above};
use super::{Bool, Comparison, Error, Expr, Global};

/// A statement about variables, such as `x.le(y)` or [`all_different`](crate::all_different).
///
/// Any condition can be required, combined with `!`, `&`, `|`, [`implies`](Self::implies) and
/// [`iff`](Self::iff), or counted as 0 or 1 in an [`Expr`].
///
/// ```
/// # use csp::*;
/// # let mut model = Model::new();
/// let (x, is_big) = (model.int(0..10), model.bool());
/// model.require(is_big.iff(x.ge(7)));
/// model.require(x.eq(0) | is_big);
/// assert_eq!(model.solver().count()?.total, Some(4));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
#[must_use = "a condition has no effect until a model requires it"]
pub struct Condition {
    pub(super) node: Arc<Node>,
    pub(super) negated: bool,
    pub(super) depth: u16,
}

pub(super) enum Node {
    /// Compares an expression with zero.
    Compare(Expr, Comparison),
    All(Vec<Condition>),
    Iff(Condition, Condition),
    Global(Global, Vec<Expr>),
    Invalid(Error),
}

impl Condition {
    fn new(node: Node, depth: u16) -> Self {
        if depth > MAX_DEPTH {
            return Condition::invalid(Error::TooDeep);
        }
        Condition { node: Arc::new(node), negated: false, depth }
    }

    pub(super) fn invalid(error: Error) -> Self {
        Condition::new(Node::Invalid(error), 0)
    }

    pub(super) fn compare(difference: Expr, comparison: Comparison) -> Self {
        let depth = difference.depth + 1;
        Condition::new(Node::Compare(difference, comparison), depth)
    }

    pub(super) fn global(global: Global, args: Vec<Expr>) -> Self {
        let depth = depth_above(&args);
        Condition::new(Node::Global(global, args), depth)
    }

    pub(super) fn equivalence(left: Condition, right: Condition) -> Self {
        let depth = left.depth.max(right.depth) + 1;
        Condition::new(Node::Iff(left, right), depth)
    }

    /// Extends a conjunction in place, so that a long chain of `&` or `|` stays flat.
    pub(super) fn and(mut self, other: Condition) -> Self {
        match (self.negated, Arc::get_mut(&mut self.node)) {
            (false, Some(Node::All(parts))) if other.depth < MAX_DEPTH => {
                self.depth = self.depth.max(other.depth + 1);
                parts.push(other);
                self
            }
            _ => all_of([self, other]),
        }
    }

    pub(super) fn negation(self) -> Self {
        Condition { negated: !self.negated, ..self }
    }
}

impl From<Bool> for Condition {
    fn from(boolean: Bool) -> Self {
        Condition::compare(boolean.into(), Comparison::Above)
    }
}

impl From<bool> for Condition {
    fn from(truth: bool) -> Self {
        Condition::compare(i64::from(truth).into(), Comparison::Above)
    }
}

impl<T: Clone + Into<Condition>> From<&T> for Condition {
    fn from(item: &T) -> Self {
        item.clone().into()
    }
}

/// Every one of the conditions holds. With none, this is true.
pub fn all_of(conditions: impl IntoIterator<Item = impl Into<Condition>>) -> Condition {
    let parts: Vec<Condition> = conditions.into_iter().map(Into::into).collect();
    let depth = parts.iter().map(|part| part.depth).max().unwrap_or(0) + 1;
    Condition::new(Node::All(parts), depth)
}

/// At least one of the conditions holds: a clause. With none, this is false.
///
/// ```
/// # use csp::*;
/// # let mut model = Model::new();
/// let lamps = model.bools(3);
/// model.require(any_of(&lamps) & !all_of(&lamps));
/// assert_eq!(model.solver().count()?.total, Some(6));
/// # Ok::<(), Error>(())
/// ```
pub fn any_of(conditions: impl IntoIterator<Item = impl Into<Condition>>) -> Condition {
    !all_of(conditions.into_iter().map(|condition| !condition.into()))
}
