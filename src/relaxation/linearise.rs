//! The rows that each constraint gives. They need only hold in every solution, so a constraint may
//! give some of what it means, or nothing (Refalo, 2000; Hooker, 2012).

use std::collections::{BTreeMap, BTreeSet};
use std::iter::zip;

use super::cuts::Circuit;
use super::encoding::{Encoder, Terms, constant, terms_of};
use super::row::Source;
use crate::literal::{Lit, View};
use crate::model::{Automaton, Comparison, Function, Global, Kind, Sum};

/// Each item of an `element` is tied to the result by two rows, if there are no more than this.
/// If the result has two values at most, they always are: those rows are then strong.
const MAX_TIED_ITEMS: usize = 32;
/// A longer table gives no rows, and no table does once they have this many Booleans in all.
pub const MAX_TABLE_ROWS: usize = 200;
const MAX_SELECTORS: usize = 50_000;
/// A variable's values are taken one by one only if it has no more than this.
const MAX_VALUES: u64 = 1 << 12;

/// Whether it is small enough to give rows.
pub fn has_rows(automaton: &Automaton) -> bool {
    (1..=MAX_TABLE_ROWS).contains(&automaton.states())
        && automaton.transitions().nth(MAX_TABLE_ROWS).is_none()
}

impl Encoder<'_> {
    /// Adds rows for `guard → kind`. A circuit has too many, so the rest are found as cuts.
    pub fn linearise(&mut self, kind: &Kind, guard: Lit, circuits: &mut Vec<Circuit>) {
        match kind {
            _ if self.store().is_false(guard) => {}
            Kind::Clause(lits) => {
                let mut terms = vec![constant(1)];
                for lit in lits.iter().copied().chain([!guard]) {
                    self.add_literal(&mut terms, -1, lit);
                }
                self.at_most_zero(terms, Lit::TRUE);
            }
            Kind::Linear(sum, comparison) => self.comparison(sum, *comparison, guard),
            Kind::Global(Global::AllDifferent, args) => self.all_different(args, guard),
            Kind::Global(Global::Circuit { may_skip }, nexts) => {
                self.all_different(nexts, guard);
                if !may_skip && self.store().is_true(guard) {
                    circuits.extend(self.circuit(nexts));
                }
            }
            Kind::Global(Global::Table(rows), args) if self.store().is_true(guard) => {
                self.table(args, rows)
            }
            Kind::Global(Global::Regular(automaton), word) if self.store().is_true(guard) => {
                self.regular(word, automaton)
            }
            Kind::Global(..) | Kind::NotGlobal(..) => {}
            Kind::Function { function, args, result } => {
                self.function(*function, args, *result, guard);
            }
        }
    }

    fn require(&mut self, terms: impl IntoIterator<Item = (i64, View)>, guard: Lit) {
        let terms = self.spell(terms);
        self.at_most_zero(terms, guard);
    }

    fn comparison(&mut self, sum: &Sum, comparison: Comparison, guard: Lit) {
        match comparison {
            Comparison::AtMost => self.require(terms_of(sum), guard),
            Comparison::Above => self.require(terms_of(&sum.negated()).chain([constant(1)]), guard),
            Comparison::Equal => {
                let terms = self.spell(terms_of(sum));
                self.equal_zero(terms, guard, Source::Model);
            }
            // See `differences.rs`.
            Comparison::NotEqual => {}
        }
    }

    /// Each value of the view with its literal, if all have one.
    fn choices(&self, view: View) -> Option<Vec<(i64, Lit)>> {
        let store = self.store();
        let choice = |value| Some((value, store.equality(view, value)?));
        (store.size(view.var()) <= MAX_VALUES).then(|| store.values(view).map(choice).collect())?
    }

    /// Each value is taken at most once, and just once if none is spare.
    pub fn all_different(&mut self, views: &[View], guard: Lit) {
        let Some(choices) =
            views.iter().map(|&view| self.choices(view)).collect::<Option<Vec<_>>>()
        else {
            return self.spread(views, guard);
        };
        let mut takers = BTreeMap::<i64, Terms>::new();
        for (value, lit) in choices.into_iter().flatten() {
            self.add_literal(takers.entry(value).or_insert_with(|| vec![constant(-1)]), 1, lit);
        }
        let is_permutation = takers.len() == views.len();
        for terms in takers.into_values() {
            if is_permutation {
                self.equal_zero(terms, guard, Source::Model);
            } else {
                self.at_most_zero(terms, guard);
            }
        }
    }

    /// Different values add up to at least the least that there are.
    fn spread(&mut self, views: &[View], guard: Lit) {
        let count = views.len() as i64;
        for sign in [1, -1] {
            let side = |&view: &View| if sign > 0 { view } else { -view };
            let least = views.iter().map(|view| self.store().min(side(view))).min().unwrap_or(0);
            let heights = views.iter().map(|view| (-1, side(view) - least));
            self.require(heights.chain([constant(count * (count - 1) / 2)]), guard);
        }
    }

    /// `None` unless each arc has one Boolean.
    fn circuit(&mut self, nexts: &[View]) -> Option<Circuit> {
        let mut circuit = Circuit::new(nexts.len());
        for (from, &next) in nexts.iter().enumerate() {
            for (to, lit) in self.choices(next)? {
                let mut terms = vec![];
                self.add_literal(&mut terms, 1, lit);
                let to = usize::try_from(to).ok().filter(|&to| to < nexts.len())?;
                circuit.add_arc(from, to, self.sum(terms)?);
            }
        }
        Some(circuit)
    }

    /// A table of transitions for each letter makes a flow through the states.
    fn regular(&mut self, word: &[View], automaton: &Automaton) {
        if !has_rows(automaton) {
            return;
        }
        let row = |(from, value, to)| vec![from as i64, value, to as i64];
        let mut rows = Vec::from_iter(automaton.transitions().map(row));
        let mut state = View::constant(automaton.start as i64);
        for (place, &letter) in word.iter().enumerate() {
            if self.selectors > MAX_SELECTORS {
                return;
            }
            if place + 1 == word.len() {
                rows.retain(|row| automaton.is_final(row[2] as usize));
            }
            let next = self.new_label(automaton.states());
            self.table(&[state, letter, next], &rows);
            state = next;
        }
    }

    /// One row is selected, and a variable has a value just when that row does.
    fn table(&mut self, args: &[View], rows: &[Vec<i64>]) {
        if rows.len() > MAX_TABLE_ROWS || self.selectors > MAX_SELECTORS {
            return;
        }
        let store = self.store();
        let fits = |row: &&Vec<i64>| zip(args, *row).all(|(&x, &value)| store.contains(x, value));
        let rows = BTreeSet::from_iter(rows.iter().filter(fits));
        let selectors = self.select_row(args, &rows);
        let count = selectors.iter().map(|&selector| (1, selector)).chain([constant(-1)]);
        self.equal_zero(count.collect(), Lit::TRUE, Source::Model);
        for (column, &view) in args.iter().enumerate() {
            let cells = || zip(&rows, &selectors).map(|(row, &selector)| (row[column], selector));
            let Some(choices) = self.choices(view) else {
                let terms = self.spell(cells().chain([(-1, view)]));
                self.equal_zero(terms, Lit::TRUE, Source::Definition(view.var()));
                continue;
            };
            for (value, lit) in choices {
                let holders = cells().filter(|&(own, _)| own == value);
                let mut terms = Vec::from_iter(holders.map(|(_, selector)| (1, selector)));
                self.add_literal(&mut terms, -1, lit);
                self.equal_zero(terms, Lit::TRUE, Source::Model);
            }
        }
    }

    fn function(&mut self, function: Function, args: &[View], result: View, guard: Lit) {
        match function {
            Function::Maximum => self.maximum(args.to_vec(), result, guard),
            Function::Minimum => self.maximum(args.iter().map(|&x| -x).collect(), -result, guard),
            Function::Absolute => self.maximum(vec![args[0], -args[0]], result, guard),
            Function::Product => self.product(args[0], args[1], result, guard),
            Function::Quotient => self.quotient(args[0], args[1], result, guard),
            Function::Remainder => {}
            Function::Element => self.element(args[0], &args[1..], result, guard),
        }
    }

    /// It is at least each argument, and rises by no more than all of them together.
    fn maximum(&mut self, args: Vec<View>, result: View, guard: Lit) {
        args.iter().for_each(|&arg| self.require([(1, arg), (-1, result)], guard));
        let store = self.store();
        let floor = args.iter().map(|&arg| store.min(arg)).max().unwrap_or(0);
        let mut terms = Vec::from_iter(args.iter().map(|&arg| (-1, arg - store.min(arg))));
        terms.push((1, result - floor));
        self.require(terms, guard);
    }

    /// The distances of two factors from their bounds have a product that is not negative
    /// (McCormick, 1976). That is exact if a factor is a Boolean.
    fn product(&mut self, x: View, y: View, result: View, guard: Lit) {
        for (x, y, result) in [(x, y, result), (-x, -y, result), (-x, y, -result), (x, -y, -result)]
        {
            let (least_x, least_y) = (self.store().min(x), self.store().min(y));
            self.require([(least_y, x), (least_x, y - least_y), (-1, result)], guard);
        }
    }

    /// For a constant divisor: what is left over is smaller than that.
    fn quotient(&mut self, dividend: View, divisor: View, result: View, guard: Lit) {
        let Some(divisor) = self.store().value(divisor) else { return };
        for (dividend, result) in [(dividend, result), (-dividend, -result)] {
            let most_left = if self.store().max(dividend) > 0 { divisor.abs() - 1 } else { 0 };
            self.require([(1, dividend - most_left), (-divisor, result)], guard);
        }
    }

    fn element(&mut self, index: View, items: &[View], result: View, guard: Lit) {
        let Some(choices) = self.choices(index) else { return };
        let item = |(place, lit)| Some((*items.get(usize::try_from(place).ok()?)?, lit));
        let choices = Vec::from_iter(choices.into_iter().filter_map(item));
        if choices.iter().all(|&(item, _)| self.store().value(item).is_some()) {
            let terms = self.shortfall(&choices, result);
            return self.equal_zero(terms, guard, Source::Definition(result.var()));
        }
        let negated = Vec::from_iter(choices.iter().map(|&(item, lit)| (-item, lit)));
        for (choices, result) in [(choices, result), (negated, -result)] {
            let terms = self.shortfall(&choices, result);
            self.at_most_zero(terms, guard);
            let is_tight = self.store().max(result) - self.store().min(result) <= 1;
            if (is_tight || choices.len() <= MAX_TIED_ITEMS) && self.store().is_true(guard) {
                for (item, is_chosen) in choices {
                    self.require([(1, item), (-1, result)], is_chosen);
                }
            }
        }
    }

    /// The least value of the chosen item, less the result.
    fn shortfall(&mut self, choices: &[(View, Lit)], result: View) -> Terms {
        let mut terms = self.spell([(-1, result)]);
        for &(item, is_chosen) in choices {
            self.add_literal(&mut terms, self.store().min(item), is_chosen);
        }
        terms
    }
}
