//! The arguments equal one of the listed rows.

use std::collections::BTreeMap;
use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::{Builder, Relation};
use crate::engine::{Cost, Fallible, Lit, MAX_VALUE, Propagate, Store, View, Wake};

/// Each cell takes about four words in clauses. Past this many in all, tables get a propagator.
const MAX_CLAUSE_WORDS: usize = 16_000_000;

pub struct Table {
    pub rows: Vec<Vec<i64>>,
}

impl Relation for Table {
    fn holds(&self, values: &[i64]) -> bool {
        self.rows.iter().any(|row| row == values)
    }

    fn post(self: Arc<Self>, builder: &mut Builder, args: &[View], guard: Lit) {
        let engine = &mut builder.engine;
        let fits =
            |row: &Vec<i64>| args.iter().zip(row).all(|(&x, &v)| engine.store.contains(x, v));
        let rows: Vec<usize> = (0..self.rows.len()).filter(|&r| fits(&self.rows[r])).collect();
        let mut columns: Vec<(View, Vec<Support>)> = vec![];
        for (column, &view) in args.iter().enumerate() {
            let mut supports = BTreeMap::<i64, Vec<u32>>::new();
            for (place, &row) in rows.iter().enumerate() {
                supports.entry(self.rows[row][column]).or_default().push(place as u32);
            }
            engine.track_values(view, supports.len());
            let with_set = |(value, rows)| Support::new(value, rows);
            columns.push((view, supports.into_iter().map(with_set).collect()));
        }
        let is_small = engine.clause_literals() + 4 * rows.len() * args.len() <= MAX_CLAUSE_WORDS;
        if guard == Lit::TRUE && is_small && builder.engine.store.is_learning() {
            return post_clauses(builder, rows.len(), &columns);
        }
        let live = FixedBitSet::with_capacity(rows.len());
        let propagator = Supports { table: self, rows, columns, live };
        builder.engine.add_propagator(
            propagator,
            Cost::Medium,
            guard,
            args.iter().map(|&x| Wake::Domain(x)),
        );
    }
}

/// With learning, clauses propagate as much, and give far shorter reasons. Each row has a literal,
/// unless there are two columns and the values of one can stand for the other's rows.
fn post_clauses(builder: &mut Builder, rows: usize, columns: &[(View, Vec<Support>)]) {
    let is_pair = columns.len() == 2 && columns.iter().all(|column| builder.has_literals(column.0));
    let mut lits = vec![Lit::FALSE; rows];
    if !is_pair {
        lits.fill_with(|| builder.engine.new_literal());
        builder.engine.add_clause(lits.iter().copied());
    }
    for (column, (view, supports)) in columns.iter().enumerate() {
        if is_pair {
            let (other, supports) = &columns[1 - column];
            for support in supports {
                let equal = builder.equals(*other, support.value);
                support.rows.iter().for_each(|&row| lits[row as usize] = equal);
            }
        }
        let own = |support: &Support| support.rows.iter().map(|&row| lits[row as usize]).collect();
        builder.post_supports(
            *view,
            supports.iter().map(|s| (s.value, own(s))).collect(),
            !is_pair,
        );
    }
}

impl Builder {
    /// The view takes one of these values, and only if one of that value's literals is true. If
    /// they `decide`, each of them also gives the view its value.
    pub fn post_supports(&mut self, view: View, supports: BTreeMap<i64, Vec<Lit>>, decide: bool) {
        let (min, max) = self.range(view);
        if max - min < 4 * supports.len() as i128 {
            self.engine.track_values(view, supports.len());
        }
        let (engine, mut below) = (&mut self.engine, -MAX_VALUE - 1);
        for (value, lits) in supports {
            engine.add_clause([view.at_most(below), view.at_least(value)]);
            for missing in (below + 1).max(engine.store.min(view))..value {
                let Some(equal) = engine.store.value_literal(view, missing) else { break };
                engine.assert(!equal);
            }
            let facts = match engine.store.value_literal(view, value) {
                Some(equal) => vec![equal],
                None => vec![view.at_least(value), view.at_most(value)],
            };
            for &fact in facts.iter().filter(|_| decide) {
                lits.iter().for_each(|&lit| engine.add_clause([!lit, fact]));
            }
            engine.add_clause(facts.iter().map(|&fact| !fact).chain(lits));
            below = value;
        }
        engine.assert(view.at_most(below));
    }
}

/// The rows that have one value in one column.
struct Support {
    value: i64,
    rows: Vec<u32>,
    /// The same rows, where they are dense enough that words beat a list.
    set: Option<FixedBitSet>,
}

impl Support {
    fn new(value: i64, rows: Vec<u32>) -> Self {
        let dense = rows.last().is_some_and(|&last| rows.len() * 32 > last as usize);
        let set = dense.then(|| rows.iter().map(|&row| row as usize).collect());
        Support { value, rows, set }
    }

    fn remove_from(&self, live: &mut FixedBitSet) {
        match &self.set {
            Some(set) => live.difference_with(set),
            None => self.rows.iter().for_each(|&row| live.remove(row as usize)),
        }
    }

    fn meets(&self, live: &FixedBitSet) -> bool {
        match &self.set {
            Some(set) => !live.is_disjoint(set),
            None => self.rows.iter().any(|&row| live.contains(row as usize)),
        }
    }
}

/// Keeps only values that stand in a row whose other values are all still possible.
struct Supports {
    table: Arc<Table>,
    /// The rows of `table` that were possible at the root. Other row numbers are places in here.
    rows: Vec<usize>,
    /// Each argument, with its supports in order of value.
    columns: Vec<(View, Vec<Support>)>,
    live: FixedBitSet,
}

impl Supports {
    /// For each of these dead rows, one missing value.
    fn explain_dead(&self, rows: impl Iterator<Item = usize>, store: &Store, why: &mut Vec<Lit>) {
        let mut lits: Vec<Lit> = vec![];
        for row in rows {
            let cells = self.columns.iter().zip(&self.table.rows[self.rows[row]]);
            let mut missing = cells.filter(|&(column, &value)| !store.contains(column.0, value));
            lits.extend(missing.next().map(|(column, &value)| store.absence(column.0, value)));
        }
        lits.sort_unstable();
        lits.dedup();
        why.extend(lits);
    }
}

impl Propagate for Supports {
    fn propagate(&mut self, store: &mut Store) -> Fallible {
        self.live.insert_range(..);
        for (view, supports) in &self.columns {
            store.work += (supports.len() * (2 + self.rows.len() / 256)) as u64;
            let missing = supports.iter().filter(|support| !store.contains(*view, support.value));
            missing.for_each(|support| support.remove_from(&mut self.live));
        }
        if self.live.is_clear() {
            return store.fail_with(|store, why| self.explain_dead(0..self.rows.len(), store, why));
        }
        for (view, supports) in &self.columns {
            remove_unlisted(store, *view, supports)?;
            for support in supports {
                if store.contains(*view, support.value) && !support.meets(&self.live) {
                    let rows = support.rows.iter().map(|&row| row as usize);
                    store.remove(*view, support.value, |s, why| self.explain_dead(rows, s, why))?;
                }
            }
        }
        Ok(())
    }
}

/// Removes the values that stand in no row at all.
fn remove_unlisted(store: &mut Store, view: View, supports: &[Support]) -> Fallible {
    let mut below = None;
    for above in supports.iter().map(|support| Some(support.value)).chain([None]) {
        match (below, above) {
            (None, Some(first)) => store.infer(view.at_least(first), [])?,
            (Some(last), None) => store.infer(view.at_most(last), [])?,
            (Some(low), Some(high)) if high > low + 1 => remove_gap(store, view, low, high)?,
            _ => {}
        }
        below = above;
    }
    Ok(())
}

fn remove_gap(store: &mut Store, view: View, low: i64, high: i64) -> Fallible {
    if store.min(view) > low {
        store.infer(view.at_least(high), [view.at_least(low + 1)])
    } else if store.max(view) < high {
        store.infer(view.at_most(low), [view.at_most(high - 1)])
    } else if store.tracks_values(view) {
        (low + 1..high).try_for_each(|value| store.remove(view, value, |_, _| {}))
    } else {
        Ok(())
    }
}
