//! Conditions: statements that are true or false in each assignment.

use std::sync::Arc;

use super::expr::{MAX_DEPTH, depth_above, exprs};
use super::{Bool, Error, Expr};
use crate::constraints::Relation;
use crate::constraints::all_different::AllDifferent;
use crate::constraints::circuit::Circuit;
use crate::constraints::custom::{Custom, Propagator};
use crate::constraints::linear::Comparison;
use crate::constraints::predicate::Predicate;
use crate::constraints::table::Table;

/// A statement about variables, such as `x.le(y)` or [`all_different`].
///
/// Any condition can be required, combined with `!`, `&`, `|`, [`implies`](Self::implies) and
/// [`iff`](Self::iff), or counted as 0 or 1 in an [`Expr`].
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
    Relation(Arc<dyn Relation>, Vec<Expr>),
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

    pub(super) fn relation(relation: impl Relation + 'static, args: Vec<Expr>) -> Self {
        let depth = depth_above(&args);
        Condition::new(Node::Relation(Arc::new(relation), args), depth)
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
pub fn any_of(conditions: impl IntoIterator<Item = impl Into<Condition>>) -> Condition {
    !all_of(conditions.into_iter().map(|condition| !condition.into()))
}

/// No two of the items are equal. An item may have an offset, as in `column + row`.
pub fn all_different(items: impl IntoIterator<Item = impl Into<Expr>>) -> Condition {
    Condition::relation(AllDifferent, exprs(items))
}

/// Item `i` is the place after `i`, counted from 0, on one round trip through all the places.
pub fn circuit(items: impl IntoIterator<Item = impl Into<Expr>>) -> Condition {
    Condition::relation(Circuit { may_skip: false }, exprs(items))
}

/// Like [`circuit`], but a place whose item is itself stays off the trip, which may be empty.
pub fn subcircuit(items: impl IntoIterator<Item = impl Into<Expr>>) -> Condition {
    Condition::relation(Circuit { may_skip: true }, exprs(items))
}

/// The items, in order, equal one of the rows.
pub fn table(
    items: impl IntoIterator<Item = impl Into<Expr>>,
    rows: impl IntoIterator<Item = impl AsRef<[i64]>>,
) -> Condition {
    let args = exprs(items);
    let rows: Vec<Vec<i64>> = rows.into_iter().map(|row| row.as_ref().to_vec()).collect();
    match rows.iter().position(|row| row.len() != args.len()) {
        Some(row) => {
            let (length, expected) = (rows[row].len(), args.len());
            Condition::invalid(Error::RaggedTable { row, length, expected })
        }
        None => Condition::relation(Table { rows }, args),
    }
}

/// `test` accepts the values of the items. It must give the same answer whenever it is asked.
pub fn predicate(
    items: impl IntoIterator<Item = impl Into<Expr>>,
    test: impl Fn(&[i64]) -> bool + Send + Sync + 'static,
) -> Condition {
    custom(items, Predicate(test))
}

/// The items meet a constraint of your own. See [`Propagator`].
pub fn custom(
    items: impl IntoIterator<Item = impl Into<Expr>>,
    propagator: impl Propagator + 'static,
) -> Condition {
    Condition::relation(Custom(propagator), exprs(items))
}
