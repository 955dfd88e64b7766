//! The global constraints: what each means, and how users ask for it. The crate exports every
//! public function of this file.

use std::sync::Arc;

use smallvec::SmallVec;

use super::expr::exprs;
use super::{Automaton, Condition, Error, Expr};
use crate::engine::Propagator;

pub(crate) type Test = dyn Fn(&[i64]) -> bool + Send + Sync;

/// A constraint over a list of arguments.
#[derive(Clone)]
pub(crate) enum Global {
    AllDifferent,
    /// `may_skip` lets a place stay off the trip, by naming itself.
    Circuit {
        may_skip: bool,
    },
    Table(Arc<[Vec<i64>]>),
    Regular(Automaton),
    /// The arguments are the capacity, and then each `Usage`. A task that may not pause is known
    /// to end at its start plus its duration.
    Cumulative {
        may_pause: Arc<[bool]>,
    },
    Predicate(Arc<Test>),
    Custom(Arc<dyn Propagator>),
}

impl Global {
    /// The plain meaning, by which solutions are checked.
    pub(crate) fn holds(&self, values: &[i64]) -> bool {
        match self {
            Global::AllDifferent => are_different(values),
            Global::Circuit { may_skip } => is_circuit(values, *may_skip),
            Global::Table(rows) => rows.iter().any(|row| row == values),
            Global::Regular(automaton) => automaton.accepts(values),
            Global::Cumulative { .. } => is_within_capacity(values),
            Global::Predicate(test) => test(values),
            Global::Custom(propagator) => propagator.holds(values),
        }
    }
}

fn are_different(values: &[i64]) -> bool {
    let mut sorted = SmallVec::<i64, 32>::from(values);
    sorted.sort_unstable();
    sorted.windows(2).all(|pair| pair[0] != pair[1])
}

fn is_circuit(nexts: &[i64], may_skip: bool) -> bool {
    let is_on = |&place: &i64| !may_skip || nexts[place as usize] != place;
    let on = Vec::from_iter((0..nexts.len() as i64).filter(is_on));
    let next = |&place: &i64| nexts.get(usize::try_from(place).ok()?).copied();
    let mut trip = std::iter::successors(on.first().copied(), next).skip(1).take(on.len());
    on.is_empty() || trip.position(|place| place == on[0]) == Some(on.len() - 1)
}

/// One task among the arguments of `Global::Cumulative`.
#[derive(Clone, Copy)]
pub(crate) struct Usage<T> {
    pub start: T,
    pub duration: T,
    pub end: T,
    /// 1 if it takes place and takes time, and 0 if not.
    pub active: T,
    pub demand: T,
}

impl<T: Copy> Usage<T> {
    /// Those after the capacity.
    pub(crate) fn all(args: &[T]) -> impl Iterator<Item = Self> {
        let (tasks, _) = args[1..].as_chunks();
        tasks.iter().map(|&[start, duration, end, active, demand]| Usage {
            start,
            duration,
            end,
            active,
            demand,
        })
    }
}

impl Usage<i64> {
    /// In order of time: each change of the load, and the load after it.
    pub(crate) fn loads(values: &[i64]) -> impl Iterator<Item = (i64, i64)> {
        let users = Usage::all(values).filter(|task| task.active == 1 && task.demand > 0);
        let steps = users.flat_map(|task| [(task.start, task.demand), (task.end, -task.demand)]);
        let mut steps = Vec::from_iter(steps);
        // At equal times, ends sort first.
        steps.sort_unstable();
        steps.into_iter().scan(0, |load, (_, change)| {
            *load += change;
            Some((change, *load))
        })
    }
}

fn is_within_capacity(values: &[i64]) -> bool {
    let capacity = values[0];
    let is_long_enough =
        |task: Usage<i64>| task.duration >= 1 && task.end >= task.start + task.duration;
    capacity >= 0
        && Usage::all(values).filter(|task| task.active == 1).all(is_long_enough)
        && Usage::loads(values).all(|(_, load)| load <= capacity)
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
    Condition::global(Global::AllDifferent, exprs(items))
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
    Condition::global(Global::Circuit { may_skip: false }, exprs(items))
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
    Condition::global(Global::Circuit { may_skip: true }, exprs(items))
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
    Table::new(rows).contains(items)
}

/// The rows of a [`table`], for several constraints to share. A clone shares them too.
///
/// ```
/// # use csp::*;
/// # let mut model = Model::new();
/// let may_follow = Table::new([[0, 0], [0, 1], [1, 0]]);
/// for pair in model.ints(4, 0..=1).windows(2) {
///     model.require(may_follow.contains(pair));
/// }
/// assert_eq!(model.solver().count()?.total, Some(8));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Table(Arc<[Vec<i64>]>);

impl Table {
    /// A table of these rows.
    pub fn new(rows: impl IntoIterator<Item = impl AsRef<[i64]>>) -> Self {
        Table(rows.into_iter().map(|row| row.as_ref().to_vec()).collect())
    }

    /// The items, in order, equal one of the rows.
    pub fn contains(&self, items: impl IntoIterator<Item = impl Into<Expr>>) -> Condition {
        let (args, Table(rows)) = (exprs(items), self);
        match rows.iter().position(|row| row.len() != args.len()) {
            Some(row) => {
                let (length, expected) = (rows[row].len(), args.len());
                Condition::invalid(Error::RaggedTable { row, length, expected })
            }
            None => Condition::global(Global::Table(rows.clone()), args),
        }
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
    Condition::global(Global::Predicate(Arc::new(test)), exprs(items))
}

/// The items meet a constraint of your own. See [`Propagator`].
pub fn custom(
    items: impl IntoIterator<Item = impl Into<Expr>>,
    propagator: impl Propagator + 'static,
) -> Condition {
    Condition::global(Global::Custom(Arc::new(propagator)), exprs(items))
}
