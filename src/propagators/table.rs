//! The arguments equal one of the listed rows.

use std::collections::BTreeMap;
use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::Builder;
use super::supports::{Support, post_supports};
use crate::engine::{Cost, Fallible, Propagate, Store, Wake};
use crate::literal::{Lit, View};

const CLAUSE_WORDS_PER_CELL: usize = 4;
/// With this many rows for each combination that is missing, it pays to forbid those instead.
const ROWS_PER_MISSING_ROW: usize = 6;

pub fn post(builder: &mut Builder, args: &[View], table: &Arc<[Vec<i64>]>, guard: Lit) {
    let store = &builder.engine.store;
    let fits = |row: &Vec<i64>| args.iter().zip(row).all(|(&x, &value)| store.contains(x, value));
    let rows: Vec<usize> = (0..table.len()).filter(|&row| fits(&table[row])).collect();
    let mut columns = vec![];
    for (column, &view) in args.iter().enumerate() {
        let mut by_value = BTreeMap::<i64, Vec<u32>>::new();
        for (place, &row) in (0..).zip(&rows) {
            by_value.entry(table[row][column]).or_default().push(place);
        }
        builder.track_values(view, by_value.len());
        let groups = by_value.into_iter().map(|(value, rows)| Group::new(value, rows)).collect();
        columns.push(Column { view, groups });
    }
    let words = builder.engine.clause_literals() + CLAUSE_WORDS_PER_CELL * rows.len() * args.len();
    let is_small = words <= builder.thresholds.clause_words;
    if guard == Lit::TRUE && is_small && builder.engine.store.is_learning() {
        match missing_rows(&columns, rows.len()) {
            Some(missing) => forbid(builder, &columns, missing),
            None => post_clauses(builder, rows.len(), &columns),
        }
        return;
    }
    let live = FixedBitSet::with_capacity(rows.len());
    let propagator = Table { table: table.clone(), rows, columns, live };
    let wakes = args.iter().map(|&view| Wake::Domain(view));
    builder.engine.add_propagator(propagator, Cost::Medium, guard, wakes);
}

/// The combinations of the columns' values that are no row, if they are few.
fn missing_rows(columns: &[Column], rows: usize) -> Option<Vec<Vec<i64>>> {
    let most_missing = rows / ROWS_PER_MISSING_ROW;
    // A combination is a number with a digit for each column.
    let mut numbers = vec![0; rows];
    let mut combinations = 1;
    for Column { groups, .. } in columns {
        for (digit, group) in groups.iter().enumerate() {
            group.rows.iter().for_each(|&row| numbers[row as usize] += digit * combinations);
        }
        combinations = Some(combinations * groups.len()).filter(|&n| n <= rows + most_missing)?;
    }
    let mut is_row = FixedBitSet::with_capacity(combinations);
    is_row.extend(numbers);
    let values_of = |mut number: usize| {
        let digits = columns.iter().map(|Column { groups, .. }| {
            let value = groups[number % groups.len()].value;
            number /= groups.len();
            value
        });
        digits.collect()
    };
    Some(is_row.zeroes().map(values_of).collect())
}

fn forbid(builder: &mut Builder, columns: &[Column], missing: Vec<Vec<i64>>) {
    for Column { view, groups } in columns {
        builder.restrict(*view, groups.iter().map(|group| group.value), Lit::TRUE);
    }
    let views = Vec::from_iter(columns.iter().map(|column| column.view));
    missing.iter().for_each(|row| not_row(builder, &views, row, Lit::TRUE));
}

pub fn not_row(builder: &mut Builder, args: &[View], row: &[i64], guard: Lit) {
    let differences = args.iter().zip(row).map(|(&view, &value)| !builder.equals(view, value));
    let clause = Vec::from_iter(differences.chain([!guard]));
    builder.engine.add_clause(clause);
}

/// With learning, clauses propagate as much, and give far shorter reasons. Each row has a literal,
/// unless there are two columns and the values of one can stand for the other's rows.
fn post_clauses(builder: &mut Builder, rows: usize, columns: &[Column]) {
    let is_pair =
        columns.len() == 2 && columns.iter().all(|column| builder.has_literals(column.view));
    let mut lits = vec![Lit::FALSE; rows];
    if !is_pair {
        lits.fill_with(|| builder.engine.new_literal());
        builder.engine.add_clause(lits.iter().copied());
    }
    for (place, column) in columns.iter().enumerate() {
        if is_pair {
            let other = &columns[1 - place];
            for group in &other.groups {
                let equal = builder.equals(other.view, group.value);
                group.rows.iter().for_each(|&row| lits[row as usize] = equal);
            }
        }
        let lits_of = |group: &Group| group.rows.iter().map(|&row| lits[row as usize]).collect();
        let supports = column.groups.iter().map(|group| (group.value, lits_of(group))).collect();
        let support = if is_pair { Support::Allows } else { Support::Decides };
        post_supports(builder, column.view, supports, support);
    }
}

struct Column {
    view: View,
    /// In order of value.
    groups: Vec<Group>,
}

/// The rows that have one value in one column.
struct Group {
    value: i64,
    rows: Vec<u32>,
    /// The same rows, where they are dense enough that words beat a list.
    set: Option<FixedBitSet>,
}

impl Group {
    fn new(value: i64, rows: Vec<u32>) -> Self {
        let dense = rows.last().is_some_and(|&last| rows.len() * 32 > last as usize);
        let set = dense.then(|| rows.iter().map(|&row| row as usize).collect());
        Group { value, rows, set }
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
struct Table {
    table: Arc<[Vec<i64>]>,
    /// The rows of `table` that were possible at the root. Other row numbers are places in here.
    rows: Vec<usize>,
    columns: Vec<Column>,
    live: FixedBitSet,
}

impl Table {
    /// For each of these dead rows, one missing value.
    fn explain_dead(&self, rows: impl Iterator<Item = usize>, store: &Store, why: &mut Vec<Lit>) {
        let mut lits: Vec<Lit> = vec![];
        for row in rows {
            let cells = self.columns.iter().zip(&self.table[self.rows[row]]);
            let mut missing = cells.filter(|&(column, &value)| !store.contains(column.view, value));
            lits.extend(missing.next().map(|(column, &value)| store.absence(column.view, value)));
        }
        lits.sort_unstable();
        lits.dedup();
        why.extend(lits);
    }
}

impl Propagate for Table {
    fn propagate(&mut self, store: &mut Store) -> Fallible {
        self.live.insert_range(..);
        for Column { view, groups } in &self.columns {
            store.work += (groups.len() * (2 + self.rows.len() / 256)) as u64;
            let missing = groups.iter().filter(|group| !store.contains(*view, group.value));
            missing.for_each(|group| group.remove_from(&mut self.live));
        }
        if self.live.is_clear() {
            return store.fail_with(|store, why| self.explain_dead(0..self.rows.len(), store, why));
        }
        for Column { view, groups } in &self.columns {
            remove_unlisted(store, *view, groups)?;
            for group in groups {
                if store.contains(*view, group.value) && !group.meets(&self.live) {
                    let rows = group.rows.iter().map(|&row| row as usize);
                    store.remove(*view, group.value, |s, why| self.explain_dead(rows, s, why))?;
                }
            }
        }
        Ok(())
    }
}

/// Removes the values that stand in no row at all.
fn remove_unlisted(store: &mut Store, view: View, groups: &[Group]) -> Fallible {
    let mut below = None;
    for above in groups.iter().map(|group| Some(group.value)).chain([None]) {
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
        view.steps(low + 1, high - 1).try_for_each(|value| store.remove(view, value, |_, _| {}))
    } else {
        Ok(())
    }
}

#[test]
fn one_that_lacks_few_rows_agrees_with_brute_force() {
    fn is_row(values: &[i64]) -> bool {
        values.iter().all(|value| (-2..=2).contains(value)) && values.iter().sum::<i64>() != 4
    }
    let build = |items: Vec<crate::Expr>| {
        let row = |number: i64| {
            Vec::from_iter((0..items.len() as u32).map(|place| number / 5_i64.pow(place) % 5 - 2))
        };
        crate::table(&items, (0..5_i64.pow(items.len() as u32)).map(row).filter(|row| is_row(row)))
    };
    crate::harness::check_constraint(build, is_row);
}
