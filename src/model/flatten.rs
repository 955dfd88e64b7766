//! Turns a model into a flat one, in the plainest way: each part that is not required outright gets
//! a helper variable, and one constraint that defines it before any other mentions it. Presolve
//! then removes what is not needed.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::bounds::Bounds;
use super::condition::Node;
use super::expr::{Call, Term};
use super::flat::{Constraint, Flat, Guard, Kind};
use super::{Branching, Comparison, Condition, Error, Expr, Function, Mistake, Model, Origin, Sum};
use crate::literal::{Lit, LowerBounds, MAX_VALUE, MAX_VARIABLES, View};

/// What a flat model is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// It has no cost.
    Enumerate,
    Optimise,
    /// Each named rule has a guard, so that it can be switched off.
    Explain,
}

impl Model {
    pub(crate) fn flatten(&self, purpose: Purpose) -> Result<Flat, Mistake> {
        let mut flattener = Flattener {
            model: self,
            bounds: Bounds::default(),
            constraints: Vec::with_capacity(self.requirements.len()),
            origin: Origin::Variable(self.variables().saturating_sub(1)),
            totals: FxHashMap::default(),
            calls: FxHashMap::default(),
            literals: FxHashMap::default(),
            required: FxHashSet::default(),
        };
        flattener.flatten(purpose).map_err(|error| Mistake::new(error, flattener.origin))
    }
}

/// The literals that must be true for an expression to have a value.
type Defined = SmallVec<Lit, 2>;

/// A condition one level down: it is true if it is `defined`, and `kind` has this `truth`.
struct Meaning {
    kind: Kind,
    truth: bool,
    defined: Defined,
}

struct Flattener<'a> {
    model: &'a Model,
    bounds: Bounds,
    constraints: Vec<Constraint>,
    /// The part of the model that is being flattened.
    origin: Origin,
    /// What was flattened before. The model keeps the addresses alive.
    totals: FxHashMap<Sum, View>,
    calls: FxHashMap<*const Call, (View, Lit)>,
    literals: FxHashMap<*const Node, Lit>,
    /// The conjunctions that are required already, each with its guard.
    required: FxHashSet<(*const Node, Lit)>,
}

impl Flattener<'_> {
    fn flatten(&mut self, purpose: Purpose) -> Result<Flat, Error> {
        let model = self.model;
        self.bounds.add(&(0..=0).into());
        model.domains.iter().for_each(|domain| self.bounds.add(domain));
        self.check_size()?;
        let mut rule_guards = vec![];
        for (index, requirement) in model.requirements.iter().enumerate() {
            self.origin = Origin::Requirement(index);
            let mut guard = Lit::TRUE;
            if requirement.rule.is_some() && purpose == Purpose::Explain {
                guard = self.bounds.add_boolean();
                rule_guards.push(guard);
            }
            self.require(&requirement.condition, guard)?;
        }
        self.origin = Origin::Objective;
        let mut cost = View::constant(0);
        if let Some(objective) = &model.objective {
            let mut defined = Defined::new();
            cost = self.view(&objective.cost, &mut defined)?;
            defined.into_iter().for_each(|lit| self.add(Lit::TRUE, Kind::clause([lit])));
        }
        self.origin = Origin::Branching;
        let mut branchings = vec![];
        for &Branching { ref items, select, pick } in &model.branchings {
            let items = self.views(items, &mut Defined::new())?.into();
            branchings.push(Branching { items, select, pick });
        }
        Ok(Flat {
            bounds: std::mem::take(&mut self.bounds),
            constraints: std::mem::take(&mut self.constraints),
            originals: (1..=model.variables()).map(View::of).collect(),
            projected: model.projected_variables(),
            cost: if purpose == Purpose::Optimise { cost } else { View::constant(0) },
            rule_guards,
            branchings,
        })
    }

    fn check_size(&self) -> Result<(), Error> {
        if self.bounds.variables() > MAX_VARIABLES { Err(Error::TooLarge) } else { Ok(()) }
    }

    fn add(&mut self, guard: Lit, kind: Kind) {
        self.constraints.push(Constraint::implied(guard, kind, self.origin));
    }

    fn add_equivalence(&mut self, lit: Lit, kind: Kind) {
        self.constraints.push(Constraint { kind, guard: Guard::Iff(lit), origin: self.origin });
    }

    /// Requires `guard → condition`.
    fn require(&mut self, condition: &Condition, guard: Lit) -> Result<(), Error> {
        let wanted = !condition.negated;
        match &*condition.node {
            Node::All(parts) if wanted => {
                if self.required.insert((Arc::as_ptr(&condition.node), guard)) {
                    parts.iter().try_for_each(|part| self.require(part, guard))?;
                }
            }
            Node::Iff(left, right) if guard == Lit::TRUE => {
                let left = self.literal(left)?;
                self.name(right, if wanted { left } else { !left })?;
            }
            node => {
                let Meaning { kind, truth, mut defined } = self.meaning(node)?;
                // What is undefined is false. So to be true it must be defined, and to be false it
                // need only be false where it is defined.
                let guard = if wanted {
                    defined.into_iter().for_each(|lit| self.add(guard, Kind::clause([lit])));
                    guard
                } else {
                    defined.push(guard);
                    self.conjunction(&defined)
                };
                kind.with_truth(truth == wanted, |kind| self.add(guard, kind));
            }
        }
        Ok(())
    }

    /// Makes `lit` equivalent to the condition, with no helper between them if it can.
    fn name(&mut self, condition: &Condition, lit: Lit) -> Result<(), Error> {
        let lit = if condition.negated { !lit } else { lit };
        let address = Arc::as_ptr(&condition.node);
        let known = match self.literals.get(&address) {
            Some(&known) => known,
            None => {
                let meaning = self.meaning(&condition.node)?;
                if meaning.defined.is_empty() && direct_literal(&meaning.kind).is_none() {
                    self.literals.insert(address, lit);
                    self.add_equivalence(if meaning.truth { lit } else { !lit }, meaning.kind);
                    return Ok(());
                }
                self.reify(meaning)
            }
        };
        self.add_equivalence(lit, Kind::clause([known]));
        Ok(())
    }

    /// A literal that is true just when the condition is.
    fn literal(&mut self, condition: &Condition) -> Result<Lit, Error> {
        let address = Arc::as_ptr(&condition.node);
        let lit = match self.literals.get(&address) {
            Some(&lit) => lit,
            None => {
                let meaning = self.meaning(&condition.node)?;
                let lit = self.reify(meaning);
                // A bound on one of the model's variables is quicker to work out than to look up.
                if condition.depth > 1 || lit.var() > self.model.variables() {
                    self.literals.insert(address, lit);
                }
                lit
            }
        };
        Ok(if condition.negated { !lit } else { lit })
    }

    fn meaning(&mut self, node: &Node) -> Result<Meaning, Error> {
        self.check_size()?;
        let mut defined = Defined::new();
        let (kind, truth) = match node {
            Node::Invalid(error) => return Err(error.clone()),
            Node::Compare(expr, comparison) => {
                (Kind::Linear(self.sum(expr, &mut defined)?, *comparison), true)
            }
            Node::Global(global, args) => {
                (Kind::Global(global.clone(), self.views(args, &mut defined)?), true)
            }
            Node::All(parts) => {
                let some_false = parts.iter().map(|part| Ok(!self.literal(part)?));
                (Kind::Clause(some_false.collect::<Result<_, Error>>()?), false)
            }
            Node::Iff(left, right) => {
                let (left, right) = (self.literal(left)?, self.literal(right)?);
                let only_left = self.conjunction(&[left, !right]);
                let only_right = self.conjunction(&[right, !left]);
                (Kind::clause([only_left, only_right]), false)
            }
        };
        Ok(Meaning { kind, truth, defined })
    }

    fn reify(&mut self, Meaning { kind, truth, mut defined }: Meaning) -> Lit {
        let lit = self.equivalent(kind);
        defined.push(if truth { lit } else { !lit });
        self.conjunction(&defined)
    }

    fn equivalent(&mut self, kind: Kind) -> Lit {
        direct_literal(&kind).unwrap_or_else(|| {
            let helper = self.bounds.add_boolean();
            self.add_equivalence(helper, kind);
            helper
        })
    }

    fn conjunction(&mut self, lits: &[Lit]) -> Lit {
        let open = lits.iter().filter(|&&lit| !self.bounds.is_true(lit));
        let some_false = Kind::clause(open.map(|&lit| !lit));
        !self.equivalent(some_false)
    }

    fn sum(&mut self, expr: &Expr, defined: &mut Defined) -> Result<Sum, Error> {
        let mut terms = SmallVec::<(i64, View), 4>::with_capacity(expr.terms.len());
        for (coefficient, term) in &expr.terms {
            let view = match term {
                Term::Var(var) => View::of(self.model.index_of(*var)?),
                Term::Truth(condition) => {
                    let lit = self.literal(condition)?;
                    self.indicator(lit)
                }
                Term::Call(call) => {
                    let (view, is_defined) = self.call(call)?;
                    if is_defined != Lit::TRUE {
                        defined.push(is_defined);
                    }
                    view
                }
            };
            terms.push((*coefficient, view));
        }
        Sum::new(terms, expr.constant)
    }

    /// A view that is 1 when `lit` is true, and 0 otherwise.
    fn indicator(&mut self, lit: Lit) -> View {
        if self.bounds.is_true(lit) || self.bounds.is_false(lit) {
            return View::constant(self.bounds.is_true(lit).into());
        }
        self.bounds.indicator(lit).unwrap_or_else(|| {
            let helper = self.bounds.add_boolean();
            self.add_equivalence(helper, Kind::clause([lit]));
            helper.signed().into()
        })
    }

    fn view(&mut self, expr: &Expr, defined: &mut Defined) -> Result<View, Error> {
        let mut sum = self.sum(expr, defined)?;
        let direct = match sum.terms[..] {
            [] => Some(View::constant(sum.constant)),
            [(coefficient, only)] => View::from(only).affine(coefficient, sum.constant),
            _ => None,
        };
        if let Some(view) = direct.filter(|view| view.is_small()) {
            return Ok(view);
        }
        if let Some(&total) = self.totals.get(&sum) {
            return Ok(total);
        }
        self.check_size()?;
        let total = self.bounds.add_unbounded();
        self.totals.insert(sum.clone(), total);
        sum.terms.push((1, -total.signed));
        self.add(Lit::TRUE, Kind::Linear(sum, Comparison::Equal));
        Ok(total)
    }

    fn views(&mut self, exprs: &[Expr], defined: &mut Defined) -> Result<Box<[View]>, Error> {
        exprs.iter().map(|expr| self.view(expr, defined)).collect()
    }

    /// The result of a function, and a literal that is true where it and its arguments are defined.
    fn call(&mut self, call: &Arc<Call>) -> Result<(View, Lit), Error> {
        if let Some(&known) = self.calls.get(&Arc::as_ptr(call)) {
            return Ok(known);
        }
        self.check_size()?;
        let mut defined = Defined::new();
        let args = self.views(&call.args, &mut defined)?;
        let function = call.function;
        let in_domain = self.where_defined(function, &args)?;
        let mut result = View::constant(0);
        if in_domain != Lit::FALSE {
            result = self.bounds.add_unbounded();
            self.add(in_domain, Kind::Function { function, args, result });
        }
        defined.push(in_domain);
        let flattened = (result, self.conjunction(&defined));
        self.calls.insert(Arc::as_ptr(call), flattened);
        Ok(flattened)
    }

    fn where_defined(&mut self, function: Function, args: &[View]) -> Result<Lit, Error> {
        Ok(match function {
            Function::Maximum | Function::Minimum if args.is_empty() => Lit::FALSE,
            Function::Element if args.len() == 1 => Lit::FALSE,
            Function::Maximum | Function::Minimum | Function::Absolute | Function::Product => {
                Lit::TRUE
            }
            Function::Quotient | Function::Remainder => {
                self.equivalent(Kind::Linear(Sum::new([(1, args[1])], 0)?, Comparison::NotEqual))
            }
            Function::Element => {
                let last = args.len() as i64 - 2;
                self.conjunction(&[args[0].at_least(0), args[0].at_most(last)])
            }
        })
    }
}

/// The literal that says the same, if no helper is needed for that.
fn direct_literal(kind: &Kind) -> Option<Lit> {
    match kind {
        Kind::Clause(lits) if lits.len() <= 1 => Some(lits.first().copied().unwrap_or(Lit::FALSE)),
        Kind::Linear(sum, comparison) if sum.terms.is_empty() => {
            Some(if comparison.holds(sum.constant.into()) { Lit::TRUE } else { Lit::FALSE })
        }
        Kind::Linear(sum, comparison) if let [(coefficient, only)] = sum.terms[..] => {
            let limit = (-sum.constant).div_euclid(coefficient);
            let at_most = View::from(only).at_most(limit);
            match comparison {
                // A literal cannot tell far values apart, and the variable may still have them.
                _ if limit.abs() > MAX_VALUE => None,
                Comparison::AtMost => Some(at_most),
                Comparison::Above => Some(!at_most),
                Comparison::Equal | Comparison::NotEqual => None,
            }
        }
        _ => None,
    }
}
