//! Loads a presolved model into an engine. Its decisions become the engine's variables from 1 on.
//! A helper gets a variable when a constraint first mentions it, unless a literal can stand for it.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Builder, Structure, Thresholds, negation};
use crate::engine::{Engine, Store};
use crate::literal::{Lit, LowerBounds, MAX_VARIABLES, Signed, View};
use crate::model::{Branching, Constraint, Error, Flat, Guard, Kind, Sum};
use crate::presolve::Presolved;

pub struct Loaded {
    pub engine: Engine,
    pub mapping: Mapping,
    pub cost: View,
    /// The same as a sum.
    pub cost_terms: Sum,
    /// In order.
    pub rule_guards: Vec<Lit>,
    pub branchings: Vec<Branching<View>>,
    pub structure: Option<Box<dyn Structure>>,
}

/// What was loaded, in terms of the engine's variables.
#[derive(Default)]
pub struct Record {
    /// Each holds if its literal is true.
    pub constraints: Vec<(Lit, Kind)>,
    /// The Booleans that were made to stand for literals.
    pub indicators: FxHashMap<Lit, View>,
}

/// What a variable of the flat model is in the engine.
#[derive(Clone, Copy)]
enum Image {
    /// No constraint has mentioned it.
    Absent,
    /// It has two values, and no constraint has mentioned it but its definition, at this place.
    Defined(usize),
    View(View),
    /// It has two values, and the greater just when this is true.
    Lit(Lit),
}

/// Between the variables of a model and those of an engine.
pub struct Mapping {
    presolved: Arc<Presolved>,
    /// By variable of the flat model.
    images: Vec<Image>,
}

impl Mapping {
    /// The engine's variables from 1 to this one are the model's own.
    pub fn decisions(&self) -> usize {
        self.presolved.decisions.len()
    }

    /// Those up to this one tell solutions apart.
    pub fn projected(&self) -> usize {
        self.presolved.decisions.partition_point(|&var| var <= self.presolved.flat.projected)
    }

    /// The model's index for one of the projected variables.
    pub fn original(&self, var: usize) -> usize {
        self.presolved.decisions[var - 1]
    }

    /// The model's variable with this index, unless presolve has left it no variable.
    pub fn view(&self, index: usize) -> Option<View> {
        let original = self.presolved.flat.originals[index - 1];
        let Image::View(image) = self.images[original.var()] else { return None };
        original.through(image)
    }

    /// The values that the model's variable with this index has left, in order.
    pub fn remaining<'a>(
        &self,
        store: &'a Store,
        index: usize,
    ) -> Box<dyn Iterator<Item = i64> + 'a> {
        if let Some(view) = self.view(index) {
            if !view.signed.is_negated() {
                return Box::new(store.values(view));
            }
            let steps = view.steps(store.min(view), store.max(view));
            return Box::new(steps.filter(move |&value| store.contains(view, value)));
        }
        let Flat { originals, bounds, .. } = &self.presolved.flat;
        let view = originals[index - 1];
        let (mut min, mut max) = (bounds.min(view) as i64, bounds.max(view) as i64);
        if let Image::Lit(greater) = self.images[view.var()] {
            let greater = if view.signed.is_negated() { !greater } else { greater };
            if store.is_true(greater) {
                min = max;
            } else if store.is_false(greater) {
                max = min;
            }
        }
        Box::new(view.steps(min, max))
    }

    /// The values of the model's variables, once all of the engine's are fixed.
    pub fn values(&self, store: &Store) -> Vec<i64> {
        let least = |var| self.presolved.flat.bounds.lower(Signed::of(var));
        let value = |(var, image): (usize, &Image)| match *image {
            Image::Absent | Image::Defined(_) => least(var),
            Image::View(view) => store.min(view),
            Image::Lit(greater) => least(var) + i64::from(store.is_true(greater)),
        };
        self.presolved.postsolve(self.images.iter().enumerate().map(value).collect())
    }
}

/// If the engine is interrupted, this leaves constraints out, and the engine will not start.
pub fn load(
    presolved: &Arc<Presolved>,
    engine: Engine,
    thresholds: Thresholds,
) -> Result<Loaded, Error> {
    load_with_record(presolved, engine, thresholds, None)
}

/// Like `load`, and fills in the record if there is one.
pub fn load_with_record(
    presolved: &Arc<Presolved>,
    mut engine: Engine,
    thresholds: Thresholds,
    record: Option<&mut Record>,
) -> Result<Loaded, Error> {
    let flat = &presolved.flat;
    let mut loader = Loader {
        flat,
        builder: Builder::new(&mut engine, thresholds),
        images: vec![Image::Absent; flat.bounds.variables()],
        record,
    };
    presolved.decisions.iter().for_each(|&var| _ = loader.make_variable(var));
    let rule_guards =
        flat.rule_guards.iter().map(|lit| lit.through(loader.make_variable(lit.var())));
    let rule_guards = rule_guards.collect();
    loader.note_definitions();
    for constraints in flat.constraints.chunks(CONSTRAINTS_BETWEEN_POLLS) {
        if loader.builder.engine.interrupt.check().is_ok() {
            constraints.iter().try_for_each(|constraint| loader.post(constraint))?;
        }
    }
    let cost = loader.view(flat.cost);
    let cost_terms = loader.sum(&presolved.cost_terms)?;
    let load_branching = |&Branching { ref items, select, pick }: &Branching<View>| Branching {
        items: loader.views(items),
        select,
        pick,
    };
    let branchings = flat.branchings.iter().map(load_branching).collect();
    let Loader { images, builder, record, .. } = loader;
    if let Some(record) = record {
        record.indicators = builder.indicators;
    }
    let structure = builder.timeline.into_structure();
    let mapping = Mapping { presolved: presolved.clone(), images };
    Ok(Loaded { engine, mapping, cost, cost_terms, rule_guards, branchings, structure })
}

const CONSTRAINTS_BETWEEN_POLLS: usize = 8;

struct Loader<'a> {
    record: Option<&'a mut Record>,
    flat: &'a Flat,
    builder: Builder<'a>,
    images: Vec<Image>,
}

impl Loader<'_> {
    fn note_definitions(&mut self) {
        for (place, constraint) in self.flat.constraints.iter().enumerate() {
            if let Guard::Iff(lit) = constraint.guard
                && self.flat.bounds.indicator(lit).is_some()
                && let image @ Image::Absent = &mut self.images[lit.var()]
            {
                *image = Image::Defined(place);
            }
        }
    }

    fn make_variable(&mut self, var: usize) -> View {
        let bounds = &self.flat.bounds;
        let signed = Signed::of(var);
        let view = match bounds.listed(var) {
            Some(values) if values.len() as i64 <= bounds.width(signed) => {
                self.builder.engine.new_listed_variable(values)
            }
            _ => self.builder.engine.new_variable(bounds.lower(signed), -bounds.lower(-signed)),
        };
        self.images[var] = Image::View(view);
        view
    }

    /// Never `Absent` or `Defined`.
    fn image(&mut self, var: usize) -> Image {
        let flat = self.flat;
        let known = self.images[var];
        match known {
            Image::Absent if flat.bounds.width(Signed::of(var)) == 0 => {
                self.images[var] = Image::View(View::constant(flat.bounds.lower(Signed::of(var))));
            }
            Image::Defined(place) if let Some(lit) = self.stand_in(&flat.constraints[place]) => {
                self.images[var] = Image::Lit(lit);
            }
            Image::Absent | Image::Defined(_) => _ = self.make_variable(var),
            Image::View(_) | Image::Lit(_) => {}
        }
        self.images[var]
    }

    /// The engine's own literal for the greater value of the Boolean that a constraint defines.
    fn stand_in(&mut self, definition: &Constraint) -> Option<Lit> {
        // Following one definition into another could go very deep, or in a circle.
        if definition.kind.variables().any(|var| matches!(self.images[var], Image::Defined(_))) {
            return None;
        }
        let lit = self.literal_for(&definition.kind)?;
        Some(if definition.guard.lit().signed().is_negated() { !lit } else { lit })
    }

    /// The literal that says the same as a constraint on one variable.
    fn literal_for(&mut self, kind: &Kind) -> Option<Lit> {
        match kind {
            Kind::Clause(lits) if let [only] = lits[..] => Some(self.lit(only)),
            Kind::Linear(sum, comparison) if kind.is_unary(&self.flat.bounds) => {
                let sum = self.sum(sum).ok()?;
                self.builder.comparison_literal(sum, *comparison)
            }
            _ => None,
        }
    }

    fn lit(&mut self, lit: Lit) -> Lit {
        let loaded = match self.image(lit.var()) {
            _ if self.flat.bounds.is_true(lit) => Lit::TRUE,
            _ if self.flat.bounds.is_false(lit) => Lit::FALSE,
            Image::Lit(greater) if lit.signed().is_negated() => !greater,
            Image::Lit(greater) => greater,
            _ => lit.through(self.variable(lit.var())),
        };
        if self.builder.engine.store.is_true(loaded) { Lit::TRUE } else { loaded }
    }

    fn variable(&mut self, var: usize) -> View {
        match self.image(var) {
            Image::View(view) => view,
            Image::Lit(greater) => {
                self.builder.indicator(greater) + self.flat.bounds.lower(Signed::of(var))
            }
            Image::Absent | Image::Defined(_) => unreachable!("it has just been given an image"),
        }
    }

    fn view(&mut self, view: View) -> View {
        view.through(self.variable(view.var())).expect("the view is in range")
    }

    fn views(&mut self, views: &[View]) -> Vec<View> {
        views.iter().map(|&view| self.view(view)).collect()
    }

    fn sum(&mut self, sum: &Sum) -> Result<Sum, Error> {
        sum.through(|var| self.variable(var))
    }

    fn post(&mut self, Constraint { kind, guard, .. }: &Constraint) -> Result<(), Error> {
        if self.builder.engine.store.variables() > MAX_VARIABLES {
            return Err(Error::TooLarge);
        }
        let lit = self.lit(guard.lit());
        if let Guard::If(_) = guard {
            return self.post_implied(lit, kind);
        }
        if let Some(same) = self.literal_for(kind) {
            if same != lit {
                self.builder.engine.add_equivalence(lit, same);
                self.note(lit, || Kind::clause([same]));
                self.note(same, || Kind::clause([lit]));
            }
            return Ok(());
        }
        let mut negation = vec![];
        kind.clone().with_truth(false, |part| negation.push(part));
        self.post_implied(lit, kind)?;
        negation.iter().try_for_each(|part| self.post_implied(!lit, part))
    }

    fn note(&mut self, guard: Lit, kind: impl FnOnce() -> Kind) {
        if let Some(record) = &mut self.record {
            record.constraints.push((guard, kind()));
        }
    }

    fn post_implied(&mut self, guard: Lit, kind: &Kind) -> Result<(), Error> {
        match kind {
            Kind::Clause(lits) => {
                let mut lits = lits.clone();
                lits.iter_mut().for_each(|lit| *lit = self.lit(*lit));
                self.note(guard, || Kind::Clause(lits.clone()));
                self.builder.engine.add_clause(lits.into_iter().chain([!guard]));
            }
            Kind::Linear(sum, comparison) => {
                let sum = self.sum(sum)?;
                self.note(guard, || Kind::Linear(sum.clone(), *comparison));
                self.builder.compare(sum, *comparison, guard);
            }
            Kind::Global(global, args) => {
                let args = self.views(args);
                self.note(guard, || Kind::Global(global.clone(), args[..].into()));
                self.builder.post_global(global, &args, guard)?;
            }
            Kind::NotGlobal(global, args) => {
                let args = self.views(args);
                negation::post(&mut self.builder, global, &args, guard)?;
            }
            Kind::Function { function, args, result } => {
                let args = self.views(args);
                let result = self.view(*result);
                self.note(guard, || Kind::Function {
                    function: *function,
                    args: args[..].into(),
                    result,
                });
                self.builder.post_function(*function, &args, result, guard)?;
            }
        }
        Ok(())
    }
}
