//! A search order that the model's author knows to be good.

use super::expr::exprs;
use super::{Expr, Model};

/// Which item of a [`Model::branch`] is taken next. Ties go to the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Select {
    /// The first that is open.
    InOrder,
    /// The one with the fewest values left.
    FirstFail,
    /// The one with the most values left.
    AntiFirstFail,
    /// The one with the least value.
    Smallest,
    /// The one with the greatest value.
    Largest,
    /// The one with the widest gap between its two least values.
    MaxRegret,
    /// The one with the fewest values left for each recent failure.
    DomWdeg,
    /// Any one.
    Random,
}

/// Which of its values is tried first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pick {
    /// The least.
    Min,
    /// The greatest.
    Max,
    /// The one in the middle.
    Median,
    /// Any one.
    Random,
    /// The lower half.
    Split,
    /// The upper half.
    ReverseSplit,
}

#[derive(Clone)]
pub(crate) struct Branching<T> {
    pub items: Vec<T>,
    pub select: Select,
    pub pick: Pick,
}

impl Model {
    /// Suggests deciding these items, after those of earlier calls and before any others. A
    /// learning search takes turns between this order and its own, unless it is told to keep to
    /// [`Order::Declared`](crate::Order::Declared).
    ///
    /// ```
    /// # use csp::*;
    /// # let mut model = Model::new();
    /// let digits = model.ints(3, 0..=9);
    /// model.require(all_different(&digits));
    /// model.branch(&digits, Select::InOrder, Pick::Max);
    /// let first = model.solver().order(Order::Declared).solve()?.solution.unwrap();
    /// assert_eq!(first.values(&digits), [9, 8, 7]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn branch(
        &mut self,
        items: impl IntoIterator<Item = impl Into<Expr>>,
        select: Select,
        pick: Pick,
    ) {
        self.branchings.push(Branching { items: exprs(items), select, pick });
    }
}
