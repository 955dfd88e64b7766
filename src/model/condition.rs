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

/// No two of the items are equal. An item may have an offset, as in `column + row`.
///
/// ```
/// # use csp::*;
/// # let mut model = Model::new();
/// let seats = model.ints(3, 1..=3);
/// model.require(all_different(&seats));
/// assert_eq!(model.solver().count()?.total, Some(6));
/// # Ok::<(), Error>(())
/// ```
pub fn all_different(items: impl IntoIterator<Item = impl Into<Expr>>) -> Condition {
    Condition::relation(AllDifferent, exprs(items))
}

/// Item `i` is the place after `i`, counted from 0, on one round trip through all the places.
///
/// ```
/// # use csp::*;
/// # let mut model = Model::new();
/// let distances = [[0, 1, 9], [9, 0, 2], [3, 9, 0]];
/// let next = model.ints(3, 0..3);
/// model.require(circuit(&next));
/// model.minimise(sum(distances.iter().zip(&next).map(|(row, next)| element(row, next))));
/// assert_eq!(model.solver().solve()?.objective, Some(6));
/// # Ok::<(), Error>(())
/// ```
pub fn circuit(items: impl IntoIterator<Item = impl Into<Expr>>) -> Condition {
    Condition::relation(Circuit { may_skip: false }, exprs(items))
}

/// Like [`circuit`], but a place whose item is itself stays off the trip, which may be empty.
///
/// ```
/// # use csp::*;
/// # let mut model = Model::new();
/// let next = model.ints(2, 0..2);
/// model.require(subcircuit(&next));
/// assert_eq!(model.solver().count()?.total, Some(2));
/// # Ok::<(), Error>(())
/// ```
pub fn subcircuit(items: impl IntoIterator<Item = impl Into<Expr>>) -> Condition {
    Condition::relation(Circuit { may_skip: true }, exprs(items))
}

/// The items, in order, equal one of the rows.
///
/// ```
/// # use csp::*;
/// # let mut model = Model::new();
/// let (size, price) = (model.int(2..=9), model.int(0..100));
/// model.require(table([size, price], [[1, 10], [2, 18], [3, 25]]));
/// model.minimise(price);
/// assert_eq!(model.solver().solve()?.objective, Some(18));
/// # Ok::<(), Error>(())
/// ```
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
///
/// ```
/// # use csp::*;
/// # let mut model = Model::new();
/// let byte = model.int(0..256);
/// model.require(predicate([byte], |values| values[0].count_ones() == 2));
/// assert_eq!(model.solver().count()?.total, Some(28));
/// # Ok::<(), Error>(())
/// ```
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
