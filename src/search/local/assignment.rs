//! A value for every variable, and how far that is from meeting each constraint. A change is
//! passed on only to what it touches, and can be taken back.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::network::{Effect, Mention, Network};
use crate::literal::{Lit, LowerBounds, Signed, View};
use crate::model::{Bounds, Comparison, Constraint, Function, Guard, Kind, Sum, values_of};

#[derive(Clone, Copy)]
pub struct Row {
    /// The value of a sum, the true literals of a clause, or the equal pairs of an `all_different`.
    /// A definition's sum leaves out its own variable.
    pub level: i64,
    /// Zero just if it holds.
    pub violation: f32,
    pub weight: f32,
    /// What one unit of a sum counts for, so that a step of one term is about 1 in any row.
    unit: f32,
    is_stale: bool,
    /// If it only compares its level with zero. Most rows do, and need no look at their constraint.
    plain: Option<Comparison>,
}

/// A variable, and a value for it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Move {
    pub var: usize,
    pub value: i64,
}

impl Move {
    /// One that gives a view this value, or else the next that it can have.
    pub fn towards(view: View, value: i64) -> Self {
        Move { var: view.var(), value: view.underlying(value) }
    }
}

/// A moment since the last `commit`.
#[derive(Clone, Copy)]
pub struct Mark(usize);

pub struct Assignment {
    pub values: Vec<i64>,
    pub rows: Vec<Row>,
    counts: Vec<i32>,
    stale_definitions: BinaryHeap<Reverse<u32>>,
    stale_rows: Vec<u32>,
    /// What the changes since the last `commit` replaced.
    old_values: Vec<(usize, i64)>,
    old_violations: Vec<(u32, f32)>,
    /// As of the last `commit`: the rows that do not hold, and by row its place among them.
    pub violated: Vec<u32>,
    places: Vec<Option<u32>>,
    /// How much the weighted violation has grown since the last `refresh`.
    growth: f32,
    pub work: u64,
}

/// What one unit of a sum counts for.
pub fn unit(sum: &Sum, bounds: &Bounds) -> f32 {
    let steps = sum.terms.iter().map(|&(a, x)| a as f32 * (bounds.width(x).max(1) as f32).sqrt());
    sum.terms.len().max(1) as f32 / steps.sum::<f32>().max(1.0)
}

impl Assignment {
    /// `values` must lie in the domains. Those of defined variables are worked out again.
    pub fn new(network: &Network, values: Vec<i64>) -> Self {
        let constraints = &network.flat.constraints;
        let row = |(place, Constraint { kind, guard, .. }): (usize, &Constraint)| Row {
            level: if let Kind::Linear(sum, _) = kind { sum.constant } else { 0 },
            violation: 0.0,
            weight: 1.0,
            unit: if let Kind::Linear(sum, _) = kind {
                unit(sum, &network.flat.bounds)
            } else {
                1.0
            },
            is_stale: true,
            plain: match kind {
                _ if place < network.outputs.len() || *guard != Guard::If(Lit::TRUE) => None,
                Kind::Clause(_) => Some(Comparison::Above),
                Kind::Linear(_, comparison) => Some(*comparison),
                _ => network.count_offsets[place].map(|_| Comparison::AtMost),
            },
        };
        let [definitions, all] = [network.outputs.len(), constraints.len()].map(|n| n as u32);
        let mut this = Assignment {
            values,
            rows: constraints.iter().enumerate().map(row).collect(),
            counts: vec![0; network.counts],
            stale_definitions: (0..definitions).map(Reverse).collect(),
            stale_rows: (definitions..all).collect(),
            old_values: vec![],
            old_violations: vec![],
            violated: vec![],
            places: vec![None; constraints.len()],
            growth: 0.0,
            work: 0,
        };
        for (var, &value) in this.values.iter().enumerate() {
            for &Mention { row, effect } in &network.mentions[var] {
                this.rows[row as usize].level += effect.add(value, &mut this.counts);
            }
        }
        this.refresh(network);
        this.commit();
        this
    }

    #[inline]
    pub fn value(&self, view: View) -> i64 {
        view.value_at(self.values[view.var()])
    }

    #[inline]
    pub fn is_true(&self, lit: Lit) -> bool {
        lit.holds_at(self.values[lit.var()])
    }

    /// Whether another item of an `all_different` may have this one's value.
    pub fn may_clash(&self, network: &Network, row: usize, item: View) -> bool {
        let takers = |offset| self.counts[(self.value(item) + offset) as usize];
        network.count_offsets[row].is_none_or(|offset| takers(offset) > 1)
    }

    /// Sets free variables. Returns how much the weighted violation has grown.
    pub fn change(&mut self, network: &Network, moves: impl IntoIterator<Item = Move>) -> f32 {
        for Move { var, value } in moves {
            if value != self.values[var] {
                self.set(network, var, value);
            }
        }
        self.refresh(network)
    }

    /// Adds a constant to the sum of a row that is no definition, for good.
    pub fn shift(&mut self, network: &Network, row: usize, by: i64) {
        self.rows[row].level += by;
        self.stale_rows.push(row as u32);
        self.refresh(network);
        self.commit();
    }

    pub fn set_unit(&mut self, row: usize, unit: f32) {
        self.rows[row].unit = unit;
    }

    #[inline]
    fn set(&mut self, network: &Network, var: usize, value: i64) {
        let old = std::mem::replace(&mut self.values[var], value);
        self.old_values.push((var, old));
        let mentions = &network.mentions[var];
        self.work += 4 + 3 * mentions.len() as u64;
        for &Mention { row, effect } in mentions {
            let own = &mut self.rows[row as usize];
            own.level += effect.replace(old, value, &mut self.counts);
            if let Some(comparison) = own.plain {
                let violation = comparison.shortfall(own.level).abs() as f32 * own.unit;
                self.note(row, violation);
            } else if !std::mem::replace(&mut own.is_stale, true) {
                if (row as usize) < network.outputs.len() {
                    self.stale_definitions.push(Reverse(row));
                } else {
                    self.stale_rows.push(row);
                }
            }
        }
    }

    fn refresh(&mut self, network: &Network) -> f32 {
        while let Some(Reverse(row)) = self.stale_definitions.pop() {
            let violation = self.define(network, row as usize);
            self.note(row, violation);
        }
        while let Some(row) = self.stale_rows.pop() {
            let violation = self.violation(network, row as usize);
            self.note(row, violation);
        }
        std::mem::take(&mut self.growth)
    }

    #[inline]
    fn note(&mut self, row: u32, violation: f32) {
        let own = &mut self.rows[row as usize];
        own.is_stale = false;
        let old = std::mem::replace(&mut own.violation, violation);
        if old != violation {
            self.old_violations.push((row, old));
            self.growth += own.weight * (violation - old);
        }
    }

    /// Works out the variable of a definition. Returns how far that lay outside its domain.
    fn define(&mut self, network: &Network, row: usize) -> f32 {
        let var = network.outputs[row].var();
        self.work += 4;
        let Constraint { kind, guard, .. } = &network.flat.constraints[row];
        let (value, violation) = match (kind, *guard) {
            (_, Guard::Iff(lit)) => {
                let lit = if self.distance(network, row, true) == 0.0 { lit } else { !lit };
                (lit.signed().orient(lit.bound()), 0.0)
            }
            (Kind::Function { function, args, result }, Guard::If(lit)) => {
                let wanted = self.call(*function, args);
                let near = wanted.map_or(self.values[var], |wanted| result.underlying(wanted));
                let value = nearest(network, var, near);
                let miss = wanted.map_or(1, |wanted| wanted.abs_diff(result.value_at(value)));
                (value, if self.is_true(lit) { (miss as f32).sqrt() } else { 0.0 })
            }
            _ => {
                let wanted = network.outputs[row].orient(-self.rows[row].level);
                let value = nearest(network, var, wanted);
                (value, wanted.abs_diff(value) as f32 * self.rows[row].unit)
            }
        };
        if value != self.values[var] {
            self.set(network, var, value);
        }
        violation
    }

    /// A value beyond every domain counts as none.
    fn call(&mut self, function: Function, args: &[View]) -> Option<i64> {
        if function == Function::Element {
            let place = usize::try_from(self.value(args[0])).ok()?;
            return Some(self.value(*args[1..].get(place)?));
        }
        self.work += args.len() as u64;
        let value = function.value(&values_of(args, &self.values))?;
        (value.unsigned_abs() <= crate::MAX_VALUE.unsigned_abs()).then_some(value)
    }

    #[inline]
    fn violation(&mut self, network: &Network, row: usize) -> f32 {
        match network.flat.constraints[row].guard {
            Guard::If(lit) if !self.is_true(lit) => 0.0,
            Guard::If(lit) | Guard::Iff(lit) => self.distance(network, row, self.is_true(lit)),
        }
    }

    /// How far the constraint, without its guard, is from having this truth.
    #[inline]
    fn distance(&mut self, network: &Network, row: usize, truth: bool) -> f32 {
        let Row { level, unit, .. } = self.rows[row];
        let from_true = match &network.flat.constraints[row].kind {
            Kind::Linear(_, comparison) => {
                let comparison = if truth { *comparison } else { comparison.opposite() };
                return comparison.shortfall(level).abs() as f32 * unit;
            }
            Kind::Clause(_) => usize::from(level == 0),
            _ if network.count_offsets[row].is_some() => level as usize,
            kind => self.read_afresh(kind),
        };
        if truth { from_true as f32 } else { f32::from(from_true == 0) }
    }

    #[inline(never)]
    fn read_afresh(&mut self, kind: &Kind) -> usize {
        match kind {
            Kind::Function { function, args, result } => {
                usize::from(self.call(*function, args) != Some(self.value(*result)))
            }
            Kind::Global(global, args) => {
                self.work += global.checking_work(args.len());
                global.violation(&values_of(args, &self.values))
            }
            _ => {
                self.work += kind.variables().count() as u64;
                usize::from(!kind.holds(&self.values))
            }
        }
    }

    pub fn mark(&self) -> Mark {
        Mark(self.old_violations.len())
    }

    /// The rows that have grown worse since the mark.
    pub fn worsened(&self, mark: Mark) -> impl Iterator<Item = u32> {
        let changed = self.old_violations[mark.0..].iter();
        changed.filter(|&&(row, old)| self.rows[row as usize].violation > old).map(|&(row, _)| row)
    }

    /// Takes back the changes since the last `commit`.
    pub fn undo(&mut self, network: &Network) {
        for (var, old) in self.old_values.drain(..).rev() {
            let value = std::mem::replace(&mut self.values[var], old);
            for &Mention { row, effect } in &network.mentions[var] {
                self.rows[row as usize].level += effect.replace(value, old, &mut self.counts);
            }
        }
        for (row, old) in self.old_violations.drain(..).rev() {
            self.rows[row as usize].violation = old;
        }
    }

    /// Keeps the changes for good.
    pub fn commit(&mut self) {
        self.old_values.clear();
        for (row, _) in self.old_violations.drain(..) {
            match (self.places[row as usize], self.rows[row as usize].violation > 0.0) {
                (None, true) => {
                    self.places[row as usize] = Some(self.violated.len() as u32);
                    self.violated.push(row);
                }
                (Some(place), false) => {
                    self.violated.swap_remove(place as usize);
                    self.places[row as usize] = None;
                    if let Some(&moved) = self.violated.get(place as usize) {
                        self.places[moved as usize] = Some(place);
                    }
                }
                (None, false) | (Some(_), true) => {}
            }
        }
    }
}

/// A value of the variable that is near this one.
#[inline]
pub fn nearest(network: &Network, var: usize, value: i64) -> i64 {
    network.flat.bounds.round_up(Signed::of(var), value)
}

impl Effect {
    /// Takes in a value, and returns how much the level rises.
    #[inline]
    fn add(self, value: i64, counts: &mut [i32]) -> i64 {
        match self {
            Effect::Term(coefficient) => coefficient * value,
            Effect::Literal(lit) => lit.holds_at(value).into(),
            Effect::Taker(place) => {
                let count = &mut counts[place.value_at(value) as usize];
                std::mem::replace(count, *count + 1).into()
            }
            Effect::None => 0,
        }
    }

    #[inline]
    fn replace(self, old: i64, new: i64, counts: &mut [i32]) -> i64 {
        let removed = match self {
            Effect::Taker(place) => {
                let count = &mut counts[place.value_at(old) as usize];
                *count -= 1;
                (*count).into()
            }
            _ => self.add(old, counts),
        };
        self.add(new, counts) - removed
    }
}
