//! The arguments equal one of the listed rows.

use std::collections::BTreeMap;
use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::{Builder, Relation};
use crate::engine::{Cost, Fallible, Lit, Propagate, Store, View, Wake};

const MAX_CELLS_IN_CLAUSES: usize = 200_000;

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
        let is_small = rows.len() * args.len() <= MAX_CELLS_IN_CLAUSES;
        if guard == Lit::TRUE && is_small && args.iter().all(|&view| builder.has_literals(view)) {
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

/// With learning, clauses propagate as much, and give far shorter reasons: each row has a literal,
/// a row gives its values, and each value needs a row. Of two columns, one names the other's rows.
fn post_clauses(builder: &mut Builder, rows: usize, columns: &[(View, Vec<Support>)]) {
    let mut lits = vec![Lit::FALSE; rows];
    if columns.len() != 2 {
        lits.fill_with(|| builder.engine.new_literal());
        builder.engine.add_clause(lits.iter().copied());
    }
    for (column, (view, supports)) in columns.iter().enumerate() {
        if let [first, second] = columns {
            let (other, supports) = if column == 0 { second } else { first };
            for support in supports {
                let equal = builder.equals(*other, support.value);
                support.rows.iter().for_each(|&row| lits[row as usize] = equal);
            }
        }
        for value in Vec::from_iter(builder.engine.store.values(*view)) {
            let (equal, place) =
                (builder.equals(*view, value), supports.binary_search_by_key(&value, |s| s.value));
            let own = place
                .iter()
                .flat_map(|&place| &supports[place].rows)
                .map(|&row| lits[row as usize]);
            if columns.len() != 2 {
                own.clone().for_each(|row| builder.engine.add_clause([!row, equal]));
            }
            builder.engine.add_clause(own.chain([!equal]));
        }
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
