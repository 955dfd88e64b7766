//! Proposes a move that helps a constraint. What it wants of a defined variable, it asks in turn of
//! that one's inputs, until it comes to a free one.

use fastrand::Rng;

use super::assignment::{Assignment, Move, nearest};
use super::network::Network;
use crate::literal::{Lit, LowerBounds, Signed, View, saturate};
use crate::model::{Comparison, Function, Global, Guard, Kind, Sum};

/// The most definitions to go through, and the most items of a long list to look at.
const MAX_DEPTH: usize = 16;
const MAX_LOOKS: usize = 256;
/// For a table or an `element`, it aims at the best of so many rows or places.
const SAMPLES: usize = 4;

pub struct Repair<'a> {
    pub network: &'a Network,
    pub assignment: &'a Assignment,
    pub rng: &'a mut Rng,
    /// A value that another variable has just left. To take it makes a swap.
    pub vacated: Option<i64>,
    pub work: u64,
}

impl Repair<'_> {
    /// A move on a free variable, for a row that does not hold.
    pub fn propose(&mut self, row: usize) -> Option<Move> {
        let mut wish = self.mend(row)?;
        for _ in 0..MAX_DEPTH {
            self.work += 8;
            wish.value = nearest(self.network, wish.var, wish.value);
            // What cannot be had may still come nearer by some other change.
            if wish.value == self.assignment.values[wish.var] {
                wish.value = nearest(self.network, wish.var, self.any_value(wish.var).value);
            }
            let Some(row) = self.network.definitions[wish.var] else {
                return Some(wish).filter(|wish| wish.value != self.assignment.values[wish.var]);
            };
            wish = self.pass_on(row as usize, wish.value)?;
        }
        None
    }

    fn mend(&mut self, row: usize) -> Option<Move> {
        let guard = self.network.flat.constraints[row].guard.lit();
        let is_on = self.assignment.is_true(guard);
        if guard != Lit::TRUE && self.rng.bool() {
            return Some(make_true(if is_on { !guard } else { guard }));
        }
        match self.network.outputs.get(row) {
            Some(output) => self.pass_on(row, self.assignment.values[output.var()]),
            None => self.give_truth(row, is_on),
        }
    }

    /// A wish that would bring a definition's variable nearer to `value`.
    fn pass_on(&mut self, row: usize, value: i64) -> Option<Move> {
        let constraint = &self.network.flat.constraints[row];
        match (&constraint.kind, constraint.guard) {
            (_, Guard::Iff(lit)) => self.give_truth(row, lit.holds_at(value)),
            (Kind::Function { function, args, result }, _) => {
                self.steer(*function, args, result.value_at(value))
            }
            (Kind::Linear(sum, _), _) => {
                let total = self.network.outputs[row];
                let level = self.assignment.rows[row].level + total.orient(value);
                self.shift(sum, -level, total.var())
            }
            _ => None,
        }
    }

    fn give_truth(&mut self, row: usize, truth: bool) -> Option<Move> {
        let Repair { network, assignment, .. } = *self;
        match &network.flat.constraints[row].kind {
            Kind::Clause(lits) if truth => Some(make_true(*self.rng.choice(lits)?)),
            Kind::Clause(lits) => {
                self.find(lits, |&lit| assignment.is_true(lit)).map(|&lit| make_true(!lit))
            }
            Kind::Linear(sum, comparison) => {
                match if truth { *comparison } else { comparison.opposite() } {
                    Comparison::NotEqual => {
                        let (_, x) = *self.rng.choice(&sum.terms)?;
                        Some(self.any_value(x.var()))
                    }
                    wanted => self.shift(sum, wanted.shortfall(assignment.rows[row].level), 0),
                }
            }
            Kind::Function { function, args, result } => {
                self.steer(*function, args, assignment.value(*result))
            }
            Kind::Global(Global::AllDifferent, items) if truth => {
                let item = self.find(items, |item| assignment.may_clash(network, row, *item))?;
                Some(self.any_value(item.var()))
            }
            Kind::Global(Global::Table(rows), items) if truth => self.approach_row(items, rows),
            Kind::Global(_, args) | Kind::NotGlobal(_, args) => self.change_any(args),
        }
    }

    /// The first item that passes, from a random place on.
    fn find<'i, T>(&mut self, items: &'i [T], passes: impl Fn(&T) -> bool) -> Option<&'i T> {
        let (before, after) = items.split_at(self.rng.usize(..items.len().max(1)));
        after
            .iter()
            .chain(before)
            .take(MAX_LOOKS)
            .inspect(|_| self.work += 1)
            .find(|item| passes(item))
    }

    /// Asks one term, other than that of `except`, to change the sum by about this much.
    fn shift(&mut self, sum: &Sum, change: i64, except: usize) -> Option<Move> {
        let (bounds, values) = (&self.network.flat.bounds, &self.assignment.values);
        let rising = |x: Signed| if change > 0 { x } else { -x };
        let has_room = |&(_, x): &(i64, Signed)| {
            x.var() != except && rising(x).orient(values[x.var()]) < -bounds.lower(-rising(x))
        };
        let &(coefficient, x) = self.find(&sum.terms, has_room)?;
        let steps = saturate(change.unsigned_abs().div_ceil(coefficient.unsigned_abs())).max(1);
        let steps =
            if self.rng.bool() { steps } else { self.rng.i64(1..=steps.min(bounds.width(x))) };
        Some(Move { var: x.var(), value: values[x.var()] + rising(x).orient(steps) })
    }

    fn steer(&mut self, function: Function, args: &[View], wanted: i64) -> Option<Move> {
        let assignment = self.assignment;
        match function {
            Function::Maximum | Function::Minimum => {
                let sign = if function == Function::Maximum { 1 } else { -1 };
                let beyond = self.find(args, |&arg| sign * assignment.value(arg) > sign * wanted);
                Some(Move::towards(*beyond.or_else(|| self.rng.choice(args))?, wanted))
            }
            Function::Absolute if assignment.value(args[0]) < 0 => {
                Some(Move::towards(args[0], -wanted))
            }
            Function::Absolute => Some(Move::towards(args[0], wanted)),
            Function::Element => self.steer_element(args[0], &args[1..], wanted),
            Function::Product => {
                let side = self.rng.usize(..2);
                match wanted.checked_div(assignment.value(args[1 - side])) {
                    Some(factor) => Some(Move::towards(args[side], factor)),
                    None => self.change_any(args),
                }
            }
            Function::Quotient | Function::Remainder => self.change_any(args),
        }
    }

    fn steer_element(&mut self, index: View, items: &[View], wanted: i64) -> Option<Move> {
        let assignment = self.assignment;
        let chosen =
            usize::try_from(assignment.value(index)).ok().and_then(|place| items.get(place));
        if let Some(&item) = chosen.filter(|item| item.var() != 0 && self.rng.bool()) {
            return Some(Move::towards(item, wanted));
        }
        let places = (0..SAMPLES).filter_map(|_| self.rng.choice(0..items.len()));
        let place = places.min_by_key(|&place| assignment.value(items[place]).abs_diff(wanted))?;
        Some(Move::towards(index, place as i64))
    }

    fn approach_row(&mut self, items: &[View], rows: &[Vec<i64>]) -> Option<Move> {
        let assignment = self.assignment;
        let differing = |row: &&Vec<i64>| {
            items.iter().zip(*row).filter(|&(&item, &cell)| assignment.value(item) != cell).count()
        };
        let row = (0..SAMPLES).filter_map(|_| self.rng.choice(rows)).min_by_key(differing)?;
        let cells = Vec::from_iter(items.iter().copied().zip(row.iter().copied()));
        let &(item, cell) = self.find(&cells, |&(item, cell)| assignment.value(item) != cell)?;
        Some(Move::towards(item, saturate(cell)))
    }

    fn change_any(&mut self, args: &[View]) -> Option<Move> {
        let bounds = &self.network.flat.bounds;
        let arg = self.find(args, |arg| bounds.width(arg.signed) > 0)?;
        Some(self.any_value(arg.var()))
    }

    fn any_value(&mut self, var: usize) -> Move {
        let (bounds, signed) = (&self.network.flat.bounds, Signed::of(var));
        let value = self.vacated.filter(|_| self.rng.bool()).unwrap_or_else(|| {
            // The present value is skipped.
            let other = bounds.lower(signed) + self.rng.i64(0..bounds.width(signed).max(1));
            other + i64::from(other >= self.assignment.values[var])
        });
        Move { var, value }
    }
}

fn make_true(lit: Lit) -> Move {
    Move { var: lit.var(), value: lit.signed().orient(lit.bound()) }
}
