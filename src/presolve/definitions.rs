//! Keeps of each definition, `helper ↔ constraint`, only what the model needs.
//!
//! If a true helper only ever helps, `helper → constraint` is enough: half reification (Feydy,
//! Somogyi and Stuckey, 2011). If that is so in just one clause, of two literals, the negation of
//! the other becomes the guard, and the helper goes. A helper that nothing mentions goes with its
//! definition. Each definition waits for those that mention its helper.

use crate::literal::{Lit, LowerBounds, Signed};
use crate::model::{Bounds, Constraint, Flat, Guard, Kind};

/// `lit ↔ kind`, where `lit` is on a Boolean.
pub struct Definition {
    lit: Lit,
    kind: Kind,
}

impl Definition {
    /// Gives the Boolean the value that it stands for.
    pub fn restore(&self, values: &mut [i64]) {
        let true_lit = if self.kind.holds(values) { self.lit } else { !self.lit };
        values[true_lit.var()] = true_lit.signed().orient(true_lit.bound());
    }
}

pub struct Outcome {
    /// By variable: whether it is a Boolean outside the projection that had a definition.
    pub is_defined: Vec<bool>,
    /// The definitions that are no longer whole and that the model's own variables depend on, each
    /// after those of its own variables.
    pub dropped: Vec<Definition>,
}

pub fn keep_needed(flat: &mut Flat) -> Outcome {
    let variables = flat.bounds.variables();
    let mut rewriter = Rewriter {
        bounds: &flat.bounds,
        slots: std::mem::take(&mut flat.constraints).into_iter().map(Some).collect(),
        uses: vec![Uses::default(); 2 * variables],
    };
    // By variable: the slot of its definition, and the waiting definitions that mention it.
    let mut places: Vec<Option<usize>> = vec![None; variables];
    let mut mentions = vec![0_u32; variables];
    for place in 0..rewriter.slots.len() {
        if let Some(Constraint { kind, guard: Guard::Iff(lit), .. }) = &rewriter.slots[place]
            && lit.var() > flat.projected
            && flat.bounds.indicator(*lit).is_some()
            && places[lit.var()].is_none()
        {
            places[lit.var()] = Some(place);
            kind.variables().for_each(|var| mentions[var] += 1);
        } else {
            rewriter.count_uses(place);
        }
    }
    let items = flat.branchings.iter().flat_map(|branching| &branching.items);
    items.chain([&flat.cost]).for_each(|view| use_both_ways(&mut rewriter.uses, view.var()));

    // By variable: whether a solution needs its true value.
    let mut is_wanted = vec![false; variables];
    flat.originals.iter().for_each(|view| is_wanted[view.var()] = true);
    let mut dropped = vec![];
    let mut ready = Vec::from_iter((0..variables).filter(|&var| mentions[var] == 0));
    while let Some(helper) = ready.pop() {
        let Some(place) = places[helper] else { continue };
        let definition = rewriter.slots[place].take().expect("a helper is ready once");
        for var in definition.kind.variables() {
            is_wanted[var] |= is_wanted[helper];
            mentions[var] -= 1;
            if mentions[var] == 0 {
                ready.push(var);
            }
        }
        if rewriter.needs_whole(&definition) {
            rewriter.keep(place, definition);
            continue;
        }
        if is_wanted[helper] {
            dropped.push(Definition { lit: definition.guard.lit(), kind: definition.kind.clone() });
        }
        rewriter.keep_half(place, definition);
    }
    // Definitions in a circle are never ready, and so stay whole. So do those that they mention.
    flat.constraints = rewriter.slots.into_iter().flatten().collect();
    dropped.reverse();
    Outcome { is_defined: places.iter().map(Option::is_some).collect(), dropped }
}

/// The kept constraints that a higher value of a signed variable can help to meet.
#[derive(Clone, Copy, Default)]
struct Uses {
    count: u32,
    /// The last of them that is a clause, as a slot.
    clause: Option<u32>,
}

fn use_both_ways(uses: &mut [Uses], var: usize) {
    uses[Signed::of(var).index()].count += 1;
    uses[(-Signed::of(var)).index()].count += 1;
}

struct Rewriter<'a> {
    bounds: &'a Bounds,
    /// The constraints. One that is dropped leaves `None`.
    slots: Vec<Option<Constraint>>,
    /// By signed variable.
    uses: Vec<Uses>,
}

impl Rewriter<'_> {
    fn uses(&mut self, signed: Signed) -> &mut Uses {
        &mut self.uses[signed.index()]
    }

    fn is_used(&self, lit: Lit) -> bool {
        self.uses[lit.signed().index()].count > 0
    }

    fn count_uses(&mut self, place: usize) {
        let Rewriter { slots, uses, .. } = self;
        let Some(constraint) = &slots[place] else { return };
        match (&constraint.kind, constraint.guard) {
            (Kind::Clause(lits), Guard::If(Lit::TRUE)) => {
                for lit in lits {
                    let own = &mut uses[lit.signed().index()];
                    *own = Uses { count: own.count + 1, clause: Some(place as u32) };
                }
            }
            (kind, Guard::If(guard)) => {
                uses[(-guard.signed()).index()].count += 1;
                kind.variables().for_each(|var| use_both_ways(uses, var));
            }
            (_, Guard::Iff(_)) => constraint.variables().for_each(|var| use_both_ways(uses, var)),
        }
    }

    /// Puts a constraint in this slot if it is empty, and otherwise in a new one.
    fn keep(&mut self, mut place: usize, constraint: Constraint) {
        if self.slots[place].is_some() {
            place = self.slots.len();
            self.slots.push(None);
        }
        self.slots[place] = Some(constraint);
        self.count_uses(place);
    }

    fn needs_whole(&self, definition: &Constraint) -> bool {
        let lit = definition.guard.lit();
        let (when_true, when_false) = (self.is_used(lit), self.is_used(!lit));
        // The whole of a unary definition costs nothing.
        match definition.kind.is_unary(self.bounds) {
            true => when_true || when_false,
            false => when_true && when_false,
        }
    }

    /// Keeps the one direction that is used, if either is.
    fn keep_half(&mut self, place: usize, Constraint { kind, guard, origin }: Constraint) {
        let truth = self.is_used(guard.lit());
        let lit = if truth { guard.lit() } else { !guard.lit() };
        if self.is_used(lit) {
            let guard = self.take_only_clause(lit).unwrap_or(lit);
            kind.with_truth(truth, |kind| {
                self.keep(place, Constraint::implied(guard, kind, origin))
            });
        }
    }

    /// If the only use of `lit` is the clause `guard → lit`: drops that, and returns the guard.
    fn take_only_clause(&mut self, lit: Lit) -> Option<Lit> {
        let Uses { count: 1, clause: Some(clause) } = *self.uses(lit.signed()) else { return None };
        let slot = &mut self.slots[clause as usize];
        let Kind::Clause(lits) = &slot.as_ref()?.kind else { return None };
        let other = match lits[..] {
            [first, second] if first == lit => second,
            [first, second] if second == lit => first,
            _ => return None,
        };
        *slot = None;
        self.uses(other.signed()).count -= 1;
        Some(!other)
    }
}
