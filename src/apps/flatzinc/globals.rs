//! What each global constraint of `library.mzn` means, as a condition of the engine.

use std::collections::hash_map::Entry;

use anyhow::{Result, bail, ensure};
use csp::{
    Automaton, Condition, Expr, Rectangle, Table, Task, all_different, circuit, cumulative,
    no_overlap, regular, subcircuit,
};
use rustc_hash::FxHashMap;

use super::program::{Constraint, Value};
use super::set::Set;
use super::terms::{Terms, constants};

/// What has been made of the arrays that constraints share, by their address.
#[derive(Default)]
pub struct Globals {
    /// Also by the number of columns.
    tables: FxHashMap<(*const Value, usize), Table>,
    /// Also by the letters.
    automata: FxHashMap<(*const Value, Vec<i64>), Automaton>,
}

impl Constraint {
    /// The items that its condition holds a copy of.
    pub fn copied_items(&self) -> usize {
        match (&*self.name, &self.args[..]) {
            ("csp_table" | "csp_regular", [items, ..]) => items.items().len(),
            // Each pair gets a condition on its eight numbers.
            ("csp_diffn", [items, ..]) => 4 * items.items().len().pow(2),
            (_, args) => args.iter().map(|arg| arg.items().len()).sum(),
        }
    }
}

impl Globals {
    pub fn meaning(&mut self, terms: &Terms, name: &str, args: &[Value]) -> Result<Condition> {
        let ints = |array| terms.ints(array);
        let from_zero = |nexts, first: i64| -> Result<Vec<Expr>> {
            Ok(ints(nexts)?.into_iter().map(|next| next - first).collect())
        };
        Ok(match (name, args) {
            ("fzn_all_different_int" | "all_different_int", [items]) => all_different(ints(items)?),
            ("csp_table", [items, cells]) => {
                self.table(cells, items.items().len())?.contains(ints(items)?)
            }
            (
                "csp_regular",
                [word, Value::Set(letters), next, Value::Int(start), Value::Set(ends)],
            ) => {
                let ends = ends.within(1, next.items().len() as i64);
                let automaton = self.automaton(next, letters)?.starting_in(state(*start));
                regular(ints(word)?, &automaton.ending_in(ends.values().map(state)))
            }
            ("fzn_cumulative", [starts, durations, demands, capacity]) => {
                let tasks = side_by_side(terms, [starts, durations, demands])?.into_iter();
                let demands =
                    tasks.map(|[start, length, demand]| (Task::new(start, length), demand));
                cumulative(demands, terms.int(capacity)?)
            }
            ("csp_disjunctive", [starts, durations]) => {
                let tasks = side_by_side(terms, [starts, durations])?.into_iter();
                csp::disjunctive(tasks.map(|[start, length]| Task::new(start, length)))
            }
            ("csp_diffn", [xs, ys, widths, heights]) => {
                let sides = side_by_side(terms, [xs, ys, widths, heights])?.into_iter();
                no_overlap(sides.map(|[x, y, width, height]| Rectangle::new(x, y, width, height)))
            }
            ("csp_circuit", [nexts, Value::Int(first)]) => circuit(from_zero(nexts, *first)?),
            ("csp_subcircuit", [nexts, Value::Int(first)]) => subcircuit(from_zero(nexts, *first)?),
            _ => bail!("no constraint of this name with {} arguments is known", args.len()),
        })
    }

    fn table(&mut self, cells: &Value, columns: usize) -> Result<&Table> {
        let is_whole = columns > 0 && cells.items().len().is_multiple_of(columns);
        ensure!(is_whole, "the table's rows are not whole");
        Ok(match self.tables.entry((cells.items().as_ptr(), columns)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(Table::new(constants(cells)?.chunks(columns))),
        })
    }

    /// `next` has a row for each state, and a column for each letter.
    fn automaton(&mut self, next: &Value, letters: &Set) -> Result<Automaton> {
        let cells = next.items().len();
        let letters = Vec::from_iter(letters.values().take(cells + 1));
        let is_whole = !letters.is_empty() && cells.is_multiple_of(letters.len());
        ensure!(is_whole, "the rows of transitions are not whole");
        Ok(match self.automata.entry((next.items().as_ptr(), letters.clone())) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(new) => {
                let next = constants(next)?;
                let step = |from: usize, letter: i64| {
                    let column = letters.binary_search(&letter).ok()?;
                    Some(state(next[from * letters.len() + column]))
                };
                let states = cells / letters.len();
                new.insert(Automaton::new(states, letters.iter().copied(), step)).clone()
            }
        })
    }
}

/// MiniZinc counts states from 1, and 0 is the one that refuses.
fn state(number: i64) -> usize {
    usize::try_from(number.saturating_sub(1)).unwrap_or(usize::MAX)
}

/// For each place, the item of each array.
fn side_by_side<const N: usize>(terms: &Terms, arrays: [&Value; N]) -> Result<Vec<[Expr; N]>> {
    let length = arrays[0].items().len();
    ensure!(arrays.iter().all(|own| own.items().len() == length), "the arrays differ in length");
    let columns: Vec<_> = arrays.iter().map(|array| terms.ints(array)).collect::<Result<_>>()?;
    Ok((0..length).map(|row| std::array::from_fn(|column| columns[column][row].clone())).collect())
}
