//! Turns a model into an engine.

use std::sync::Arc;

use rustc_hash::FxHashMap as HashMap;
use smallvec::SmallVec;

use super::condition::Node;
use super::expr::{Call, Term};
use super::{Branching, Condition, Error, Expr, Model, Solution};
use crate::constraints::custom::Custom;
use crate::constraints::linear::{Comparison, Sum};
use crate::constraints::predicate::Predicate;
use crate::constraints::{Builder, Ordering, Relation, narrow};
use crate::engine::{Engine, Lit, MAX_VARIABLES, Store, View};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Enumerate,
    /// Also lowers the objective.
    Optimise,
    /// Guards each named rule with a literal, so that it can be switched off.
    Explain,
}

/// An engine that holds a model. Its variables from 1 on are the model's own, and up to
/// `user_variables` they tell solutions apart.
pub struct Lowered {
    pub engine: Engine,
    pub user_variables: usize,
    /// What to minimise. It is constant without an objective.
    pub cost: View,
    /// The same as a weighted sum and a constant.
    pub cost_parts: (Vec<(i64, View)>, i64),
    pub rule_guards: Vec<Lit>,
    pub branchings: Vec<Branching<View>>,
    pub orderings: Vec<Ordering>,
    /// The start of every task on a resource, and whether orderings alone settle it there.
    pub starts: Vec<(View, bool)>,
}

impl Model {
    /// The solution that an engine of this model holds, with every variable fixed.
    pub(crate) fn solution_in(&self, store: &Store) -> Solution {
        let values = (1..=self.variables()).map(|var| store.min(View::of(var))).collect();
        self.check(values).expect("the checker rejects what the search found: please report this")
    }

    /// If the engine is interrupted, this leaves conditions out, and the engine will not start.
    pub(crate) fn lower(&self, engine: Engine, purpose: Purpose) -> Result<Lowered, Error> {
        let mut lowering = Lowering {
            model: self,
            builder: Builder::new(engine),
            sums: HashMap::default(),
            calls: HashMap::default(),
            helpers: HashMap::default(),
        };
        lowering.add_variables()?;
        let mut rule_guards = vec![];
        for requirement in &self.requirements {
            let engine = &mut lowering.builder.engine;
            let mut guard = Lit::TRUE;
            if requirement.rule.is_some() && purpose == Purpose::Explain {
                guard = engine.new_literal();
                rule_guards.push(guard);
            }
            if engine.interrupt.check().is_ok() {
                lowering.impose(&requirement.condition, guard)?;
            }
        }
        let mut cost = View::constant(0);
        if let Some(objective) = &self.objective {
            let mut defined = vec![];
            let view = lowering.view(&objective.cost, &mut defined)?;
            defined.into_iter().for_each(|lit| lowering.builder.engine.assert(lit));
            cost = if purpose == Purpose::Optimise { view } else { cost };
        }
        let mut branchings = vec![];
        for &Branching { ref items, select, pick } in &self.branchings {
            branchings.push(Branching { items: lowering.views(items, &mut vec![])?, select, pick });
        }
        lowering.check_size()?;
        let cost_parts = lowering.builder.parts_of(cost);
        let Builder { engine, orderings, starts, .. } = lowering.builder;
        Ok(Lowered {
            engine,
            user_variables: self.telling_variables(),
            branchings,
            cost,
            cost_parts,
            rule_guards,
            orderings,
            starts,
        })
    }
}

struct Lowering<'a> {
    model: &'a Model,
    builder: Builder,
    /// Helper variables for what was lowered before. The model keeps the addresses alive.
    sums: HashMap<Sum, View>,
    calls: HashMap<*const Call, (View, Lit)>,
    helpers: HashMap<*const Node, Helper>,
}

/// The literal that stands for a node. Each direction is posted only once it is needed.
#[derive(Clone, Copy)]
struct Helper {
    lit: Lit,
    /// Whether a false literal makes the node false, and whether a true one makes it true.
    binds: [bool; 2],
}

impl Lowering<'_> {
    fn check_size(&self) -> Result<(), Error> {
        // The margin covers what one constraint adds between two checks.
        let needed = self.builder.engine.store.variables().max(self.model.variables());
        if needed + MAX_VARIABLES / 32 > MAX_VARIABLES { Err(Error::TooLarge) } else { Ok(()) }
    }

    fn add_variables(&mut self) -> Result<(), Error> {
        self.check_size()?;
        for domain in &self.model.domains {
            let (engine, range) = (&mut self.builder.engine, &domain.range);
            if range.is_empty() {
                engine.new_variable(1, 0);
                continue;
            }
            let (min, max) = (narrow((*range.start()).into())?, narrow((*range.end()).into())?);
            match &domain.values {
                Some(values) => engine.new_listed_variable(values),
                None => engine.new_variable(min, max),
            };
        }
        Ok(())
    }

    /// Adds to `defined` the literals that must be true for the expression to have a value.
    fn sum(&mut self, expr: &Expr, defined: &mut Vec<Lit>) -> Result<Sum, Error> {
        let mut terms = SmallVec::<(i64, View), 4>::new();
        for (coefficient, term) in &expr.terms {
            let view = match term {
                Term::Var(var) => View::of(self.model.index_of(*var)?),
                Term::Truth(condition) => {
                    let lit = self.equivalent(condition)?;
                    self.builder.indicator(lit)
                }
                Term::Call(call) => {
                    let (view, is_defined) = self.call(call, None)?;
                    defined.extend((is_defined != Lit::TRUE).then_some(is_defined));
                    view
                }
            };
            terms.push((*coefficient, view));
        }
        Ok(Sum::new(&self.builder.engine.store, &terms, expr.constant)?)
    }

    fn view(&mut self, expr: &Expr, defined: &mut Vec<Lit>) -> Result<View, Error> {
        let sum = self.sum(expr, defined)?;
        if expr.terms.len() <= 1 && expr.terms.iter().all(|&(a, _)| a == 1) {
            return Ok(self.builder.view_of_sum(&sum)?);
        }
        if let Some(&view) = self.sums.get(&sum) {
            return Ok(view);
        }
        let view = self.builder.view_of_sum(&sum)?;
        self.sums.insert(sum, view);
        Ok(view)
    }

    fn views(&mut self, exprs: &[Expr], defined: &mut Vec<Lit>) -> Result<Vec<View>, Error> {
        exprs.iter().map(|expr| self.view(expr, defined)).collect()
    }

    /// Lowers `variable = function(…)` with that variable as the result, which needs no helper.
    fn name_result(&mut self, difference: &Expr) -> Result<bool, Error> {
        let ([(1, Term::Var(var)), (-1, Term::Call(call))], 0) =
            (&difference.terms[..], difference.constant)
        else {
            return Ok(false);
        };
        let named = View::of(self.model.index_of(*var)?);
        let (result, is_defined) = self.call(call, Some(named))?;
        self.builder.engine.assert(is_defined);
        Ok(result == named)
    }

    fn call(&mut self, call: &Arc<Call>, named: Option<View>) -> Result<(View, Lit), Error> {
        if let Some(&lowered) = self.calls.get(&Arc::as_ptr(call)) {
            return Ok(lowered);
        }
        self.check_size()?;
        let mut defined = vec![];
        let args = self.views(&call.args, &mut defined)?;
        let (view, is_defined) = call.function.post(&mut self.builder, &args, named)?;
        defined.push(is_defined);
        let lowered = (view, self.builder.conjunction(&defined));
        self.calls.insert(Arc::as_ptr(call), lowered);
        Ok(lowered)
    }

    /// Requires `guard → condition`.
    fn impose(&mut self, condition: &Condition, guard: Lit) -> Result<(), Error> {
        self.impose_node(&condition.node, !condition.negated, guard)
    }

    fn impose_node(&mut self, node: &Arc<Node>, truth: bool, guard: Lit) -> Result<(), Error> {
        self.check_size()?;
        let guard = if self.builder.engine.store.is_true(guard) { Lit::TRUE } else { guard };
        let mut defined = vec![];
        match &**node {
            Node::Invalid(error) => return Err(error.clone()),
            Node::All(parts) if truth => {
                for part in parts {
                    self.impose_part(&part.node, !part.negated, guard)?;
                }
            }
            Node::All(parts) => self.impose_some_false(parts, guard)?,
            Node::Compare(expr, comparison) => {
                if (truth, guard, *comparison) == (true, Lit::TRUE, Comparison::Equal)
                    && self.name_result(expr)?
                {
                    return Ok(());
                }
                let sum = self.sum(expr, &mut defined)?;
                let guard = self.guard_where_defined(&defined, truth, guard);
                let comparison = if truth { *comparison } else { comparison.opposite() };
                self.builder.compare(sum, comparison, guard);
            }
            Node::Relation(relation, args) => {
                let args = self.views(args, &mut defined)?;
                let guard = self.guard_where_defined(&defined, truth, guard);
                let relation = relation.clone();
                if truth {
                    relation.post(&mut self.builder, &args, guard);
                } else {
                    let negation = Predicate(move |values: &[i64]| !relation.holds(values));
                    Arc::new(Custom(negation)).post(&mut self.builder, &args, guard);
                }
            }
        }
        Ok(())
    }

    /// Like `impose_node`, but a part that is shared is lowered only once.
    fn impose_part(&mut self, node: &Arc<Node>, truth: bool, guard: Lit) -> Result<(), Error> {
        if Arc::strong_count(node) == 1 {
            return self.impose_node(node, truth, guard);
        }
        if guard == Lit::TRUE && !self.helpers.contains_key(&Arc::as_ptr(node)) {
            let lit = if truth { Lit::TRUE } else { Lit::FALSE };
            self.helpers.insert(Arc::as_ptr(node), Helper { lit, binds: [true; 2] });
            return self.impose_node(node, truth, guard);
        }
        let lit = self.implying(node, truth)?;
        self.builder.engine.add_clause([!guard, lit]);
        Ok(())
    }

    /// What is undefined is false. So to be true it must be defined, and to be false it need only
    /// be false where it is defined.
    fn guard_where_defined(&mut self, defined: &[Lit], truth: bool, guard: Lit) -> Lit {
        if truth {
            defined.iter().for_each(|&lit| self.builder.engine.add_clause([!guard, lit]));
            return guard;
        }
        self.builder.conjunction(&[defined, &[guard]].concat())
    }

    fn impose_some_false(&mut self, parts: &[Condition], guard: Lit) -> Result<(), Error> {
        let (mut clause, mut compound) = (vec![!guard], vec![]);
        for part in parts {
            match self.direct_literal(&part.node)? {
                Some(lit) => clause.push(if part.negated { lit } else { !lit }),
                None => compound.push(part),
            }
        }
        clause.retain(|&lit| !self.builder.engine.store.is_false(lit));
        for (place, part) in compound.iter().enumerate() {
            // The last of two alternatives needs no helper: the other's negation is its guard.
            if place + 1 == compound.len() && clause.len() <= 1 {
                let guard = clause.first().map_or(Lit::TRUE, |&lit| !lit);
                return self.impose_part(&part.node, part.negated, guard);
            }
            clause.push(self.implying(&part.node, part.negated)?);
        }
        self.builder.engine.add_clause(clause);
        Ok(())
    }

    /// The node's own literal, if it is a comparison on one variable.
    fn direct_literal(&mut self, node: &Node) -> Result<Option<Lit>, Error> {
        let Node::Compare(expr, comparison) = node else { return Ok(None) };
        if let Some(helper) = self.helpers.get(&std::ptr::from_ref(node)) {
            return Ok((helper.binds == [true; 2]).then_some(helper.lit));
        }
        let mut defined = vec![];
        let sum = self.sum(expr, &mut defined)?;
        let lit = defined.is_empty().then(|| self.builder.comparison_literal(&sum, *comparison));
        Ok(lit.flatten())
    }

    fn equivalent(&mut self, condition: &Condition) -> Result<Lit, Error> {
        self.implying(&condition.node, condition.negated)?;
        self.implying(&condition.node, !condition.negated)
    }

    /// A literal that gives the node this truth value.
    fn implying(&mut self, node: &Arc<Node>, truth: bool) -> Result<Lit, Error> {
        let mut helper = match self.helpers.get(&Arc::as_ptr(node)) {
            Some(&helper) => helper,
            None => match self.direct_literal(node)? {
                Some(lit) => Helper { lit, binds: [true; 2] },
                None => Helper { lit: self.builder.engine.new_literal(), binds: [false; 2] },
            },
        };
        let is_bound = std::mem::replace(&mut helper.binds[usize::from(truth)], true);
        self.helpers.insert(Arc::as_ptr(node), helper);
        let lit = if truth { helper.lit } else { !helper.lit };
        if !is_bound {
            self.impose_node(node, truth, lit)?;
        }
        Ok(lit)
    }
}
